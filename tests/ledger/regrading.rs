//! What a regrade remembers, and what it will not replace unasked.

use crate::course::*;
use std::fs;

const ROSTER: &str = "id,submitted\nann,2026-03-07 13:00\n";

/// Ann has 8, less 2 for the two days that only the roster knows of.
fn graded_with_roster() -> Course {
    let course = Course::new(&[("ann", RIGHT, GREET)]);
    course.charge_lateness();
    course.write("roster.csv", ROSTER);
    course.run("grade class --out out --roster roster.csv");
    assert_eq!(course.standing("ann"), "6 review");
    course
}

#[test]
fn the_roster_is_remembered_even_when_its_file_has_gone() {
    let course = graded_with_roster();
    let results = course.read("out/results.json");
    assert_has(&course.grade(), &["Used the last run's roster"]);
    fs::remove_file(course.path("roster.csv")).unwrap();
    course.grade();
    assert_eq!(course.read("out/results.json"), results);

    fs::remove_file(course.path("out/lms/roster.csv")).unwrap();
    course.refuses("grade class --out out", "has lost its copy");
    course.run("grade class --out out --no-roster");
    course.grade();
    assert_eq!(course.standing("ann"), "8 review");
}

#[test]
fn an_edited_roster_must_be_named_again() {
    let course = graded_with_roster();
    course.edit("roster.csv", "03-07", "03-06");
    course.refuses("grade class --out out", "roster.csv has changed since");
    course.run("grade class --out out --roster out/lms/roster.csv");
    assert_eq!(course.standing("ann"), "6 review");
    course.run("grade class --out out --roster roster.csv");
    course.grade();
    assert_eq!(course.standing("ann"), "7 review");
}

#[test]
fn resuming_a_run_does_not_forget_the_roster_that_it_was_given() {
    let course = Course::new(&[("ann", RIGHT, GREET)]);
    course.write("roster.csv", ROSTER);
    course.interrupt("grade class --out out --roster roster.csv", "out", "class/ann/greet.py");
    course.refuses("grade class --out out", "was given a new roster");
    course.run("grade class --out out --roster roster.csv");
}

#[test]
fn a_folder_with_no_history_is_refused_only_if_it_shows_a_roster() {
    let course = graded_with_roster();
    course.strip_to_first_release();
    course.refuses("grade class --out out", "seems to have had a roster, which bears on ann");
    course.refuses("grade class/ann --add --out out", "does not record whether it had a roster");
    course.run("grade class --out out --no-roster");
    course.strip_to_first_release();
    course.write("class/ann/triangle.py", OFF_BY_ONE);
    course.grade();
    assert_eq!(course.standing("ann"), "3 review");
}

#[test]
fn dropping_a_student_or_their_work_needs_a_flag() {
    let course = Course::graded(&[("ann", RIGHT, GREET), ("bob", RIGHT, GREET)]);
    let results = course.read("out/results.json");
    course.refuses("grade class --out out --shard 1/64", "drop these students");
    fs::remove_dir_all(course.path("class/bob")).unwrap();
    course.refuses("grade class --out out", "drop these students from out: bob");
    course.write("roster.csv", "id\nann\nbob\n");
    course.refuses("grade class --out out --roster roster.csv", "students have in out: bob");
    course.write("class/bob/.DS_Store", "litter");
    course.refuses("grade class --out out", "students have in out: bob");
    assert_eq!(course.read("out/results.json"), results);
    course.run("grade class --out out --allow-drop");
    assert_eq!(course.standing("bob"), "null missing");
}

fn rename_problems(course: &Course) {
    for old in ["triangle", "greet", "essay"] {
        course.edit("rubric.toml", &format!("id = \"{old}\""), &format!("id = \"new-{old}\""));
    }
    for old in ["Triangle numbers", "Greeting", "Why it ends"] {
        course.edit("rubric.toml", old, &format!("New {old}"));
    }
}

#[test]
fn another_assignment_is_not_graded_over_marks() {
    let retitle: fn(&Course) = |course| course.edit("rubric.toml", "Warm-up", "Week 2");
    let resubmit: fn(&Course) = |course| course.write("class/ann/triangle.py", OFF_BY_ONE);
    for changes in [[retitle, resubmit], [retitle, rename_problems], [rename_problems, resubmit]] {
        let course = Course::new(&[("ann", RIGHT, GREET)]);
        fs::create_dir(course.path("class/bob")).unwrap();
        course.grade();
        course.run("grade class --out unmarked");
        course.run("mark out bob essay 2 --reason 'On paper'");
        changes.iter().for_each(|change| change(&course));
        course.refuses("grade class --out out", "holds another assignment, \"Warm-up\"");
        course.run("grade class --shard 1/1 --out part");
        course.refuses("merge part --out out", "holds another assignment");
        course.run("grade class --out unmarked");
        course.run("grade class --out out --same-assignment");
    }
}

#[test]
fn an_edited_or_retitled_rubric_is_the_same_assignment() {
    let course = Course::graded(&[("ann", RIGHT, GREET), ("bob", RIGHT, GREET)]);
    course.run("mark out ann essay 2 --reason Good");
    course.edit("rubric.toml", "Warm-up", "Week 1");
    course.edit("rubric.toml", "id = \"greet\"", "id = \"hello\"");
    course.write("class/bob/triangle.py", OFF_BY_ONE);
    course.grade();
    assert_eq!(course.standing("ann"), "10 graded");
    course.edit("rubric.toml", "id = \"hello\"", "id = \"greet\"");
    rename_problems(&course);
    course.grade();
}
