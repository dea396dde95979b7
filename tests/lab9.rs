//! Lab 9 as it is bundled, on whole submissions. The fixtures are model-written, and the names in
//! them are invented.

mod support;

use serde_json::Value;
use std::fs;
use support::{check, fairmark, folder, problem, project};

const AUTOMATIC: [&str; 7] =
    ["evaluate", "max-winning-move", "first-player-wins", "bst", "random-bst", "height", "balance"];

fn grade(path: &str) -> Value {
    check(&project(path), &project("rubric.lab9.toml"))
}

fn grade_reference_with(edits: &[(&str, &str)]) -> Value {
    let mut text = fs::read_to_string(project("reference/lab9/racket/lab9.rkt")).unwrap();
    for (from, to) in edits {
        assert!(text.contains(from), "{from}");
        text = text.replace(from, to);
    }
    check(folder(&[("lab9.rkt", &text)]).path(), &project("rubric.lab9.toml"))
}

fn short_of_full(report: &Value) -> Vec<&'static str> {
    let is_short = |id: &&str| problem(report, id)["score"] != problem(report, id)["max"];
    AUTOMATIC.into_iter().filter(is_short).collect()
}

fn excerpts<'a>(report: &'a Value, id: &str) -> &'a [Value] {
    problem(report, id)["manual"]["excerpts"].as_array().unwrap()
}

fn shows(report: &Value, id: &str, text: &str) -> bool {
    excerpts(report, id).iter().any(|excerpt| excerpt["text"].as_str().unwrap().contains(text))
}

#[test]
fn the_reference_earns_every_automatic_point_and_a_marker_sees_its_answers() {
    let arguments = ["check", "reference/lab9/racket", "--rubric", "rubric.lab9.toml"];
    let printed = fairmark().args(arguments).args(["--format", "json"]).assert().code(0);
    let report: Value = serde_json::from_slice(&printed.get_output().stdout).unwrap();
    assert_eq!((&report["score"], &report["pending"]), (&15.into(), &5.into()));
    let mut flagged = report["problems"].as_array().unwrap().iter().chain([&report]);
    assert!(flagged.all(|it| it["flags"].as_array().unwrap().is_empty()), "{report:#}");
    for (id, text) in [
        ("game-tree", "A GameTree (GT) is one of"),
        ("game-tree", "(define-struct turn"),
        ("game-tree", "(define MAX-3"),
        ("game-tree", "(define (gt-fun gt)"),
        ("pattern", "1 more than a multiple of 4"),
        ("tree-definitions", "with this invariant"),
        ("tree-definitions", "(define (bt-fun bt)"),
        ("experiment", "0.000240"),
    ] {
        assert!(shows(&report, id, text), "{id} should show {text}");
    }
    assert!(!shows(&report, "game-tree", "(define-struct node"));
    let results: Vec<_> = excerpts(&report, "own-tests").iter().map(|it| &it["result"]).collect();
    assert_eq!(results, ["passed"; 4]);
}

#[test]
fn the_starter_earns_nothing_and_names_nobody() {
    let report = grade("starter/lab9/racket");
    assert_eq!(report["score"], 0);
    assert_eq!(report["flags"][0]["rule"], "names");
}

#[test]
fn a_comment_box_is_read_and_counts_as_one_line() {
    let report = grade("tests/fixtures/lab9/comment-box.rkt");
    assert_eq!(report["score"], 15);
    assert_eq!(report["flags"], Value::Array(Vec::new()));
    assert_eq!(excerpts(&report, "game-tree")[0]["at"]["line"], 4);
}

#[test]
fn slow_experiments_at_the_top_level_cost_nothing() {
    assert_eq!(grade("tests/fixtures/lab9/slow-top-level.rkt")["score"], 15);
}

#[test]
fn a_quadratic_bst_test_loses_only_the_chains() {
    let report = grade("tests/fixtures/lab9/rescans-subtrees.rkt");
    assert_eq!((&report["score"], &problem(&report, "bst")["score"]), (&14.5.into(), &2.5.into()));
}

#[test]
fn the_same_file_gets_the_same_report() {
    let text = fs::read_to_string(project("tests/fixtures/lab9/children-only.rkt")).unwrap();
    let text = text.replace("(random max)", "(random (add1 max))");
    let work = folder(&[("lab9.rkt", &text)]);
    let report = || check(work.path(), &project("rubric.lab9.toml"));
    let first = report();
    assert_eq!(short_of_full(&first), ["bst", "random-bst"]);
    assert_eq!(first, report());
}

#[test]
fn each_broken_definition_costs_only_the_problems_that_call_it() {
    let report = grade_reference_with(&[
        ("(define moves (outcomes (build-game-tree sticks)))", "(define moves (outcoms sticks))"),
        (
            "(define (size bt)\n  (length (tree-values bt)))",
            "(define (size bt)\n  (length (tree-values bt))",
        ),
        ("(define BT-1", "(/ 1 0) (define BROKEN (first '())) (if) ) (define BT-1"),
    ]);
    assert_eq!(short_of_full(&report), ["max-winning-move", "first-player-wins", "balance"]);
    let failure = &problem(&report, "first-player-wins")["groups"][0]["failures"][0];
    let message = failure["message"].as_str().unwrap();
    assert!(message.contains(":80: outcoms: this function is not defined\n"), "{message}");
    assert!(message.ends_with("This stops the cases that use max-winning-move."), "{message}");
    assert_eq!(failure["at"][0]["line"], 80);
    assert!(excerpts(&report, "own-tests").iter().any(|test| test["result"] != "passed"));
}

#[test]
fn a_bst_test_that_always_agrees_earns_only_the_search_trees() {
    let report = grade_reference_with(&[("(within? thing -inf.0 +inf.0)", "#true")]);
    assert_eq!(problem(&report, "bst")["score"], 0.5);
}

#[test]
fn a_game_tree_that_is_only_a_number_earns_nothing() {
    let report = grade_reference_with(&[
        ("(build sticks 'max 'min)", "sticks"),
        ("(cond [(equal? gt 'max-wins) 1]", "(cond [(number? gt) (if (= 1 (modulo gt 4)) -1 1)]"),
    ]);
    assert_eq!(problem(&report, "evaluate")["score"], 0);
}

/// The problem `evaluate`, where `(keep x)` stores a subtree and `(fetch x)` gives it back.
fn grade_game(keep: &str, fetch: &str) -> Value {
    let text = format!(
        "#lang racket\n(define-syntax-rule (keep x) {keep})\n(define (fetch x) {fetch})
        (struct turn (choose moves))
        (define (build n choose other)
          (cond [(< n 0) #f]
                [(= n 0) (if (eq? choose max) 1 -1)]
                [else (turn choose (for/list ([k '(1 2 3)]) (keep (build (- n k) other choose))))]))
        (define (build-game-tree n) (build n max min))
        (define (evaluate t)
          (if (turn? t)
              (apply (turn-choose t) (filter-map (compose evaluate fetch) (turn-moves t)))
              t))"
    );
    let report = check(folder(&[("lab9.rkt", &text)]).path(), &project("rubric.lab9.toml"));
    problem(&report, "evaluate").clone()
}

#[test]
fn a_game_tree_may_hold_functions_and_put_off_its_subtrees() {
    for (keep, fetch) in [("x", "x"), ("(lambda () x)", "(x)"), ("(delay x)", "(force x)")] {
        let evaluate = grade_game(keep, fetch);
        assert_eq!(evaluate["score"], 3, "{evaluate:#}");
        assert_eq!(evaluate["flags"], serde_json::json!([]));
    }
}

#[test]
fn a_game_tree_that_cannot_be_seen_into_is_left_to_a_person() {
    for (keep, fetch) in [
        ("(lambda (message) x)", "(x 'tree)"),
        ("(new (class object% (super-new) (field [tree x])))", "(get-field tree x)"),
    ] {
        let evaluate = grade_game(keep, fetch);
        assert_eq!(evaluate["score"], Value::Null, "{evaluate:#}");
        assert_eq!(evaluate["flags"][0]["rule"], "undecided");
    }
}

#[test]
fn a_placeholder_left_for_a_partner_is_not_a_name() {
    let starter =
        std::fs::read_to_string(support::project("starter/lab9/racket/lab9.rkt")).unwrap();
    let flags = |text: &str| {
        let work = support::folder(&[("lab9.rkt", text)]);
        support::check(work.path(), &support::project("rubric.lab9.toml"))["flags"].clone()
    };
    let alone = starter.replace("YOUR NAME", "Ada Winter");
    assert!(flags(&alone)[0]["reason"].as_str().unwrap().ends_with("it names only Ada Winter."));
    assert_eq!(flags(&alone.replace("YOUR PARTNER", "Bo Hall")), serde_json::json!([]));
}
