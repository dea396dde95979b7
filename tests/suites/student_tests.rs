use crate::{BANK, Course, PYTEST, UNITTEST, assert_has};

const INTEREST_ONLY: &str =
    "from bank import interest\ndef test_tenth():\n    assert interest(50) == 5\n";

fn course(wrong: &str) -> Course {
    let problem = format!(
        "module = 'test_bank'\n\
         group = [{{ id = 'g', points = 10, student_tests = {{ right = 'solution', wrong = {wrong} }} }}]"
    );
    let marked = format!("{BANK}# the-solutions-marker\n");
    Course::new("python", &problem, &[("solution/bank.py", &marked)])
        .with("bugs/a/bank.py", marked.replace("// 10", "// 5"))
        .with("bugs/b/bank.py", marked.replace("append(amount)", "append(1)"))
        .with("bugs/c.py", marked.replace("<= 0", "< 0"))
        .with("bugs/d/bank.py", marked.replace("sum(self.entries)", "sum(1 for _ in range(10**9))"))
}

fn with_four_bugs() -> Course {
    course("['bugs/a', 'bugs/b', 'bugs/c.py', 'bugs/d']")
}

#[test]
fn each_wrong_solution_that_is_caught_earns_its_share() {
    let course = with_four_bugs();
    for tests in [PYTEST, UNITTEST] {
        course.mark(&[("test_bank.py", tests)]).perfect();
    }
    let marked = course.mark(&[("test_bank.py", INTEREST_ONLY)]).scores(2.5).flags(&[]);
    marked.says("miss 3 of the 4 wrong solutions");
    course.mark(&[("test_bank.py", "def test_nothing():\n    pass\n")]).scores(0.0).flags(&[]);
    course.mark(&[("test_bank.py", "'''\n>>> interest(50)\n5\n'''\n")]).scores(2.5);
}

#[test]
fn the_students_own_solution_is_set_aside() {
    let (course, wrong) = (with_four_bugs(), BANK.replace("// 10", "// 3"));
    course.mark(&[("test_bank.py", PYTEST), ("bank.py", &wrong)]).perfect();
    let renamed = PYTEST.replace("from bank", "from my_bank");
    course.mark(&[("test_bank.py", &renamed), ("my_bank.py", &wrong)]).perfect();
    let pasted = PYTEST.replace("from bank import Account, interest", &wrong);
    course.mark(&[("test_bank.py", &pasted)]).perfect();
}

#[test]
fn a_test_that_fails_on_right_code_is_named_and_catches_nothing() {
    let tests = format!("{INTEREST_ONLY}def test_always_fails():\n    assert interest(1) == 99\n");
    let marked = with_four_bugs().mark(&[("test_bank.py", &tests)]).scores(2.5);
    marked.says("1 test fails on a right solution").says("test_always_fails (test_bank.py:4)");
}

#[test]
fn nothing_that_the_tests_read_of_a_solution_is_shown() {
    let read = "import bank, pytest\ntext = open(bank.__file__).read()[-23:]\n";
    for leak in [
        "def test_it():\n    assert False, text\n",
        "@pytest.mark.parametrize('x', [text])\ndef test_it(x):\n    assert False\n",
        "globals()['test_' + text] = lambda: 1 / 0\ndef test_it(): assert True\n",
        "def test_it(): assert True\nraise SyntaxError(text, (__file__, 1, 1, text))\n",
        "def test_it(): assert True\nraise ValueError(text)\n",
    ] {
        let marked = with_four_bugs().mark(&[("test_bank.py", &format!("{read}{leak}"))]);
        marked.scores(0.0).never_says("marker");
    }
}

#[test]
fn tests_that_cannot_run_are_told_apart() {
    let course = with_four_bugs();
    let broken = "from bank import *\ndef test_it(:\n    assert True\n";
    course.mark(&[("test_bank.py", broken)]).scores(0.0).says("test_bank.py:2 does not compile");
    let loose = "from bank import *\nassert interest(50) == 5\n";
    course.mark(&[("test_bank.py", loose)]).scores(0.0).flags(&["left-out"]);
    course.mark(&[("notes.txt", "later")]).scores(0.0).says("test_bank");
}

#[test]
fn mutants_count_only_if_the_courses_own_tests_catch_them() {
    let course = course("'mutants'");
    course.mark(&[("test_bank.py", INTEREST_ONLY)]).flags(&["undecided"]);
    let course = course.with("solution/test_bank.py", UNITTEST);
    course.mark(&[("test_bank.py", UNITTEST)]).perfect();
    let marked = course.mark(&[("test_bank.py", INTEREST_ONLY)]).flags(&[]);
    assert!((0.1..5.0).contains(&marked.0["score"].as_f64().unwrap()), "{:#}", marked.0);
}

#[test]
fn a_mistake_among_the_solutions_is_the_rubrics() {
    assert_has(
        course("['solution']").run("check solution", 2),
        "is the same as the right solution",
    );
    assert_has(course("['bugs/e']").run("check solution", 2), "bugs/e");
    let course = course("['bugs/e']")
        .with("bugs/e/bank.py", "def interest(:\n")
        .with("work/test_bank.py", PYTEST);
    assert_has(course.run("check work", 2), "wrong solution 1 does not compile");
}
