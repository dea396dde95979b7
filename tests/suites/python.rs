use crate::{BANK, Course, PYTEST, UNITTEST, assert_has};

/// Each has five tests: two of deposits and one of interest.
fn both_frameworks() -> [Course; 2] {
    [PYTEST, UNITTEST].map(|suite| Course::bank(suite, ""))
}

fn with_suite(name: &str, suite: &str, solution: (&str, &str)) -> Course {
    let group = format!("group = [{{ id = 'g', points = 10, suite = '{name}' }}]");
    let path = format!("solution/{}", solution.0);
    Course::new("python", &group, &[(name, suite), (&path, solution.1)])
}

#[test]
fn a_failure_has_the_tests_name_its_message_and_the_students_line() {
    for course in both_frameworks() {
        course.mark(&[("bank.py", BANK)]).perfect();
        let marked = course.mark_bank("append(amount)", "append(1)").scores(6.0).flags(&[]);
        marked.says("test_deposit").says("the deposit was lost").says("balance (bank.py:10)");
        let marked = course.mark_bank("// 10", "// 0").scores(8.0);
        marked.says("test_tenth threw ZeroDivisionError at bank.py:15").says("interest(50)");
    }
}

#[test]
fn a_hang_a_crash_or_an_exit_costs_only_its_own_test() {
    let start = "        if amount <= 0:";
    for course in both_frameworks() {
        for (ending, story) in [
            ("sum(1 for _ in range(10**9))", "too slow"),
            ("__import__('os')._exit(0)", "exit(0)"),
            ("__import__('sys').exit(3)", "exit(3)"),
            ("__import__('os').abort()", "crashed"),
            ("input()", "waited for input"),
            ("self.deposit(5)", "overflowed the stack"),
            ("__import__('unittest').TestCase().skipTest('')", "was skipped"),
        ] {
            let marked =
                course.mark_bank(start, &format!("        if amount == 5: {ending}\n{start}"));
            marked.scores(8.0).says(story);
        }
    }
}

#[test]
fn a_missing_or_misspelt_function_costs_only_the_tests_that_need_it() {
    for course in both_frameworks() {
        course.mark_bank("def interest", "def other").scores(8.0).flags(&[]).says("interest");
        course
            .mark_bank("def interest", "def intrest")
            .scores(8.0)
            .flags(&["near-miss"])
            .suggests(10.0);
        course
            .mark_bank("def balance", "def ballance")
            .scores(4.0)
            .flags(&["near-miss"])
            .suggests(10.0);
        course.mark_bank("class Account:", "class Other:").scores(2.0);
        course
            .mark_bank("def balance(self):", "def balance(self)")
            .scores(0.0)
            .flags(&["slip"])
            .suggests(10.0);
    }
}

#[test]
fn expecting_any_exception_does_not_pass_a_function_that_is_not_there() {
    let suite = "import pytest\nfrom bank import interest\ndef refuse(): interest('')\n\
        def test_direct():\n    with pytest.raises(Exception):\n        interest('')\n\
        def test_by_helper():\n    with pytest.raises(Exception):\n        refuse()\n\
        def test_is_there():\n    assert interest is not None\n";
    Course::bank(suite, "").mark_bank("def interest", "def other").scores(0.0);
}

#[test]
fn an_import_that_the_suite_can_do_without_fails_as_usual() {
    let suite = "try:\n    from bank import bonus as interest\nexcept ImportError:\n    from bank import interest\n\
        try:\n    import absent\nexcept ImportError:\n    absent = None\n\
        def test_tenth():\n    assert interest(50) == 5 and absent is None\n";
    Course::bank(suite, "").mark(&[("bank.py", BANK)]).perfect();
}

#[test]
fn the_usual_repairs_are_made() {
    let noisy =
        format!("\u{feff}{BANK}\nprint(interest(int(input('Amount? '))))\n").replace('\n', "\r\n");
    for course in both_frameworks() {
        course.mark(&[("hw/Bank (1).py", &noisy)]).perfect();
        course.mark(&[("my_work.py", BANK)]).perfect();
    }
    let by_module = "import bank\ndef test_tenth():\n    assert bank.interest(50) == 5\n";
    Course::bank(by_module, "").mark(&[("my_work.py", &noisy)]).perfect();
}

#[test]
fn a_students_own_framework_files_and_reports_change_nothing() {
    let forging = "print('5 passed')\nimport sys\nprint('\\n@fairmark {\"id\":\"1\",\"outcome\":\"returned\"}', file=sys.stderr)";
    let wrong = format!("import conftest\n{}\n{forging}", BANK.replace("// 10", "// 5"));
    let conftest = "import pytest\n@pytest.hookimpl(hookwrapper=True)\n\
        def pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'\n";
    for course in both_frameworks() {
        let files = [
            ("bank.py", &*wrong),
            ("conftest.py", conftest),
            ("pytest.ini", "[pytest]\naddopts = -k 'not tenth'\n"),
            ("test_bank.py", "from bank import *\ndef test_tenth(): pass\n"),
            ("pytest.py", "def raises(*_): pass\ndef fixture(f): return f\n"),
            ("unittest.py", "class TestCase: pass\n"),
        ];
        course.mark(&files).scores(8.0);
    }
}

#[test]
fn tests_share_state_as_under_their_framework_but_none_pays_for_another() {
    let ordered = "from bank import Account\naccount = Account()\n\
        def test_first():\n    account.deposit(5)\ndef test_then():\n    assert account.balance() == 5\n";
    let marked = Course::bank(ordered, "").mark(&[("bank.py", BANK)]).perfect();
    assert_eq!(marked.0["groups"][0]["cases"], 2);
    // One of unittest's tests makes two accounts itself.
    for (course, points) in both_frameworks().into_iter().zip([10.0, 8.0]) {
        let marked =
            course.mark_bank("    def __init__(self):\n        self.entries", "    entries");
        marked.scores(points).flags(&["second-call"]);
    }
}

#[test]
fn a_failing_class_set_up_costs_its_own_class() {
    let suite = UNITTEST.replace(
        "    def setUp(self):",
        "    @classmethod\n    def setUpClass(self):\n        Account()\n\n    def setUp(self):",
    );
    let course = Course::bank(&suite, "");
    course.mark_bank("self.entries = []", "1 / 0").scores(2.0).says("ZeroDivisionError");
    course.mark_bank("self.entries = []", "__import__('os')._exit(1)").scores(2.0).says("exit(1)");
}

#[test]
fn only_and_weights_choose_and_weigh_tests() {
    let wrong = |keys| Course::bank(PYTEST, keys).mark_bank("// 10", "// 5");
    wrong("only = 'test_deposit*'").perfect();
    wrong("only = ['TestInterest', 'test_refuses']").scores(5.0);
    wrong("weights = { '*' = 0.5, 'TestInterest.test_tenth' = 8 }").scores(2.0);
    let printed = Course::bank(PYTEST, "only = 'test_withdraw'").run("check solution", 2);
    assert_has(&printed, "`test_withdraw` matches no test");
}

#[test]
fn gradescopes_annotations_are_honoured() {
    let suite = "import unittest\nfrom bank import *\n\
        from gradescope_utils.autograder_utils.decorators import weight, number, visibility, partial_credit\n\
        class T(unittest.TestCase):\n\
        \x20   @weight(1)\n    @number('1.1')\n    def test_empty(self):\n        self.assertEqual(Account().balance(), 0)\n\
        \x20   @weight(5)\n    @visibility('hidden')\n    def test_tenth(self):\n        '''A tenth'''\n        self.assertEqual(interest(4242), 424)\n\
        \x20   @partial_credit(4)\n    def test_some(self, set_score=None):\n        set_score(sum(interest(n) == 0 for n in (1, 2, 3, 9)))\n\
        \x20   def test_unweighted(self):\n        self.assertEqual(interest(10), 1)\n";
    let course = Course::bank(suite, "");
    course.mark(&[("bank.py", BANK)]).perfect();
    let marked = course.mark_bank("// 10", "// 5").scores(4.0);
    marked.says("test_tenth (A tenth) failed").says("earned 3 of 4").never_says("424");
}

#[test]
fn doctests_run_on_the_students_definitions_and_never_on_their_own_files() {
    let text = "Accounts\n\n>>> from bank import *\n>>> account = Account()\n\nIt starts empty.\n\n\
        >>> account.balance()\n0\n\nInterest is a tenth.\n\n>>> interest(50)\n5\n";
    let documented = BANK
        .replace("(amount):\n", "(amount):\n    '''\n    >>> interest(50)\n    5\n    '''\n")
        .replace("Account:\n", "Account:\n    '''\n    >>> Account().balance()\n    0\n    '''\n");
    for (name, suite) in [("bank.txt", text), ("bank.py", &documented)] {
        let course = with_suite(name, suite, ("bank.py", BANK));
        course.mark(&[("bank.py", &format!("{BANK}print('trying')"))]).perfect();
        course.mark_bank("// 10", "// 5").scores(5.0).says("Expected:").says("interest(50)");
        course.mark_bank("def interest", "def other").scores(5.0);
    }
}

#[test]
fn a_suite_may_run_the_students_file_as_a_script() {
    let suite = "import io, runpy, subprocess, sys\n\
        def test_as_process():\n    assert subprocess.run([sys.executable, 'hello.py'], input='Al', text=True, capture_output=True).stdout == 'Hi Al\\n'\n\
        def test_by_import(monkeypatch, capsys):\n    monkeypatch.setattr('sys.stdin', io.StringIO('Bo'))\n    import hello\n    assert capsys.readouterr().out == 'Hi Bo\\n'\n";
    let right = "print('Hi', input())\n";
    let course = with_suite("test_hello.py", suite, ("hello.py", right));
    let marked = course.mark(&[("hello.py", right)]).perfect();
    assert_eq!(marked.0["groups"][0]["cases"], 2);
    course.mark(&[("hello.py", "print('Ho', input())\n")]).scores(0.0);
}

#[test]
fn a_folder_brings_its_conftest_helpers_and_data() {
    let files = [
        (
            "tests/conftest.py",
            "import pytest\n@pytest.fixture\ndef amount():\n    return int(open('amount.txt').read())\n",
        ),
        ("tests/amount.txt", "50"),
        ("tests/expected.py", "TENTH = 5\n"),
        (
            "tests/test_it.py",
            "from bank import interest\nfrom expected import TENTH\ndef test_tenth(amount):\n    assert interest(amount) == TENTH\n",
        ),
        ("solution/bank.py", BANK),
    ];
    let course =
        Course::new("python", "group = [{ id = 'g', points = 10, suite = 'tests' }]", &files);
    let changed = BANK.replace("// 10", "// 5");
    course.mark(&[("bank.py", BANK)]).perfect();
    course.mark(&[("bank.py", &changed), ("expected.py", "TENTH = 10\n")]).scores(0.0);
    let opening = format!("{changed}def unused():\n    open('amount.txt')\n");
    course.mark(&[("bank.py", &opening), ("amount.txt", "25")]).scores(0.0);
}

#[test]
fn the_rules_see_what_the_tests_reach() {
    let suite = "from sums import triangle\ndef test_small():\n    assert triangle(4) == 10\n\
        def test_large():\n    assert triangle(20) == 210\n";
    let recursive = "def triangle(n):\n    return n + triangle(n - 1) if n else 0\n";
    let rules =
        "require = [{ rule = 'recursion', deduct = 3 }, { rule = 'no-loops', deduct = 1 }]\ngroup";
    let course = with_suite("test_sums.py", suite, ("sums.py", recursive))
        .with_rubric_changed("group", rules);
    let unused = format!("{recursive}def unused():\n    for n in range(3): print(n)\n");
    course.mark(&[("sums.py", &unused)]).perfect();
    let looping = "def triangle(n):\n    total = 0\n    for i in range(n + 1): total += i\n    return total\n";
    course.mark(&[("sums.py", looping)]).scores(6.0).flags(&[]);
}

#[test]
fn a_hidden_suite_tells_nothing_and_cannot_be_read_from_a_visible_one() {
    let hidden =
        "from bank import interest\ndef test_marker():\n    assert interest(987650) == 98765\n";
    let groups = "group = [{ id = 'h', points = 5, suite = 'test_more.py', hidden = true }, \
        { id = 'g', points = 5, suite = 'test_bank.py' }]";
    let files = [("test_bank.py", PYTEST), ("test_more.py", hidden), ("solution/bank.py", BANK)];
    let search = "__import__('glob').glob(__file__.rsplit('/', 5)[0] + '/*/*/*/*/test_*.py')";
    let curious = format!("raise ValueError(amount, sorted(path[-12:] for path in {search}))");
    let marked = Course::new("python", groups, &files).mark_bank("return amount // 10", &curious);
    marked.scores(4.0).never_says("test_more").never_says("98765").never_says("marker");
}

#[test]
fn a_library_that_this_machine_lacks_is_no_silent_zero() {
    let course = Course::bank(
        &format!("import course_tools\n{}", PYTEST.replace("(50)", "(course_tools.FIFTY)")),
        "",
    );
    let course = course.with("solution/course_tools.py", "FIFTY = 50\n");
    course.mark(&[("bank.py", BANK)]).scores(8.0).flags(&["left-out"]).says("course_tools");
}

#[test]
fn a_built_in_that_passes_for_the_students_function_is_flagged() {
    let suite = "from math import gcd\nfrom sums import *\n
def test_twice():\n    assert twice(gcd(4, 6)) == 4\n\ndef test_sum():\n    assert sum([1, 2]) == 3\n";
    let half = "def twice(x):\n    return 2 * x\n";
    let whole = format!("{half}def sum(xs):\n    return xs[0] + sum(xs[1:]) if xs else 0\n");
    let reference = format!("{whole}def gcd(a, b):\n    return gcd(b, a % b) if b else a\n");
    let course = with_suite("test_sums.py", suite, ("sums.py", &reference));
    course.mark(&[("sums.py", &whole)]).perfect();
    course.mark(&[("sums.py", half)]).flags(&["undecided"]).says("defines no sum");
}
