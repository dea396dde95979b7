//! The streams of a process in a kept sandbox, as files that its starter can open by name.

use crate::limits::Limits;
use crate::sandbox::output::OutputStreams;
use crate::sandbox::streams::{ProcessStreams, StreamSetup};
use rustix::fs::{CWD, Mode, OFlags, fcntl_setfl, mkfifoat};
use std::fs::{self, Permissions};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

const OUTPUT_FOLDER: &str = "output";

pub struct NamedPipes {
    folder: PathBuf,
    /// Standard input, output and error.
    paths: [PathBuf; 3],
    /// The process's end of each pipe. Without them a pipe would seem closed until it has opened its own.
    held_ends: Vec<OwnedFd>,
}

impl NamedPipes {
    pub fn new(folder: &Path) -> io::Result<Self> {
        let output = folder.join(OUTPUT_FOLDER);
        fs::create_dir(&output)?;
        let paths = [folder.join("stdin"), output.join("stdout"), output.join("stderr")];
        Ok(Self { folder: folder.to_owned(), paths, held_ends: Vec::new() })
    }

    /// It holds nothing but the two pipes that the sandbox writes to.
    pub fn output_folder(&self) -> PathBuf {
        self.folder.join(OUTPUT_FOLDER)
    }

    pub fn paths(&self) -> &[PathBuf; 3] {
        &self.paths
    }

    /// Makes all three for the next process, and gives fairmark's ends.
    pub fn open(&mut self, setup: StreamSetup, limits: &Limits) -> io::Result<ProcessStreams> {
        let [stdin_path, stdout_path, stderr_path] = &self.paths;
        let mut stdin = None;
        if let Some(content) = setup.input_file {
            fs::write(stdin_path, content)?;
            fs::set_permissions(stdin_path, Permissions::from_mode(0o444))?;
        } else {
            let (reader, writer) = make_pipe(stdin_path)?;
            stdin = Some(writer.into());
            self.held_ends.push(reader);
        }
        let (stdout, stdout_writer) = make_pipe(stdout_path)?;
        let (stderr, stderr_writer) = make_pipe(stderr_path)?;
        self.held_ends.extend([stdout_writer, stderr_writer]);
        let output = OutputStreams::new(stdout.into(), stderr.into(), setup.keeps_stderr, limits)?;
        Ok(ProcessStreams { stdin, output })
    }

    /// Opening a named pipe waits for a writer, so a program that opens `/dev/stdin` after its input
    /// has ended would hang. This is a writer with nothing to say.
    pub fn repeat_end_of_input(&self) {
        if self.held_ends.len() == self.paths.len() {
            let _ = open(&self.paths[0], OFlags::WRONLY);
        }
    }

    /// Lets the streams end. The next process gets new ones, which nothing can have touched.
    pub fn close(&mut self) {
        self.held_ends.clear();
        for path in &self.paths {
            // If it stays, making the next one fails and says why.
            let _ = fs::remove_file(path);
        }
    }
}

/// The end to read, and the end to write.
fn make_pipe(path: &Path) -> io::Result<(OwnedFd, OwnedFd)> {
    mkfifoat(CWD, path, Mode::RUSR | Mode::WUSR)?;
    let reader = open(path, OFlags::RDONLY)?;
    let writer = open(path, OFlags::WRONLY)?;
    // For a guest. The folder's name is known to this one sandbox.
    rustix::fs::fchmod(&reader, Mode::from_raw_mode(0o666))?;
    Ok((reader, writer))
}

/// Opens one end without waiting for the other.
fn open(path: &Path, access: OFlags) -> io::Result<OwnedFd> {
    let flags = access | OFlags::NONBLOCK | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let end = rustix::fs::open(path, flags, Mode::empty())?;
    fcntl_setfl(&end, OFlags::empty())?;
    Ok(end)
}
