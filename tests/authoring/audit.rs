//! `fairmark audit`.

use crate::{Assignment, assert_has};

const WEAK: &str = "cases = [\n{ args = [0], returns = 0 },\n{ args = [20], returns = 40 },\n]\n";
const PYTHON: &str = "def fee(age):\n    return age * 2 if age >= 12 else age\n\n\n\
                      def unused(n):\n    return n + 1\n\n\nassert fee(1) == 1\n";

fn fees(cases: &str) -> Assignment {
    Assignment::of_calls("fee(age: int) -> int", "inputs.age.range = [0, 30]", PYTHON, cases)
}

fn accept_proposals(assignment: &Assignment, report: &str) {
    let proposed: String = report.lines().filter(|line| line.starts_with("  { args")).collect();
    assignment.replace("cases.toml", "cases = [", &format!("cases = [{proposed}"));
}

#[test]
fn a_weak_rubric_gets_the_cases_that_it_lacks() {
    let assignment = fees(WEAK);
    let report = assignment.run("audit", 1);
    insta::assert_snapshot!(report);
    assert_eq!(assignment.run("audit --jobs 1", 1), report);
    accept_proposals(&assignment, &report);
    assert_has(&assignment.run("audit", 0), &["(100%)"]);
}

#[test]
fn every_language_is_mutated() {
    for (language, file, code) in [
        (
            "java",
            "Fee.java",
            "class Fee { static int fee(int age) { return age >= 12 ? age * 2 : age; } }",
        ),
        ("c", "fee.c", "int fee(int age) { return age >= 12 ? age * 2 : age; }"),
        (
            "rust",
            "fee.rs",
            "pub fn fee(age: i32) -> i32 { age * (1 + i32::from(age >= 12)) }\n#[test]\nfn t() { fee(77); }",
        ),
        (
            "racket",
            "fee.rkt",
            "#lang htdp/bsl\n(define (fee age) (* age (min 2 (+ 1 (quotient age 12)))))\n(check-expect (fee 77) 154)",
        ),
    ] {
        let assignment = fees(WEAK);
        assignment.write(&format!("other/{file}"), code);
        assignment.replace("rubric.toml", "python", language);
        assignment.replace("rubric.toml", "\"reference\"", "\"other\"");
        let report = assignment.run("audit", 1);
        assert_has(&report, &["{ args = [11], returns = 11 },", "{ args = [12], returns = 24 },"]);
        assert!(!report.contains("(77)") && !report.contains("fee 77"), "{report}");
    }
}

#[test]
fn a_mutant_that_nothing_exposes_does_not_fail_the_audit() {
    let cases = "cases = [{ args = [-4], returns = 4 }, { args = [1], returns = 1 }, { args = [0], returns = 0 }]";
    let code = "def size(n):\n    return -n if n < 0 else n\n";
    let assignment =
        Assignment::of_calls("size(n: int) -> int", "inputs.n.range = [-9, 9]", code, cases);
    assert_has(
        &assignment.run("audit", 0),
        &["possibly equivalent: no input", "+ return -n if n <= 0", "2 of 4 mutants caught (50%)"],
    );
    assert_has(&assignment.run("audit --mutants 2", 0), &["2 of 4 were tried"]);
}

#[test]
fn the_named_solutions_must_score_as_they_should() {
    let top = "reference = \"reference\"";
    for (keys, finding) in [
        ("reference = \"half\"", "FAIL  the reference in half earns 5 of 10"),
        (
            &format!("{top}\nstarter = \"reference\""),
            "FAIL  the starter in reference earns 10 of 10",
        ),
        (
            &format!("{top}\nknown = [{{ path = \"half\", score = 6 }}]"),
            "FAIL  the known submission in half earns 5, not the recorded 6",
        ),
    ] {
        let assignment = fees(WEAK);
        assignment.write("half/work.py", "def fee(age): return age");
        assignment.run("audit --mutants 0", 0);
        assignment.replace("rubric.toml", top, keys);
        assert_has(&assignment.run("audit --mutants 0", 1), &[finding]);
    }
}

#[test]
fn a_hint_that_can_never_be_shown_is_found() {
    let assignment = fees(WEAK);
    assignment.replace(
        "rubric.toml",
        "inputs",
        "hint = [{ solution = \"reference\", message = \"?\" }]\ninputs",
    );
    assert_has(
        &assignment.run("audit --mutants 0", 1),
        &["FAIL  the hint in reference gives no wrong answer"],
    );
}

#[test]
fn cases_that_a_constant_passes_are_found() {
    let cases = "cases = [{ args = [1], returns = false }, { args = [3], returns = false }, \
                 { args = [5], returns = false }, { args = [2], returns = true }]";
    let assignment =
        Assignment::of_calls("even(n: int) -> bool", "", "def even(n): return n % 2 == 0", cases);
    assert_has(
        &assignment.run("audit --mutants 0", 1),
        &["FAIL  the best constant answer to p (false) earns 7.5 of 10"],
    );
}

#[test]
fn a_constant_is_really_run_where_cases_are_expressions() {
    let cases = "cases = [{ expr = \"twice(1) % 2\", returns = 0 }, { expr = \"twice(2) % 2\", returns = 0 }]";
    let assignment = Assignment::of_calls(
        "twice(n: int) -> int",
        "",
        "def twice(n):\n    return 2 * n\n",
        cases,
    );
    assert_has(
        &assignment.run("audit --mutants 0", 1),
        &["FAIL  the best constant answer to p (0) earns 10 of 10"],
    );
}
