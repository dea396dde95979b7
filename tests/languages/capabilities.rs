//! A rubric that asks for what a language lacks is told so, and still grades.

use crate::support::{self, fairmark};
use crate::{Assignment, RECURSION, adder, triangle};

const SHELL: &str = "[language.sh]\nextensions = 'sh'\nrun = 'sh {main}'";

/// What `check` writes to standard error.
fn warnings(assignment: &Assignment) -> String {
    let work = support::folder(&[("notes.md", "no code")]);
    let mut command = fairmark();
    command.current_dir(assignment.folder.path()).arg("check").arg(work.path());
    String::from_utf8(command.assert().code(1).get_output().stderr.clone()).unwrap()
}

#[test]
fn a_rule_that_a_language_cannot_honour_is_named() {
    let recursive = adder("sh", &format!("{RECURSION}\n{SHELL}"));
    assert_eq!(
        warnings(&recursive),
        "warning: problem `p`: sh cannot be held to the rule `recursion`, so a person will be asked\n"
    );
    recursive.mark("a.sh", "echo 7").scores(10.0).flags(1);
    let no_loops =
        adder("sh", &format!("require = [{{ rule = 'no-loops', deduct = 1 }}]\n{SHELL}"));
    assert!(warnings(&no_loops).contains("sh cannot be held to the rule `no-loops`"));
}

#[test]
fn only_the_language_that_lacks_calls_is_named() {
    let said = warnings(&triangle("python', 'sh", SHELL));
    assert!(
        said.contains("sh cannot have its functions called") && !said.contains("python"),
        "{said}"
    );
}

#[test]
fn steps_that_no_language_counts_are_named() {
    let limit = "limits = { steps = 1000 }";
    assert!(
        warnings(&triangle("python", limit))
            .contains("`steps` cannot be counted in full in python")
    );
    assert_eq!(warnings(&triangle("python', 'java", limit)), "");
}

#[test]
fn own_tests_that_a_language_cannot_run_are_named() {
    let with_tests = |language| {
        let manual = "[[problem]]\nid = 'own'\npoints = 0\nmanual = { tests = 'triangle' }";
        warnings(&triangle(language, manual))
    };
    assert!(with_tests("c").contains("problem `own`: c cannot run a student's own `tests`"));
    assert_eq!(with_tests("python"), "");
}

#[test]
fn every_built_in_language_takes_calls_and_rules_without_a_word() {
    let rules = "require = [{ rule = 'recursion', deduct = 1 }, { rule = 'no-loops', deduct = 1 }]";
    assert_eq!(warnings(&triangle("java', 'racket', 'python', 'c', 'rust", rules)), "");
}
