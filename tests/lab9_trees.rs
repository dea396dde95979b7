//! Lab 9 over tree types that the grader has never been told about.

mod support;

use serde_json::Value;
use support::{check, folder, problem, project};

const ANY_TREE: &str = include_str!("fixtures/lab9/any-tree.rkt");
const FULL: [f64; 4] = [3.0, 2.0, 1.5, 1.5];
const RANDOM_BST: &str = "(define (random-bst num max) (foldl insert NONE";
const EXAMPLE: &str =
    "(define EXAMPLE (join 4 (join 2 NONE NONE) (join 7 (join 5 NONE NONE) NONE)))";

const PLAIN: &str = "#lang htdp/isl+
(define-struct node (value left right))
(define NONE #false) (define none? false?) (define join make-node) (define join? node?)
(define top node-value) (define left-of node-left) (define right-of node-right)";

const LISTS: &str = "#lang htdp/isl+
(define NONE '()) (define none? empty?) (define (join v l r) (list l v r))
(define (join? t) (and (list? t) (= (length t) 3)))
(define top second) (define left-of first) (define right-of third)";

const CACHED_SIZE: &str = "#lang htdp/isl+
(define-struct node (size a b key))
(define NONE 'nil) (define (none? t) (eq? t 'nil))
(define (cached t) (if (node? t) (node-size t) 0))
(define (join v l r) (make-node (+ 1 (cached l) (cached r)) l r v))
(define (join? t) (and (node? t) (= (node-size t) (+ 1 (cached (node-a t)) (cached (node-b t))))))
(define top node-key) (define left-of node-a) (define right-of node-b)";

const SEPARATE_LEAVES: &str = "#lang htdp/isl+
(define-struct leaf (n)) (define-struct fork (n left right))
(define NONE \"none\") (define (none? t) (equal? t NONE))
(define (join v l r) (if (and (none? l) (none? r)) (make-leaf v) (make-fork v l r)))
(define (join? t) (or (leaf? t) (and (fork? t) (not (and (none? (fork-left t)) (none? (fork-right t)))))))
(define (top t) (if (leaf? t) (leaf-n t) (fork-n t)))
(define (left-of t) (if (leaf? t) NONE (fork-left t)))
(define (right-of t) (if (leaf? t) NONE (fork-right t)))";

/// Grades the common solution over a representation, after these replacements.
fn grade(representation: &str, edits: &[(&str, &str)]) -> Value {
    let mut text = format!("{representation}\n{ANY_TREE}");
    for (from, to) in edits {
        assert!(text.contains(from), "{from}");
        text = text.replace(from, to);
    }
    check(folder(&[("lab9.rkt", &text)]).path(), &project("rubric.lab9.toml"))
}

fn without_random_bst(representation: &str, examples: &str) -> Value {
    let renamed = format!("{examples}\n(define (unfinished num max) (foldl insert NONE");
    grade(representation, &[(RANDOM_BST, &renamed)])
}

/// Of bst, random-bst, height and balance.
#[track_caller]
fn assert_scores(report: &Value, expected: [f64; 4]) {
    let problems = ["bst", "random-bst", "height", "balance"].map(|id| problem(report, id));
    let scores = problems.map(|problem| problem["score"].as_f64());
    assert_eq!(scores, expected.map(Some), "{problems:#?}");
}

fn first_failure<'a>(report: &'a Value, id: &str) -> &'a str {
    let groups = problem(report, id)["groups"].as_array().unwrap();
    groups.iter().find_map(|group| group["failures"][0]["message"].as_str()).unwrap()
}

#[test]
fn right_before_left_and_an_empty_tree_known_by_identity() {
    let representation = "#lang racket
        (struct nothing ()) (struct node (right datum left))
        (define NONE (nothing)) (define (none? t) (eq? t NONE))
        (define (join v l r) (node r v l)) (define join? node?)
        (define top node-datum) (define left-of node-left) (define right-of node-right)";
    assert_scores(&grade(representation, &[]), FULL);
}

#[test]
fn nested_structs() {
    let representation = "#lang htdp/isl+
        (define-struct label (number)) (define-struct node (label kids))
        (define NONE 0) (define (none? t) (eq? t 0))
        (define (join v l r) (make-node (make-label v) (make-posn l r))) (define join? node?)
        (define (top t) (label-number (node-label t)))
        (define (left-of t) (posn-x (node-kids t))) (define (right-of t) (posn-y (node-kids t)))";
    assert_scores(&grade(representation, &[]), FULL);
}

#[test]
fn tagged_vectors() {
    let representation = "#lang htdp/asl
        (define NONE (vector 'empty)) (define (none? t) (equal? t NONE))
        (define (join v l r) (vector 'node l r v))
        (define (join? t) (and (vector? t) (= (vector-length t) 4)))
        (define (top t) (vector-ref t 3))
        (define (left-of t) (vector-ref t 1)) (define (right-of t) (vector-ref t 2))";
    assert_scores(&grade(representation, &[]), FULL);
}

#[test]
fn bare_pairs_with_numbers_as_leaves() {
    let representation = "#lang racket
        (define NONE null) (define none? null?)
        (define (join v l r) (if (and (null? l) (null? r)) v (cons v (cons l r))))
        (define (join? t) (or (real? t) (and (pair? t) (pair? (cdr t)))))
        (define (top t) (if (real? t) t (car t)))
        (define (left-of t) (if (real? t) null (cadr t)))
        (define (right-of t) (if (real? t) null (cddr t)))";
    assert_scores(&grade(representation, &[]), FULL);
}

#[test]
fn a_struct_around_the_whole_tree() {
    let wrapped = "(struct whole (root count))
        (define (bst? t) (and (whole? t) (within? (whole-root t) -inf.0 +inf.0)))
        (define (random-bst num max) (whole (grow num max) num))
        (define (grow num max) (foldl insert NONE";
    let edits = [
        ("#lang htdp/isl+", "#lang racket"),
        ("(define (bst? thing) (within? thing -inf.0 +inf.0))", ""),
        (RANDOM_BST, wrapped),
    ];
    assert_scores(&grade(PLAIN, &edits), FULL);
}

#[test]
fn separate_leaves() {
    assert_scores(&grade(SEPARATE_LEAVES, &[]), FULL);
}

#[test]
fn cached_sizes() {
    assert_scores(&grade(CACHED_SIZE, &[]), FULL);
}

#[test]
fn constants_serve_when_random_bst_is_missing() {
    for representation in [LISTS, CACHED_SIZE, SEPARATE_LEAVES] {
        assert_scores(&without_random_bst(representation, EXAMPLE), [3.0, 0.0, 1.5, 1.5]);
    }
}

#[test]
fn the_empty_tree_may_show_only_in_a_test() {
    let examples = "(define FULL (make-fork 4 (make-leaf 2) (make-leaf 7)))
        (check-expect (bst? 'other) #false) (check-expect (height NONE) -1)";
    assert_scores(&without_random_bst(SEPARATE_LEAVES, examples), [3.0, 0.0, 1.5, 1.5]);
}

#[test]
fn mutable_nodes_and_long_experiments_with_them() {
    let in_place = "(define (add! x t)
          (cond [(none? t) (join x NONE NONE)]
                [(< x (top t)) (begin (set-node-left! t (add! x (left-of t))) t)]
                [else (begin (set-node-right! t (add! x (right-of t))) t)]))
        (define (trial) (foldl add! NONE (build-list 30000 (lambda (i) (random 9999999)))))
        (define TRIAL (trial)) (add! 1 NONE) (node? (trial)) (display (node? (trial)))
        (define (random-bst num max) (foldl add! NONE";
    assert_scores(&grade(PLAIN, &[("htdp/isl+", "htdp/asl"), (RANDOM_BST, in_place)]), FULL);
}

#[test]
fn a_struct_named_bst_clashes_only_with_the_function_of_that_name() {
    let named_bst = PLAIN.replace("node", "bst").replace("join? bst?", "join? struct?");
    let report = grade(&named_bst, &[]);
    assert_scores(&report, [0.0, 2.0, 1.5, 1.5]);
    assert!(first_failure(&report, "bst").contains("defined more than once"));
}

#[test]
fn tests_serve_too_and_their_wrong_examples_mislead_nothing() {
    let tests = "(check-expect (bst? (join 5 7 NONE)) #false)
        (check-expect (bst? (join 5 (join 9 NONE NONE) NONE)) #false)
        (check-expect (height (join 5 NONE NONE)) 0)";
    assert_scores(&without_random_bst(PLAIN, tests), [3.0, 0.0, 1.5, 1.5]);
}

#[test]
fn with_no_example_at_all_a_person_is_asked() {
    let game = "(define-struct game (sticks a b c)) (define ONE (make-game 1 'lost 'no 'no))";
    let report = without_random_bst(PLAIN, game);
    for id in ["bst", "height", "balance"] {
        let problem = problem(&report, id);
        assert_eq!(problem["score"], Value::Null);
        let reason = problem["flags"][0]["reason"].as_str().unwrap();
        assert!(reason.contains("could not be inferred: there is no random-bst"), "{reason}");
    }
    assert_eq!(problem(&report, "random-bst")["score"], 0);
}

#[test]
fn an_insert_with_its_sides_swapped_costs_only_random_bst() {
    let report = grade(LISTS, &[("(< x (top t))", "(> x (top t))")]);
    assert_scores(&report, [3.0, 1.2, 1.5, 1.5]);
}

#[test]
fn a_random_bst_that_builds_no_tree_costs_only_itself() {
    let lists = format!("{EXAMPLE}\n(define (random-bst num max) (foldl cons '()");
    assert_scores(&grade(PLAIN, &[(RANDOM_BST, &lists)]), [3.0, 0.0, 1.5, 1.5]);
}

#[track_caller]
fn assert_undecided(report: &Value, ids: &[&str]) {
    for id in ids {
        let problem = problem(report, id);
        assert_eq!(problem["score"], Value::Null, "{problem:#}");
        let reason = problem["flags"][0]["reason"].as_str().unwrap();
        assert!(reason.contains("could not be inferred"), "{reason}");
    }
}

#[test]
fn a_broken_random_bst_is_not_believed_on_its_own_word() {
    for (step, empty) in [
        ("cons", "'()"),
        ("(lambda (x t) (cons (join x NONE NONE) t))", "'()"),
        ("(lambda (x t) (join x 'none 'none))", "'none"),
        ("(lambda (x t) (join x t #false))", "#false"),
    ] {
        let broken = format!(
            "(define NUMBERS (list 1 2 3 4)) (define DRAWN (random-bst 6 10))
            (check-expect (height (random-bst 1 10)) 0)
            (define (random-bst num max) (foldl {step} {empty}"
        );
        let edits = [("NONE #false) (define none? false?", "NONE '()) (define none? empty?")];
        let report = grade(PLAIN, &[edits[0], (RANDOM_BST, &broken)]);
        assert_undecided(&report, &["bst", "height", "balance"]);
    }
}

#[test]
fn a_height_that_takes_anything_for_empty_does_not_condemn_bst() {
    let edits = [
        (RANDOM_BST, "(define (random-bst num max) (foldl (lambda (x t) (join x 'no 'no)) 'no"),
        ("(if (none? t) -1", "(if (not (join? t)) -1"),
    ];
    let report = grade(PLAIN, &edits);
    assert_undecided(&report, &["bst"]);
    assert_eq!(problem(&report, "height")["score"], 1.5);
}

#[test]
fn plain_trees_are_scored_though_no_function_can_read_them() {
    let edits = [
        ("(within? thing -inf.0 +inf.0)", "#true"),
        ("(define (height t)", "(define (height t) \"todo\") (define (depth t)"),
        ("(define (balance t)", "(define (unfinished t)"),
    ];
    for representation in [PLAIN, LISTS] {
        assert_scores(&grade(representation, &edits), [0.5, 2.0, 0.0, 0.0]);
    }
}

#[test]
fn a_number_is_a_tree_only_to_a_bst_test_that_orders_it() {
    let with =
        |clause: &str| grade(PLAIN, &[("(or (none? t)\n", &format!("(or (none? t) {clause}\n"))]);
    assert_scores(&with("(and (real? t) (<= low t high))"), FULL);
    assert_eq!(
        first_failure(&with("(real? t)"), "bst"),
        "(bst? 7) returned #true, expected #false"
    );
}

#[test]
fn a_random_bst_that_swaps_two_fields_costs_only_itself() {
    let swapped = format!(
        "{EXAMPLE}\n(define (random-bst num max) (foldl (lambda (x t) (join t x NONE)) NONE"
    );
    let report = grade(PLAIN, &[(RANDOM_BST, &swapped)]);
    let empty_tree_only = 0.08;
    assert_scores(&report, [3.0, empty_tree_only, 1.5, 1.5]);
}

#[test]
fn binary_trees_and_search_trees_may_be_different_types() {
    let own_type = "(define-struct bt (l r n))
        (define SMALL (make-bt (make-bt 'leaf 'leaf 1) 'leaf 2))
        (define (height t) (if (bt? t) (add1 (max (height (bt-l t)) (height (bt-r t)))) -1))
        (define (depth t)";
    let edits = [
        ("(height (left-of t)) (height (right-of t))", "(depth (left-of t)) (depth (right-of t))"),
        ("(- (height t) best)", "(- (depth t) best)"),
        ("(define (height t)", own_type),
    ];
    assert_scores(&grade(PLAIN, &edits), FULL);
}

#[test]
fn flattening_with_append_is_quadratic_on_one_chain() {
    let flattening = "(define (flat t)
          (if (none? t) '() (append (flat (left-of t)) (cons (top t) (flat (right-of t))))))
        (define (tree? t) (or (none? t)
          (and (join? t) (real? (top t)) (tree? (left-of t)) (tree? (right-of t)))))
        (define (bst? t) (and (tree? t) (apply < -inf.0 -1e99 (flat t))))";
    let report =
        grade(PLAIN, &[("(define (bst? thing) (within? thing -inf.0 +inf.0))", flattening)]);
    assert_scores(&report, [2.75, 2.0, 1.5, 1.5]);
    assert!(
        first_failure(&report, "bst").contains("each the left child of the last, was too slow")
    );
}

#[test]
fn a_failing_tree_is_the_smallest_and_in_the_students_constructors() {
    let report =
        grade(SEPARATE_LEAVES, &[("(right-of t) (top t) high", "(right-of t) (top t) +inf.0")]);
    assert_eq!(
        first_failure(&report, "bst"),
        "(bst? (make-fork 5 (make-fork 3 \"none\" (make-leaf 6)) \"none\")) returned #true, expected #false"
    );
}

const LABELLED: &str = "#lang htdp/isl+
(define-struct node (value label left right))
(define NONE #false) (define none? false?) (define join? node?)
(define (join v l r) (make-node v (number->string v) l r))
(define top node-value) (define left-of node-left) (define right-of node-right)";

#[test]
fn nodes_may_also_carry_a_label() {
    let label = "(number->string v)";
    let listed = LISTS
        .replace("(list l v r)", "(list l v r (number->string v))")
        .replace("(length t) 3", "(length t) 4");
    let on_leaves_too = SEPARATE_LEAVES
        .replace("(n)", "(n name)")
        .replace("(n left", "(n name left")
        .replace("(make-leaf v", "(make-leaf v (number->string v)")
        .replace("(make-fork v", "(make-fork v (number->string v)");
    for representation in [
        LABELLED,
        &LABELLED.replace(label, "(if (even? v) 'red 'black)"),
        &LABELLED.replace(label, "(explode (number->string v))"),
        &listed,
        &on_leaves_too,
    ] {
        assert_scores(&grade(representation, &[]), FULL);
        assert_scores(&without_random_bst(representation, EXAMPLE), [3.0, 0.0, 1.5, 1.5]);
    }
}

#[test]
fn a_labelled_node_is_never_taken_for_an_empty_tree_or_a_leaf() {
    for example in [
        "(join 5 (join 2 NONE NONE) (join 6 NONE (join 8 NONE NONE)))",
        "(join 5 (join 2 NONE NONE) (join 6 NONE NONE))",
        "(join 5 (join 2 NONE NONE) (join 2 NONE NONE))",
        "(join 5 (join 2 NONE NONE) NONE)",
    ] {
        let report = without_random_bst(LABELLED, &format!("(define WOOD {example})"));
        assert_scores(&report, [3.0, 0.0, 1.5, 1.5]);
    }
}

#[test]
fn labels_that_cannot_be_made_up_are_left_to_a_person() {
    for label in ["(* v v)", "(build-list (modulo v 3) add1)", "(if (even? v) #false v)"] {
        let representation = LABELLED.replace("(number->string v)", label);
        let report = without_random_bst(&representation, EXAMPLE);
        assert_undecided(&report, &["bst", "height", "balance"]);
    }
    let checked = "(real? (top t)) (equal? (node-label t) (number->string (top t)))";
    let report = grade(LABELLED, &[("(real? (top t))", checked)]);
    assert_undecided(&report, &["bst"]);
    assert_eq!(problem(&report, "height")["score"], 1.5);
}

#[test]
fn an_empty_tree_may_be_a_node_with_a_mark() {
    let representation = "#lang htdp/isl+
        (define-struct node (kind value left right))
        (define NONE (make-node 'empty 0 #false #false))
        (define (none? t) (and (node? t) (eq? (node-kind t) 'empty)))
        (define (join v l r) (make-node 'full v l r)) (define join? node?)
        (define top node-value) (define left-of node-left) (define right-of node-right)";
    assert_scores(&grade(representation, &[]), FULL);
}
