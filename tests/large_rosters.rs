//! Rosters so long that comparing each row with the rest would not end.

mod support;

use assert_cmd::assert::Assert;
use support::{fairmark, folder, read_json};
use tempfile::TempDir;

const ROWS: usize = 8_000;
const RUBRIC: &str = "format = 1\ntitle = 'T'\ntotal = 1\nlanguages = ['python']\n\
    [[problem]]\nid = 'p'\npoints = 1\nfunction = 'f() -> int'\n\
    [[problem.group]]\ntitle = 'g'\npoints = 1\ncases = 'cases.toml'\n";

/// Grades one shard of a class in which only `s0` handed anything in.
fn grade(headings: &str, row: impl Fn(usize) -> String) -> (TempDir, Assert) {
    let rows: String = (0..ROWS).map(|index| row(index) + "\n").collect();
    let course = folder(&[
        ("rubric.toml", RUBRIC),
        ("cases.toml", "cases = [{ args = [], returns = 1 }]"),
        ("roster.csv", &format!("{headings}\n{rows}")),
        ("class/s0/a.py", "def f(): return 1"),
    ]);
    let arguments =
        ["grade", "class", "--roster", "roster.csv", "--shard", "1/200", "--out", "out"];
    let outcome = fairmark().current_dir(course.path()).args(arguments).assert();
    (course, outcome)
}

#[test]
fn partners_are_found_by_name() {
    let (course, outcome) =
        grade("id,name,partner", |i| format!("s{i},N{i} M{i},M{0} N{0}", i ^ 1));
    outcome.success();
    let results = read_json(&course.path().join("out/results.json"));
    let results = results["submissions"].as_array().unwrap();
    assert!(!results.is_empty());
    for result in results {
        let number: usize = result["id"].as_str().unwrap()[1..].parse().unwrap();
        assert_eq!(result["student"]["partners"][0], format!("s{}", number ^ 1));
    }
}

#[test]
fn a_whole_class_in_one_team_is_refused() {
    let (_, outcome) = grade("id,partner", |i| format!("s{i},s{}", (i + 1) % ROWS));
    let message = String::from_utf8_lossy(&outcome.failure().get_output().stderr).into_owned();
    assert!(message.contains("the limit for a team is 100"), "{message}");
}
