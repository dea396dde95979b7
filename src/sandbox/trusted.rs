//! Runs tools and the instructor's own programs, which need no confinement. They take the same
//! `Launch` as the rest, so that no other module has a reason to start a process.

use super::collect::FileCollector;
use super::collected::CollectedFile;
use super::finished::{Ending, Finished};
use super::launch::Launch;
use crate::error::{Context, Result};
use crate::limits::Limits;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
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
    let child = command.spawn().or_fault(&doing)?;
    let output = feed_and_wait(child, stdin).or_fault(&doing)?;
    Ok(Finished {
        ending: output.status.into(),
        is_own_exit: Ending::is_own_exit(output.status),
        stdout: output.stdout,
        stderr: output.stderr,
        replies: Vec::new(),
        has_lost_replies: false,
        typed_at: None,
        left_files: Default::default(),
        collected: collect_files(launch)?,
    })
}

/// It has no limits of its own, but its files may quote a student at any length.
fn collect_files(launch: &Launch) -> Result<Vec<CollectedFile>> {
    let start = launch.output_folder.as_deref().unwrap_or(Path::new("."));
    let mut collector = FileCollector::new(Limits::default().scratch_bytes());
    let mut collected = Vec::new();
    for name in &launch.to_collect {
        collected.push(collector.collect_trusted(start, name)?);
    }
    Ok(collected)
}

/// Writes from another thread, since a program may fill its output pipe before it reads.
fn feed_and_wait(mut child: Child, stdin: &[u8]) -> io::Result<Output> {
    thread::scope(|scope| {
        if let Some(mut input) = child.stdin.take() {
            // A failed write is no fault: it may well end without reading everything.
            scope.spawn(move || input.write_all(stdin));
        }
        child.wait_with_output()
    })
}
