//! C's types are what the compiler says, on both sides of an instructor's helper.

use crate::{Assignment, RECURSION, adder, calling, triangle};

const BODY: &str = "{ return n ? n + triangle(n - 1) : 0; }";

#[test]
fn a_number_may_be_spelled_in_any_way() {
    let triangle = triangle("c", RECURSION);
    for header in [
        "#include <stddef.h>\n#include <time.h>\ntime_t triangle(ptrdiff_t n)",
        "#include <sys/types.h>\n#include <math.h>\ndouble_t triangle(const u_short n)",
        "long typedef big;\ntypedef big (bigger);\nbigger triangle(register big n)",
        "long start;\nlong triangle(__typeof__(start + 1) n)",
        "typedef int wide __attribute__((mode(DI)));\nwide triangle(_Atomic int n)",
        "typedef enum { NONE } count;\nenum size { FEW = 99 };\ncount triangle(enum size n)",
        "#define triangle(n) (triangle)(n)\nint (triangle)(int n)",
        "typedef short n;\nint triangle(short n)",
        "#include <stdint.h>\nuint_fast16_t triangle(n) int8_t n;",
        "#include <math.h>\ntypedef long big;\nint y1;\nbig triangle(big n)",
    ] {
        println!("{header}");
        triangle.mark("a.c", format!("{header} {BODY}")).perfect();
    }
    let fails = calling("c", "f(n: int) -> int", "{ args = [1], returns = -1 }");
    fails.mark("a.c", "typedef enum { FINE } code;\ncode f(int n) { return -1; }").perfect();
    let boxed = "typedef struct { int n; } character;\nint f(character c) { return -1; }";
    fails.mark("a.c", boxed).scores(0.0).flags(1).says("it must be int f(int n)");
}

#[test]
fn a_macro_or_a_pointer_in_the_functions_place_is_left_to_a_person() {
    let others = "int go(int n) { return n * (n + 1) / 2; }\nint spare(void) { return 0; }\n";
    for stand_in in ["#define triangle(n) go(n)", "int (*triangle)(int) = go;"] {
        let marked = triangle("c", "").mark("a.c", format!("{others}{stand_in}"));
        marked.flags(1).says("its function could not be called");
    }
}

#[test]
fn a_typedef_may_be_an_array_or_a_pointer() {
    let cases = "{ args = [[[1, 2], [3, 4]]], returns = 3 }";
    let corner = calling("c", "corner(grid: int[][]) -> int", cases);
    for header in [
        "typedef long matrix[9][7];\nlong corner(matrix g, int r, int c)",
        "typedef short row[5];\nint corner(const row *g, int r, int c)",
        "typedef const int *row;\nint corner(row g[], int r, int c)",
        "typedef long cell;\ncell corner(int r, int c, cell g[r][c])",
    ] {
        corner.mark("a.c", format!("{header} {{ return g[r - 1][0]; }}")).perfect();
    }
    let last =
        calling("c", "last(words: string[]) -> string", "{ args = [['a', 'bc']], returns = 'bc' }");
    let code =
        "typedef char word[20], *text;\ntext last(word ws[], unsigned n) { return ws[n - 1]; }";
    last.mark("a.c", code).perfect();
}

/// Half of the points are for `half`, and half for `negate`.
fn through_a_helper() -> Assignment {
    let cases = "{ args = [true, -3], returns = -1.5 }, { args = [false, 4], returns = -4 }";
    let helper = "#include <stddef.h>\ntypedef struct opaque opaque;\n\
        double half(int);\nint negate(const int *, size_t, opaque *);\n\
        double ask(_Bool first, int n) { return first ? half(n) : negate(&n, 1, NULL); }";
    let keys = "function = 'ask(first: bool, n: int) -> float'\nhelpers = 'aid.c'";
    Assignment::new("c", keys, cases).with("aid.c", helper)
}

const HALF: &str = "double half(int n) { return n / 2.0; }\n";
const NEGATE: &str = "int negate(int *xs, unsigned long n, void *unused) { return -xs[n - 1]; }\n";

#[test]
fn numbers_are_converted_for_a_helper_that_declares_others() {
    let assignment = through_a_helper();
    for half in [
        HALF,
        "float half(float n) { return n / 2; }",
        "typedef long big;\ndouble half(big n) { return n / 2.0; }",
    ] {
        assignment.mark("a.c", format!("{NEGATE}{half}")).perfect();
    }
    let wider = NEGATE.replace("int negate", "long negate").replace("unsigned long", "short");
    assignment.mark("a.c", format!("{HALF}{wider}")).perfect();
    let driver =
        "#include <stdio.h>\nint add(int, int);\nint main() { printf(\"%d\\n\", add(-3, 10)); }";
    let program =
        adder("c", "helpers = 'main.c'\n[language.c]\nflags = '-Wall -Wextra -pedantic -Werror'");
    let program = program.with("main.c", driver);
    program.mark("a.c", "int add(double a, long b) { return a + b; }").perfect();
    program
        .mark("a.c", "int add(int a) { return a; }")
        .scores(0.0)
        .flags(1)
        .says("int add(int, int)");
}

#[test]
fn a_function_that_does_not_fit_a_helper_costs_only_its_own_cases() {
    let assignment = through_a_helper();
    for (negate, words) in [
        (NEGATE.replace("int *xs", "double *xs"), "a.c:2 defines int negate(double *xs"),
        (NEGATE.replace("int negate", "void negate"), "but it must be int negate("),
        (format!("static {NEGATE}"), "a.c:2 makes negate static"),
        (NEGATE.replace("negate", "negat"), "defines negat, but the name must be negate"),
    ] {
        let marked = assignment.mark("a.c", format!("{HALF}{negate}"));
        marked.scores(5.0).flags(1).says(words);
    }
    assignment.mark("a.c", HALF).scores(5.0).flags(0).says("a.c does not define negate");
}

#[test]
fn a_clash_with_a_helper_is_flagged_and_the_students_own_error_is_not() {
    let helper = "#include \"sums.h\"\nint spare(void) { return 0; }\n\
        int twice(int n) { return 2 * triangle(n); }";
    let keys = "function = 'twice(n: int) -> int'\nhelpers = ['aid.c', 'sums.h']";
    let twice = Assignment::new("c", keys, "{ args = [4], returns = 20 }")
        .with("aid.c", helper)
        .with("sums.h", "int triangle(int n);");
    let with_header = |header: &str, code: &str| {
        twice.mark_all(&[("a.c", &format!("#include \"sums.h\"\n{code}")), ("sums.h", header)])
    };
    let right = format!("int triangle(int n) {BODY}\n");
    with_header("", &right).perfect();
    with_header("long triangle(int);", &right.replacen("int", "long", 1))
        .flags(1)
        .says("conflicting");
    with_header("typedef int num;", &right.replace("int n", "num n")).flags(1).says("'num'");
    with_header("", &format!("{right}int spare(void) {{ return 1; }}")).flags(1).says("multiple");
    with_header("", &right.replace("n - 1", "m - 1")).scores(0.0).flags(0);
}

#[test]
fn an_error_that_is_only_in_a_helper_is_a_near_miss() {
    let keys = "function = 'first(n: int) -> int'\nhelpers = ['aid.c', 'aid.rs']";
    let cases = "{ args = [4], returns = 4 }";
    let c = Assignment::new("c", &keys.replace(", 'aid.rs'", ""), cases)
        .with("aid.c", "#include \"a.h\"\nint first(int n) { pair p = {n}; return p.first; }");
    c.mark("a.h", "typedef struct { int left; } pair;").scores(0.0).flags(1).says("near-miss");
    let rust = Assignment::new("rust", &keys.replace("'aid.c', ", ""), cases)
        .with("aid.rs", "pub fn first(n: i32) -> i32 { crate::Pair(n).first() }");
    rust.mark("a.rs", "struct Pair(i32);").scores(0.0).flags(1).says("near-miss");
}
