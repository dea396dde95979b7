//! A launch as a plain command in a scratch folder. Every system can do this much, and Landlock
//! adds its restrictions to it. Bubblewrap builds a command of its own, in the same environment.

use super::input_file::InputFile;
use super::launch::Launch;
use super::workspace::SandboxWorkspace;
use crate::error::{Context, Result};
use std::fs;
use std::io::{self, PipeWriter};
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

/// A command that lacks only its three streams.
pub struct PreparedCommand {
    pub command: Command,
    /// To be kept until the process has ended. `None` where it is a mount inside the sandbox.
    pub scratch: Option<TempDir>,
    /// Whether the kernel itself refuses a process too many, so that none need be counted.
    pub kernel_limits_tasks: bool,
    /// Where there is one, the sandbox makes its scratch mount and then holds the program back until
    /// a byte is written here. That is the time to open the mount, which goes when the program does.
    pub start_gate: Option<PipeWriter>,
}

/// The launch as it stands, with a new scratch folder that holds its files.
pub fn prepare(workspace: &SandboxWorkspace, launch: &Launch) -> Result<PreparedCommand> {
    let scratch = workspace.temporary_folder()?;
    write_files(scratch.path(), &launch.files).or_fault("cannot write an input file")?;
    let mut command = Command::new(&launch.program);
    command.args(&launch.arguments);
    command.current_dir(launch.output_folder.as_deref().unwrap_or(scratch.path()));
    set_environment(&mut command, launch, scratch.path());
    Ok(PreparedCommand {
        command,
        scratch: Some(scratch),
        kernel_limits_tasks: false,
        start_gate: None,
    })
}

fn write_files(folder: &Path, files: &[InputFile]) -> io::Result<()> {
    for InputFile { name, bytes } in files {
        let path = folder.join(name);
        if let Some(parent) = path.parent() {
            fs::create_dir_all(parent)?;
        }
        fs::write(path, &**bytes)?;
    }
    Ok(())
}

/// The user's variables may hold tokens, and their locale or time zone must not change a mark.
pub fn set_environment(command: &mut Command, launch: &Launch, scratch: &Path) {
    // Toolchains on other systems find their parts through the user's variables.
    if cfg!(target_os = "linux") {
        command.env_clear().env("PATH", "/usr/local/bin:/usr/bin:/bin");
    }
    command.env("HOME", scratch).env("TMPDIR", scratch).env("LANG", "C.UTF-8").env("TZ", "UTC");
    command.envs(launch.environment.iter().cloned());
}
