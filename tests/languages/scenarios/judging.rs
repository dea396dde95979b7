//! How scenarios are judged and told of, which no language has a say in.

use crate::{Assignment, support};

const SHAPES: &str = "case: a square\n> s = Square(2)\n> s.area()\nreturns 4\n> s.show()\nprints Side: 2\n\n\
    case: a larger one\n> s = Square(5)\n> s.show()\nprints Side: 5\n> s.area()\nreturns 25\n\n\
    case: a line\n> Line().area()\nreturns 0\n\n\
    case: no such side\n> Square(-1)\nthrows ValueError\n";
const SOLUTION: &str = "class Square:
    def __init__(self, side):
        if side < 0: raise ValueError(side)
        self.side = side
    def area(self): return self.side ** 2
    def show(self): print('Side:', self.side)
class Line:
    def area(self): return 0
";

fn shapes(groups: &str) -> Assignment {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 8\nlanguages = ['python']\nreference = 'reference'\n\
         limits = {{ cpu = 0.5 }}\n[[problem]]\nid = 'p'\npoints = 8\n{groups}"
    );
    let files = [("rubric.toml", &*rubric), ("s.scenario", SHAPES), ("reference/a.py", SOLUTION)];
    Assignment { folder: support::folder(&files) }
}

const VISIBLE: &str = "group = [{ id = 'g', points = 8, cases = 's.scenario' }]";

#[test]
fn a_label_written_another_way_is_a_doubt_only_if_the_rest_is_right() {
    let restyled = SOLUTION.replace("'Side:'", "'The side is'");
    let marked = shapes(VISIBLE).mark("a.py", &restyled).scores(4.0).flags(1).says("presentation");
    assert_eq!(marked.0["suggested"].as_f64(), Some(8.0));
    let also_wrong = shapes(VISIBLE).mark("a.py", restyled.replace("** 2", "* 2")).scores(4.0);
    assert_eq!(also_wrong.0["suggested"].as_f64(), Some(6.0));
}

#[test]
fn a_name_that_is_misspelt_in_one_class_alone_is_mended_there() {
    let code = SOLUTION.replace("def area(self): return 0", "def aera(self): return 0");
    let marked = shapes(VISIBLE).mark("a.py", code).scores(6.0).flags(1);
    let marked = marked.says("a.py:8 defines aera, but the name must be area.");
    assert_eq!(marked.0["suggested"].as_f64(), Some(8.0));
}

#[test]
fn hangs_in_a_row_leave_no_later_case_unrun() {
    let hang = "case: slow N\n> Square(1).show()\nprints Side: 1\n\n";
    let cases: String = ["1", "2", "3", "4"].map(|n| hang.replace('N', n)).concat();
    let assignment = shapes(VISIBLE).with("s.scenario", &(cases + SHAPES));
    let slow =
        "def show(self):\n        if self.side == 1: sum(i for i in range(300_000_000))\n       ";
    assignment.mark("a.py", SOLUTION.replace("def show(self):", slow)).scores(4.0);
}

#[test]
fn failures_in_different_methods_are_each_shown() {
    let code = SOLUTION.replace("** 2", "* 2").replace("raise ValueError(side)", "pass");
    let marked = shapes(VISIBLE).mark("a.py", code).scores(4.0);
    marked.says("returned 10, expected 25").says("expected it to throw ValueError");
}

#[test]
fn a_known_mistake_gets_its_hint_and_another_does_not() {
    let hint = "hint = [{ solution = 'doubled', message = 'Square it.' }]";
    let doubled = SOLUTION.replace("** 2", "* 2");
    let assignment = shapes(&format!("{VISIBLE}\n{hint}")).with("doubled/a.py", &doubled);
    assignment.mark("a.py", &doubled).says("Square it.");
    let other = assignment.mark("a.py", SOLUTION.replace("** 2", "+ 2")).scores(6.0);
    assert!(!other.0.to_string().contains("Square it."));
}

#[test]
fn a_student_learns_nothing_of_a_hidden_scenario() {
    let groups = "group = [{ id = 'g', points = 4, cases = 's.scenario' }, \
        { id = 'h', points = 4, cases = 'h.scenario', hidden = true }]";
    let hidden = "case: marked name\n> Square(7654321).grow()\nreturns 1\n\n\
        case: marked too\n> Square(7654321).show()\nprints Side 7654321\n";
    let assignment = shapes(groups).with("h.scenario", hidden);
    let code = SOLUTION.replace("class Line", "    def gorw(self): return 1\nclass Line");
    let assignment = assignment.with("reference/a.py", &code.replace("gorw", "grow"));
    let marked = assignment.mark("a.py", code).scores(4.0).says("near-miss");
    let shown = marked.0.to_string();
    assert!(["7654321", "marked", "grow"].iter().all(|word| !shown.contains(word)), "{shown}");
}

#[test]
fn a_regrade_builds_again_once_a_declaration_is_to_throw() {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 8\nlanguages = ['java']\n[[problem]]\nid = 'p'\npoints = 8\n{VISIBLE}"
    );
    let code =
        "class Box { Box(int n) { if (n < 0) throw new Error(); } int size() { return 1; } }";
    let course = support::folder(&[("rubric.toml", &rubric), ("class/a/Box.java", code)]);
    for (throws, score) in [("", 0.0), ("throws Error\n", 8.0)] {
        let steps = format!(
            "case: a\n> Box b = new Box(-1);\n{throws}> {{ Box b = new Box(1); }}\n> new Box(1).size()\nreturns 1"
        );
        support::write(course.path(), "s.scenario", steps);
        let mut grade = support::fairmark();
        grade.current_dir(course.path()).args(["grade", "class", "--out", "out"]).output().unwrap();
        let results = support::read_json(&course.path().join("out/results.json"));
        assert_eq!(results["submissions"][0]["score"].as_f64(), Some(score));
    }
}

/// Visible code searches all that it can read beneath the temporary folder.
#[test]
fn a_compiled_hidden_scenario_cannot_be_read_from_a_visible_one() {
    let command = "grep -rqs 'mark[e]d7654321' /tmp";
    let java = format!(
        "class Box {{ static int open(String s) throws Exception {{ \
         return new ProcessBuilder(\"sh\", \"-c\", \"{command}\").start().waitFor() == 0 ? 1 : 0; }} }}"
    );
    let c = format!(
        "#include <stdlib.h>\nint open_box(char *s) {{ return system(\"{command}\") == 0; }}"
    );
    for (language, file, code, call) in
        [("java", "Box.java", java, "Box.open"), ("c", "box.c", c, "open_box")]
    {
        let rubric = format!(
            "format = 1\ntitle = 'T'\ntotal = 8\nlanguages = ['{language}']\n[[problem]]\nid = 'p'\npoints = 8\n\
             group = [{{ id = 'h', points = 4, cases = 'h.scenario', hidden = true }}, \
             {{ id = 'g', points = 4, cases = 's.scenario' }}]"
        );
        let hidden = format!("case: a\n> {call}(\"marked7654321\")\nreturns {{ anything = true }}");
        let visible = format!("case: a\n> {call}(\"\")\nreturns 0");
        let files = [("rubric.toml", &*rubric), ("h.scenario", &hidden), ("s.scenario", &visible)];
        Assignment { folder: support::folder(&files) }.mark(file, code).scores(8.0);
    }
}

#[test]
fn cases_that_end_alike_each_show_their_own_steps() {
    let cases = "case: first\n> one()\nreturns 1\ncase: second\n> two()\nreturns 2\n";
    let assignment = Assignment::of_scenarios("python", "", cases)
        .with("work/a.py", "def one(): exit(1)\ndef two(): exit(2)");
    let mut check = support::fairmark();
    let report = check.current_dir(assignment.folder.path()).args(["check", "work"]).output();
    let report = String::from_utf8(report.unwrap().stdout).unwrap();
    assert!(report.contains("first:") && report.contains("second:"), "{report}");
}

#[test]
fn a_typing_slip_or_a_stub_does_not_pass_for_a_refusal() {
    let python = |name: &str, body: &str| {
        let cases = format!("case: a\n> pay(-1)\nthrows {name}\n");
        Assignment::of_scenarios("python", "", &cases).mark("a.py", format!("def pay(n): {body}"))
    };
    python("Exception", "raise ValueError(n)").perfect();
    python("Exception", "raise Exeption(n)").scores(0.0).says("NameError");
    python("true", "raise NotImplementedError").scores(0.0);
    python("NotImplementedError", "raise NotImplementedError").perfect();
    python("NameError", "x += 1").perfect();
    let rust = Assignment::of_scenarios("rust", "", "case: a\n> pay(-1)\nthrows panic\n");
    rust.mark("a.rs", "fn pay(n: i32) { assert!(n > 0) }").perfect();
    rust.mark("a.rs", "fn pay(n: i32) { todo!() }").scores(0.0);
}

#[test]
fn the_story_says_which_earlier_steps_threw() {
    let cases = "case: a\n> half(2)\n> half(0)\nthrows ZeroDivisionError\n> half(1)\nreturns 1\n";
    let marked =
        Assignment::of_scenarios("python", "", cases).mark("a.py", "def half(n): return 2 / n");
    marked.scores(0.0).says("Step 2 threw, as it should.");
}

#[test]
fn a_map_may_be_written_as_a_table() {
    let cases = "case: a\n> counts()\nreturns { a = 1, b = [2] }\n> dict(cat=1, dog=2)\nreturns { cat = 1, dog = 2 }\n";
    let counting = Assignment::of_scenarios("python", "", cases);
    counting.mark("a.py", "def counts(): return {'b': [2], 'a': 1}").perfect();
    counting.mark("a.py", "def counts(): return {'a': 1}").scores(0.0);
}
