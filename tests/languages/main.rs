//! The languages, through the real binary and the real compilers.

mod c;
mod c_types;
mod capabilities;
mod choosing;
mod cpp;
mod custom;
mod data_files;
mod encodings;
mod forbid;
mod input_output;
mod java;
mod java_course;
mod native_io;
mod notebooks;
mod object_rules;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod old_systems;
mod provided;
mod python;
mod python_racket_io;
mod python_set_up;
mod recursion;
mod rust;
mod scenarios;
mod shared;
mod steps;
#[path = "../support/mod.rs"]
mod support;
mod versions;

use serde_json::Value;
use tempfile::TempDir;

/// One problem worth 10 points, with one group.
struct Assignment {
    folder: TempDir,
}

struct Marked(Value);

impl Assignment {
    /// `problem` holds the problem's own keys, and then any further tables of the rubric.
    fn new(language: &str, problem: &str, cases: &str) -> Self {
        let rubric = format!(
            "format = 1\ntitle = 'Trial'\ntotal = 10\nlanguages = ['{language}']\n\
             [[problem]]\nid = 'p'\npoints = 10\n\
             group = [{{ id = 'all', points = 10, cases = 'cases.toml' }}]\n{problem}\n"
        );
        let cases = format!("cases = [{cases}]");
        Self { folder: support::folder(&[("rubric.toml", &rubric), ("cases.toml", &cases)]) }
    }

    /// As `new`, with the text of a scenario file.
    fn of_scenarios(language: &str, problem: &str, cases: &str) -> Self {
        Self::new(language, problem, "").with_scenarios(cases)
    }

    /// In place of its case file.
    fn with_scenarios(self, cases: &str) -> Self {
        let rubric = std::fs::read_to_string(self.folder.path().join("rubric.toml")).unwrap();
        let rubric = rubric.replace("cases.toml", "all.scenario");
        self.with("rubric.toml", &rubric).with("all.scenario", cases)
    }

    fn with(self, name: &str, text: &str) -> Self {
        support::write(self.folder.path(), name, text);
        self
    }

    fn mark_all(&self, files: &[(&str, &str)]) -> Marked {
        self.mark_folder(&support::folder(files))
    }

    fn mark(&self, name: &str, content: impl AsRef<[u8]>) -> Marked {
        let work = support::folder(&[]);
        support::write(work.path(), name, content);
        self.mark_folder(&work)
    }

    fn mark_folder(&self, work: &TempDir) -> Marked {
        let report = support::check(work.path(), &self.folder.path().join("rubric.toml"));
        let temporary = std::env::temp_dir();
        assert!(!report.to_string().contains(temporary.to_str().unwrap()), "{report:#}");
        Marked(support::problem(&report, "p").clone())
    }
}

impl Marked {
    #[track_caller]
    fn scores(self, points: f64) -> Self {
        assert_eq!(self.0["score"].as_f64(), Some(points), "{:#}", self.0);
        self
    }

    #[track_caller]
    fn flags(self, count: usize) -> Self {
        assert_eq!(self.0["flags"].as_array().unwrap().len(), count, "{:#}", self.0);
        self
    }

    #[track_caller]
    fn perfect(self) -> Self {
        self.scores(10.0).flags(0)
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        let escaped = Value::from(words).to_string();
        let is_said = self.0.to_string().contains(&escaped[1..escaped.len() - 1]);
        assert!(is_said, "no `{words}` in {:#}", self.0);
        self
    }
}

const RECURSION: &str = "require = [{ rule = 'recursion', deduct = 3 }]";
const TRIANGLES: &str =
    "{ args = [0], returns = 0 }, { args = [4], returns = 10 }, { args = [9], returns = 45 }";

fn triangle(language: &str, more: &str) -> Assignment {
    Assignment::new(language, &format!("function = 'triangle(n: int) -> int'\n{more}"), TRIANGLES)
}

/// A program that adds two numbers.
fn adder(language: &str, more: &str) -> Assignment {
    let cases = r#"{ stdin = "3 4\n", stdout = "7\n", exit_code = 0 }"#;
    Assignment::new(language, more, cases)
}

fn calling(language: &str, function: &str, cases: &str) -> Assignment {
    Assignment::new(language, &format!("function = '{function}'"), cases)
}

/// In Python. The problem's function is `f`, and its second group's is `g`.
fn two_functions(rules: &str, cases: &str) -> Assignment {
    let rubric = format!(
        "format = 1\ntitle = 'Trial'\ntotal = 10\nlanguages = ['python']\n\
         [[problem]]\nid = 'p'\npoints = 10\nfunction = 'f(n: int) -> int'\n{rules}\n\
         group = [{{ id = 'f', points = 5, cases = 'cases.toml' }}, \
         {{ id = 'g', points = 5, cases = 'cases.toml', function = 'g(n: int) -> int' }}]"
    );
    Assignment::new("python", "", cases).with("rubric.toml", &rubric)
}
