//! The recursion rule in each language: a helper that gives the answer, one that is only leaned on,
//! and recursion that cannot be watched.

use crate::{Assignment, RECURSION, TRIANGLES, triangle};

const LEANS: &str = "may be what solves the problem";
const UNWATCHED: &str = "could not be watched";

/// `wrap` makes a file of a solution. None may lose points, and each flagged one says `why`.
#[track_caller]
fn assert_judged(
    assignment: &Assignment,
    file: &str,
    wrap: impl Fn(&str) -> String,
    passing: &[&str],
    flagged: &[(&str, &str)],
) {
    let mut wrong = Vec::new();
    let solutions = passing.iter().map(|code| (*code, None));
    for (code, why) in solutions.chain(flagged.iter().map(|(code, why)| (*code, Some(*why)))) {
        let marked = assignment.mark(file, wrap(code)).0;
        let is_right = match (why, marked["flags"].as_array().unwrap().as_slice()) {
            (None, []) => true,
            (Some(why), [flag]) => flag["reason"].as_str().unwrap().contains(why),
            _ => false,
        };
        if !is_right || marked["score"] != 10 {
            wrong.push(format!("{code}\n{marked}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn python() {
    let helpers = "def total(n): return n and n + total(n - 1)\n\
        def size(xs): return 1 + size(xs[1:]) if xs else 0\n\
        def times(a, b): return b and a + times(a, b - 1)\n\
        def ones(n): return 'x' + ones(n - 1) if n else ''\n\
        def pairs(n): return n + sum(pairs(k) for k in [n - 1] if n)\n";
    let passing = [
        "return total(n)",
        "answer = total(n)\n  return int(answer) % 1000",
        "for k in range(n): total(k)\n  return total(n)",
        "memo = {}\n  for k in range(n + 1): memo[k] = None\n  return total(n)",
        "if n < 99: return total(n)\n  return sum(k for k in range(n + 1))",
        "if n < 99:\n    r = total(n)\n  else:\n    r = n * (n + 1) // 2\n  return r",
        "t = {}\n  for k in range(n + 1): t[k] = 0\n  def fill(k): t[k] = k and k + (fill(k - 1) or t[k - 1])\n  fill(n)\n  return t[n]",
        "go = lambda k: k and k + go(k - 1)\n  return go(n)",
        "t = n\n  for k in [n - 1]:\n    if n: t += pairs(k)\n  return t",
        "return sum(map(pairs, [n]))",
        "return n and n + total(n - 1)",
        "s = ''\n  for c in str(n): s += c\n  return total(int(s))",
        "r = total(n)\n  for k in range(n): print(k * n)\n  return r",
    ];
    let flagged = [
        (
            "t = 0\n  for k in range(n):\n    for _ in range(k + 1): t += 1\n  return t if ones(n) else 0",
            LEANS,
        ),
        ("return times(n, n + 1) // 2 + n - n", LEANS),
        ("t = 0\n  for k in range(n + 1):\n    if k: t += k\n  return len(ones(t))", LEANS),
        (
            "return len(ones(add_up(n)))\ndef add_up(n):\n  for k in range(n): n += k\n  return n",
            LEANS,
        ),
        (
            "xs = []\n  for k in range(n + 1): xs.extend(range(2 * k // 2))\n  return size(xs)",
            LEANS,
        ),
        ("t = size(range(n))\n  for k in range(n): t += k\n  return t", LEANS),
        ("t = 0\n  for _ in range(pairs(n)): t += 1\n  return t", LEANS),
        ("return sum(len(ones(k)) for k in range(n + 1))", LEANS),
        ("return sum(map(size, map(range, range(n + 1))))", LEANS),
        (
            "t, last = 0, size(range(n))\n  while last: t, last = t + last, last - 1\n  return t",
            LEANS,
        ),
        (
            "return add_up(size(range(n)))\ndef add_up(n): return sum([k for k in range(n + 1)])",
            LEANS,
        ),
        ("t = 0\n  for k in range(n + 1): t += k\n  return len(ones(t))", LEANS),
        (
            "if n: triangle(n - 1)\n  t = 0\n  for k in range(n + 1): t += times(1, k)\n  return t",
            LEANS,
        ),
        (
            "r = step(n, 0)\n  while callable(r): r = r()\n  return r\n\
          def step(n, t): return (lambda: step(n - 1, t + n)) if n else t",
            UNWATCHED,
        ),
        (
            "return sum(down(n))\n\
          def down(n): return (k for m in [n - 1] if n for k in [n, *down(m)])",
            UNWATCHED,
        ),
        (
            "names = {}\n  exec('def go(n): return n and n + go(n - 1)', names)\n  return names['go'](n)",
            UNWATCHED,
        ),
    ];
    let wrap = |body: &str| format!("{helpers}def triangle(n):\n  {body}\n");
    assert_judged(&triangle("python", RECURSION), "a.py", wrap, &passing, &flagged);
}

#[test]
fn java() {
    let passing = [
        "return new java.util.HashMap<Integer, Integer>().computeIfAbsent(n, k -> go(k)); } \
         static int go(int n) { return n == 0 ? 0 : n + go(n - 1);",
        "return new C(n).t; } static class C extends B { C(int n) { super(n == 0 ? 0 : n + new C(n - 1).t); }",
        "int[] m = new int[n + 1]; for (int i = 0; i <= n; i++) m[i] = -1; return go(n, m); } \
         static int go(int n, int[] m) { return m[n] >= 0 ? m[n] : (m[n] = n == 0 ? 0 : n + go(n - 1, m));",
    ];
    let flagged = [
        (
            "int t = 0; for (int i = 1; i <= n; i++) t += triangle(i, 1); return t; }\n\
          static int triangle(int a, int b) { return a == 0 ? 0 : b + triangle(a - 1, b);",
            LEANS,
        ),
        ("int t = 0; for (int i = 1; i <= n; i++) t += ones(i).length(); return t;", LEANS),
        (
            "return java.util.stream.IntStream.rangeClosed(0, n).map(i -> ones(i).length()).sum();",
            LEANS,
        ),
        (
            "return next(n, 0).get(); } static java.util.function.Supplier<Integer> next(int n, int t) { \
          if (n < 0) return () -> next(-n, t).get(); return () -> n * (n + 1) / 2;",
            UNWATCHED,
        ),
    ];
    let wrap = |body: &str| {
        format!(
            "class A {{ static class B {{ int t; B(int t) {{ this.t = t; }} }}\n\
             static String ones(int n) {{ return n == 0 ? \"\" : \"x\" + ones(n - 1); }}\n\
             static int triangle(int n) {{ {body} }} }}"
        )
    };
    let triangle = triangle("java", RECURSION);
    assert_judged(&triangle, "A.java", wrap, &passing, &flagged);
    // A constructor that throws before or inside its parent's is no longer active afterwards.
    let throwing = "for (int i = -2; i < 3; i++) try { new C(i); } catch (RuntimeException e) {} \
        return n * (n + 1) / 2; } static class D { D(int n) { n = 1 / (n + 1); } } \
        static class C extends D { C(int n) { super(n + 0 / n); }";
    triangle.mark("A.java", wrap(throwing)).scores(7.0).flags(0);
}

#[test]
fn c() {
    let passing = ["int t = 0; add(n, &t); return t;"];
    let flagged = [
        (
            "int t = 0; for (int i = 0; i < n; i++) { int s = 0; add(1, &s); t += s + i; } return t;",
            LEANS,
        ),
        ("int t = 0; add(n + 1, &t); return t - n - 1;", LEANS),
        (
            "\n#ifndef __clang__\nint go(int k) { return k ? k + go(k - 1) : 0; } return go(n);\n\
          #endif\nreturn n * (n + 1) / 2;",
            UNWATCHED,
        ),
    ];
    let wrap = |body: &str| {
        format!(
            "void add(int n, int *t) {{ *t += n; if (n) add(n - 1, t); }}\n\
             int triangle(int n) {{ {body} }}"
        )
    };
    assert_judged(&triangle("c", RECURSION), "a.c", wrap, &passing, &flagged);
}

#[test]
fn rust() {
    let passing = ["match n { 0..=99 => Sum.to(n * 1), _ => n * (n + 1) / 2 }"];
    let flagged = [
        ("(1..=n).map(|i| Sum.to(i) - Sum.to(i - 1)).sum()", LEANS),
        (
            "struct F(fn(&F, u32) -> u32); let f = F(|f, n| if n == 0 { 0 } else { n + (f.0)(f, n - 1) }); \
          (f.0)(&f, n)",
            UNWATCHED,
        ),
    ];
    let wrap = |body: &str| {
        format!(
            "struct Sum;\nimpl Sum {{ fn to(&self, n: u32) -> u32 {{ if n == 0 {{ 0 }} else {{ n + self.to(n - 1) }} }} }}\n\
             fn triangle(n: u32) -> u32 {{ {body} }}"
        )
    };
    assert_judged(&triangle("rust", RECURSION), "a.rs", wrap, &passing, &flagged);
}

#[test]
fn racket() {
    let passing = [
        "(cond [(< n 99) (total n)] [else (/ (* n (+ n 1)) 2)])",
        "(define answer (total n)) answer",
    ];
    let flagged = [
        ("(for/sum ([i (+ n 1)]) (size (range i)))", LEANS),
        ("(foldl + 0 (map size (build-list (+ n 1) range)))", LEANS),
        ("(foldl + 0 (range (+ 1 (size (range n)))))", LEANS),
        ("(define m (size (range n))) (/ (* m (+ m 1)) 2)", LEANS),
        (
            "(define (from i t) (stream-cons t (from (+ i 1) (+ t i)))) (stream-ref (from 1 0) n)",
            UNWATCHED,
        ),
    ];
    let wrap = |body: &str| {
        format!(
            "#lang racket\n(define (total n) (if (zero? n) 0 (+ n (total (- n 1)))))\n\
             (define (size xs) (if (null? xs) 0 (+ 1 (size (cdr xs)))))\n(define (triangle n) {body})"
        )
    };
    assert_judged(&triangle("racket", RECURSION), "a.rkt", wrap, &passing, &flagged);
}

#[test]
fn a_program_may_loop_over_its_questions() {
    let cases = r#"{ stdin = "2\n3\n4\n", stdout = "3: 6\n4: 10\n" }"#;
    let passing = [
        "for _ in range(int(input())):\n  n = int(input())\n  print(str(n) + ': ' + str(total(n)))",
    ];
    let flagged = [(
        "for _ in range(int(input())):\n  n, t = int(input()), 0\n  for k in range(n): t += total(1) + k\n\
         \x20 print(f'{n}: {t}')",
        LEANS,
    )];
    let wrap = |main: &str| format!("def total(n): return n and n + total(n - 1)\n{main}");
    assert_judged(&Assignment::new("python", RECURSION, cases), "a.py", wrap, &passing, &flagged);
}

#[test]
fn an_expression_is_followed_from_what_it_names() {
    let cases = "{ expr = 'triangle(4)', returns = 10 }";
    let flagged = [("sum(total(1) + k for k in range(n))", LEANS)];
    let wrap = |result: &str| {
        format!("def total(n): return n and n + total(n - 1)\ndef triangle(n): return {result}")
    };
    let assignment = Assignment::new("python", RECURSION, cases);
    assert_judged(&assignment, "a.py", wrap, &["total(n)"], &flagged);
}

#[test]
fn each_groups_function_must_recurse_unless_it_is_part_of_one_that_does() {
    let assignment = crate::two_functions(RECURSION, TRIANGLES);
    let recursive = "def f(n): return n and n + f(n - 1)\n";
    assignment.mark("a.py", format!("{recursive}def g(n): return f(n)")).perfect();
    let formula = "def g(n): return n * (n + 1) // 2";
    assignment
        .mark("a.py", format!("{recursive}{formula}"))
        .scores(7.0)
        .flags(0)
        .says("g (a.py:2)");
    let with_part = "def f(n): return n and n * g(1) + f(n - 1)\n";
    assignment.mark("a.py", format!("{with_part}{formula}")).perfect();
}
