//! Answers that are too large, and right answers that are large.

mod support;

use serde_json::Value;
use std::fs;
use support::{check, fairmark, folder, problem, read_json, write};
use tempfile::TempDir;

const STARS: &str = "function = 'stars(n: int) -> string'";

/// One problem with one group. The code is both the reference and a class of one.
fn assignment(language: &str, keys: &str, cases: &str, file: &str, code: &str) -> TempDir {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 10\nlanguages = ['{language}']\nreference = 'class/ann'\n\
         [[problem]]\nid = 'p'\npoints = 10\n{keys}\n\
         group = [{{ id = 'g', points = 10, cases = 'cases.toml' }}]"
    );
    let cases = format!("cases = [{cases}]");
    folder(&[
        ("rubric.toml", &rubric),
        ("cases.toml", &cases),
        (&format!("class/ann/{file}"), code),
    ])
}

fn python(keys: &str, cases: &str, code: &str) -> TempDir {
    assignment("python", keys, cases, "work.py", code)
}

fn marked(home: &TempDir) -> Value {
    problem(&check(&home.path().join("class/ann"), &home.path().join("rubric.toml")), "p").clone()
}

#[track_caller]
fn assert_marks(result: &Value, score: u32, flags: &[&str]) {
    let raised: Vec<_> = result["flags"].as_array().unwrap().iter().map(|f| &f["rule"]).collect();
    assert!(result["score"] == score && raised == flags, "{result:#}");
}

fn run(home: &TempDir, line: &str) {
    fairmark().current_dir(home.path()).args(line.split(' ')).assert().success();
}

#[test]
fn an_answer_past_the_limit_costs_only_its_case() {
    let cases = "{ args = [2000000], returns = '*' }, { args = [2], returns = '**' }";
    let keys = format!("{STARS}\nlimits.cpu = 60");
    for (language, file, code) in [
        ("python", "work.py", "def stars(n): return '*' * n"),
        ("racket", "work.rkt", "#lang racket\n(define (stars n) (make-string n #\\*))"),
        ("java", "A.java", "class A { static String stars(int n) { return \"*\".repeat(n); } }"),
        ("rust", "work.rs", "pub fn stars(n: i32) -> String { \"*\".repeat(n as usize) }"),
        (
            "c",
            "work.c",
            "#include <stdlib.h>\n#include <string.h>\n\
             char *stars(int n) { return memset(calloc(n + 1, 1), '*', n); }",
        ),
    ] {
        let result = marked(&assignment(language, &keys, cases, file, code));
        assert_marks(&result, 5, &[]);
        let failure = &result["groups"][0]["failures"][0];
        let message = failure["message"].as_str().unwrap();
        assert!(message.ends_with("gave an answer of more than 1024 KB."), "{message}");
        assert_eq!(failure["cause"], "over-limit");
    }
}

#[test]
fn a_large_right_answer_is_blessed_and_passes_in_any_spelling() {
    let keys = "function = 'upto(n: int) -> int[]'";
    let home = python(keys, "{ args = [200000] }", "def upto(n): return list(range(n))");
    run(&home, "bless");
    assert_marks(&marked(&home), 10, &[]);
    write(home.path(), "class/ann/work.py", "def upto(n): return [float(i) for i in range(n)]");
    assert_marks(&marked(&home), 10, &[]);
}

#[test]
fn an_answer_that_may_be_right_goes_to_a_person_until_the_limit_is_raised() {
    let (cases, code) =
        ("{ args = [2000000], returns = { anything = true } }", "def stars(n): return '*' * n");
    assert_marks(&marked(&python(STARS, cases, code)), 0, &["large-answer"]);
    assert_marks(&marked(&python(&format!("{STARS}\nlimits.answer = 2048"), cases, code)), 10, &[]);
}

#[test]
fn an_argument_that_grows_is_a_doubt_unless_the_case_says_what_it_must_hold() {
    let keys = "function = 'f(xs: int[], memo: int[]) -> int'";
    let code = "def f(xs, memo):\n    memo += [0] * 600_000\n    return 1";
    let case = |names| format!("{{ args = [[1], []], returns = 1, unchanged = [{names}] }}");
    assert_marks(&marked(&python(keys, &case("'xs'"), code)), 0, &["large-answer"]);
    assert_marks(&marked(&python(keys, &case("'xs', 'memo'"), code)), 0, &[]);
}

#[test]
fn what_a_program_prints_has_only_its_own_limit() {
    let code = "public class A { public static void main(String[] a) { \
                System.out.print(\"\\\"\\n\".repeat(400_000)); } }";
    let cases = format!("{{ stdin = '', stdout = '''{}''' }}", "\"\n".repeat(400_000));
    assert_marks(&marked(&assignment("java", "", &cases, "A.java", code)), 10, &[]);
}

#[test]
fn long_answers_that_differ_only_at_their_ends_are_told_apart() {
    let keys = format!("{STARS}\nrequire = [{{ rule = 'recursion', deduct = 5 }}]");
    let cases = format!("{{ args = [3], returns = '{}6' }}", "*".repeat(20_000));
    let code = |end| {
        format!(
            "def twice(n): return n and 2 + (twice(n - 1) or 0)\n\
             def stars(n): return '*' * 20_000 + str({end})"
        )
    };
    assert_marks(&marked(&python(&keys, &cases, &code("twice(n)"))), 10, &[]);
    assert_marks(&marked(&python(&keys, &cases, &code("twice(n) and 6"))), 10, &["recursion"]);
}

#[test]
fn many_answers_just_under_the_limit_leave_a_small_cache_and_the_same_results() {
    let cases =
        (0..30).map(|n| format!("{{ args = [{n}], returns = '{n}' }},")).collect::<String>();
    let home = python(STARS, &cases, "def stars(n): return '*' * 1_000_000 if n < 27 else str(n)");
    let out = home.path().join("out");
    run(&home, "grade class --out out");
    let first = fs::read_to_string(out.join("results.json")).unwrap();
    assert!(first.len() < 20_000, "{}", first.len());
    assert_eq!(read_json(&out.join("results.json"))["submissions"][0]["score"], 1);
    let files = fs::read_dir(out.join("cache")).unwrap();
    let cached: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!(cached < 17 << 20, "{cached}");

    run(&home, "grade class --out out");
    assert_eq!(fs::read_to_string(out.join("results.json")).unwrap(), first);
    assert_eq!(read_json(&out.join("run.json"))["cases_run"], 27 - 16);
}
