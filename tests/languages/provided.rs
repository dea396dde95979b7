//! The course's own files, in place of whatever copies a student hands in.

use crate::support::{self, fairmark};
use crate::{Assignment, adder, triangle};

/// A language's library, a `triangle` that uses it, and a program that drives a student's `add`.
struct ProvidedCourse {
    language: &'static str,
    library: &'static [(&'static str, &'static str)],
    user: (&'static str, &'static str),
    driver: (&'static str, &'static str),
    /// It has a `main` of the student's own.
    driven: (&'static str, &'static str),
}

const COURSES: [ProvidedCourse; 5] = [
    ProvidedCourse {
        language: "python",
        library: &[("halves.py", "def half(n):\n    return n // 2\n")],
        user: (
            "sums.py",
            "from halves import half\ndef triangle(n):\n    return half(n * (n + 1))\n",
        ),
        driver: ("main.py", "import sums\nprint(sums.add(*map(int, input().split())))\n"),
        driven: (
            "sums.py",
            "def add(a, b):\n    return a + b\nif __name__ == '__main__':\n    print(1)\n",
        ),
    },
    ProvidedCourse {
        language: "c",
        library: &[
            ("halves.c", "#include \"halves.h\"\nint half(int n) { return n / 2; }\n"),
            ("halves.h", "int half(int n);\n"),
        ],
        user: (
            "sums.c",
            "#include <halves.h>\nint triangle(int n) { return half(n * (n + 1)); }\n",
        ),
        driver: (
            "main.c",
            "#include <stdio.h>\nint add(int, int);\n\
             int main(void) { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n",
        ),
        driven: (
            "sums.c",
            "int add(int a, int b) { return a + b; }\nint main(void) { return 1; }\n",
        ),
    },
    ProvidedCourse {
        language: "java",
        library: &[(
            "Halves.java",
            "public class Halves { static int half(int n) { return n / 2; } }\n",
        )],
        user: (
            "Sums.java",
            "class Sums { static int triangle(int n) { return Halves.half(n * (n + 1)); } }",
        ),
        driver: (
            "Main.java",
            "public class Main { public static void main(String[] args) {\n\
             var in = new java.util.Scanner(System.in);\n\
             System.out.println(Sums.add(in.nextInt(), in.nextInt())); } }\n",
        ),
        driven: (
            "Sums.java",
            "class Sums { static int add(int a, int b) { return a + b; }\n\
             public static void main(String[] args) { } }",
        ),
    },
    ProvidedCourse {
        language: "rust",
        library: &[("halves.rs", "pub fn half(n: i64) -> i64 { n / 2 }\n")],
        user: (
            "sums.rs",
            "mod halves;\npub fn triangle(n: i64) -> i64 { halves::half(n * (n + 1)) }\n",
        ),
        driver: ("main.rs", "mod sums;\nfn main() { println!(\"{}\", sums::add(3, 4)); }\n"),
        driven: ("sums.rs", "pub fn add(a: i64, b: i64) -> i64 { a + b }\nfn main() {}\n"),
    },
    ProvidedCourse {
        language: "racket",
        library: &[(
            "halves.rkt",
            "#lang racket/base\n(provide half)\n(define (half n) (quotient n 2))\n",
        )],
        user: (
            "sums.rkt",
            "#lang racket/base\n(require \"halves.rkt\")\n(define (triangle n) (half (* n (+ n 1))))\n",
        ),
        driver: (
            "main.rkt",
            "#lang racket/base\n(require \"sums.rkt\")\n(displayln (add (read) (read)))\n",
        ),
        driven: ("sums.rkt", "#lang racket/base\n(provide add)\n(define (add a b) (+ a b))\n"),
    },
];

fn providing(assignment: Assignment, files: &[(&str, &str)]) -> Assignment {
    files.iter().fold(assignment, |all, (name, text)| all.with(&format!("given/{name}"), text))
}

const GIVEN: &str = "provided = 'given'";

fn with_library(course: &ProvidedCourse) -> Assignment {
    providing(triangle(course.language, GIVEN), course.library)
}

fn repairs(assignment: &Assignment, files: &[(&str, &str)]) -> String {
    let work = support::folder(files);
    support::check(work.path(), &assignment.folder.path().join("rubric.toml"))["repairs"]
        .to_string()
}

#[test]
fn a_library_replaces_a_spoilt_copy_under_any_name_and_in_any_folder() {
    for course in &COURSES {
        let (name, text) = course.library[0];
        let (spoilt, own) = (text.replace('2', "3"), format!("lab/{}", course.user.0));
        let copies = [format!("lab/{}", name.replace('.', " (1).")), format!("handout/{name}")];
        let files = [(&*own, course.user.1), (&copies[0], &spoilt), (&copies[1], text)];
        with_library(course).mark_all(&files).perfect();
    }
}

#[test]
fn a_provided_program_drives_the_students_code_and_is_no_submission_by_itself() {
    for course in &COURSES {
        let assignment = providing(adder(course.language, GIVEN), &[course.driver]);
        assignment.mark_all(&[course.driven]).perfect();
        assignment.mark_all(&[course.driver]).scores(0.0).flags(0).says("No file has the code");
    }
}

#[test]
fn module_may_name_either_the_provided_program_or_the_students_file() {
    for course in &COURSES[..3] {
        for (name, _) in [course.driver, course.driven] {
            let keys = format!("{GIVEN}\nmodule = '{}'", name.split('.').next().unwrap());
            let assignment = providing(adder(course.language, &keys), &[course.driver]);
            assignment.mark_all(&[course.driven, course.driver]).perfect();
        }
    }
}

#[test]
fn a_provided_program_finds_a_misnamed_file() {
    let course = &COURSES[0];
    providing(adder("python", &format!("{GIVEN}\nmodule = 'sums'")), &[course.driver])
        .mark("ada_sums_v2.py", course.driven.1)
        .perfect();
}

#[test]
fn a_students_own_main_is_the_program_only_where_the_provided_one_is_for_other_code() {
    let driver = ("check.c", COURSES[1].driver.1);
    let assignment = providing(adder("c", &format!("{GIVEN}\nmodule = 'sums'")), &[driver]);
    let seven = "#include <stdio.h>\nint main(void) { puts(\"7\"); }";
    assignment.mark("sums.c", seven).perfect();
    let misnamed = ("sums.c", "int plus(int a, int b) { return a + b; }");
    assignment.mark_all(&[misnamed, ("try.c", seven)]).scores(0.0).says("`add'");
}

#[test]
fn a_provided_viewer_does_not_take_the_place_of_the_students_program() {
    let viewer = ("viewer.py", "import sums\nprint('a picture')\n");
    providing(adder("python", &format!("{GIVEN}\nmodule = 'sums'")), &[viewer])
        .mark("sums.py", "if __name__ == '__main__':\n    print(7)\n")
        .perfect();
}

#[test]
fn a_person_hears_of_edits_only_where_they_would_earn_more() {
    let course = &COURSES[0];
    let (assignment, (name, text)) = (with_library(course), course.library[0]);
    let holding_work = format!("{text}def triangle(n):\n    return half(n * (n + 1))\n");
    assignment.mark(name, &holding_work).scores(0.0).flags(1).says("3 more cases would pass");
    let renamed = [
        (name, &*text.replace("half", "halve")),
        ("sums.py", &course.user.1.replace("half", "halve")),
    ];
    assignment.mark_all(&renamed).scores(0.0).says("The edits to halves.py were left out");

    let chatty = text.replace("    return", "    print(n)\n    return");
    let wrong = [(name, &*chatty), ("sums.py", &course.user.1.replace("+ 1", "+ 9"))];
    assignment.mark_all(&wrong).flags(0).says("triangle(4)");
    assert!(repairs(&assignment, &wrong).contains("halves.py: an edited copy, replaced"));
}

#[test]
fn a_class_that_was_pasted_into_the_students_file_gives_way() {
    let course = &COURSES[2];
    let pasted = course.library[0].1.replace("public ", "").replace('2', "3");
    with_library(course).mark("Sums.java", format!("{pasted}{}", course.user.1)).perfect();
}

#[test]
fn a_header_is_found_where_the_student_keeps_it() {
    let course = &COURSES[1];
    let user = course.user.1.replace("<halves.h>", "\"../lib/halves.h\"");
    with_library(course).mark_all(&[("src/sums.c", &user), ("lib/halves.h", "broken")]).perfect();
}

#[test]
fn data_lies_in_the_working_folder_and_wherever_the_student_kept_a_copy() {
    let assignment = providing(adder("python", GIVEN), &[("answer.txt", "7\n")]);
    assignment.mark("a.py", "print(open('answer.txt').read().strip())").perfect();
    let reader = ("a.py", "print(open('data/answer.txt').read().strip())");
    assignment.mark_all(&[reader, ("data/answer.txt", "8\n")]).perfect();
}

#[test]
fn a_rubrics_own_language_has_provided_sources_and_headers() {
    let shell = format!("{GIVEN}\n[language.shell]\nextensions = 'sh'\nrun = 'sh {{main}}'");
    providing(adder("shell", &shell), &[("seven.sh", "seven() { echo 7; }\n")])
        .mark_all(&[("add.sh", ". ./seven.sh\nseven\n"), ("seven.sh", "seven() { echo 8; }\n")])
        .perfect();
    let compiled = format!(
        "{GIVEN}\n[language.own]\nextensions = ['c', 'h']\nbuild = 'cc -o {{out}} {{sources}}'\nrun = '{{out}}'"
    );
    let course = &COURSES[1];
    providing(providing(adder("own", &compiled), course.library), &[course.driver])
        .mark("sums.c", "#include <halves.h>\nint add(int a, int b) { return half(2 * (a + b)); }")
        .perfect();
}

#[test]
fn a_change_to_any_provided_file_is_not_hidden_by_the_cache() {
    let files = [("part.py", "PART = 3\n"), ("rest.txt", "4")];
    let program = "from part import PART\nprint(PART + int(open('rest.txt').read()))";
    let assignment = providing(adder("python", GIVEN), &files).with("class/ada/a.py", program);
    let root = assignment.folder.path();
    for (name, text, score) in
        [("rest.txt", "4", 10), ("rest.txt", "5", 0), ("part.py", "PART = 2", 10)]
    {
        support::write(&root.join("given"), name, text);
        fairmark().current_dir(root).args(["grade", "class", "--out", "out"]).output().unwrap();
        let results = support::read_json(&root.join("out/results.json"));
        assert_eq!(results["submissions"][0]["score"].as_f64(), Some(f64::from(score)), "{name}");
    }
}
