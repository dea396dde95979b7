//! Suites for RackUnit and `check-expect`, and students' own tests, under the real Racket.

mod support;

use serde_json::Value;
use support::{check, folder, problem};

type Files<'a> = &'a [(&'a str, &'a str)];

/// One problem with one group. `keys` are the problem's, and `group` the group's.
fn grade(points: u32, (keys, group): (&str, &str), course: Files, work: Files) -> Value {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = {points}\nlanguages = ['racket']\nreference = 'right'\n\
         limits = {{ cpu = 20, wall = 60, steps = 5000000 }}\n\
         [[problem]]\nid = 'p'\npoints = {points}\n{keys}\n\
         [[problem.group]]\nid = 'g'\npoints = {points}\n{group}"
    );
    let home = folder(&[course, &[("rubric.toml", rubric.as_str())]].concat());
    problem(&check(folder(work).path(), &home.path().join("rubric.toml")), "p").clone()
}

#[track_caller]
fn assert_marked(problem: &Value, score: u32, flags: &[&str], sayings: &[&str]) {
    let raised: Vec<_> =
        problem["flags"].as_array().unwrap().iter().map(|it| &it["rule"]).collect();
    assert!(problem["score"] == score && raised == flags, "{problem:#}");
    for words in sayings {
        let escaped = Value::from(*words).to_string();
        let is_said = problem.to_string().contains(&escaped[1..escaped.len() - 1]);
        assert!(is_said, "no `{words}` in {problem:#}");
    }
}

const SUITE: (&str, &str) = ("", "suite = 'tests'");

const TREES: &str = "#lang racket
(provide (all-defined-out))
(struct node (value left right))
(define (depth t) (if t (add1 (max (depth (node-left t)) (depth (node-right t)))) 0))
(define (total t) (if t (+ (node-value t) (total (node-left t)) (total (node-right t))) 0))
(define (chain n) (cond [(< n 0) (error \"negative\")] [(= n 0) #f] [else (node n (chain (sub1 n)) #f)]))
(define (scaled x #:by [factor 1]) (* x factor))
(define-syntax my-if (syntax-rules (else) [(_ test yes [else no]) (if test yes no)]))
";

/// It has 16 tests.
const TREE_TESTS: &str = r#"#lang racket
(require rackunit rackunit/text-ui "tree.rkt")
(define small (node 1 (node 2 #f #f) #f))
(define long (chain 5))
(check-equal? (depth small) 2)
(check-true (= (depth long) 5) "a chain is as deep as it is long")
(test-case "sums" (check-equal? (total small) 3) (check-equal? (total #f) 0))
(test-begin (check-pred number? (total small)))
(for ([n '(4 2 1)])
  (define made (chain n))
  (check-equal? (depth made) n))
(define-simple-check (check-odd n) (odd? n))
(check-odd (total small))
(check-exn exn:fail? (λ () (total 'leaf)))
(check-match (chain 1) (node 1 #f #f))
(let ([sum (total long)]) (check-equal? sum 15) (check-not-false sum))
(define-test-suite keywords (test-equal? "by" (scaled 2 #:by 3) 6))
(module+ test
  (define ready #f)
  (exit (run-tests
         (test-suite "all" #:before (λ () (set! ready 7)) #:after (λ () (set! ready #f))
                     (test-equal? "prepared" (scaled ready) 7)
                     (let ([deep (depth long)]) (test-eqv? "deep" deep 5))
                     keywords
                     (test-equal? "macro" (my-if #t 1 [else 2]) 1)))))
"#;

fn grade_trees(work: Files) -> Value {
    grade(16, SUITE, &[("tests/tree-test.rkt", TREE_TESTS), ("right/tree.rkt", TREES)], work)
}

#[test]
fn right_code_passes_under_any_name_with_no_provide_and_with_trials_of_its_own() {
    let work = TREES.replace("(provide (all-defined-out))", "(require rackunit)")
        + "(define (range a) 'mine)\n(define (broken) (nowhere))\n(depth 'oops)\n(exit 1)\n\
           (check-equal? 1 2)\n(module+ test (check-equal? 1 2))";
    let own_tests = "#lang racket\n(require rackunit)\n(check-true #t)";
    assert_marked(&grade_trees(&[("hw3.rkt", &work), ("tree-test.rkt", own_tests)]), 16, &[], &[]);
}

#[test]
fn a_misspelt_function_or_a_missing_macro_costs_only_the_tests_that_use_it() {
    let work = TREES.replace("(total", "(totall").replace("my-if", "unrelated");
    let marked = grade_trees(&[("tree.rkt", &work.replace("(* x factor)", "x"))]);
    // Among the six that need `total` is the one that expects an error of it.
    let sayings = [
        "tree.rkt:5 defines totall, but the name must be total.",
        "my-if is not defined",
        "all > keywords > by failed: got 2, expected 6",
        "(test-equal? \"by\" (scaled 2 #:by 3) 6)",
    ];
    assert_marked(&marked, 8, &["near-miss"], &sayings);
    assert_eq!(marked["flags"][0]["suggested"], 14, "{marked:#}");
}

#[test]
fn a_hang_an_exit_or_an_error_costs_only_what_needs_it() {
    let faults = "[(= n 5) (for ([_ 100000000]) (void))] [(= n 4) (exit 3)] [(= n 0) #f]";
    let work = TREES.replace("[(= n 0) #f]", faults).replace("(* x factor)", "(car x)");
    let sayings = [
        "(define long (chain 5))",
        "(depth made) #1 called exit(3)",
        "all > prepared threw exn:fail:contract at tree.rkt:7",
    ];
    assert_marked(&grade_trees(&[("tree.rkt", &work)]), 9, &[], &sayings);
}

#[test]
fn helpers_data_prefixes_and_suites_that_nothing_runs() {
    let helper = "#lang racket\n(require rackunit \"../tree.rkt\")\n(provide (all-defined-out))
        (define (same x y) (check-equal? (scaled x) y))
        (define-test-suite part (test-eqv? \"empty\" (depth #f) 0))";
    let tests = "#lang racket/base
        (require rackunit racket/file \"aid.rkt\" (prefix-in their: \"tree.rkt\"))
        (require/expose \"tree.rkt\" (total))
        (same 2 2)\n(same 3 3)
        (check-equal? (their:depth (their:chain (file->value \"length.txt\"))) 3)
        (check-equal? ((dynamic-require \"tree.rkt\" 'depth) #f) 0)
        (define/provide-test-suite whole part (test-eqv? \"none\" (total #f) 0))";
    let course = [
        ("tests/aid.rkt", helper),
        ("tests/all.rkt", tests),
        ("tests/length.txt", "3"),
        ("right/tree.rkt", TREES),
    ];
    let work = TREES.replace("(* x factor)", "2");
    let marked = grade(6, SUITE, &course, &[("tree.rkt", &work)]);
    assert_marked(&marked, 5, &[], &["(same 3 3) failed: got 2, expected 3"]);
}

#[test]
fn a_library_function_of_the_same_name_earns_nothing() {
    let tests = "#lang racket\n(require rackunit \"flat.rkt\")
        (check-equal? (flatten '(1 (2))) '(1 2))";
    let right = "#lang racket\n(provide flatten)
        (define (flatten x) (if (list? x) (append-map flatten x) (list x)))";
    let course = [("tests/t.rkt", tests), ("right/flat.rkt", right)];
    for (work, words) in [("flatten", "got (list 1 (list 2))"), ("other", "use nothing that")] {
        let work = format!("#lang racket\n(define ({work} x) x)");
        assert_marked(&grade(1, SUITE, &course, &[("flat.rkt", &work)]), 0, &[], &[words]);
    }
}

#[test]
fn a_library_function_that_passes_beside_the_students_work_is_flagged() {
    let tests = "#lang racket\n(require rackunit \"flat.rkt\")\n(check-eqv? (twice 2) 4)
(test-case \"flat\"\n  (check-equal? (flatten '(1 (2))) '(1 2)))";
    let half = "#lang racket\n(provide (all-defined-out))\n(define (twice x) (* 2 x))\n";
    let right =
        format!("{half}(define (flatten x) (if (list? x) (append-map flatten x) (list x)))");
    let course = [("tests/t.rkt", tests), ("right/flat.rkt", &right)];
    assert_marked(&grade(2, SUITE, &course, &[("flat.rkt", &right)]), 2, &[], &[]);
    let marked = grade(2, SUITE, &course, &[("flat.rkt", half)]);
    assert_marked(&marked, 2, &["undecided"], &["defines no flatten"]);
    let other_test = ("", "suite = 'tests'\nonly = ['check-eqv?']");
    assert_marked(&grade(2, other_test, &course, &[("flat.rkt", half)]), 2, &[], &[]);
}

#[test]
fn recursion_is_seen_in_a_gradescope_suite() {
    let tests = "#lang racket\n(require rackunit \"lib-grade.rkt\")\n(define-var depth from \"tree.rkt\")
        (define-var chain)\n(generate-results (test-suite \"\" (test-eqv? \"two\" (depth (chain 2)) 2)))";
    let keys = "function = 'depth(t: any) -> int'\nrequire = [{ rule = 'recursion', deduct = 1 }]";
    let course = [("tests/grade.rkt", tests), ("right/tree.rkt", TREES)];
    let marked = grade(2, (keys, SUITE.1), &course, &[("tree.rkt", TREES)]);
    assert_marked(&marked, 2, &[], &["Recursion ran in depth"]);
}

const BEGINNER: &str = r#";; The first three lines of this file were inserted by DrRacket. They record metadata
;; about the language level of this file in a form that our tools can easily process.
#reader(lib "htdp-beginner-reader.ss" "lang")((modname hw) (read-case-sensitive #t) (teachpacks ()) (htdp-settings #(#t constructor repeating-decimal #f #t none #f () #f)))
"#;

const SOLUTION: &str = "(define-struct node (value left right))
(define SMALL (make-node 7 #false #false))
(define (depth t) (if (node? t) (add1 (max (depth (node-left t)) (depth (node-right t)))) 0))
(define (root t) (if (node? t) (node-value t) (error \"empty tree\")))
(define (half x) (/ x 2))
(define (roll n) (+ 1 (random n)))
(check-expect (depth SMALL) 1)
";

#[test]
fn each_kind_of_teaching_check_runs_on_the_students_definitions() {
    let tests = "(define-struct node (value left right))
        (define SMALL (make-node 1 (make-node 2 #false #false) #false))
        (check-expect (depth SMALL) 2)
        (check-expect (root (node-left SMALL)) 2)
        (check-within (half (sqrt 2)) 0.707 0.01)
        (check-error (root #false) \"empty tree\")
        (check-error (half \"two\"))
        (check-satisfied (depth SMALL) even?)
        (check-member-of (roll 2) 1 2)
        (check-range (roll 6) 1 6)
        (check-random (roll 1000) (+ 1 (random 1000)))
        (check-expect (later SMALL) 4)
        (define (later t) (match t [(node value left right) (* 2 (depth t))]))";
    let teachpack = r#"(teachpacks ((lib "abstraction.rkt" "teachpack" "2htdp")))"#;
    let header = BEGINNER.replace("(teachpacks ())", teachpack);
    let (tests, right) = (format!("{header}{tests}"), format!("{BEGINNER}{SOLUTION}"));
    let course = [("tests/checks.rkt", &*tests), ("right/hw.rkt", &right)];
    let work = format!("#lang htdp/isl+\n{SOLUTION}")
        .replace("(+ 1 (random", "(+ 7 (random")
        .replace("empty tree", "no")
        .replace("(half x)", "(unrelated x)");
    let sayings =
        ["expected one of 1, 2", "expected the error \"empty tree\"", "half is not defined"];
    assert_marked(&grade(10, SUITE, &course, &[("mine.rkt", &work)]), 4, &[], &sayings);
}

/// Each wrong solution is worth a point, and only a test of `half` catches the last.
fn grade_own_tests(work: &str) -> Value {
    let right = format!("{BEGINNER}{SOLUTION}");
    let wrong = [("(max", "(min"), ("(/ x", "(* x")].map(|(old, new)| right.replace(old, new));
    let course = [("right/hw.rkt", &*right), ("a/hw.rkt", &wrong[0]), ("b/hw.rkt", &wrong[1])];
    let group = "student_tests = { right = 'right', wrong = ['a', 'b'] }";
    grade(2, ("module = 'hw'", group), &course, &[("hw.rkt", work)])
}

#[test]
fn check_expects_beside_a_students_own_solution_run_on_the_courses() {
    let work = "(define-struct node (key l r))
(define (leaf-like key) (make-node key #false #false))
(define SMALL (make-node 1 (leaf-like 2) #false))
(define TWO SMALL)
(define (spin n) (if (= n 100000000) n (spin (add1 n))))
(define UNUSED (spin 0))
(define (depth t) 99)
(check-expect (depth TWO) 99)
(check-expect (spin 0) 1)
(check-expect (depth (leaf-like 1) 1)
(define (half x) (cond)
(define-struct example (tree sum))
(define PAIRED (make-example TWO 3))
(check-expect (+ (depth (example-tree PAIRED)) (node-key TWO)) (example-sum PAIRED))
(spin 0)
";
    let sayings = ["3 tests fail on a right solution", "(spin 0) (hw.rkt:9)", "miss 1 of the 2"];
    assert_marked(&grade_own_tests(&format!("{BEGINNER}{work}")), 1, &[], &sayings);
}

#[test]
fn a_broken_check_in_a_test_submodule_costs_only_itself() {
    let work = "#lang racket
(struct node (value left right))
(define (depth t) 3)
(module+ test
  (require rackunit)
  (define two (node 1 (node 2 #f #f) #f))
  (check-equal? (depth two 2)
  (test-case \"depth\" (check-equal? (depth two) 2))
  (for ([x '(a 4)])
    (define result (half x))
    (check-equal? result (/ x 2))))
";
    assert_marked(&grade_own_tests(work), 2, &[], &["2 tests fail on a right solution"]);
}
