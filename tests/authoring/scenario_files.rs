//! Reading `.scenario` files.

use crate::{Assignment, assert_has};

pub const COUNTER: &str = "class Counter:
    def __init__(self, start=0):
        if start < 0:
            raise ValueError('negative')
        self.count = start
    def add(self, n):
        self.count += n
    def value(self):
        return self.count
    def show(self):
        print('count:')
        print(' ', self.count)
";

pub fn counting(scenarios: &str) -> Assignment {
    let files = [("reference/work.py", COUNTER), ("a.scenario", scenarios)];
    Assignment::new("", "cases = \"a.scenario\"", &files)
}

#[test]
fn a_malformed_file_gets_its_line_and_cause() {
    let assignment = counting("");
    for (text, line, cause) in [
        ("", 1, "the file has no cases"),
        ("import os\nCase: a\n> f()", 3, "a step comes before the first case"),
        (" case: a\n > f()\ncase: b\n> f()\nreturns 1", 2, "is indented"),
        ("case:\n> f()", 1, "the case has no name"),
        ("case: a\n\ncase: b\n> f()", 1, "the case has no steps"),
        ("case: a\n> f()\ncase: a\n> g()", 3, "the case on line 1 has the same name"),
        ("case: a\nreturns 1", 2, "no step comes before this line"),
        ("case: a\n>\nreturns 1", 2, "the step has no code"),
        ("case: a\n>f()", 2, "put a space after"),
        ("case: a\n>>> f()", 2, "one `>`"),
        ("case: a\n> f()\nretruns 1", 3, "did you mean `returns`?"),
        ("case: a\n> f()\nraises ValueError", 3, "did you mean `throws`?"),
        ("case: a\n> f()\n  returns 1", 3, "remove the blanks"),
        ("case: a\n> f()\nreturns\u{a0}1", 3, "no-break"),
        ("case: a\n> f()\nreturns 1\nthrows E", 4, "already has `returns`, on line 3"),
        ("case: a\n> f()\nreturns 1\n. g()", 4, "no code here to continue"),
        ("case: a\n> f()\nthrows ValueError: bad", 3, "no message"),
        ("case: a\n> f()\nthrows", 3, "`throws` has no name"),
        ("case: a\nhint: look\n> f()", 2, "hint = ..."),
        ("case: a\n> f()\nseeds = 0", 3, "from 1 to 1000"),
        ("case: a\nseeds = 2\n> f()\nseeds = 3", 4, "already has `seeds`"),
        ("case: a\n> f()\ndraws = [0.5, 6]", 3, "not 6"),
        ("case: a\n> f()\nfiles = { a = { from = \"gone\" } }", 3, "gone: No such file"),
        ("import os\n\ncase: a\n> f()\ncase: b\n> g()", 4, "fairmark bless"),
    ] {
        assignment.write("a.scenario", text);
        assert_has(&assignment.run("check reference", 2), &[&format!("a.scenario:{line}:"), cause]);
    }
}

#[test]
fn a_value_in_a_languages_own_spelling_is_told_the_right_one() {
    let assignment = counting("");
    for (value, cause) in [
        ("", "fairmark bless"),
        ("True", "write true or false"),
        ("#t", "write true or false"),
        ("[1, None]", "{ null = true }"),
        ("null", "{ null = true }"),
        ("(1, 2)", "{ tuple = [1, 2] }"),
        ("{'a': 1}", "{ map = [[key, value]] }"),
        ("'leaf", "{ symbol = \"name\" }"),
        ("Some(3)", "without `Some`"),
        ("hello", "put text in quotes"),
        ("100L", "no suffix"),
        ("3;", "leave out the `;`"),
        ("= 3", "leave out the `=`"),
        ("'\\n'", "double quotation marks"),
        ("“a”", "straight quotation marks"),
        ("2026-01-02", "put text in quotes"),
        ("123456789012345678901234567890", "{ int = "),
        ("{ oneof = [1] }", "did you mean `one_of`?"),
    ] {
        assignment.write("a.scenario", format!("case: a\n> f()\nreturns {value}\n"));
        assert_has(&assignment.run("check reference", 2), &["a.scenario:3:", cause]);
    }
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let text = "import math\n\ncase: adds\n> c = Counter(1)\n> for n in [1, 2]:\n.     c.add(n)\n\
                > [c.value(), 'é', math.pi, 1]\nreturns [4.0, 'é', { between = [3, 4] }, 1] # why\n\
                > c.show()\nprints count:\nprints   4\n\ncase: refuses\n> Counter(-1)\n\
                throws [\"KeyError\", \"ValueError\"]\n";
    let assignment = counting(text);
    let plain = assignment.run("check reference --format json", 0);
    let windows = format!("\u{feff}{}", text.replace('\n', " \t\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [wide, windows.into_bytes(), text.trim_end().replace('\n', "\r").into_bytes()] {
        assignment.write("a.scenario", saved);
        assert_eq!(assignment.run("check reference --format json", 0), plain);
    }
    assert_eq!(assignment.mark(&COUNTER.replace("+= n", "-= n"))["score"], 5);
}

#[test]
fn a_case_takes_the_keys_of_a_case_file() {
    let assignment = counting(
        "import random\n\ncase: rolls\ndraws = [0.99]\nhint = \"Six sides.\"\n> roll()\nreturns 6\n\
         case: stays in range\nseeds = 40\n> roll()\nreturns { between = [1, 6] }\n\
         case: copies\nfiles = { \"a.txt\" = { from = \"given.txt\" } }\n\
         writes = { \"b.txt\" = \"ab\\n\" }\n> copy()\n",
    );
    assignment.write("given.txt", "ab\r\n");
    let right = "import random, shutil\ndef roll(): return random.randint(1, 6)\n\
                 def copy(): shutil.copy('a.txt', 'b.txt')\n";
    assert_eq!(assignment.mark(right)["score"], 10);
    let wrong = assignment.mark(&right.replace("1, 6", "1, 9").replace("b.txt", "c.txt"));
    assert_eq!(wrong["score"], 0);
    assert_has(&wrong.to_string(), &["Six sides.", "did not write b.txt"]);
}

#[test]
fn each_language_needs_a_file_that_it_can_run() {
    let assignment = counting("case: a\n> f()\nreturns 1\n");
    assignment.replace("rubric.toml", "[\"python\"]", "[\"python\", \"c\"]");
    assert_has(&assignment.run("check reference", 2), &["rubric.toml:", "the rubric has several"]);
    assignment.replace("rubric.toml", "\"a.scenario\"", "{ python = \"a.scenario\" }");
    assert_has(&assignment.run("check reference", 2), &["no scenarios for c"]);
    assignment.replace("rubric.toml", " }", ", c = \"c.scenario\" }");
    for (text, cause) in [
        ("case: a\n> f()\nthrows E", "c has no exceptions"),
        ("case: a\n> f();\nreturns 1", "it is a statement"),
    ] {
        assignment.write("c.scenario", text);
        assert_has(&assignment.run("check reference", 2), &["c.scenario:3:", cause]);
    }
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let assignment = counting("");
    let many: String = (0..1001).map(|n| format!("case: {n}\n> f()\nreturns 1\n")).collect();
    for (text, cause) in [
        (many, "at most 1000 cases"),
        (format!("case: a\n{}", "> f()\n".repeat(501)), "at most 500 steps"),
        (format!("case: a\n> f()\nreturns {}", "[".repeat(100_000)), "a.scenario:3:"),
        ("#\n".repeat(3 << 20), "the limit is 4 MB"),
    ] {
        assignment.write("a.scenario", text);
        assert_has(&assignment.run("check reference", 2), &[cause]);
    }
}

#[test]
fn a_case_that_awaits_bless_is_warned_of() {
    let assignment =
        counting("case: a\n> Counter().value()\nreturns 0\ncase: b\n> Counter(1).value()\n");
    assert_has(&assignment.run("check reference", 0), &["a.scenario:5: the case states no result"]);
    assignment.run("bless", 0);
    assert!(!assignment.run("check reference", 0).contains("warning"));
}

#[test]
fn a_step_that_stops_the_reference_too_costs_no_student() {
    let sound = "case: a\n> Counter(2).value()\nreturns 2\n";
    for step in ["Counter().total()", "Counter(1, 2)", "Counter(("] {
        let assignment = counting(&format!("{sound}case: b\n> {step}\nreturns 0\n"));
        assignment.write("class/ann/work.py", COUNTER);
        for (command, code) in [("check class/ann", 2), ("grade class --out out", 3)] {
            assert_has(&assignment.run(command, code), &["a.scenario:5: the reference cannot"]);
        }
    }
    let assignment = counting(sound);
    assignment.write("work/work.py", COUNTER.replace("def value", "def total"));
    assert_has(&assignment.run("check work", 1), &["0 / 10"]);
}
