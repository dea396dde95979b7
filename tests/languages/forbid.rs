//! The forbid rules, from the rubric to the mark. `src/judge/forbid/tests.rs` has the finer points.

use crate::{adder, triangle};

#[test]
fn a_breach_costs_its_deduction_and_names_its_line() {
    let rules = "require = [{ rule = 'no-loops', deduct = 1 }, { rule = 'no-recursion', deduct = 2 },\
        { rule = 'no-calls', names = ['math.comb'], deduct = 3 },\
        { rule = 'no-imports', names = ['math'], deduct = 4 }]";
    let triangle = triangle("python", rules);
    let unrelated = "import math\ndef other(n):\n    while n: other(math.comb(n, 2))\n";
    let formula =
        format!("{unrelated}def triangle(n): return n * (n + 1) // 2  # for math.comb(n)");
    triangle.mark("a.py", formula).perfect();
    let aliased = "from math import comb as f\ndef triangle(n):\n    return f(n + 1, 2)";
    triangle.mark("a.py", aliased).scores(3.0).says("math.comb").says("a.py:3");
    let both = "def triangle(n): return sum(1 + triangle(k) + k for k in [n - 1] if n)";
    triangle.mark("a.py", both).scores(7.0);
}

#[test]
fn code_that_cannot_be_parsed_is_flagged_and_loses_nothing() {
    let program = "#define BEGIN {\n#define END }\nint main() BEGIN while (0); puts(\"7\"); END";
    let adder = adder("c", "require = [{ rule = 'no-loops', deduct = 3 }]");
    adder.mark("a.c", program).scores(10.0).flags(1).says("could not be parsed");
}
