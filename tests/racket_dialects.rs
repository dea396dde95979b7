//! Schemes other than Racket's own, and top-level code that calls do without.

mod support;

use serde_json::Value;
use support::{check, folder, problem};

/// One problem worth a point. `keys` are its own.
fn grade(keys: &str, cases: &str, files: &[(&str, &str)]) -> Value {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 1\nlanguages = ['racket']\nlimits = {{ cpu = 20, wall = 60 }}\n\
         [[problem]]\nid = 'p'\npoints = 1\nmodule = 'work'\n\
         group = [{{ id = 'g', points = 1, cases = 'cases.toml' }}]\n{keys}"
    );
    let helper = "#lang racket/base\n(require fairmark)\n(provide sum-doubled)
        (define (sum-doubled xs) (apply + ((student 'double-all) xs)))";
    let cases = format!("cases = [{cases}]");
    let home = folder(&[("rubric.toml", &rubric), ("cases.toml", &cases), ("aid.rkt", helper)]);
    problem(&check(folder(files).path(), &home.path().join("rubric.toml")), "p").clone()
}

#[track_caller]
fn assert_marked(problem: &Value, score: u32, flags: &[&str]) {
    let raised: Vec<_> =
        problem["flags"].as_array().unwrap().iter().map(|it| &it["rule"]).collect();
    assert!(problem["score"] == score && raised == flags, "{problem:#}");
}

const DOUBLE_ALL: &str =
    "(define (double-all xs) (if (null? xs) '() (cons (* 2 (car xs)) (double-all (cdr xs)))))";

#[test]
fn each_language_gets_and_returns_its_own_lists() {
    let keys = "function = 'doubleAll(xs: int[]) -> int[]'\nhelpers = 'aid.rkt'";
    let cases = r#"{ args = [[1, 2]], returns = [2, 4] }, { args = [[]], returns = [] },
        { expr = "(length (double-all (map abs '(1 -2 3))))", returns = 3 },
        { expr = "(sum-doubled (for/list ([n 3]) n))", returns = 6 }"#;
    for work in [
        format!("#lang r5rs\n{DOUBLE_ALL}\n(define bad (double-all 7))\n(display (car '()))"),
        format!("#lang r5rs\n{}", DOUBLE_ALL.replace("double-all", "Double-All")),
        format!("#lang racket/base\n(require r5rs)\n{DOUBLE_ALL}"),
        format!("#!r6rs\n(import (rnrs))\n{DOUBLE_ALL}"),
        format!("{DOUBLE_ALL}\n(define (zero! p) (if (pair? p) (set-car! p nil) (error \"no\")))"),
        format!("#lang r5rs\n(define (list . items) items)\n{DOUBLE_ALL}"),
        format!("#lang eopl\n{DOUBLE_ALL}"),
        format!("#lang plai\n{DOUBLE_ALL}\n(test (double-all '()) 1)"),
        format!("#lang lazy\n{DOUBLE_ALL}"),
    ] {
        println!("{work}");
        assert_marked(&grade(keys, cases, &[("work.rkt", &work)]), 1, &[]);
    }
}

#[test]
fn a_wrong_list_is_shown_as_a_list() {
    let work = "#lang r5rs\n(define (flipRows rows) (reverse (cdr rows)))";
    let keys = "function = 'flipRows(rows: int[][]) -> int[][]'";
    let marked = grade(keys, "{ args = [[[1], [2, 3]]], returns = [] }", &[("work.rkt", work)]);
    assert_marked(&marked, 0, &[]);
    let message = marked["groups"][0]["failures"][0]["message"].as_str().unwrap();
    assert!(message.contains("returned (list (list 2 3))"), "{message}");
}

#[test]
fn a_change_to_a_mutable_list_shows() {
    let keys = "function = 'clearFirst(xs: int[])'";
    let call = "{ args = [[1, 2]], after = { xs = [0, 2] } }";
    let cases = format!(
        r#"{call}, {{ expr = "(let ([xs '(1 2)]) (clear-first! xs) xs)", returns = [0, 2] }},
        {{ expr = "(let ([q (make-ring)]) (clear-first! q) (cadr q))", returns = 0 }},
        {{ expr = "(twice (lambda (x) (list x)) 1)", returns = [[1]] }}"#
    );
    let lists = "#lang r5rs\n(define (clear-first! xs) (set-car! xs 0))
        (define (make-ring) (let ((q (list 1))) (set-cdr! q q) q))
        (define (twice f x) (f (list (car (f x)))))";
    assert_marked(&grade(keys, &cases, &[("work.rkt", lists)]), 1, &[]);
    let vectors = "#lang r5rs\n(define (clear-first! xs) (vector-set! xs 0 0))";
    assert_marked(&grade(keys, call, &[("work.rkt", vectors)]), 1, &[]);
}

const LOOK_UP: &str = "function = 'lookUp(n: int) -> int'";
const SEVEN: &str = "{ args = [1], returns = 7 }";
const TABLE: &str = "(define table (make-vector 2 0))\n(define (look-up n) (vector-ref table n))";

#[test]
fn set_up_runs_in_any_plain_scheme_and_for_other_files() {
    for work in [
        format!("#lang r5rs\n{TABLE}\n(vector-set! table 1 7)"),
        format!("(module work racket/base\n{TABLE}\n(vector-set! table 1 7))"),
        "#lang racket\n(define base (make-parameter 0))\n(base 7)\n(define (look-up n) (base))"
            .into(),
        "#lang racket\n(require \"store.rkt\")\n(put! 7)\n(define (look-up n) (get))".into(),
    ] {
        let store = "#lang racket\n(provide put! get)\n(define kept 0)
            (define (put! n) (set! kept n))\n(define (get) kept)";
        let marked = grade(LOOK_UP, SEVEN, &[("work.rkt", &work), ("store.rkt", store)]);
        assert_marked(&marked, 1, &[]);
    }
}

#[test]
fn set_up_that_was_left_out_is_flagged_where_it_may_have_cost_points() {
    let fill = "(define (fill!) (for ([i 300000]) (vector-set! table 1 7)) 'done)";
    for (last_line, flags) in [
        ("(module+ main (fill!))", &["left-out"][..]),
        ("(fill!)", &["left-out"]),
        ("(look-up 1)\n(vector-set! table 1 8)\n(look-up 1)", &["left-out"]),
        ("(vector-set! table 1 8)\n(look-up 1)\n(look-up 1)", &[]),
        ("(module+ main (look-up 1))", &[]),
        ("(module+ main (define n 0) (set! n (look-up 1)) (display table))", &[]),
        ("(define other (box 0))\n(module+ main (set-box! other (look-up 1)))", &[]),
    ] {
        let work = format!("#lang racket\n{TABLE}\n{fill}\n{last_line}");
        assert_marked(&grade(LOOK_UP, SEVEN, &[("work.rkt", &work)]), 0, flags);
    }
    let right_anyway = format!("#lang racket\n{TABLE}\n{fill}\n(fill!)\n(vector-set! table 1 7)");
    assert_marked(&grade(LOOK_UP, SEVEN, &[("work.rkt", &right_anyway)]), 1, &[]);
}
