//! Starts a restricted process without copying fairmark, as `posix_spawn` does a plain one.
//!
//! `Command` has to fork if a child is to restrict itself. That copies fairmark's page tables, and
//! then each page that it writes to, so a sandbox would cost more as the class's results grow.

#![allow(unsafe_code)]

use super::child::{ChildRestrictions, checked};
use crate::sandbox::child_handle::Child;
use crate::sandbox::streams::{ChildInput, ChildStreams};
use rustix::process::{Pid, chdir};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};
use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{io, ptr};

/// For a script with no `#!`, libc also puts a pointer to each argument on this stack.
const STACK_BYTES: usize = 128 << 10;
const COULD_NOT_START: c_int = 127;

/// The process gets only the variables that the command sets.
pub fn spawn(
    command: Command,
    restrictions: ChildRestrictions,
    streams: ChildStreams,
) -> io::Result<Child> {
    let arguments = [command.get_program()].into_iter().chain(command.get_args());
    let variables =
        command.get_envs().filter_map(|(name, value)| Some([name, value?].join(OsStr::new("="))));
    let mut start = Start {
        program: c_string(find_program(&command)?)?,
        arguments: CStrings::of(arguments)?,
        variables: CStrings::of(variables)?,
        folder: command.get_current_dir().map(c_string).transpose()?,
        streams,
        restrictions,
        failure: None,
    };
    let stack_bytes = STACK_BYTES + size_of_val(&start.arguments.pointers[..]);
    // Of `u128`, for the alignment that a stack needs. It grows down from its end.
    let mut stack = Vec::<u128>::with_capacity(stack_bytes / size_of::<u128>());
    let stack_top = stack.spare_capacity_mut().as_mut_ptr_range().end;
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: `CLONE_VFORK` holds this thread until the child has called `exec` or ended. Until
    // then `stack` and `start` are the child's alone, and it writes to no other memory but `errno`.
    let id = unsafe { libc::clone(in_child, stack_top.cast(), flags, (&raw mut start).cast()) };
    let id = Pid::from_raw(id.max(0)).ok_or_else(io::Error::last_os_error)?;
    let mut child = Child::new(id);
    if let Some(failure) = start.failure {
        child.wait()?;
        return Err(failure);
    }
    Ok(child)
}

/// A bare name is looked up in the command's own `PATH`, where libc would use fairmark's.
fn find_program(command: &Command) -> io::Result<PathBuf> {
    let program = command.get_program();
    if program.as_bytes().contains(&b'/') {
        return Ok(program.into());
    }
    let folders = command.get_envs().find(|(name, _)| *name == "PATH").and_then(|(_, value)| value);
    which::which_in(program, folders, Path::new("/"))
        .map_err(|_| io::Error::from_raw_os_error(libc::ENOENT))
}

/// All that the child needs, since it cannot allocate.
struct Start {
    program: CString,
    arguments: CStrings,
    variables: CStrings,
    folder: Option<CString>,
    streams: ChildStreams,
    restrictions: ChildRestrictions,
    /// Left here by a child that could not start.
    failure: Option<io::Error>,
}

extern "C" fn in_child(start: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes a `Start`, and does not touch it meanwhile.
    let start = unsafe { &mut *start.cast::<Start>() };
    start.failure = start.exec().err();
    COULD_NOT_START
}

impl Start {
    /// Returns only with an error.
    fn exec(&self) -> io::Result<()> {
        match &self.streams.stdin {
            ChildInput::Pipe(pipe) => dup2_stdin(pipe)?,
            ChildInput::File(file) => dup2_stdin(file)?,
        }
        dup2_stdout(&self.streams.stdout)?;
        dup2_stderr(&self.streams.stderr)?;
        if let Some(folder) = &self.folder {
            chdir(folder.as_c_str())?;
        }
        // Rust ignores this signal, and a program would inherit that.
        // SAFETY: the child has a table of handlers of its own.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        self.restrictions.enter()?;
        let (arguments, variables) = (&self.arguments.pointers, &self.variables.pointers);
        // SAFETY: both lists end with a null pointer, and their strings outlive the call.
        let status =
            unsafe { libc::execvpe(self.program.as_ptr(), arguments.as_ptr(), variables.as_ptr()) };
        checked(status.into())
    }
}

/// A list in the form that `exec` takes.
struct CStrings {
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl CStrings {
    fn of(words: impl Iterator<Item = impl AsRef<OsStr>>) -> io::Result<Self> {
        let strings = words.map(c_string).collect::<io::Result<Vec<_>>>()?;
        let pointers = strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect();
        Ok(Self { pointers, _strings: strings })
    }
}

fn c_string(word: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(word.as_ref().as_bytes())?)
}

#[cfg(test)]
mod tests {
    use crate::error::Result;
    use crate::limits::Limits;
    use crate::sandbox::{Confinement, Feed, Launch, Sandbox};
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    fn unconfined() -> Sandbox {
        Sandbox::choose(Some(Confinement::None)).unwrap()
    }

    fn printed(sandbox: &Sandbox, launch: &Launch) -> Result<String> {
        let finished = sandbox.run(launch, &Limits::default(), &Feed::default())?;
        Ok(String::from_utf8(finished.stdout).unwrap())
    }

    #[test]
    fn a_program_that_cannot_start_is_a_fault_with_its_cause() {
        for (launch, cause) in [
            (Launch::new("/usr/bin/no-such-program"), "No such file"),
            (Launch::new("no-such-program"), "No such file"),
            (Launch::new("true").env("PATH", "/nowhere"), "No such file"),
            (Launch::new("/usr/bin"), "Permission denied"),
            (Launch::new("true").arg("a\0b"), "NUL"),
        ] {
            let fault = printed(&unconfined(), &launch).unwrap_err().to_string();
            assert!(fault.contains("cannot start") && fault.contains(cause), "{fault}");
        }
    }

    #[test]
    fn a_broken_pipe_ends_a_program_as_it_would_at_a_terminal() {
        let launch = Launch::new("sh").args(["-c", "sh -c 'kill -s PIPE $$'; kill -l $?"]);
        assert_eq!(printed(&unconfined(), &launch).unwrap(), "PIPE\n");
    }

    #[test]
    fn a_script_with_no_first_line_gets_all_of_many_arguments() {
        let sandbox = unconfined();
        let folder = sandbox.temporary_folder().unwrap();
        let script = folder.path().join("count");
        fs::write(&script, "echo $#\n").unwrap();
        fs::set_permissions(&script, Permissions::from_mode(0o755)).unwrap();
        let launch = Launch::new(script).args(vec!["x"; 50_000]);
        assert_eq!(printed(&sandbox, &launch).unwrap(), "50000\n");
    }
}
