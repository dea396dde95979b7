//! The bundled assignments hold up under the author's own tools.

use crate::{Assignment, assert_has, support};

fn copy_of(rubric: &str, name: &str) -> Assignment {
    let assignment = Assignment(support::folder(&[]));
    assignment.write("rubric.toml", std::fs::read(support::project(rubric)).unwrap());
    for folder in ["cases", "reference", "starter"].map(|part| format!("{part}/{name}")) {
        support::copy_tree(&support::project(&folder), &assignment.0.path().join(&folder));
    }
    assignment
}

fn percent_caught(report: &str) -> u32 {
    report.rsplit_once('(').unwrap().1.trim_end().trim_end_matches("%).").parse().unwrap()
}

#[test]
fn both_references_give_every_expected_value_of_homework_3() {
    let assignment = copy_of("rubric.toml", "hw3");
    assert_eq!(assignment.run("bless --check", 0), "Nothing to change in 149 cases.\n");
    assignment.replace("cases/hw3/pig/large.toml", "1977612004", "1977612005");
    assert_has(&assignment.run("bless --check", 1), &["+  { args = [50], returns = 1977612004 },"]);
}

#[test]
#[ignore = "takes minutes; CI runs it"]
fn homework_3_passes_its_audit() {
    let report = copy_of("rubric.toml", "hw3").run("audit", 0);
    assert_has(&report, &["hw3/java earns 20 of 20", "hw3/rust earns 20 of 20"]);
    assert!(percent_caught(&report) >= 90, "{report}");
}

#[test]
#[ignore = "takes minutes; CI runs it"]
fn lab_9_passes_its_audit() {
    let report = copy_of("rubric.lab9.toml", "lab9").run("audit", 0);
    assert!(percent_caught(&report) >= 90, "{report}");
}

#[test]
fn the_four_boards_of_the_handout_are_not_enough() {
    let assignment = copy_of("rubric.toml", "hw3");
    let boards = assignment.read("cases/hw3/toads/winners.toml");
    assignment.write(
        "cases/hw3/toads/winners.toml",
        format!("{}]", boards.split_once("  # The rest").unwrap().0),
    );
    assignment.replace("rubric.toml", ", rust = \"reference/hw3/rust\"", "");
    assert_has(
        &assignment.run("audit --mutants 40", 1),
        &[
            "earns full marks, yet getWinner(",
            "Add to cases/hw3/toads/winners.toml:\n  { args = [\"",
        ],
    );
}

#[test]
fn each_hint_of_homework_3_goes_to_its_own_mistake_alone() {
    let rubric: toml::Value = toml::from_str(include_str!("../../rubric.toml")).unwrap();
    let class = support::folder(&[]);
    let mut expected = Vec::new();
    for problem in rubric["problem"].as_array().unwrap() {
        for hint in problem["hint"].as_array().unwrap() {
            let id = expected.len().to_string();
            support::copy_tree(
                &support::project(hint["solution"].as_str().unwrap()),
                &class.path().join(id),
            );
            expected.push((problem["id"].as_str().unwrap(), hint["message"].as_str().unwrap()));
        }
    }
    let out = support::folder(&[]);
    support::fairmark()
        .arg("grade")
        .arg(class.path())
        .arg("--out")
        .arg(out.path())
        .assert()
        .success();
    let results = support::read_json(&out.path().join("results.json"));
    assert_eq!(expected.len(), 8);
    for (at, (problem, message)) in expected.into_iter().enumerate() {
        let result = support::problem(&results["submissions"][at], problem);
        assert_eq!(result["hints"], serde_json::json!([message]));
    }
}
