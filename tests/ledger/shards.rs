//! `grade --shard` and `merge`.

use crate::course::*;

fn class() -> Course {
    Course::new(&[
        ("ann", RIGHT, GREET),
        ("bob", OFF_BY_ONE, GREET),
        ("cy", SMALL_ONLY, GREET_FLAGGED),
        ("dee", OFF_BY_ONE, GREET_FLAGGED),
    ])
}

#[test]
fn merged_shards_are_a_single_run_byte_for_byte() {
    let course = class();
    course.write("class/stray.txt", "whose?");
    course.write("roster.csv", "id,partner\nann,eve\neve,ann\nbob,fay\nfay,bob\ncy,\ndee,\ngus,\n");
    course.run("grade class --roster roster.csv --out single");
    // More shards than submissions, so that some are empty.
    for index in 1..=6 {
        course.run(&format!("grade class --roster roster.csv --shard {index}/6 --out {index}"));
    }
    course.run("merge 6 2 3 1 4 5 --out out");
    for part in ["results.json", "index.html", "staff", "students", "lms"] {
        let [single, merged] = ["single", "out"].map(|dir| course.files(&format!("{dir}/{part}")));
        assert!(!single.is_empty());
        assert_eq!(single, merged);
    }
}

#[test]
fn marks_come_along_and_those_made_since_are_kept() {
    let course = class();
    course.run("grade class --shard 1/2 --out 1");
    course.run("grade class --shard 2/2 --out 2");
    let shard = if course.path("1/staff/ann.html").exists() { 1 } else { 2 };
    course.run(&format!("mark {shard} ann essay 2 --reason Good"));
    course.run("merge 1 2 --out out");
    assert_eq!(course.standing("ann"), "10 graded");

    course.run("mark out ann essay 1 --reason 'On second thoughts'");
    assert_has(&course.run("merge 1 2 --out out"), &["ann on essay gives way"]);
    assert_eq!(course.standing("ann"), "9 graded");
}

#[test]
fn a_missing_repeated_or_mismatched_shard_is_named() {
    let course = class();
    for (shard, folder) in [("1/3", "a"), ("2/3", "b"), ("3/3", "c"), ("2/2", "half")] {
        course.run(&format!("grade class --shard {shard} --out {folder}"));
    }
    course.refuses("merge a c --out out", "shard 2/3 is missing");
    course.refuses("merge b --out out", "Missing: 1/3, 3/3");
    course.refuses("merge a b b c --out out", "shard 2/3 in b is repeated");
    course.refuses("merge half a c --out out", "shard 2/2 in half does not match");
    course.refuses("merge a b gone --out out", "gone is missing");
    course.refuses("merge a b class --out out", "class holds no finished shard");
    course.refuses("merge a b c --out a", "both a shard and --out");
    course.refuses("grade class --shard 0/3 --out out", "I from 1 to N");

    course.write("class/eve/triangle.py", RIGHT);
    course.run("grade class --shard 1/3 --out a");
    assert_has(
        &course.answer("merge a b c --out out", "", 2),
        &["shard 1/3 in a", "different class"],
    );
    course.edit("rubric.toml", "Warm-up", "Cool-down");
    course.run("grade class --shard 1/3 --out a");
    course.refuses("merge a b c --out out", "different rubric");
    assert!(!course.path("out").exists());
}

#[test]
fn one_shard_is_not_exported() {
    let course = class();
    course.run("grade class --shard 1/2 --out part");
    course.refuses("export part --to csv --leave-open --out marks.csv", "`fairmark merge`");
    assert!(!course.path("marks.csv").exists());
}
