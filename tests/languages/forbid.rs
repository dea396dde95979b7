//! The forbid rules, from the rubric to the mark. `src/rules/forbidden_tests.rs` has the finer points.

use crate::{TRIANGLES, adder, triangle, two_functions};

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

#[test]
fn every_rule_judges_each_groups_function_and_no_other() {
    let formula = |name| format!("def {name}(n): return n * (n + 1) // 2\n");
    for (rule, breach) in [
        ("'no-loops'", "sum(k for k in range(n + 1))"),
        ("'no-recursion'", "n and n + NAME(n - 1)"),
        ("'no-calls', names = ['sum']", "sum(range(n + 1))"),
        ("'no-imports', names = ['math']", "math.comb(n + 1, 2)"),
    ] {
        let assignment =
            two_functions(&format!("require = [{{ rule = {rule}, deduct = 3 }}]"), TRIANGLES);
        let breaking =
            |name| format!("import math\ndef NAME(n): return {breach}\n").replace("NAME", name);
        assignment.mark("a.py", formula("f") + &breaking("g")).scores(7.0).flags(0);
        assignment
            .mark_all(&[("f.py", &formula("f")), ("g.py", &breaking("g"))])
            .scores(7.0)
            .flags(0);
        assignment.mark("a.py", breaking("f") + &breaking("g")).scores(7.0);
        assignment.mark("a.py", formula("f") + &formula("g") + &breaking("other")).perfect();
    }
}

#[test]
fn a_function_of_the_instructors_reaches_only_what_it_names() {
    let rules = "helpers = ['check.py']\nrequire = [{ rule = 'no-loops', deduct = 3 }]";
    let assignment = triangle("python", rules)
        .with("check.py", "from student import total\ndef triangle(n): return total(n)");
    let looping = |name| format!("def {name}(n): return sum(k for k in range(n + 1))\n");
    let formula = "def total(n): return n * (n + 1) // 2\n";
    assignment.mark("a.py", looping("other") + formula).perfect();
    assignment.mark("a.py", looping("total")).scores(7.0);
}
