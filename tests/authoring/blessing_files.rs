//! `fairmark bless` on what programs and calls print and write.

use crate::{Assignment, assert_has};
use std::fs;

const SAVES: &str = "import csv, sys
word = input()
with open('out.csv', 'w', newline='') as file:
    csv.writer(file).writerow([word, len(word)])
with open('out.bin', 'wb') as file:
    file.write(bytes([0, 13, 10, 255, len(word)]))
";

fn programs(cases: &str, reference: &str, files: &[(&str, &str)]) -> Assignment {
    let assignment = Assignment::new("", &format!("cases = \"{cases}\""), files);
    assignment.write("reference/work.py", reference);
    assignment
}

fn bytes(assignment: &Assignment, name: &str) -> Option<Vec<u8>> {
    fs::read(assignment.0.path().join(name)).ok()
}

#[test]
fn a_program_whose_work_is_a_file_has_it_recorded() {
    let cases = "cases = [\n  { stdin = \"ab\\n\" }, # new\n  { stdin = \"c\\n\", stdout = \"\" },\n  \
                 { stdin = \"d\\n\", writes = { \"out.csv\" = { from = \"d.csv\" } } },\n]\n";
    let assignment = programs("a.toml", SAVES, &[("a.toml", cases)]);
    assert_has(&assignment.run("bless", 0), &["Binary content of 5 bytes", "Changed 3 of 3"]);
    assert_has(
        &assignment.read("a.toml"),
        &[
            r#"{ stdin = "ab\n", writes = { "out.bin" = { from = "a-expected/1/out.bin" }, "out.csv" = "ab,2\n" } }, # new"#,
            r#"stdout = "", writes = { "out.bin" = { from = "a-expected/2/out.bin" }"#,
            r#"{ stdin = "d\n", writes = { "out.csv" = { from = "d.csv" } } },"#,
        ],
    );
    assert_eq!(bytes(&assignment, "a-expected/1/out.bin").unwrap(), [0, 13, 10, 255, 2]);
    assert_eq!(assignment.read("d.csv"), "d,1\n");
    assignment.run("bless --check", 0);
    assert_eq!(assignment.mark(SAVES)["score"], 10);
    assert_eq!(assignment.mark("input()")["score"], 0);

    let blessed = assignment.read("a.toml");
    assignment.replace("reference/work.py", "255", "254");
    assignment.run("bless", 0);
    assert_eq!(assignment.read("a.toml"), blessed);
    assert_eq!(bytes(&assignment, "a-expected/2/out.bin").unwrap(), [0, 13, 10, 254, 1]);
}

#[test]
fn a_case_folder_gets_a_folder_of_written_files() {
    let assignment = programs("t", SAVES, &[("t/a.v2.in", "ab\n"), ("t/b.transcript", "<<c>>\n")]);
    assignment.run("bless", 0);
    assert_eq!(assignment.read("t/a.v2.writes/out.csv"), "ab,2\n");
    assert_eq!(bytes(&assignment, "t/b.writes/out.bin").unwrap(), [0, 13, 10, 255, 1]);
    assert_eq!(bytes(&assignment, "t/a.v2.out"), None);
    assignment.run("bless --check", 0);
    assert_eq!(assignment.mark(&format!("{SAVES}print('Done')"))["score"], 10);
    assert_eq!(assignment.mark("input()")["score"], 0);
}

#[test]
fn binary_output_and_standard_error_are_recorded() {
    let program = "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read()[::-1])\n\
                   print('odd', file=sys.stderr)\nsys.exit(4)\n";
    let cases = "[[cases]]\nstdin = { from = \"t/a.in\" }\nstdout = \"\"\nstderr = \"\"\n\
                 exit_code = \"nonzero\"\n";
    let assignment = programs("a.toml", program, &[("a.toml", cases)]);
    assignment.write("t/a.in", [255, 0, 13, 10]);
    assignment.run("bless", 0);
    let blessed = cases.replace("stdout = \"\"", "stdout = { from = \"a-expected/1/stdout\" }");
    assert_eq!(assignment.read("a.toml"), blessed.replace("\"\"", "\"odd\\n\""));
    assert_eq!(bytes(&assignment, "a-expected/1/stdout").unwrap(), [10, 13, 0, 255]);
    assignment.run("bless --check", 0);

    assignment.replace("rubric.toml", "\"a.toml\"", "\"t\"\nexit_code = \"nonzero\"");
    assignment.run("bless", 0);
    assert_eq!(bytes(&assignment, "t/a.out").unwrap(), [10, 13, 0, 255]);
    assignment.replace("reference/work.py", "exit(4)", "exit(0)");
    assignment.run("bless", 1);
}

#[test]
fn what_a_call_prints_is_recorded_where_it_is_new_or_asked_for() {
    let count = "def f(n):\n    print(n)\n    return 10 // n\n";
    let cases = "cases = [\n  { args = [1], returns = 10 },\n  { args = [2] },\n  { args = [0] },\n  \
                 { args = [5], returns = { between = [1, 3] }, stdout = \"\" },\n]\n";
    let assignment = Assignment::of_calls("f(n: int) -> int", "", count, cases);
    assert_has(&assignment.run("bless", 0), &["note: p/g, case 1: the reference prints"]);
    assert_has(
        &assignment.read("cases.toml"),
        &[
            r#"{ args = [1], returns = 10 },"#,
            r#"{ args = [2], returns = 5, stdout = "2\n" },"#,
            r#"{ args = [0], throws = "ZeroDivisionError", stdout = "0\n" },"#,
            r#"{ args = [5], returns = { between = [1, 3] }, stdout = "5\n" },"#,
        ],
    );
    assignment.run("bless --check", 0);

    let void =
        Assignment::of_calls("f(n: int)", "", "def f(n): print(n)", "cases = [{ args = [3] }]");
    void.run("bless", 0);
    assert_eq!(void.read("cases.toml").trim(), r#"cases = [{ args = [3], stdout = "3\n" }]"#);
}

#[test]
fn files_that_cannot_stand_as_answers_are_refused() {
    for (program, case, cause) in [
        ("import random\nprint(random.random(), file=open('a', 'w'))", "stdin = ''", "random"),
        ("pass", "writes = { a = '' }", "did not write a"),
        (
            "open('a', 'w').write('new')",
            "files.a.from = 'old', writes.a.from = 'old'",
            "another key names it",
        ),
    ] {
        let cases = format!("cases = [{{ {case} }}]");
        let assignment = programs("a.toml", program, &[("a.toml", &cases), ("old", "old")]);
        assert_has(&assignment.run("bless", 1), &[cause, "Nothing was written"]);
        assert_eq!(assignment.read("old"), "old");
    }
}

#[test]
fn files_that_a_passing_case_leaves_unjudged_are_named() {
    let cases = "cases = [{ stdin = \"a\\n\", stdout = \"Done\\n\" }]";
    let assignment = programs("a.toml", &format!("{SAVES}print('Done')"), &[("a.toml", cases)]);
    assert_has(&assignment.run("bless --check", 0), &["the reference writes out.bin, out.csv"]);
    assignment.replace("a.toml", " }]", ", writes = {} }]");
    assignment.run("bless", 0);
    assert_has(&assignment.read("a.toml"), &[r#""out.csv" = "a,1\n""#]);
}

#[test]
fn a_passing_case_is_kept_when_its_printing_cannot_be_recorded() {
    let (roll, cases) =
        ("import random\ndef f(): print(random.random())", "cases = [{ args = [] }]");
    let assignment = Assignment::of_calls("f()", "", roll, cases);
    assert_has(&assignment.run("bless", 0), &["is not judged: the reference's answer is random"]);
    assert_eq!(assignment.read("cases.toml"), cases);
}
