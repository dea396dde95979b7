//! Holds `docs/drivers.md` to what the drivers and fairmark really do.

mod support;

use serde_json::{Map, Value};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use support::{check, folder, problem, project};

const REPLY_MARK: &str = "@fairmark ";

fn manual() -> String {
    std::fs::read_to_string(project("docs/drivers.md")).unwrap()
}

/// The first fenced block of this kind.
fn block<'a>(manual: &'a str, kind: &str) -> &'a str {
    let (_, rest) = manual.split_once(&format!("```{kind}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

fn replies<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Value> {
    let texts = lines.filter_map(|line| line.strip_prefix(REPLY_MARK));
    texts.map(|json| serde_json::from_str(json).unwrap()).collect()
}

#[test]
fn the_example_exchange_is_what_a_real_driver_says() {
    let manual = manual();
    let exchange = block(&manual, "text");
    let common: Map<String, Value> = serde_json::from_str(block(&manual, "json")).unwrap();
    let work = folder(&[("sums.py", block(&manual, "python"))]);
    let scratch = folder(&[]);
    let files = format!("student\t{}\tsums.py\n", work.path().join("sums.py").display());
    let mut driver = Command::new("python3")
        .args(["-B", "-c", "import fairmark_start; fairmark_start.main()", "calls"])
        .env("PYTHONPATH", project("src/language/python/driver"))
        .env("FAIRMARK_FILES", files)
        .current_dir(scratch.path())
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut requests = driver.stdin.take().unwrap();
    let mut stderr = BufReader::new(driver.stderr.take().unwrap());
    let mut said = String::new();
    // Each reply is an empty line and a full one.
    let mut await_reply = || (0..2).for_each(|_| drop(stderr.read_line(&mut said)));
    await_reply();
    for line in exchange.lines().filter_map(|line| line.strip_prefix("> ")) {
        let mut request: Map<String, Value> = serde_json::from_str(line).unwrap();
        request.extend(common.clone());
        writeln!(requests, "{}", Value::from(request)).unwrap();
        await_reply();
    }
    drop(requests);

    let documented = replies(exchange.lines().filter_map(|line| line.strip_prefix("< ")));
    assert!(documented.len() > 2, "{exchange}");
    assert_eq!(replies(said.lines()), documented, "{said}");
    assert!(driver.wait().unwrap().success());
}

/// The message of the one case's failure.
fn failure_of(language: &str, keys: &str, case: &str, file: (&str, &str)) -> String {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 1\nlanguages = ['{language}']\n[[problem]]\nid = 'p'\n\
         points = 1\ngroup = [{{ id = 'g', points = 1, cases = 'cases.toml' }}]\n{keys}"
    );
    let home = folder(&[("rubric.toml", &rubric), ("cases.toml", &format!("cases = [{case}]"))]);
    let report = check(folder(&[file]).path(), &home.path().join("rubric.toml"));
    problem(&report, "p")["groups"][0]["failures"][0]["message"].as_str().unwrap().to_owned()
}

#[test]
fn the_examples_last_reply_is_worded_as_the_manual_says() {
    let manual = manual();
    let function = "function = 'triangle(n: int) -> int'";
    let file = ("sums.py", block(&manual, "python"));
    let message = failure_of("python", function, "{ args = [100], returns = 5050 }", file);
    assert!(manual.contains(&format!("`{message}`")), "{message}");
}

#[test]
fn a_rubrics_own_language_may_send_a_worded_outcome_or_a_raw_fact() {
    let language = "[language.shell]\nextensions = ['sh']\nrun = ['sh', '{main}']";
    for (fields, expected) in [
        (r#""outcome":"crashed","message":"a bad opcode""#, "crashed: a bad opcode."),
        (r#""outcome":"blocked","kind":"near-miss","message":"Not so.""#, "Not so."),
        (r#""outcome":"threw","types":["Oops"],"at":{"file":"a.sh","line":1}"#, "Oops at a.sh:1"),
        (r#""outcome":"scratch""#, "wrote too many files"),
        (r#""outcome":"ended","signal":11"#, "crashed: segmentation fault."),
        (
            r#""outcome":"compile-error","message":"no","at":[{"file":"a.sh","line":1}]"#,
            "a.sh does not compile:\na.sh:1: no\n    echo",
        ),
    ] {
        let script = format!(r#"echo '{REPLY_MARK}{{"id":"program",{fields}}}' >&2"#);
        let message =
            failure_of("shell", language, "{ stdin = '', stdout = '7' }", ("a.sh", &script));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn every_variable_that_a_driver_is_given_is_in_the_manual() {
    let manual = manual();
    let setting = regex::Regex::new(r#"\.env\("(FAIRMARK_\w+)""#).unwrap();
    let mut found = 0;
    for top in ["src/run", "src/language"] {
        for entry in walkdir::WalkDir::new(project(top)) {
            let text = std::fs::read_to_string(entry.unwrap().path()).unwrap_or_default();
            for variable in setting.captures_iter(&text) {
                assert!(manual.contains(&format!("`{}`", &variable[1])), "{}", &variable[1]);
                found += 1;
            }
        }
    }
    assert!(found >= 9, "only {found} were found");
}
