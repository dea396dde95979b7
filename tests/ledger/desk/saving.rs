//! What the desk said it saved is on disk, whatever else happens to the server or the folder.

use super::served::Served;
use crate::course::*;
use crate::support::wait_until;
use serde_json::json;
use std::sync::atomic::{AtomicUsize, Ordering};

#[test]
fn a_kill_in_the_middle_of_writing_a_mark_leaves_the_one_before() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    course.run("mark out ann essay 1 --reason Half");
    let before = course.files("out/marks");
    // The system kills the server once a file passes 16 blocks, which only the long reason does.
    let served = Served::start_after(&course, "ulimit -c 0; ulimit -f 16", "");
    let mut tess = served.marker("Tess");
    tess.open("ann", "essay");
    let long = json!({ "kind": "score", "points": "2", "reason": "x".repeat(19_000) });
    assert!(tess.attempt(long).is_err());
    assert!(
        course
            .files("out")
            .iter()
            .any(|(name, text)| name.starts_with(".draft-") && text.contains("xxx"))
    );
    assert_eq!(course.files("out/marks"), before);

    let served = Served::start(&course, "");
    let mut tess = served.marker("Tess");
    tess.open("ann", "essay");
    assert_has(&tess.view, &["Marked 1 by Tess", "Half"]);
    tess.score("2").unwrap();
    served.stop();
    assert_eq!(course.standing("ann"), "10 graded");
    assert!(!course.files("out").iter().any(|(name, _)| name.starts_with(".draft-")));
}

#[test]
fn every_save_that_was_answered_survives_a_kill_at_any_moment() {
    let course = Course::graded(&[("ann", RIGHT, GREET)]);
    course.run("mark out ann essay 2 --reason Good");
    for round in 1..=4 {
        let served = Served::start(&course, "");
        let mut tess = served.marker("Tess");
        tess.open("ann", "essay");
        let answered = AtomicUsize::new(0);
        let comment = |number: usize| format!("round {round}, comment {number}.");
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let save =
                    |number| tess.attempt(json!({ "kind": "comment", "text": comment(number) }));
                (0..500).map(save).take_while(Result::is_ok).for_each(|_| {
                    answered.fetch_add(1, Ordering::SeqCst);
                });
            });
            wait_until(|| answered.load(Ordering::SeqCst) >= round);
            drop(served);
        });
        course.run("mark out --refresh");
        let results = course.read("out/results.json");
        (0..answered.into_inner()).for_each(|number| assert_has(&results, &[&comment(number)]));
    }
    assert_eq!(course.exported("out"), ["ann 10"]);
}

#[test]
fn the_desk_and_the_folder_follow_each_other() {
    let course = Course::graded(&[("ann", RIGHT, GREET), ("bob", OFF_BY_ONE, GREET)]);
    let served = Served::start(&course, "");
    let mut tess = served.marker("Tess");
    tess.press("next");
    tess.score("1").unwrap();
    wait_until(|| course.standing("ann") == "9 graded");
    wait_until(|| course.read("out/students/ann.html").contains("Seen"));

    // As a pull would.
    course.edit("out/marks/ann/essay.toml", "points = 1", "points = 0.5");
    assert_has(&tess.score("2").unwrap_err(), &["now stands at 0.5"]);

    tess.press("next");
    course.write("class/bob/triangle.py", RIGHT);
    course.grade();
    assert_has(&tess.score("2").unwrap_err(), &["graded again"]);
    assert!(!course.path("out/marks/bob").exists());
    tess.score("2").unwrap();
    assert_eq!(course.exported("out"), ["ann 8.5", "bob 10"]);

    course.write("out/marks/bob/essay.toml", "<<<<<<< ours\n");
    assert_has(&tess.score("1").unwrap_err(), &["git conflict"]);
}
