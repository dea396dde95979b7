//! What becomes of an adopted mend.

use super::served::{Client, Served, attribute, unescaped};
use crate::course::*;
use crate::support::{problem, project};
use serde_json::{Value, json};
use std::fs;

/// Replaces a piece of the editor's first file, and gives the form that the page would send.
fn edit(marker: &mut Client, old: &str, new: &str) -> Value {
    let editor = marker.ask(json!({ "kind": "show-mend" }))["part"].as_str().unwrap().to_owned();
    let text = editor.split_once("wrap=\"off\">\n").unwrap().1.split_once("</textarea>").unwrap().0;
    let text = unescaped(&text.replace("&lt;", "<").replace("&gt;", ">"));
    assert!(text.contains(old), "{text}");
    let texts = json!({ &attribute(&editor, "data-file=")[0]: text.replacen(old, new, 1) });
    json!({ "kind": "rerun", "texts": texts, "deduction": "1", "reason": "One slip" })
}

fn adopt(marker: &mut Client, mut form: Value) {
    marker.ask(form.clone());
    form["kind"] = "adopt".into();
    marker.ask(form);
}

fn mended_course() -> Course {
    let course = Course::new(&[("ann", &OFF_BY_ONE.replace('\n', "\r\n"), GREET)]);
    course.write("roster.csv", "id,partner\nann,bob\nbob,ann\n");
    course.run("grade class --out out --roster roster.csv");
    course.run("mark out ann essay 2 --reason Good");
    let served = Served::start(&course, "");
    let mut tess = served.marker("Tess");
    tess.open("ann", "triangle");
    let form = edit(&mut tess, "range(n)", "range(n + 1)");
    let mut untried = form.clone();
    untried["kind"] = "adopt".into();
    assert_has(&tess.attempt(untried).unwrap_err(), &["run the copy"]);
    adopt(&mut tess, form);
    served.stop();
    course
}

#[test]
fn a_mend_is_shown_as_a_diff_is_graded_again_and_can_be_removed() {
    let course = mended_course();
    assert_eq!(course.exported("out"), ["ann 9", "bob 9"]);
    let page = course.read("out/students/bob.html");
    assert_has(
        &page,
        &["One slip", "<del>-     return sum(range(n))", "<ins>+     return sum(range(n + 1))"],
    );
    assert_keeps_secrets(&page);
    assert!(course.read("class/ann/triangle.py").contains("range(n))"));

    let mended = course.read("out/results.json");
    for made_again in ["mended", "sources", "handed"] {
        fs::remove_dir_all(course.path("out").join(made_again)).unwrap();
    }
    course.refuses("export out --to csv --out grades.csv", "still open");
    course.grade();
    assert_eq!(course.read("out/results.json"), mended);

    course.edit("rubric.toml", "total = 10", "total = 12");
    course.edit("rubric.toml", "points = 6", "points = 8");
    course.edit("rubric.toml", "points = 4", "points = 6");
    course.grade();
    assert_eq!(course.standing("ann"), "11 graded");

    assert_has(&course.run("mark out bob --remove"), &["the mended copy no longer counts"]);
    assert_eq!(course.standing("ann"), "5.5 graded");
}

#[test]
fn a_mend_of_files_that_have_since_changed_is_not_counted_and_goes_to_a_person() {
    let course = mended_course();
    course.write("class/ann/triangle.py", SMALL_ONLY);
    assert_has(&course.grade(), &["changed since it was mended"]);
    course.run("mark out ann essay 2 --reason Good");
    assert_eq!(course.standing("ann"), "8 review");
    course.run("mark out ann --accept --reason 'Graded as handed in'");
    assert_eq!(course.exported("out"), ["ann 8", "bob 8"]);
}

#[test]
fn a_copy_is_run_only_by_the_rubric_that_graded_the_class() {
    let course = Course::graded(&[("ann", OFF_BY_ONE, GREET)]);
    let served = Served::start(&course, "");
    let mut tess = served.marker("Tess");
    tess.press("next");
    let unchanged = edit(&mut tess, "print", "print");
    assert_has(&tess.attempt(unchanged).unwrap_err(), &["the same as what was handed in"]);
    course.edit("rubric.toml", "Warm-up", "Cool-down");
    let form = edit(&mut tess, "print", "print ");
    assert_has(&tess.attempt(form).unwrap_err(), &["Grade the class again"]);
}

#[test]
fn a_notebook_is_mended_in_its_cells() {
    let course = Course::new(&[("ann", "", GREET)]);
    fs::remove_file(course.path("class/ann/triangle.py")).unwrap();
    let cell = |source: &str| json!({ "cell_type": "code", "source": source });
    let cells = [cell("%matplotlib inline"), cell(OFF_BY_ONE)];
    course.write("class/ann/triangle.ipynb", json!({ "cells": cells, "nbformat": 4 }).to_string());
    course.grade();
    let served = Served::start(&course, "");
    let mut tess = served.marker("Tess");
    tess.open("ann", "triangle");
    let form = edit(&mut tess, "range(n)", "range(n + 1)");
    adopt(&mut tess, form);
    served.stop();
    let result = course.result("ann");
    assert_eq!(problem(&result, "triangle")["score"], 6);
    assert_eq!(result["mend"]["diffs"][0]["lines"][0], "@ triangle.ipynb cell 2, line 1");
}

#[test]
fn what_drracket_hides_is_neither_edited_nor_lost() {
    let course = Course::new(&[]);
    let right = fs::read_to_string(project("reference/lab9/racket/lab9.rkt")).unwrap();
    course.write("class/ann/lab9.rkt", right.replacen(";; Partners", ")))\n;; Partners", 1));
    course.run(&format!(
        "grade class --out out --rubric '{}'",
        project("rubric.lab9.toml").display()
    ));
    let served = Served::start(&course, "");
    let mut tess = served.marker("Tess");
    tess.open("ann", "evaluate");
    let form = edit(&mut tess, ")))\n", "");
    assert!(!form.to_string().contains("#reader"));
    adopt(&mut tess, form);
    served.stop();
    let result = course.result("ann");
    assert_eq!(result["score"], 14);
    assert_eq!(
        result["mend"]["diffs"][0]["lines"].as_array().unwrap()[..2],
        ["@ lab9.rkt:1", "- )))"]
    );
}

#[test]
fn a_score_or_a_line_does_not_pass_unnoticed_from_one_copy_to_another() {
    let course = Course::graded(&[("ann", OFF_BY_ONE, GREET)]);
    course.run("mark out ann essay 2 --reason Good");
    course.run("mark out ann triangle 2 --reason Close");
    course.run("mark out ann triangle --comment Here --at triangle.py:2");
    let served = Served::start(&course, "");
    let mut tess = served.marker("Tess");
    tess.open("ann", "triangle");
    let comment_line = || {
        course.run("mark out --refresh");
        problem(&course.result("ann"), "triangle")["comments"][0]["at"]["line"].clone()
    };
    let form = edit(&mut tess, "range(n)", "range(n + 1)");
    adopt(&mut tess, form);
    assert_has(&tess.view, &["The mark of 2 was given before a mend"]);
    assert_eq!(comment_line(), 2);

    let form = edit(&mut tess, "def", "import math\ndef");
    adopt(&mut tess, form);
    tess.score("5.5").unwrap();
    assert_eq!((comment_line(), course.standing("ann")), (Value::Null, "8.5 graded".to_owned()));
    tess.press("remove-mend");
    assert_has(&tess.view, &["given to a mended copy that no longer counts"]);
    assert_eq!((comment_line(), course.standing("ann")), (json!(2), "9.5 review".to_owned()));
}
