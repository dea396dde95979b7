//! Collects from real processes, under each confinement, as root and as an ordinary user.
//!
//! Every script is bounded and ends by itself, and its links lead only to what the test has made.

use super::collected::NotCollected::{Absent, NotRegular, TooLarge, Unreadable};
use super::collected::{CollectedFile, NotCollected};
use super::input_file::InputFile;
use super::{Confinement, Ending, Feed, Finished, Launch, Overrun, Sandbox, os, run_trusted};
use crate::error::ErrorKind;
use crate::limits::Limits;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use tempfile::TempDir;

const ORDINARY_USER: u32 = 61_235;
const SCRATCH_MB: u64 = 2;

fn limits() -> Limits {
    Limits { scratch_mb: SCRATCH_MB, ..Limits::default() }
}

fn sandboxes() -> [Sandbox; 3] {
    let confinements = [Confinement::Bubblewrap, Confinement::Landlock, Confinement::None];
    confinements.map(|confinement| {
        let sandbox = Sandbox::choose(Some(confinement)).unwrap();
        assert_eq!(sandbox.policy.uses_guests, os::is_root());
        sandbox
    })
}

fn script(text: &str, names: &[&str]) -> Launch {
    let mut launch = Launch::new("/bin/bash").args(["-ec", text, "script"]);
    for name in names {
        launch = launch.collecting(name);
    }
    launch
}

fn run(sandbox: &Sandbox, launch: &Launch) -> Finished {
    sandbox.run(launch, &limits(), &Feed::default()).unwrap()
}

fn holding(name: impl AsRef<Path>, text: &str) -> CollectedFile {
    CollectedFile { name: name.as_ref().to_owned(), bytes: Ok(text.into()) }
}

fn lacking(name: impl AsRef<Path>, reason: NotCollected) -> CollectedFile {
    CollectedFile { name: name.as_ref().to_owned(), bytes: Err(reason) }
}

/// Runs a script that must succeed, collecting the expected files' names.
#[track_caller]
fn assert_collects(sandbox: &Sandbox, mut launch: Launch, expected: &[CollectedFile]) {
    for file in expected {
        launch = launch.collecting(&file.name);
    }
    let finished = run(sandbox, &launch);
    let confinement = sandbox.confinement();
    assert!(finished.succeeded(), "{confinement}: {}", String::from_utf8_lossy(&finished.stderr));
    assert_eq!(finished.collected, expected, "{confinement}");
}

/// A folder that any user can change, with a file named `canary` in it.
fn outside() -> TempDir {
    let folder = TempDir::new().unwrap();
    let canary = folder.path().join("canary");
    fs::write(&canary, "canary").unwrap();
    fs::set_permissions(canary, Permissions::from_mode(0o666)).unwrap();
    fs::set_permissions(folder.path(), Permissions::from_mode(0o777)).unwrap();
    folder
}

#[test]
fn files_come_back_in_the_order_asked_for() {
    let launch = script("printf one > a; mkdir -p b/c; printf two > b/c/d; : > empty", &[]);
    let expected = [
        holding("b/c/d", "two"),
        lacking("missing", Absent),
        holding("./a", "one"),
        lacking("missing/too", Absent),
        holding("empty", ""),
    ];
    for sandbox in sandboxes() {
        assert_collects(&sandbox, launch.clone(), &expected);
        let output = sandbox.temporary_folder().unwrap();
        assert_collects(&sandbox, launch.clone().writing(output.path()), &expected);
    }
}

#[test]
fn input_reaches_a_launch_that_collects() {
    let launch = script(r#"read -r line; printf %s "$line" >> given"#, &["given"])
        .with_files(&[InputFile::new("given", "some ")]);
    for sandbox in sandboxes() {
        for typed in [false, true] {
            let feed = Feed { stdin: b"more\n", typed };
            let finished = sandbox.run(&launch, &limits(), &feed).unwrap();
            assert_eq!(finished.collected, [holding("given", "some more")]);
        }
    }
}

#[test]
fn a_process_that_is_stopped_still_gives_its_files() {
    let launch = script("printf partial > report; sleep 20", &["report"]);
    let brief = Limits { wall: Duration::from_millis(300), ..limits() };
    for sandbox in sandboxes() {
        let finished = sandbox.run(&launch, &brief, &Feed::default()).unwrap();
        assert_eq!(finished.ending, Ending::Stopped(Overrun::Time));
        assert_eq!(finished.collected, [holding("report", "partial")]);
    }
}

#[test]
fn only_regular_files_in_real_folders_are_read() {
    let outside = outside();
    let text = r#"
        ln -s "$1/canary" link; ln -s "$1" linked-folder; ln -s loop loop; ln -s nowhere dangling
        mkfifo fifo; mkdir folder; printf own > own; ln -s own link-to-own"#;
    let launch = script(text, &[]).arg(outside.path());
    let names = [
        "link",
        "linked-folder/canary",
        "loop",
        "dangling",
        "fifo",
        "fifo/inside",
        "folder",
        "own/inside",
        "link-to-own",
    ];
    let expected = names.map(|name| lacking(name, NotRegular));
    for sandbox in sandboxes() {
        assert_collects(&sandbox, launch.clone(), &expected);
        let output = sandbox.temporary_folder().unwrap();
        assert_collects(&sandbox, launch.clone().writing(output.path()), &expected);
    }
}

#[test]
fn a_device_is_not_opened() {
    // Device 0:0 is the one that any user may make. Nothing lies behind it.
    let launch = script("mknod device c 0 0", &["device"]);
    for sandbox in sandboxes() {
        let finished = run(&sandbox, &launch);
        // Whether Landlock refuses to make it depends on the kernel.
        let was_refused = sandbox.confinement() == Confinement::Landlock && !finished.succeeded();
        let reason = if was_refused { Absent } else { NotRegular };
        assert_eq!(finished.collected, [lacking("device", reason)]);
    }
}

#[test]
fn an_unconfined_process_cannot_bring_an_outside_file_in() {
    let sandbox = Sandbox::choose(Some(Confinement::None)).unwrap();
    let outside = outside();
    let hard_link = script(r#"ln "$1/canary" hard"#, &[]).arg(outside.path());
    assert_collects(&sandbox, hard_link, &[lacking("hard", NotRegular)]);

    let start = outside.path().join("start");
    fs::create_dir(&start).unwrap();
    let swap = r#"printf own > canary; mv "$1/start" "$1/moved"; ln -s "$1" "$1/start""#;
    let swap = script(swap, &[]).arg(outside.path()).writing(&start);
    assert_collects(&sandbox, swap, &[holding("canary", "own")]);
}

#[test]
fn a_closed_file_is_unreadable_whoever_grades() {
    // By the mask, since `chmod` does nothing under Landlock.
    let closed = script("umask 777; printf x > file; mkdir folder", &["file", "folder/file"]);
    for sandbox in sandboxes() {
        // A sample that sees the closed folder may stop the script, but only once it is made.
        let expected = [lacking("file", Unreadable), lacking("folder/file", Unreadable)];
        assert_eq!(run(&sandbox, &closed).collected, expected, "{}", sandbox.confinement());
    }
}

#[test]
fn sparse_files_share_the_scratch_limit() {
    // A sample may stop the script for these, but only once both are made.
    let launch = script("truncate -s 2M first second", &["first", "second", "first"]);
    for sandbox in sandboxes() {
        let mut lengths = Vec::new();
        for file in run(&sandbox, &launch).collected {
            lengths.push(file.bytes.map(|bytes| bytes.len() as u64));
        }
        assert_eq!(lengths, [Ok(SCRATCH_MB << 20), Err(TooLarge), Err(TooLarge)]);
    }
}

#[test]
fn the_scratch_limit_holds_for_a_launch_that_collects() {
    let text = "for n in 1 2 3 4; do head -c 1M /dev/zero > $n; done; sleep 5";
    for sandbox in sandboxes() {
        let finished = run(&sandbox, &script(text, &["1"]));
        if sandbox.confinement() == Confinement::Bubblewrap {
            // The kernel refuses the write, as it does when nothing is collected.
            assert!(String::from_utf8_lossy(&finished.stderr).contains("No space left"));
            assert_eq!(finished.ending, Ending::Exited(1));
        } else {
            assert_eq!(finished.ending, Ending::Stopped(Overrun::Scratch));
        }
        assert_eq!(finished.collected[0].bytes.as_ref().map(Vec::len), Ok(1 << 20));
    }
}

#[test]
fn a_name_that_leaves_the_folder_is_a_fault() {
    let outside = outside();
    let absolute = outside.path().join("canary");
    for sandbox in sandboxes() {
        for name in [absolute.to_str().unwrap(), "../canary", "a/../../canary", ""] {
            let error = sandbox.run(&script(":", &[name]), &limits(), &Feed::default());
            assert_eq!(error.unwrap_err().kind(), ErrorKind::Fault, "{name}");
        }
    }
}

#[test]
fn a_sandbox_that_fails_to_start_is_a_fault_and_not_an_absent_file() {
    let sandbox = Sandbox::choose(Some(Confinement::Bubblewrap)).unwrap();
    let clashing =
        script(":", &["a"]).with_files(&["a", "a/b"].map(|name| InputFile::new(name, "")));
    let error = sandbox.run(&clashing, &limits(), &Feed::default()).unwrap_err();
    assert!(error.to_string().starts_with("the sandbox did not start: bwrap: "), "{error}");
}

#[test]
fn a_trusted_program_gives_files_by_either_kind_of_name() {
    let (start, elsewhere) = (outside(), outside());
    let text = r#"printf here > a; printf there > "$1/b"; mkfifo fifo; truncate -s 1G huge"#;
    let expected = [
        holding("a", "here"),
        holding(elsewhere.path().join("b"), "there"),
        lacking(elsewhere.path().join("missing/b"), Absent),
        lacking("fifo", NotRegular),
        lacking("huge", TooLarge),
    ];
    let mut launch = script(text, &[]).arg(elsewhere.path()).writing(start.path());
    for file in &expected {
        launch = launch.collecting(&file.name);
    }
    assert_eq!(run_trusted(&launch, b"").unwrap().collected, expected);
}

/// Under root, runs this file's other tests again as a user who has no rights.
#[test]
fn all_of_that_holds_for_an_ordinary_user() {
    let home = outside();
    let tests = home.path().join("tests");
    // A copy made by another process cannot be left open for writing in a thread's fork.
    let copied = Command::new("cp").arg(std::env::current_exe().unwrap()).arg(&tests).status();
    assert!(copied.unwrap().success());
    let mut command = Command::new(tests);
    command.args(["sandbox::collect_tests", "--skip", "ordinary_user"]);
    command.current_dir(home.path()).env("PATH", "/usr/bin:/bin");
    if os::is_root() {
        command.uid(ORDINARY_USER).gid(ORDINARY_USER);
    }
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !said.contains(" 0 passed"), "{said}");
}
