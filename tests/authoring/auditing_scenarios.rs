//! `fairmark audit` with scenarios, provided files, and cases that print, write or draw.

use crate::{Assignment, assert_has};

const JAR: &str = "from limits import is_full

class Jar:
    def __init__(self, sweets):
        self._sweets = list(sweets)
        self._added = 0

    def add(self, sweet):
        if not is_full(self._sweets):
            self._sweets.append(sweet)
            self._note()

    def _note(self):
        self._added += 1

    def size(self):
        return len(self._sweets)

    def added(self):
        return self._added

    def shake(self):
        self._sweets.reverse()
";
const LIMITS: &str = "def is_full(sweets):\n    return len(sweets) >= 77\n";
const WEAK: &str = "case: new\n> jar = Jar(['a'])\n> jar.added()\nreturns 0\n\n\
    case: one more\n> other = Jar(['a'])\n> other.add('b')\n> other.size()\nreturns 2\n";

fn jar(scenario: &str) -> Assignment {
    let files = [
        ("reference/jar.py", JAR),
        ("reference/limits.py", LIMITS),
        ("limits.py", LIMITS),
        ("jar.scenario", scenario),
    ];
    Assignment::new("provided = [\"limits.py\"]", "cases = \"jar.scenario\"", &files)
}

#[test]
fn a_dropped_call_is_exposed_by_a_scenario_that_can_be_pasted() {
    let assignment = jar(WEAK);
    let report = assignment.run("audit", 1);
    assert_has(
        &report,
        &[
            "FAIL  jar.py:11 earns full marks, yet other.added() returned 0, expected 1",
            "- self._note()\n        + pass",
            "jar.py:5 passes every scenario",
            "+ self._sweets = (sweets)",
            "jar.py:22 has shake, which no case reaches",
        ],
    );
    assert!(!report.contains("limits.py") && !report.contains("77"), "{report}");
    let proposed = report.split_once("Add to jar.scenario:\n").unwrap().1;
    let proposed = proposed.lines().filter_map(|line| line.strip_prefix("  "));
    assignment.write("jar.scenario", [WEAK, &proposed.collect::<Vec<_>>().join("\n")].join("\n"));
    assert!(!assignment.run("audit", 0).contains("jar.py:11"));
}

#[test]
fn a_step_that_the_reference_cannot_take_is_the_authors_error() {
    let report = jar(&WEAK.replace("other.add(", "other.ad(")).run("audit", 2);
    assert_has(&report, &["jar.scenario:8: ", "ad"]);
    let report = jar(&WEAK.replace("returns 2", "returns 3")).run("audit", 1);
    assert_has(&report, &["FAIL  the reference in reference earns 5 of 10", "at jar.scenario:9"]);
}

#[test]
fn scenarios_that_one_answer_passes_are_found() {
    let cases = |first, second| {
        format!("case: a\n> Jar([]).added(){first}\ncase: b\n> Jar([1]).added(){second}\n")
    };
    assert_has(
        &jar(&cases("\nreturns 0", "\nreturns 0")).run("audit --mutants 0", 1),
        &["FAIL  the best constant answer to p (0) earns 10 of 10"],
    );
    // It is the comparison that gives the same answer here, and not the method.
    jar(&cases(" == 0\nreturns true", " == 0\nreturns true")).run("audit --mutants 0", 0);
}

#[test]
fn a_constant_must_also_print_write_and_end_as_the_cases_say() {
    let calls = |code: &str, cases: &str| {
        Assignment::of_calls("f(n: int) -> int", "", code, &format!("cases = [{cases}]"))
    };
    let program = |code: &str, cases: &str| {
        let files = [("reference/work.py", code), ("cases.toml", &format!("cases = [{cases}]"))];
        Assignment::new("", "cases = \"cases.toml\"", &files)
    };
    let printing = "def f(n):\n    print('done')\n    return n";
    let copying = "n = input()\nopen('out.txt', 'w').write(n[0])";
    let failing = "import sys\nn = input()\nprint(n, file=sys.stderr)\nsys.exit(n == 'b')";
    for (assignment, code, finding) in [
        (
            calls(
                printing,
                "{ args = [1], returns = 1, stdout = 'done' }, { args = [2], returns = 2, stdout = 'done' }",
            ),
            0,
            "earns 5 of 10",
        ),
        (
            program(
                copying,
                "{ stdin = 'a', writes = { 'out.txt' = 'a' } }, { stdin = 'b', writes = { 'out.txt' = 'b' } }",
            ),
            0,
            "earns 5 of 10",
        ),
        (
            program(
                copying,
                "{ stdin = 'a', writes = { 'out.txt' = 'a' } }, { stdin = 'ab', writes = { 'out.txt' = 'a' } }",
            ),
            1,
            "earns 10 of 10",
        ),
        (
            program(
                failing,
                "{ stdin = 'a', stdout = '', stderr = 'a' }, { stdin = 'c', stdout = '', stderr = 'c' }",
            ),
            0,
            "earns 5 of 10",
        ),
        (
            program(
                failing,
                "{ stdin = 'a', stdout = '', exit_code = 0 }, { stdin = 'b', stdout = '', exit_code = 'nonzero' }",
            ),
            0,
            "earns 5 of 10",
        ),
        (
            calls(
                "import random\ndef f(n): return random.randint(1, n)",
                "{ args = [6], seeds = 9, returns = { between = [1, 6] } }",
            ),
            1,
            "earns 10 of 10. Add cases with `draws` or `varies`",
        ),
    ] {
        let report = assignment.run("audit --mutants 0", code);
        let line = report.lines().find(|line| line.contains("constant answer"));
        assert!(line.is_some_and(|line| line.contains(finding)), "{report}");
    }
}

#[test]
fn a_mutant_that_only_prints_otherwise_gets_a_case_with_its_output() {
    let code = "def f(n):\n    print('big' if n > 5 else 'small')\n    return n\n";
    let cases = "cases = [{ args = [0], returns = 0, stdout = 'small' }, { args = [9], returns = 9, stdout = 'big' }]";
    let assignment =
        Assignment::of_calls("f(n: int) -> int", "inputs.n.range = [0, 9]", code, cases);
    assert_has(
        &assignment.run("audit", 1),
        &[r#"{ args = [5], returns = 5, stdout = "small\n" }"#],
    );
}
