//! Setting an assignment: rubrics, cases, `bless`, hints, shrinking and `audit`.

#[path = "../support/mod.rs"]
mod support;

mod audit;
mod auditing_scenarios;
mod bless;
mod blessing_files;
mod blessing_scenarios;
mod bundled;
mod cases;
mod coach;
mod input_output_keys;
mod mistakes;
mod packing_files;
mod scenario_files;
mod tutorial;

use serde_json::Value;
use std::fs;
use tempfile::TempDir;

/// A folder with a rubric of one problem, `p`, worth 10 points.
struct Assignment(TempDir);

impl Assignment {
    /// `problem` and `group` are more keys for the problem and for its one group.
    fn new(problem: &str, group: &str, files: &[(&str, &str)]) -> Self {
        let rubric = format!(
            "format = 1\ntitle = \"Test\"\ntotal = 10\nlanguages = [\"python\"]\n\
             reference = \"reference\"\n\n[[problem]]\nid = \"p\"\npoints = 10\n{problem}\n\n\
             [[problem.group]]\nid = \"g\"\npoints = 10\n{group}\n"
        );
        let assignment = Self(support::folder(files));
        assignment.write("rubric.toml", rubric);
        assignment
    }

    /// Calls of `function`, which the reference defines.
    fn of_calls(function: &str, problem: &str, reference: &str, cases: &str) -> Self {
        let files = [("reference/work.py", reference), ("cases.toml", cases)];
        Self::new(
            &format!("function = \"{function}\"\n{problem}"),
            "cases = \"cases.toml\"",
            &files,
        )
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        support::write(self.0.path(), name, content);
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "no `{old}` in\n{text}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// All that the command printed. It must end with `code`.
    #[track_caller]
    fn run(&self, arguments: &str, code: i32) -> String {
        support::run_in(self.0.path(), arguments, code)
    }

    /// The result of problem `p` for a student who hands in this Python.
    fn mark(&self, code: &str) -> Value {
        let work = support::folder(&[("work.py", code)]);
        support::problem(&support::check(work.path(), &self.0.path().join("rubric.toml")), "p")
            .clone()
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}
