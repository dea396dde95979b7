//! `fairmark bless`.

use crate::{Assignment, assert_has};

const DIVIDE: &str = "def tenth(n):\n    return 10 // n\n";

fn dividing(cases: &str) -> Assignment {
    Assignment::of_calls("tenth(n: int) -> int", "inputs.n.range = [1, 9]", DIVIDE, cases)
}

#[test]
fn results_are_filled_in_and_comments_kept() {
    let before = "# Tenths\ncases = [\n  { args = [2] }, # new\n  { args = [5], returns = 3 }, # stale\n  \
                  { args = [0] },\n  { args = [3], returns = { one_of = [3, 4] } } # last\n]\n\n\
                  [generate]\ncount = 3\nseed = 4\n";
    let assignment = dividing(before);
    assert_has(&assignment.run("bless --check", 1), &["+  { args = [2], returns = 5 }, # new"]);
    assert_eq!(assignment.read("cases.toml"), before);

    assignment.run("bless", 0);
    insta::assert_snapshot!(assignment.read("cases.toml"));
    assert_has(&assignment.run("bless --check", 0), &["Nothing to change"]);
    assert_eq!(assignment.mark(DIVIDE)["score"], 10);
}

#[test]
fn inputs_that_were_never_generated_stop_grading() {
    let assignment = dividing("generate.count = 50\n");
    assert_has(&assignment.run("check reference", 2), &["9 of the generated inputs", "bless"]);
    assignment.run("bless", 0);
    assert_eq!(assignment.mark(DIVIDE)["groups"][0]["passed"], 9);
}

#[test]
fn tables_and_line_ends_keep_their_form() {
    let assignment = dividing("[[cases]]\r\nargs = [2] # two\r\n");
    assignment.run("bless", 0);
    assert_eq!(assignment.read("cases.toml"), "[[cases]]\r\nargs = [2] # two\r\nreturns = 5\r\n");
}

#[test]
fn a_function_without_a_result_is_judged_by_its_arguments() {
    let sort = "def order(xs, n):\n    xs.sort()\n";
    let assignment = Assignment::of_calls(
        "order(xs: int[], n: int)",
        "",
        sort,
        "cases = [{ args = [[2, 1], 0] }]",
    );
    assignment.run("bless", 0);
    assert_has(
        &assignment.read("cases.toml"),
        &["{ args = [[2, 1], 0], after = { xs = [1, 2] } }"],
    );
    assert_eq!(assignment.mark("def order(xs, n): pass")["score"], 0);
}

#[test]
fn programs_get_answers_and_transcripts() {
    let groups = "cases = \"t\"\n[[problem.group]]\nid = \"h\"\npoints = 0\ncases = \"more.toml\"";
    let problem =
        "inputs.xs = { items.range = [7, 7], length = [2, 2] }\nstdin = \"{xs.length} {xs}\"";
    let program =
        "import sys\nline = input('Line? ')\nprint(len(line))\nsys.exit(0 if line else 3)\n";
    let assignment = Assignment::new(
        problem,
        groups,
        &[
            ("reference/work.py", program),
            ("t/new.in", "abc\n"),
            ("t/old.in", "ab\n"),
            ("t/old.ans", "stale\n"),
            ("t/talk.v2.transcript", "<<four>>\n"),
            ("more.toml", "generate.count = 1\ncases = [\n  { stdin = \"\\n\" },\n]\n"),
        ],
    );
    assignment.run("bless", 0);
    assert_eq!(assignment.read("t/new.out"), "Line? 3\n");
    assert_eq!(assignment.read("t/old.ans"), "Line? 2\n");
    assert_eq!(assignment.read("t/talk.v2.transcript"), "Line? <<four>>\n4\n");
    assert_has(
        &assignment.read("more.toml"),
        &[
            r#"{ stdin = "\n", stdout = "Line? 0\n", exit_code = 3 },"#,
            r#"{ stdin = "2 7 7\n", stdout = "Line? 5\n" },"#,
        ],
    );
    assignment.run("bless --check", 0);
}

#[test]
fn references_must_agree() {
    let cases = "cases = [{ args = [2] }, { args = [-3] }]";
    let assignment = dividing(cases);
    assignment.write("c/work.c", "int tenth(int n) { return 10 / n; }\n");
    assignment.replace("rubric.toml", "[\"python\"]", "[\"python\", \"c\"]");
    assignment.replace("rubric.toml", "\"reference\"", "{ python = \"reference\", c = \"c\" }");
    assert_has(
        &assignment.run("bless", 1),
        &["case 2", "disagree", "returned -3, expected -4", "Nothing was written"],
    );
    assert_eq!(assignment.read("cases.toml"), cases);
}

#[test]
fn what_cannot_be_written_down_is_left_alone() {
    for (body, case, cause) in [
        ("return __import__('random').randrange(10**6)", "", "random"),
        ("return 'one'", "", "cannot be written as `int`"),
        ("return 5", ", returns = { between = [1, 2] }", "returned 5"),
        ("return xs.pop()", ", unchanged = [\"xs\"]", "to be unchanged"),
        ("return (", "", "work.py"),
        ("raise SystemExit", "", "exit"),
    ] {
        let cases = format!("cases = [{{ args = [[1]]{case} }}]");
        let assignment = Assignment::of_calls(
            "f(xs: int[]) -> int",
            "",
            &format!("def f(xs):\n    {body}\n"),
            &cases,
        );
        assert_has(&assignment.run("bless", 1), &["p/g, case 1", cause]);
        assert_eq!(assignment.read("cases.toml"), cases);
    }
}

#[test]
fn a_missing_reference_is_named() {
    let assignment = dividing("cases = [{ args = [2] }]");
    assignment.replace("rubric.toml", "\"reference\"", "\"gone\"");
    assert_has(&assignment.run("bless", 2), &["gone", "does not exist"]);
}

#[test]
fn the_rubrics_warnings_are_printed() {
    let assignment = dividing("cases = [{ args = [2] }]");
    assert!(!assignment.run("bless --check", 1).contains("warning"));
    assignment.replace("rubric.toml", "inputs", "limits.depth = 1000\ninputs");
    assert_has(&assignment.run("bless", 0), &["warning: the limit `depth` cannot be counted"]);
}
