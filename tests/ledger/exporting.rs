//! `export` writes what is current, or refuses.

use crate::course::*;
use std::fs::{self, File};

const EXPORT: &str = "export out --to csv --out grades.csv";

/// The automatic scores are 8 and 3. Ann's triangle has been marked down from 6.
fn marked() -> Course {
    let course = Course::graded(&[("ann", RIGHT, GREET), ("bob", OFF_BY_ONE, GREET)]);
    for mark in ["ann essay 2", "ann triangle 0", "bob essay 1"] {
        course.run(&format!("mark out {mark} --reason Seen"));
    }
    course
}

#[test]
fn marks_removed_from_the_disk_are_not_exported() {
    let course = marked();
    assert_eq!(course.exported("out"), ["ann 4", "bob 4"]);
    fs::remove_file(course.path("out/marks/ann/triangle.toml")).unwrap();
    assert_has(&course.run(EXPORT), &["ann: 4 -> 10", "Tess's mark was removed"]);
    assert_eq!(course.exported("out"), ["ann 10", "bob 4"]);
    fs::remove_dir_all(course.path("out/marks/bob")).unwrap();
    assert_eq!(course.exported("out --leave-open"), ["ann 10", "bob"]);
    fs::remove_dir_all(course.path("out/marks")).unwrap();
    course.refuses(EXPORT, "still open: ann, bob");
    assert_has(&course.run("review out --list"), &["2 items left"]);
    // As in a copy made with `cp -r out/*`.
    fs::remove_file(course.path("out/.fairmark-lock")).unwrap();
    course.refuses(EXPORT, "still open: ann, bob");
}

#[test]
fn an_edited_mark_counts_however_old_its_file_looks() {
    let course = marked();
    let name = "out/marks/bob/essay.toml";
    course.edit(name, "points = 1", "points = 2");
    let file = File::options().write(true).open(course.path(name)).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(course.exported("out"), ["ann 4", "bob 5"]);
}

#[test]
fn a_copy_of_the_results_alone_keeps_its_marks_and_says_so() {
    let course = marked();
    course.write("copy/results.json", course.read("out/results.json"));
    assert_has(&course.run("export copy --to csv --out grades.csv"), &["only a copy"]);
    assert_eq!(course.exported("copy"), ["ann 4", "bob 4"]);
}

#[cfg(unix)]
#[test]
fn marks_behind_a_broken_link_are_not_taken_to_be_removed() {
    let course = marked();
    fs::rename(course.path("out/marks"), course.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink("../drive", course.path("out/marks")).unwrap();
    course.refuses(&format!("{EXPORT} --leave-open"), "cannot read out/marks");
    fs::rename(course.path("elsewhere"), course.path("drive")).unwrap();
    assert_eq!(course.exported("out"), ["ann 4", "bob 4"]);
}

#[test]
fn a_mark_that_matches_nothing_is_refused_by_name() {
    let course = marked();
    let name = "out/marks/ann/triangle.toml";
    course.edit(name, "student = \"ann\"", "student = \"anne\"");
    course.refuses(EXPORT, "Tess's mark for anne on triangle");
    assert_has(&course.run(&format!("{EXPORT} --leave-open")), &["anne on triangle"]);

    course.edit(name, "student = \"anne\"", "student = \"ann\"");
    course.edit("rubric.toml", "id = \"triangle\"", "id = \"sums\"");
    course.grade();
    course.refuses(EXPORT, "ann on triangle is kept but not counted");
    assert_eq!(course.exported("out --leave-open"), ["ann", "bob 4"]);
    course.run("mark out ann triangle --remove");
    assert_eq!(course.exported("out"), ["ann 10", "bob 4"]);
}

#[test]
fn an_interrupted_regrade_holds_up_the_export_until_one_finishes() {
    let course = marked();
    course.interrupt("grade class --out out", "out", "class/bob/greet.py");
    for line in ["mark out bob essay 2 --reason Better", "mark out --refresh"] {
        course.run(line);
        course.refuses(&format!("{EXPORT} --leave-open"), "out is unfinished");
    }
    course.refuses("grade clas --out out", "cannot read clas");
    course.refuses("grade class/bob --add --out out", "out is unfinished");
    course.refuses(EXPORT, "out is unfinished");
    assert!(!course.path("grades.csv").exists());
    course.grade();
    assert_eq!(course.exported("out"), ["ann 4", "bob 5"]);
}

#[test]
fn a_regrade_that_was_refused_does_not_hold_up_the_export() {
    let course = marked();
    course.refuses("grade clas --out out", "cannot read clas");
    course.refuses("grade class --out out --roster rooster.csv", "cannot read rooster.csv");
    course.refuses("grade class --out out --rubric nothing.toml", "nothing.toml");
    course.refuses("grade class/ann --out out", "--allow-drop");
    course.refuses("merge class --out out", "no finished shard");
    fs::remove_dir_all(course.path("class/bob")).unwrap();
    fs::create_dir(course.path("class/bob")).unwrap();
    course.refuses("grade class --out out", "--allow-drop");
    assert_eq!(course.exported("out"), ["ann 4", "bob 4"]);
}
