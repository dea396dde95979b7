//! A copy of a small assignment with a class, and the commands that a test runs on them.

use crate::support::{copy_tree, fairmark, project, read_json, wait_until, write};
use assert_cmd::Command;
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

pub const RIGHT: &str =
    "def triangle(n):\n    # It ends because there is no loop.\n    return n * (n + 1) // 2\n";
pub const OFF_BY_ONE: &str = "def triangle(n):\n    return sum(range(n))\n";
/// Fails only the hidden group.
pub const SMALL_ONLY: &str = "def triangle(n):\n    return sum(range(min(n, 99) + 1))\n";
pub const GREET: &str = "print(f'Hello, {input()}!')\nprint('Goodbye.')\n";
/// Right, with a flag for its exit code.
pub const GREET_FLAGGED: &str =
    "print(f'Hello, {input()}!')\nprint('Goodbye.')\nraise SystemExit(1)\n";

pub struct Course(TempDir);

impl Course {
    /// Each student is an id, `triangle.py` and `greet.py`.
    pub fn new(students: &[(&str, &str, &str)]) -> Self {
        let course = Self(TempDir::new().unwrap());
        copy_tree(&project("tests/fixtures/marking"), course.0.path());
        for (id, triangle, greet) in students {
            course.write(&format!("class/{id}/triangle.py"), triangle);
            course.write(&format!("class/{id}/greet.py"), greet);
        }
        course
    }

    pub fn graded(students: &[(&str, &str, &str)]) -> Self {
        let course = Self::new(students);
        course.grade();
        course
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        write(self.0.path(), name, content);
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} lacks {old}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = fairmark();
        command.current_dir(self.0.path()).env("FAIRMARK_AUTHOR", "Tess");
        command.args(shlex::split(line).unwrap());
        command
    }

    /// What a command that must end with `code` prints, on both streams.
    pub fn answer(&self, line: &str, input: &str, code: i32) -> String {
        let output = self.command(line).write_stdin(input).output().unwrap();
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}\n{shown}");
        shown
    }

    pub fn run(&self, line: &str) -> String {
        self.answer(line, "", 0)
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) {
        assert_has(&self.answer(line, "", 2), &[cause]);
    }

    /// Whether it succeeded.
    pub fn git(&self, line: &str) -> bool {
        let mut git = std::process::Command::new("git");
        git.current_dir(self.path("")).args([
            "-c",
            "user.name=T",
            "-c",
            "user.email=t@example.edu",
        ]);
        git.args(line.split(' ')).output().unwrap().status.success()
    }

    pub fn grade(&self) -> String {
        self.run("grade class --out out")
    }

    /// Each exported row as "id score", with no score where none was written.
    pub fn exported(&self, folder_and_options: &str) -> Vec<String> {
        self.run(&format!("export {folder_and_options} --to csv --out grades.csv"));
        let mut reader = csv::Reader::from_path(self.path("grades.csv")).unwrap();
        let rows = reader.records().map(Result::unwrap);
        rows.map(|row| format!("{} {}", &row[0], &row[4]).trim().to_owned()).collect()
    }

    /// Kills a command once it has begun to change `folder`. `slow` is work that it will grade.
    pub fn interrupt(&self, line: &str, folder: &str, slow: &str) {
        let before = self.read(slow);
        self.write(slow, format!("import time\ntime.sleep(3)\n{before}"));
        let mut run = std::process::Command::new(env!("CARGO_BIN_EXE_fairmark"));
        let mut run = run.current_dir(self.0.path()).args(line.split(' ')).spawn().unwrap();
        wait_until(|| self.path(folder).join("unfinished.json").exists());
        run.kill().unwrap();
        run.wait().unwrap();
        self.write(slow, before);
    }

    /// Adds a deadline of 2026-03-06 12:00, after which each day costs a point.
    pub fn charge_lateness(&self) {
        let late = "[late]\ndue = 2026-03-06T12:00:00\nzone = \"UTC\"\npoints_per_day = 1\n";
        self.write("rubric.toml", self.read("rubric.toml") + late);
    }

    /// Gives the essay two items: `vague` for -1, and `untidy` for -0.5.
    pub fn list_items(&self) {
        let items = "[[problem.item]]\nid = \"vague\"\npoints = -1\ntext = \"Too vague.\"\n\
                     [[problem.item]]\nid = \"untidy\"\npoints = -0.5\ntext = \"Hard to read.\"\n";
        self.write("rubric.toml", self.read("rubric.toml") + items);
    }

    /// Takes from `out` what the first release did not write.
    pub fn strip_to_first_release(&self) {
        fs::remove_file(self.path("out/history.json")).unwrap();
        let _ = fs::remove_file(self.path("out/lms/roster.csv"));
        let mut results = read_json(&self.path("out/results.json"));
        for result in results["submissions"].as_array_mut().unwrap() {
            result.as_object_mut().unwrap().remove("refused");
        }
        self.write("out/results.json", results.to_string());
    }

    pub fn result(&self, id: &str) -> Value {
        let results = read_json(&self.path("out/results.json"));
        results["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .find(|one| one["id"] == id)
            .unwrap()
            .clone()
    }

    /// Such as "8 review".
    pub fn standing(&self, id: &str) -> String {
        let result = self.result(id);
        format!("{} {}", result["score"], result["status"].as_str().unwrap())
    }

    /// Every file under a folder, with its name inside it.
    pub fn files(&self, folder: &str) -> Vec<(String, String)> {
        let root = self.path(folder);
        let walk = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
        let file = |entry: walkdir::DirEntry| {
            let name =
                entry.path().strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
            (name, String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned())
        };
        walk.filter(|entry| entry.file_type().is_file()).map(file).collect()
    }
}

/// Each piece is in the text, in this order.
#[track_caller]
pub fn assert_has(text: &str, pieces: &[&str]) {
    let mut rest = text;
    for piece in pieces {
        let Some((_, after)) = rest.split_once(piece) else { panic!("no {piece:?} in:\n{text}") };
        rest = after;
    }
}

/// Nothing of the hidden cases, nor any of the fixture's words in capitals.
#[track_caller]
pub fn assert_keeps_secrets(text: &str) {
    for secret in ["SECRET", "(7351", "[7351", "(9173", "[9173", "27022276", "42076551"] {
        assert!(!text.contains(secret), "{secret} is in:\n{text}");
    }
}
