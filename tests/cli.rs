//! What the commands print and how they exit, on the sample class.

mod support;

use insta::assert_snapshot;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use support::hw3::{LOOP, catalan, submission};
use support::{copy_tree, fairmark, folder, project, read_json, write};

fn stdout_of(arguments: &[&str], code: i32) -> String {
    String::from_utf8(fairmark().args(arguments).assert().code(code).get_output().stdout.clone())
        .unwrap()
}

fn complaint(command: &mut assert_cmd::Command) -> String {
    String::from_utf8(command.assert().code(2).stdout("").get_output().stderr.clone()).unwrap()
}

#[test]
fn the_reference_gets_full_marks_with_or_without_confinement() {
    let report = stdout_of(&["check", "reference/hw3/java"], 0);
    assert_eq!(report, stdout_of(&["check", "reference/hw3/java", "--sandbox", "none"], 0));
    assert_snapshot!(report);
}

#[test]
fn each_report_says_what_to_fix() {
    for name in ["hops-too-far", "will-not-compile", "slow-and-no-main"] {
        assert_snapshot!(name, stdout_of(&["check", &format!("examples/class/{name}")], 1));
    }
}

#[test]
fn the_json_report_is_versioned() {
    assert_snapshot!(stdout_of(
        &["check", "examples/class/loops-and-overflow", "--format", "json"],
        1
    ));
}

#[test]
fn the_readme_shows_a_real_report() {
    let readme = std::fs::read_to_string(project("README.md")).unwrap();
    assert!(readme.contains(&stdout_of(&["check", "examples/class/loops-and-overflow"], 1)));
}

#[test]
fn grade_prints_a_table_and_draws_a_bar_only_on_a_terminal() {
    let out = folder(&[]);
    let graded =
        fairmark().args(["grade", "examples/class", "--out"]).arg(out.path()).assert().success();
    assert!(!String::from_utf8_lossy(&graded.get_output().stderr).contains("of 5"));
    let table = String::from_utf8_lossy(&graded.get_output().stdout)
        .replace(out.path().to_str().unwrap(), "out");
    assert_snapshot!(table);
    let run = read_json(&out.path().join("run.json"));
    assert!(run["toolchains"]["java"].as_str().unwrap().starts_with("JDK "));

    let command = format!(
        "'{}' grade examples/class --no-cache --out '{}'",
        env!("CARGO_BIN_EXE_fairmark"),
        out.path().display()
    );
    let mut terminal = Command::new("script");
    let seen = terminal
        .args(["-qec", &command, "/dev/null"])
        .env("TERM", "xterm")
        .current_dir(project(""))
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&seen.stdout).contains(" of 5, "));
}

#[test]
fn a_missing_jdk_gets_its_install_command_and_never_a_zero() {
    let empty = folder(&[]);
    let without_jdk = |arguments: &[&str]| {
        let mut command = fairmark();
        command
            .env("PATH", empty.path())
            .env_remove("JAVA_HOME")
            .args(arguments)
            .args(["--sandbox", "none"]);
        command
    };
    assert!(
        complaint(&mut without_jdk(&["check", "reference/hw3/java"])).contains("apt-get install")
    );
    without_jdk(&["grade", "examples/class"]).arg("--out").arg(empty.path()).assert().code(2);
    for result in read_json(&empty.path().join("results.json"))["submissions"].as_array().unwrap() {
        assert!(result["status"] == "error" && result["score"].is_null(), "{result}");
    }
}

#[test]
fn wrong_usage_names_its_cause() {
    let empty = folder(&[]);
    assert!(complaint(fairmark().args(["check", "no-such-folder"])).contains("no-such-folder"));
    assert!(complaint(fairmark().current_dir(empty.path()).arg("check")).contains("--rubric"));
    assert!(
        complaint(fairmark().args(["grade", "examples/class", "--out", "out", "--jobs", "0"]))
            .contains("--jobs")
    );
}

#[test]
fn a_submission_never_supplies_its_own_rubric() {
    let student = submission(&[catalan(LOOP, "")]);
    write(student.path(), "rubric.toml", "format = 1\ntitle = \"mine\"\ntotal = 0\n");
    assert_eq!(support::report_of(fairmark().arg("check").arg(student.path()))["score"], 17);
}

#[test]
fn a_check_in_the_assignments_folder_does_not_mark_the_reference() {
    let home = folder(&[]);
    for part in ["cases/hw3", "reference/hw3", "starter/hw3"] {
        copy_tree(&project(part), &home.path().join(part));
    }
    std::fs::copy(project("rubric.toml"), home.path().join("rubric.toml")).unwrap();
    write(home.path(), "mine/catalan.java", catalan(LOOP, "").1);
    assert_eq!(support::report_of(fairmark().current_dir(home.path()).arg("check"))["score"], 2);
}

#[test]
fn watch_reports_again_after_a_save() {
    let student = submission(&[]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_fairmark"));
    command.current_dir(project("")).args(["check", "--watch"]).arg(student.path());
    let mut watcher = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut totals = lines.filter(|line| line.starts_with("Total"));
    let first = totals.next().unwrap();
    let (name, iterative) = catalan(LOOP, "");
    write(student.path(), name, iterative);
    let second = totals.next().unwrap();
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert!(first.ends_with("20 / 20") && second.ends_with("17 / 20"), "{first}\n{second}");
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let completions = stdout_of(&["completions", "bash"], 0);
    for command in
        "check grade review mark export merge init bless audit pack doctor schema completions"
            .split(' ')
    {
        assert!(
            stdout_of(&[command, "--help"], 0).contains(&format!("  fairmark {command}")),
            "{command}"
        );
        assert!(completions.contains(command));
    }
}

#[test]
fn junit_xml_has_only_what_jenkins_allows_at_its_top() {
    let arguments = "check examples/class/loops-and-overflow --problem catalan --format junit";
    let xml = support::run_in(&support::project(""), arguments, 1);
    let top = xml.lines().find(|line| line.starts_with("<testsuites ")).unwrap();
    let names: Vec<_> =
        lazy_regex::regex!(r#" (\w+)=""#).captures_iter(top).map(|it| it[1].to_owned()).collect();
    assert_eq!(names, ["name", "tests", "failures", "errors", "time"]);
}
