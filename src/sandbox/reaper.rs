//! Ends process groups, even after fairmark itself is killed.
//!
//! A small shell holds the list of live groups. When its input closes, as it does on Ctrl-C or
//! `kill -9`, it kills what is left and removes the run's temporary folder.

#[cfg(unix)]
pub use unix::Reaper;
#[cfg(not(unix))]
pub use windows::Reaper;

#[cfg(unix)]
mod unix {
    use crate::error::{Context, Result};
    use crate::sandbox::child_handle::Child;
    use rustix::process::{Pid, Signal, kill_process_group};
    use std::io::Write;
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::{self, Command, Stdio};

    /// Reads lines of `started GROUP` and `ended GROUP`. An ended group is forgotten because its
    /// number may be given to someone else's. `chmod` is for folders that student code has closed.
    const SCRIPT: &str = r#"
        live=
        while read -r change group; do
            kept=
            for other in $live; do [ "$other" = "$group" ] || kept="$kept $other"; done
            live=$kept
            [ "$change" = ended ] || live="$live $group"
        done
        for group in $live; do kill -s KILL -- "-$group"; done
        rm -rf -- "$1" || { chmod -R u+rwx "$1" && rm -rf -- "$1"; }
    "#;

    pub struct Reaper(process::Child);

    impl Reaper {
        pub fn start(folder: &Path) -> Result<Self> {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", SCRIPT, "fairmark-reaper"]).arg(folder);
            // Ctrl-C goes to fairmark's whole group, and the shell has to outlive it.
            shell.process_group(0);
            shell.env("PATH", "/usr/bin:/bin");
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            shell.spawn().map(Self).or_fault("cannot start /bin/sh")
        }

        /// Notes a child that leads its own process group.
        pub fn adopt(&self, child: &Child) {
            self.tell("started", child);
        }

        pub fn kill_group(&self, child: &mut Child) {
            if let Some(group) = Pid::from_raw(child.id().cast_signed()) {
                let _ = kill_process_group(group, Signal::KILL);
            }
            self.tell("ended", child);
        }

        fn tell(&self, change: &str, child: &Child) {
            if let Some(mut input) = self.0.stdin.as_ref() {
                // One short write, so that lines from several threads cannot mix.
                let _ = input.write_all(format!("{change} {}\n", child.id()).as_bytes());
            }
        }
    }

    impl Drop for Reaper {
        fn drop(&mut self) {
            // `wait` closes the shell's input first, which is its cue to clean up.
            let _ = self.0.wait();
        }
    }
}

#[cfg(not(unix))]
mod windows {
    use crate::error::Result;
    use std::path::Path;
    use std::process::{Child, Command};

    pub struct Reaper;

    impl Reaper {
        pub fn start(_folder: &Path) -> Result<Self> {
            Ok(Self)
        }

        /// The console passes Ctrl-C on to children, so there is nothing to note.
        pub fn adopt(&self, _child: &Child) {}

        pub fn kill_group(&self, child: &mut Child) {
            if matches!(child.try_wait(), Ok(None)) {
                let id = child.id().to_string();
                // `/T` takes its descendants too, and `/F` does not ask them first.
                let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id]).output();
                let _ = child.kill();
            }
        }
    }
}
