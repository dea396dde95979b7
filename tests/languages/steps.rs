//! `steps` and `depth`, in the languages that count them only when a rubric sets them.

use crate::{Assignment, RECURSION, adder};

/// One case: the sum of the numbers up to 200.
fn sum_to_200(language: &str, more: &str) -> Assignment {
    let problem = format!("function = 'f(n: int) -> int'\n{more}");
    Assignment::new(language, &problem, "{ args = [200], returns = 20100 }")
}

#[test]
fn python_counts_each_call_and_each_turn_exactly() {
    for (code, steps, rules) in [
        ("def f(n): return n and n + f(n - 1)", 201, ""),
        ("def f(n):\n  'Doc.'\n  return n and n + f(n - 1) + len(f.__doc__) - 4", 201, RECURSION),
        ("def f(n):\n  t = 0\n  while n: t, n = t + n, n - 1\n  return t", 201, ""),
        ("def f(n):\n  for k in range(n): n += k\n  return n", 201, ""),
        ("def f(n): return sum(k for k in range(n + 1) if k)", 202, ""),
        ("f = lambda n: sum(map(lambda k: k + 1, range(n)))", 201, ""),
    ] {
        let within =
            |steps| sum_to_200("python", &format!("limits = {{ steps = {steps} }}\n{rules}"));
        within(steps).mark("a.py", code).perfect();
        within(steps - 1).mark("a.py", code).scores(0.0).says("too-slow");
    }
}

#[test]
fn no_handler_outlasts_pythons_steps_in_any_file() {
    let catching = "def g(n):\n  try:\n    for _ in range(5000): pass\n  except BaseException: pass\n  return 20100";
    let files = [("a.py", "import b\ndef f(n): return b.g(n)"), ("b.py", catching)];
    sum_to_200("python", "limits = { steps = 1000 }").mark_all(&files).scores(0.0).says("too-slow");
}

#[test]
fn a_python_program_is_counted_too() {
    let adder = adder("python", "limits = { steps = 1000 }");
    let program = |turns| format!("for _ in range({turns}): pass\nprint(7)");
    adder.mark("a.py", program(1000)).perfect();
    adder.mark("a.py", program(1001)).scores(0.0).says("too-slow");
}

#[test]
fn python_has_no_counters_unless_they_are_asked_for() {
    let code = "def f(n): return 20100 + len(f.__code__.co_names) - 4";
    sum_to_200("python", "").mark("a.py", code).perfect();
}

#[test]
fn rust_counts_loops_and_closures() {
    let code = "const ZERO: u32 = { let mut z = 3; while z > 0 { z -= 1 } z };\n\
        fn f(n: u32) -> u32 { let mut t = ZERO; for k in 0..n { t += k } t + (0..n).map(|_| 1).sum::<u32>() }";
    sum_to_200("rust", "limits = { steps = 401 }").mark("a.rs", code).perfect();
    sum_to_200("rust", "limits = { steps = 400 }").mark("a.rs", code).scores(0.0).says("too-slow");
}

#[test]
fn c_and_rust_keep_to_a_depth_with_no_rule() {
    for (language, file, code) in [
        ("c", "a.c", "int f(int n) { return n ? n + f(n - 1) : 0; }"),
        ("rust", "a.rs", "fn f(n: u32) -> u32 { if n == 0 { 0 } else { n + f(n - 1) } }"),
    ] {
        sum_to_200(language, "limits = { depth = 201 }").mark(file, code).perfect();
        sum_to_200(language, "limits = { depth = 200 }")
            .mark(file, code)
            .scores(0.0)
            .says("too-deep");
    }
}
