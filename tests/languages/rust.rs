//! What real Rust submissions do.

use crate::support::{self, check, problem, project};
use crate::{Assignment, RECURSION, adder, calling, triangle};

#[test]
fn homework_3_is_marked_as_in_java() {
    let rubric = project("rubric.toml");
    assert_eq!(check(&project("reference/hw3/rust"), &rubric)["score"], 20);
    let iterative =
        "pub fn c(n: u32) -> u64 { (0..n as u64).fold(1, |c, i| c * (4 * i + 2) / (i + 2)) }";
    let naive = "fn get_num_sequences(k: i32) -> i32 { \
        if k <= 0 { (k == 0) as i32 } else { (2..=6).map(|roll| get_num_sequences(k - roll)).sum() } }";
    let work = support::folder(&[("catalan.rs", iterative), ("pig.rs", naive)]);
    let report = check(work.path(), &rubric);
    assert_eq!(problem(&report, "catalan")["score"], 2, "{report:#}");
    assert_eq!(problem(&report, "catalan")["deductions"][0]["points"], 3);
    assert_eq!(problem(&report, "pig")["score"], 4, "{report:#}");
}

#[test]
fn parameters_take_their_natural_forms() {
    let signature = "f(a: int[], b: int[], c: string, d: string[], e: int?, g: (int, char), \
        m: map<string, float>, s: set<int>, t: char[], u: int[]) -> (map<int, bool>, string?, char[])";
    let cases = "{ args = [[1], [2], 'c', ['d'], { null = true }, [3, 'g'], { m = 1 }, [4], 'ab', [5]], \
        returns = [{ map = [[15, true]] }, 'cd', 'ab'], after = { b = [2, 9], t = 'Xb' } }";
    let code = "#![forbid(unsafe_code)]\nuse std::collections::*;\ntype Table = BTreeMap<String, f32>;\n\
        fn f<T: Into<i64> + Copy>(a: &[u8], b: &mut Vec<i128>, c: impl AsRef<str>, d: &[&str], e: Option<usize>, \
          g: (i64, char), m: &Table, s: HashSet<i64>, t: &mut [u8], u: &[T]) -> (HashMap<i64, bool>, Option<String>, Vec<char>) {\n\
          let sum = a[0] as i64 + b[0] as i64 + g.0 + s.iter().sum::<i64>() + u[0].into();\n\
          b.push(9); t[0] = b'X';\n\
          ([(sum, e.is_none() && m[\"m\"] == 1.0)].into(), Some(c.as_ref().to_owned() + d[0]), vec!['a', 'b'])\n}";
    calling("rust", signature, cases).mark("a.rs", code).perfect();
}

#[test]
fn an_err_or_a_panic_is_a_throw() {
    let cases = "{ args = [1], returns = 1 }, { args = [0], throws = 'Zero' }, { args = [2], throws = 'panic' }";
    let code = "#[derive(Debug)] enum Bad { Zero }\nstruct Solution;\nimpl Solution {\n\
        fn f(n: i32) -> Result<i32, Bad> { assert!(n < 2); if n == 0 { Err(Bad::Zero) } else { Ok(n) } } }";
    calling("rust", "f(n: int) -> int", cases).mark("a.rs", code).perfect();
}

#[test]
fn a_wrong_signature_is_a_near_miss() {
    let plain = triangle("rust", "");
    let own_type = "struct Sum(i32);\nfn triangle(n: i32) -> Sum { Sum(n) }";
    plain
        .mark("a.rs", own_type)
        .scores(0.0)
        .flags(1)
        .says("a.rs:2 defines fn triangle(n: i32) -> Sum");
    plain.mark("a.rs", "fn triangle(n: &str) -> i32 { 0 }").scores(0.0).flags(1).says("n: &str");
    plain
        .mark("a.rs", "fn triangle(n: i32) -> i32 {\n    n +\n")
        .scores(0.0)
        .says("unclosed delimiter");
}

#[test]
fn a_cargo_tree_is_built_as_cargo_would() {
    let module = "use crate::util::add;\nmod inner { pub fn go(n: u64) -> u64 { if n == 0 { 0 } else { \
        super::add(n, go(n - 1)) } } }\nfn triangle(n: u64) -> u64 { inner::go(n) + crate::ZERO }";
    let files = [
        ("hw/Cargo.toml", "[package]\nname = 'my-hw'"),
        ("hw/src/lib.rs", "//! Docs.\nmod shapes;\npub mod util;\nconst ZERO: u64 = 0;"),
        ("hw/src/shapes/mod.rs", "mod flat;"),
        ("hw/src/shapes/flat.rs", module),
        ("hw/src/util.rs", "pub fn add(a: u64, b: u64) -> u64 { a + b }"),
        ("hw/src/main.rs", "use my_hw::util;\nfn main() { println!(\"{}\", util::add(3, 4)); }"),
    ];
    triangle("rust", RECURSION).mark_all(&files).perfect();
    adder("rust", "").mark_all(&files).perfect();
}

#[test]
fn probes_never_decide_whether_code_compiles() {
    let triangle = triangle("rust", RECURSION);
    let constant =
        "const fn triangle(n: u32) -> u32 { if n == 0 { 0 } else { n + triangle(n - 1) } }";
    triangle.mark("a.rs", constant).scores(10.0).flags(1).says("could not be watched");
    let newer = "fn triangle(n: u32) -> u32 { if let Some(m) = n.checked_sub(1) && m < 99 { n + triangle(m) } else { 0 } }";
    triangle.mark("a.rs", newer).perfect();
}

#[test]
fn a_program_reports_recursion_and_its_first_panic() {
    let program = "fn add(a: i32, b: i32) -> i32 { if b == 0 { a } else { add(a + 1, b - 1) } }\n\
        fn main() { println!(\"{}\", add(3, 4)); std::process::exit(0) }";
    adder("rust", RECURSION).mark("a.rs", program).perfect();
    let threaded =
        "fn main() {\n    std::thread::spawn(|| vec![1][2])\n        .join().unwrap();\n}";
    adder("rust", "")
        .mark("sum-1.rs", threaded)
        .scores(0.0)
        .says("panic at sum-1.rs:2: index out of bounds");
}

#[test]
fn the_function_may_be_a_helpers() {
    let problem = "function = 'twice(n: int) -> int'\nhelpers = 'aid.rs'\n[language.rust]\nflags = '-D warnings'";
    let strict = Assignment::new("rust", problem, "{ args = [4], returns = 8 }")
        .with("aid.rs", "fn twice(n: i32) -> i32 { crate::Counter(n).0 * 2 }");
    strict.mark("a.rs", "struct Counter(i32);").perfect();
    strict.mark("a.rs", "use std::fmt;\nstruct Counter(i32);").scores(0.0).says("unused import");
}

#[test]
fn errors_are_placed_in_the_students_own_lines() {
    let adder = adder("rust", "");
    adder
        .mark("my sum-1.rs", "fn main() {\n    let n: i32 = \"7\";\n}")
        .scores(0.0)
        .flags(0)
        .says("my sum-1.rs:2: error[E0308]: mismatched types: expected `i32`, found `&str`");
    let in_a_macro = "struct S;\nfn main() {\n    assert_eq!(S, S);\n}";
    adder.mark("lib.rs", in_a_macro).scores(0.0).says("lib.rs:3: error[E0369]");
    let flood: String = (0..900).map(|n| format!("    missing_{n}();\n")).collect();
    adder
        .mark("a.rs", format!("fn main() {{\n{flood}}}"))
        .scores(0.0)
        .flags(0)
        .says("a.rs:2: error[E0425]")
        .says("and at least ");
}
