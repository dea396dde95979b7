use crate::{assert_outcomes, assignment, marked, outcome, support, text_report};

const JAVA: &str = "import java.util.List;
public class A {
    static int triangle(int n) {
        int[] sums = new int[n + 2];
        for (int i = 1; i <= n; i++) { // (
            sums[i] = (sums[i - 1] + i) * 1;
        }
        if (n < 0) {
            return List.of(n).size();
        }
        return sums[n];
    }

    static void other() {
    }
}
";
const C: &str = "#include <stdbool.h>
int triangle(int n) {
    int sums[9] = {0};
    bool goes_on = true;
    for (int i = 1; i <= n && goes_on; i++) {
        sums[i] = (sums[i - 1] + i) * 1;
    }
    return sums[n];
}
";
const PYTHON: &str = "import math
def triangle(n):
    sums = [0]
    for i in range(1, n + 1):  # (
        sums.append(sums[i - 1] + i)
    if n < 0:
        return None
    else:
        return math.floor(sums[n])
";
const RUST: &str = "use std::collections::HashMap;
fn triangle(n: i32) -> i32 {
    let mut sums = HashMap::from([(0, 0)]);
    for i in 1..=n {
        sums.insert(i, sums[&(i - 1)] + i);
    }
    sums[&n]
}
";
const RACKET: &str = "#lang racket
(define (triangle n)
  (cond [(= n 0) 0]
        [else (if (> n 0)
                  (+ n (triangle (- n 1)))
                  0)]))

(define (other n) n)
";

/// Takes each of the marks out of the code in turn, and then the import.
fn assert_each_slip_is_mended(file: &str, code: &str, marks: &str, import: Option<&str>) {
    let assignment = assignment("", "");
    assert_eq!(outcome(&marked(assignment.path(), file, code)), "10");
    let places = code.char_indices().filter(|(_, mark)| marks.contains(*mark));
    let mut slips: Vec<String> =
        places.map(|(at, _)| [&code[..at], &code[at + 1..]].concat()).collect();
    slips.extend(import.map(|import| code.replace(import, "")));
    let rows: Vec<_> = slips.iter().map(|slip| (file, slip.as_str(), "0; slip 10")).collect();
    assert_outcomes(&assignment, &rows);
}

#[test]
fn any_one_missing_mark_or_import_in_java() {
    assert_each_slip_is_mended("A.java", JAVA, ";)]}{", Some("import java.util.List;"));
}

#[test]
fn any_one_missing_mark_or_import_in_c() {
    assert_each_slip_is_mended("a.c", C, ";)]}{", Some("#include <stdbool.h>"));
}

#[test]
fn any_one_missing_mark_or_import_in_python() {
    assert_each_slip_is_mended("a.py", PYTHON, ":)]", Some("import math\n"));
}

#[test]
fn any_one_missing_mark_or_import_in_rust() {
    assert_each_slip_is_mended("a.rs", RUST, ";)}", Some("use std::collections::HashMap;"));
}

#[test]
fn any_one_missing_bracket_in_racket() {
    let code = RACKET.replace("(define (other n) n)", "");
    assert_each_slip_is_mended("a.rkt", &code, ")]", None);
    let unclosed = RACKET.replace("0)]))", "0)])");
    assert_outcomes(&assignment("", ""), &[("a.rkt", &unclosed, "0; slip 10")]);
}

#[test]
fn what_is_more_than_one_slip_or_would_earn_nothing_is_not_flagged() {
    #[rustfmt::skip]
    assert_outcomes(&assignment("", ""), &[
        ("a.c", "int triangle(int n) {\n    int sum = n * (n + 1) / 2\n    return sum\n}\n", "0"),
        ("a.c", "int triangle(int n) {\n    return -1\n}\n", "0"),
        ("A.java", "class A { static int triangle(int n) {\n if (n >= 0) return n * (n + 1) / 2;\n} }", "0"),
        ("A.java", "class A { static int triangle(int n) { return Maths.sum(n); } }", "0"),
        ("a.py", "def triangle(n):\n    return total\n", "0"),
    ]);
}

#[test]
fn the_report_names_the_mark_its_line_and_the_score() {
    let report = text_report(assignment("", "").path(), "a.c", &C.replace("true;", "true"));
    assert!(report.contains("a.c:4 lacks `;`") && report.contains("10 / 10"), "{report}");
}

#[test]
fn a_slip_may_hide_a_near_miss() {
    let problem =
        marked(assignment("", "").path(), "a.c", "int tri(int n) { return n * (n + 1) / 2 }\n");
    assert_eq!(outcome(&problem), "0; slip 0; near-miss 10");
    assert_eq!(problem["suggested"], 10);
}

#[test]
fn a_slip_in_a_whole_program_or_in_its_header() {
    let rubric = "format = 1\ntitle = 'T'\ntotal = 1\nlanguages = ['c', 'rust', 'racket']\n\
        [[problem]]\nid = 'p'\npoints = 1\n[[problem.group]]\nid = 'g'\npoints = 1\ncases = 'c'";
    let assignment = support::folder(&[("rubric.toml", rubric), ("c/a.in", ""), ("c/a.out", "7")]);
    let main = "#include <stdio.h>\n#include \"t.h\"\nint main(void) { puts(\"7\"); }\n";
    for files in [
        &[("main.c", main), ("t.h", "int unused(int n)\n")][..],
        &[("a.rkt", "#lang racket\r\n(define (f)\r\n  (+ 3 4)\r\n(displayln (f))\r\n")],
        &[("main.rs", "//! Seven.\nfn main() { println!(\"{}\", cmp::max(1, 7)); }\n")],
    ] {
        let work = support::folder(files);
        let report = support::check(work.path(), &assignment.path().join("rubric.toml"));
        assert_eq!(outcome(&report["problems"][0]), "0; slip 1", "{report}");
    }
}
