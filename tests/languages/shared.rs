//! One rubric and one set of cases, and the same marks for the same behaviour in every language.

use crate::support::{check, fairmark, problem, project};
use crate::{Assignment, adder};
use serde_json::Value;

const FULL_MARKS: [&str; 11] = [
    "add",
    "half",
    "is-even",
    "next-letter",
    "shout",
    "evens",
    "corner",
    "counter",
    "recursive",
    "dialogue",
    "command",
];

fn causes(problem: &Value) -> Vec<&str> {
    let failures = problem["groups"][0]["failures"].as_array().unwrap();
    let mut causes: Vec<_> = failures.iter().map(|f| f["cause"].as_str().unwrap()).collect();
    causes.sort();
    causes
}

/// `failure` is how a division by zero shows in this language.
fn passes_the_suite(language: &str, failure: &str) {
    let fixtures = project("tests/fixtures/languages");
    let report = check(&fixtures.join(language), &fixtures.join("rubric.toml"));
    let marks = |id: &str, score: f64, flags: usize| {
        let found = problem(&report, id);
        let actual = (found["score"].as_f64(), found["flags"].as_array().unwrap().len());
        assert_eq!(actual, (Some(score), flags), "{found:#}");
        found
    };
    for id in FULL_MARKS {
        marks(id, 1.0, 0);
    }
    let misbehave = marks("misbehave", 0.38, 0);
    assert_eq!(causes(misbehave), [failure, "exited", "too-deep", "too-slow", "waited-for-input"]);
    assert_eq!(marks("iterative", 0.5, 0)["deductions"][0]["rule"], "recursion");
    assert_eq!(marks("decoy", 1.0, 1)["flags"][0]["rule"], "recursion");
    assert!(marks("near-miss", 0.0, 1).to_string().contains("triangel"));
    let broken = marks("broken", 0.0, 0);
    assert_eq!(causes(broken), ["does-not-compile"]);
    assert_eq!(broken["groups"][0]["failures"][0]["at"][0]["line"], 2);
}

#[test]
fn c() {
    passes_the_suite("c", "crash");
}

#[test]
fn cpp() {
    passes_the_suite("cpp", "exception");
}

#[test]
fn java() {
    passes_the_suite("java", "exception");
}

#[test]
fn python() {
    passes_the_suite("python", "exception");
}

#[test]
fn racket() {
    passes_the_suite("racket", "exception");
}

#[test]
fn rust() {
    passes_the_suite("rust", "exception");
}

#[test]
fn a_function_and_its_program_may_be_in_two_files() {
    let cases = r#"{ args = [3], returns = 6 }, { stdin = "", stdout = "8" }"#;
    for (language, files) in [
        (
            "python",
            [("util.py", "def f(n): return 2 * n"), ("main.py", "import util\nprint(util.f(4))")],
        ),
        (
            "c",
            [("util.c", "f(n) { return 2 * n; }"), ("main.c", "main() { printf(\"%d\", f(4)); }")],
        ),
        (
            "cpp",
            [
                ("util.cpp", "int f(int n) { return 2 * n; }"),
                (
                    "main.cpp",
                    "#include <cstdio>\nint f(int);\nint main() { printf(\"%d\", f(4)); }",
                ),
            ],
        ),
        (
            "rust",
            [
                ("util.rs", "pub fn f(n: u8) -> u8 { 2 * n }"),
                ("main.rs", "mod util; fn main() { print!(\"{}\", util::f(4)) }"),
            ],
        ),
    ] {
        crate::calling(language, "f(n: int) -> int", cases).mark_all(&files).perfect();
    }
}

#[test]
fn flags_that_the_compiler_refuses_are_not_the_students_fault() {
    let c = ("work/a.c", "int f(void) { return 7; }\nint main(void) { return 0; }");
    let rust = ("work/a.rs", "fn f() -> i32 { 7 }\nfn main() {}");
    for (language, flags, (path, code)) in [
        ("c", "--no-such-flag", c),
        ("c", "-march=no-such-machine", c),
        ("c", "-Wl,--no-such-option", c),
        ("cpp", "-std=c++99", ("work/a.cpp", c.1)),
        ("rust", "--no-such-flag", rust),
        ("rust", "--edition=2099", rust),
        ("rust", "-Copt-level=fast", rust),
    ] {
        let table = format!("[language.{language}]\nflags = '{flags}'");
        let function = format!("function = 'f() -> int'\n{table}");
        let calling = Assignment::new(language, &function, "{ args = [], returns = 7 }");
        for assignment in [adder(language, &table), calling] {
            let assignment = assignment.with(path, code);
            let mut command = fairmark();
            command.current_dir(assignment.folder.path()).args(["check", "work"]);
            let stderr = command.assert().code(2).get_output().stderr.clone();
            let complaint = String::from_utf8(stderr).unwrap();
            assert!(complaint.contains("the compiler refused its flags"), "{flags}: {complaint}");
        }
    }
}

#[test]
fn a_link_error_under_sound_flags_is_still_the_students() {
    adder("c", "[language.c]\nflags = '-std=c99 -Wall'")
        .mark("a.c", "int lost(void);\nint main(void) { return lost(); }")
        .scores(0.0)
        .flags(0)
        .says("undefined reference");
}
