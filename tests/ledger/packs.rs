//! `pack`: what each zip holds, and that it works once unpacked.

use crate::course::*;
use crate::support::project;
use std::fs::{self, File};

fn unpack(course: &Course, zip: &str, folder: &str) {
    let mut archive = zip::ZipArchive::new(File::open(course.path(zip)).unwrap()).unwrap();
    archive.extract(course.path(folder)).unwrap();
}

/// The names in a pack for students, which is left unpacked in `pack`.
fn pack_for_students(course: &Course, options: &str) -> Vec<String> {
    course.run(&format!("pack --for students --out pack.zip {options}"));
    unpack(course, "pack.zip", "pack");
    let files = course.files("pack");
    files.iter().for_each(|(_, text)| assert_keeps_secrets(text));
    files.into_iter().map(|(name, _)| name).collect()
}

#[test]
fn students_get_what_check_needs_and_no_secret() {
    let course = Course::new(&[("ann", SMALL_ONLY, GREET)]);
    course.write("cases/greet/make.py", "SECRET_GENERATOR");
    assert_eq!(
        pack_for_students(&course, ""),
        [
            "HOW-TO-CHECK.md",
            "cases/greet/ada.in",
            "cases/greet/ada.out",
            "cases/small.toml",
            "rubric.toml",
            "starter/triangle.py"
        ]
    );
    let report = course.run("check class/ann --rubric pack/rubric.toml");
    assert_has(&report, &["6 / 10", "Not tested here: 2"]);
    course.run("pack --for students --out again.zip");
    assert!(
        fs::read(course.path("again.zip")).unwrap() == fs::read(course.path("pack.zip")).unwrap()
    );
}

#[test]
fn groups_that_rest_on_a_hidden_one_are_withheld_with_their_helpers() {
    let course = Course::new(&[("ann", RIGHT, GREET)]);
    course.write("helpers/open.py", "OPEN = 1\n");
    course.write("helpers/closed.py", "SECRET_HELPER = 1\n");
    course.write("cases/more.toml", "cases = [{ args = [7351], returns = 27022276 }]");
    course.edit("rubric.toml", "hint = [{", "helpers = 'helpers/closed.py'\nhint = [{");
    course.edit("rubric.toml", "points = 4", "points = 3\nhelpers = 'helpers/open.py'");
    let more = "\"SECRET_HINT\"\n[[problem.group]]\nid = 'more'\npoints = 1\n\
                cases = 'cases/more.toml'\nneeds = { group = 'large' }";
    course.edit("rubric.toml", "\"SECRET_HINT\"", more);
    assert!(pack_for_students(&course, "").contains(&"helpers/open.py".to_owned()));
    assert_has(&course.run("check class/ann --rubric pack/rubric.toml"), &["Not tested here: 3"]);
}

#[test]
fn a_pack_that_would_give_a_secret_away_is_refused() {
    for (old, new, cause) in [
        ("starter = \"starter\"", "starter = \"reference\"", "the reference solution"),
        ("starter = \"starter\"", "starter = \"cases\"", "the hidden group `large`"),
        ("points = 4", "points = 4\nhelpers = 'starter/../hints/triangle.py'", "a hint's solution"),
    ] {
        let course = Course::new(&[]);
        course.edit("rubric.toml", old, new);
        course.refuses("pack --for students --out pack.zip", cause);
        assert!(!course.path("pack.zip").exists());
    }
}

#[test]
fn a_kattis_package_and_a_checker_outside_the_rubrics_folder_still_work() {
    let course = Course::new(&[("ann", RIGHT, "print(0.3334)")]);
    course.write("third/problem.yaml", "validator_flags: float_tolerance 0.01\n");
    course.write("third/submissions/accepted/a.py", "SECRET");
    for (name, input) in [("sample/1", "3\n"), ("secret/1", "SECRET\n")] {
        course.write(&format!("third/data/{name}.in"), input);
        course.write(&format!("third/data/{name}.ans"), "0.3333\n");
    }
    course.write("tools/judge.py", "import verdict\nraise SystemExit(verdict.RIGHT)\n");
    course.write("tools/verdict.py", "RIGHT = 42\n");
    course.write(
        "week/rubric.toml",
        "format = 1\ntitle = 'Thirds'\ntotal = 3\nlanguages = ['python']\n\
         [[problem]]\nid = 'third'\npoints = 3\nmodule = 'greet'\ngroup = [\n\
         { id = 'sample', points = 1, cases = '../third/data/sample' },\n\
         { id = 'judged', points = 1, cases = '../cases/greet', checker = 'python3 ../tools/judge.py' },\n\
         { id = 'secret', points = 1, cases = '../third/data/secret', hidden = true }]\n",
    );
    pack_for_students(&course, "--rubric week/rubric.toml --include tools/verdict.py");
    fs::remove_dir_all(course.path("tools")).unwrap();
    assert_has(&course.run("check class/ann --rubric pack/rubric.toml"), &["2 / 3"]);
}

#[test]
fn both_bundled_assignments_pack_without_their_references() {
    for rubric in ["rubric.toml", "rubric.lab9.toml"] {
        let course = Course::new(&[]);
        let mut pack = course.command("pack --for students --out pack.zip --rubric");
        pack.arg(project(rubric)).assert().success();
        unpack(&course, "pack.zip", "pack");
        let files = course.files("pack");
        assert!(files.iter().any(|(name, _)| name.starts_with("starter/")));
        assert!(!files.iter().any(|(name, _)| name.contains("reference")));
        assert!(!course.read("pack/rubric.toml").contains("reference/"));
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod gradescope {
    use super::*;
    use crate::support::read_json;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    /// The zip as Gradescope lays it out: open to all, and with no file marked as a program.
    fn install(course: &Course, options: &str) {
        course.run(&format!("pack --for gradescope --out autograder.zip {options}"));
        unpack(course, "autograder.zip", "autograder/source");
        fs::create_dir(course.path("autograder/submission")).unwrap();
        course.write("autograder/run_autograder", course.read("autograder/source/run_autograder"));
        for entry in walkdir::WalkDir::new(course.path("")).into_iter().map(Result::unwrap) {
            let mode = if entry.file_type().is_dir() { 0o755 } else { 0o644 };
            fs::set_permissions(entry.path(), fs::Permissions::from_mode(mode)).unwrap();
        }
    }

    fn script(course: &Course, name: &str) -> assert_cmd::Command {
        let mut bash = assert_cmd::Command::new("bash");
        bash.current_dir(course.path("autograder"))
            .env("AUTOGRADER_ROOT", course.path("autograder"));
        // As there, so that no toolchain is found in root's home, which student code cannot enter.
        bash.env("PATH", "/usr/local/bin:/usr/bin:/bin").arg(name);
        bash
    }

    fn report(course: &Course, command: &mut assert_cmd::Command) -> serde_json::Value {
        command.assert().success();
        read_json(&course.path("autograder/results/results.json"))
    }

    #[test]
    fn sets_up_grades_charges_lateness_and_keeps_the_cases_closed() {
        let course = Course::new(&[]);
        let late = "[late]\ndue = 2026-03-06T23:59:00-05:00\npoints_per_day = 1\n[[problem]]";
        course.edit("rubric.toml", "[[problem]]", late);
        install(&course, "");
        script(&course, "source/setup.sh").assert().success();
        let run = || script(&course, "run_autograder");
        assert_has(
            report(&course, &mut run())["output"].as_str().unwrap(),
            &["Nothing was handed in"],
        );

        let cases = course.path("autograder/source/assignment/cases/large.toml");
        let greet = format!(
            "import os\nif os.getuid() and not os.access({cases:?}, os.R_OK):\n    exec({GREET:?})\n"
        );
        course.write("autograder/submission/greet.py", greet);
        course.write("autograder/submission/triangle.py", SMALL_ONLY);
        assert_eq!(report(&course, &mut run())["score"], 6);
        // Only root can hand out another user id, which is all that protects them unconfined.
        if fs::metadata(&cases).unwrap().uid() == 0 {
            assert_eq!(report(&course, run().env("FAIRMARK_SANDBOX", "none"))["score"], 6);
        }

        let metadata =
            r#"{"id": 1, "created_at": "2026-03-07T21:30:00.123456-08:00", "users": []}"#;
        course.write("autograder/submission_metadata.json", metadata);
        let late = report(&course, &mut run());
        assert_eq!(late["score"], 4);
        assert_keeps_secrets(&late.to_string());

        course.edit("autograder/source/assignment/cases/small.toml", "55", "56");
        script(&course, "source/setup.sh").assert().failure();
        fs::remove_file(cases).unwrap();
        run().assert().code(2);
        assert!(course.files("autograder/results").is_empty());
    }

    #[test]
    fn a_binary_that_cannot_start_by_itself_runs_on_the_libraries_packed_with_it() {
        let course = Course::new(&[]);
        course.refuses("pack --for gradescope --out a.zip --binary rubric.toml", "x86-64");
        install(&course, "");
        let binary = course.path("autograder/source/bin/fairmark");
        let mut program = fs::read(&binary).unwrap();
        let loader = program.windows(15).position(|bytes| bytes == b"ld-linux-x86-64").unwrap();
        program[loader] = b'_';
        fs::write(&binary, program).unwrap();
        course.write("autograder/submission/triangle.py", RIGHT);
        assert_eq!(report(&course, &mut script(&course, "run_autograder"))["score"], 6);
    }
}

#[test]
fn the_guide_says_where_to_work_and_counts_only_what_there_is() {
    let course = Course::new(&[]);
    course.edit("rubric.toml", "hidden = true", "");
    course.run("pack --for students --out pack.zip");
    unpack(&course, "pack.zip", "pack");
    let said = ["editing the files in `starter/`", "8 of the 10 points; 2 are marked by a person."];
    assert_has(&course.read("pack/HOW-TO-CHECK.md"), &said);
}

#[test]
fn a_request_that_cannot_be_meant_is_refused() {
    let course = Course::new(&[]);
    let rubric = course.read("rubric.toml");
    course.refuses("pack --for students --out rubric.toml", "--out must name the zip");
    course.refuses("pack --for students --out cases", "--out must name the zip");
    course.refuses("pack --for students --out a.zip --setup a.sh", "go with --for gradescope");
    assert_eq!(course.read("rubric.toml"), rubric);
    assert!(!course.path("a.zip").exists());
}
