use crate::{BANK, Course, PYTEST, UNITTEST, assert_has, support};

const MISTAKEN: &str = "def test_mistaken():\n    assert interest(50) == 6\n\
    @pytest.mark.skip\ndef test_later():\n    assert False\n";

fn unpacked(course: &Course, recipient: &str) -> Course {
    course.run(&format!("pack --for {recipient} --out pack.zip"), 0);
    unzipped(course)
}

fn unzipped(course: &Course) -> Course {
    let zip = std::fs::File::open(course.0.path().join("pack.zip")).unwrap();
    let folder = support::folder(&[]);
    zip::ZipArchive::new(zip).unwrap().extract(folder.path()).unwrap();
    Course(folder)
}

#[test]
fn only_the_tests_that_the_reference_passes_count_and_bless_records_them() {
    let course = Course::bank(&format!("{PYTEST}{MISTAKEN}"), "");
    course.mark(&[("bank.py", BANK)]).perfect().says("Not counted: 1 test");
    assert_has(course.run("audit", 1), "the reference fails 1 test");
    course.run("bless --check", 1);
    assert_has(course.run("bless", 0), "not counted, since on the reference test_mistaken failed");
    course.run("bless --check", 0);
    assert_has(course.read("blessed/p.g.toml"), "test_bank.py::test_deposit[7]");

    std::fs::remove_dir_all(course.0.path().join("solution")).unwrap();
    course.mark_bank("// 10", "// 5").scores(8.0);
}

#[test]
fn the_record_of_an_older_suite_is_not_used() {
    let course = Course::bank(PYTEST, "");
    course.run("bless", 0);
    let course = course.with("test_bank.py", PYTEST.replace('\n', "\r\n"));
    course.run("bless --check", 0);
    let course = course.with("test_bank.py", PYTEST.replace("test_tenth", "test_a_tenth"));
    assert_has(course.run("check solution", 0), "is of an older suite");
}

#[test]
fn a_suite_that_the_reference_cannot_run_is_the_rubrics_mistake() {
    for (suite, cause) in [
        (format!("{PYTEST}\ndef broken(:\n"), "test_bank.py"),
        (format!("import absent_library\nabsent_library.start()\n{PYTEST}"), "absent_library"),
        ("def test_it():\n    assert False\n".to_owned(), "passes no test"),
    ] {
        assert_has(Course::bank(&suite, "").run("check solution", 2), cause);
    }
    assert_has(
        Course::bank(PYTEST, "seeds = 3").run("check solution", 2),
        "`seeds` cannot go with",
    );
}

#[test]
fn with_no_reference_the_submissions_own_run_says_which_tests_there_are() {
    let course = Course::bank(PYTEST, "").with_rubric_changed("reference = 'solution'", "");
    assert_has(course.run("check solution", 0), "with no `reference`");
    course.mark_bank("// 10", "// 5").scores(8.0);
    course.mark_bank("def interest", "def other").scores(8.0);
    course.mark(&[("bank.py", "def broken(:\n")]).scores(0.0);
}

#[test]
fn audit_tries_mutants_on_a_suite() {
    let printed = Course::bank(UNITTEST, "").run("audit", 0);
    assert_has(&printed, "earns 10 of 10");
    assert_has(&printed, "passes every test");
}

#[test]
fn a_students_pack_has_the_visible_suite_and_needs_no_reference() {
    let groups = "group = [{ id = 'g', points = 5, suite = ['t/test_bank.py', 't/conftest.py'] }, \
        { id = 'h', points = 3, suite = ['t/test_more.py', 't/conftest.py'], hidden = true }, \
        { id = 's', points = 2, module = 'test_mine', student_tests = { right = 'solution', wrong = 'bug' } }]";
    let hidden = "from bank import interest\ndef test_marker():\n    assert interest(90) == 9\n";
    let course =
        Course::new("python", groups, &[("t/test_more.py", hidden), ("t/conftest.py", "")])
            .with("t/test_bank.py", format!("{PYTEST}{MISTAKEN}"))
            .with("solution/bank.py", BANK)
            .with("solution/test_mine.py", hidden)
            .with("bug/bank.py", BANK.replace("// 10", "// 5"));
    let pack = unpacked(&course, "students");
    for entry in walkdir::WalkDir::new(pack.0.path()).into_iter().flatten() {
        let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
        assert!(!text.contains("marker") && !text.contains("def interest"), "{entry:?}");
    }
    pack.mark_bank("// 10", "// 5").scores(4.0);

    let pack = unpacked(&course, "gradescope");
    assert_has(pack.read("setup.sh"), "python3-pytest");
    pack.run("check assignment/solution --rubric assignment/rubric.toml", 0);

    let course = course.with_rubric_changed("t/test_more.py", "t/test_bank.py");
    let printed = course.run("pack --for students --out pack.zip", 2);
    assert_has(&printed, "a visible group has its files");
    assert_has(&printed, "part of the hidden group `h`");
}

#[test]
fn a_regrade_runs_no_test_again() {
    let course = Course::bank(UNITTEST, "").with("class/a/bank.py", BANK.replace("// 10", "// 5"));
    course.run("bless", 0);
    let runs = [(); 2].map(|()| {
        course.run("grade class --out out", 0);
        (
            support::read_json(&course.0.path().join("out/run.json"))["cases_run"] == 0,
            course.read("out/results.json"),
        )
    });
    assert_eq!((runs[0].0, runs[1].0), (false, true));
    assert_eq!(runs[0].1, runs[1].1);
}

#[test]
fn init_writes_a_rubric_round_a_suite() {
    let conftest = "import pytest\n@pytest.fixture\ndef fifty():\n    return 50\n";
    let suite = PYTEST.replace("(self):", "(self, fifty):").replace("(50)", "(fifty)");
    let files = [("tests/test_bank.py", &*suite), ("tests/conftest.py", conftest), ("bank.py", "")];
    let course = Course(support::folder(&files));
    assert_has(course.run("init --from-tests tests/test_bank.py", 0), "Add reference");
    assert_has(course.run("init --from-tests tests/test_bank.py", 2), "would replace");

    let course = course.with("solution/bank.py", BANK);
    assert_has(course.run("init --from-tests tests/test_bank.py graded", 0), "passes 5 tests");
    course.run("check solution --rubric graded/rubric.toml", 0);
    course.run("bless --check --rubric graded/rubric.toml", 0);
    course.run("check bank.py --rubric graded/rubric.toml", 1);
}

#[test]
fn doctor_fails_only_for_a_framework_that_the_rubric_needs() {
    let group = "group = [{ id = 'g', points = 10, suite = 'SumTest.java' }]";
    let junit = Course::new("java", group, &[("SumTest.java", "import org.junit.Test;\n")]);
    for (course, code, row) in
        [(Course::bank(PYTEST, ""), 0, "no    JUnit 4"), (junit, 2, "FAIL  JUnit 4")]
    {
        let mut command = support::fairmark();
        let output =
            command.current_dir(course.0.path()).arg("doctor").env("FAIRMARK_JARS", "none");
        let output = output.assert().code(code).get_output().stdout.clone();
        assert_has(String::from_utf8_lossy(&output), row);
        assert_has(String::from_utf8_lossy(&output), "ok    pytest");
    }
}

#[test]
fn a_recorded_test_that_the_reference_now_fails_costs_no_student() {
    let course = Course::bank(PYTEST, "").with("work/bank.py", BANK.replace("// 10", "// 5"));
    course.run("bless", 0);
    course.run("check work", 1);
    let course = course.with("solution/bank.py", BANK.replace("// 10", "// 2"));
    assert_has(course.run("check work", 2), "the reference fails a test that counts");
    assert_has(course.run("audit", 1), "test_tenth failed");
}

#[test]
fn a_pack_has_the_files_that_a_linter_names() {
    let rule = "require = [{ rule = 'lint', run = 'pycodestyle --config={rubric}/../style.cfg {sources}', deduct = 2 }]";
    let course =
        Course::new("python", rule, &[("style.cfg", "[pycodestyle]\nmax-line-length = 20\n")]);
    let rubric = course.read("rubric.toml").replace("reference = 'solution'", "");
    let course = course.with("week/rubric.toml", rubric);
    course.run("pack --for students --out pack.zip --rubric week/rubric.toml", 0);
    unzipped(&course).mark(&[("a.py", "print('one long line of it')\n")]).scores(8.0);
}
