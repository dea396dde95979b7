//! Scenarios in Racket.

use super::suite::Dialect;
use crate::Assignment;

const BANK: &str = r#"#lang racket
(struct entry (amount [next #:mutable]))
(struct overdrawn exn:fail ())
(define opened 0)
(provide (contract-out [rename half fee (-> even? integer?)]))
(define (half amount) (quotient amount 2))

(define account%
  (class object%
    (init amount)
    (super-new)
    (set! opened (add1 opened))
    (field [entries (entry amount #f)])
    (define/public (balance)
      (let total ([each entries]) (if each (+ (entry-amount each) (total (entry-next each))) 0)))
    (define/public (deposit! amount) (set! entries (entry amount entries)) this)
    (define/public (withdraw! amount)
      (when (> amount (balance))
        (raise (overdrawn "too much" (current-continuation-marks))))
      (deposit! (- amount)))
    (define/public (statement) (printf "balance ~a\nend\n" (balance)))
    (define/public (ask) (deposit! (read)))
    (define/public (interest)
      (quotient (balance) 50)
      )))

(define loud%
  (class* object% (writable<%>)
    (super-new)
    (define/public (custom-write port) (for ([turn 1000000000]) turn))
    (define/public (custom-display port) (void))))

(define-syntax-rule (swap! a b) (let ([kept a]) (set! a b) (set! b kept)))
(define (check-amount amount) (positive? amount))
(define (unfinished) (missing))

(define a (new account% [amount 1]))
(send a deposit! 5)
(send (new account% [amount (read)]) statement)
"#;

const FEATURES: &str = r#"
case: opaque structs that are not provided
> (define last (entry 1 #f))
> (set-entry-next! last (struct-copy entry last [amount 2]))
> (match last [(entry first (entry second _)) (list first second)])
returns [1, 2]

case: the student's macros and variables
> (define other 7)
> (swap! other opened)
> (list other opened (check-amount opened))
returns [0, 7, true]

case: what is provided has its contract
> (fee 3)
throws exn:fail:contract
> (list (fee 4) (half 3))
returns [2, 1]

case: a class of the scenario's own
> (define generous%
.   (class account%
.     (super-new)
.     (define/override (deposit! amount) (super deposit! (* 2 amount)))))
> (send* (new generous% [amount 0]) (deposit! 4) (balance))
returns 8

case: a value's own printing is not the step's business
> (new loud%)
> opened
returns 0
"#;

scenario_suite!(Dialect {
    language: "racket",
    files: &[("my bank (1).rkt", BANK)],
    preamble: "(require \"bank.rkt\")\n(define (open amount) (new account% [amount amount]))\n\
               (define never-used (unfinished))\n",
    open: "(define a (open 100))",
    deposit: "(send a deposit! 50)",
    balance: "(send a balance)",
    statement: "(send a statement)",
    ask: "(send a ask)",
    opened: "opened",
    overdraw: Some(("(send a withdraw! 500)", "overdrawn")),
    interest: "(send a interest)",
    interest_body: "(quotient (balance) 50)",
    wrong: "3",
    crash: "(car entries)",
    exit: "(exit 3)",
    slow: "(for ([turn 5000000000]) turn)",
    mistyped: &[("(define/public (interest)", "(define/public (interest rate)")],
    features: FEATURES,
});

#[test]
fn a_teaching_language_lends_its_functions_and_not_its_limits() {
    let cases = "(define (leaf n) (make-node n false empty))\n\
        case: structs\n> (map node-size (list (leaf 1) (grow (leaf 2))))\nreturns [1, 3]\n\
        case: the language's own\n> (posn-x (make-posn 0.1 0))\nreturns 0.1\n\
        > (string-contains? \"a\" \"cat\")\nreturns true\n\
        > (for/list ([n 2]) (local [(define tree (leaf n))] (node-size tree)))\nreturns [0, 1]\n\
        case: a check that holds\n> (check-expect (grow (leaf 1)) (leaf 2))\n\
        case: one that does not\n> (check-expect (grow (leaf 1)) (leaf 5))\n";
    let code = "(define-struct node [size left right])\n\
        (define (grow tree) (make-node (add1 (node-size tree)) #false '()))\n(grow 1)";
    for level in ["bsl", "isl+", "asl"] {
        let marked = Assignment::of_scenarios("racket", "", cases)
            .mark("a.rkt", format!("#lang htdp/{level}\n{code}"));
        marked.scores(7.5).flags(0).says("check-expect failed");
    }
}

#[test]
fn files_of_any_name_share_one_scope_and_trial_calls_leave_no_trace() {
    let cases = "(require \"course.rkt\")\n\
        case: across files\n> (twice (point-x (point 4)))\nreturns 8\n\
        case: counting\n> (tick! 1)\nreturns 1\n\
        case: not counting\n> (list ticks (hash-count table))\nreturns [0, 1]\n";
    let course = "#lang racket/base\n(provide twice)\n(define (twice n) (* 2 n))";
    let counter = "#lang racket/base\n(define ticks 0)\n(define table (make-hash))\n\
        (hash-set! table 1 1)\n(define (tick! n) (set! ticks (+ ticks n)) ticks)\n(tick! 5)";
    let files = [("hw3.rkt", counter), ("data.rkt", "#lang racket/base\n(struct point (x))")];
    let shapes = Assignment::of_scenarios("racket", "provided = ['course.rkt']", cases)
        .with("course.rkt", course);
    shapes.mark_all(&files).perfect();
}

#[test]
fn rules_and_near_misses_count_lines_as_drracket_does() {
    let header = ";; The first three lines of this file were inserted by DrRacket.\n;; More.\n\
        #reader(lib \"htdp-intermediate-reader.ss\" \"lang\")((modname a) (read-case-sensitive #t) \
        (teachpacks ()) (htdp-settings #(#t constructor repeating-decimal #f #t none #f () #f)))\n";
    let rule = "require = [{ rule = 'no-calls', names = ['reverse'], deduct = 3 }]";
    let flip =
        Assignment::of_scenarios("racket", rule, "case: a\n> (flipped '(1 2))\nreturns [2, 1]");
    let code = format!("{header}(define (flipped xs)\n  (reverse xs))");
    flip.mark("a.rkt", &code).scores(7.0).says("a.rkt:2");
    flip.mark("a.rkt", code.replace("flipped", "fliped")).says("a.rkt:1 defines fliped");
}
