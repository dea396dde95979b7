//! `fairmark bless` on scenarios.

use crate::scenario_files::{COUNTER, counting};
use crate::{Assignment, assert_has};

#[test]
fn results_are_filled_in_and_the_layout_kept() {
    let before = "import math\n\n# Counting\ncase: adds\n> c = Counter(1)  \n> c.add(2)\n\
                  > c.value()\n# between\n> c.value() * 2\nreturns 5  # stale\n> math.pi\n\
                  returns { between = [3, 4] }\n> c.show() or input()\nreads x\n\n\n\
                  case: refuses\n> Counter(-1)\n> Counter(1).add(1)\nthrows ValueError\n\
                  > Counter().show()\nprints old\n# kept\nprints older\nprints oldest\n\
                  > (None, {'a': 1.5})";
    let after = "import math\n\n# Counting\ncase: adds\n> c = Counter(1)  \n> c.add(2)\n\
                 > c.value()\nreturns 3\n# between\n> c.value() * 2\nreturns 6  # stale\n> math.pi\n\
                 returns { between = [3, 4] }\n> c.show() or input()\nreads x\nprints count:\n\
                 prints   3\nreturns \"x\"\n\n\n\
                 case: refuses\n> Counter(-1)\nthrows ValueError\n> Counter(1).add(1)\n\
                 > Counter().show()\nprints count:\n# kept\nprints   0\n\
                 > (None, {'a': 1.5})\n\
                 returns { tuple = [{ null = true }, { map = [[\"a\", 1.5]] }] }";
    let on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let assignment = counting(&on_windows(before));
    assert_has(&assignment.run("bless --check", 1), &["+returns 3", "2 of 2 cases would change"]);
    assert_eq!(assignment.read("a.scenario"), on_windows(before));
    assignment.run("bless", 0);
    assert_eq!(assignment.read("a.scenario"), on_windows(after));
    assert_has(&assignment.run("bless --check", 0), &["Nothing to change in 2 cases"]);
    assert_eq!(assignment.mark(COUNTER)["score"], 10);
}

#[test]
fn a_step_that_the_reference_trips_over_is_the_authors_error() {
    let assignment = counting("");
    for (step, cause) in [
        ("c.valu()", "valu"),
        ("d.value()", "NameError"),
        ("c.add()", "TypeError"),
        ("c.add(", "SyntaxError"),
        ("input()", "input"),
        ("__import__('os')._exit(3)", "exit"),
    ] {
        let text = format!("case: a\n> c = Counter(2)\n> c.value()\n> {step}\n> c.value()\n");
        assignment.write("a.scenario", &text);
        assert_has(&assignment.run("bless", 2), &["a.scenario:4: ", cause, "Nothing was written"]);
        assert_eq!(assignment.read("a.scenario"), text);
    }
    assignment.write("a.scenario", "case: a\n> Counter().add()\nthrows TypeError\n");
    assignment.run("bless --check", 0);
    assignment.write("a.scenario", "case: a\n> c = Counter()\n> c.add(1)\n");
    assert_has(&assignment.run("bless", 2), &["a.scenario:2: ", "no step of the file gives"]);
}

#[test]
fn what_no_submission_could_match_is_never_written() {
    let assignment = counting("");
    for (step, cause) in [
        ("random.random() < 0.5", "not the same in every run"),
        ("time.time_ns()", "not the same in every run"),
        ("Counter(9).value()\nreturns { one_of = [1, 2] }", "returned 9"),
        ("Counter().add(1)\nreturns 1", "returned nothing"),
    ] {
        let text = format!("import random, time\ncase: a\n> Counter().value()\n> {step}\n");
        assignment.write("a.scenario", &text);
        assert_has(&assignment.run("bless", 1), &["a.scenario:4: ", cause]);
        assert_eq!(assignment.read("a.scenario"), text);
    }
    let text = "import random\ncase: a\ndraws = [0.5]\n> Counter()\n> repr(Counter())\n\
                > print(Counter())\n> random.randrange(10)\n> print(random.random())\n";
    assignment.write("a.scenario", text);
    let notes = [
        "a.scenario:4: the step gives",
        "5: the step gives",
        "6: what the step",
        "8: what the step",
    ];
    assert_has(&assignment.run("bless", 0), &notes);
    assert_eq!(assignment.read("a.scenario"), text.replace("(10)\n", "(10)\nreturns 5\n"));
}

#[test]
fn a_cases_written_files_are_recorded_when_it_asks() {
    let assignment = counting(
        "case: saves\nwrites = {} # all\n> print(7, file=open('a.txt', 'w'), flush=True)\n",
    );
    assignment.run("bless", 0);
    assert_has(&assignment.read("a.scenario"), &["writes = { \"a.txt\" = \"7\\n\" } # all\n"]);
    assignment.replace("a.scenario", "print(7", "print(8");
    assignment.run("bless", 0);
    assert_has(&assignment.read("a.scenario"), &["\"8\\n\""]);
    assignment.run("bless --check", 0);
}

#[test]
fn each_language_is_blessed_by_its_own_reference() {
    let java = "public class Counter {\n  int count;\n  Counter(int start) {\n    if (start < 0) \
                throw new IllegalArgumentException();\n    count = start;\n  }\n  \
                char last() { return (char) ('0' + count); }\n}\n";
    let steps = "# Counters\ncase: a\n> Counter bad = new Counter(-1);\n\
                 > Counter c = new Counter(4);\n> c.last()\n";
    let assignment = Assignment::new(
        "",
        "cases = { python = \"a.scenario\", java = \"j.scenario\" }",
        &[
            ("reference/work.py", COUNTER),
            ("java/Counter.java", java),
            ("a.scenario", "case: a\n> Counter(4).value()\n"),
            ("j.scenario", steps),
        ],
    );
    assignment.replace("rubric.toml", "[\"python\"]", "[\"python\", \"java\"]");
    assignment.replace(
        "rubric.toml",
        "\"reference\"",
        "{ python = \"reference\", java = \"java\" }",
    );
    assignment.run("bless", 0);
    assert_eq!(assignment.read("a.scenario"), "case: a\n> Counter(4).value()\nreturns 4\n");
    let thrown = steps.replace("(-1);\n", "(-1);\nthrows IllegalArgumentException\n");
    assert_eq!(assignment.read("j.scenario"), thrown + "returns { char = \"4\" }\n");
    assignment.replace("j.scenario", "c.last()", "c.first()");
    assert_has(&assignment.run("bless", 2), &["j.scenario:6: ", "first"]);
}
