//! Racket as a language, under small rubrics. Every misbehaving fixture ends by itself.

mod support;

use serde_json::{Value, json};
use support::{check, fairmark, folder, problem, write};

const HEADER: &str = ";; The first three lines of this file were inserted by DrRacket. They record metadata
;; about the language level of this file in a form that our tools can easily process.
#reader(lib \"htdp-LEVEL-reader.ss\" \"lang\")((modname |work (1)|) (read-case-sensitive #t) (teachpacks (PACKS)) (htdp-settings #(#t constructor repeating-decimal #f #t none #f () #f)))\n";

fn headed(level: &str, teachpacks: &str, body: &str) -> String {
    HEADER.replace("LEVEL", level).replace("PACKS", teachpacks) + body
}

/// A rubric with one problem of one point for each of `(id, keys, cases)`.
fn assignment(problems: &[(&str, &str, &str)]) -> tempfile::TempDir {
    let home = folder(&[]);
    let total = problems.len();
    let mut rubric = format!("format = 1\ntitle = 'T'\ntotal = {total}\nlanguages = ['racket']\n");
    rubric += "[limits]\nsteps = 3_000_000\ndepth = 100_000\ncpu = 10\nwall = 30\nmemory = 64\n";
    for (id, keys, cases) in problems {
        rubric += &format!(
            "[[problem]]\nid = '{id}'\ntitle = '{id}'\npoints = 1\nmodule = 'work'\n{keys}\n"
        );
        if !keys.contains("manual") {
            rubric += &format!("[[problem.group]]\ntitle = 'g'\npoints = 1\ncases = '{id}.toml'\n");
            write(home.path(), &format!("{id}.toml"), format!("cases = [{cases}]"));
        }
    }
    write(home.path(), "rubric.toml", rubric);
    home
}

fn grade_files(problems: &[(&str, &str, &str)], files: &[(&str, &str)]) -> Value {
    check(folder(files).path(), &assignment(problems).path().join("rubric.toml"))
}

fn grade(problems: &[(&str, &str, &str)], work: &str) -> Value {
    grade_files(problems, &[("work.rkt", work)])
}

fn failure<'a>(report: &'a Value, id: &str) -> &'a Value {
    &problem(report, id)["groups"][0]["failures"][0]
}

#[track_caller]
fn assert_full(report: &Value) {
    assert_eq!(report["score"], report["max"], "{report:#}");
}

const HALVE: (&str, &str, &str) =
    ("halve", "function = 'halveIt(n: int) -> float'", "{ args = [3], returns = 1.5 }");

#[test]
fn all_five_teaching_languages_load_and_count_lines_as_drracket_does() {
    let body = "(define-struct pair (a b))\n(define HALF 0.5)
(define (halve-it HALF2) (* (pair-a (make-pair HALF2 0)) HALF))
(define (fail HALF)\n  (+ 1\n     (pair-a HALF)))\n(check-expect (fail 1) 2)";
    let problems = [
        HALVE,
        ("exact", "", "{ expr = '(exact? (halve-it (pair-b (make-pair 0 1))))', returns = true }"),
        ("fail", "function = 'fail(n: int) -> int'", "{ args = [7], returns = 1 }"),
    ];
    for work in [
        headed("beginner", "", body),
        format!("#lang htdp/bsl+ {}", body),
        headed("intermediate", "", body),
        format!("#lang htdp/isl+ {}", body),
        headed("advanced", "", body),
    ] {
        let report = grade(&problems, &work);
        assert_eq!(report["score"], 2, "{report:#}");
        assert_eq!(
            failure(&report, "fail")["message"],
            "(fail 7) threw exn:fail:contract at work.rkt:6: pair-a: expects a pair, given 7"
        );
    }
}

#[test]
fn an_indented_definition_outlives_an_unclosed_form() {
    let halve = "  (define (halve-it n)\n    (/ n 2))";
    for language in ["htdp/isl+", "racket"] {
        for broken in [
            "(check-expect (halve-it 2) 1",
            "(define (f x)\n  (+ x (abs x)",
            "(define (f x) (abs x]",
            "(define TEXT \"open)",
            "(define (f x) x\n  (define (g x) x",
            "(define (f x)\n  (define y (abs x)\n  (+ y 1))",
            "(define (f x) x\n#|\n  (define (halve-it n) 0)\n|#",
        ] {
            assert_full(&grade(&[HALVE], &format!("#lang {language}\n{broken}\n{halve}\n")));
        }
    }
}

#[test]
fn the_inner_definitions_of_an_unclosed_form_stay_inside_it() {
    for (language, broken) in [
        ("racket", "(define (f x)\n  (define / 1)\n  (+ x /)"),
        ("racket", "(define (f x)\n  (let ([y 1])\n    (define / y)\n    (+ x /)"),
        ("racket", "(define (f x)\n  (abs x)\n  (define (halve-it n) 0)\n  (halve-it x)"),
        ("htdp/isl+", "(define (f x)\n  (local [\n    (define / 1)]\n    (+ x /))"),
    ] {
        let work = format!("#lang {language}\n{broken}\n(define (halve-it n) (/ n 2))");
        assert_full(&grade(&[HALVE], &work));
    }
}

#[test]
fn values_cross_as_they_do_for_other_languages() {
    let problems = [
        (
            "chars",
            "function = 'flip(board: char[]) -> char[]'",
            "{ args = ['T-F'], returns = 'F-T' }",
        ),
        (
            "map",
            "function = 'invert(m: map<string, int>) -> map<int, string>'",
            "{ args = [{ map = [['a', 1], ['b', 2]] }], returns = { map = [[2, 'b'], [1, 'a']] } }",
        ),
        (
            "big",
            "function = 'power(n: int) -> bigint'",
            "{ args = [70], returns = { int = '1180591620717411303424' } }",
        ),
        (
            "none",
            "function = 'find_zero(xs: int[]) -> int?'",
            "{ args = [[1]], returns = { null = true } }",
        ),
        ("pair", "function = 'split(n: int) -> (int, int)'", "{ args = [7], returns = [3, 1] }"),
        ("mark", "function = 'isSmall(n: int) -> bool'", "{ args = [1], returns = true }"),
        ("throws", "function = 'split(n: any) -> any'", "{ args = ['x'], throws = 'exn:fail' }"),
        (
            "forms",
            "",
            "{ expr = '(let ([t 2]) (for/list ([n (in-range t)]) (power n)))', returns = [1, 2] }",
        ),
    ];
    let work = "#lang racket\n(define flip reverse)\n(define t (error 'unused))
        (define (invert m) (for/hash ([(k v) m]) (values v k)))
        (define (power n #:base [base 2]) (expt base n))
        (define (find-zero xs) (index-of xs 0))
        (define (split n) (quotient/remainder n 2))
        (define/contract (small? n) (-> real? boolean?) (< n 5))";
    assert_full(&grade(&problems, work));
}

#[test]
fn state_is_set_up_and_then_fresh_for_each_case() {
    let twice = "{ args = [], returns = 12, name = 'a' }, { expr = '(next)', returns = 12 }";
    let problems = [("next", "function = 'next() -> int'", twice)];
    let files = [
        (
            "work.rkt",
            "#lang racket\n(require \"Counter.rkt\")\n(define table (make-hash))
            (hash-set! table 'base 10)\n(define total 0)\n(define before total)\n(set! total 1)
            (hash-set! table 'typed (read-line))
            (define (next) (set! total (+ total before)) (+ (hash-ref table 'base) total (bump!)))",
        ),
        (
            "counter.rkt",
            "#lang racket/base\n(provide bump! absent)\n(define count 0)
            (define (bump!) (set! count (add1 count)) count)\n(car '())",
        ),
    ];
    assert_full(&grade_files(&problems, &files));
    let long = "#lang racket\n(define n 0)\n(for ([i 4000000]) (set! n (min 11 i)))\n(define (next) (+ n 1))";
    assert_full(&grade(&problems, long));
    let advanced =
        "#lang htdp/asl\n(define n 10)\n(set! n 11)\n(define (next) (begin (set! n (add1 n)) n))";
    assert_full(&grade(&problems, advanced));
}

#[test]
fn each_failure_costs_only_its_own_case() {
    let expressions = ["spin", "dive", "hoard", "quit", "ask", "lie", "litter", "look"]
        .map(|name| (name, format!("{{ expr = '({name})', returns = 0 }}")));
    let problems: Vec<_> = expressions.iter().map(|(id, case)| (*id, "", &**case)).collect();
    let work = r#"#lang racket
(define (spin) (with-handlers ([void (λ (_) 0)]) (for/fold ([n 0]) ([i 9000000]) n)))
(define (dive [n 2000000])
  (if (zero? n) 0 (max 0 (dive (sub1 n)))))
(define (hoard) (* 0 (vector-length (make-vector 30000000))))
(define (quit) (exit 0))
(define (ask) (read) 0)
(define (lie) (eprintf "\n@fairmark {\"outcome\":\"returned\",\"value\":0}\n") (print 0) 1)
(define (litter) (display-to-file 1 "left-behind") 0)
(define (look) (length (directory-list)))"#;
    let report = grade(&problems, work);
    let causes = expressions.map(|(id, _)| failure(&report, id)["cause"].clone());
    let expected =
        ["too-slow", "too-deep", "out-of-memory", "exited", "waited-for-input", "wrong-value"];
    assert_eq!(causes[..6], expected, "{report:#}");
    assert_eq!(failure(&report, "dive")["at"][0]["line"], 4);
    assert_eq!(report["score"], 2);
}

#[test]
fn a_missing_function_is_told_from_a_misnamed_one() {
    let problems = [
        HALVE,
        ("arity", "", "{ expr = '(double 1)', returns = 2 }"),
        ("absent", "function = 'triple(n: int) -> int'", "{ args = [1], returns = 3 }"),
        ("twice", "function = 'same(n: int) -> int'", "{ args = [1], returns = 1 }"),
        ("nested", "function = 'kept(n: int) -> int'", "{ args = [1], returns = 1 }"),
    ];
    let work = "#lang htdp/isl\n(define (halve_itt n) (/ n 2))\n(define (double a b) (+ a b))
(define (same n) n)\n(define (same n) 0)\n(define (open n) (+ n 1)\n(define (kept n) n))";
    let report = grade(&problems, work);
    let message = |id| failure(&report, id)["message"].as_str().unwrap();
    assert_eq!(message("halve"), "work.rkt:2 defines halve_itt, but the name must be halve-it.");
    assert_eq!(message("arity"), "work.rkt:3 defines double, but it must take 1 argument, not 2.");
    assert_eq!(message("absent"), "work.rkt does not define triple.");
    assert_eq!(
        message("twice"),
        "work.rkt does not compile:\nwork.rkt:4: same: this name is defined more than once\n    \
         (define (same n) n)\nThis stops the cases that use same."
    );
    let flagged = ["halve", "arity", "absent"].map(|id| &problem(&report, id)["flags"][0]["rule"]);
    assert_eq!(flagged, [&json!("near-miss"), &json!("near-miss"), &Value::Null]);
    assert_eq!(problem(&report, "nested")["score"], 1);
}

#[test]
fn an_error_quotes_the_line_that_drracket_shows() {
    let work = headed("beginner", "", "(define ONE 1)\n(define (halve-it n)\n  (/ n TWO))");
    let report = grade(&[HALVE], &work);
    let message = failure(&report, "halve")["message"].as_str().unwrap();
    assert!(message.contains("work.rkt:3: TWO: "), "{message}");
    assert!(message.contains("\n    (/ n TWO))\n"), "{message}");
}

#[test]
fn a_constant_is_a_near_miss_and_unreadable_text_is_pointed_out() {
    let report = grade(&[HALVE], "#lang racket\n(define halve-it 2)");
    assert_eq!(
        problem(&report, "halve")["flags"][0]["reason"],
        "work.rkt:2 defines halve-it, but it must be a function."
    );
    let report = grade(&[HALVE], "#lang racket\n(define (other) 1)\n#| (define (halve-it n) n)");
    let failure = failure(&report, "halve");
    assert!(failure["message"].as_str().unwrap().contains("Part of it cannot be read"));
    assert_eq!(failure["at"][0]["line"], 3);
}

#[test]
fn teachpacks_need_no_display_and_a_lacking_library_is_no_zero() {
    let teachpacks =
        r#"(lib "image.rkt" "teachpack" "2htdp") (lib "universe.rkt" "teachpack" "2htdp")"#;
    let body = r#"(require not-installed/anywhere)
(define (draw w) (circle w "solid" "red"))
(define (press w key) (if (key=? key "up") (add1 w) w))
(define (main w) (big-bang w [to-draw draw] [on-key press]))
(define (halve-it n) (from-the-library n))
(main 1)"#;
    let problems = [
        ("world", "", r#"{ expr = '(image-width (draw (press (main 4) "up")))', returns = 10 }"#),
        HALVE,
    ];
    let report = grade(&problems, &headed("beginner", teachpacks, body));
    assert_eq!(problem(&report, "world")["score"], 1, "{report:#}");
    assert_eq!(problem(&report, "halve")["score"], Value::Null);
    assert_eq!(problem(&report, "halve")["flags"][0]["rule"], "undecided");
}

#[test]
fn a_pasted_picture_is_a_value_and_a_damaged_file_is_no_zero() {
    let saved = include_str!("fixtures/racket/picture.rkt");
    let problems = [
        ("wide", "", "{ expr = '(image-width DOT)', returns = 2 }"),
        ("fail", "", "{ expr = '(fail 0)', returns = 0 }"),
        HALVE,
    ];
    let report = grade(&problems, saved);
    assert_eq!(report["score"], 2, "{report:#}");
    assert_eq!(failure(&report, "fail")["at"][0]["line"], 6);
    let saved_again = format!("\u{feff}{}", saved.replace('\n', "\r\n"));
    assert_eq!(grade(&problems, &saved_again)["score"], 2);
    let report = grade(&[HALVE], &saved[..saved.len() / 2]);
    assert_eq!(problem(&report, "halve")["flags"][0]["rule"], "undecided");
}

#[test]
fn files_in_other_forms_are_read() {
    let definition = "(define (halve-it n) (/ n 2))";
    for work in [
        definition.to_owned(),
        format!("(module work racket/base {definition} (car 0))"),
        format!(";; Pasted above the header\n{}", headed("intermediate", "", definition)),
    ] {
        assert_full(&grade(&[HALVE], &work));
    }
}

#[test]
fn recursion_is_judged_by_what_runs() {
    let solutions = [
        ("direct", "(if (zero? n) 0 (+ n (direct (sub1 n))))"),
        ("named", "(let go ([i n] [sum 0]) (if (zero? i) sum (go (sub1 i) (+ sum i))))"),
        ("mutual", "(define (a i) (if (zero? i) 0 (b i))) (define (b i) (+ i (a (sub1 i)))) (a n)"),
        ("looped", "(for/sum ([i (in-range (add1 n))]) (do ([j 0 (add1 j)]) ((= j i) j)))"),
        ("optional", "(define (formula a [b 1]) (/ (* a (+ a b)) 2)) (formula n)"),
        ("idle", "(when (> n 0) (idle (sub1 n))) (/ (* n (+ n 1)) 2)"),
    ];
    let keys = solutions.map(|(name, _)| {
        format!(
            "function = '{name}(n: int) -> int'\nrequire = [{{ rule = 'recursion', deduct = 1 }}]"
        )
    });
    let cases = "{ args = [4], returns = 10 }, { args = [9], returns = 45 }";
    let problems: Vec<_> =
        solutions.iter().zip(&keys).map(|((id, _), keys)| (*id, &**keys, cases)).collect();
    let definitions =
        solutions.map(|(name, body)| format!("(define ({name} n) {body})\n(direct 3)"));
    let report = grade(&problems, &format!("#lang racket\n{}", definitions.join("\n")));
    let scores = solutions.map(|(id, _)| problem(&report, id)["score"].clone());
    assert_eq!(scores, [1, 1, 1, 0, 0, 1], "{report:#}");
    let is_flagged = |id: &&str| problem(&report, id)["flags"][0]["rule"] == "recursion";
    assert_eq!(
        Vec::from_iter(solutions.map(|(id, _)| id).into_iter().filter(is_flagged)),
        ["idle"]
    );

    let local = "(define (direct n)\n  (local [(define (go i) (if (zero? i) 0 (+ i (go (sub1 i)))))] (go n)))";
    let report = grade(&problems[..1], &headed("intermediate", "", local));
    assert_full(&report);
    assert!(
        problem(&report, "direct")["evidence"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("go (work.rkt:2)")
    );
}

#[test]
fn a_program_runs_its_top_level_and_reads_a_line_at_a_time() {
    let home = assignment(&[("greet", "", "")]);
    let rubric = home.path().join("rubric.toml");
    let text = std::fs::read_to_string(&rubric).unwrap();
    write(home.path(), "rubric.toml", text.replace("greet.toml", "runs"));
    write(home.path(), "runs/sum.in", "1\n2\n");
    write(home.path(), "runs/sum.out", "First? Second? 3\n");
    write(home.path(), "runs/typed.transcript", "First? <<20>>\nSecond? <<22>>\n42\n");
    let grade = |work: &str| check(folder(&[("work.rkt", work)]).path(), &rubric);
    let ask = "(define (ask prompt) (begin (display prompt) (read)))\n(define a (ask \"First? \"))";
    assert_full(&grade(&format!(
        "#lang racket\n{ask}\n(module+ main (+ a (ask \"Second? \")) (exit 0))"
    )));
    assert_full(&grade(&headed("advanced", "", &format!("{ask}\n(+ a (ask \"Second? \"))"))));
    let early =
        grade("#lang racket\n(define a (read))\n(printf \"First? Second? ~a\\n\" (+ a (read)))");
    assert_eq!(early["score"], 0.5);
    assert_eq!(failure(&grade("#lang racket\n(define (main) 1)"), "greet")["cause"], "not-found");
}

#[test]
fn the_students_own_tests_are_run_one_by_one() {
    let problems = [("tests", "manual = { guide = 'Read them.', tests = 'inverse' }", "")];
    let results = |work: &str| -> Vec<Value> {
        let report = grade(&problems, work);
        let tests = problem(&report, "tests")["manual"]["excerpts"].as_array().unwrap();
        tests.iter().map(|test| test["result"].clone()).collect()
    };
    let teaching = "#lang htdp/bsl\n(define (inverse n) (/ 1 n))\n(define HALF (inverse 2))
        (check-expect (inverse 1) 2)\n(/ 1 0)\n(check-expect (inverse 0) 0)\n(check-expect 1 1)
        (check-within HALF 0.5 0.01)\n(check-satisfied (inverse 1) even?)";
    assert_eq!(
        results(teaching),
        ["failed: got 1, expected 2", "error: /: division by zero", "passed", "failed: got 1"]
    );
    let rackunit = "#lang racket\n(define (inverse n) (/ 1 n))
        (module+ test (require rackunit) (define two 2)
          (check-equal? (inverse two) 1/2) (test-case \"one\" (check-equal? (inverse 1) 2)))";
    assert_eq!(results(rackunit), ["passed", "failed"]);
}

#[test]
fn a_helper_sees_the_submission_and_its_own_error_is_the_graders() {
    let helper = r#"#lang racket/base
        (require fairmark)
        (provide twice unsure broken)
        (define calls 0)
        (define (twice n)
          (set! calls (add1 calls))
          (shown! (format "(step (step ~a))" n))
          (note! (format "Call ~a." calls))
          ((student 'step) ((student 'step) n)))
        (define (unsure) (undecided (format "Of ~a nothing is known." (student-constants))))
        (define (broken) (car ((student 'step) 1)))"#;
    let work = folder(&[("work.rkt", "#lang htdp/bsl\n(define K 1)\n(define (step n) (+ n K))")]);
    let with_helper = |problems: &[(&str, &str)]| {
        let keys = problems.iter().map(|(id, cases)| (*id, "helpers = ['helper.rkt']", *cases));
        let home = assignment(&Vec::from_iter(keys));
        write(home.path(), "helper.rkt", helper);
        home
    };
    let home = with_helper(&[
        ("twice", "{ expr = '(twice 1)', returns = 3 }, { expr = '(twice 2)', returns = 0 }"),
        ("theirs", "{ expr = '(twice \"x\")', throws = 'exn:fail' }"),
        ("unsure", "{ expr = '(unsure)', returns = 0 }"),
    ]);
    let report = check(work.path(), &home.path().join("rubric.toml"));
    assert_eq!(failure(&report, "twice")["message"], "(step (step 2)) returned 4, expected 0");
    assert_eq!(failure(&report, "twice")["advice"], json!(["Call 1."]));
    assert_eq!(problem(&report, "theirs")["score"], 1);
    assert_eq!(problem(&report, "unsure")["flags"][0]["reason"], "Of (K) nothing is known.");

    let home = with_helper(&[("broken", "{ expr = '(broken)', returns = 0 }")]);
    fairmark().current_dir(home.path()).arg("check").arg(work.path()).assert().code(3);
}
