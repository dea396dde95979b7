//! A wrong rubric or case file is refused, with its place and cause.

use crate::{Assignment, assert_has};
use fairmark::{ErrorKind, Rubric};

const CASE: &str = "{ args = [1, \"a\"], returns = 2 }";

fn sound() -> Assignment {
    let assignment = Assignment::of_calls(
        "f(n: int, c: char) -> int",
        "",
        "",
        &format!("cases = [\n  {CASE},\n]\n"),
    );
    Rubric::load(assignment.0.path().join("rubric.toml")).unwrap();
    assignment
}

/// Each row is the text to replace, its replacement, and what the error must say.
fn assert_refused(file: &str, rows: &[(&str, &str, &[&str])]) {
    for (old, new, parts) in rows {
        let assignment = sound();
        assignment.replace(file, old, new);
        let error = Rubric::load(assignment.0.path().join("rubric.toml")).expect_err(new);
        assert_eq!(error.kind(), ErrorKind::Rubric);
        assert_has(&error.to_string(), parts);
    }
}

#[test]
fn an_error_shows_the_line_and_a_suggestion() {
    let assignment = sound();
    assignment.replace("rubric.toml", "function", "funtcion");
    insta::assert_snapshot!(assignment.run("check --rubric rubric.toml", 2));
}

#[test]
fn mistakes_at_the_top_are_named() {
    let end = "reference = \"reference\"";
    assert_refused(
        "rubric.toml",
        &[
            (
                "format = 1",
                "format = 2\nnovelty = 1",
                &["rubric.toml:1:", "format 2", "later fairmark"],
            ),
            ("format = 1", "", &["`format` is missing"]),
            ("total = 10", "total = 12", &["rubric.toml:3:", "add up to 10, not 12"]),
            ("total = 10", "total = \"10\"", &["rubric.toml:3:", "expected a number"]),
            ("total = 10", "total = nan", &["points must be from 0"]),
            ("title = \"Test\"", "title = “Test”", &["rubric.toml:2:", "straight quotation"]),
            ("total = 10", "total\u{a0}= 10", &["rubric.toml:3:", "no-break"]),
            ("\"python\"", "\"pyhton\"", &["did you mean `python`?"]),
            ("\"python\"", "\"haskell\"", &["[language.NAME]"]),
            ("[\"python\"]", "[]", &["no language"]),
            (
                "[\"python\"]",
                "[\"java\"]\nlimits.memory = 16",
                &["too little to run java", "at least 32"],
            ),
            (end, "limits.cpu = 0", &["0 seconds cannot be meant"]),
            (end, "limits.cpu = 2000", &["to 600 seconds"]),
            (end, "limits.steps = -1", &["0 or more"]),
            (end, "reference.java = \"x\"", &["`java`"]),
            (end, "language.python.run = \"x\"", &["both `extensions` and `run`"]),
            (end, "late.due = 2026-03-06T23:59:00", &["any time zone"]),
            (
                end,
                "late = { due = 2026-03-06, zone = \"America/NewYork\" }",
                &["\"America/New_York\""],
            ),
            (
                end,
                "late = { due = 2026-11-01T01:30:00, zone = \"America/Chicago\" }",
                &["clocks change"],
            ),
            (end, "known = [{ path = \"x\", score = 11 }]", &["above the total"]),
            ("[[problem]]", "[problem]", &["[[two brackets]]"]),
        ],
    );
}

#[test]
fn mistakes_in_a_problem_or_group_are_named() {
    let (problem, group) = ("id = \"p\"", "id = \"g\"");
    let in_problem = |keys| format!("{problem}\n{keys}");
    let in_group = |keys| format!("{group}\n{keys}");
    let twin = "id = \"g\"\npoints = 0\ncases = \"cases.toml\"\n[[problem.group]]\ntitle = \"G\"";
    assert_refused(
        "rubric.toml",
        &[
            (problem, "id = \"a/b\"", &["cannot be an id"]),
            (
                problem,
                "id = \"p\"\npoints = 0\nmanual = {}\n[[problem]]\nid = \"p\"",
                &["two problems"],
            ),
            (
                problem,
                "id = \"q\"\npoints = 0\n[[problem]]\nid = \"p\"",
                &["nothing marks problem `q`"],
            ),
            ("points = 10", "points = 9.5", &["rubric.toml:9:", "groups add up to 10, not 9.5"]),
            ("points = 10", "points = 3.333", &["two decimals"]),
            ("n: int", "int n", &["rubric.toml:10:", "expected `:`"]),
            ("-> int", "-> String", &["did you mean `string`?"]),
            (
                problem,
                &in_problem("require = [{ rule = \"recursive\", deduct = 1 }]"),
                &["`recursion`?"],
            ),
            (
                problem,
                &in_problem("require = [{ rule = \"no-calls\", deduct = 1 }]"),
                &["forbids nothing"],
            ),
            (problem, &in_problem("manual.comments = ['(']"), &["not a regular expression"]),
            (problem, &in_problem("helpers = [\"gone.py\"]"), &["cannot read", "gone.py"]),
            (problem, &in_problem("inputs.m.range = [0, 1]"), &["unknown input `m`"]),
            (problem, &in_problem("inputs.n.range = [5, 1]"), &["least and then the greatest"]),
            (
                problem,
                &in_problem("inputs.n.alphabet = \"ab\""),
                &["does not describe values of `int`"],
            ),
            (problem, &in_problem("stdin = \"{n}\""), &["`n`"]),
            ("cases.toml", "case.toml", &["did you mean `cases.toml`?"]),
            ("cases = \"cases.toml\"", "", &["the group has no cases"]),
            ("cases.toml", "reference", &["has no cases"]),
            (group, twin, &["two groups of `p` have the id `g`"]),
            (group, &in_group("needs = { group = \"g\" }"), &["unknown earlier group `g`"]),
            (group, &in_group("unchanged = [\"board\"]"), &["unknown parameter `board`"]),
            (group, &in_group("compare = \"tokens\""), &["are for programs"]),
            (group, &in_group("tolerance = 5"), &["{ absolute = 2 }"]),
        ],
    );
}

#[test]
fn mistakes_in_a_case_are_named() {
    let returns = "returns = 2";
    assert_refused(
        "cases.toml",
        &[
            (CASE, "", &["cases.toml:2:"]),
            (&format!("{CASE},"), "", &["rubric.toml:", "has no cases"]),
            (returns, "retruns = 2", &["cases.toml:2:", "did you mean `returns`?"]),
            (", returns = 2", "", &["cases.toml:2:", "fairmark bless"]),
            ("1, ", "", &["takes 2 arguments, not 1"]),
            ("\"a\"", "\"ab\"", &["cases.toml:2:16", "not one character"]),
            (returns, "returns = 2.5", &["2.5 does not fit `int`"]),
            (returns, "returns = 3000000000", &["declare it as `long`"]),
            (returns, "returns = 99999999999999999999", &["{ int = "]),
            (returns, "returns = { null = true }", &["`int?`"]),
            (returns, "returns = { oneof = [1] }", &["did you mean `one_of`?"]),
            (returns, "returns = { between = [2, 1] }", &["least and then the greatest"]),
            (returns, "returns = 2, throws = true", &["not both"]),
            (returns, "returns = 2, argv = \"\"", &["both a call and a program"]),
            (returns, "returns = 2, varies = 1", &["from 2 to 1000"]),
            (CASE, "{ stdout = \"\", files = { \"../x\" = \"\" } }", &["working folder"]),
            ("cases = [", "generate.count = 5\ncases = [", &["`n` are not declared"]),
        ],
    );
}

#[test]
fn an_expression_needs_a_language_that_can_evaluate_it() {
    let assignment = sound();
    assignment.write("cases.toml", "cases = [{ expr = \"f(1)\", returns = 1 }]");
    assignment.replace("rubric.toml", "\"python\"", "\"python\", \"c\"");
    assert_has(&assignment.run("check", 2), &["cannot be evaluated in c"]);
}

#[test]
fn mistakes_in_a_folder_are_named() {
    let kattis = ("t/data/secret/1.in", "1\n");
    let rows: [(&[(&str, &str)], &str); 6] = [
        (&[("t/1.in", "1\n")], "fairmark bless"),
        (&[("t/1.in", ""), ("t/1.out", ""), ("t/2.out", "")], "2.out has no .in"),
        (&[("t/a.transcript", "Hello\nName? <<Ada\n")], "a.transcript:2:7"),
        (&[kattis, ("t/problem.yaml", "validation: custom\n")], "its own output validator"),
        (&[kattis, ("t/problem.yaml", "type: [interactive]\n")], "interactive"),
        (
            &[
                kattis,
                ("t/data/sample/1.in", ""),
                ("t/data/secret/testdata.yaml", "output_validator_flags: case_sensitive"),
            ],
            "other validator flags",
        ),
    ];
    for (files, cause) in rows {
        assert_has(&Assignment::new("", "cases = \"t\"", files).run("check", 2), &[cause]);
    }
}
