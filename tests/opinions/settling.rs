use crate::{assert_outcomes, assignment, marked, outcome, support, text_report};
use tempfile::TempDir;

const MISNAMED: &str = "def triangel(n):\n    return sum(range(n + 1))\n";

/// Two cases of a program that prints the greeting of a name.
fn greeting(settle: &str, group: &str) -> TempDir {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 10\nlanguages = ['python']\nsettle = {{ {settle} }}\n\
         [[problem]]\nid = 'p'\npoints = 10\n[[problem.group]]\nid = 'g'\npoints = 10\ncases = 'cases'\n{group}"
    );
    support::folder(&[
        ("rubric.toml", &rubric),
        ("cases/a.in", "Ada\n"),
        ("cases/a.out", "Hello, Ada\n"),
        ("cases/b.in", "Bo\n"),
        ("cases/b.out", "Hello, Bo\n"),
    ])
}

#[test]
fn a_number_is_taken_off_the_suggested_score_but_never_below_the_automatic_one() {
    for (answer, expected) in [
        ("'accept'", "0; (near-miss)"),
        ("0", "10; (near-miss -0)"),
        ("1.5", "8.5; (near-miss -1.5)"),
        ("12", "0; (near-miss)"),
    ] {
        let assignment = assignment(&format!("settle = {{ near-miss = {answer} }}"), "");
        assert_outcomes(&assignment, &[("a.py", MISNAMED, expected)]);
    }
}

#[test]
fn a_problems_answer_goes_before_the_rubrics_and_the_rest_are_inherited() {
    let assignment =
        assignment("settle = { near-miss = 1, slip = 2 }", "settle = { near-miss = 3 }");
    let both = MISNAMED.replace(':', "");
    let rows =
        [("a.py", MISNAMED, "7; (near-miss -3)"), ("a.py", &both, "5; (slip -2); (near-miss -3)")];
    assert_outcomes(&assignment, &rows);
}

#[test]
fn the_report_says_which_happened_and_shows_the_copys_own_failures() {
    let partly_right = "def triangel(n):\n    return n\n";
    let report =
        text_report(assignment("settle = { near-miss = 1 }", "").path(), "a.py", partly_right);
    for words in
        ["3 / 10", "the name must be triangle", "takes off 1", "triangle(3) returned 3, expected 6"]
    {
        assert!(report.contains(words), "{words}\n{report}");
    }
    let report =
        text_report(assignment("settle = { near-miss = 'accept' }", "").path(), "a.py", MISNAMED);
    assert!(report.contains("score as it is") && !report.contains("person"), "{report}");
}

#[test]
fn a_copys_own_doubts_still_reach_a_person_unless_the_loss_stands() {
    let code = "def triangel(n, seen=[]):\n    seen += range(n + 1)\n    return sum(seen)\n";
    for (settle, expected) in [
        ("", "0; near-miss 10; second-call"),
        ("near-miss = 1", "9; second-call; (near-miss -1)"),
        ("near-miss = 'accept'", "0; (near-miss)"),
    ] {
        assert_outcomes(
            &assignment(&format!("settle = {{ {settle} }}"), ""),
            &[("a.py", code, expected)],
        );
    }
}

#[test]
fn presentation_is_suggested_and_settled_with_extra_prompts() {
    let (lower, prompting) = ("print('hello,', input())", "print('Hello,', input('Name: '))");
    let open = [("a.py", lower, "0; presentation 10"), ("a.py", prompting, "0; extra-prompts 10")];
    assert_outcomes(&greeting("", ""), &open);
    let settled =
        [("a.py", lower, "9; (presentation -1)"), ("a.py", prompting, "9; (extra-prompts -1)")];
    assert_outcomes(&greeting("presentation = 1", ""), &settled);
    let apart = greeting("presentation = 1, extra-prompts = 'accept'", "");
    assert_outcomes(&apart, &[("a.py", prompting, "0; (extra-prompts)")]);
}

#[test]
fn a_slip_with_other_presentation_suggests_each_step() {
    let problem = marked(greeting("", "").path(), "a.py", "print('hello,', input()");
    assert_eq!(outcome(&problem), "0; slip 0; presentation 10");
    assert_eq!(problem["suggested"], 10);
    assert_outcomes(
        &greeting("slip = 1, presentation = 2", ""),
        &[("a.py", "print('hello,', input()", "7; (slip -1); (presentation -2)")],
    );
}

#[test]
fn the_groups_less_the_costs_add_up_to_the_score() {
    let adds_up = |problem: serde_json::Value, earned: f64, score: f64| {
        let sum = |list: &str, key: &str| -> f64 {
            problem[list].as_array().unwrap().iter().filter_map(|own| own[key].as_f64()).sum()
        };
        let found = (sum("groups", "score"), sum("settled", "cost"), problem["score"].as_f64());
        assert_eq!(found, (earned, earned - score, Some(score)), "{problem}");
    };
    let both = "print('hello,', input()";
    for group in ["", "hidden = true"] {
        adds_up(
            marked(greeting("slip = 1, presentation = 2", group).path(), "a.py", both),
            10.,
            7.,
        );
    }
    let two_ways = "n = input()\nprint('hello,' if n == 'Bo' else 'Name: Hello,', n)";
    adds_up(marked(greeting("presentation = 2", "").path(), "a.py", two_ways), 10., 8.);
    let report = text_report(greeting("presentation = 2", "").path(), "a.py", two_ways);
    assert!(report.contains("this earns 10 / 10"), "{report}");
    assert_eq!(report.matches("  -2  ").count(), 1, "{report}");
}

#[test]
fn nobody_is_asked_where_forgiving_would_change_nothing() {
    let code = "name = input()\nprint('hello, Ada' if name == 'Ada' else 'Who?')";
    assert_outcomes(&greeting("", "scoring = 'all'"), &[("a.py", code, "0")]);
}

#[test]
fn slow_needs_a_third_of_the_cases_to_finish() {
    let finishing = |most| {
        format!(
            "def triangle(n):\n    for _ in range(10**8 * (n > {most})): pass\n    return sum(range(n + 1))\n"
        )
    };
    let limits = "limits = { cpu = 0.1 }";
    assert_outcomes(
        &assignment("", limits),
        &[("a.py", &finishing(0), "2"), ("a.py", &finishing(1), "4; slow 10")],
    );
    let accepted = assignment("settle = { slow = 'accept' }", limits);
    assert_outcomes(&accepted, &[("a.py", &finishing(1), "4; (slow)")]);
}

#[test]
fn a_flag_on_the_whole_submission_can_be_accepted() {
    let work = support::folder(&[("a.py", "def triangle(n): return sum(range(n + 1))")]);
    let report = |top| support::check(work.path(), &assignment(top, "").path().join("rubric.toml"));
    assert_eq!(report("names = 2")["status"], "review");
    let settled = report("names = 2\nsettle = { names = 'accept' }");
    assert_eq!(
        (&settled["status"], &settled["settled"][0]["rule"]),
        (&"graded".into(), &"names".into())
    );
}

#[test]
fn an_answer_that_could_not_be_honoured_is_refused() {
    for (top, problem, words) in [
        ("settle = { near_miss = 1 }", "", "did you mean `near-miss`"),
        ("settle = { slow = 'ignore' }", "", "expected \"accept\""),
        ("settle = { slip = -1 }", "", "points must be from 0"),
        ("settle = { recursion = 1 }", "", "suggests no score"),
        ("settle = { undecided = 'accept' }", "", "leaves no score"),
        ("", "settle = { names = 'accept' }", "top of the rubric"),
    ] {
        let assignment = assignment(top, problem);
        let output = support::fairmark()
            .current_dir(assignment.path())
            .args(["check", "."])
            .output()
            .unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && error.contains(words), "{words}\n{error}");
    }
}

#[test]
fn a_students_pack_settles_as_the_rubric_does() {
    let assignment = assignment("settle = { near-miss = 1 }", "settle = { slip = 2 }");
    let mut pack = support::fairmark();
    pack.current_dir(assignment.path()).args(["pack", "--for", "students", "--out", "p.zip"]);
    pack.assert().success();
    let unpacked = TempDir::new().unwrap();
    let zip = std::fs::File::open(assignment.path().join("p.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(unpacked.path()).unwrap();
    assert_outcomes(
        &unpacked,
        &[("a.py", &MISNAMED.replace(':', ""), "7; (slip -2); (near-miss -1)")],
    );
}

#[test]
fn a_reference_that_needs_forgiving_fails_its_audit() {
    let assignment = assignment("reference = 'reference'\nsettle = { near-miss = 0 }", "");
    support::write(assignment.path(), "reference/a.py", MISNAMED);
    let output = support::fairmark().current_dir(assignment.path()).arg("audit").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("the name must be triangle"), "{report}");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn what_is_forgiven_does_not_hide_a_wrong_answer() {
    let doubling = |settle: &str, code: &str| {
        let folder = greeting(settle, "");
        for (name, n) in [("a", 1), ("b", 2), ("c", 3), ("d", 40)] {
            support::write(folder.path(), &format!("cases/{name}.in"), format!("{n}\n"));
            support::write(
                folder.path(),
                &format!("cases/{name}.out"),
                format!("Number: {}\n", 2 * n),
            );
        }
        text_report(folder.path(), "a.py", code)
    };
    let right = doubling("presentation = 0", "print(2 * int(input('Say one? ')))");
    assert!(right.contains("4 of 4") && !right.contains("FAIL"), "{right}");
    for settle in ["presentation = 0", "presentation = 1", ""] {
        let wrong = doubling(settle, "print(2 * int(input('Say one? ')) % 50)");
        assert!(wrong.contains("- Number: 80"), "{wrong}");
        assert_eq!(wrong.contains("- Number: 2\n"), settle != "presentation = 0", "{wrong}");
    }
}
