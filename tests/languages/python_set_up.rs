//! A Python function's set-up runs wherever it stands, and what is left out is flagged only where it
//! may have mattered.

use crate::{Assignment, RECURSION, triangle};

const GUARD: &str = "if __name__ == '__main__':\n    ";
/// It fails quietly while its table is incomplete.
const LOOKS_UP: &str = "T = {}\ndef triangle(n): return T.get(n, -1)\n";
const MEMOISES: &str =
    "def triangle(n):\n    if n not in M: M[n] = n + triangle(n - 1)\n    return M[n]\n";
const ALL: &str = "{0: 0, 4: 10, 9: 45}";

/// The same code with a function that is wrong whatever its set-up.
fn spoiled(code: &str) -> String {
    code.replace("return T", "return 1 + T").replace("return M", "return 1 + M")
}

/// The right function gets every point, the wrong one none, and nobody is asked.
#[track_caller]
fn is_set_up(assignment: &Assignment, code: &str) {
    assignment.mark("a.py", code).perfect();
    assignment.mark("a.py", spoiled(code)).scores(0.0).flags(0);
}

#[test]
fn set_up_after_a_trial_call_runs() {
    for body in [
        "T[0] = 0\n    print(f'{triangle(0):3d}')\n    T.update({4: 10, 9: 45})",
        "T[0] = 0\n    for n in range(1, 10): T[n] = n + triangle(n - 1)",
        "print(triangle(0))\n    fill(T)",
        "for n in ALL: load(n)",
        "print(triangle(0))\n    table = T\n    table.update(ALL)",
        "global T\n    assert triangle(0) == triangle(1)\n    T = dict(ALL)",
    ] {
        let main = format!(
            "def fill(t): t.update(ALL)\ndef load(n):\n    T[n] = ALL[n]\n    triangle(n)\ndef main():\n    {body}\n"
        );
        for start in ["", GUARD] {
            is_set_up(
                &triangle("python", ""),
                &format!("ALL = {ALL}\n{LOOKS_UP}{main}{start}main()"),
            );
        }
    }
}

#[test]
fn set_up_under_the_main_guard_runs() {
    let plain = triangle("python", "");
    for code in [
        format!("{MEMOISES}{GUARD}M = {{0: 0}}\n    print(triangle(int(input())))"),
        format!("M = None\n{MEMOISES}{GUARD}first = 0\n    M = {{0: first}}\n    M.clear()"),
        format!(
            "{MEMOISES}def main():\n    global M\n    M = {{0: 0}}\n    input()\n{GUARD}main()"
        ),
        format!("{LOOKS_UP}{GUARD}n = int(input())\n    T.update({ALL})\n    print(triangle(n))"),
        format!(
            "{LOOKS_UP}{GUARD}import json\n    T.update(zip([0, 4, 9], json.loads('[0, 10, 45]')))"
        ),
        format!(
            "T = [-1] * 10\ndef triangle(n): return T[n]\n{GUARD}for n in range(10): T[n] = n * (n + 1) // 2"
        ),
        format!("T = {ALL}\n{GUARD}def triangle(n): return T[n]"),
        format!("{LOOKS_UP}def fill(): T.update({ALL})\nprint(fill())"),
        format!("{LOOKS_UP}def fill(t=T): t.update({ALL})\n{GUARD}fill()"),
        format!("{LOOKS_UP}def put(t): t.update({ALL})\ndef fill(t): put(t)\n{GUARD}fill(t=T)"),
        format!(
            "T = []\ndef triangle(n): return T[n]\ndef fill(t): t += [n * (n + 1) // 2 for n in range(10)]\n{GUARD}fill(T)"
        ),
        format!("def triangle(n):\n    T = triangle.t\n    return T[n]\n{GUARD}triangle.t = {ALL}"),
        format!("def triangle(n): return T(n + 1, 2)\n{GUARD}from math import comb as T"),
        format!(
            "import sys\ndef T(n, k): return T(n, k - 1) if k else n * (n + 1) // 2\n\
             def triangle(n): return T(n, 5000)\n{GUARD}sys.setrecursionlimit(9000)"
        )
        .replace("return T(n, k - 1)", "return (T)(n, k - 1)"),
    ] {
        is_set_up(&plain, &code);
    }
    let main = format!("import table\ndef triangle(n): return table.T[n]\n{GUARD}table.fill()");
    let table = format!("T = {{}}\ndef fill(): T.update({ALL})");
    plain.mark_all(&[("a.py", &main), ("table.py", &table)]).perfect();
    let main = format!("from table import *\ndef triangle(n): return T[n]\n{GUARD}fill()");
    plain.mark_all(&[("a.py", &main), ("table.py", &table)]).perfect();
    let trial = format!("{MEMOISES}{GUARD}M = {{0: 0}}\n    print(triangle(50))");
    triangle("python", RECURSION).mark("a.py", trial).perfect();
}

#[test]
fn a_demonstration_neither_runs_nor_raises_a_doubt() {
    let counts = "calls = 0\nM = {0: 0}\ndef triangle(n):\n    global calls\n    calls += 1\n    \
        if n not in M: M[n] = n + triangle(n - 1)\n    return M[n]\n";
    for demonstration in [
        "n = 5\n    print(triangle(n), len(M), calls)",
        "for n in range(3):\n        calls = 0\n        M.clear()\n        print(triangle(n))",
        "calls = 0\n    print([triangle(M) for M in range(3)])",
        "sum = triangle(3)\n    triangle = triangle(2)",
        "results = []\n    while True: results.append(triangle(int(input())))",
        "import doctest, os\n    print(os.path.exists('x'), sorted(M))\n    doctest.testmod()",
    ] {
        is_set_up(&triangle("python", ""), &format!("{counts}{GUARD}{demonstration}"));
    }
    let menu = format!(
        "T = {ALL}\ndef triangle(n): return T[n]\ndef main():\n    while True:\n        \
         n = int(input())\n        T[n] = triangle(n)\nmain()"
    );
    is_set_up(&triangle("python", ""), &menu);
}

#[test]
fn what_may_be_a_demonstration_is_left_out_and_flagged_if_points_are_lost() {
    let plain = triangle("python", "");
    let scaled = |first: u32, second: u32| {
        format!("K = {first}\ndef triangle(n): return n * (n + 1) // K\n{GUARD}K = {second}")
    };
    plain.mark("a.py", scaled(2, 1)).perfect();
    let said = "a.py:4 changes K, but was not run, as it is under the main guard.";
    plain.mark("a.py", scaled(1, 2)).flags(1).says(said);
    plain.mark("a.py", format!("M = {{0: 0}}\n{MEMOISES}{GUARD}M[4] = 99")).perfect();
    plain.mark("a.py", format!("M = {{}}\n{MEMOISES}{GUARD}M[0] = 0")).flags(1).says("changes M");
    for (obstacle, why) in
        [("input()", "waits for input"), ("for _ in range(10**9): pass", "takes too long")]
    {
        let main =
            format!("def main():\n    {obstacle}\n    T.update({ALL})\n    triangle(1)\nmain()");
        let said = format!("a.py:5 changes T, but was not run, as the code before it {why}.");
        plain.mark("a.py", format!("{LOOKS_UP}{main}")).scores(0.0).flags(1).says(&said);
    }
}

#[test]
fn set_up_that_never_gets_its_turn_is_flagged() {
    let plain = triangle("python", "");
    let returns = format!(
        "import sys\n{LOOKS_UP}def main():\n    if len(sys.argv) < 2: return\n    \
         T.update({ALL})\n{GUARD}main()"
    );
    plain.mark("a.py", returns).scores(0.0).flags(1).says("as the code passes it by");
    let asking = |line: &str| {
        let code =
            "def triangle(n): return T[n]\nwhile True:\n    LINE\n    triangle(int(input()))";
        plain.mark("a.py", code.replace("LINE", line)).scores(0.0)
    };
    asking(&format!("T = {ALL}")).flags(1).says("as the code around it waits for input");
    asking("T = input()").flags(0);
    let own_mistake = format!("def triangle(n): return total\n{GUARD}total = triangle(3)");
    plain.mark("a.py", own_mistake).scores(0.0).flags(0);
}

#[test]
fn a_change_between_two_trials_is_flagged_if_points_are_lost() {
    let plain = triangle("python", "");
    let start = "K = 2\ndef triangle(n): return n * (n + 1) // K\n";
    let said = "a.py:4 changes K, and was run as set-up, though it may be only a trial";
    plain.mark("a.py", format!("{start}triangle(1)\nK = 1\ntriangle(1)")).flags(1).says(said);
    plain.mark("a.py", format!("{start}K = 1\ntriangle(1)\ntriangle(1)")).flags(0);
    plain.mark("a.py", format!("{start}triangle(K)\nK = 1\ntriangle(K)")).flags(0);
    let empties = format!(
        "SKIP = []\ndef triangle(n): return sum(k for k in range(n + 1) if k not in SKIP)\n\
         {GUARD}triangle(1)\n    SKIP.append(1)\n    triangle(1)"
    );
    plain.mark("a.py", empties).flags(1).says("changes SKIP, and was run as set-up");
}

#[test]
fn a_probe_is_not_taken_for_set_up() {
    let counted = triangle(
        "python",
        "limits = { steps = 1000 }\nrequire = [{ rule = 'recursion', deduct = 3 }]",
    );
    let code = format!("M = {{0: 0}}\n{MEMOISES}def main(): print(triangle(3))\n{GUARD}main()");
    counted.mark("a.py", &code).perfect();
    counted.mark("a.py", code.replace("n + tri", "n - tri")).flags(0);
}
