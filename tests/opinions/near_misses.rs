use crate::{assert_outcomes, assignment, marked, outcome, support};

const RECURSION: &str = "require = [{ rule = 'recursion', deduct = 4 }]";

#[test]
fn a_misnamed_function_suggests_what_it_would_earn_in_every_language() {
    #[rustfmt::skip]
    assert_outcomes(&assignment("", RECURSION), &[
        ("a.py", "def triangel(n):\n    return n and n + triangel(n - 1)\n", "0; near-miss 10"),
        ("a.py", "def triangel(n):\n    return sum(range(n + 1))\n", "0; near-miss 6"),
        ("a.py", "def triangel(n):\n    return n and 1 + triangel(n - 1)\n", "0; near-miss 4"),
        ("a.c", "int tri(int n) { return n ? n + tri(n - 1) : 0; }\n", "0; near-miss 10"),
        ("a.rs", "fn tri(n: i32) -> i32 { if n == 0 { 0 } else { n + tri(n - 1) } }\n", "0; near-miss 10"),
        ("a.rkt", "#lang racket\n(define (triangel n) (if (= n 0) 0 (+ n (triangel (- n 1)))))\n", "0; near-miss 10"),
        ("A.java", "class A { static int tri(int n) { return n == 0 ? 0 : n + A.tri(n - 1); } }", "0; near-miss 10"),
    ]);
}

#[test]
fn renaming_leaves_variables_and_other_things_members_apart() {
    #[rustfmt::skip]
    assert_outcomes(&assignment("", ""), &[
        ("a.py", "def tri(n):\n    triangle = n and tri(n - 1)\n    return triangle + n\n", "0; near-miss 10"),
        ("A.java", "class A { static int abs(int n) { return Math.abs(n * (n + 1) / 2); } }", "0; near-miss 10"),
        ("A.java", "class A { int tri(int n) { return n == 0 ? 0 : n + new A().tri(n - 1); } }", "0; near-miss 10; near-miss 10"),
    ]);
}

#[test]
fn a_method_is_called_as_if_it_stood_alone() {
    #[rustfmt::skip]
    assert_outcomes(&assignment("", RECURSION), &[
        ("A.java", "class A { public int triangle(int n) { return n == 0 ? 0 : n + triangle(n - 1); } }", "0; near-miss 10"),
        ("A.java", "class A { int[] memo = new int[9];\n int triangle(int n) { return n == 0 ? 0 : (this.memo[n] = n + triangle(n - 1)); } }\nclass B {}", "0; near-miss 10"),
        ("a.py", "class Solution:\n    def triangle(self, n):\n        return n and n + self.triangle(n - 1)\n", "0; near-miss 10"),
        ("a.py", "class Sums:\n    def triangle(n):\n        return n and n + Sums.triangle(n - 1)\n", "0; near-miss 10"),
    ]);
}

#[test]
fn other_types_are_flagged_with_no_score_and_no_number_settles_them() {
    let code = "class A { static String triangle(String n) { return n; } }";
    assert_outcomes(
        &assignment("settle = { near-miss = 1 }", ""),
        &[
            ("A.java", code, "0; near-miss"),
            ("A.java", &code.replace("triangle", "triangel"), "0; near-miss"),
        ],
    );
}

#[test]
fn a_copy_is_read_in_the_encoding_that_its_file_names() {
    let code = b"# coding: latin-1\ndef tri(n):\n    return sum(range(n + 1)) * len('\xe9')\n";
    assert_eq!(outcome(&marked(assignment("", "").path(), "a.py", code)), "0; near-miss 10");
}

#[test]
fn another_problems_function_is_never_the_near_miss() {
    let problem = |name| {
        format!(
            "[[problem]]\nid = '{name}'\npoints = 1\nfunction = '{name}(n: int) -> int'\n\
             group = [{{ id = 'g', points = 1, cases = 'cases.toml' }}]\n"
        )
    };
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 2\nlanguages = ['java', 'python', 'c', 'rust', 'racket']\n{}{}",
        problem("parts"),
        problem("pairs")
    );
    let cases = "cases = [{ args = [1], returns = 1 }]";
    #[rustfmt::skip]
    assert_outcomes(&support::folder(&[("rubric.toml", &rubric), ("cases.toml", cases)]), &[
        ("a.py", "def pairs(n): return n\n", "0"),
        ("a.c", "int pairs(int n) { return n; }\n", "0"),
        ("a.rs", "fn pairs(n: i32) -> i32 { n }\n", "0"),
        ("A.java", "class A { static int pairs(int n) { return n; } }", "0"),
        ("a.rkt", "#lang racket\n(define (pairs n) n)\n", "0"),
        ("a.py", "def pairs(n): return n\ndef part(n): return n\n", "0; near-miss 1"),
    ]);
}

#[test]
fn a_near_miss_costs_only_the_cases_that_call_the_function() {
    let rubric = "format = 1\ntitle = 'T'\ntotal = 10\nlanguages = ['java', 'c']\n\
        [[problem]]\nid = 'p'\npoints = 10\nfunction = 'twice(n: int) -> int'\n\
        group = [{ id = 'calls', points = 7, cases = 'calls.toml' }, { id = 'runs', points = 3, cases = 'runs' }]";
    let files = [
        ("rubric.toml", rubric),
        ("calls.toml", "cases = [{ args = [2], returns = 4 }]"),
        ("runs/a.in", ""),
        ("runs/a.out", "4\n"),
    ];
    #[rustfmt::skip]
    assert_outcomes(&support::folder(&files), &[
        ("a.c", "#include <stdio.h>\nint twise(int n) { return 2 * n; }\nint main(void) { printf(\"%d\\n\", twise(2)); }\n", "3; near-miss 10"),
        ("A.java", "class A { static int twise(int n) { return 2 * n; }\n public static void main(String[] a) { System.out.println(twise(2)); } }", "3; near-miss 10"),
        ("A.java", "class A { static int twice(int n) { return 2 * n; }\n public static void Main(String[] a) { System.out.println(twice(2)); } }", "7; near-miss 10"),
    ]);
}
