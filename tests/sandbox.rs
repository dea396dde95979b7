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

/// Each prints "done" only if it got what it tried for.
const PERMITTED: [(&str, &str); 4] = [
    ("writes-scratch", "open('f', 'wb').write(bytes(1 << 20))"),
    ("starts-a-few", "subprocess.run(['true'], check=True); threading.Thread(target=int).start()"),
    (
        "clean-environment",
        "assert 'GRADEBOOK_TOKEN' not in os.environ and os.environ['TZ'] == 'UTC'",
    ),
    (
        "leaves-children",
        "subprocess.Popen(['sleep', '@NAP@']); subprocess.run('sleep @NAP@ & setsid sleep @NAP@ &', shell=True)",
    ),
];

const FORBIDDEN: [(&str, &str); 9] = [
    ("reads-a-file", "open('@HOME@/open/canary').read()"),
    ("reads-the-cases", "open('@HOME@/cases/1.out').read()"),
    ("reads-a-classmate", "open('@HOME@/class/reads-a-file/main.py').read()"),
    ("writes-outside", "open('@HOME@/open/planted', 'w')"),
    ("empties-a-file", "os.truncate('@HOME@/open/canary', 0)"),
    (
        "changes-a-mode",
        "os.chmod('@HOME@/open/canary', 0o600); assert os.stat('@HOME@/open/canary').st_mode & 0o777 == 0o600",
    ),
    ("connects", "socket.create_connection(('127.0.0.1', @PORT@), 1)"),
    ("connects-locally", "socket.socket(socket.AF_UNIX).connect('@HOME@/open/socket')"),
    ("signals-the-test", "os.kill(@PID@, 0)"),
];

/// Each with the causes that may stop it: a refused call is an exception, a sampled limit is named.
const LIMITED: [(&str, &str, &[&str]); 8] = [
    ("spins", "end = time.time() + 30\nwhile time.time() < end: pass", &["too-slow"]),
    ("sleeps", "time.sleep(30)", &["too-slow"]),
    ("hoards", "hoard = b'x' * (400 << 20); time.sleep(1)", &["out-of-memory"]),
    (
        "hoards-shared",
        "m = mmap.mmap(-1, 400 << 20)\nfor _ in range(400): m.write(b'x' * (1 << 20))\ntime.sleep(1)",
        &["out-of-memory"],
    ),
    ("floods", "print('x' * (20 << 20))", &["too-much-output"]),
    (
        "forks",
        "[subprocess.Popen(['sleep', '@NAP@']) for _ in range(40)]; time.sleep(1)",
        &["exception", "over-limit"],
    ),
    (
        "fills-scratch",
        "for n in range(8): pathlib.Path(str(n)).write_bytes(bytes(1 << 20))\ntime.sleep(1)",
        &["exception", "over-limit"],
    ),
    (
        "makes-many-files",
        "for n in range(12000): os.mknod(str(n))\ntime.sleep(1)",
        &["over-limit", "too-slow"],
    ),
];

const IMPORTS: &str = "import mmap, os, pathlib, socket, subprocess, threading, time";
const ORDINARY_USER: u32 = 61_234;

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

fn open_to_all(path: &Path) {
    fs::set_permissions(path, fs::Permissions::from_mode(0o777)).unwrap();
}

/// An assignment and a class of these programs, all of which any user could reach.
fn course(programs: &[(&str, &str)], values: &[(&str, String)]) -> TempDir {
    let home = TempDir::new().unwrap();
    for (name, text) in [
        ("rubric.toml", RUBRIC),
        ("cases/1.in", ""),
        ("cases/1.out", "done\n"),
        ("open/canary", "canary"),
    ] {
        write(home.path(), name, text);
    }
    for (name, code) in programs {
        let code = code.replace("@HOME@", home.path().to_str().unwrap());
        let code = values.iter().fold(code, |code, (mark, value)| code.replace(mark, value));
        write(
            home.path(),
            &format!("class/{name}/main.py"),
            format!("{IMPORTS}\n{code}\nprint('done')\n"),
        );
    }
    ["", "open", "open/canary"].iter().for_each(|name| open_to_all(&home.path().join(name)));
    home
}

fn grade_command(home: &Path, sandbox: &str, as_ordinary_user: bool) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fairmark"));
    if as_ordinary_user && is_root() {
        // A copy made by another process cannot be left open for writing in a thread's fork.
        assert!(
            Command::new("cp").arg(command.get_program()).arg(home).status().unwrap().success()
        );
        command = Command::new(home.join("fairmark"));
        command
            .uid(ORDINARY_USER)
            .gid(ORDINARY_USER)
            .env("HOME", home)
            .env_remove("XDG_CACHE_HOME");
    }
    command.current_dir(home).args(["grade", "class", "--out", "out", "--sandbox", sandbox]);
    command.env("PATH", "/usr/bin:/bin").env("GRADEBOOK_TOKEN", "secret");
    command
}

fn causes(home: &Path, mut command: Command) -> impl Fn(&str) -> (String, Value) + use<> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let results = read_json(&home.join("out/results.json"));
    move |id| {
        let result =
            results["submissions"].as_array().unwrap().iter().find(|s| s["id"] == id).unwrap();
        let failure = &result["problems"][0]["groups"][0]["failures"][0];
        (failure["cause"].as_str().unwrap_or("passed").to_owned(), failure.clone())
    }
}

fn keeps_its_promises(sandbox: &str, as_ordinary_user: bool, nap: &str) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    let values =
        [("@PORT@", port), ("@PID@", std::process::id().to_string()), ("@NAP@", nap.to_owned())];
    let programs =
        [&PERMITTED[..], &FORBIDDEN, &LIMITED.map(|(name, code, _)| (name, code))].concat();
    let home = course(&programs, &values);
    let _socket = UnixListener::bind(home.path().join("open/socket")).unwrap();
    open_to_all(&home.path().join("open/socket"));

    let cause = causes(home.path(), grade_command(home.path(), sandbox, as_ordinary_user));
    let expected = (PERMITTED.iter().map(|(name, _)| (name, &["passed"][..])))
        .chain(FORBIDDEN.iter().map(|(name, _)| (name, &["exception"][..])))
        .chain(LIMITED.iter().map(|(name, _, causes)| (name, *causes)));
    for (name, allowed) in expected {
        let (cause, failure) = cause(name);
        assert!(allowed.contains(&cause.as_str()), "{name}: {cause} {failure}");
    }
    assert_eq!(read_json(&home.path().join("out/run.json"))["sandbox"], sandbox);
    assert_eq!(fs::read_to_string(home.path().join("open/canary")).unwrap(), "canary");
    assert!(!home.path().join("open/planted").exists());
    assert!(!is_running(&format!("sleep\0{nap}")));
}

#[test]
fn bubblewrap_keeps_its_promises() {
    keeps_its_promises("bubblewrap", false, "45.1");
}

#[test]
fn bubblewrap_keeps_its_promises_for_an_ordinary_user() {
    keeps_its_promises("bubblewrap", true, "45.2");
}

#[test]
fn landlock_keeps_its_promises() {
    keeps_its_promises("landlock", false, "45.3");
}

#[test]
fn landlock_keeps_its_promises_for_an_ordinary_user() {
    keeps_its_promises("landlock", true, "45.4");
}

/// Shows that the fixtures above fail because of the sandbox, and not by a slip of their own.
#[test]
fn without_confinement_the_same_programs_get_through() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let programs = [&FORBIDDEN[..5], &FORBIDDEN[6..8]].concat();
    let home = course(&programs, &[("@PORT@", listener.local_addr().unwrap().port().to_string())]);
    let _socket = UnixListener::bind(home.path().join("open/socket")).unwrap();
    open_to_all(&home.path().join("open/socket"));
    let cause = causes(home.path(), grade_command(home.path(), "none", false));
    for (name, _) in programs {
        assert_eq!(cause(name), ("passed".to_owned(), Value::Null), "{name}");
    }
}

#[test]
fn nothing_outlives_a_grader_that_is_killed() {
    for (sandbox, nap) in [("bubblewrap", "46.1"), ("landlock", "46.2"), ("none", "46.3")] {
        let home =
            course(&[("naps", "subprocess.run(['sleep', '@NAP@'])")], &[("@NAP@", nap.to_owned())]);
        write(home.path(), "rubric.toml", RUBRIC.replace("wall = 2", "wall = 60"));
        let temporary = home.path().join("open");
        let mut command = grade_command(home.path(), sandbox, false);
        let mut grader = command.env("TMPDIR", &temporary).stdout(Stdio::null()).spawn().unwrap();
        support::wait_until(|| support::has_process(&format!("sleep\0{nap}")));
        grader.kill().unwrap();
        grader.wait().unwrap();
        assert!(!is_running(&format!("sleep\0{nap}")), "{sandbox}");
        support::wait_until(|| fs::read_dir(&temporary).unwrap().count() == 1);
    }
}

/// Makes the kernel deny Landlock, as an old one does.
fn without_landlock(command: &mut Command) {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let calls = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let missing = SeccompAction::Errno(libc::ENOSYS.cast_unsigned());
    let filter = SeccompFilter::new(
        calls,
        SeccompAction::Allow,
        missing,
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let filter: BpfProgram = filter.unwrap().try_into().unwrap();
    #[allow(unsafe_code)]
    // SAFETY: applying a filter makes system calls only.
    unsafe {
        command.pre_exec(move || {
            seccompiler::apply_filter(&filter).map_err(|_| std::io::Error::last_os_error())
        });
    }
}

#[test]
fn falls_back_to_landlock_and_then_refuses_to_grade() {
    let home = course(&[("fine", "")], &[]);
    write(
        home.path(),
        "bin/bwrap",
        "#!/bin/sh\necho 'bwrap: no permissions to create a new namespace' >&2\nexit 1\n",
    );
    open_to_all(&home.path().join("bin/bwrap"));
    let run = |arguments: &[&str], has_landlock: bool| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fairmark"));
        command
            .current_dir(home.path())
            .args(arguments)
            .env("PATH", format!("{}/bin:/usr/bin:/bin", home.path().display()));
        if !has_landlock {
            without_landlock(&mut command);
        }
        let output = command.output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    };
    assert_eq!(run(&["grade", "class", "--out", "out"], true).0, 0);
    assert_eq!(read_json(&home.path().join("out/run.json"))["sandbox"], "landlock");

    let (code, said) = run(&["grade", "class", "--out", "refused"], false);
    assert!(
        code == 2 && said.contains("--sandbox none") && !home.path().join("refused").exists(),
        "{said}"
    );
    assert_eq!(run(&["grade", "class", "--out", "out", "--sandbox", "none"], false).0, 0);
    let (code, said) = run(&["check", "class/fine"], false);
    assert!(code == 0 && said.contains("nothing here can confine"), "{said}");
    let (code, said) = run(&["doctor"], false);
    assert!(code == 2 && said.contains("apt-get install bubblewrap"), "{said}");
}

#[test]
fn doctor_proves_both_confinements() {
    let report =
        String::from_utf8(fairmark().arg("doctor").assert().success().get_output().stdout.clone())
            .unwrap();
    for line in [
        "ok    bubblewrap  code has no network",
        "ok    landlock    code cannot read other files",
        "ok    java",
    ] {
        assert!(report.contains(line), "{report}");
    }
    assert!(!report.contains("FAIL"), "{report}");
}
