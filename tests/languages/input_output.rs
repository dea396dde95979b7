//! The keys for input and output that fairmark handles alike for every language.

use crate::{Assignment, support};

const COPY: &str = r#"{ argv = "in.txt out.txt", files = { "in.txt" = "a\nb\n" }, writes = { "out.txt" = "A\nB\n" } }"#;

fn python(cases: &str) -> Assignment {
    Assignment::new("python", "", cases)
}

fn copier(name: &str, change: &str) -> String {
    format!("import sys\nopen({name}, 'w').write(open(sys.argv[1]).read(){change})\n")
}

#[test]
fn a_written_file_is_compared_with_a_diff() {
    let assignment = python(COPY);
    assignment.mark("a.py", copier("sys.argv[2]", ".upper()")).perfect();
    let wrong = assignment.mark("a.py", copier("sys.argv[2]", ".replace('a', 'A') + 'c'"));
    let wrong = wrong.scores(0.0).flags(0).says("wrote the wrong content to out.txt");
    assert!(!wrong.0["groups"][0]["failures"][0]["diff"].as_array().unwrap().is_empty());
    let misnamed = assignment.mark("a.py", copier("'result.txt'", ".upper()"));
    misnamed.scores(0.0).says("did not write out.txt. It wrote result.txt.");
}

#[test]
fn a_file_that_was_handed_in_does_not_pass_for_a_written_one() {
    let files = [("a.py", "print(open('in.txt').read(), 'out.txt')"), ("out.txt", "A\nB\n")];
    python(COPY).mark_all(&files).scores(0.0).says("did not write out.txt");
}

#[test]
fn a_link_or_a_huge_file_is_not_read() {
    let assignment = python(COPY);
    let link = "import os\nopen('real', 'w').write('A\\nB\\n')\nos.symlink('real', 'out.txt')";
    assignment.mark("a.py", link).scores(0.0).says("did not write out.txt");
    let huge = "open('out.txt', 'w').write('A' * 3_000_000)";
    assignment.mark("a.py", huge).scores(0.0).flags(0).says("an answer of more than");
}

#[test]
fn binary_content_is_compared_by_bytes() {
    let case = "{ stdin = { from = 'in.bin' }, stdout = { from = 'out.bin' }, \
        writes = { 'copy' = { from = 'out.bin' } } }";
    let assignment = python(case);
    support::write(assignment.folder.path(), "in.bin", b"\0\xff\r\n\x80 ");
    support::write(assignment.folder.path(), "out.bin", b" \x80\n\r\xff\0");
    let program = |printed: &str, written: &str| {
        format!(
            "import sys\nb = sys.stdin.buffer.read()[::-1]\n\
             sys.stdout.buffer.write({printed})\nopen('copy', 'wb').write({written})"
        )
    };
    assignment.mark("a.py", program("b", "b")).perfect();
    assignment.mark("a.py", program("b + b'\\n'", "b")).scores(0.0).says("7 bytes, expected 6");
    let changed = assignment.mark("a.py", program("b", "b.replace(b'\\r', b'\\0')"));
    changed.scores(0.0).says("at byte 3").says("has 00 ff 00, expected 0d ff 00");
}

#[test]
fn standard_error_is_judged_only_where_it_is_given() {
    let assignment = python(
        r#"{ stdin = "", stdout = "", stderr = "no input\n", exit_code = "nonzero" },
           { stdin = "x\n", stdout = "", exit_code = "nonzero" }"#,
    );
    assignment.mark("a.py", "import sys\nsys.exit('no input')").perfect();
    assignment.mark("a.py", "import sys\nsys.exit(3)").scores(5.0).says("to standard error");
    assignment.mark("a.py", "print([][0])").scores(5.0).says("It threw IndexError at a.py:1");
    let quiet = "import sys\nprint('no input', file=sys.stderr)";
    assignment.mark("a.py", quiet).scores(0.0).says("exit code 0, expected any other");
}

#[test]
fn a_call_must_both_print_and_return() {
    let cases = r#"{ args = [2], returns = 2, stdout = "Step 1\nStep 2\n" },
        { args = [3], returns = 3, stdout = "Step 1\nStep 2\nStep 3\n" }"#;
    let assignment = crate::calling("python", "walk(n: int) -> int", cases);
    let walker = |label: &str, result: &str| {
        format!(
            "def walk(n):\n    for i in range(n):\n        print('{label}', i + 1)\n    return {result}"
        )
    };
    assignment.mark("a.py", walker("Step", "n")).perfect();
    let silent = assignment.mark("a.py", "def walk(n): return n");
    silent.scores(0.0).flags(0).says("walk(2) printed the wrong output");
    let restyled = assignment.mark("a.py", walker("step", "n")).scores(0.0).flags(1);
    assert_eq!(restyled.says("presentation").0["suggested"].as_f64(), Some(10.0));
    assignment.mark("a.py", walker("step", "0")).scores(0.0).flags(0);
}

#[test]
fn every_seed_must_pass() {
    let case = "{ args = [], returns = { between = [1, 6] }, seeds = 40 }";
    let assignment = crate::calling("python", "roll() -> int", case);
    let die = |sides| format!("import random\ndef roll(): return random.randint(1, {sides})");
    assignment.mark("a.py", die(6)).perfect();
    assignment.mark("a.py", die(7)).scores(0.0).says("returned 7").says("of 40");
}

#[test]
fn extra_credit_lies_outside_the_total() {
    let rubric = "format = 1\ntitle = 'T'\ntotal = 10\nlanguages = ['python']\n\
        [[problem]]\nid = 'p'\npoints = 10\nfunction = 'f() -> int'\n\
        group = [{ id = 'g', points = 10, cases = 'cases.toml' }]\n\
        [[problem]]\nid = 'more'\npoints = 2\nextra = true\nfunction = 'bonus() -> int'\n\
        group = [{ id = 'g', points = 2, cases = 'cases.toml' }]";
    let assignment = python("{ args = [], returns = 1 }").with("rubric.toml", rubric);
    let rubric = assignment.folder.path().join("rubric.toml");
    for (more, score) in [("", 10.0), ("def bonus(): return 1", 12.0)] {
        let code = format!("def f(): return 1\n{more}");
        let work = support::folder(&[("a.py", &code), ("notes.txt", "I enjoyed this.")]);
        let report = support::check(work.path(), &rubric);
        let figures = ["score", "max", "pending"].map(|field| report[field].as_f64());
        assert_eq!(figures, [score, 10.0, 0.0].map(Some));
        assert_eq!(report["status"], "graded");
        let mut check = support::fairmark();
        check.arg("check").arg(work.path()).arg("--rubric").arg(&rubric).assert().success();
    }
}

#[test]
fn a_file_that_is_left_empty_is_called_so() {
    let assignment = python(r#"{ stdin = "", writes = { "out.txt" = "1\n" } }"#);
    assignment.mark("a.py", "open('out.txt', 'w')").scores(0.0).says("The file is empty.");
}
