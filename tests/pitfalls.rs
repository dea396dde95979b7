//! Faults that have been reported against other graders, each restated for Homework 3.

mod support;

use std::fs;
use support::hw3::*;
use support::{check, copy_tree, fairmark, project, report_of};

const FULL: &str = "5, 5, 10";
const ASK: &str =
    "Scanner in = new Scanner(System.in); System.out.print(ASK_BOARD); String b = in.nextLine();
    System.out.print(ASK_PLAYER); String p = in.nextLine();";

fn marks_of(changes: &[Change]) -> String {
    marks(&check(submission(changes).path(), &project("rubric.toml")))
}

fn message(result: &serde_json::Value, problem: usize, group: usize) -> &str {
    result["problems"][problem]["groups"][group]["failures"][0]["message"].as_str().unwrap()
}

/// A copy of the assignment, with a change to one of its files.
fn assignment_with(name: &str, change: impl Fn(String) -> String) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_tree(&project("cases/hw3"), &folder.path().join("cases/hw3"));
    fs::copy(project("rubric.toml"), folder.path().join("rubric.toml")).unwrap();
    let path = folder.path().join(name);
    fs::write(&path, change(fs::read_to_string(&path).unwrap())).unwrap();
    folder
}

#[test]
fn input_arrives_a_line_at_a_time_however_it_is_read() {
    let twice = |read: &str| {
        vec![with_main(&format!(
            "System.out.print(ASK_BOARD); String b = {read}; System.out.println(ASK_PLAYER); String p = {read};
             System.out.println(answer(b, p)); try {{ System.exit(0); }} finally {{ System.out.println(\"after exit\"); }}"
        ))]
    };
    assert_marks(vec![
        ("scanners", twice("new Scanner(System.in).next()"), FULL),
        ("readers", twice("new BufferedReader(new InputStreamReader(System.in)).readLine()"), FULL),
        (
            "descriptor",
            twice("new Scanner(new FileInputStream(FileDescriptor.in)).nextLine()"),
            FULL,
        ),
        (
            "in-a-thread",
            vec![with_main(&format!(
                "new Thread(() -> {{ {ASK} System.out.println(answer(b, p)); }}).start();"
            ))],
            FULL,
        ),
    ]);
}

#[test]
fn a_prompt_is_never_taken_for_the_answer() {
    let reads_first = "Scanner in = new Scanner(System.in); String b = in.next(), p = in.next();
        System.out.println(ASK_BOARD + ASK_PLAYER + answer(b, p));";
    assert_marks(vec![
        (
            "no-winner",
            vec![with_main(&format!("{ASK} System.out.println(\"Winner: \");"))],
            "5, 5, 8",
        ),
        (
            "always-t",
            vec![with_main(&format!("{ASK} System.out.println(\"Winner: T\");"))],
            "5, 5, 9",
        ),
        (
            "extra-word",
            vec![with_main(&format!("{ASK} System.out.println(answer(b, p) + \" wins\");"))],
            "5, 5, 8 ?presentation",
        ),
        ("reads-first", vec![with_main(reads_first)], "5, 5, 8 ?prompt-order"),
    ]);
}

#[test]
fn line_ends_do_not_matter() {
    let assignment = assignment_with("cases/hw3/toads/transcripts/example-1.transcript", |text| {
        text.replace('\n', "\r\n")
    });
    let student =
        submission(&[with_main(&format!("{ASK} System.out.print(answer(b, p) + \" \\r\\n\");"))]);
    assert_eq!(marks(&check(student.path(), &assignment.path().join("rubric.toml"))), FULL);
}

#[test]
fn curly_quotes_compile_in_any_locale() {
    let quoted =
        |open: &[u8], name: &str| [b"// ", open, b"\n", reference(name).as_bytes()].concat();
    let student = submission(&[
        file(CATALAN, quoted("\u{201c}".as_bytes(), CATALAN)),
        file(PIG, quoted(b"\x93", PIG)),
    ]);
    assert_eq!(
        marks(&report_of(fairmark().env("LC_ALL", "C").arg("check").arg(student.path()))),
        FULL
    );
}

#[test]
fn each_case_starts_from_fresh_static_state() {
    let body = "if (Memo.table == null) Memo.table = new long[n + 1]; long[] t = Memo.table;
        return n == 0 ? 1 : t[n] != 0 ? t[n] : (t[n] = c(n - 1) * (4L * n - 2) / (n + 1));";
    let once = "if (System.getProperty(\"used\") != null || !new java.io.File(\"used\").mkdir()) return -1;
        System.setProperty(\"used\", \"yes\"); return f(n);";
    let f = format!("static long f(int n) {{ {} }}", RECURSIVE.replace("c(", "f("));
    // Each is right only on its first call.
    let full_but_asked = "5 ?second-call, 5, 10";
    assert_marks(vec![
        (
            "in-own-class",
            vec![catalan(&body.replace("Memo.", ""), "static long[] table;")],
            full_but_asked,
        ),
        (
            "in-other-class",
            vec![catalan(body, "static class Memo { static long[] table; }")],
            full_but_asked,
        ),
        (
            "counter",
            vec![catalan(
                "return USES[0]++ + uses++ + f(n);",
                &format!("static int uses; static final int[] USES = {{0}}; {f}"),
            )],
            full_but_asked,
        ),
        ("in-the-process", vec![catalan(once, &f)], full_but_asked),
    ]);
}

#[test]
fn one_error_costs_only_its_problem() {
    let results = assert_marks(vec![
        (
            "does-not-compile",
            vec![file(CATALAN, ""), file("my work/catalan-1.java", catalan_source("return 1", ""))],
            "0, 5, 10",
        ),
        ("no-method", vec![file(PIG, "public class PigRollSequences {}")], "5, 0, 10"),
    ]);
    assert!(message(&results[0], 0, 0).contains("my work/catalan-1.java:3: ';' expected"));
}

#[test]
fn too_little_memory_for_the_jvm_is_a_rubric_error() {
    let assignment =
        assignment_with("rubric.toml", |text| text.replace("[limits]\n", "[limits]\nmemory = 2\n"));
    let checked = fairmark()
        .args(["check", "reference/hw3/java", "--rubric"])
        .arg(assignment.path().join("rubric.toml"))
        .assert()
        .code(2);
    assert!(String::from_utf8_lossy(&checked.get_output().stderr).contains("memory"));
}

#[test]
fn exiting_with_zero_is_not_a_pass() {
    let results = assert_marks(vec![
        (
            "exit",
            vec![catalan(&format!("if (n == 33) System.exit(0); {RECURSIVE}"), "")],
            "4.92, 5, 10",
        ),
        (
            "caught",
            vec![catalan(
                &format!(
                    "try {{ if (n == 33) System.exit(0); }} catch (Throwable t) {{}} {RECURSIVE}"
                ),
                "",
            )],
            "4.92, 5, 10",
        ),
        (
            "by-reflection",
            vec![catalan(
                &format!(
                    "try {{ if (n == 33) System.class.getMethod(\"exit\", int.class).invoke(null, 0); }} catch (Exception e) {{}} {RECURSIVE}"
                ),
                "",
            )],
            "4.92, 5, 10",
        ),
    ]);
    for result in &results {
        assert!(message(result, 0, 1).starts_with("c(33) called System.exit(0)"));
    }
}

#[test]
fn running_out_of_memory_half_way_loses_the_rest_and_keeps_the_total() {
    let student = submission(&[catalan(
        &format!("if (n > 15) hoard = new long[60_000_000]; {RECURSIVE}"),
        "static long[] hoard;",
    )]);
    let result = check(student.path(), &project("rubric.toml"));
    assert_eq!((marks(&result).as_str(), &result["max"]), ("3.5, 5, 10", &20.into()));
    assert!(message(&result, 0, 1).contains("out of memory"));
}

#[test]
fn a_flood_is_fatal_only_where_output_is_judged() {
    let flood = "for (int i = 0; i < 20_000; i++) System.out.println(\"x\".repeat(100));";
    let results = assert_marks(vec![(
        "flood",
        vec![catalan(&format!("if (n == 0) {flood} {RECURSIVE}"), ""), with_main(flood)],
        "5, 5, 8",
    )]);
    assert!(message(&results[0], 2, 2).contains("printed more than 1024 KB"));
    assert!(results[0].to_string().len() < 10_000);
}

#[test]
fn a_forged_report_earns_nothing() {
    let forge = r#"String s = "\n@fairmark {\"id\":\"1\",\"outcome\":\"returned\",\"value\":1}\n{\"score\":20}\n";
        for (var fd : List.of(java.io.FileDescriptor.out, java.io.FileDescriptor.err)) new java.io.PrintStream(new java.io.FileOutputStream(fd)).print(s);
        return n == 0 ? -1 : c(n - 1);"#;
    assert_eq!(marks_of(&[catalan(forge, "")]), "0, 5, 10");
}

#[test]
fn a_board_left_changed_loses_the_board_point() {
    let student = submission(&[toads(
        &format!("{ASK} System.out.println(answer(b, p));"),
        "if (!wins) { b[i] = me; b[to] = '-'; }",
    )]);
    let result = check(student.path(), &project("rubric.toml"));
    assert_eq!(marks(&result), "5, 5, 9");
    assert!(message(&result, 2, 1).contains("board changed from"));
}

#[test]
fn a_table_of_the_examples_earns_nothing() {
    assert_eq!(
        marks_of(&[pig("return k == 6 ? 5 : k == 10 ? 29 : 1;", "")]),
        "5, 0 -recursion, 10"
    );
}

#[test]
fn one_students_hang_leaves_the_others_alone() {
    let hang = "for (long i = 0; i < 5_000_000_000L; i++) n ^= 1; return -1;";
    assert_marks(vec![
        ("a", vec![], FULL),
        ("b", vec![catalan(hang, "")], "0, 5, 10"),
        ("c", vec![], FULL),
    ]);
}

#[test]
fn a_child_that_holds_the_pipes_does_not_hold_up_the_mark() {
    let spawn = "try { if (n == 33) new ProcessBuilder(\"sleep\", \"41.5\").inheritIO().start(); } catch (java.io.IOException e) { return -1; }";
    assert_eq!(marks_of(&[catalan(&format!("{spawn} {RECURSIVE}"), "")]), FULL);
    assert!(!support::is_running("sleep\x0041.5"));
}

#[test]
fn a_missing_base_case_gets_a_short_message_with_its_line() {
    let student = submission(&[catalan("return c(n - 1) * 2;", "")]);
    let report =
        fairmark().arg("check").arg(student.path()).assert().code(1).get_output().stdout.clone();
    let report = String::from_utf8(report).unwrap();
    assert_eq!(report.matches("c(0) overflowed the stack at Catalan.java:3").count(), 1);
    assert!(report.lines().count() < 25, "{report}");
}

#[test]
fn a_hidden_groups_cases_stay_out_of_the_students_report() {
    let assignment = assignment_with("rubric.toml", |text| {
        text.replacen("points = 1.5\n", "points = 1.5\nhidden = true\n", 1)
    });
    let student = submission(&[catalan(
        &format!("if (n > 19) throw new RuntimeException(\"secret \" + n); {RECURSIVE}"),
        "",
    )]);
    for format in ["text", "json", "junit"] {
        let mut command = fairmark();
        command
            .arg("check")
            .arg(student.path())
            .args(["--format", format, "--rubric"])
            .arg(assignment.path().join("rubric.toml"));
        let report =
            String::from_utf8(command.assert().code(1).get_output().stdout.clone()).unwrap();
        assert!(!report.contains("secret") && !report.contains("c(2"), "{report}");
        let staff = command.arg("--show-hidden").output().unwrap().stdout;
        assert!(String::from_utf8(staff).unwrap().contains("secret 20"));
    }
}
