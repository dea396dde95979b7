//! Marking from the keyboard alone, in Chromium.

use super::driver::Browser;
use super::served::Served;
use crate::course::*;
use crate::support::project;
use std::fs;

fn standing(browser: &Browser) -> String {
    browser.text("h1, #who [aria-current], #points")
}

#[test]
fn lab_9_is_marked_across_a_restart_and_exports_the_right_totals() {
    let course = Course::new(&[]);
    let right = fs::read_to_string(project("reference/lab9/racket/lab9.rkt")).unwrap();
    for id in ["ann", "bob", "cy"] {
        course.write(&format!("class/{id}/lab9.rkt"), &right);
    }
    course.run(&format!(
        "grade class --out out --rubric '{}'",
        project("rubric.lab9.toml").display()
    ));
    assert_eq!(course.standing("ann"), "15 review");

    let served = Served::start(&course, "");
    let browser = Browser::open(&served.address);
    assert_eq!(browser.text("#progress .badge"), "3|3|3|3|3");
    browser.keys("n");
    assert_eq!(standing(&browser), "ann|game-tree open|\u{2013}");
    assert_has(&browser.text("#evidence"), &["Marking guide", "A GameTree (GT) is one of"]);
    assert_ne!(browser.text("#file .cursor"), "");

    // Ann loses one item, Bob two, and Cy none, after a slip that is undone.
    browser.keys("3n3");
    browser.keys("l30{Enter}i-0.5{Tab}Unclear names{Enter}");
    assert_eq!(standing(&browser), "bob|game-tree 0.25|0.25");
    browser.keys("n4u");
    assert_eq!(standing(&browser), "cy|game-tree open|\u{2013}");
    browser.keys("an");

    browser.keys("s0.5{Tab}No pattern{Enter}{Down}cSay why{Enter}nanan");
    assert_eq!(standing(&browser), "ann|tree-definitions open|\u{2013}");
    browser.keys("ag");
    assert_has(&browser.text("#group"), &["2 more", "bob", "cy"]);
    browser.keys("{Enter}");
    assert_eq!(browser.text("#status, #left"), "Saved for 2 others.|0");
    browser.keys(",,,,,{Shift+3}");
    browser.keys("-0.1{Enter}");
    assert_eq!(browser.text("#status"), "Saved. The item is on 2 submissions.");
    drop(served);

    let served = Served::start(&course, "");
    browser.go(&served.address);
    assert_eq!(browser.text("#progress .badge"), "3|3");
    browser.keys("nanananananaw-1{Tab}No README{Enter}n");
    assert_eq!(browser.text("#status"), "Nothing is left to mark.");
    served.stop();

    assert_eq!(course.exported("out"), ["ann 19.4", "bob 19.4", "cy 19"]);
    assert_eq!(course.standing("bob"), "19.4 graded");
    assert_has(&course.read("out/students/ann.html"), &["no template", "No pattern", "Say why"]);
    assert_has(&course.read("out/students/bob.html"), &["Unclear names", "lab9.rkt:30"]);
    assert!(!course.read("out/students/bob.html").contains("Tess"));
}

#[test]
fn two_markers_get_different_work_and_one_who_is_behind_is_refused_and_keeps_their_words() {
    let course = Course::new(&[("ann", RIGHT, GREET), ("bob", OFF_BY_ONE, GREET)]);
    course.list_items();
    course.grade();
    let served = Served::start(&course, "");
    let (tess, uma) = (Browser::open(&served.address), Browser::open(&served.address));
    uma.keys("o{Ctrl+a}Uma{Enter}n");
    tess.keys("n");
    assert_eq!([uma.text("h1"), tess.text("h1")], ["ann", "bob"]);
    tess.keys("{Left}");
    assert_eq!(tess.text("h1, #holder"), "ann|Uma has this open too.");

    uma.keys("1");
    tess.keys("2");
    assert_eq!(tess.text("#points, #marks .items small"), "0.5|Uma|Tess");

    tess.keys("s1{Tab}Hers{Enter}");
    uma.keys("s2{Tab}Mine{Enter}n");
    assert_has(&uma.text("#score[open] .problem"), &["Not saved", "stands at 1", "by Tess"]);
    assert_eq!(uma.text("h1, #points, #score[open] [name]"), "ann|1|2|Mine");
    assert_has(&course.read("out/marks/ann/essay.toml"), &["points = 1", "Hers"]);

    uma.keys("{Enter}");
    assert_has(&uma.text("#marks"), &["Marked 2 by Uma", "Earlier, Tess gave 1", "Hers"]);
    for _ in 0..2 {
        tess.keys("u");
        assert_has(&tess.text("#status.bad, #points"), &["someone has changed it again", "|2"]);
    }
}

#[test]
fn a_save_that_fails_says_so_and_keeps_what_was_typed() {
    let course = Course::graded(&[("ann", RIGHT, GREET), ("bob", RIGHT, GREET)]);
    let served = Served::start(&course, "");
    let browser = Browser::open(&served.address);
    browser.keys("ns1,5{Tab}Close{Enter}");
    assert_has(&browser.text("#score[open] .problem"), &["Not saved", "not a number"]);
    browser.keys("{Esc}");

    course.write("out/marks", "in the way");
    browser.keys("cWell argued{Enter}");
    assert_has(&browser.text("#comment[open] .problem"), &["Not saved", "marks"]);
    fs::remove_file(course.path("out/marks")).unwrap();
    browser.keys("{Enter}");
    assert_has(&browser.text("#status, #marks"), &["Saved.", "Well argued"]);

    drop(served);
    browser.keys("cAnd neat{Enter}");
    assert_has(
        &browser.text("#comment[open] textarea, #comment .problem"),
        &["And neat", "not answer"],
    );
}

#[test]
fn a_flag_opens_on_its_line_and_a_copy_is_mended_run_and_adopted() {
    let course = Course::graded(&[("ann", &RIGHT.replace("(n):", "(n)"), GREET)]);
    let served = Served::start(&course, "");
    let browser = Browser::open(&served.address);
    browser.keys("n");
    assert_eq!(standing(&browser), "ann|triangle open|0");
    assert_eq!(browser.text("#files [aria-current], #file .cursor"), "triangle.py|def triangle(n)");
    browser.keys("f");
    assert_eq!(standing(&browser), "ann|triangle 6|6");

    browser.keys("xm");
    browser.keys(":{Ctrl+Enter}");
    assert_eq!(
        browser.text("#mended-total, #trial del, #trial ins"),
        "8|- def triangle(n)|+ def triangle(n):"
    );
    assert!(!course.path("out/marks/ann/_submission+mend.toml").exists());
    browser.keys("{Tab}{Tab}{Tab}{Tab}0.5{Tab}A colon{Tab}{Enter}");
    assert_eq!(browser.text("dialog[open], #total, #points, #standing"), "7.5|6|automatic");
}

#[test]
fn keys_that_follow_going_back_are_for_the_student_gone_back_to() {
    let course = Course::new(&[("ann", RIGHT, GREET), ("bob", RIGHT, GREET)]);
    course.list_items();
    course.grade();
    let served = Served::start(&course, "");
    let browser = Browser::open(&format!("{}#/%E0", served.address));
    browser.keys("n{Right}1p2cGood idea{Enter}");
    assert_has(&browser.text("h1, #marks"), &["ann", "Good idea"]);
    assert_eq!(course.exported("out"), ["ann 9.5", "bob 9"]);
}
