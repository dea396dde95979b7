//! `check --format junit` and `--format gradescope`.

use crate::course::*;
use serde_json::{Value, json};

const UNRULY: &str = "def triangle(n):\n    raise ValueError(f'<b>&]]>\\x00\\x1b[0m\\uffff({n}')\n";

#[test]
fn junit_is_well_formed_and_the_same_each_time() {
    let course = Course::new(&[("ann", UNRULY, GREET_FLAGGED)]);
    let xml = course.answer("check class/ann --format junit", "", 1);
    assert_eq!(xml, course.answer("check class/ann --format junit", "", 1));
    assert_keeps_secrets(&xml);

    let outline = "import sys, xml.etree.ElementTree as tree
for case in tree.parse(sys.stdin).iter('testcase'):
    print(case.get('classname'), case.get('name'), *(part.tag for part in case), sep='|')";
    let mut python = assert_cmd::Command::new("python3");
    python.args(["-c", outline]).write_stdin(xml).assert().success().stdout(
        "triangle|small n|failure\ntriangle|large n|failure\ngreet|names\n\
         greet|review: exit-code|skipped\nessay|Why it ends|skipped\n",
    );
}

#[test]
fn gradescope_gets_plain_text_and_no_score_for_what_a_person_marks() {
    let course = Course::new(&[("ann", SMALL_ONLY, GREET)]);
    let text = course.answer("check class/ann --format gradescope", "", 1);
    assert_keeps_secrets(&text);
    let report: Value = serde_json::from_str(&text).unwrap();
    let brief = |test: &Value| json!([test["score"], test["max_score"], test["status"]]);
    let tests: Value = report["tests"].as_array().unwrap().iter().map(brief).collect();
    assert_eq!(tests, json!([[4, 6, "failed"], [2, 2, "passed"], [null, null, null]]));
    assert_eq!(json!([report["score"], report["test_output_format"]]), json!([6, "text"]));
    assert_has(report["output"].as_str().unwrap(), &["yet to mark 2"]);
}
