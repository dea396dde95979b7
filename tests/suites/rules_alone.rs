//! Problems that have rules and no groups.

use super::lint::{PYCODESTYLE, UNTIDY, linted};
use super::{Course, assert_has, support};

const STARTER: &str = "# Your name here\ndef f():\n    pass\n";
const RIGHT: &str = "def f():\n    return 1\n";

fn style() -> Course {
    linted("python", &format!("{PYCODESTYLE}, each = 1"))
}

/// With a problem that calls `f` of the module `one` besides.
fn beside_a_graded_problem(course: Course) -> Course {
    let graded = "[[problem]]\nid = 'f'\npoints = 5\nmodule = 'one'\nfunction = 'f() -> int'\n\
                  group = [{ id = 'f', points = 5, cases = 'c.toml' }]\n[[problem]]";
    let course = course.with_rubric_changed("[[problem]]", graded);
    let course = course.with_rubric_changed("total = 10", "total = 15\nstarter = 'given'");
    let course = course.with("c.toml", "cases = [{ args = [], returns = 1 }]");
    course.with("given/one.py", STARTER).with("solution/one.py", RIGHT)
}

#[test]
fn work_with_no_code_earns_nothing() {
    let course = style().with_rubric_changed("reference", "starter = 'given'\nreference");
    let course = course.with("given/a.py", STARTER);
    course.mark(&[("notes.md", "Sorry")]).scores(0.0).says("No source file was found");
    course.mark(&[("a.py", "# Sorry\n\n")]).scores(0.0).flags(&[]).says("hold no code");
    for text in [STARTER, &STARTER.replace("Your name here", "Ann").replace('\n', "\r\n")] {
        course.mark(&[("a.py", text)]).scores(0.0).flags(&[]).says("still the starter's");
    }
    course.mark(&[("a.py", RIGHT)]).perfect();
}

#[test]
fn by_itself_it_looks_at_one_version_of_every_file() {
    let files = [
        ("a.py", "a=1\n"),
        ("a (1).py", "a=2\n"),
        ("a_old.py", "a=3\n"),
        ("a.py.bak", "a=4\n"),
        ("deep_copy.py", "b=1\n"),
        ("tools/b.py", "c=1\n"),
    ];
    let marked = style().mark(&files).flags(&["candidates"]).says("a (1).py could also be meant");
    marked.scores(7.0).says("a.py:1").says("deep_copy.py:1").says("tools/b.py:1");
    let course = style().with_rubric_changed("require", "module = 'b'\nrequire");
    course.mark(&files).scores(9.0).says("tools/b.py:1");
}

#[test]
fn beside_other_problems_it_looks_at_what_they_grade() {
    let files = [
        ("mine.py", "import aid\n\n\ndef f( ):\n    return aid.x\n"),
        ("aid.py", "x=1\n"),
        ("scratch.py", UNTIDY),
    ];
    beside_a_graded_problem(style()).mark(&files).scores(8.0).never_says("scratch.py");
    let named = style().with_rubric_changed("require", "module = 'one'\nrequire");
    beside_a_graded_problem(named).mark(&files).scores(8.0);
}

#[test]
fn the_rules_that_read_syntax_work_and_those_that_need_cases_are_refused() {
    let rules = "require = [{ rule = 'no-loops', deduct = 1 }, { rule = 'private-fields', deduct = 2 }, \
                 { rule = 'no-calls', names = ['sort'], deduct = 4 }]";
    let course = Course::new("java", rules, &[]);
    course.mark(&[("A.java", "class A { private int x; int f() { return x; } }")]).perfect();
    let sorting = "class B { void f(int[] a) { java.util.Arrays.sort(a); } }";
    let files =
        [("A.java", "class A { int x; void f() { while (x > 0) x--; } }"), ("B.java", sorting)];
    course.mark(&files).scores(3.0).flags(&[]);
    let course = course.with_rubric_changed("no-loops", "recursion").with("work/A.java", "");
    assert_has(course.run("check work", 2), "`recursion` is judged by watching cases run");
}

#[test]
fn every_command_copes_with_no_groups() {
    let course = beside_a_graded_problem(style()).with("class/ann/one.py", format!("{RIGHT}\n"));
    course.run("bless", 0);
    let audited = course.run("audit", 0);
    assert_has(&audited, "earns 15 of 15");
    assert_has(&audited, "earns 0 of 15");
    course.run("grade class --out out", 0);
    let results = support::read_json(&course.0.path().join("out/results.json"));
    assert_eq!(results["submissions"][0]["score"], 14.0);
    let pages = walkdir::WalkDir::new(course.0.path().join("out")).into_iter().flatten();
    let mut pages = pages.filter_map(|entry| std::fs::read_to_string(entry.path()).ok());
    assert!(pages.any(|page| page.contains("10 &minus; 1 (lint)")));
    assert_has(course.run("check solution --format junit", 0), "<testcase name=\"p\"");
}
