//! What a copy may change and still be found.

use super::{compare, sample_class};
use crate::course::{Course, assert_has};
use crate::support::project;
use serde_json::json;
use std::fs;

#[test]
fn disguised_copies_stand_out_from_independent_solutions_in_each_language() {
    for language in ["python", "racket", "rust", "cpp"] {
        let found = compare(&sample_class(language), &format!("--language {language}"));
        assert_eq!(found.clusters(), ["ann from-ann", "bob from-bob"], "{language}");
        let standing_out = found.pairs().iter().filter(|pair| pair["stands_out"] == true);
        assert_eq!(standing_out.count(), 2, "{language}");
    }
}

/// Each part is a function. `NAME` and `OTHER` are names that a copier changes.
struct Program {
    language: &'static str,
    extension: &'static str,
    /// Around the functions of each file.
    frame: (&'static str, &'static str),
    parts: [&'static str; 2],
    comment: &'static str,
    /// What goes in place of `DEAD`.
    dead_statements: &'static str,
    uncalled: &'static str,
}

const PROGRAMS: [Program; 6] = [
    Program {
        language: "java",
        extension: "java",
        frame: ("class Work {\n", "}\n"),
        parts: [
            "static int sum(int NAME) {\n DEAD int OTHER = 0;\n while (NAME > 0) { OTHER += NAME % 10; NAME /= 10; }\n return OTHER;\n}\n",
            "static int most(int[] NAME) {\n int OTHER = NAME[0];\n DEAD for (int i = 1; i < NAME.length; i++) if (sum(NAME[i]) > sum(OTHER)) OTHER = NAME[i];\n return OTHER;\n}\n",
        ],
        comment: "// mine\n",
        dead_statements: "int spare = 3; spare++; if (false) { System.out.println(7); }\n\
            List<Integer> box = new ArrayList<>(); box.add(1); for (int k = 0; k < 0; k++) {}\n\
            boolean loud = false; if (loud) System.out.println(8);\n",
        uncalled: "static String banner(String text) { return \"[\" + text.trim() + \"]\"; }\n",
    },
    Program {
        language: "c",
        extension: "c",
        frame: ("", ""),
        parts: C_PARTS,
        comment: "/* mine */\n",
        dead_statements: "int spare = 3; spare++; if (0) { puts(\"x\"); }\n\
            int u, v[3]; v[0] = 1; (void)u; int loud = 0; if (loud) puts(\"z\");\n#ifdef LOUD\nputs(\"y\");\n#endif\n",
        uncalled: "void banner(char *text) { printf(\"[%s]\", text); fflush(stdout); }\n",
    },
    Program {
        language: "cpp",
        extension: "cpp",
        frame: ("#include <iostream>\n", ""),
        parts: C_PARTS,
        comment: "// mine\n",
        dead_statements: "auto spare = 3; spare += 2; while (false) { std::cout << 7; }\n",
        uncalled: "void banner(std::string text) { std::cout << '[' << text << ']'; }\n",
    },
    Program {
        language: "python",
        extension: "py",
        frame: ("", ""),
        parts: [
            "def sum(NAME):\n DEAD OTHER = 0\n while NAME > 0:\n  OTHER += NAME % 10\n  NAME //= 10\n return OTHER\n",
            "def most(NAME):\n OTHER = NAME[0]\n DEAD for i in range(1, len(NAME)):\n  if sum(NAME[i]) > sum(OTHER):\n   OTHER = NAME[i]\n return OTHER\n",
        ],
        comment: "# mine\n",
        dead_statements: "spare = 3\n spare += 1\n if False:\n  print(7)\n else:\n  pass\n \
            box = []\n box.append(1)\n u, v = 1, 0\n assert True\n for k in range(0):\n  print(k)\n \
            loud = False\n if loud:\n  print(8)\n ",
        uncalled: "def banner(text):\n return '[' + text.strip() + ']'\n",
    },
    Program {
        language: "rust",
        extension: "rs",
        frame: ("", ""),
        parts: [
            "fn sum(mut NAME: u32) -> u32 {\n DEAD let mut OTHER = 0;\n while NAME > 0 { OTHER += NAME % 10; NAME /= 10; }\n OTHER\n}\n",
            "fn most(NAME: &[u32]) -> u32 {\n let mut OTHER = NAME[0];\n DEAD for i in 1..NAME.len() { if sum(NAME[i]) > sum(OTHER) { OTHER = NAME[i]; } }\n OTHER\n}\n",
        ],
        comment: "/// mine\n",
        dead_statements: "let mut spare = 3; spare += 1; if false { println!(\"7\"); }\n\
            let mut store = Vec::new(); store.push(1);\n",
        uncalled: "fn banner(text: &str) -> String { format!(\"[{}]\", text.trim()) }\n",
    },
    Program {
        language: "racket",
        extension: "rkt",
        frame: ("#lang racket\n", ""),
        parts: [
            "(define (sum NAME)\n DEAD (define OTHER (remainder NAME 10))\n (cond [(= NAME 0) 0] [else (+ OTHER (sum (quotient NAME 10)))]))\n",
            "(define (most NAME)\n DEAD (foldl (lambda (i OTHER) (if (> (sum i) (sum OTHER)) i OTHER)) (first NAME) (rest NAME)))\n",
        ],
        comment: "; mine\n",
        dead_statements: "(define spare 3) (when #f (display 7))\n",
        uncalled: "(define (banner text) (string-append \"[\" (string-trim text) \"]\"))\n",
    },
];

const C_PARTS: [&str; 2] = [
    "int sum(int NAME) {\n DEAD int OTHER = 0;\n while (NAME > 0) { OTHER += NAME % 10; NAME /= 10; }\n return OTHER;\n}\n",
    "int most(int *NAME, int n) {\n int OTHER = NAME[0];\n DEAD for (int i = 1; i < n; i++) if (sum(NAME[i]) > sum(OTHER)) OTHER = NAME[i];\n return OTHER;\n}\n",
];

impl Program {
    fn write(&self, course: &Course, path: &str, body: &str) {
        let text = format!("{}{}{}", self.frame.0, body.replace("DEAD ", ""), self.frame.1);
        course.write(&format!("class/{path}.{}", self.extension), text);
    }
}

#[test]
fn only_renaming_lowers_a_copys_score_and_then_its_structure_still_matches() {
    for program in PROGRAMS {
        let (course, [first, second]) = (Course::new(&[]), program.parts);
        let whole = format!("{first}{second}");
        let spaced = whole.replace('\n', "\r\n\r\n").replace('(', "( ").replace(' ', "  ");
        program.write(&course, "original/work", &whole);
        program.write(&course, "spaced/work", &spaced.replace("DEAD  ", ""));
        program.write(&course, "commented/work", &[first, second].join(program.comment));
        program.write(&course, "reordered/work", &format!("{second}{first}"));
        program.write(&course, "moved/deep/one", first);
        program.write(&course, "moved/two", second);
        program.write(&course, "dead/work", &whole.replace("DEAD ", program.dead_statements));
        program.write(&course, "padded/work", &[first, second].join(program.uncalled));
        program.write(&course, "renamed/work", &whole.replace("NAME", "x").replace("OTHER", "y"));
        let found = compare(&course, &format!("--language {}", program.language));
        for copy in ["spaced", "commented", "reordered", "moved"] {
            assert_eq!(found.score("original", copy), 1.0, "{copy} in {}", program.language);
        }
        for copy in ["dead", "padded"] {
            assert_eq!(found.score("original", copy), 0.9999, "{copy} in {}", program.language);
        }
        let renamed = found.score("original", "renamed");
        assert!((0.5..1.0).contains(&renamed), "{renamed} in {}", program.language);
    }
}

#[test]
fn code_that_does_not_compile_is_still_compared() {
    for (language, file, mark) in [
        ("python", "ann.py", ":"),
        ("racket", "ann.rkt", ")"),
        ("rust", "ann.rs", "}"),
        ("cpp", "ann.cpp", ";"),
    ] {
        let course = sample_class(language);
        let broken = course.read(&format!("class/{file}")).replacen(mark, " ", 3);
        course.write(&format!("class/broken/{file}"), broken);
        let found = compare(&course, &format!("--language {language}"));
        assert_eq!(found.clusters()[0], "ann broken from-ann", "{language}");
    }
}

#[test]
fn a_file_is_the_same_however_it_was_saved() {
    let course = sample_class("python");
    let text = course.read("class/ann.py");
    let cell = |kind: &str, source: &str| json!({ "cell_type": kind, "source": source });
    let mut cells = vec![cell("markdown", "# Mine"), cell("code", "%matplotlib inline")];
    cells.extend(text.split("\n\n\n").map(|part| cell("code", part)));
    course.write("class/notebook/a.ipynb", json!({ "cells": cells, "nbformat": 4 }).to_string());
    let wide = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    course.write("class/wide/a.py", Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)));
    let found = compare(&course, "--language python");
    assert_eq!([found.score("ann", "notebook"), found.score("ann", "wide")], [1.0, 1.0]);
}

#[test]
fn drrackets_header_does_not_count_and_its_editor_format_is_read() {
    let course = sample_class("racket");
    let header = ";; The first three lines of this file were inserted by DrRacket. They record metadata\n\
        ;; about the language level of this file in a form that our tools can easily process.\n\
        #reader(lib \"htdp-advanced-reader.ss\" \"lang\")((modname a) (read-case-sensitive #t) (teachpacks ()))";
    course.write("class/saved/a.rkt", course.read("class/ann.rkt").replace("#lang racket", header));
    let boxed = fs::read_to_string(project("tests/fixtures/lab9/comment-box.rkt")).unwrap();
    course.write("class/boxed/a.rkt", &boxed);
    course.write("class/boxed-too/b.rkt", &boxed);
    let found = compare(&course, "--language racket");
    assert_eq!([found.score("ann", "saved"), found.score("boxed", "boxed-too")], [1.0, 1.0]);
    assert!(!found.printed.contains("Not compared"), "{}", found.printed);
    assert!(!course.read("out/similarity.html").contains("wxtext"));
}

#[test]
fn answers_that_only_the_grader_reads_are_not_dead() {
    let course = Course::new(&[]);
    for (id, answer) in
        [("a", "table[N].mean()"), ("b", "table[N].mean()"), ("c", "N"), ("d", "N"), ("e", "-N")]
    {
        let lines = (0..30).map(|n| format!("q{n} = {}\n", answer.replace('N', &n.to_string())));
        course.write(&format!("class/{id}.py"), String::from_iter(lines));
    }
    assert_eq!(compare(&course, "--language python").clusters(), ["a b", "c d"]);
}

#[test]
fn a_ring_of_renamed_copies_does_not_pass_for_what_is_usual() {
    let course = sample_class("python");
    let names =
        regex::Regex::new(r"\b(text|result|previous|count|ch|stack|counts|best)\b").unwrap();
    for n in 0..5 {
        let copy =
            names.replace_all(&course.read("class/bob.py"), format!("${{1}}{n}")).into_owned();
        course.write(&format!("class/ring{n}.py"), copy);
    }
    let found = compare(&course, "--language python");
    assert_has(&found.clusters()[1], &["bob", "ring0 ring1 ring2 ring3 ring4"]);
}
