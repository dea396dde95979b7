//! Kernels, sandboxes and programs of other kinds than this machine's own.

use crate::support::{self, fairmark};
use crate::{Assignment, Marked, adder, triangle};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

/// Loaded into fairmark, it has the kernel claim Landlock's first version. The kernel then enforces
/// just what Linux 5.15 would.
const FIRST_LANDLOCK: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/syscall.h>
static long (*real)(long, ...);
long syscall(long call, long a, long b, long c, long d, long e, long f) {
    if (!real) real = dlsym(RTLD_NEXT, "syscall");
    return call == SYS_landlock_create_ruleset && c == 1 ? 1 : real(call, a, b, c, d, e, f);
}"#;
const OLD_BUBBLEWRAP: &str = r#"#!/bin/sh
for word; do [ "$word" = --size ] && echo "bwrap: Unknown option --size" >&2 && exit 1; done
exec /usr/bin/bwrap "$@"
"#;

fn mark_with(
    assignment: &Assignment,
    sandbox: &str,
    variables: &[(&str, String)],
    files: &[(&str, &str)],
) -> Marked {
    let work = support::folder(files);
    let mut command = fairmark();
    command.current_dir(&assignment.folder).envs(variables.iter().cloned());
    let report = support::report_of(command.args(["check", "--sandbox", sandbox]).arg(work.path()));
    Marked(support::problem(&report, "p").clone())
}

fn on_old_kernel(assignment: Assignment, files: &[(&str, &str)]) -> Marked {
    let assignment = assignment.with("old.c", FIRST_LANDLOCK);
    let mut gcc = Command::new("gcc");
    gcc.current_dir(&assignment.folder).args(["-shared", "-fPIC", "old.c", "-o", "old.so"]);
    assert!(gcc.status().unwrap().success());
    let library = assignment.folder.path().join("old.so").display().to_string();
    mark_with(&assignment, "landlock", &[("LD_PRELOAD", library)], files)
}

#[test]
fn a_rust_package_builds_where_no_file_may_change_folders() {
    let mover = "import os\nos.mkdir('a')\nopen('b', 'w')\nos.rename('b', 'a/b')\nprint(7)";
    on_old_kernel(adder("python", ""), &[("a.py", mover)]).says("cross-device");
    let files = [
        ("Cargo.toml", "[package]\nname = 'sums'"),
        ("src/lib.rs", "pub fn sum() -> i32 { 7 }"),
        ("src/main.rs", "fn main() { println!(\"{}\", sums::sum()); }"),
    ];
    on_old_kernel(adder("rust", ""), &files).perfect();
}

#[test]
fn a_failed_assert_is_named_where_no_signal_may_be_sent() {
    let call = "#include <assert.h>\nint triangle(int n) { assert(n < 0); return 0; }";
    on_old_kernel(triangle("c", ""), &[("a.c", call)]).scores(0.0).says("assert(n < 0) failed");
    let program = "#include <assert.h>\nint main(void) { assert(0); }";
    on_old_kernel(adder("c", ""), &[("a.c", program)]).scores(0.0).says("aborted");
}

#[test]
fn bubblewrap_that_cannot_size_a_folder_still_holds_the_scratch_limit() {
    let assignment = adder("python", "limits = { scratch = 4 }").with("bin/bwrap", OLD_BUBBLEWRAP);
    let bin = assignment.folder.path().join("bin");
    std::fs::set_permissions(bin.join("bwrap"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let path = [("PATH", format!("{}:/usr/bin:/bin", bin.display()))];
    let writer = |files| {
        format!(
            "import time\nfor n in range({files}): open(str(n), 'wb').write(bytes(1 << 20))\ntime.sleep(1)\nprint(7)"
        )
    };
    mark_with(&assignment, "bubblewrap", &path, &[("a.py", &writer(2))]).perfect();
    mark_with(&assignment, "bubblewrap", &path, &[("a.py", &writer(12))])
        .scores(0.0)
        .says("or more than 4 MB");
}

#[test]
fn a_32_bit_program_runs_and_is_confined_like_any_other() {
    let flags = "[language.c]\nflags = '-m32'";
    // Each must be refused: two ways to a socket, leaving the session, and a new user namespace.
    let program = "#define _GNU_SOURCE\n#include <errno.h>\n#include <stdio.h>\n#include <sched.h>\n#include <unistd.h>\n#include <sys/syscall.h>\n\
        #define REFUSED(...) (syscall(__VA_ARGS__) == -1 && errno == ENOSYS)\n\
        int main(void) { int a, b; scanf(\"%d %d\", &a, &b);\n\
        if (sizeof(long) == 4 && REFUSED(SYS_socketcall, 1, 0) && REFUSED(SYS_socket, -1, 1, 0) && REFUSED(SYS_setsid)\n\
        && REFUSED(SYS_clone, CLONE_NEWUSER | CLONE_FS, 0, 0, 0, 0)) printf(\"%d\\n\", a + b); }";
    let call = "int triangle(int n) { return sizeof(void *) / 4 * n * (n + 1) / 2; }";
    for sandbox in ["bubblewrap", "landlock"] {
        mark_with(&adder("c", flags), sandbox, &[], &[("a.c", program)]).perfect();
        mark_with(&triangle("c", flags), sandbox, &[], &[("a.c", call)]).perfect();
    }
}
