//! `mark`, and what becomes of marks when other things change.

use crate::course::*;
use crate::support::problem;
use std::fs;

#[test]
fn a_mark_needs_neither_rubric_nor_class_and_can_be_removed() {
    let course = Course::graded(&[("ann", OFF_BY_ONE, GREET)]);
    let before = course.read("out/results.json");
    fs::remove_dir_all(course.path("class")).unwrap();
    fs::remove_file(course.path("rubric.toml")).unwrap();

    course.run("mark out ann essay 1.5 --reason 'Nearly \"there\"'");
    assert_has(&course.run("mark out ann triangle 5 --reason 'One slip'"), &["4.5 -> 8.5"]);
    let result = course.result("ann");
    assert_eq!((course.standing("ann").as_str(), &result["pending"]), ("8.5 graded", &0.into()));
    assert_eq!(problem(&result, "triangle")["automatic"], 1);
    assert_has(
        &course.read("out/marks/ann/essay.toml"),
        &["format = 1", "Nearly", "Tess", "date = "],
    );
    assert_has(&course.read("out/students/ann.html"), &[">8.5<", "One slip", "range"]);

    course.run("mark out ann essay --remove");
    course.run("mark out ann triangle --remove");
    assert_eq!(course.read("out/results.json"), before);
}

#[test]
fn what_cannot_be_marked_is_refused_by_name() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    for (rest, cause) in [
        ("ann essay 2.5 --reason x", "more than the 2"),
        ("ann essay -1 --reason x", "points must be from 0"),
        ("ann essay NaN --reason x", "points must be from 0"),
        ("ann essay 1,5 --reason x", "not a number"),
        ("ann essay 1", "--reason"),
        ("ann essay 1 --reason ' '", "needs a reason"),
        ("anne essay 1 --reason x", "Did you mean `ann`"),
        ("ann nothing 1 --reason x", "triangle, greet, essay"),
        ("ann essay --accept --reason x", "no automatic score"),
        ("ann --accept --reason x", "no flag"),
        ("ann essay --remove", "no mark to remove"),
    ] {
        course.refuses(&format!("mark out {rest}"), cause);
    }
    assert!(!course.path("out/marks").exists());
}

#[test]
fn a_mark_survives_a_regrade_and_is_stale_once_the_files_change() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    course.run("mark out ann essay 2 --reason Good");
    let marked = course.read("out/results.json");
    course.run("grade class --out out --no-cache");
    assert_eq!(course.read("out/results.json"), marked);

    course.write("class/ann/greet.py", format!("{GREET}# again\n"));
    assert_has(&course.grade(), &["ann: 10 -> 10 (review)", "stale: The submission has changed"]);
    assert_eq!(problem(&course.result("ann"), "essay")["ruling"]["stale"], true);
    course.run("mark out ann essay 2 --reason 'Still good'");
    assert_eq!(course.standing("ann"), "10 graded");
}

#[test]
fn a_changed_maximum_reopens_marks_and_is_never_exceeded() {
    let course = Course::graded(&[("ann", RIGHT, GREET), ("bob", RIGHT, GREET)]);
    course.run("mark out ann essay 2 --reason Good");
    course.run("mark out bob essay 1 --reason Half");
    course.edit("rubric.toml", "total = 10", "total = 9");
    course.edit("rubric.toml", "points = 2\nmanual", "points = 1\nmanual");
    assert_has(&course.grade(), &["above the 1", "given out of 2"]);
    assert_eq!([course.standing("ann"), course.standing("bob")], ["8 review", "9 review"]);
}

#[test]
fn a_mark_does_not_settle_a_flag_that_its_author_never_saw() {
    let course = Course::new(&[("ann", RIGHT, GREET_FLAGGED)]);
    course.edit("rubric.toml", "id = \"names\"", "id = \"names\"\nexit_code = \"any\"");
    course.grade();
    course.run("mark out ann essay 2 --reason Good");
    course.run("mark out ann greet 1 --reason Untidy");
    course.edit("rubric.toml", "exit_code = \"any\"", "");
    assert_has(&course.grade(), &["`exit-code` flag was raised after"]);
    assert_eq!(course.standing("ann"), "9 review");
    course.run("mark out ann greet --accept --reason Harmless");
    assert_eq!(course.standing("ann"), "10 graded");
}

#[test]
fn marks_outlive_their_student_and_their_problem() {
    let course = Course::graded(&[("ann", RIGHT, GREET), ("bob", RIGHT, GREET)]);
    course.run("mark out ann essay 2 --reason Good --same-failure");
    fs::rename(course.path("class/bob"), course.path("bob")).unwrap();
    course.edit("rubric.toml", "id = \"essay\"", "id = \"why\"");
    let kept =
        ["ann on essay is kept", "no such problem", "bob on essay is kept", "no such student"];
    assert_has(&course.run("grade class --out out --allow-drop"), &kept);
    assert_has(&course.read("out/index.html"), &kept);

    fs::rename(course.path("bob"), course.path("class/bob")).unwrap();
    course.edit("rubric.toml", "id = \"why\"", "id = \"essay\"");
    course.grade();
    assert_eq!([course.standing("ann"), course.standing("bob")], ["10 graded"; 2]);
}

#[test]
fn missing_refused_and_flagged_submissions_can_be_settled() {
    let course = Course::new(&[("ann", RIGHT, GREET)]);
    fs::create_dir(course.path("class/bob")).unwrap();
    course.write("class/cy.zip", "not a zip");
    course.grade();
    for id in ["bob", "cy"] {
        for problem in ["triangle", "greet", "essay"] {
            course.run(&format!("mark out {id} {problem} 1 --reason 'Seen on paper'"));
        }
    }
    assert_eq!([course.standing("bob"), course.standing("cy")], ["3 graded", "3 review"]);
    course.run("mark out cy --accept --reason 'The upload broke'");
    assert_eq!(course.standing("cy"), "3 graded");

    fs::remove_dir_all(course.path("out/marks")).unwrap();
    assert_has(&course.run("mark out --refresh"), &["Tess's mark was removed"]);
    assert_eq!([course.standing("bob"), course.standing("cy")], ["null missing", "null review"]);
}

#[test]
fn partners_share_a_mark_whichever_of_them_is_named() {
    let course = Course::new(&[("ann", RIGHT, GREET)]);
    course.write("roster.csv", "id,partner\nann,bob\nbob,ann\n");
    course.run("grade class --out out --roster roster.csv");
    assert_has(&course.run("review out --list"), &["1 item left"]);
    course.run("mark out bob essay 1 --reason Half");
    assert_eq!([course.standing("ann"), course.standing("bob")], ["9 graded"; 2]);
    course.run("mark out ann essay 2 --reason Whole");
    assert_eq!([course.standing("ann"), course.standing("bob")], ["10 graded"; 2]);
    course.run("mark out bob essay --remove");
    assert_eq!([course.standing("ann"), course.standing("bob")], ["8 review"; 2]);
}

#[test]
fn markers_who_save_at_the_same_moment_lose_nothing() {
    let ids = ["a", "b", "c", "d"];
    let course = Course::graded(&ids.map(|id| (id, RIGHT, GREET)));
    std::thread::scope(|scope| {
        for id in ids {
            let course = &course;
            scope.spawn(move || course.run(&format!("mark out {id} essay 2 --reason Good")));
        }
    });
    assert_eq!(ids.map(|id| course.standing(id)), ["10 graded"; 4]);
}

#[test]
fn two_markers_branches_merge_in_git_unless_they_marked_the_same_work() {
    let course = Course::graded(&[("ann", OFF_BY_ONE, GREET)]);
    let git = |line: &str| course.git(line);
    assert!(git("init -b start") && git("commit --allow-empty -m start"));
    for (branch, mark) in [("one", "essay 2"), ("two", "essay 1"), ("three", "triangle 5")] {
        assert!(git(&format!("switch -c {branch} start")));
        course.run(&format!("mark out ann {mark} --reason Seen --author {branch}"));
        assert!(git("add out/marks") && git("commit -m marks"));
    }
    assert!(git("merge --no-edit one"));
    assert_has(&course.run("review out --list"), &["Nothing is left"]);
    course.run("mark out --refresh");
    assert_eq!(course.standing("ann"), "9 graded");

    assert!(!git("merge --no-edit two"));
    course.refuses("grade class --out out", "essay.toml has a git conflict");
}

#[test]
fn a_mark_file_may_be_edited_by_hand_but_is_never_passed_over() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    course.run("mark out ann essay 2 --reason Good");
    let file = "out/marks/ann/essay.toml";
    let saved = course.read(file);
    let edited = saved.replace("points = 2", "points = 0.5").replace('\n', "\r\n");
    course.write(file, format!("\u{feff}{edited}"));
    course.run("mark out --refresh");
    assert_eq!(course.standing("ann"), "8.5 graded");

    for (old, new, cause) in
        [("points", "pionts", "pionts"), ("format = 1", "format = 3", "has format 3")]
    {
        course.write(file, saved.replace(old, new));
        course.refuses("mark out --refresh", cause);
    }
    course.write(file, &saved);
    course.write("out/marks/ann/essay copy.toml", &saved);
    course.refuses("mark out --refresh", "mark the same work");
}

#[test]
fn work_that_could_not_be_read_is_like_no_other() {
    let course = Course::new(&[("ann", RIGHT, GREET)]);
    for id in ["bob", "cy"] {
        fs::create_dir(course.path(&format!("class/{id}"))).unwrap();
    }
    course.write("class/dee.zip", "not a zip");
    course.grade();
    let printed = course.run("mark out bob triangle 6 --reason 'On paper' --same-failure");
    assert_has(&printed, &["Saved 1 mark."]);
    assert_eq!([course.standing("cy"), course.standing("dee")], ["null missing", "null review"]);
}

#[test]
fn marking_a_pair_keeps_the_mark_on_a_partners_own_files() {
    let course = Course::graded(&[("ann", RIGHT, GREET), ("bob", OFF_BY_ONE, GREET)]);
    course.run("mark out ann essay 1 --reason Hers");
    course.write("roster.csv", "id,partner,submitted\nann,bob,\nbob,,\n");
    fs::rename(course.path("class/ann"), course.path("ann")).unwrap();
    course.run("grade class --out out --roster roster.csv");
    course.run("mark out bob essay 2 --reason Theirs");
    course.run("mark out ann essay --remove");
    fs::rename(course.path("ann"), course.path("class/ann")).unwrap();
    course.run("grade class --out out --no-roster");
    assert_eq!([course.standing("ann"), course.standing("bob")], ["9 graded", "3 review"]);
}

#[test]
fn a_student_is_shown_by_name_and_marked_by_any_key_that_is_theirs_alone() {
    let course = Course::new(&[("ann", RIGHT, GREET), ("bob", RIGHT, GREET)]);
    let roster = "id,name,login,email\nann,Ann Lee,al7,lab@example.edu\nbob,,br2,lab@example.edu\n";
    course.write("roster.csv", roster);
    let table = course.run("grade class --out out --roster roster.csv");
    assert_has(&table, &["id   name     triangle", "ann  Ann Lee  "]);
    course.run("mark out al7 essay 1 --reason Half");
    assert_eq!([course.standing("ann"), course.standing("bob")], ["9 graded", "8 review"]);
    course.refuses("mark out LAB@example.edu essay 1 --reason Half", "their ids: ann, bob");
    course.run("mark out al7 essay --remove");
    assert_eq!(course.standing("ann"), "8 review");
}

fn settle_by_hand(course: &Course, id: &str) {
    for what in ["triangle 1", "greet 1", "essay 1", "--accept"] {
        course.run(&format!("mark out {id} {what} --reason 'Opened by hand'"));
    }
    assert_eq!(course.standing(id), "3 graded");
}

#[test]
fn a_mark_on_refused_work_is_stale_once_that_changes() {
    let course = Course::new(&[]);
    let files = ["class/bo.rar", "class/cy/Main.class"];
    for file in files {
        course.write(file, b"Rar!\x1a\x07\x00first");
    }
    course.grade();
    settle_by_hand(&course, "bo");
    settle_by_hand(&course, "cy");
    course.write("class/cy/.DS_Store", "litter");
    assert!(!course.grade().contains("Changed"));

    for file in files {
        course.write(file, b"Rar!\x1a\x07\x00later");
    }
    assert_has(&course.grade(), &["bo: 3 -> 3 (review); the submission changed", "cy: 3 -> 3 ("]);
    course.refuses("export out --to csv --out grades.csv", "still open: bo, cy");
    settle_by_hand(&course, "bo");
}

#[test]
fn a_mark_on_refused_work_that_had_no_hash_stands_until_the_work_changes() {
    let course = Course::new(&[]);
    course.write("class/bo.rar", b"Rar!\x1a\x07\x00first");
    course.grade();
    course.strip_to_first_release();
    settle_by_hand(&course, "bo");
    assert_has(&course.read("out/marks/bo/essay.toml"), &["submission_sha256 = \"\""]);
    let marks = course.files("out/marks");
    for _ in 0..2 {
        assert!(!course.grade().contains("Changed"));
        assert_eq!(course.exported("out"), ["bo 3"]);
    }
    assert_eq!(course.files("out/marks"), marks);

    course.write("class/bo.rar", b"Rar!\x1a\x07\x00later");
    for _ in 0..2 {
        course.grade();
        course.refuses("export out --to csv --out grades.csv", "still open: bo");
    }
    settle_by_hand(&course, "bo");
    assert!(!course.grade().contains("Changed"));
}

#[test]
fn a_mark_on_missing_work_is_stale_when_refused_work_arrives() {
    let course = Course::new(&[]);
    fs::create_dir_all(course.path("class/bo")).unwrap();
    course.grade();
    course.run("mark out bo essay 2 --reason 'On paper'");
    course.write("class/bo/work.zip", "not a zip");
    course.grade();
    assert_eq!(problem(&course.result("bo"), "essay")["ruling"]["stale"], true);
}

#[test]
fn drafts_that_killed_commands_left_are_swept() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    course.write("out/marks/.draft-notes.txt", "mine");
    let drafts = ["out/marks/gone/.draft-rKVNe8", "out/.draft-a1B2c3"];
    for line in ["mark out ann essay 1 --reason x", "mark out --refresh", "grade class --out out"] {
        drafts.iter().for_each(|draft| course.write(draft, "half a ma"));
        course.run(line);
        assert!(drafts.iter().all(|draft| !course.path(draft).exists()), "{line}");
    }
    assert_eq!(course.read("out/marks/.draft-notes.txt"), "mine");
}

#[cfg(unix)]
#[test]
fn a_command_killed_while_it_writes_a_mark_leaves_nothing_in_marks() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    course.run("mark out ann essay 1 --reason Half");
    let before = course.files("out/marks");
    // With no room for any file, the system kills the process at its first write.
    let script = "ulimit -c 0; ulimit -f 0; exec \"$0\" mark out ann greet 1 --reason x --author T";
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(course.path("")).args(["-c", script, env!("CARGO_BIN_EXE_fairmark")]);
    assert_eq!(shell.output().unwrap().status.code(), None);
    assert!(course.files("out").iter().any(|(name, _)| name.starts_with(".draft-")));
    assert_eq!(course.files("out/marks"), before);
}
