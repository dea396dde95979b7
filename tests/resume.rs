//! A run gives the same bytes however it is interrupted, and repeats no work.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use support::hw3::*;
use support::{copy_tree, project, read_json, wait_until, write};
use tempfile::TempDir;

/// An assignment with a class beside it.
fn course() -> TempDir {
    let no_memo = "if (k <= 0) return k == 0 ? 1 : 0; int s = 0; for (int r = 2; r <= 6; r++) s += getNumSequences(k - r); return s;";
    let course = class(&[
        ("a", vec![]),
        ("b", vec![catalan(LOOP, "")]),
        ("c", vec![pig(no_memo, "")]),
        ("d", vec![catalan("return 1", "")]),
        (
            "e",
            vec![catalan(
                "return n == 0 ? 1 : c(n - 1) + new Random().nextInt(9) + (long) (Math.random() * 9);",
                "",
            )],
        ),
        (
            "f",
            vec![with_main(
                "System.out.println(args); if (args.length == 0) throw new Exception(\"bad \" + args);",
            )],
        ),
    ]);
    for folder in ["cases/hw3", "reference/hw3"] {
        copy_tree(&project(folder), &course.path().join(folder));
    }
    fs::copy(project("rubric.toml"), course.path().join("rubric.toml")).unwrap();
    course
}

fn grading(course: &Path, flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fairmark"));
    command
        .current_dir(course)
        .args(["grade", "class", "--out", "out"])
        .args(flags)
        .stdout(Stdio::null());
    command
}

/// The bytes of `results.json`, and how many cases were run.
fn regrade(course: &Path, flags: &[&str]) -> (String, u64) {
    assert!(grading(course, flags).status().unwrap().success());
    let run = read_json(&course.join("out/run.json"));
    (
        fs::read_to_string(course.join("out/results.json")).unwrap(),
        run["cases_run"].as_u64().unwrap(),
    )
}

static UNBROKEN: LazyLock<(String, u64)> =
    LazyLock::new(|| regrade(course().path(), &["--jobs", "1"]));

fn cache_files(course: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(course.join("out/cache"))
        .into_iter()
        .flatten()
        .map(|file| file.unwrap().path());
    files.filter(|path| path.file_name().unwrap().len() == 64).collect()
}

fn edit(path: PathBuf, from: &str, to: &str) {
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(from));
    fs::write(path, text.replacen(from, to, 1)).unwrap();
}

#[test]
fn jobs_and_confinement_do_not_change_a_byte() {
    assert_eq!(regrade(course().path(), &["--jobs", "8", "--sandbox", "none"]).0, UNBROKEN.0);
}

#[test]
fn a_killed_run_resumes() {
    let course = course();
    let mut run = grading(course.path(), &["--jobs", "1"]).spawn().unwrap();
    wait_until(|| cache_files(course.path()).len() >= 2);
    run.kill().unwrap();
    run.wait().unwrap();
    let (results, cases_run) = regrade(course.path(), &["--jobs", "1"]);
    assert_eq!(results, UNBROKEN.0);
    assert!(cases_run < UNBROKEN.1);
}

#[test]
fn only_what_changed_is_run_again() {
    let course = course();
    let home = course.path();
    let first = regrade(home, &[]);
    assert_eq!(regrade(home, &[]), (first.0.clone(), 0));

    for (index, path) in cache_files(home).into_iter().enumerate() {
        let text = fs::read_to_string(&path).unwrap();
        let damaged = [
            text.replace("\"value\":42", "\"value\":43"),
            text[..text.len() / 2].to_owned(),
            String::new(),
        ];
        fs::write(path, &damaged[index % 3]).unwrap();
    }
    assert_eq!(regrade(home, &[]).0, first.0);

    edit(home.join("rubric.toml"), "points = 3.5", "points = 3");
    edit(home.join("rubric.toml"), "points = 1.5", "points = 2");
    assert_eq!(regrade(home, &[]).1, 0);
    write(
        home,
        "cases/hw3/toads/transcripts/extra.transcript",
        "Board position (using TF-)? <<T->>\nCurrent player (T/F)? <<T>>\nWinner: T\n",
    );
    assert_eq!(regrade(home, &[]).1, 6);
    assert!(regrade(home, &["--no-cache"]).1 > 6 * 100);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_fault_and_the_run_resumes() {
    let course = course();
    let home = course.path();
    // A private mount namespace gives the output folder a disk of its own, which is then copied out.
    fs::create_dir(home.join("small")).unwrap();
    let script = r#""$0" grade class --out small/out --sandbox none; code=$?; cp -r small/out out; exit $code"#;
    let mut confined = Command::new("bwrap");
    confined
        .args(["--dev-bind", "/", "/", "--size", "131072", "--tmpfs"])
        .arg(home.join("small"))
        .current_dir(home);
    let output =
        confined.args(["sh", "-c", script, env!("CARGO_BIN_EXE_fairmark")]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(3) && said.contains("No space left"), "{said}");
    assert_eq!(regrade(home, &["--sandbox", "none"]).0, UNBROKEN.0);
}

#[test]
fn a_compiler_that_hangs_is_replaced_and_only_that_problem_waits() {
    // Each line doubles the size of a type, so javac needs about a minute for these.
    let lines: String =
        (0..21).map(|level| format!("var v{} = two(v{level}); ", level + 1)).collect();
    let doubling = catalan(
        &format!("var v0 = 1; {lines} return 0;"),
        "static <T> Map<T, T> two(T t) { return null; }",
    );
    let course = course();
    let home = course.path();
    write_submission(&home.join("class/0-hangs"), &[doubling]);
    edit(home.join("rubric.toml"), "[limits]\n", "[limits]\nbuild = 4\n");
    let results: serde_json::Value = serde_json::from_str(&regrade(home, &[]).0).unwrap();
    let unbroken: serde_json::Value = serde_json::from_str(&UNBROKEN.0).unwrap();
    let (hung, others) = results["submissions"].as_array().unwrap().split_first().unwrap();
    assert_eq!(
        (marks(hung).as_str(), &hung["status"]),
        ("null ?undecided, 5, 10", &"review".into())
    );
    assert_eq!(others, unbroken["submissions"].as_array().unwrap());
}
