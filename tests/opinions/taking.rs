use crate::{assignment, support};
use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A graded class: `a` and `b` have the same near miss, `c` has a worse one, and `d` has none.
fn graded() -> TempDir {
    let folder = assignment("", "");
    for (id, name, answer) in [
        ("a", "tri", "n * (n + 1) // 2"),
        ("b", "tri", "sum(range(n + 1))"),
        ("c", "tri", "n"),
        ("d", "triangle", "n"),
    ] {
        support::write(
            folder.path(),
            &format!("class/{id}/a.py"),
            format!("def {name}(n): return {answer}\n"),
        );
    }
    run(&folder, "grade class --out out").assert().success();
    folder
}

fn run(folder: &TempDir, arguments: &str) -> Command {
    let mut command = support::fairmark();
    command.current_dir(folder.path()).env("FAIRMARK_AUTHOR", "marker").args(arguments.split(' '));
    command
}

fn printed(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

fn scores(folder: &TempDir) -> Value {
    let results = support::read_json(&folder.path().join("out/results.json"));
    let all = results["submissions"].as_array().unwrap().iter();
    all.map(|one| format!("{} {}", one["score"], one["status"].as_str().unwrap())).collect()
}

#[test]
fn mark_gives_the_suggested_score_to_all_who_have_the_same_one() {
    let folder = graded();
    assert_eq!(scores(&folder), json!(["0 review", "0 review", "0 review", "4 graded"]));
    run(&folder, "mark out a p --suggested --same-failure").assert().success();
    assert_eq!(scores(&folder), json!(["10 graded", "10 graded", "0 review", "4 graded"]));
    let refused = run(&folder, "mark out d p --suggested").output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("has no suggested score"));
}

#[test]
fn review_takes_it_with_one_key() {
    let folder = graded();
    let screen = printed(run(&folder, "review out").write_stdin("f\nn\ns\nf\n"));
    assert!(screen.contains("(f)orgive for 10") && screen.contains("(f)orgive for 4"), "{screen}");
    assert_eq!(scores(&folder), json!(["10 graded", "0 review", "4 graded", "4 graded"]));
}

#[test]
fn a_regrade_applies_a_new_settlement_says_so_and_runs_nothing_again() {
    let folder = graded();
    let page =
        |id| std::fs::read_to_string(folder.path().join(format!("out/staff/{id}.html"))).unwrap();
    assert!(page("c").contains("the score is 4 &#x2f; 10"));
    let rubric = std::fs::read_to_string(folder.path().join("rubric.toml")).unwrap();
    support::write(folder.path(), "rubric.toml", format!("settle = {{ near-miss = 1 }}\n{rubric}"));
    let changes = printed(&mut run(&folder, "grade class --out out"));
    assert!(changes.contains("`near-miss` is forgiven for 1"), "{changes}");
    assert_eq!(scores(&folder), json!(["9 graded", "9 graded", "3 graded", "4 graded"]));
    assert!(page("c").contains("takes off 1"));
    assert_eq!(support::read_json(&folder.path().join("out/run.json"))["cases_run"], 0);
}
