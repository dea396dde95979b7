//! A tiny course for the tests of intake and export. Every name in these tests is invented.

// Each test binary uses its own part of this.
#![allow(dead_code)]

use crate::support;
pub use crate::support::assert_has;
use serde_json::Value;
use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::PathBuf;
use tempfile::TempDir;

/// Worth 10, 5 and 2.5 points.
pub const RIGHT: &str = "def double(n):\n    return 2 * n\n";
pub const HALF: &str = "def double(n):\n    return n * n\n";
pub const POOR: &str = "def double(n):\n    return 0\n";

/// The deadline is 2026-03-06T22:00:00Z, and the clocks there change two days later.
pub const LATE: &str =
    "[late]\ndue = 2026-03-06T17:00:00\nzone = \"America/New_York\"\npoints_per_day = 1\n";

const RUBRIC: &str = r#"format = 1
title = "Lab 2: doubling"
total = 10
languages = ["python"]

[[problem]]
id = "double"
title = "Doubling"
points = 10
module = "double"
function = "double(n: int) -> int"

[[problem.group]]
title = "small"
points = 5
cases = "small.toml"

[[problem.group]]
title = "large"
points = 5
cases = "large.toml"
hidden = true
"#;
const SMALL: &str = "cases = [{ args = [0], returns = 0 }, { args = [1], returns = 2 }]";
const LARGE: &str = "cases = [{ args = [2], returns = 4 }, { args = [4321], returns = 8642 }]";

pub struct Course(TempDir);

impl Course {
    /// `policy` is added to the rubric.
    pub fn new(policy: &str) -> Self {
        let rubric = format!("{RUBRIC}\n{policy}");
        Self(support::folder(&[
            ("rubric.toml", &rubric),
            ("small.toml", SMALL),
            ("large.toml", LARGE),
        ]))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        support::write(self.0.path(), name, content);
    }

    pub fn write_all(&self, folder: &str, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) {
        for (name, content) in files {
            match name.as_ref() {
                name if name.ends_with('/') => {
                    std::fs::create_dir_all(self.path(folder).join(name)).unwrap()
                }
                name => self.write(&format!("{folder}/{name}"), content),
            }
        }
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Runs a command line that must end with `code`, and gives all that it printed.
    pub fn expect(&self, code: i32, line: &str) -> String {
        let mut command = support::fairmark();
        let output =
            command.current_dir(&self.0).args(shlex::split(line).unwrap()).output().unwrap();
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}\n{shown}");
        shown
    }

    pub fn run(&self, line: &str) -> String {
        self.expect(0, line)
    }

    pub fn refusal(&self, line: &str) -> String {
        self.expect(2, line)
    }

    pub fn results(&self) -> Value {
        support::read_json(&self.path("out/results.json"))
    }

    pub fn student(&self, id: &str) -> Value {
        let results = self.results();
        let found = results["submissions"].as_array().unwrap().iter().find(|one| one["id"] == id);
        found.unwrap_or_else(|| panic!("no {id} in {results}")).clone()
    }

    /// Each submission in `out` as "id status score".
    pub fn marks(&self) -> Vec<String> {
        let line =
            |one: &Value| format!("{} {} {}", text(&one["id"]), text(&one["status"]), one["score"]);
        self.results()["submissions"].as_array().unwrap().iter().map(line).collect()
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

/// A name that ends in `/` is a folder.
pub fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    for (name, content) in files {
        if name.as_ref().ends_with('/') {
            zip.add_directory(name.as_ref(), options).unwrap();
        } else {
            zip.start_file(name.as_ref(), options).unwrap();
            zip.write_all(content.as_ref()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

pub fn unzip(bytes: &[u8]) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let read = |index| {
        let (mut file, mut text) = (zip.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().into_owned(), text)
    };
    let count = zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len();
    (0..count).map(read).collect()
}

/// Each entry has a raw name, a kind and content, and goes in unchecked.
pub fn tar_gz(entries: &[(&[u8], tar::EntryType, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    for &(name, kind, content) in entries {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name);
        header.set_entry_type(kind);
        header.set_size(content.len() as u64);
        header.set_cksum();
        tar.append(&header, content).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}
