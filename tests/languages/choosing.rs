//! Which of a submission's files is graded, and when that is in doubt.

use crate::{Assignment, adder, triangle};

const CPP: &str = "[language.cpp]\nextensions = ['cpp', 'h']\n\
    build = 'g++ -o {out} {sources}'\nrun = '{out}'";
const SHELL: &str = "[language.shell]\nextensions = ['sh']\nrun = ['sh', '{main}']";
const PRINTS_SEVEN: &str = "int printf(const char *, ...);\nint main() { printf(\"7\\n\"); }";

#[test]
fn a_broken_draft_with_a_worse_name_is_no_rival() {
    for (language, ending, code) in [
        ("java", "java", "class Sums { static int triangle(int n) { return n * (n + 1) / 2; } }"),
        ("python", "py", "def triangle(n):\n    return n * (n + 1) // 2\n"),
        ("c", "c", "int triangle(int n) { return n * (n + 1) / 2; }"),
        ("rust", "rs", "fn triangle(n: i32) -> i32 { n * (n + 1) / 2 }"),
        ("racket", "rkt", "#lang racket/base\n(define (triangle n) (/ (* n (+ n 1)) 2))"),
    ] {
        let triangle = triangle(language, "module = 'Sums'");
        let (name, second) = (format!("Sums.{ending}"), format!("Sums (1).{ending}"));
        let (broken, other) = (code.replace("1)", "("), code.replace("1)", "2)"));
        let files = [(&*name, code), ("Sums", &broken), (&second, &broken)];
        triangle.mark_all(&files).perfect();
        triangle.mark_all(&[(&name, code), (&second, &other)]).scores(10.0).flags(1);
        triangle.mark_all(&[(&name, &broken), (&second, code)]).says("could also be meant");
    }
}

#[test]
fn a_students_own_tests_are_not_the_program() {
    let python = "def add(a, b):\n    return a + b\nif __name__ == '__main__':\n    print(7)\n";
    let java = "class Adder { static int add() { return 7; }\n\
        public static void main(String[] a) { System.out.println(add()); } }";
    let java_test = "class AdderTest { public static void main(String[] a) { Adder.add(); } }";
    for module in ["", "module = 'Adder'"] {
        for test in ["test_adder.py", "tests/check.py", "adder.test.py"] {
            let tests = (test, "import adder\nprint('ok')\nassert adder.add(1, 1) == 2");
            adder("python", module).mark_all(&[("adder.py", python), tests]).perfect();
        }
        let starts_it = ("test_adder.py", "import subprocess\nprint('ok')");
        adder("python", module).mark_all(&[("main.py", python), starts_it]).perfect();
        let files = [("Adder.java", java), ("AdderTest.java", java_test)];
        adder("java", module).mark_all(&files).perfect();
        let files = [
            ("adder.c", "int add(int a, int b) { return a + b; }"),
            ("adder_test.c", "int main() { add(1, 1); }"),
            ("the_program.c", "int main() { printf(\"%d\\n\", add(3, 4)); }"),
        ];
        adder("c", module).mark_all(&files).perfect();
        let files = [
            ("adder.rs", "pub fn add() -> i32 { 7 }\nfn main() { println!(\"{}\", add()); }"),
            ("adder_tests.rs", "mod adder;\nfn main() { assert_eq!(adder::add(), 7); }"),
        ];
        adder("rust", module).mark_all(&files).perfect();
        let files = [
            ("adder.rkt", "#lang racket/base\n(displayln 7)"),
            ("adder-test.rkt", "#lang racket/base\n(require \"adder.rkt\")\n(displayln 'ok)"),
        ];
        adder("racket", module).mark_all(&files).perfect();
    }
}

#[test]
fn a_program_may_be_called_test() {
    let program = ("test.py", "import util\nprint(util.SEVEN)");
    adder("python", "").mark_all(&[program, ("util.py", "SEVEN = 7")]).perfect();
    let runs_too = ("util.py", "import random\nrandom.seed(1)\nSEVEN = 7");
    adder("python", "").mark_all(&[program, runs_too]).says("could also be meant");
    let wanted = ("util_test.py", program.1);
    adder("python", "module = 'UtilTest'").mark_all(&[wanted, runs_too]).perfect();
}

#[test]
fn a_helpers_main_starts_the_program() {
    let driver =
        "#include \"list.h\"\n#include <stdio.h>\nint main() { printf(\"%d\\n\", size()); }";
    let (header, body) = ("int size();", "#include \"list.h\"\nint size() { return 7; }");
    let own_main = "#include \"list.h\"\nint main() { size(); }";
    for module in ["", "module = 'list'"] {
        let cpp = adder("cpp", &format!("{module}\nhelpers = 'drive.cpp'\n{CPP}"));
        let files = [
            ("list.h", header),
            ("list.cpp", body),
            ("list_tests.cpp", own_main),
            ("main.cpp", own_main),
        ];
        cpp.with("drive.cpp", driver).mark_all(&files).perfect();
        let c = adder("c", &format!("{module}\nhelpers = 'drive.c'")).with("drive.c", driver);
        c.mark_all(&[("list.h", header), ("list.c", body), ("demo.c", own_main)]).perfect();
        c.mark_all(&[("list.h", header), ("list.c", &format!("{body}\nint main() {{}}"))])
            .perfect();
    }
}

#[test]
fn a_name_may_have_dots() {
    let includes = "#include \"jdoe.one.h\"\n#include \"jdoe.two.h\"\n#include <stdio.h>\n\
        int main() { printf(\"%d\\n\", THREE + four()); }";
    for (assignment, ending) in [(adder("c", ""), "c"), (adder("cpp", CPP), "cpp")] {
        let files = [
            (&*format!("jdoe.hw3.{ending}"), includes),
            ("jdoe.one.h", "#define THREE 3"),
            ("jdoe.two.h", "int four();"),
            (&*format!("jdoe.two.{ending}"), "int four() { return 4; }"),
        ];
        assignment.mark_all(&files).perfect();
    }
    let java =
        "public class Part2 { public static void main(String[] a) { System.out.println(7); } }";
    for (language, more, ending, code) in [
        ("c", "", "c", PRINTS_SEVEN),
        ("java", "", "java", java),
        ("python", "", "py", "print(7)"),
        ("python", "", "txt", "print(7)"),
        ("rust", "", "rs", "fn main() { println!(\"7\"); }"),
        ("racket", "", "rkt", "#lang racket/base\n(displayln 7)"),
        ("shell", SHELL, "sh", "echo 7"),
    ] {
        let other = code.replace('7', "8").replace("Part2", "Part1");
        let names = [1, 2].map(|part| format!("j.doe.part{part}.{ending}"));
        let assignment: Assignment = adder(language, &format!("module = 'Part2'\n{more}"));
        assignment.mark_all(&[(&names[0], &other), (&names[1], code)]).perfect();
    }
}
