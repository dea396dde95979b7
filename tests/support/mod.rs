//! Shared by the tests: the real binary, and folders to run it on.

// Each test binary uses its own part of this.
#![allow(dead_code)]

pub mod hw3;

use assert_cmd::Command;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A path inside the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The real binary, started in the project's root.
pub fn fairmark() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fairmark"));
    command.current_dir(project(""));
    command
}

pub fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// A temporary folder holding these files.
pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        write(folder.path(), name, text);
    }
    folder
}

pub fn copy_tree(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(from).unwrap();
            write(to, name.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The JSON report of a command that must have given a mark.
pub fn report_of(command: &mut Command) -> Value {
    let output = command.args(["--format", "json"]).output().unwrap();
    let shown = format!(
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}\n{shown}", output.status);
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn check(submission: &Path, rubric: &Path) -> Value {
    report_of(fairmark().arg("check").arg(submission).arg("--rubric").arg(rubric))
}

/// One problem of a submission's report.
pub fn problem<'a>(report: &'a Value, id: &str) -> &'a Value {
    let problems = report["problems"].as_array().unwrap();
    problems.iter().find(|problem| problem["id"] == id).unwrap()
}

pub fn has_process(command_line: &str) -> bool {
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let mut commands =
        processes.filter_map(|process| fs::read(process.path().join("cmdline")).ok());
    commands.any(|command| String::from_utf8_lossy(&command).contains(command_line))
}

/// Whether such a process outlives the moment that killing takes.
pub fn is_running(command_line: &str) -> bool {
    !happens_within(10, || !has_process(command_line))
}

pub fn wait_until(condition: impl FnMut() -> bool) {
    assert!(happens_within(120, condition), "gave up waiting");
}

pub fn happens_within(seconds: u32, mut condition: impl FnMut() -> bool) -> bool {
    (0..seconds * 100).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        condition()
    })
}

/// All that the command printed. It must end with `code`.
#[track_caller]
pub fn run_in(folder: &Path, arguments: &str, code: i32) -> String {
    let output = fairmark().current_dir(folder).args(arguments.split(' ')).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{printed}");
    printed
}

#[track_caller]
pub fn assert_has(whole: impl ToString, part: &str) {
    let whole = whole.to_string();
    assert!(whole.contains(part), "`{part}` is not in:\n{whole}");
}
