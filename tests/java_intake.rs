//! Java is found by what it declares, and a file's faults cost only the problems that need it.

mod support;

use support::hw3::*;

const FULL: &str = "5, 5, 10";

fn renamed(name: &'static str) -> Vec<Change> {
    vec![file(CATALAN, ""), file(name, reference(CATALAN))]
}

#[test]
fn harmless_differences_cost_nothing_and_are_listed() {
    let quoted = format!("// \u{201c}Catalan\u{201d}\n{}", reference(CATALAN));
    let utf16: Vec<u8> =
        [0xfeff].into_iter().chain(quoted.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let windows =
        [b"// \x93Catalan\x94\r\n", reference(CATALAN).replace('\n', "\r\n").as_bytes()].concat();
    let packaged = format!("package hw3.src; {}", catalan_source("return Steps.c(n);", ""));
    let helper = format!("class Steps {{ static long c(int n) {{ {RECURSIVE} }} }}");
    let results = assert_marks(vec![
        ("lower-case", renamed("catalan.java"), FULL),
        ("lms-suffix", renamed("doe_12_345_Catalan-2.java"), FULL),
        ("txt", renamed("Catalan.java.txt"), FULL),
        ("no-extension", renamed("Catalan"), FULL),
        ("nested", renamed("HW3/src/main/java/Homework.java"), FULL),
        ("utf-16", vec![file(CATALAN, utf16)], FULL),
        ("windows-1252", vec![file(CATALAN, windows)], FULL),
        ("bom", vec![file(CATALAN, format!("\u{feff}{quoted}"))], FULL),
        (
            "one-file",
            vec![
                file(CATALAN, ""),
                file(
                    PIG,
                    format!(
                        "{}\npublic class Catalan {{ public static long c(int n) {{ {RECURSIVE} }} }}",
                        reference(PIG)
                    ),
                ),
            ],
            FULL,
        ),
        ("packages-disagree", vec![file(CATALAN, packaged), file("Steps.java", helper)], FULL),
        (
            "broken-scratch",
            vec![
                file("Scratch.java", "class Scratch { int x = ; }"),
                file("module-info.java", "module hw3 {}"),
            ],
            FULL,
        ),
        (
            "pair \u{eb}, 2 (10:15)",
            vec![
                file("__MACOSX/._Catalan.java", b"\0\x05\x16\x07"),
                file("Catalan.class", b"\xca\xfe"),
            ],
            FULL,
        ),
    ]);
    for result in results {
        assert!(!result["repairs"].as_array().unwrap().is_empty(), "{result}");
    }
}

#[test]
fn other_files_do_not_get_in_the_way() {
    let wrong = catalan_source("return 0;", "");
    let own_helper = "class Util { static int zero() { return 0; } }";
    assert_marks(vec![
        ("backups", vec![file("Catalan.java~", &wrong), file("Catalan.java.bak", &wrong)], FULL),
        (
            "starter-beside-it",
            vec![
                file("Solver.java", reference(TOADS).replace("AndFrogs", "AndFrog")),
                file(
                    TOADS,
                    std::fs::read(support::project("starter/hw3/java").join(TOADS)).unwrap(),
                ),
            ],
            FULL,
        ),
        ("identical-copy", vec![file("copy/Catalan.java", reference(CATALAN))], FULL),
        (
            "variable-named-like-a-broken-class",
            vec![
                catalan(&format!("int Notes = 0; {RECURSIVE}"), ""),
                file("Notes.java", "class Notes { oops }"),
            ],
            FULL,
        ),
        (
            "each-has-a-util",
            vec![
                file(CATALAN, reference(CATALAN) + own_helper),
                file(PIG, reference(PIG) + own_helper),
            ],
            FULL,
        ),
        (
            "not-public",
            vec![file(
                CATALAN,
                format!("class Catalan {{ static long c(long n) {{ {RECURSIVE} }} }}"),
            )],
            FULL,
        ),
    ]);
}

#[test]
fn doubt_about_what_was_meant_is_a_flag() {
    let in_class = |class: &str, header: &str| {
        file(CATALAN, format!("public class {class} {{\n{header} {{ return 1; }} }}"))
    };
    let results = assert_marks(vec![
        (
            "two-candidates",
            vec![file("Catalan (1).java", catalan_source("return 0;", ""))],
            "5 ?candidates, 5, 10",
        ),
        ("not-static", vec![in_class("Catalan", "public long c(int n)")], "0 ?near-miss, 5, 10"),
        (
            "misnamed",
            vec![in_class("Catalan", "public static long catalan(int n)")],
            "0 ?near-miss, 5, 10",
        ),
        (
            "other-types",
            vec![in_class("Catalan", "public static long c(String n)")],
            "0 ?near-miss, 5, 10",
        ),
        (
            "other-class",
            vec![file(CATALAN, reference(CATALAN).replace("class Catalan", "class Catalon"))],
            "5 ?near-miss, 5, 10",
        ),
        (
            "no-main",
            vec![file(TOADS, reference(TOADS).replace("void main(", "void play("))],
            "5, 5, 8 ?no-main",
        ),
        (
            "in-a-document",
            vec![file(CATALAN, ""), file("Catalan.docx", b"PK\0\0")],
            "0, 5, 10 !overlooked-files",
        ),
        ("simply-missing", vec![file(CATALAN, "")], "0, 5, 10"),
    ]);
    let reason =
        |index: usize| results[index]["problems"][0]["flags"][0]["reason"].as_str().unwrap();
    assert_eq!(reason(0), "Catalan.java was graded, but Catalan (1).java could also be meant.");
    assert_eq!(
        reason(1),
        "long c(int) (Catalan.java:2) is not static. It must be static long c(int)."
    );
    assert!(reason(2).contains("is named catalan, not c"));
}

#[test]
fn every_kind_of_statement_survives_the_probes() {
    let body = "long v = 0;
        outer: for (int i = 0; i < 3; i++) { int j = 0; do { if (++j == 2) continue outer; } while (true); }
        switch (n) { case 1: case 2: case 3: v += 0; break; default: }
        switch (n * 1000) { case 5000: case 900000: v += 0; }
        v += switch (\"k\" + n % 2) { case \"k0\" -> 0; default -> { yield 0; } };
        v += switch (Side.values()[n % 2]) { case LEFT, RIGHT -> 0; };
        synchronized (Catalan.class) { while (v > 0) v--; }
        try (Scanner in = new Scanner(\"0\")) { v += in.nextInt(); } finally { v += 0; }
        v += new Pair(n > 3 ? 0 : 0L, new StringBuilder(n > 2 ? \"a\" : \"b\")).left();
        v += new Child(n).zero + (long) half(0.0, 0f, (short) 0);
        for (int wide = 0; wide < 1000; wide += 500) v += 0;
        return v + (n == 0 ? 1 : c(n - 1) * (4L * n - 2) / (n + 1));";
    let members = "enum Side { LEFT, RIGHT } record Pair(long left, Object right) {}
        interface Zero { default int get() { return 0; } }
        static class Parent { Parent(Object o) {} }
        static class Child extends Parent implements Zero { int zero; Child(int n) { super(n > 1 ? new Object() : null); zero = get(); } }
        static double half(double d, float f, short s) { return (d + f + s) / 2; }";
    assert_marks(vec![("all-syntax", vec![catalan(body, members)], FULL)]);
}

#[test]
fn a_class_from_another_lab_does_not_shadow_the_library() {
    let memo = "Map<Integer, Long> m = new HashMap<>(); m.put(n, n == 0 ? 1 : c(n - 1) * (4L * n - 2) / (n + 1)); return Math.abs(m.get(n));";
    assert_marks(vec![
        ("does-not-fit", vec![catalan(memo, ""), file("lab2/Map.java", "class Map {}")], FULL),
        (
            "fits-but-is-wrong",
            vec![
                catalan(memo, ""),
                file("lab1/Math.java", "class Math { static long abs(long n) { return 0; } }"),
            ],
            FULL,
        ),
        ("beside-it", vec![catalan(memo, ""), file("Map.java", "class Map {}")], FULL),
    ]);
}

#[test]
fn no_package_line_costs_anything() {
    let steps = file(
        "util/Steps.java",
        format!(
            "public class Steps {{ public static long f(int n) {{ {} }} }}",
            RECURSIVE.replace("c(", "f(")
        ),
    );
    let using = |opening: &str, call: &str| {
        vec![
            steps.clone(),
            file(
                CATALAN,
                format!("{opening} {}", catalan_source(&format!("return {call}(n);"), "")),
            ),
        ]
    };
    assert_marks(vec![
        ("static-import", using("package hw3; import static hw3.Steps.*;", "f"), FULL),
        (
            "after-a-comment",
            using("/* mine */ package hw3; import hw3.util.Steps;", "Steps.f"),
            FULL,
        ),
        ("not-a-name", using("package hw-3;", "Steps.f"), FULL),
        (
            "reserved",
            vec![file(CATALAN, format!("package java.hw3; {}", reference(CATALAN)))],
            FULL,
        ),
    ]);
}

#[test]
fn the_right_class_is_taken_and_a_rival_is_flagged() {
    let method = format!("static long c(int n) {{ {RECURSIVE} }}");
    let solver = reference(TOADS);
    let all_in_one = format!(
        "{} class Hw3 {{ public static void main(String[] a) {{ ToadsAndFrogsSolver.play(a); }} }}
         class Catalan {{ {method} public static void main(String[] a) {{}} }}",
        solver.replace("void main(", "void play(")
    );
    let no_undo = String::from_utf8(toads("", "if (!wins) { b[i] = me; b[to] = '-'; }").1).unwrap();
    assert_marks(vec![
        (
            "stub-beside-renamed",
            vec![catalan("return 0;", ""), file("Mine.java", format!("class Mine {{ {method} }}"))],
            "0 -recursion ?candidates, 5, 10",
        ),
        (
            "inherited",
            vec![file(CATALAN, format!("class Seq {{ {method} }} class Catalan extends Seq {{}}"))],
            FULL,
        ),
        (
            "in-the-other-class",
            vec![file(CATALAN, format!("class Catalan {{}} class Tester {{ {method} }}"))],
            "0 ?near-miss, 5, 10",
        ),
        (
            "both-spellings",
            vec![file(TOADS, format!("{solver} class ToadsAndFrogSolver {{}}"))],
            "5, 5, 10 ?candidates",
        ),
        ("all-in-one-file", vec![file(CATALAN, ""), file(TOADS, all_in_one)], FULL),
        (
            "misnamed-with-a-main",
            vec![file(TOADS, solver.replace("getWinner", "winner"))],
            "5, 5, 2 ?near-miss",
        ),
        (
            "no-main-and-no-undo",
            vec![file(TOADS, no_undo.replace("void main(", "void play("))],
            "5, 5, 7 ?no-main",
        ),
        ("console", vec![with_main("System.console().readLine(ASK_BOARD);")], "5, 5, 8 ?near-miss"),
    ]);
}
