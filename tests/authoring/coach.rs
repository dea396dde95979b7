//! Hints, and the smallest failing input.

use crate::{Assignment, assert_has, support};
use serde_json::Value;

const LARGEST: &str = "def largest(xs):\n    return max(xs)\n";
const FROM_ZERO: &str = "def largest(xs):\n    return max([0] + xs)\n";
const CASES: &str = "cases = [\n{ args = [[3, 9, 4]], returns = 9 },\n\
                     { args = [[-70, -31, -52, -44]], returns = -31 },\n]";

fn largest(problem: &str) -> Assignment {
    let problem = format!("inputs.xs = {{ items.range = [-99, 99], length = [1, 30] }}\n{problem}");
    Assignment::of_calls("largest(xs: int[]) -> int", &problem, LARGEST, CASES)
}

fn smallest(result: &Value) -> &str {
    result["minimal_failure"]["message"].as_str().unwrap_or("none")
}

#[test]
fn a_failure_is_shrunk_and_the_mark_stays() {
    let assignment = largest("");
    let mut result = assignment.mark(FROM_ZERO);
    assert_eq!(smallest(&result), "largest([-1]) returned 0, expected -1");
    assert_eq!(result["score"], 5);

    std::fs::remove_dir_all(assignment.0.path().join("reference")).unwrap();
    result.as_object_mut().unwrap().remove("minimal_failure");
    assert_eq!(assignment.mark(FROM_ZERO), result);
    assignment.write("reference/work.py", "def largest(xs:\n");
    assert_eq!(assignment.mark(FROM_ZERO), result);
}

#[test]
fn shrinking_stays_within_the_declared_inputs() {
    let assignment = largest("");
    assignment.replace("rubric.toml", "[-99, 99], length = [1,", "[-99, -20], length = [2,");
    assert_eq!(
        smallest(&assignment.mark(FROM_ZERO)),
        "largest([-20, -20]) returned 0, expected -20"
    );
}

#[test]
fn code_that_passes_every_case_is_not_searched() {
    let result = largest("").mark("def largest(xs):\n    return max(xs) if len(xs) > 2 else 0\n");
    assert_eq!((&result["score"], smallest(&result)), (&10.into(), "none"));
}

#[test]
fn a_hidden_case_is_never_shown() {
    let assignment = largest("");
    let hidden =
        "cases = [{ args = [[-1]], returns = -1 }, { args = [[-77, -88]], returns = -77 }]";
    assignment.write("hidden.toml", hidden);
    let groups = "points = 5\ncases = \"cases.toml\"\n[[problem.group]]\nid = \"h\"\npoints = 5\n\
                  hidden = true\ncases = \"hidden.toml\"";
    assignment.replace("rubric.toml", "points = 10\ncases = \"cases.toml\"", groups);
    assert_eq!(smallest(&assignment.mark(FROM_ZERO)), "largest([-2]) returned 0, expected -2");

    let only_hidden = "def largest(xs):\n    return 0 if xs[0] == -77 and -88 in xs else max(xs)\n";
    let result = assignment.mark(only_hidden);
    assert_eq!(result["score"], 7.5);
    assert!(!result.to_string().contains("-77"), "{result}");
}

#[test]
fn a_program_is_shrunk_through_its_layout() {
    let problem = "inputs.xs = { items.range = [0, 99], length = [1, 30] }\nstdin = \"{xs.length}\\n{xs}\\n\"";
    let program =
        |total| format!("input()\nxs = [int(x) for x in input().split()]\nprint({total})\n");
    let assignment = Assignment::new(
        problem,
        "cases = \"t\"",
        &[
            ("reference/work.py", &program("sum(xs)")),
            ("t/1.in", "6\n12 40 97 3 97 8\n"),
            ("t/1.out", "257\n"),
        ],
    );
    let result = assignment.mark(&program("sum(x for x in xs if x < 97)"));
    assert_has(smallest(&result), &[r#"with input "1\n97""#]);
}

#[test]
fn a_hint_goes_to_those_who_answer_like_its_solution() {
    let assignment =
        largest("hint = [{ solution = \"wrong.py\", message = \"All may be negative.\" }]");
    assignment.write("wrong.py", FROM_ZERO);
    let looping = "def largest(xs):\n    best = 0\n    for x in xs:\n        best = max(best, x)\n    return best\n";
    assert_eq!(assignment.mark(looping)["hints"], serde_json::json!(["All may be negative."]));
    for other in
        [LARGEST, "def largest(xs): return 0", "def largest(xs): return xs[1] if xs[0] > 0 else 1"]
    {
        assert_eq!(assignment.mark(other)["hints"], Value::Null, "{other}");
    }
}

#[test]
fn a_regrade_repeats_the_advice_without_running_anything() {
    let assignment =
        largest("hint = [{ solution = \"wrong.py\", message = \"All may be negative.\" }]");
    assignment.write("wrong.py", FROM_ZERO);
    assignment.write("class/a/work.py", FROM_ZERO);
    assignment.run("grade class --out out", 0);
    let first = assignment.read("out/results.json");
    assert_has(&first, &["All may be negative.", "largest([-1])"]);
    assignment.run("grade class --out out", 0);
    assert_eq!(assignment.read("out/results.json"), first);
    let run = support::read_json(&assignment.0.path().join("out/run.json")).to_string();
    assert_has(&run, &["\"builds\":0", "\"cases_run\":0"]);
}
