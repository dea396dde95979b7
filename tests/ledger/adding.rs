//! `grade --add`. Downloads from an LMS are added in `tests/lms.rs`.

use crate::course::*;
use crate::support::{copy_tree, problem, read_json};
use std::fs;

fn hand_in(course: &Course, folder: &str, triangle: &str) {
    course.write(&format!("{folder}/triangle.py"), triangle);
    course.write(&format!("{folder}/greet.py"), GREET);
}

fn ids(course: &Course) -> Vec<String> {
    let results = read_json(&course.path("out/results.json"));
    let submissions = results["submissions"].as_array().unwrap();
    submissions.iter().map(|one| one["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn adding_gives_what_grading_the_whole_class_would_have() {
    let course = Course::new(&[("ann", RIGHT, GREET), ("bob", OFF_BY_ONE, GREET)]);
    course.charge_lateness();
    // Bob has no row of his own, and zoe has a day's extension and a partner.
    course.write(
        "roster.csv",
        "id,name,partner,extension,submitted\nann,Ann Lee,,,2026-03-06 10:00\ncy,,bob,,\n\
         yan,Yan Wu,,1,\nzoe,Zoe Ray,yan,,2026-03-08 13:00\n",
    );
    course.run("grade class --out out --roster roster.csv");
    course.run("mark out ann essay 2 --reason Good");
    fs::rename(course.path("class"), course.path("gone")).unwrap();

    hand_in(&course, "late/zoe", RIGHT);
    let printed = course.run("grade late --add --out out");
    assert_has(&printed, &["Changed for 2 students", "yan: missing -> 6", "zoe: missing -> 6"]);

    copy_tree(&course.path("late"), &course.path("gone"));
    copy_tree(&course.path("out/marks"), &course.path("whole/marks"));
    course.run("grade gone --out whole --roster roster.csv");
    for part in ["results.json", "index.html", "staff", "students", "sources", "lms"] {
        assert_eq!(course.files(&format!("out/{part}")), course.files(&format!("whole/{part}")));
    }
    assert!(!course.run("grade gone --out out").contains("Changed"));
}

#[test]
fn the_work_may_be_a_students_own_folder_or_file() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    hand_in(&course, "bob", RIGHT);
    course.write("cy.py", RIGHT);
    course.write("late/dee.py", RIGHT);
    course.write("eve/src/triangle.py", RIGHT);
    for path in ["bob/", "cy.py", "late", "eve"] {
        course.run(&format!("grade --add {path} --out out"));
    }
    assert_eq!(ids(&course), ["ann", "bob", "cy", "dee", "eve"]);
    assert_eq!(course.standing("bob"), "8 review");
}

#[test]
fn work_that_is_there_already_is_replaced_only_when_it_is_given_alone() {
    let course = Course::graded(&[("ann", OFF_BY_ONE, GREET), ("bob", OFF_BY_ONE, GREET)]);
    course.run("mark out ann essay 2 --reason Good");
    let results = course.read("out/results.json");
    assert_has(&course.run("grade class --add --out out"), &["in the class already"]);
    copy_tree(&course.path("class"), &course.path("newer"));
    hand_in(&course, "newer/ann", RIGHT);
    course.refuses("grade newer --add --out out", "nobody new to add");
    assert_eq!(course.read("out/results.json"), results);

    hand_in(&course, "newer/zoe", RIGHT);
    assert_has(&course.run("grade newer --add --out out"), &["other work for ann", "Adding zoe"]);
    assert_eq!([course.standing("ann"), course.standing("zoe")], ["5 graded", "8 review"]);
    assert_has(&course.run("grade newer/ann --add --out out"), &["replaces the work that ann"]);
    assert_eq!(course.standing("ann"), "10 review");
    assert_eq!(problem(&course.result("ann"), "essay")["ruling"]["stale"], true);
}

#[test]
fn a_regrade_of_the_original_class_does_not_undo_an_addition_unasked() {
    let course = Course::new(&[("ann", OFF_BY_ONE, GREET)]);
    fs::create_dir(course.path("class/bob")).unwrap();
    course.grade();
    for id in ["ann", "bob", "zoe"] {
        hand_in(&course, id, RIGHT);
        course.run(&format!("grade {id} --add --out out"));
        let refusal = course.answer("grade class --out out", "", 2);
        assert_has(&refusal, &["--allow-drop", &format!("The work of {id} came by --add")]);
        assert_eq!(course.standing(id), "8 review");
        course.run("grade class --out out --allow-drop");
    }
    assert_eq!([course.standing("ann"), course.standing("bob")], ["3 review", "null missing"]);
    assert_eq!(ids(&course), ["ann", "bob"]);
}

#[test]
fn an_addition_that_would_change_a_partners_result_is_refused() {
    let course = Course::new(&[("ann", OFF_BY_ONE, GREET)]);
    course.write("roster.csv", "id,partner\nann,bob\nbob,\n");
    course.run("grade class --out out --roster roster.csv");
    hand_in(&course, "bob", RIGHT);
    course.refuses("grade bob --add --out out", "change the result of their partner ann");
    hand_in(&course, "ann", RIGHT);
    course.write("alone.csv", "id\nann\nbob\n");
    course.refuses("grade ann --add --out out --roster alone.csv", "their partner bob");
    course.run("grade ann --add --out out");
    assert_eq!([course.standing("ann"), course.standing("bob")], ["8 review"; 2]);
}

#[test]
fn late_work_with_no_time_is_flagged_until_the_roster_gives_one() {
    let course = Course::new(&[("ann", RIGHT, GREET)]);
    course.charge_lateness();
    course.write("roster.csv", "id,submitted\nann,2026-03-06 13:00\n");
    course.run("grade class --out out --roster roster.csv");
    hand_in(&course, "zoe", RIGHT);
    course.run("grade zoe --add --out out");
    assert_eq!(course.result("zoe")["flags"][0]["rule"], "late");

    course.write("roster.csv", "id,submitted\nann,2026-03-06 11:00\nzoe,2026-03-08 13:00\n");
    let printed = course.run("grade zoe --add --out out --roster roster.csv");
    assert_has(&printed, &["applied only to those added"]);
    assert_eq!(course.result("zoe")["flags"], serde_json::json!([]));
    assert_eq!([course.standing("ann"), course.standing("zoe")], ["7 review", "5 review"]);
}

#[test]
fn only_a_whole_class_under_the_same_rubric_is_added_to() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    hand_in(&course, "zoe", RIGHT);
    course.refuses("grade zoe --add --out new", "holds no graded class");
    course.run("grade class --shard 1/2 --out part");
    course.refuses("grade zoe --add --out part", "only shard 1/2");
    fs::create_dir_all(course.path("late/yan")).unwrap();
    course.refuses("grade late --add --out out", "holds no work to add");
    course.edit("rubric.toml", "hidden = true", "");
    course.refuses("grade zoe --add --out out", "the rubric has changed");
    assert_eq!(course.exported("out --leave-open"), ["ann"]);
}

#[test]
fn an_interrupted_addition_must_be_finished() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    hand_in(&course, "yan", RIGHT);
    hand_in(&course, "zoe", RIGHT);
    course.interrupt("grade zoe --add --out out", "out", "zoe/greet.py");
    course.refuses("export out --to csv --leave-open --out grades.csv", "`grade --add` of zoe");
    course.refuses("grade yan --add --out out", "`grade --add` of zoe");
    course.run("grade zoe --add --out out");
    assert_eq!(course.exported("out --leave-open"), ["ann", "zoe"]);
}
