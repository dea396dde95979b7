//! What cannot be compared, and what a run may not change.

use super::{compare, sample_class};
use crate::course::*;
use std::fs;

#[test]
fn a_file_that_is_too_large_or_too_deep_is_named_and_the_rest_is_compared() {
    let course = sample_class("python");
    course.write(
        "class/from-ann/deep.py",
        format!("x = {}1{}\n", "[".repeat(20_000), "]".repeat(20_000)),
    );
    course.write("class/from-ann/large.py", "x = 1\n".repeat(1_000_000));
    course.write("class/packed.rar", b"Rar!\x1a\x07\x00work");
    course.write("class/other/Main.java", "class Main {}");
    let found = compare(&course, "--language python");
    assert_eq!(found.clusters(), ["ann from-ann", "bob from-bob"]);
    for report in [found.printed, course.read("out/similarity.html"), found.json.to_string()] {
        assert_has(
            &report,
            &["deep.py", "large.py", "no source in the languages", "could not be read"],
        );
    }
}

#[test]
fn the_same_class_gives_the_same_bytes_anywhere_and_none_of_it_is_run() {
    let (one, other) = (sample_class("python"), sample_class("python"));
    let witness = one.path("ran");
    for (course, jobs) in [(&one, 1), (&other, 5)] {
        course.write("class/runs.py", format!("open({witness:?}, 'w')\n"));
        compare(course, &format!("--language python --jobs {jobs}"));
    }
    assert_eq!(one.files("out"), other.files("out"));
    assert!(!witness.exists());
}

#[test]
fn it_changes_no_result_and_reaches_no_student() {
    let course = Course::graded(&[("ann", RIGHT, GREET), ("bob", RIGHT, GREET)]);
    course.run("mark out ann essay 2 --reason Good --same-failure");
    let before = course.files("out");
    course.run("similar class --out out");
    let mut changed = course.files("out");
    changed.retain(|file| !before.contains(file));
    assert_eq!(
        Vec::from_iter(changed.iter().map(|(name, _)| name)),
        ["index.html", "similarity.html", "similarity.json"]
    );
    course.grade();
    assert_has(&course.read("out/index.html"), &["href=\"similarity.html\""]);
    assert!(course.files("out/students").iter().all(|(_, page)| !page.contains("imilar")));
}

#[test]
fn a_class_can_be_graded_into_the_folder_afterwards() {
    let course = Course::new(&[("ann", RIGHT, GREET), ("bob", RIGHT, GREET)]);
    course.run("similar class --out out");
    course.grade();
    assert_has(&course.read("out/index.html"), &["href=\"similarity.html\""]);
}

#[test]
fn wrong_usage_is_refused_by_its_cause() {
    let course = sample_class("python");
    course.write("site/index.html", "mine");
    fs::create_dir(course.path("empty")).unwrap();
    for (rest, cause) in [
        ("class --out class", "both the class and --out"),
        ("class --out site", "index.html"),
        ("class --out out --language java", "has source in java"),
        ("class --out out --language cobol", "possible values"),
        ("class --out out --starter nowhere", "nowhere"),
        ("class --out out --starter rubric.toml", "has no source"),
        ("class --out out --archive nowhere", "nowhere"),
        ("class --out out --archive empty", "empty"),
        ("class --out out --student zed", "zed"),
    ] {
        course.refuses(&format!("similar {rest}"), cause);
    }
    fs::remove_file(course.path("rubric.toml")).unwrap();
    course.refuses("similar class --out out", "With --language");
    assert!(!course.path("out").exists());
}
