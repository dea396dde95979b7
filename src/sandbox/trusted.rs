//! Runs tools and the instructor's own programs, which need no confinement.

use super::{Ending, Finished, Launch, unconfined};
use crate::error::{Context, Result};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;

/// Looks a program up in `PATH`.
pub fn find_program(name: &str) -> Option<PathBuf> {
    which::which(name).ok()
}

/// Runs in the user's own environment, without limits. Never give it student code.
pub fn run_trusted(launch: &Launch, stdin: &[u8]) -> Result<Finished> {
    let doing = format!("cannot run {}", launch.program.display());
    let mut command = Command::new(&launch.program);
    command.args(&launch.arguments).envs(launch.environment.iter().cloned());
    if let Some(folder) = &launch.output_folder {
        command.current_dir(folder);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().or_fault(&doing)?;
    let input = child.stdin.take();
    let output = thread::scope(|scope| {
        // It may well end without reading everything.
        scope.spawn(|| input.map(|mut input| input.write_all(stdin)));
        child.wait_with_output()
    });
    let output = output.or_fault(&doing)?;
    let ending = Ending::Exited(unconfined::exit_code(output.status));
    Ok(Finished { ending, stdout: output.stdout, stderr: output.stderr, typed_at: None })
}
