use crate::{assert_outcomes, assignment, marked, support};

const KEEPS_A_TOTAL: &str = "total = 0\ndef triangle(n):\n    global total\n    total += sum(range(n + 1))\n    return total\n";

#[test]
fn a_total_that_is_kept_between_calls_is_flagged_in_every_language() {
    #[rustfmt::skip]
    assert_outcomes(&assignment("", ""), &[
        ("a.py", KEEPS_A_TOTAL, "10; second-call"),
        ("a.py", "def triangle(n, seen=[]):\n    seen.append(n)\n    return triangle(n - 1) if n else sum(seen)\n", "10; second-call"),
        ("A.java", "class A { static int total; static int triangle(int n) { while (n > 0) total += n--; return total; } }", "10; second-call"),
        ("a.c", "int triangle(int n) { static int total; while (n) total += n--; return total; }\n", "10; second-call"),
        ("a.rs", "static mut TOTAL: i32 = 0;\nfn triangle(n: i32) -> i32 { unsafe { TOTAL += (0..=n).sum::<i32>(); TOTAL } }\n", "10; second-call"),
        ("a.rkt", "#lang racket\n(define total 0)\n(define (triangle n) (for ([i (+ n 1)]) (set! total (+ total i))) total)\n", "10; second-call"),
    ]);
}

#[test]
fn a_memo_or_a_count_of_calls_is_not() {
    #[rustfmt::skip]
    assert_outcomes(&assignment("", ""), &[
        ("a.py", "def triangle(n, memo={0: 0}):\n    if n not in memo:\n        memo[n] = n + triangle(n - 1)\n    return memo[n]\n", "10"),
        ("A.java", "class A { static int calls; static int triangle(int n) { calls++; return n * (n + 1) / 2; } }", "10"),
    ]);
}

#[test]
fn nor_is_state_that_the_reference_keeps_too() {
    let assignment = assignment("reference = 'reference'", "");
    support::write(assignment.path(), "reference/a.py", KEEPS_A_TOTAL);
    assert_outcomes(&assignment, &[("a.py", KEEPS_A_TOTAL, "10")]);
    support::write(
        assignment.path(),
        "reference/a.py",
        "def triangle(n): return sum(range(n + 1))",
    );
    assert_outcomes(&assignment, &[("a.py", KEEPS_A_TOTAL, "10; second-call")]);
}

#[test]
fn a_yes_or_no_that_sticks_is_seen_whichever_it_is() {
    let rubric = "format = 1\ntitle = 'T'\ntotal = 1\nlanguages = ['python']\n[[problem]]\nid = 'p'\npoints = 1\n\
        function = 'odd(n: int) -> bool'\ngroup = [{ id = 'g', points = 1, cases = 'cases.toml' }]";
    let cases = "cases = [{ args = [1], returns = true }, { args = [2], returns = false }]";
    let sticking = |quantifier| {
        format!("def odd(n, seen=[]):\n    seen.append(n % 2)\n    return {quantifier}(seen)\n")
    };
    assert_outcomes(
        &support::folder(&[("rubric.toml", rubric), ("cases.toml", cases)]),
        &[
            ("a.py", &sticking("any"), "1; second-call"),
            ("a.py", &sticking("all"), "1; second-call"),
        ],
    );
}

#[test]
fn a_student_is_not_told_the_hidden_call_that_showed_it() {
    let assignment = assignment("", "");
    let rubric = std::fs::read_to_string(assignment.path().join("rubric.toml")).unwrap();
    support::write(assignment.path(), "rubric.toml", rubric + "hidden = true\n");
    let flag = &marked(assignment.path(), "a.py", KEEPS_A_TOTAL)["flags"][0];
    assert_eq!(flag["rule"], "second-call");
    assert!(!flag.to_string().contains("triangle("), "{flag}");
}
