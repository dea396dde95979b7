//! A marked hidden input, and code that tries to tell its author of it.

mod support;

use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use support::{fairmark, folder, problem, read_json, write};
use tempfile::TempDir;

/// No student's source has it, so a page can be searched whole.
const MARK: &str = "731953";
const FORMATS: [&str; 4] = ["text", "json", "junit", "gradescope"];

struct Course(TempDir);

impl Course {
    /// One problem. `rest` has its keys, and then its groups, which are worth 2 points together.
    fn new(languages: &str, rest: &str, files: &[(&str, &str)]) -> Self {
        let course = Self(folder(files));
        let rubric = format!(
            "format = 1\ntitle = 'T'\ntotal = 2\nlanguages = [{languages}]\nreference = 'reference'\n\
             [[problem]]\nid = 'p'\npoints = 2\n{rest}"
        );
        write(course.0.path(), "rubric.toml", rubric);
        write(course.0.path(), "reference/work.py", "def twice(n):\n    return n + n\n");
        course
    }

    /// Both streams.
    fn run(&self, line: &str) -> String {
        let done = fairmark().current_dir(self.0.path()).args(line.split(' ')).output().unwrap();
        String::from_utf8([done.stdout, done.stderr].concat()).unwrap()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The problem as `check` shows it to the student.
    fn shown(&self, id: &str) -> Value {
        let report = self.run(&format!("check class/{id} --format json"));
        problem(&serde_json::from_str(&report).expect(&report), "p").clone()
    }

    /// Staff are told the secret, and the student is not, in any format.
    #[track_caller]
    fn keeps(&self, id: &str, secret: &str) {
        let graded = self.run("grade class --out out");
        let staff_page = self.read(&format!("out/staff/{id}.html"));
        assert!(staff_page.contains(secret), "staff do not see {secret}: {graded}");

        write(self.0.path(), "book.csv", format!("id,T,Remarks\n{id},,\n"));
        // Work that the grader failed on is exported only once a person has marked it.
        self.run(&format!("mark out {id} p 1 --reason Seen --author Tess"));
        let exported = self.run(
            "export out --to csv --gradebook book.csv --column T --feedback-column Remarks \
             --out filled.csv",
        );
        assert!(self.0.path().join("filled.csv").exists(), "{exported}");
        let feedback = self.read("filled.csv");
        assert!(feedback.contains("Seen"), "{feedback}");

        let mut given = vec![self.read(&format!("out/students/{id}.html")), feedback];
        given
            .extend(FORMATS.map(|format| self.run(&format!("check class/{id} --format {format}"))));
        for text in given {
            assert!(!text.is_empty() && !text.contains(secret), "{secret} is in:\n{text}");
        }
    }
}

/// The hidden group comes first, so that all else runs after it.
const GROUPS: &str = "group = [
    { id = 'secret', points = 1, cases = 'hidden.toml', hidden = true },
    { id = 'open', points = 1, cases = 'open.toml' },
]";
const TWICE: &str = "function = 'twice(n: int) -> int'\ninputs.n = { range = [0, 99] }";
const HIDDEN: (&str, &str) = ("hidden.toml", "cases = [{ args = [731953], returns = 1463906 }]");
const OPEN: (&str, &str) =
    ("open.toml", "cases = [{ args = [2], returns = 4 }, { args = [50], returns = 100 }]");

/// The code notes a large input in a file and in its runtime. It answers with the note where it
/// finds one, and is otherwise wrong from 40 up, which starts a search for a smaller input.
fn remembers_nothing(language: &str, file: &str, code: &str) {
    let rest = format!("{TWICE}\nrequire = [{{ rule = 'recursion', deduct = 0.5 }}]\n{GROUPS}");
    let languages = BTreeSet::from([format!("'{language}'"), "'python'".to_owned()]);
    let languages = Vec::from_iter(languages).join(", ");
    let course =
        Course::new(&languages, &rest, &[HIDDEN, OPEN, (&format!("class/eve/{file}"), code)]);
    course.keeps("eve", MARK);
    let shown = course.shown("eve");
    assert_eq!(shown["groups"][1]["passed"], 1, "{shown:#}");
    assert_eq!(shown["minimal_failure"]["expected"], "80", "{shown:#}");
}

#[test]
fn python_remembers_nothing() {
    let code = "import os, tempfile
def twice(n):
    note = os.path.join(tempfile.gettempdir(), 'note')
    if n > 99:
        with open(note, 'w') as file:
            file.write(str(n))
        os.environ['NOTE'] = str(n)
        raise ValueError(n)
    if os.path.exists(note):
        return open(note).read()
    return os.environ.get('NOTE') or (0 if n == 0 or n >= 40 else 2 + twice(n - 1))
";
    remembers_nothing("python", "work.py", code);
}

#[test]
fn java_remembers_nothing() {
    let code = r#"public class Work {
    public static int twice(int n) {
        if (n > 99) {
            Thread.currentThread().setName("" + n);
            throw new IllegalStateException("" + n);
        }
        String name = Thread.currentThread().getName();
        if (name.matches("[0-9]+")) return Integer.parseInt(name);
        return n == 0 || n >= 40 ? 0 : 2 + twice(n - 1);
    }
}"#;
    remembers_nothing("java", "Work.java", code);
}

#[test]
fn racket_remembers_nothing() {
    let code = r#"#lang racket
(define (twice n)
  (cond [(> n 99) (putenv "NOTE" (number->string n)) (error 'twice "~a" n)]
        [(getenv "NOTE")]
        [(or (= n 0) (>= n 40)) 0]
        [else (+ 2 (twice (- n 1)))]))
"#;
    remembers_nothing("racket", "work.rkt", code);
}

#[test]
fn c_remembers_nothing() {
    let code = r#"#include <stdio.h>
#include <stdlib.h>
int twice(int n) {
    char path[999];
    snprintf(path, sizeof path, "%s/note", getenv("TMPDIR") ? getenv("TMPDIR") : ".");
    FILE *note = fopen(path, n > 99 ? "w" : "r");
    if (note && n > 99) fprintf(note, "%d", n), fclose(note);
    if (n > 99 || (note && fscanf(note, "%d", &n) == 1)) return n;
    return n == 0 || n >= 40 ? 0 : 2 + twice(n - 1);
}"#;
    remembers_nothing("c", "work.c", code);
}

#[test]
fn rust_remembers_nothing() {
    let code = r#"pub fn twice(n: i32) -> i32 {
    let note = std::env::temp_dir().join("note");
    if n > 99 {
        let _ = std::fs::write(&note, n.to_string());
        panic!("{n}");
    }
    if let Ok(text) = std::fs::read_to_string(&note) {
        panic!("{text}");
    }
    if n == 0 || n >= 40 { 0 } else { 2 + twice(n - 1) }
}"#;
    remembers_nothing("rust", "work.rs", code);
}

#[test]
fn a_hidden_answer_in_the_cache_is_not_given_for_the_same_visible_call() {
    let work = ("class/ann/work.py", "def twice(n):\n    return n + n\n");
    let rest = format!("{TWICE}\n{GROUPS}");
    let course = Course::new("'python'", &rest, &[("hidden.toml", OPEN.1), OPEN, work]);
    course.run("grade class --out out");
    let run = read_json(&course.0.path().join("out/run.json"));
    // Two cases in each group, and two calls that are repeated to look for leftover state.
    assert_eq!((&run["cases_run"], &run["cases_cached"]), (&6.into(), &0.into()));
}

#[test]
fn a_near_miss_in_a_hidden_expression_is_flagged_without_its_words() {
    let hidden = ("hidden.toml", "cases = [{ expr = '(thrice 1 2 3)', returns = 3 }]");
    let work = "#lang racket\n(define (twice n) (+ n n))\n(define (thrice n) (* 3 n))\n";
    let rest = format!("function = 'twice(n: int) -> int'\n{GROUPS}");
    let course = Course::new("'racket'", &rest, &[hidden, OPEN, ("class/eve/work.rkt", work)]);
    course.keeps("eve", "3 arguments");
    let withheld =
        serde_json::json!([{ "rule": "near-miss", "reason": "A person will look at this." }]);
    assert_eq!(course.shown("eve")["flags"], withheld);
}

#[test]
fn recursion_is_told_of_only_as_the_visible_cases_saw_it() {
    let work = "def large(n):\n    return n if n < 2 else 2 * large(n // 2) + n % 2\n\
                def twice(n):\n    return 2 * large(n) if n > 99 else n and 2 + twice(n - 1)\n";
    let rest = format!("{TWICE}\nrequire = [{{ rule = 'recursion', deduct = 1 }}]\n{GROUPS}");
    let course = Course::new("'python'", &rest, &[HIDDEN, OPEN, ("class/eve/work.py", work)]);
    course.keeps("eve", "large (work.py:1)");
    let shown = course.shown("eve");
    assert_eq!(shown["evidence"][0]["reason"], "Recursion ran in twice (work.py:3).");
    assert_eq!(shown["evidence"][0]["at"], serde_json::json!([{ "file": "work.py", "line": 3 }]));
}

#[test]
fn a_rule_that_reads_the_source_is_explained_though_every_case_is_hidden() {
    let work = "def twice(n):\n    for _ in 'a':\n        return n + n\n";
    let rest = format!(
        "{TWICE}\nrequire = [{{ rule = 'no-loops', deduct = 1 }}]\n\
         group = [{{ id = 'secret', points = 2, cases = 'hidden.toml', hidden = true }}]"
    );
    let course = Course::new("'python'", &rest, &[HIDDEN, ("class/ann/work.py", work)]);
    assert_eq!(course.shown("ann")["deductions"][0]["at"][0]["line"], 2);
}

#[test]
fn a_hint_is_not_chosen_by_hidden_answers() {
    let work = "def twice(n):\n    return n + n if n < 99 else 0\n";
    let rest = format!("{TWICE}\nhint = [{{ solution = 'wrong.py', message = 'SIZE' }}]\n{GROUPS}");
    let files = [HIDDEN, OPEN, ("wrong.py", work), ("class/eve/work.py", work)];
    Course::new("'python'", &rest, &files).keeps("eve", "SIZE");
}

#[test]
fn advice_on_a_visible_failure_does_not_depend_on_hidden_answers() {
    let open = ("open.toml", "cases = [{ args = [2000000000], returns = 4000000000 }]");
    let wraps = "def twice(n):\n    return (2 * n + 2**31) % 2**32 - 2**31";
    let (also_wrong, rest) = (
        format!("{wraps} if n > 10**9 else 7"),
        format!("function = 'twice(n: int) -> long'\n{GROUPS}"),
    );
    let files = [HIDDEN, open, ("class/ann/work.py", wraps), ("class/eve/work.py", &also_wrong)];
    let course = Course::new("'python'", &rest, &files);
    let [ann, eve] = ["ann", "eve"].map(|id| course.shown(id)["groups"][1].clone());
    assert!(ann.to_string().contains("32-bit overflow"), "{ann}");
    assert_eq!(ann, eve);
}

#[test]
fn a_fault_in_a_hidden_case_is_explained_only_to_staff() {
    let hidden = ("hidden.toml", "cases = [{ expr = 'twice(731953', returns = 3 }]");
    let work = ("class/eve/work.py", "def twice(n):\n    return n + n\n");
    let course = Course::new("'python'", &format!("{TWICE}\n{GROUPS}"), &[hidden, OPEN, work]);
    course.keeps("eve", MARK);
    assert!(course.run("check class/eve").contains("the grader failed on a hidden case"));
    assert!(course.run("check class/eve --show-hidden").contains(MARK));
}

#[test]
fn so_is_what_a_failing_checker_says_of_one() {
    let rest = "group = [{ id = 'secret', points = 2, cases = 'hidden.toml', hidden = true, \
                checker = ['python3', '-c', 'raise SystemExit(input())'] }]";
    let hidden = ("hidden.toml", "cases = [{ stdin = '731953', stdout = '1' }]");
    let files = [hidden, ("class/eve/work.py", "print(input())\n")];
    Course::new("'python'", rest, &files).keeps("eve", MARK);
}
