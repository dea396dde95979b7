//! The recursion rule on Homework 3, a test for each row of its table.

mod support;

use support::hw3::*;

const FULL: &str = "5, 5, 10";

#[test]
fn recursion_that_gives_the_answer_costs_nothing() {
    let step = "* (4L * n - 2) / (n + 1)";
    let results = assert_marks(vec![
        (
            "mutual",
            vec![catalan(
                &format!("return n == 0 ? 1 : before(n) {step};"),
                "static long before(int n) { return c(n - 1); }",
            )],
            FULL,
        ),
        (
            "void-table",
            vec![catalan(
                "long[] t = new long[n + 1]; fill(t, n); return t[n];",
                &format!(
                    "static void fill(long[] t, int n) {{ if (n == 0) {{ t[0] = 1; return; }} fill(t, n - 1); t[n] = t[n - 1] {step}; }}"
                ),
            )],
            FULL,
        ),
        (
            "initialiser",
            vec![catalan(
                "return T[n];",
                &format!(
                    "static final long[] T = new long[34]; static {{ f(33); }} static long f(int n) {{ return T[n] = n == 0 ? 1 : f(n - 1) {step}; }}"
                ),
            )],
            FULL,
        ),
        (
            "lambda",
            vec![catalan(
                "return F.applyAsLong(n);",
                &format!(
                    "static final java.util.function.IntToLongFunction F = n -> n == 0 ? 1 : Catalan.F.applyAsLong(n - 1) {step};"
                ),
            )],
            FULL,
        ),
        (
            "constructor",
            vec![catalan(
                "return new Link(n).value;",
                &format!(
                    "static class Link {{ long value; Link(int n) {{ value = n == 0 ? 1 : new Link(n - 1).value {step}; }} }}"
                ),
            )],
            FULL,
        ),
        (
            "accumulator",
            vec![catalan(
                "return up(1, n, 1);",
                "static long up(int n, int last, long v) { return n > last ? v : up(n + 1, last, v * (4 * n - 2) / (n + 1)); }",
            )],
            FULL,
        ),
        (
            "with-gcd",
            vec![catalan(
                "if (n == 0) return 1; long p = c(n - 1), g = gcd(p, n + 1); return p / g * ((4 * n - 2) / ((n + 1) / g));",
                "static long gcd(long a, long b) { return b == 0 ? a : gcd(b, a % b); }",
            )],
            FULL,
        ),
        (
            "threads",
            vec![catalan(
                &format!(
                    "if (n == 0) return 1; long[] p = {{0}}; Thread t = new Thread(() -> p[0] = c(n - 1)); t.start(); try {{ t.join(); }} catch (InterruptedException e) {{}} return p[0] {step};"
                ),
                "",
            )],
            FULL,
        ),
        (
            "other-class",
            vec![
                catalan("return new Counter().of(n);", ""),
                file(
                    "Counter.java",
                    format!(
                        "class Counter {{ long of(int n) {{ return n == 0 ? 1 : of(n - 1) {step}; }} }}"
                    ),
                ),
            ],
            FULL,
        ),
    ]);
    let evidence = &results[8]["problems"][0]["evidence"][0];
    assert_eq!(evidence["reason"], "Recursion ran in of (Counter.java:1).");
}

#[test]
fn what_only_looks_like_recursion_is_deducted() {
    let deducted = "2 -recursion, 5, 10";
    let results = assert_marks(vec![
        (
            "comment",
            vec![catalan(&format!("/* c(n - 1) */ String s = \"c(n - 1)\"; {LOOP}"), "")],
            deducted,
        ),
        (
            "dead-code",
            vec![catalan(LOOP, "static long unused(int n) { return n == 0 ? 1 : unused(n - 1); }")],
            deducted,
        ),
        ("never-taken", vec![catalan(&format!("if (n < 0) return c(-n); {LOOP}"), "")], deducted),
        (
            "overload",
            vec![catalan("return c((long) n);", &format!("static long c(long n) {{ {LOOP} }}"))],
            deducted,
        ),
        (
            "after-throwing",
            vec![catalan(
                &format!(
                    "for (int i = 0; i < 2; i++) try {{ fail(); }} catch (RuntimeException e) {{}} {LOOP}"
                ),
                "static void fail() { throw new RuntimeException(); }",
            )],
            deducted,
        ),
        (
            "side-by-side",
            vec![catalan(
                "return java.util.stream.IntStream.range(0, 8).parallel().mapToLong(i -> once(n)).max().getAsLong();",
                &format!("static long once(int n) {{ {LOOP} }}"),
            )],
            deducted,
        ),
    ]);
    assert_eq!(results[0]["problems"][0]["deductions"][0]["at"][0]["line"], 3);
}

#[test]
fn recursion_that_may_not_be_the_solution_is_flagged() {
    let flagged = "5 ?recursion, 5, 10";
    let down = "static int down(int n) { return n == 0 ? 0 : down(n - 1); }";
    assert_marks(vec![
        ("own-result-dropped", vec![catalan(&format!("if (n > 0) c(n - 1); {LOOP}"), "")], flagged),
        (
            "own-result-unused",
            vec![catalan(&format!("long unused = n > 0 ? c(n - 1) : 0; {LOOP}"), "")],
            flagged,
        ),
        ("adds-zero", vec![catalan(&format!("n += down(n); {LOOP}"), down)], flagged),
        (
            "void-decoy",
            vec![catalan(
                &format!("idle(n); {LOOP}"),
                "static void idle(int n) { if (n > 0) idle(n - 1); }",
            )],
            flagged,
        ),
        ("one-case-only", vec![catalan(&format!("if (n == 0) return c(1); {LOOP}"), "")], flagged),
        (
            "factorial",
            vec![catalan(
                "return f(2 * n).divide(f(n).multiply(f(n + 1))).longValue();",
                "static BigInteger f(int n) { return n < 2 ? BigInteger.ONE : f(n - 1).multiply(BigInteger.valueOf(n)); }",
            )],
            flagged,
        ),
        (
            "big-factorial",
            vec![catalan(
                "return f(BigInteger.valueOf(2 * n)).divide(f(BigInteger.valueOf(n)).pow(2)).divide(BigInteger.valueOf(n + 1)).longValue();",
                "static BigInteger f(BigInteger n) { return n.signum() == 0 ? BigInteger.ONE : n.multiply(f(n.subtract(BigInteger.ONE))); }",
            )],
            flagged,
        ),
        (
            "binomial",
            vec![catalan(
                "return pick(2 * n, n, new long[70][70]) / (n + 1);",
                "static long pick(int n, int k, long[][] m) { return k == 0 || k == n ? 1 : m[n][k] != 0 ? m[n][k] : (m[n][k] = pick(n - 1, k - 1, m) + pick(n - 1, k, m)); }",
            )],
            flagged,
        ),
        (
            "factorial-table",
            vec![catalan(
                "return F[2 * n].divide(F[n].multiply(F[n + 1])).longValue();",
                "static final BigInteger[] F = new BigInteger[70]; static { f(69); } static BigInteger f(int n) { return F[n] = n == 0 ? BigInteger.ONE : f(n - 1).multiply(BigInteger.valueOf(n)); }",
            )],
            flagged,
        ),
        (
            "range-product",
            vec![catalan(
                "return p(n + 1, 2 * n).divide(p(0, n)).longValue();",
                "static BigInteger p(int lo, int hi) { return hi <= lo ? BigInteger.ONE : p(lo, hi - 1).multiply(BigInteger.valueOf(hi)); }",
            )],
            flagged,
        ),
        (
            "gcd",
            vec![catalan(
                "long v = 1; for (int i = 1; i <= n; i++) { long g = common(v, i + 1); v = v / g * ((4 * i - 2) / ((i + 1) / g)); } return v;",
                "static long common(long a, long b) { return b == 0 ? a : common(b, a % b); }",
            )],
            flagged,
        ),
    ]);
}

#[test]
fn slow_recursion_keeps_what_it_finished() {
    let products = "System.out.println(\"c \" + n); long s = n == 0 ? 1 : 0; for (int i = 0; i < n; i++) s += c(i) * c(n - 1 - i); return s;";
    let no_memo = "if (k <= 0) return k == 0 ? 1 : 0; int s = 0; for (int r = 2; r <= 6; r++) s += getNumSequences(k - r); return s;";
    assert_marks(vec![
        ("sum-of-products", vec![catalan(products, "")], "3.5 ?slow, 5, 10"),
        ("no-memo", vec![pig(no_memo, "")], "5, 4, 10"),
    ]);
}
