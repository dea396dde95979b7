//! What a student reads about a failure, and `check --problem` and `--verbose`.

mod support;

use std::fs;
use support::{fairmark, folder, report_of, write};
use tempfile::TempDir;

/// A rubric of problems worth a point each, its files, and a student's work in `class/ann`.
struct Course(TempDir);

impl Course {
    fn new(language: &str, problems: &[&str], files: &[(&str, &str)]) -> Self {
        let mut rubric = format!(
            "format = 1\ntitle = 'T'\ntotal = {}\nlanguages = ['{language}']\n",
            problems.len()
        );
        for keys in problems {
            rubric += &format!("[[problem]]\npoints = 1\n{keys}\n");
        }
        let course = Self(folder(files));
        write(course.0.path(), "rubric.toml", rubric);
        course
    }

    /// One problem in Python, with one group.
    fn of_one(keys: &str, group_keys: &str, cases: &str, source: &str) -> Self {
        let problem = format!(
            "id = 'p'\n{keys}\n[[problem.group]]\nid = 'g'\npoints = 1\ncases = 'c.toml'\n{group_keys}"
        );
        let cases = format!("cases = [{cases}]");
        Self::new("python", &[&problem], &[("c.toml", &cases), ("class/ann/a.py", source)])
    }

    /// The exit code, and all that was printed.
    fn run(&self, arguments: &str) -> (i32, String) {
        let output =
            fairmark().current_dir(self.0.path()).args(arguments.split(' ')).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), printed)
    }

    fn report(&self) -> String {
        self.run("check class/ann").1
    }

    /// A file that `grade` writes.
    fn graded(&self, name: &str) -> String {
        let (code, printed) = self.run("grade class --out out");
        assert_eq!(code, 0, "{printed}");
        fs::read_to_string(self.0.path().join("out").join(name)).unwrap()
    }
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in turn in\n{text}")).1;
    }
}

const FUNCTION: &str = "function = 'f(n: int) -> int'";

#[test]
fn a_failing_call_has_its_name_and_its_own_hint() {
    let cases = "{ name = 'small', args = [1], returns = 2 }, { args = [2], returns = 3 }, \
        { name = 'cannot overdraw', args = [9], returns = 0, hint = 'Mind the balance.' }";
    let report = Course::of_one(FUNCTION, "", cases, "def f(n): return n").report();
    assert_in_order(
        &report,
        &["small: f(1) returned 1", "cannot overdraw: f(9)", "Mind the balance."],
    );
    assert!(!report.contains("f(2)"), "{report}");
}

#[test]
fn a_difference_that_cannot_be_seen_is_shown() {
    let shows = |keys: &str, case: &str, printed: &str, parts: &[&str]| {
        let source = format!("print({printed}, end='')");
        assert_in_order(&Course::of_one("", keys, case, &source).report(), parts);
    };
    let no_break =
        [r#"- "a\u{a0}3""#, r#"+ "a 3""#, "no-break space (U+00A0) where yours has a space"];
    shows("", r#"{ stdout = "a\u00a03" }"#, "'a 3'", &no_break);
    shows("", "{ stdout = 'ab' }", r"'a\u200bb'", &[r#"+ "a\u{200b}b""#, "yours has an invisible"]);
    shows("", r#"{ stdout = "e\u0301" }"#, "'é'", &[r#"- "e\u{301}""#, "accent"]);
    shows("", "{ stdout = 'it’s' }", r#""it's""#, &["’ (U+2019) where yours has ' (U+0027)"]);
    shows("", r#"{ stdout = "a\n\nb" }"#, r"'a\nb'", &[r#"- "" (an empty line)"#]);
    shows("", r#"{ stdout = "\n" }"#, "'- a'", &["(an empty line)", r#"+ "- a""#]);
    shows("", r#"{ stdin = '"a"', stdout = "-5" }"#, "5", &[r#"input "\"a\"""#, r#"- "-5""#]);
    shows("compare = 'exact'", r#"{ stdout = "7\n" }"#, "'7 '", &[r#"- "7\n""#, r#"+ "7 ""#]);
    shows("tolerance = 0.1", r#"{ stdout = "1.0\n2" }"#, r"'1.01\n3'", &["   1.01\n", "- 2"]);

    let course = Course::of_one(
        "function = 'f() -> string'",
        "",
        "{ args = [], returns = 'a-b' }",
        "def f(): return 'a–b'",
    );
    assert_in_order(&course.report(), &["- (U+002D) where yours has – (U+2013)"]);
}

#[test]
fn a_time_out_names_the_limit_and_the_cases_never_run() {
    let cases: String = (0..6).map(|n| format!("{{ args = [{n}], returns = 0 }},")).collect();
    let source =
        "import time\ndef f(n):\n    while n and time.process_time() < 30: pass\n    return 0";
    let report =
        Course::of_one(FUNCTION, "limits = { cpu = 0.1, wall = 20 }", &cases, source).report();
    let limit = "The limit is 0.1 s of processor time (20 s with any waiting).";
    assert_in_order(&report, &["f(1) was too slow", limit, "2 more cases were not run"]);
}

#[test]
fn a_known_mistakes_hint_stands_beside_its_failure() {
    let group = |id| format!("{{ id = '{id}', points = 0.25, cases = '{id}.toml' }}");
    let problem = format!(
        "id = 'p'\n{FUNCTION}\nhint = [{{ solution = 'known', message = 'Keep the sign.' }}]\ngroup = [{}]",
        ["zero", "below", "above", "last"].map(group).join(", ")
    );
    let case = |n| format!("cases = [{{ args = [{n}], returns = {n} }}]");
    let course = Course::new(
        "python",
        &[&problem],
        &[
            ("zero.toml", &case(0)),
            ("below.toml", &case(-1)),
            ("above.toml", &case(5)),
            ("last.toml", &case(6)),
            ("known/a.py", "def f(n): return abs(n)"),
            ("class/ann/a.py", "def f(n): return 1 if n == 0 else abs(n)"),
        ],
    );
    for text in [course.report(), course.graded("students/ann.html")] {
        assert_in_order(&text, &["f(0) returned", "f(-1) returned", "Keep the sign.", "above"]);
        assert_eq!(text.matches("Keep the sign.").count(), 1, "{text}");
    }
}

#[test]
fn a_student_reads_no_staff_words() {
    let cases = "{ stdin = 'a', stdout = 'YES' }, { stdin = 'b', stdout = 'No' }";
    let source = "print({'a': 'YES', 'b': 'NO'}[input()])\nraise SystemExit(3)";
    let course = Course::of_one("settle = { presentation = 0 }", "", cases, source);
    let page = course.graded("students/ann.html");
    let words = regex::Regex::new("<[^>]*>").unwrap();
    let page = words.replace_all(page.split_once("<header>").unwrap().1, " ").into_owned();
    for text in [course.report(), page] {
        assert!(text.contains("exit code says") && text.contains("forgiven"), "{text}");
        for word in ["flag", "group", "settle", "rubric", "exit_code", "exit-code", "presentation"]
        {
            assert!(!text.to_lowercase().contains(word), "{word} in\n{text}");
        }
    }
    assert_in_order(&course.graded("staff/ann.html"), &["Flag: exit-code", "settles this"]);
}

#[test]
fn one_problem_is_checked_by_itself() {
    let problem = |id| {
        format!(
            "id = '{id}'\nmodule = '{id}'\ngroup = [{{ id = 'g', points = 1, cases = 'c.toml' }}]"
        )
    };
    let course = Course::new(
        "c",
        &[&problem("good"), &problem("bad"), &problem("absent")],
        &[
            ("c.toml", "cases = [{ stdout = '1' }]"),
            ("class/ann/good.c", "#include <stdio.h>\nint main(void) { puts(\"1\"); }"),
            ("class/ann/bad.c", "int main(void) { return nothing; }"),
            ("class/ann/notes.txt", "later"),
        ],
    );
    let only = |id| {
        let mut command = fairmark();
        report_of(command.current_dir(course.0.path()).args([
            "check",
            "class/ann",
            "--problem",
            id,
        ]))
    };
    let good = only("good");
    assert_eq!(
        (&good["score"], &good["max"], &good["status"]),
        (&1.into(), &1.into(), &"graded".into())
    );
    assert_eq!(good["problems"].as_array().unwrap().len(), 1);
    assert_eq!(course.run("check class/ann --problem good").0, 0);
    // The other problems' files do not stand in for the one that is missing.
    assert_eq!(only("absent")["problems"][0]["groups"][0]["failures"][0]["cause"], "not-found");
    let (code, error) = course.run("check class/ann --problem god");
    assert_eq!(code, 2);
    assert_in_order(&error, &["no problem `god`", "good, bad, absent"]);
}

#[test]
fn verbose_shows_every_visible_failure_with_what_was_printed() {
    let problem = format!(
        "id = 'p'\n{FUNCTION}\ngroup = [{{ id = 'g', points = 0.5, cases = 'c.toml' }}, \
         {{ id = 'h', points = 0.5, cases = 'h.toml', hidden = true }}]"
    );
    let cases: String = (1..=7).map(|n| format!("{{ args = [{n}], returns = 0 }},")).collect();
    let sources = [
        ("python", "a.py", "def f(n):\n    print(f'saw {n}')\n    return n if n < 6 else n // 0"),
        (
            "c",
            "a.c",
            "#include <stdio.h>\nint f(int n) { printf(\"saw %d\\n\", n); return n < 6 ? n : *(volatile int *)0; }",
        ),
        (
            "java",
            "A.java",
            "class A { static int f(int n) { System.out.println(\"saw \" + n); return n < 6 ? n : n / 0; } }",
        ),
        ("rust", "a.rs", "pub fn f(n: i32) -> i32 { println!(\"saw {n}\"); assert!(n < 6); n }"),
        (
            "racket",
            "a.rkt",
            "#lang racket\n(define (f n) (printf \"saw ~a\\n\" n) (if (< n 6) n (car n)))",
        ),
    ];
    for (language, name, source) in sources {
        let course = Course::new(
            language,
            &[&problem],
            &[
                ("c.toml", &format!("cases = [{cases}]")),
                ("h.toml", "cases = [{ args = [77177], returns = 0 }]"),
                (&format!("class/ann/{name}"), source),
            ],
        );
        let report = course.run("check class/ann --verbose").1;
        let printed: Vec<String> = (1..=7).map(|n| format!("| saw {n}\n")).collect();
        assert_in_order(&report, &printed.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(!report.contains("77177"), "{report}");
        if language == "python" {
            assert!(!course.run("check class/ann -v --format json").1.contains("77177"));
            assert!(!course.report().contains("saw "));
            assert!(!course.graded("results.json").contains("saw "));
        }
    }
}

#[test]
fn case_files_that_are_not_read_are_named() {
    let problem = "id = 'p'\ngroup = [{ id = 'g', points = 1, cases = 'c' }]";
    let odd =
        ["B.IN", "B.Out", "c.in.txt", "c.out.TXT", "d.Transcript", "a.ARGS", "A2.hint", "e.input"];
    let paths = odd.map(|name| format!("c/{name}"));
    let mut files = vec![
        ("c/a.in", ""),
        ("c/a.out", "1"),
        ("c/a.files/data.OUT", ""),
        ("c/deep/x.FILES/data", ""),
        ("c/README.txt", ""),
        ("class/ann/a.py", "print(1)"),
    ];
    files.extend(paths.iter().map(|path| (path.as_str(), "1")));
    let (code, printed) = Course::new("python", &[problem], &files).run("check class/ann");
    assert_eq!(code, 0, "{printed}");
    for name in odd.iter().chain(&["x.FILES"]) {
        assert!(printed.contains(&format!("{name} is not read")), "{name} in\n{printed}");
    }
    assert!(printed.contains("rename it c.in\n") && !printed.contains("README"), "{printed}");
    assert!(!printed.contains("data.OUT"), "{printed}");

    for files in [[("c/a.in", ""), ("c/a.out.txt", "")], [("c/a.IN", ""), ("c/a.out.txt", "")]] {
        let (code, error) = Course::new("python", &[problem], &files).run("check .");
        assert!(code == 2 && error.contains("a.out.txt is not read"), "{error}");
    }
}
