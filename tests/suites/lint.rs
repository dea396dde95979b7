//! The rule `lint`, with real linters.

use super::{Course, Marked, assert_has, support};
use std::process::Command;

pub const PYCODESTYLE: &str = "run = ['/usr/bin/pycodestyle', '{sources}']";
/// Three findings.
pub const UNTIDY: &str = "x=1\ny=2\nz=3\n";

/// A problem of one `lint` rule, which has these keys.
pub fn linted(language: &str, keys: &str) -> Course {
    Course::new(language, &format!("require = [{{ rule = 'lint', deduct = 4, {keys} }}]"), &[])
}

fn by_pycodestyle() -> Course {
    linted("python", &format!("{PYCODESTYLE}, each = 1"))
}

#[test]
fn each_finding_costs_up_to_the_most() {
    let course = by_pycodestyle();
    course.mark(&[("a.py", "x = 1\n")]).perfect().says("pycodestyle found nothing in a.py.");
    let marked = course.mark(&[("my lab/a (1).py", UNTIDY)]).scores(7.0).flags(&[]);
    marked.says("my lab/a (1).py:2: E225").says(r#"{"file":"my lab/a (1).py","line":3}"#);
    course
        .mark(&[("a.py", &UNTIDY.repeat(50))])
        .scores(6.0)
        .says("150 faults")
        .says("and 125 more");
    linted("python", PYCODESTYLE).mark(&[("a.py", "x=1\n")]).scores(6.0);
}

#[test]
fn how_a_file_was_saved_costs_nothing() {
    // At 79 letters, one more would be a finding.
    let line = format!("x = '{}'\r\n", "é".repeat(73));
    let western: Vec<u8> = format!("# coding: cp1252\r\n{line}").chars().map(|c| c as u8).collect();
    let wide =
        format!("\u{feff}{line}y = 1\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let work = support::folder(&[("a.py", &format!("\u{feff}{line}"))]);
    for (name, bytes) in [("b.py", western), ("c.py", wide)] {
        support::write(work.path(), name, bytes);
    }
    let report = support::check(work.path(), &by_pycodestyle().0.path().join("rubric.toml"));
    Marked(support::problem(&report, "p").clone()).perfect().says("a.py, b.py, c.py");
}

#[test]
fn nothing_of_a_students_turns_the_linter_off() {
    let long = format!("x = '{}'  # noqa\n", "a".repeat(80));
    let files = [
        ("a.py", long.as_str()),
        ("setup.cfg", "[pycodestyle]\nignore = E,W\n"),
        ("pycodestyle.py", "print()\n"),
        ("--ignore=E,W.py", "y=1\n"),
    ];
    for run in [
        PYCODESTYLE,
        "run = '/usr/bin/python3 -m pycodestyle {sources}'",
        "run = 'pycodestyle *.py'",
    ] {
        linted("python", &format!("{run}, each = 1"))
            .mark(&files)
            .scores(8.0)
            .says("--ignore=E,W.py:1");
    }
    linted("python", &format!("{PYCODESTYLE}, allow_silencing = true")).mark(&files[..1]).perfect();
    let course = by_pycodestyle().with_rubric_changed("reference", "starter = 'given'\nreference");
    course.with("given/a.py", &long).mark(&[("a.py", &format!("{long}y = 1\n"))]).perfect();
}

#[test]
fn a_notebook_is_charged_by_its_cells_and_not_for_its_prose() {
    let cells = [
        ("markdown", "word ".repeat(40)),
        ("code", "%matplotlib inline\nimport os\n\n".into()),
        ("code", "def f(a):\n    return a+ 1".into()),
        ("code", "f(2)".into()),
    ];
    let cells = cells.map(|(kind, text)| serde_json::json!({"cell_type": kind, "source": text}));
    let notebook = serde_json::json!({"nbformat": 4, "cells": cells}).to_string();
    by_pycodestyle()
        .mark(&[("a.ipynb", &notebook)])
        .scores(9.0)
        .says("a.ipynb cell 3, line 2: E225");
}

#[test]
fn a_file_is_charged_once_and_the_courses_never() {
    let problem = "provided = 'given.py'\nfunction = 'f() -> int'\n\
         require = [{ rule = 'lint', deduct = 4, each = 1, run = 'pycodestyle .' },\n\
         { rule = 'lint', deduct = 2, run = 'pycodestyle --max-line-length=15 --select=E5 {sources}' }]\n\
         group = [{ id = 'f', points = 5, cases = 'c.toml' }, \
         { id = 'g', points = 5, cases = 'c.toml', function = 'g() -> int', hidden = true }]";
    let files = [("given.py", UNTIDY), ("c.toml", "cases = [{ args = [], returns = 1 }]")];
    let work = "from given import x\n\n\ndef f():\n    return x\n\n\ndef g( ):\n    return 1\n";
    let marked = Course::new("python", problem, &files).mark(&[
        ("a.py", work),
        ("given.py", UNTIDY),
        ("scratch.py", UNTIDY),
    ]);
    marked.scores(7.0).says("a.py:8: E201").says("a.py:1: E501").never_says("given.py:");
}

#[test]
fn code_that_cannot_be_parsed_is_never_clean() {
    let course = by_pycodestyle();
    course.mark(&[("a.py", "x = (1,\n")]).scores(6.0).flags(&[]).says("cannot parse");
    let unnoticed = course.mark(&[("a.py", "x = 1 1\n")]).flags(&["undecided"]);
    assert!(unnoticed.0["score"].is_null());
    let compiler = linted("c", "run = 'gcc -Wall -fsyntax-only {sources}', each = 1");
    compiler.mark(&[("a.c", "int f(void) {\n    return 1\n}\n")]).scores(6.0).flags(&[]);
    compiler
        .mark(&[("a.c", "void f(void) {\n    int x;\n}\n")])
        .scores(9.0)
        .says("a.c:2: warning: unused");
}

#[test]
fn a_linter_that_does_not_run_is_the_graders_fault() {
    for (run, code, words) in [
        ("['no-such-linter', '{sources}']", 2, "no-such-linter is not installed"),
        ("'no-such-linter {sources} | cat'", 3, "a program is missing"),
        ("['pycodestyle', '--no-such-option', '{sources}']", 3, "no such option"),
        ("'echo a.py:1: found; kill -SEGV $$'", 3, "it crashed"),
        ("'true && ! grep -q x {sources}'", 3, "printed no FILE:LINE"),
        (r#"['echo', '[{"line": 1}]']"#, 3, "XML or JSON"),
        ("'echo stdin:1:1: E1'", 3, "name no file"),
        ("['sleep', '9']", 3, "over the time limit"),
    ] {
        let course = linted("python", &format!("run = {run}")).with("work/a.py", "x = 1\n");
        let course = course
            .with_rubric_changed("cpu = 1", if run.contains("sleep") { "build = 2" } else { "" });
        assert_has(course.run("check work", code), words);
    }
}

#[test]
fn only_what_the_command_names_is_read_and_a_change_to_it_is_noticed() {
    let script =
        "#!/bin/sh\r\ncd \"$(dirname \"$0\")/..\"\r\nfind . -type f | sed 's/^/a.py:1: /'\r\n";
    let course =
        linted("python", "run = '{rubric}/bin/see.sh --with={rubric}/style/one.cfg', each = 1")
            .with("bin/see.sh", script)
            .with("style/one.cfg", "")
            .with("style/secret.cfg", "");
    course.mark(&[("a.py", "x = 1\n")]).scores(8.0).says("./style/one.cfg").never_says("secret");

    let course = linted("python", "run = 'pycodestyle --config={rubric}/style.cfg {sources}'")
        .with("class/ann/a.py", UNTIDY);
    let grade = |course: &Course| {
        course.run("grade class --out out", 0);
        support::read_json(&course.0.path().join("out/results.json"))
    };
    let course = course.with("style.cfg", "[pycodestyle]\nignore = E1\n");
    let strict = grade(&course);
    assert_eq!(strict, grade(&course));
    let lenient = grade(&course.with("style.cfg", "\u{feff}[pycodestyle]\r\nignore = E225\r\n"));
    assert_ne!(strict["rubric_sha256"], lenient["rubric_sha256"]);
    assert_eq!(
        [strict, lenient].map(|it| it["submissions"][0]["score"].as_f64()),
        [Some(6.0), Some(10.0)]
    );
}

#[test]
fn a_linter_in_a_virtual_environment_works_in_both_sandboxes() {
    let tools = support::folder(&[]);
    let venv = tools.path().join("venv");
    let made =
        Command::new("/usr/bin/python3").args(["-m", "venv", "--without-pip"]).arg(&venv).status();
    assert!(made.unwrap().success());
    let version = std::fs::read_dir(venv.join("lib")).unwrap().next().unwrap().unwrap().path();
    let linter = "import sys\nprint(f'E1 [*] unused\\n --> {sys.argv[1]}:2:1')\nsys.exit(1)\n";
    support::write(&version, "site-packages/own_linter.py", linter);
    let run = format!("run = ['{}/bin/python', '-m', 'own_linter', '{{sources}}']", venv.display());
    let course = linted("python", &run).with("work/a.py", UNTIDY);
    assert_has(course.run("check work", 1), "a.py:2: E1 unused");
    assert_has(course.run("check work --sandbox landlock", 1), "a.py:2: E1 unused");
}

#[test]
fn checkstyle_reads_the_courses_settings() {
    let settings = r#"<?xml version="1.0"?>
        <!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "configuration_1_3.dtd">
        <module name="Checker"><property name="severity" value="warning"/><module name="TreeWalker">
        <module name="MemberName"/><module name="OuterTypeFilename"/><module name="SuppressionCommentFilter"/>
        </module></module>"#;
    let course = linted("java", "run = 'checkstyle -c {rubric}/style.xml {sources}', each = 1")
        .with("style.xml", settings);
    let work = "public class Card {\n    // CHECKSTYLE:OFF\n    int Cents;\n}\n";
    course.mark(&[("doe_Card-1.java", work)]).scores(9.0).says("doe_Card-1.java:3: Name 'Cents'");
    let broken = [("Card.java", "public class Card {\n    void f( {\n}\n")];
    course.mark(&broken).scores(6.0).flags(&[]).says("Card.java:2 has a syntax error");
    let course = course.with("style.xml", "<module").with("work/Card.java", broken[0].1);
    assert_has(course.run("check work", 3), "unable to parse configuration");
}

#[test]
fn a_mistaken_rule_is_refused() {
    for (keys, words) in [
        ("each = 1", "names no linter"),
        ("run = []", "the command is empty"),
        ("run = 'go {rubric}'", "holds the answers"),
        ("run = 'go {rubric}/none.xml'", "there is no /"),
        ("run = 'go --config=style.cfg'", "write {rubric}/style.cfg"),
        ("run = 'go {source}'", "{sources}"),
        ("run = 'go', language = 'java'", "`languages`"),
    ] {
        let course = linted("python", keys).with("style.cfg", "").with("work/a.py", "");
        assert_has(course.run("check work", 2), words);
    }
    let course = by_pycodestyle().with_rubric_changed("'lint'", "'no-loops'").with("work/a.py", "");
    assert_has(course.run("check work", 2), "`no-loops` takes no `run`");
}
