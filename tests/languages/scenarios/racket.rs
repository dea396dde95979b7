//! Scenarios in Racket.

use super::suite::Dialect;

const BANK: &str = r#"#lang racket
(struct entry (amount [next #:mutable]))
(struct overdrawn exn:fail ())
(define opened 0)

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
