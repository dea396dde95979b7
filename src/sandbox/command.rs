//! The plain start of a process, which every system can do and each confinement adds to.

use super::{Launch, Sandbox};
use crate::error::{Context, Result};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, ExitStatus};
use tempfile::TempDir;

/// A command that is ready to start, and the scratch folder to keep until it has ended.
pub struct Prepared {
    pub command: Command,
    pub scratch: Option<TempDir>,
    /// Whether the kernel itself refuses a process too many, so that none need be counted.
    pub caps_tasks: bool,
}

/// The launch as it stands, in a new scratch folder that holds `files`.
pub fn prepare(sandbox: &Sandbox, launch: &Launch, files: &[(&str, &[u8])]) -> Result<Prepared> {
    let scratch = sandbox.temporary_folder()?;
    for (name, content) in files {
        let path = scratch.path().join(name);
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder.and_then(|()| fs::write(path, content)).or_fault("cannot write an input file")?;
    }
    let mut command = Command::new(&launch.program);
    command.args(&launch.arguments);
    command.current_dir(launch.output_folder.as_deref().unwrap_or(scratch.path()));
    set_environment(&mut command, launch, scratch.path());
    Ok(Prepared { command, scratch: Some(scratch), caps_tasks: false })
}

pub fn set_environment(command: &mut Command, launch: &Launch, scratch: &Path) {
    // Toolchains on other systems find their parts through the user's variables.
    if cfg!(target_os = "linux") {
        command.env_clear().env("PATH", "/usr/local/bin:/usr/bin:/bin");
    }
    command.env("HOME", scratch).env("TMPDIR", scratch).env("LANG", "C.UTF-8").env("TZ", "UTC");
    command.envs(launch.environment.iter().cloned());
}

/// Death by signal N is 128 + N, which is also how bubblewrap reports it.
pub fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    match status.code() {
        // Windows reports a crash as a status from 0xC0000000 up.
        Some(code) if code.cast_unsigned() >> 28 == 0xC => 128 + 11,
        code => code.unwrap_or(1),
    }
}

/// Bytes and files under a folder. A folder that is closed to us could hide any amount.
pub fn folder_size(folder: &Path) -> (u64, u64) {
    let size = |entry: Result<walkdir::DirEntry, walkdir::Error>| match entry
        .and_then(|entry| entry.metadata())
    {
        Ok(metadata) if metadata.is_file() => metadata.len(),
        Err(error)
            if error
                .io_error()
                .is_some_and(|cause| cause.kind() == ErrorKind::PermissionDenied) =>
        {
            1 << 40
        }
        _ => 0,
    };
    let sizes = walkdir::WalkDir::new(folder).into_iter().map(size);
    sizes.fold((0, 0), |(bytes, files), size| (bytes + size, files + 1))
}
