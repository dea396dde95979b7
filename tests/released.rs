//! What the last release stored and offered still works, through the real binary.
//!
//! The files are that release's own: see `fixtures/released/README.md`.

mod support;

use serde_json::{Map, Value, json};
use std::fs::{self, File};
use std::path::PathBuf;
use support::{copy_tree, fairmark, project, read_json, report_of};
use tempfile::TempDir;

/// Fields that hold wording, which may improve. They must be there, with any value.
const WORDING: [&str; 9] = [
    "advice",
    "diff",
    "excerpts",
    "hints",
    "message",
    "minimal_failure",
    "notes",
    "reason",
    "repairs",
];

/// A copy of the release's files. Commands run in its `course` folder.
struct Release(TempDir);

impl Release {
    fn copy() -> Self {
        let folder = TempDir::new().unwrap();
        copy_tree(&project("tests/fixtures/released/format-1"), folder.path());
        Self(folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    fn json(&self, name: &str) -> Value {
        read_json(&self.path(name))
    }

    fn command(&self, line: &str) -> assert_cmd::Command {
        let mut command = fairmark();
        command.current_dir(self.path("course")).args(line.split(' '));
        command
    }

    /// What a command that must succeed prints.
    #[track_caller]
    fn run(&self, line: &str) -> String {
        let done = self.command(line).assert().success();
        String::from_utf8(done.get_output().stdout.clone()).unwrap()
    }

    /// An object for each row, with a field for each column.
    fn table(&self, name: &str) -> Value {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        let headings = reader.headers().unwrap().clone();
        let mut rows = Vec::new();
        for record in reader.records() {
            let mut row = Map::new();
            for (heading, cell) in headings.iter().zip(&record.unwrap()) {
                row.insert(heading.to_owned(), cell.into());
            }
            rows.push(Value::Object(row));
        }
        Value::Array(rows)
    }

    #[track_caller]
    fn assert_exports_the_stored_grades(&self, folder: &str) {
        self.run(&format!("export {folder} --to csv --out exported.csv"));
        assert_kept(&self.table("grades.csv"), &self.table("course/exported.csv"), &[]);
    }
}

/// Where `new` lacks or changes something that `old` has. It may add fields.
fn losses(old: &Value, new: &Value, reworded: &[&str], path: &str) -> Vec<String> {
    let mut found = Vec::new();
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (name, before) in old {
                let path = format!("{path}.{name}");
                match new.get(name) {
                    None => found.push(format!("{path} is gone")),
                    Some(_) if reworded.contains(&name.as_str()) => {}
                    Some(after) => found.extend(losses(before, after, reworded, &path)),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (before, after)) in old.iter().zip(new).enumerate() {
                found.extend(losses(before, after, reworded, &format!("{path}[{index}]")));
            }
        }
        _ if old != new => found.push(format!("{path} was {old}, and is {new}")),
        _ => {}
    }
    found
}

#[track_caller]
fn assert_kept(old: &Value, new: &Value, reworded: &[&str]) {
    let losses = losses(old, new, reworded, "");
    assert!(losses.is_empty(), "{losses:#?}");
}

#[test]
fn the_comparison_allows_only_new_fields_and_new_wording() {
    let old = json!({ "flags": [{ "rule": "slow", "reason": "Slow." }], "score": 1, "max": 2 });
    let new = json!({ "flags": [{ "rule": "late", "reason": "Late." }], "score": 1, "extra": 3 });
    assert_eq!(
        losses(&old, &new, &WORDING, ""),
        [".flags[0].rule was \"slow\", and is \"late\"", ".max is gone"]
    );
}

#[test]
fn a_stored_folder_is_exported_reviewed_and_drawn_without_its_class() {
    let release = Release::copy();
    fs::remove_dir_all(release.path("course/class")).unwrap();
    let stored = release.json("course/out/results.json");
    release.assert_exports_the_stored_grades("out");
    assert_eq!(release.run("review out --list"), "Nothing is left to review.\n");

    assert_eq!(release.run("mark out --refresh"), "The results and pages are up to date.\n");
    assert_kept(&stored, &release.json("course/out/results.json"), &[]);
    let page = release.read("course/out/students/zmuller.html");
    assert!(page.contains("Right, but misnamed"), "the mark is not shown");
    assert!(page.contains("Reads a count and that many numbers"), "the source is not shown");
}

#[test]
fn a_regrade_keeps_every_mark() {
    let release = Release::copy();
    let stored = release.json("course/out/results.json");
    let printed = release.run("grade class --roster roster.csv --out out");
    assert!(!printed.contains("Changed for"), "{printed}");
    release.assert_exports_the_stored_grades("out");
    let regraded = release.json("course/out/results.json");
    assert_kept(&stored["submissions"], &regraded["submissions"], &WORDING);
}

#[test]
fn the_stored_cases_still_agree_with_the_reference() {
    Release::copy().run("bless --check");
}

#[test]
fn check_gives_every_field_that_it_gave() {
    let release = Release::copy();
    for id in ["anunez", "lohara", "zmuller"] {
        let report = report_of(&mut release.command(&format!("check class/{id}")));
        assert_kept(&release.json(&format!("check-{id}.json")), &report, &WORDING);
    }
}

#[test]
fn the_student_pack_marks_all_but_what_it_withholds() {
    let release = Release::copy();
    let zip = File::open(release.path("students.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(release.path("pack")).unwrap();
    let report = report_of(&mut release.command("check class/anunez --rubric ../pack/rubric.toml"));
    assert_eq!(report["score"], 7);
    assert_eq!(report["problems"][0]["untested"], 3);
}

#[test]
fn every_command_takes_the_flags_that_it_took() {
    let release = Release::copy();
    for line in release.read("flags.txt").lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = release.run(&format!("{command} --help"));
        for flag in flags.split(' ') {
            assert!(help.split_whitespace().any(|word| word == flag), "{command} lost {flag}");
        }
    }
}

#[test]
fn stored_shards_merge_into_the_whole_class() {
    let release = Release::copy();
    copy_tree(&release.path("course/out/marks"), &release.path("shards/1/marks"));
    release.run("merge ../shards/2 ../shards/1 --out merged");
    let whole = release.json("course/out/results.json");
    assert_kept(&whole, &release.json("course/merged/results.json"), &[]);
    release.assert_exports_the_stored_grades("merged");
}

#[test]
fn flags_deductions_evidence_and_partners_are_read_and_written_back() {
    let release = Release::copy();
    let stored = release.json("flagged/results.json");
    assert_eq!(release.run("review ../flagged --list"), release.read("flagged-queue.txt"));
    // Without its layout, so that the file must be written again to pass.
    fs::write(release.path("flagged/results.json"), stored.to_string()).unwrap();
    release.run("mark ../flagged --refresh");
    assert!(release.read("flagged/results.json").lines().count() > 1);
    assert_kept(&stored, &release.json("flagged/results.json"), &[]);
}

#[test]
fn a_page_drawn_from_stored_results_names_no_partner() {
    let release = Release::copy();
    release.run("mark ../flagged --refresh");
    // A repair names the partner of the first, and a flag the partner of the second.
    for (student, partner, sentence) in [
        ("pvance", "qholt", "the same files from qholt"),
        ("uwren", "tnoble", "that of tnoble was graded"),
    ] {
        assert!(release.read(&format!("flagged/staff/{student}.html")).contains(sentence));
        assert!(!release.read(&format!("flagged/students/{student}.html")).contains(partner));
    }
}

#[test]
fn a_stored_folder_is_not_regraded_without_its_roster_and_can_be_added_to() {
    let release = Release::copy();
    let refused = release.command("grade class --out out").assert().code(2);
    assert!(String::from_utf8_lossy(&refused.get_output().stderr).contains("--roster FILE"));
    release.assert_exports_the_stored_grades("out");

    let stored = release.json("course/out/results.json");
    copy_tree(&release.path("course/reference"), &release.path("course/zz"));
    release.run("grade zz --add --roster roster.csv --out out");
    let mut results = release.json("course/out/results.json");
    assert_eq!(results["submissions"].as_array_mut().unwrap().pop().unwrap()["id"], "zz");
    assert_eq!(results, stored);
}
