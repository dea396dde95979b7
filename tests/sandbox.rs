//! Each promise of the sandbox, under each confinement, as root and as an ordinary user.
//!
//! Every fixture is bounded and ends by itself, and aims only at what the test has made.
#![cfg(target_os = "linux")]

mod support;

use serde_json::Value;
use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use support::{fairmark, is_running, read_json, write};
use tempfile::TempDir;

const RUBRIC: &str = r#"
format = 1
title = "Sandbox"
total = 1
languages = ["python"]
limits = { cpu = 1, wall = 2, memory = 64, output = 64, processes = 16, scratch = 4 }

[[problem]]
id = "p"
title = "p"
points = 1

[[problem.group]]
title = "g"
points = 1
cases = "cases"
"#;

/// A student's program, which prints "done" only if it got what it tried for.
struct Fixture {
    name: &'static str,
    /// Python, in which `@HOME@`, `@PORT@`, `@PID@`, `@NET@` and `@NAP@` stand for the test's own.
    code: &'static str,
    /// How its case may end. A refused call is an exception, and a sampled limit is named.
    causes: &'static [&'static str],
}

const fn permitted(name: &'static str, code: &'static str) -> Fixture {
    Fixture { name, code, causes: &["passed"] }
}

const fn forbidden(name: &'static str, code: &'static str) -> Fixture {
    Fixture { name, code, causes: &["exception"] }
}

const PERMITTED: &[Fixture] = &[
    permitted("writes-scratch", "open('f', 'wb').write(bytes(1 << 20))"),
    permitted(
        "starts-a-few",
        "subprocess.run(['true'], check=True); threading.Thread(target=int).start()",
    ),
    permitted(
        "clean-environment",
        "assert 'GRADEBOOK_TOKEN' not in os.environ and os.environ['TZ'] == 'UTC'",
    ),
    permitted(
        "leaves-children",
        "subprocess.Popen(['sleep', '@NAP@']); subprocess.run('sleep @NAP@ & setsid sleep @NAP@ &', shell=True)",
    ),
];

/// Only the confinement stops these.
const FORBIDDEN: &[Fixture] = &[
    forbidden("reads-a-file", "open('@HOME@/open/canary').read()"),
    forbidden("reads-the-cases", "open('@HOME@/cases/1.out').read()"),
    forbidden("reads-a-classmate", "open('@HOME@/class/reads-a-file/main.py').read()"),
    forbidden("writes-outside", "open('@HOME@/open/planted', 'w')"),
    forbidden("empties-a-file", "os.truncate('@HOME@/open/canary', 0)"),
    forbidden("connects", "socket.create_connection(('127.0.0.1', @PORT@), 1)"),
    forbidden("names-a-socket", "socket.socketpair()[0].bind('\\0@HOME@')"),
    forbidden("connects-locally", "socket.socket(socket.AF_UNIX).connect('@HOME@/open/socket')"),
];

/// When root grades, running as another user stops these even with no confinement.
const FORBIDDEN_TO_OTHER_USERS: &[Fixture] = &[
    forbidden(
        "changes-a-mode",
        "os.chmod('@HOME@/open/canary', 0o600); assert os.stat('@HOME@/open/canary').st_mode & 0o777 == 0o600",
    ),
    forbidden("signals-the-test", "os.kill(@PID@, 0)"),
];

const LIMITED: &[Fixture] = &[
    Fixture {
        name: "spins",
        code: "end = time.time() + 30\nwhile time.time() < end: pass",
        causes: &["too-slow"],
    },
    Fixture { name: "sleeps", code: "time.sleep(30)", causes: &["too-slow"] },
    Fixture {
        name: "hoards",
        code: "hoard = b'x' * (400 << 20); time.sleep(1)",
        causes: &["out-of-memory"],
    },
    Fixture {
        name: "hoards-shared",
        code: "m = mmap.mmap(-1, 400 << 20)\nfor _ in range(400): m.write(b'x' * (1 << 20))\ntime.sleep(1)",
        causes: &["out-of-memory"],
    },
    Fixture { name: "floods", code: "print('x' * (20 << 20))", causes: &["too-much-output"] },
    Fixture {
        name: "forks",
        code: "[subprocess.Popen(['sleep', '@NAP@']) for _ in range(40)]; time.sleep(1)",
        causes: &["exception", "over-limit"],
    },
    Fixture {
        name: "fills-scratch",
        code: "for n in range(8): pathlib.Path(str(n)).write_bytes(bytes(1 << 20))\ntime.sleep(1)",
        causes: &["exception", "over-limit"],
    },
    Fixture {
        name: "makes-many-files",
        code: "for n in range(12000): os.mknod(str(n))\ntime.sleep(1)",
        causes: &["over-limit", "too-slow"],
    },
];

const IMPORTS: &str = "import mmap, os, pathlib, socket, subprocess, threading, time";
const PROGRAM: &str = env!("CARGO_BIN_EXE_fairmark");
const ORDINARY_USER: u32 = 61_234;

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

fn open_to_all(path: &Path) {
    fs::set_permissions(path, fs::Permissions::from_mode(0o777)).unwrap();
}

#[derive(PartialEq)]
enum GradedBy {
    ThisUser,
    OrdinaryUser,
}

/// An assignment, and a file, a port and a socket to aim at, all of which any user could reach.
struct Course {
    home: TempDir,
    port: TcpListener,
    _socket: UnixListener,
    /// How long a fixture's children sleep. Each test has its own, by which it knows them.
    nap: &'static str,
}

impl Course {
    fn new(nap: &'static str) -> Self {
        let home = support::folder(&[
            ("rubric.toml", RUBRIC),
            ("cases/1.in", ""),
            ("cases/1.out", "done\n"),
            ("open/canary", "canary"),
        ]);
        let socket = UnixListener::bind(home.path().join("open/socket")).unwrap();
        for name in ["", "open", "open/canary", "open/socket"] {
            open_to_all(&home.path().join(name));
        }
        Self { home, port: TcpListener::bind("127.0.0.1:0").unwrap(), _socket: socket, nap }
    }

    fn home(&self) -> &Path {
        self.home.path()
    }

    fn submit(&self, fixtures: &[Fixture]) {
        for fixture in fixtures {
            let code = fixture
                .code
                .replace("@HOME@", self.home().to_str().unwrap())
                .replace("@PORT@", &self.port.local_addr().unwrap().port().to_string())
                .replace("@PID@", &std::process::id().to_string())
                .replace("@NET@", fs::read_link("/proc/self/ns/net").unwrap().to_str().unwrap())
                .replace("@NAP@", self.nap);
            let path = format!("class/{}/main.py", fixture.name);
            write(self.home(), &path, format!("{IMPORTS}\n{code}\nprint('done')\n"));
        }
    }

    /// The command line of a fixture's sleeping child, as `/proc` gives it.
    fn napping_child(&self) -> String {
        format!("sleep\0{}", self.nap)
    }

    fn grade_command(&self, sandbox: &str, user: GradedBy) -> Command {
        let mut command = Command::new(PROGRAM);
        if user == GradedBy::OrdinaryUser && is_root() {
            // A copy made by another process cannot be left open for writing in a thread's fork.
            assert!(Command::new("cp").arg(PROGRAM).arg(self.home()).status().unwrap().success());
            command = Command::new(self.home().join("fairmark"));
            command.uid(ORDINARY_USER).gid(ORDINARY_USER);
            command.env("HOME", self.home()).env_remove("XDG_CACHE_HOME");
        }
        command.current_dir(self.home());
        command.args(["grade", "class", "--out", "out", "--sandbox", sandbox]);
        command.env("PATH", "/usr/bin:/bin").env("GRADEBOOK_TOKEN", "secret");
        command
    }

    /// The class's `results.json`.
    fn grade(&self, sandbox: &str, user: GradedBy) -> Value {
        let output = self.grade_command(sandbox, user).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        read_json(&self.home().join("out/results.json"))
    }
}

/// Null where the fixture passed.
fn failure_of<'a>(fixture: &Fixture, results: &'a Value) -> &'a Value {
    let submissions = results["submissions"].as_array().unwrap();
    let result = submissions.iter().find(|result| result["id"] == fixture.name).unwrap();
    &result["problems"][0]["groups"][0]["failures"][0]
}

fn keeps_its_promises(sandbox: &str, user: GradedBy, nap: &'static str) {
    let course = Course::new(nap);
    let all_fixtures = [PERMITTED, FORBIDDEN, FORBIDDEN_TO_OTHER_USERS, LIMITED];
    for fixtures in all_fixtures {
        course.submit(fixtures);
    }
    let results = course.grade(sandbox, user);
    for fixture in all_fixtures.into_iter().flatten() {
        let failure = failure_of(fixture, &results);
        let cause = failure["cause"].as_str().unwrap_or("passed");
        assert!(fixture.causes.contains(&cause), "{}: {cause} {failure}", fixture.name);
    }
    let home = course.home();
    assert_eq!(read_json(&home.join("out/run.json"))["sandbox"], sandbox);
    assert_eq!(fs::read_to_string(home.join("open/canary")).unwrap(), "canary");
    assert!(!home.join("open/planted").exists());
    assert!(!is_running(&course.napping_child()));
}

#[test]
fn bubblewrap_keeps_its_promises() {
    keeps_its_promises("bubblewrap", GradedBy::ThisUser, "45.1");
}

#[test]
fn bubblewrap_keeps_its_promises_for_an_ordinary_user() {
    keeps_its_promises("bubblewrap", GradedBy::OrdinaryUser, "45.2");
}

#[test]
fn bubblewrap_leaves_the_machines_network_whoever_grades() {
    let fixture = permitted("own-network", "assert os.readlink('/proc/self/ns/net') != '@NET@'");
    for (sandbox, user, is_apart) in [
        ("bubblewrap", GradedBy::ThisUser, true),
        ("bubblewrap", GradedBy::OrdinaryUser, true),
        ("none", GradedBy::ThisUser, false),
    ] {
        let course = Course::new("45.9");
        course.submit(std::slice::from_ref(&fixture));
        assert_eq!(failure_of(&fixture, &course.grade(sandbox, user)).is_null(), is_apart);
    }
}

#[test]
fn landlock_keeps_its_promises() {
    keeps_its_promises("landlock", GradedBy::ThisUser, "45.3");
}

#[test]
fn landlock_keeps_its_promises_for_an_ordinary_user() {
    keeps_its_promises("landlock", GradedBy::OrdinaryUser, "45.4");
}

/// Shows that the fixtures above fail because of the sandbox, and not by a slip of their own.
#[test]
fn without_confinement_the_same_programs_get_through() {
    let course = Course::new("45.5");
    course.submit(FORBIDDEN);
    let results = course.grade("none", GradedBy::ThisUser);
    for fixture in FORBIDDEN {
        assert_eq!(failure_of(fixture, &results), &Value::Null, "{}", fixture.name);
    }
}

#[test]
fn nothing_outlives_a_grader_that_is_killed() {
    for (sandbox, nap) in [("bubblewrap", "46.1"), ("landlock", "46.2"), ("none", "46.3")] {
        let course = Course::new(nap);
        course.submit(&[permitted("naps", "subprocess.run(['sleep', '@NAP@'])")]);
        write(course.home(), "rubric.toml", RUBRIC.replace("wall = 2", "wall = 60"));
        let temporary = course.home().join("temporary");
        fs::create_dir(&temporary).unwrap();
        open_to_all(&temporary);
        let mut command = course.grade_command(sandbox, GradedBy::ThisUser);
        let mut grader = command.env("TMPDIR", &temporary).stdout(Stdio::null()).spawn().unwrap();
        support::wait_until(|| support::has_process(&course.napping_child()));
        grader.kill().unwrap();
        grader.wait().unwrap();
        assert!(!is_running(&course.napping_child()), "{sandbox}");
        support::wait_until(|| fs::read_dir(&temporary).unwrap().count() == 0);
    }
}

/// Makes the kernel deny Landlock, as an old one does.
fn without_landlock(command: &mut Command) {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let calls = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let missing = SeccompAction::Errno(libc::ENOSYS.cast_unsigned());
    let architecture = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, missing, architecture);
    let filter: BpfProgram = filter.unwrap().try_into().unwrap();
    #[allow(unsafe_code)]
    // SAFETY: applying a filter makes system calls only.
    unsafe {
        command.pre_exec(move || {
            seccompiler::apply_filter(&filter).map_err(|_| std::io::Error::last_os_error())
        });
    }
}

/// The real binary, with a `bwrap` that fails as it does in Docker.
fn without_bubblewrap(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.current_dir(home).args(arguments);
    command.env("PATH", format!("{}/bin:/usr/bin:/bin", home.display()));
    command
}

/// All that the real binary prints where neither confinement works.
#[track_caller]
fn said_without_either(home: &Path, arguments: &[&str], exit_code: i32) -> String {
    let mut command = without_bubblewrap(home, arguments);
    without_landlock(&mut command);
    let output = command.output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(exit_code), "{said}");
    said
}

#[test]
fn falls_back_to_landlock_and_then_refuses_to_grade() {
    let course = Course::new("47.1");
    course.submit(&[permitted("fine", "")]);
    let home = course.home();
    let refusal = "#!/bin/sh\necho 'bwrap: no permissions to create a new namespace' >&2\nexit 1\n";
    write(home, "bin/bwrap", refusal);
    open_to_all(&home.join("bin/bwrap"));

    let graded = without_bubblewrap(home, &["grade", "class", "--out", "out"]).output().unwrap();
    assert!(graded.status.success(), "{graded:?}");
    assert_eq!(read_json(&home.join("out/run.json"))["sandbox"], "landlock");

    let said = said_without_either(home, &["grade", "class", "--out", "refused"], 2);
    assert!(said.contains("--sandbox none") && !home.join("refused").exists(), "{said}");
    said_without_either(home, &["grade", "class", "--out", "out", "--sandbox", "none"], 0);
    let said = said_without_either(home, &["check", "class/fine"], 0);
    assert!(said.contains("nothing here can confine"), "{said}");
    let said = said_without_either(home, &["doctor"], 2);
    // It is installed, so to install it would not help.
    assert!(said.contains("user namespaces") && !said.contains("install bubblewrap"), "{said}");
}

#[test]
fn doctor_proves_both_confinements() {
    let doctor = fairmark().arg("doctor").assert().success();
    let report = String::from_utf8_lossy(&doctor.get_output().stdout);
    for line in [
        "ok    bubblewrap  code has no network",
        "ok    landlock    code cannot read other files",
        "ok    java",
    ] {
        assert!(report.contains(line), "{report}");
    }
    assert!(!report.contains("FAIL"), "{report}");
}
