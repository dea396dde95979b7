//! A rubric that asks for what a language lacks is told so, and still grades.

use crate::support::{self, fairmark};
use crate::{Assignment, RECURSION, adder, calling, triangle};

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
fn each_language_that_cannot_count_steps_is_named() {
    let limit = "limits = { steps = 1000 }";
    assert_eq!(
        warnings(&triangle("c', 'java", limit)),
        "warning: the limit `steps` cannot be counted in full in c, so `cpu` decides what is too slow\n"
    );
    assert!(warnings(&adder("sh", &format!("{limit}\n{SHELL}"))).contains("in full in sh"));
    assert_eq!(warnings(&triangle("python', 'java', 'rust', 'racket", limit)), "");
}

#[test]
fn a_depth_that_a_language_cannot_keep_to_is_named() {
    let said =
        |language, depth| warnings(&triangle(language, &format!("limits = {{ depth = {depth} }}")));
    assert!(said("python", 50).contains("`depth` cannot be counted in python"));
    assert!(said("racket", 50).contains("`depth` is not exact below 524288 in racket"));
    assert!(said("java", 200_000).contains("`depth` cannot be raised past 100000 in java"));
    assert_eq!(said("java', 'c', 'rust", 50), "");
}

#[test]
fn exceptions_and_flags_that_a_language_lacks_are_named() {
    let throwing =
        |language| warnings(&calling(language, "f() -> int", "{ args = [], throws = true }"));
    assert!(throwing("c").contains("c cannot throw an exception"));
    assert_eq!(throwing("java', 'python', 'rust', 'racket"), "");
    let flags = "[language.racket]\nflags = '-j'";
    assert!(warnings(&triangle("racket", flags)).contains("racket takes no `flags`"));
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
