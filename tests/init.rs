//! `fairmark init`: what it writes must grade, and it must never harm what is there.

mod support;

use std::fs;
use std::path::Path;
use support::{check, fairmark, folder};

fn init(name: &str, place: &Path) -> assert_cmd::assert::Assert {
    fairmark().args(["init", name]).arg(place).assert()
}

fn writes_a_sound_assignment(language: &str) {
    let root = folder(&[]);
    let place = root.path().join("week 1");
    init(language, &place).success();
    let report = check(&place.join("reference"), &place.join("rubric.toml"));
    assert_eq!((&report["score"], &report["status"]), (&10.into(), &"graded".into()), "{report:#}");
    assert_eq!(check(&place.join("starter"), &place.join("rubric.toml"))["score"], 0);
    fairmark().current_dir(&place).args(["bless", "--check"]).assert().success();
    fairmark().current_dir(&place).arg("audit").assert().success();
}

#[test]
fn c() {
    writes_a_sound_assignment("c");
}

#[test]
fn cpp() {
    writes_a_sound_assignment("cpp");
}

#[test]
fn java() {
    writes_a_sound_assignment("java");
}

#[test]
fn python() {
    writes_a_sound_assignment("python");
}

#[test]
fn racket() {
    writes_a_sound_assignment("racket");
}

#[test]
fn rust() {
    writes_a_sound_assignment("rust");
}

/// `equivalent` mutants survive. Each other submission is the reference with one text replaced in one file.
fn writes_a_worked_assignment(name: &str, equivalent: usize, wrong: &[([&str; 3], f64)]) {
    let root = folder(&[]);
    let place = root.path();
    init(name, place).success();
    let score = |work| {
        let report = check(&place.join(work), &place.join("rubric.toml"));
        assert_eq!(report["status"], "graded", "{report:#}");
        report["score"].as_f64().unwrap()
    };
    assert_eq!(score("reference"), 10.0);
    assert!(score("starter") <= 1.0);
    fairmark().current_dir(place).args(["bless", "--check"]).assert().success();
    let audit = fairmark().current_dir(place).arg("audit").assert().success();
    let printed = String::from_utf8_lossy(&audit.get_output().stdout);
    assert_eq!(printed.matches("\n  ?  ").count(), equivalent, "{printed}");
    for ([file, old, new], expected) in wrong {
        let path = place.join("reference").join(file);
        let right = fs::read_to_string(&path).unwrap();
        fs::write(&path, right.replace(old, new)).unwrap();
        assert_eq!(score("reference"), *expected, "{new}");
        fs::write(&path, right).unwrap();
    }
}

#[test]
fn a_class_hierarchy() {
    writes_a_worked_assignment(
        "parcels",
        0,
        &[
            (["Van.java", "private int", "int"], 9.0),
            (
                [
                    "Van.java",
                    "Priced, Iterable<Parcel> {",
                    "Priced, Iterable<Parcel> { static final int N = 1;",
                ],
                10.0,
            ),
            (["Letter.java", "<= 50", "< 50"], 9.25),
        ],
    );
}

#[test]
fn a_linked_structure() {
    let recursive = "return count_from(queue->first);";
    let looping = "int n = 0; for (struct node *p = queue->first; p; p = p->next) n++; return n;";
    writes_a_worked_assignment("queue", 2, &[(["queue.c", recursive, looping], 8.0)]);
}

#[test]
fn the_bundled_assignments_grade_where_they_are_written() {
    for (name, language, automatic) in [("hw3", "java", 20), ("lab9", "racket", 15)] {
        let place = folder(&[]);
        let printed = init(name, place.path()).success().get_output().stdout.clone();
        let reference = format!("reference/{name}/{language}");
        assert!(String::from_utf8_lossy(&printed).contains(&format!("fairmark check {reference}")));
        let report = check(&place.path().join(reference), &place.path().join("rubric.toml"));
        assert_eq!(report["score"], automatic, "{report:#}");
        assert!(place.path().join("starter").join(name).join(language).is_dir());
    }
}

#[test]
fn a_users_file_is_never_replaced() {
    for mine in ["rubric.toml", "reference/digits.py", "cases"] {
        let place = folder(&[(mine, "mine")]);
        let refusal = init("python", place.path()).code(2).get_output().stderr.clone();
        assert!(String::from_utf8_lossy(&refusal).contains(mine));
        assert_eq!(fs::read_to_string(place.path().join(mine)).unwrap(), "mine");
        assert_eq!(fs::read_dir(place.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_second_run_restores_what_is_missing() {
    let place = folder(&[("notes.txt", "mine")]);
    init("c", place.path()).success();
    fs::remove_file(place.path().join("starter/digits.c")).unwrap();
    init("c", place.path()).success();
    assert!(place.path().join("starter/digits.c").is_file());
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let place = folder(&[]);
    let refusal = init("pyton", place.path()).code(2).get_output().stderr.clone();
    assert!(String::from_utf8_lossy(&refusal).contains("Did you mean python?"));
    init("common", place.path()).code(2);
}
