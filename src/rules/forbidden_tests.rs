//! Each rule in each language. The graded function is always `f`.

use super::forbidden::FindBreaches;
use super::trial::Finding::{self, *};
use super::trial::{TrialCases, searched};
use super::{no_calls, no_imports, no_loops, no_recursion};

#[derive(Debug)]
enum Forbid {
    Loops,
    Recursion,
    Calls(Vec<String>),
    Imports(Vec<String>),
}

fn judged(
    language: &str,
    rule: &Forbid,
    files: &[(&str, &str)],
    function: Option<&str>,
) -> Finding {
    let (find, names): (FindBreaches, &[String]) = match rule {
        Forbid::Loops => (no_loops::find, &[]),
        Forbid::Recursion => (no_recursion::find, &[]),
        Forbid::Calls(names) => (no_calls::find, names),
        Forbid::Imports(names) => (no_imports::find, names),
    };
    let cases = function.map_or(TrialCases::Program, TrialCases::Function);
    searched(language, files, cases, |code, breaches| find(code, names, breaches)).into()
}

fn assert_all(rows: &[(&str, Forbid, &str, Finding)]) {
    let is_wrong = |(language, rule, text, expected): &&(&str, Forbid, &str, Finding)| {
        judged(language, rule, &[("a", text)], Some("f")) != *expected
    };
    let wrong: Vec<_> = rows.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[rustfmt::skip]
fn loops() {
    let row = |language, text, finding| (language, Forbid::Loops, text, finding);
    assert_all(&[
        row("python", "def f(n): return g(n)\ndef g(n): return [x for x in n]", Breach),
        row("python", "def f(g): return g('for x in y') # while\ndef g():\n  while 1: pass", Clean),
        row("python", "class S:\n  def pop(s):\n    while 1: pass\ndef f(xs): xs.pop()", Clean),
        row("python", "class S:\n  def pop(s):\n    while 1: pass\ndef f(): S().pop()", Breach),
        row("python", "T = [x for x in 'ab']\ndef f(): return T", Breach),
        row("java", "class A { int f() { return 1; } void main() { for (;;) {} } }", Clean),
        row("java", "class A { int f() { return new B().g(); } } class B { int g() { do {} while (true); } }", Breach),
        row("java", "class A { int f(int n) { return n; } int f(int n, int m) { for (;;) {} } }", Clean),
        row("python", "def f(n):\n  while 1: pass\ndef f(n): return n and f(n - 1)", Clean),
        row("java", "class A { int f(int n) { return g(n); } int g(int n) { return n; } int g(String s) { for (;;) {} } }", Doubt),
        row("java", "class A { int f(int n) { return n; } int f(String s) { for (;;) {} } }", Doubt),
        row("java", "class A { int f(int n) { for (;;) g(n); } int g(int n) {} int g(String s) {} }", Breach),
        row("java", "class A extends B { int f(int n) { return g(n); } } class B { int g(int n) { for (;;) {} } }", Breach),
        row("python", "def F(n):\n  while 1: pass\ndef f(n): return n", Clean),
        row("java", "class A { void f() { run(new Runnable() { public void run() { for (;;) {} } }); } }", Breach),
        row("c", "#define ALL(x) while (x--)\nint f(int n) { ALL(n); }", Breach),
        row("c", "#define ONCE(x) do { x; } while (0)\nint f(int n) { ONCE(n); goto end; end: return 0; }", Clean),
        row("c", "int f(int n) { top: if (n--) goto top; }", Breach),
        row("c", "int f(int n) { for (;; }", Doubt),
        row("rust", "fn f() { println!(\"{}\", g()); } fn g() -> u8 { loop {} }", Breach),
        row("rust", "struct S; impl Drop for S { fn drop(&mut self) {} } fn f() { S; } fn main() { loop {} }", Clean),
        row("racket", "(define (f n) (for/sum ([i n]) i))", Breach),
        row("racket", "(define (f n) '(for ([i n]) i) #;(do () (1)) n)", Clean),
    ]);
}

#[test]
#[rustfmt::skip]
fn recursion() {
    let row = |language, text, finding| (language, Forbid::Recursion, text, finding);
    assert_all(&[
        row("python", "def f(n): return g(n)\ndef g(n): return list(map(f, n))", Breach),
        row("python", "def f(n):\n  f = 0\n  return f + n.f()", Clean),
        row("python", "def f(n):\n  f.calls += 1\n  return f.__name__", Clean),
        row("python", "x = 1\ndef f(): return x\nx = f()", Clean),
        row("python", "def f(n): return f(n)\nf = cache(f)", Breach),
        row("python", "def f(n): return g(n)\ng = f", Breach),
        row("python", "class A:\n  def f(self): return self.f()", Breach),
        row("python", "class A:\n  def f(self): return self.left.f()", Doubt),
        row("java", "class A { int f(int n) { return f(n, 0); } int f(int n, int m) { return m; } }", Clean),
        row("java", "class A { int f(int n) { return f(\"\"); } int f(String s) { return 0; } }", Doubt),
        row("java", "class A { int f(int n) { return of(n).map(A::f).sum(); } }", Breach),
        row("java", "class A { int f; int f() { return f + Math.f(); } }", Clean),
        row("c", "int g(int);\nint f(int n) { return g(n); }\nint g(int n) { return f(n); }", Breach),
        row("c", "int f(int n) { int f = n; return f; }", Clean),
        row("rust", "fn f(n: u8) -> u8 { n.f() + u8::f(n) }", Clean),
        row("rust", "fn f(n: u8) { fn go() { vec![go()]; } go() }", Breach),
        row("racket", "(define (f n) (let next ([n n]) (next n)))", Breach),
        row("racket", "(define (f n) (letrec ([g (lambda (x) (g x))]) (g n)))", Breach),
        row("racket", "(define (f n) (local [(define (g f) (f 1))] (g n)))", Clean),
    ]);
}

#[test]
#[rustfmt::skip]
fn calls() {
    let row = |language, name: &str, text, finding| (language, Forbid::Calls(vec![name.to_owned()]), text, finding);
    assert_all(&[
        row("python", "factorial", "from math import factorial as g\ndef f(n): return g(n)", Breach),
        row("python", "math.factorial", "import math as m\ndef f(n): return m.factorial(n)", Breach),
        row("python", "math.factorial", "from math import *\ndef f(n): return factorial(n)", Breach),
        row("python", "sorted", "s = sorted\ndef f(n): return s(n)", Breach),
        row("python", "sorted", "def sorted(n): return n\ndef f(n): return sorted(n)", Clean),
        row("python", "sum", "def f(n):\n  sum = 0\n  return g(sum, sum=1)", Clean),
        row("python", "list.sort", "def f(xs): xs.sort()", Breach),
        row("python", "sort", "def f(xs): list(xs).sort()", Breach),
        row("racket", "rest", "(define (f xs) (match xs [(cons _ rest) (f rest)]))", Clean),
        row("racket", "rest", "(define (f xs) (match xs [(cons x _) (f (rest xs))]))", Breach),
        row("racket", "even?", "(define (f xs) (match xs [(list (? even? x)) x]))", Breach),
        row("python", "max", "import numpy\ndef f(xs: max): return xs.max", Clean),
        row("java", "Math.pow", "import static java.lang.Math.pow; class A { double f() { return pow(1, 2); } }", Breach),
        row("java", "Arrays.sort", "class A { void f(int[] a) { java.util.Arrays.sort(a); } }", Breach),
        row("java", "Arrays.sort", "class A { void f(int[] a) { Collections.sort(a); } }", Clean),
        row("java", "String.split", "class A { void f(String s) { s.split(\"\"); } }", Doubt),
        row("c", "strlen", "#define LENGTH strlen\nint f(char *s) { return LENGTH(s); }", Breach),
        row("c", "pow", "double pow(double, double);\nint f(int n) { int pow = n; return pow; }", Clean),
        row("rust", "sort", "fn f(xs: &mut [u8]) { dbg!(xs.sort()); }", Breach),
        row("rust", "cmp::max", "use std::cmp::{min, max as big};\nfn f() -> u8 { big(1, 2) }", Breach),
        row("racket", "reverse", "(define (f xs) (map reverse xs))", Breach),
        row("racket", "list->string", "(define (f list->string) (list->string 1))", Clean),
        row("racket", "call/cc", "(define (f k) (call/cc k))", Breach),
    ]);
}

#[test]
#[rustfmt::skip]
fn imports() {
    let row = |language, name: &str, text, finding| (language, Forbid::Imports(vec![name.to_owned()]), text, finding);
    assert_all(&[
        row("python", "os", "import os.path\ndef f(): return os.path.sep", Breach),
        row("python", "math", "def f(): return __import__('math').pi", Breach),
        row("python", "math", "import cmath, math\ndef f(): return cmath.pi", Clean),
        row("java", "java.util.Arrays", "import java.util.*; class A { void f() { Arrays.sort(null); } }", Breach),
        row("java", "java.util.Arrays", "import java.util.*; class A { void f() { new Scanner(null); } }", Clean),
        row("java", "java.math", "class A { void f() { java.math.BigInteger n = null; } }", Breach),
        row("c", "string.h", "#include <string.h>\nint f() {}", Breach),
        row("c", "string.h", "#include <strings.h>\n// #include <string.h>\nint f() {}", Clean),
        row("rust", "std::collections", "use std::{collections::HashMap as M, io};\nfn f() { M::new(); }", Breach),
        row("rust", "HashMap", "fn f() { std::collections::HashMap::<u8, u8>::new(); }", Breach),
        row("racket", "racket/list", "(require (only-in racket/list first))\n(define (f) 1)", Breach),
    ]);
}

#[test]
fn other_files_are_followed_and_a_program_is_judged_whole() {
    let files = [("a.py", "import b\ndef f(): b.g()"), ("b.py", "def g():\n  while 1: pass")];
    assert_eq!(judged("python", &Forbid::Loops, &files, Some("f")), Breach);
    let files = [("a.py", "def f(): pass\nwhile 1: pass")];
    assert_eq!(judged("python", &Forbid::Loops, &files, Some("f")), Clean);
    assert_eq!(judged("python", &Forbid::Loops, &files, None), Breach);
}

#[test]
fn a_variable_does_not_hide_the_call_that_sets_it() {
    let rule = Forbid::Calls(vec!["max".to_owned()]);
    for (text, finding) in [
        ("max = max(xs)", Breach),
        ("max = max(xs, key=lambda x: -x)", Breach),
        ("min, max = min(xs), max(xs)", Breach),
        ("best = max(xs)\nmax = best", Breach),
        ("def f(xs): return max(xs)\nmax = f([1])", Breach),
        ("max = 0\nfor x in xs:\n  if x > max: max = x\nprint(max)", Clean),
        ("def f(xs): return max(xs)\ndef own(xs): pass\nmax = own\nf([1])", Clean),
        ("max = cache(lambda n: n and max(n - 1))\nmax(3)", Clean),
    ] {
        assert_eq!(judged("python", &rule, &[("a.py", text)], None), finding, "{text}");
    }
}

#[test]
fn a_numbered_download_is_followed_by_its_plain_name() {
    let files = [("a.py", "import b\ndef f(): b.g()"), ("b (1).py", "def g():\n  while 1: pass")];
    assert_eq!(judged("python", &Forbid::Loops, &files, Some("f")), Breach);
}
