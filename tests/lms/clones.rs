//! Folders of git clones.

use crate::*;

fn git(course: &Course, folder: &str, date: &str, line: &str) -> String {
    let mut git = std::process::Command::new("git");
    git.current_dir(course.path(folder)).env("GIT_COMMITTER_DATE", date);
    git.env("GIT_CONFIG_GLOBAL", course.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
    git.args(["-c", "user.name=A", "-c", "user.email=a@example.edu"]);
    let output = git.args(shlex::split(line).unwrap()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn git_clones() {
    let course = Course::new(LATE);
    // Long messages that are nearly alike make git store commits as deltas.
    let message: String = (0..300).map(|number| format!("{number} ")).collect();
    let students = [
        ("j-doe", "06", "status"),
        ("rroe", "07", "-c repack.useDeltaBaseOffset=false gc -q"),
        ("zoë", "08", "gc -q"),
    ];
    for (login, day, tidy) in students {
        let clone = format!("lab-2-submissions/lab-2-{login}");
        course.write(&format!("{clone}/double.py"), POOR);
        let run =
            |day: &str, line: &str| git(&course, &clone, &format!("2026-03-{day}T12:00:00Z"), line);
        run("01", "init -q -b main");
        run("01", "add .");
        run("01", &format!("commit -q -m '{message} and some more'"));
        course.write(&format!("{clone}/double.py"), RIGHT);
        run(day, &format!("commit -q -a -m '{message}'"));
        // The newest commit is stored whole, so a later one on another branch is needed.
        let later = run("09", &format!("commit-tree HEAD^{{tree}} -p HEAD -m '{message} later'"));
        run("09", &format!("branch later {later}"));
        run("09", tidy);
        let head = run("09", "rev-parse HEAD");
        let bases =
            run("09", "cat-file --batch-all-objects '--batch-check=%(objectname) %(deltabase)'");
        let is_whole = bases.contains(&format!("{} 0000000", head.trim()));
        assert_eq!(is_whole, tidy == "status", "{login}");
    }
    course.write("roster.csv", "github_username\nj-doe\nrroe\nzoë\nabe\n");
    assert_has(course.run("grade lab-2-submissions --out out --roster roster.csv"), "git clones");
    assert_eq!(
        course.marks(),
        ["abe missing null", "lab-2-j-doe graded 10", "lab-2-rroe graded 9", "lab-2-zoë graded 8"]
    );
    let head = git(&course, "lab-2-submissions/lab-2-rroe", "", "rev-parse --short=7 HEAD");
    assert_has(
        &course.student("lab-2-rroe")["student"]["attempt"],
        &format!("commit {} on main", head.trim()),
    );
    course.write("book.csv", "login,Lab 2\nzoë,\nabe,\nj-doe,\nrroe,\n");
    course.run("export out --to csv --gradebook book.csv --out up.csv");
    assert_eq!(course.text("up.csv"), "login,Lab 2\nzoë,8\nabe,\nj-doe,10\nrroe,9\n");
}

/// A clone in `class` with one commit, made a day late.
fn late_clone(course: &Course, id: &str, commands: &[&str]) {
    let clone = format!("class/{id}");
    course.write(&format!("{clone}/double.py"), RIGHT);
    let [init, later @ ..] = commands else { panic!("no `init` is given") };
    for line in [*init, "add .", "commit -q -m Done"].iter().chain(later) {
        git(course, &clone, "2026-03-07T12:00:00Z", line);
    }
}

fn files_below(folder: &std::path::Path) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(folder).unwrap().to_str().unwrap();
            files.push((name.to_owned(), std::fs::read(entry.path()).unwrap()));
        }
    }
    files
}

#[test]
fn every_kind_of_clone_gives_its_time_zipped_or_not() {
    let course = Course::new(LATE);
    let sha256 = "init -q --object-format=sha256";
    late_clone(&course, "branch", &["init -q -b übung/2"]);
    late_clone(&course, "detached", &["init -q", "checkout -q --detach"]);
    late_clone(&course, "packed", &["init -q", "tag -a v1 -m One", "gc -q"]);
    late_clone(&course, "sha256", &[sha256]);
    late_clone(&course, "sha256-packed", &[sha256, "gc -q"]);
    course.write("class.zip", zip(&files_below(&course.path("class"))));
    for class in ["class", "class.zip"] {
        course.run(&format!("grade {class} --out out"));
        let ids = ["branch", "detached", "packed", "sha256", "sha256-packed"];
        assert_eq!(course.marks(), ids.map(|id| format!("{id} graded 9")), "{class}");
        assert_has(&course.student("branch")["student"]["attempt"], " on übung/2");
    }
}

#[cfg(unix)]
#[test]
fn a_clone_runs_nothing_and_reads_nothing_outside_itself() {
    let course = Course::new(LATE);
    for id in ["alternates", "climbs", "config", "gitdir", "link", "owner"] {
        late_clone(&course, id, &["init -q -b main"]);
    }
    // Each of these would find its commit in the other clone, if it were allowed to look.
    let owner = course.path("class/owner/.git");
    for folder in ["alternates/.git/objects", "gitdir/.git", "link/.git/objects"] {
        std::fs::remove_dir_all(course.path("class").join(folder)).unwrap();
    }
    let objects = owner.join("objects");
    course.write("class/alternates/.git/objects/info/alternates", objects.to_str().unwrap());
    course.write("class/climbs/.git/HEAD", "ref: ../../owner/.git/refs/heads/main\n");
    course.write("class/gitdir/.git", format!("gitdir: {}\n", owner.display()));
    std::os::unix::fs::symlink(objects, course.path("class/link/.git/objects")).unwrap();
    let trace = course.path("ran");
    let config = format!("[core]\nfsmonitor = touch {0}\npager = touch {0}\n[", trace.display());
    course.write("class/config/.git/config", config);

    course.run("grade class --out out");
    for id in ["alternates", "climbs", "gitdir", "link"] {
        assert_has(&course.student(id)["flags"], "git gives no time for it");
    }
    // Git would stop at that config's last line.
    assert!(course.marks().contains(&"config graded 9".to_owned()));
    assert!(!trace.exists());
}

#[test]
fn a_damaged_pack_gives_the_right_time_or_none() {
    let course = Course::new(LATE);
    late_clone(&course, "whole", &["init -q --template=", "gc -q"]);
    let files = files_below(&course.path("class/whole"));
    for extension in [".pack", ".idx"] {
        let damaged = files.iter().position(|(name, _)| name.ends_with(extension)).unwrap();
        let length = files[damaged].1.len();
        for at in (0..length).step_by(length / 25) {
            let mut copy = files.clone();
            copy[damaged].1[at] ^= 0xff;
            course.write_all(&format!("class/flipped{extension}-{at}"), &copy);
            copy[damaged].1.truncate(at);
            course.write_all(&format!("class/cut{extension}-{at}"), &copy);
        }
    }
    course.run("grade class --out out");
    let marks = course.marks();
    let outcomes: std::collections::BTreeSet<_> =
        marks.iter().map(|mark| mark.split_once(' ').unwrap().1).collect();
    assert_eq!(Vec::from_iter(outcomes), ["graded 9", "review 10"]);
}

#[test]
fn a_commit_too_large_to_read_has_no_time() {
    let course = Course::new(LATE);
    course.write("message", "long ".repeat(1 << 20));
    late_clone(&course, "large", &["init -q", "commit -q --amend -F ../../message", "gc -q"]);
    course.run("grade class --out out");
    assert_has(&course.student("large")["flags"], "git gives no time for it");
}
