//! Second opinions: the scores that flags suggest, `settle`, and taking a suggestion.

mod near_misses;
mod places;
mod second_calls;
mod settling;
mod slips;
#[path = "../support/mod.rs"]
mod support;
mod taking;

use serde_json::Value;
use std::path::Path;
use tempfile::TempDir;

const CASES: &str = "cases = [{ args = [0], returns = 0 }, { args = [1], returns = 1 }, \
    { args = [3], returns = 6 }, { args = [4], returns = 10 }, { args = [5], returns = 15 }]";

/// One problem of 10 points: the sum of 1 to n. `top` and `problem` are more keys for those tables.
fn assignment(top: &str, problem: &str) -> TempDir {
    let rubric = format!(
        "format = 1\ntitle = 'Sums'\ntotal = 10\nlanguages = ['java', 'python', 'c', 'rust', 'racket']\n{top}\n\
         [[problem]]\nid = 'p'\npoints = 10\nfunction = 'triangle(n: int) -> int'\n{problem}\n\
         [[problem.group]]\nid = 'g'\npoints = 10\ncases = 'cases.toml'\n"
    );
    support::folder(&[("rubric.toml", &rubric), ("cases.toml", CASES)])
}

/// The first problem of the report on a submission of one file.
fn marked(assignment: &Path, file: &str, code: impl AsRef<[u8]>) -> Value {
    let work = TempDir::new().unwrap();
    support::write(work.path(), file, code);
    support::check(work.path(), &assignment.join("rubric.toml"))["problems"][0].take()
}

/// Such as `0; near-miss 10`, or `9; (near-miss -1)` for a flag that is settled.
fn outcome(problem: &Value) -> String {
    let mut parts = vec![problem["score"].to_string()];
    for flag in problem["flags"].as_array().unwrap() {
        let suggested = flag.get("suggested").map(|score| format!(" {score}")).unwrap_or_default();
        parts.push(format!("{}{suggested}", flag["rule"].as_str().unwrap()));
    }
    for flag in problem["settled"].as_array().into_iter().flatten() {
        let cost = flag["cost"].as_f64().map(|cost| format!(" -{cost}")).unwrap_or_default();
        parts.push(format!("({}{cost})", flag["rule"].as_str().unwrap()));
    }
    parts.join("; ")
}

/// Each row is a file's name, its code and the outcome.
fn assert_outcomes(assignment: &TempDir, rows: &[(&str, &str, &str)]) {
    let class = TempDir::new().unwrap();
    for (number, (file, code, _)) in rows.iter().enumerate() {
        support::write(class.path(), &format!("class/s{number:03}/{file}"), code);
    }
    let mut grade = support::fairmark();
    grade.current_dir(class.path()).args(["grade", "class", "--out", "out", "--rubric"]);
    grade.arg(assignment.path().join("rubric.toml")).assert().success();
    let results = support::read_json(&class.path().join("out/results.json"));
    let mut wrong = String::new();
    for (number, (_, code, expected)) in rows.iter().enumerate() {
        let problem = &results["submissions"][number]["problems"][0];
        if outcome(problem) != *expected {
            wrong += &format!("{code}\ngave {}, not {expected}\n{problem}\n\n", outcome(problem));
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

fn text_report(assignment: &Path, file: &str, code: &str) -> String {
    let work = support::folder(&[(file, code)]);
    let mut command = support::fairmark();
    command.arg("check").arg(work.path()).arg("--rubric").arg(assignment.join("rubric.toml"));
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}
