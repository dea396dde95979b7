//! What `grade` leaves in its folder, and what it says has changed.

use crate::course::*;
use std::fs::{self, File};

#[test]
fn a_second_run_is_refused_while_the_lock_is_held_and_not_afterwards() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    let lock = File::open(course.path("out/.fairmark-lock")).unwrap();
    lock.lock().unwrap();
    course.refuses("grade class --out out", "another fairmark is already writing");
    lock.unlock().unwrap();
    course.grade();
}

#[test]
fn a_killed_run_leaves_no_lock_and_no_half_of_a_file() {
    let slow = "import time\ntime.sleep(0.3)\n";
    let course =
        Course::new(&[("ann", RIGHT, GREET), ("bob", RIGHT, slow), ("cy", OFF_BY_ONE, slow)]);
    let mut run = std::process::Command::new(env!("CARGO_BIN_EXE_fairmark"));
    run.current_dir(course.path("")).args(["grade", "class", "--out", "out", "--jobs", "1"]);
    let mut run = run.stdout(std::process::Stdio::null()).spawn().unwrap();
    while !course.path("out/sources").exists() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    course.grade();
    course.run("grade class --out whole --jobs 3");
    for name in ["results.json", "index.html", "staff/bob.html", "students/cy.html"] {
        assert_eq!(course.read(&format!("out/{name}")), course.read(&format!("whole/{name}")));
    }
}

#[test]
fn a_regrade_lists_decreases_first_and_says_why() {
    let course = Course::graded(&[
        ("ann", OFF_BY_ONE, GREET),
        ("bob", RIGHT, GREET),
        ("cy", RIGHT, GREET),
        ("dee", RIGHT, GREET),
    ]);
    assert!(!course.grade().contains("Changed"));
    course.write("class/ann/triangle.py", RIGHT);
    course.write("class/bob/triangle.py", SMALL_ONLY);
    course.write("class/cy/triangle.py", OFF_BY_ONE);
    assert_has(
        &course.grade(),
        &[
            "Changed for 3 students",
            "cy: 8 (review) -> 3 (review) (-5); the submission changed",
            "\"small n\" passes 1 of 4 (was 4 of 4)",
            "bob: 8 (review) -> 6 (review) (-2)",
            "ann: 3 (review) -> 8 (review) (+5)",
        ],
    );
}

#[test]
fn pages_follow_the_class_and_other_files_are_left_alone() {
    let course = Course::graded(&[("ann", RIGHT, GREET), ("Zoë & co", OFF_BY_ONE, GREET)]);
    let names = |folder| course.files(folder).into_iter().map(|file| file.0).collect::<Vec<_>>();
    let odd = names("out/staff").into_iter().find(|name| name.starts_with("Zoe-co~")).unwrap();
    assert_has(&course.read("out/index.html"), &[&odd, "Zoë &amp; co"]);

    course.write("out/students/notes.html", "mine");
    fs::remove_dir_all(course.path("class/Zoë & co")).unwrap();
    fs::remove_file(course.path("out/staff/ann.html")).unwrap();
    let untouched = course.read("out/students/ann.html") + "<!-- not drawn again -->";
    course.write("out/students/ann.html", &untouched);
    let printed = course.run("grade class --out out --allow-drop");
    assert_has(&printed, &["Zoë & co: no longer in the class"]);
    assert_eq!(names("out/staff"), ["ann.html"]);
    assert_eq!(names("out/students"), ["ann.html", "notes.html"]);
    assert_eq!(names("out/sources").len(), 1);
    assert_eq!(course.read("out/students/ann.html"), untouched);
}

#[test]
fn the_copy_for_a_student_has_nothing_hidden_and_nobody_else() {
    let course = Course::graded(&[("annika", SMALL_ONLY, GREET), ("bobbie", SMALL_ONLY, GREET)]);
    course.run("mark out annika essay 1 --reason 'Half of it'");
    assert_has(&course.read("out/staff/annika.html"), &["27022276", "SECRET_GUIDE", "Tess"]);
    let page = course.read("out/students/annika.html");
    assert_has(&page, &["large n", "hidden cases", "0 / 2", "Half of it"]);
    assert_keeps_secrets(&page);
    for other in ["bobbie", "Tess", "index.html", "0 of 2"] {
        assert!(!page.contains(other), "{other}");
    }
}

#[test]
fn damaged_results_are_replaced_but_a_later_format_is_not() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    course.write("out/results.json", "{\"format\": 1, \"sub");
    course.refuses("review out", "results.json is damaged");
    course.grade();
    course.edit("out/results.json", "\"format\": 1", "\"format\": 2");
    course.refuses("grade class --out out", "has format 2");
    course.refuses("review nowhere", "there is no results.json in nowhere");
}

#[test]
fn the_class_and_another_sites_folder_are_refused_as_out() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    course.refuses("grade class --out ./class/", "both the class and --out");
    assert_eq!(course.files("class").len(), 2);
    course.write("site/index.html", "mine");
    course.refuses("grade class --out site", "index.html that fairmark did not write");
    assert_eq!(course.files("site"), [("index.html".to_owned(), "mine".to_owned())]);
    fs::remove_file(course.path("out/.fairmark-lock")).unwrap();
    course.grade();
}

#[test]
fn a_regrade_says_what_became_of_the_rubrics_groups() {
    let course = Course::graded(&[("ann", SMALL_ONLY, GREET)]);
    course.edit("rubric.toml", "points = 4", "points = 3");
    course.edit(
        "rubric.toml",
        "id = \"large\"\ntitle = \"large n\"\npoints = 2",
        "id = \"huge\"\ntitle = \"huge n\"\npoints = 3",
    );
    assert_has(
        &course.grade(),
        &[
            "ann: 6 (review) -> 5 (review) (-1); the rubric changed",
            "triangle: 4 -> 3; \"small n\" is worth 3 (was 4); ",
            "\"huge n\" is new and passes 0 of 2; \"large n\" is gone",
        ],
    );
}
