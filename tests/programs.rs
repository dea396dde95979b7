//! Programs whose output is nearly right, or whose result could vary.

mod support;

use serde_json::Value;
use support::{check, folder};

const RUBRIC: &str = r#"
format = 1
title = "Sums"
total = 2
languages = ["python", "c"]

[[problem]]
id = "sum"
points = 1
module = "sum"
group = [{ title = "sums", points = 1, cases = "sum" }]

[[problem]]
id = "echo"
points = 1
module = "echo"
group = [{ title = "echoes", points = 1, cases = "echo" }]
"#;

fn report(name: &str, source: &str) -> Value {
    let cases = [
        ("sum/1.in", "2\n3\n"),
        ("sum/1.out", "5\n"),
        ("echo/1.in", "2\n3\n"),
        ("echo/1.out", "5\n"),
    ];
    let assignment = folder(&[&cases[..], &[("rubric.toml", RUBRIC)]].concat());
    check(folder(&[(name, source)]).path(), &assignment.path().join("rubric.toml"))
}

fn score_and_flag(source: &str) -> (Value, Value) {
    let sum = &report("sum.py", source)["problems"][0];
    (sum["score"].clone(), sum["flags"][0]["rule"].clone())
}

#[test]
fn a_right_answer_that_fails_for_its_manners_goes_to_a_person() {
    assert_eq!(
        score_and_flag("print(int(input('A? ')) + int(input('B: ')))"),
        (0.into(), "extra-prompts".into())
    );
    assert_eq!(
        score_and_flag("print(int(input()) + int(input()))\ninput()"),
        (0.into(), "late-error".into())
    );
    assert_eq!(
        score_and_flag("print(int(input('A? ')) + int(input('B: ')) + 10)"),
        (0.into(), Value::Null)
    );
}

#[test]
fn one_problems_program_does_not_stand_in_for_anothers() {
    let report = report("Sum (1).py", "print(int(input()) + int(input()))");
    assert_eq!(
        (&report["problems"][0]["score"], &report["problems"][1]["score"]),
        (&1.into(), &0.into())
    );
}

#[test]
fn addresses_are_the_same_each_time() {
    let source = "#include <stdio.h>\nint main(void) { int local; printf(\"%ld\\n\", (long) &local + (long) main); }";
    let first = report("sum.c", source);
    assert_eq!(first["problems"][0]["groups"][0]["failures"][0]["cause"], "wrong-output");
    assert_eq!(first["problems"], report("sum.c", source)["problems"]);
}

/// The score of these files, for a problem worth 1 whose cases are in the folder `cases`.
fn score_with(language: &str, cases: &[(&str, &str)], work: &[(&str, &str)]) -> Value {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 1\nlanguages = ['{language}']\n[[problem]]\nid = 'p'\n\
         points = 1\ngroup = [{{ id = 'g', points = 1, cases = 'cases' }}]"
    );
    let assignment = folder(&[cases, &[("rubric.toml", &rubric)]].concat());
    check(folder(work).path(), &assignment.path().join("rubric.toml"))["score"].clone()
}

/// On one core, a race would seldom show.
#[cfg(target_os = "linux")]
#[test]
fn python_that_may_start_workers_has_every_core() {
    let all = rustix::thread::sched_getaffinity(None).unwrap().count();
    for (import, cores) in [
        ("math", 1),
        ("threading", all),
        ("multiprocessing", all),
        ("concurrent.futures", all),
        ("subprocess", all),
    ] {
        let code = format!("import os, {import}\nprint(len(os.sched_getaffinity(0)))");
        let cases = [("cases/1.in", ""), ("cases/1.out", &cores.to_string())];
        assert_eq!(score_with("python", &cases, &[("a.py", &code)]), 1, "{import}");
    }
}

#[test]
fn input_ends_just_as_its_file_does() {
    let cases = [
        ("cases/bare.in", "abc"),
        ("cases/bare.out", "3"),
        ("cases/ended.in", "abc\n\n"),
        ("cases/ended.out", "5"),
        ("cases/windows.in", "a\r\nbc"),
        ("cases/windows.out", "4"),
        ("cases/typed.transcript", "<<abc>>\n4"),
    ];
    let java = |count: &str| {
        format!(
            "class A {{ public static void main(String[] a) throws Exception {{ \
             System.out.println({count}); }} }}"
        )
    };
    let scanner = java(r#"new java.util.Scanner(System.in).useDelimiter("\\A").next().length()"#);
    let raw = java("System.in.readAllBytes().length + 0 * System.in.available()");
    for (language, name, code) in [
        ("c", "a.c", "int main() { int n = 0; while (getchar() >= 0) n++; printf(\"%d\", n); }"),
        ("python", "a.py", "import sys\nprint(len(sys.stdin.buffer.read()))"),
        ("java", "A.java", &scanner),
        ("java", "A.java", &raw),
        ("racket", "a.rkt", "#lang racket\n(display (string-length (port->string)))"),
    ] {
        assert_eq!(score_with(language, &cases, &[(name, code)]), 1, "{code}");
    }
    let file = [("cases/1.in", ""), ("cases/1.files/a.txt", "abc"), ("cases/1.out", "3")];
    assert_eq!(score_with("python", &file, &[("a.py", "print(len(open('a.txt').read()))")]), 1);
}
