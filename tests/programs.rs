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
