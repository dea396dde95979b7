//! A flag about code points at the code in question.

use crate::support::{check, folder};

/// Each flag of a problem with these keys, as "rule file:line".
fn places(keys: &str, files: &[(&str, &str)]) -> Vec<String> {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 1\nlanguages = ['python']\n\
         [[problem]]\nid = 'p'\npoints = 1\n{keys}"
    );
    let course = folder(&[&[("rubric.toml", rubric.as_str())], files].concat());
    let report = check(&course.path().join("work"), &course.path().join("rubric.toml"));
    let flags = report["problems"][0]["flags"].as_array().unwrap().iter();
    let told = flags.map(|flag| {
        let at = &flag["at"][0];
        format!("{} {}:{}", flag["rule"], at["file"], at["line"]).replace('"', "")
    });
    told.collect()
}

const GROUP: &str = "group = [{ id = 'g', points = 1, cases = 'cases.toml' }]";

#[test]
fn a_program_is_flagged_where_it_failed_or_else_at_its_main_or_its_top() {
    let cases = ("cases.toml", "cases = [{ stdout = 'Yes' }]");
    for (code, expected) in [
        ("\nprint('Yes')\ninput()\n", "late-error a.py:3"),
        ("\ndef main():\n    print('Yes')\n    exit(3)\nmain()\n", "exit-code a.py:2"),
        ("\nprint('Yes')\nexit(3)\n", "exit-code a.py:1"),
    ] {
        assert_eq!(places(GROUP, &[cases, ("work/a.py", code)]), [expected]);
    }
}

#[test]
fn a_doubt_about_calls_or_the_choice_of_file_is_at_the_function() {
    let keys = format!("function = 'f(n: int) -> string'\n{GROUP}");
    let cases = ("cases.toml", "cases = [{ args = [1], returns = 'Yes' }]");
    let (right, loud) = ("\n\ndef f(n): return 'Yes'\n", "\ndef f(n): return 'YES'\n");
    assert_eq!(places(&keys, &[cases, ("work/a.py", loud)]), ["presentation a.py:2"]);
    assert_eq!(
        places(&keys, &[cases, ("work/a.py", right), ("work/b.py", loud)]),
        ["candidates a.py:3"]
    );
}

#[test]
fn a_scenario_is_flagged_at_the_method_of_its_failing_step() {
    let code = "class Door:\n    def __init__(self): pass\n    def state(self): return 'OPEN'\n";
    let scenario = "case: new\n> door = Door()\n> door.state()\nreturns \"Open\"\n";
    let files = [("cases.scenario", scenario), ("work/door.py", code)];
    assert_eq!(places(&GROUP.replace("toml", "scenario"), &files), ["presentation door.py:3"]);
}
