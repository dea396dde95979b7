//! Source that is large, deep or garbage, from the files to the mark. Nothing is timed: each input
//! is so large that reading it in quadratic time would not end.

mod support;

use serde_json::Value;
use support::{fairmark, folder, read_json, write};

const PYTHON: &str = "def twice(n): return 2 * n\n";
const C: &str = "int twice(int n) { return 2 * n; }\n";
const RUST: &str = "pub fn twice(n: i32) -> i32 { 2 * n }\n";
const JAVA: &str = "class A { static int twice(int n) { return 2 * n; } }\n";
const RACKET: &str = "#lang racket\n(define (twice n) (* 2 n))\n";

/// A submission's result for one problem of 3 points, of which recursion costs 1.
struct Marked(Value);

fn mark<N: AsRef<str>>(language: &str, files: &[(N, String)]) -> Marked {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 3\nlanguages = ['{language}']\n\
         [limits]\ncpu = 30\nwall = 120\nbuild = 120\nmemory = 1024\n\
         [[problem]]\nid = 'p'\npoints = 3\nfunction = 'twice(n: int) -> int'\n\
         require = [{{ rule = 'no-recursion', deduct = 1 }}]\n\
         [[problem.group]]\ntitle = 'g'\npoints = 3\ncases = 'cases.toml'\n"
    );
    let cases = "cases = [{ args = [1], returns = 2 }]";
    let course = folder(&[("rubric.toml", &rubric), ("cases.toml", cases), ("class/bo/.keep", "")]);
    for (name, text) in files {
        write(course.path(), &format!("class/ann/{}", name.as_ref()), text);
    }
    fairmark()
        .current_dir(course.path())
        .args(["grade", "class", "--out", "out"])
        .assert()
        .success();
    Marked(read_json(&course.path().join("out/results.json"))["submissions"][0].take())
}

impl Marked {
    #[track_caller]
    fn is_graded(&self, score: f64) {
        let Self(result) = self;
        assert_eq!(
            (result["status"].as_str(), result["score"].as_f64()),
            (Some("graded"), Some(score)),
            "{result}"
        );
    }

    #[track_caller]
    fn asks(&self, score: Option<f64>, reason: &str) {
        let Self(result) = self;
        assert_eq!(
            (result["status"].as_str(), result["score"].as_f64()),
            (Some("review"), score),
            "{result}"
        );
        assert!(result["problems"][0]["flags"].to_string().contains(reason), "{result}");
    }
}

fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn oversized(start: &str, comment: &str) -> String {
    format!("{start}{comment} {}\n", "x".repeat(8 << 20))
}

#[test]
fn a_few_hundred_else_ifs_are_graded() {
    let chain = numbered(400, |i| format!("  elif n == {i}: return {}\n", 2 * i));
    let python = format!("def twice(n):\n  if n < 0: return 0\n{chain}");
    mark("python", &[("a.py", python)]).is_graded(3.0);
    let chain = numbered(400, |i| format!("if (n == {i}) return {}; else\n", 2 * i));
    mark("c", &[("a.c", format!("int twice(int n) {{ {chain} return 0; }}"))]).is_graded(3.0);
    let java = format!("class A {{ static int twice(int n) {{ {chain} return 0; }} }}");
    mark("java", &[("A.java", java)]).is_graded(3.0);
    let chain = numbered(400, |i| format!("if n == {i} {{ {} }} else\n", 2 * i));
    mark("rust", &[("a.rs", format!("fn twice(n: i32) -> i32 {{ {chain} {{ 0 }} }}"))])
        .is_graded(3.0);
}

#[test]
fn a_long_table_is_graded_and_the_rules_see_past_it() {
    let words = numbered(60_000, |i| format!("\"w{i}\",\n"));
    let python = format!("W = [{words}]\ndef twice(n): return n and 2 + twice(n - 1)\n");
    mark("python", &[("a.py", python)]).is_graded(2.0);
    let numbers = numbered(150_000, |i| format!("{},", 2 * i));
    let rust =
        format!("static T: &[i32] = &[{numbers}];\nfn twice(n: i32) -> i32 {{ T[n as usize] }}");
    mark("rust", &[("a.rs", rust)]).is_graded(3.0);
    let c = format!("int t[] = {{{numbers}}};\nint twice(int n) {{ return t[n]; }}");
    mark("c", &[("a.c", c)]).is_graded(3.0);
}

#[test]
fn nesting_past_the_limit_goes_to_a_person() {
    let python = format!("{PYTHON}x = {}1\n", "lambda:".repeat(20_000));
    mark("python", &[("a.py", python)]).asks(Some(0.0), "a.py is nested past the limit of 10000");
    let rust = format!("{RUST}{}{}", "mod a{".repeat(8_000), "}".repeat(8_000));
    mark("rust", &[("a.rs", rust)]).asks(None, "a.rs is nested past the limit of 10000");
}

#[test]
fn a_file_with_no_tree_keeps_its_mark_and_its_rules_go_to_a_person() {
    let racket = format!("{RACKET}(define (x) {}1)", "`,".repeat(60));
    mark("racket", &[("a.rkt", racket)]).asks(Some(3.0), "a.rkt goes past the limit on parsing");
    let comments = "# x\n".repeat(5_000);
    let python =
        format!("from aid import (\n  double)\n{comments}def twice(n): return double(n)\n");
    let aid = "def double(n): return 2 * n".to_owned();
    let files = [("a.py", python), ("aid.py", aid), ("old.py", "x = 1".to_owned())];
    mark("python", &files).asks(Some(3.0), "a.py goes past the limit on parsing");
}

#[test]
fn an_oversized_file_costs_nothing_unless_it_is_needed() {
    let words = || ("words.py", oversized("", "#"));
    let unneeded = mark("python", &[("a.py", PYTHON.to_owned()), words()]);
    unneeded.is_graded(3.0);
    assert!(unneeded.0["repairs"].to_string().contains("words.py: left out"));
    mark("python", &[("a.py", "def twice(n): return 0".to_owned()), words()]).is_graded(0.0);
    mark("python", &[("a.py", format!("import words\n{PYTHON}")), words()])
        .asks(None, "words.py takes the source past the limit of 8 MB");
    mark("java", &[("A.java", oversized(JAVA, "//"))]).asks(None, "A.java takes the source past");
}

#[test]
fn an_oversized_file_is_never_the_silent_cause_of_a_zero() {
    let stub = ("a.py", "def twice(n): pass".to_owned());
    mark("python", &[stub, ("final.py", oversized(PYTHON, "#"))]).asks(Some(0.0), "final.py");
    let user = ("a.c", "extern int two;\nint twice(int n) { return two * n; }".to_owned());
    mark("c", &[user, ("two.c", oversized("int two = 2;", "//"))])
        .asks(Some(0.0), "two.c takes the source past the limit of 8 MB");
}

#[test]
fn many_files_below_the_limits_leave_room_for_the_one_that_counts() {
    let table = format!("x = [{}]", "1,".repeat(60_000));
    let mut files: Vec<_> = (0..40).map(|i| (format!("data{i}.py"), table.clone())).collect();
    files.push(("work/z.py".to_owned(), format!("{PYTHON}{table} + [1, 2]")));
    mark("python", &files).is_graded(3.0);
}

#[test]
fn hundreds_of_files_are_built_and_more_than_the_limit_go_to_a_person() {
    let package = |count: usize| {
        let mut files: Vec<_> = (0..count).map(|i| (format!("m{i}.rs"), String::new())).collect();
        files[count - 1].1 = format!("use crate::m0;\n{RUST}");
        let modules = numbered(count, |i| format!("mod m{i};\n"));
        files.push(("main.rs".to_owned(), modules + "fn main() {}"));
        files
    };
    mark("rust", &package(900)).is_graded(3.0);
    mark("rust", &package(1_100)).asks(None, "needs more files than the limit of 1000");
}

#[test]
fn a_rule_follows_thousands_of_definitions() {
    let calls = numbered(9_000, |i| format!("static int f{}(void) {{ return f{i}(); }}\n", i + 1));
    let c = format!(
        "static int f9000(void);\nstatic int f0(void) {{ return f9000(); }}\n{calls}\
         int twice(int n) {{ return 0 ? f0() : 2 * n; }}"
    );
    mark("c", &[("a.c", c)]).is_graded(2.0);
}

#[test]
fn garbage_does_not_compile_and_stalls_nothing() {
    for piece in ["a =<", "*(a)", "f(", "/* ", "\\\"", "[["] {
        mark("c", &[("a.c", format!("{C}void g() {{ {}", piece.repeat(50_000)))]).is_graded(0.0);
    }
    let java = format!("{JAVA}class B {{ void g() {{ {} }} }}", "a (&".repeat(30_000));
    mark("java", &[("A.java", java)]).is_graded(0.0);
    let python = format!("{PYTHON}{}", "[,a ".repeat(50_000));
    mark("python", &[("a.py", python)])
        .asks(Some(0.0), "a.py is past the limit of 200 syntax errors");
}

#[test]
fn what_macros_make_of_a_small_file_is_held_to_the_limits() {
    let macros = numbered(6, |i| format!("#define A{} {}\n", i + 1, format!("A{i} ").repeat(10)));
    let c = format!("{C}#define A0 1,\n{macros}int t[] = {{ A6 }};");
    mark("c", &[("a.c", c)]).asks(None, "once it is preprocessed");
}
