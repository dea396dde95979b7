//! Each LMS from a download to its export, with a late student, a resubmission, a missing student
//! and a name that is not ASCII.

#[path = "../course/mod.rs"]
mod course;
#[path = "../support/mod.rs"]
mod support;

mod blackboard;
mod brightspace;
mod canvas;
mod clones;
mod gradescope;
mod lateness;
mod mail;
mod moodle;
mod plain;
mod sakai;
mod workbooks;

use course::{Course, HALF, LATE, POOR, RIGHT, assert_has, unzip, zip};
use serde_json::json;
use std::collections::BTreeMap;

type Files = Vec<(String, String)>;

fn owned(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect()
}

/// Grades the download unpacked and zipped, which must come to the same.
fn grade(course: &Course, files: &Files, options: &str) -> String {
    course.write("download.zip", zip(files));
    course.write_all("unpacked", files);
    course.run(&format!("grade unpacked --out other {options}"));
    let printed = course.run(&format!("grade download.zip --out out {options}"));
    assert_eq!(course.text("out/results.json"), course.text("other/results.json"));
    printed
}

/// The zip that `export` writes with these options, and what it says.
fn exported_zip(course: &Course, options: &str) -> (BTreeMap<String, String>, String) {
    let printed = course.run(&format!("export out --out reports.zip {options}"));
    (unzip(&course.bytes("reports.zip")), printed)
}
