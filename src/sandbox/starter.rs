//! Keeps a sandbox up between a submission's processes. Its first process is a starter, which runs
//! none of the student's code and starts a fresh process for each request: a shell, or a runtime
//! that forks itself. `docs/drivers.md` has what it is sent.
//!
//! A running sandbox cannot be handed new pipes, so each process's streams are named ones, made anew
//! in a folder that the sandbox can see and cannot change.

use super::finished::Ending;
use super::footprint::Footprint;
use super::launch::{ForkPoint, Launch};
use super::meter::TICK;
use super::os;
use super::output::REPLY_MARK;
use super::policy::SandboxPolicy;
use super::process_tree::ProcessTree;
use super::streams::{ProcessStreams, StreamSetup};
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use crate::text::SafeText;
use serde_json::json;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;
use tempfile::TempDir;

const SHELL: &str = "/bin/sh";
const SHELL_MB: u64 = 2;
const LONGEST_COMPLAINT: usize = 2000;

pub struct Starter {
    launch: Launch,
    limits: Limits,
    /// The starter's own, on which it takes requests.
    control: ProcessStreams,
    pipes: os::NamedPipes,
    fresh: Option<Footprint>,
    /// What it had written to its own standard error when it was ready.
    said_at_start: Vec<u8>,
    /// Of the latest request. It is random, so that printed text cannot pass for the end.
    id: String,
    _folder: TempDir,
}

impl Starter {
    /// Files can be taken out of a sandbox only when it has ended.
    pub fn can_start(launch: &Launch) -> bool {
        os::CAN_KEEP_SANDBOX && !launch.has_folder_read() && launch.output_folder.is_none()
    }

    pub fn with_room_for_itself(limits: &Limits) -> Limits {
        Limits { processes: limits.processes.saturating_add(1), ..*limits }
    }

    /// A sandbox in which `first` can be started. No student code has run, so a failure is a fault.
    pub fn open_sandbox(
        policy: &SandboxPolicy,
        first: &Launch,
        limits: &Limits,
    ) -> Result<(ProcessTree, Self)> {
        let doing = "cannot make a pipe";
        let folder = policy.workspace.temporary_folder()?;
        let pipes = os::NamedPipes::new(folder.path()).or_fault(doing)?;
        let launch = starter_for(first);
        let mut with_pipes = launch.clone().reading(folder.path());
        with_pipes.pipe_folder = Some(pipes.output_folder());
        let (mut control, child_streams) =
            ProcessStreams::over_pipes(StreamSetup::default(), limits).or_fault(doing)?;
        let roomier = Self::with_room_for_itself(limits);
        let mut tree = ProcessTree::start(policy, &with_pipes, &roomier, child_streams)?;
        if first.fork_point.is_none() {
            control.send(shell_reply(r#"{"id":"ready"}"#, "&2").into_bytes())?;
        }
        await_ready(&mut tree, &mut control, &launch, limits)?;
        let fresh = tree.footprint();
        let (said_at_start, id, limits) = (control.output.stderr(), String::new(), *limits);
        Ok((
            tree,
            Self { launch, limits, control, pipes, fresh, said_at_start, id, _folder: folder },
        ))
    }

    /// Whether a new sandbox for `next` would be just like this one.
    pub fn suits(&self, next: &Launch, limits: &Limits) -> bool {
        self.launch == starter_for(next) && self.limits.start_alike(limits)
    }

    pub fn start(
        &mut self,
        launch: &Launch,
        limits: &Limits,
        setup: StreamSetup,
    ) -> Result<ProcessStreams> {
        let streams = self.pipes.open(setup, limits).or_fault("cannot make a named pipe")?;
        self.id = format!("{:x}", RandomState::new().hash_one(0));
        let paths = self.pipes.paths();
        let request = match launch.fork_point {
            Some(fork_point) => fork_request(launch, fork_point, &self.id, paths),
            None => shell_command(launch, &self.id, paths)
                .or_fault(format_args!("cannot start {}", launch.program.display()))?,
        };
        self.control.send(request)?;
        Ok(streams)
    }

    /// How the process ended, if this is the starter's reply that says so.
    pub fn ending_in(&self, reply: &[u8]) -> Option<Ending> {
        let opening = format!(r#"{{"id":"{}","code":"#, self.id);
        let code = reply.strip_prefix(opening.as_bytes())?.strip_suffix(b"}\n")?;
        serde_json::from_slice(code).ok().map(Ending::Exited)
    }

    /// Whether it has remarked on a death by signal, which is all that tells a shell's code 139
    /// from `return 139`. Its sandbox must have ended, so that all it wrote can be read.
    pub fn has_remarked(&mut self, patience: Duration) -> bool {
        while self.control.output.next_reply(patience).is_ok() {}
        self.control.output.stderr() != self.said_at_start
    }

    pub fn repeat_end_of_input(&self) {
        self.pipes.repeat_end_of_input();
    }

    /// Lets the ended process's streams close, and says whether it left the sandbox as it found it.
    pub fn finish(&mut self, tree: &mut ProcessTree) -> bool {
        self.pipes.close();
        tree.is_unchanged_since(self.fresh.as_ref())
    }
}

/// The launch of a sandbox that can see all that `launch` needs.
fn starter_for(launch: &Launch) -> Launch {
    let mut starter = launch.clone();
    if let Some(ForkPoint { arguments, variables }) = launch.fork_point {
        starter.arguments.truncate(arguments);
        starter.environment.truncate(variables);
        return starter;
    }
    if !launch.readable.iter().any(|folder| launch.program.starts_with(folder)) {
        starter.readable.push(launch.program.clone());
    }
    let Launch { readable, files, has_shadow_memory, .. } = starter;
    Launch { readable, files, has_shadow_memory, ..Launch::new(SHELL) }
        .runtime_mb(launch.runtime_mb + SHELL_MB)
}

fn await_ready(
    tree: &mut ProcessTree,
    control: &mut ProcessStreams,
    launch: &Launch,
    limits: &Limits,
) -> Result<()> {
    let mut meter = tree.meter(&limits.for_starting());
    while tree.watch(&mut control.output, &mut meter, TICK).is_none() {
        if let Some(ending) = tree.ending() {
            // Returns once the streams have been read to their end.
            let _ = control.output.next_reply(limits.wall);
            let said = String::from_utf8_lossy(&control.output.stderr()).into_owned();
            let said = SafeText::block(said.trim(), LONGEST_COMPLAINT);
            let program = launch.program.display();
            return Err(Error::fault(format_args!("{program} did not start ({ending}): {said}")));
        }
    }
    Ok(())
}

fn fork_request(launch: &Launch, after: ForkPoint, id: &str, streams: &[PathBuf; 3]) -> Vec<u8> {
    let arguments = launch.arguments.iter().skip(after.arguments);
    let argv: Vec<_> = arguments.map(|argument| argument.to_string_lossy()).collect();
    let variables = launch.environment.iter().skip(after.variables);
    let env: BTreeMap<_, _> =
        variables.map(|(name, value)| (name, value.to_string_lossy())).collect();
    let streams: Vec<_> = streams.iter().map(|path| path.to_string_lossy()).collect();
    format!("{}\n", json!({ "id": id, "argv": argv, "env": env, "streams": streams })).into_bytes()
}

/// The subshell keeps one process's variables from the next, and the shell's own remark on a crash
/// out of the program's standard error.
fn shell_command(
    launch: &Launch,
    id: &str,
    streams: &[PathBuf; 3],
) -> Result<Vec<u8>, shlex::QuoteError> {
    let quoted = |word: &OsStr| -> Result<String, shlex::QuoteError> {
        Ok(shlex::try_quote(&word.to_string_lossy())?.into_owned())
    };
    let mut command = "(".to_owned();
    for (name, value) in &launch.environment {
        command += &format!("export {name}={}; ", quoted(value)?);
    }
    command += &format!("exec {}", quoted(launch.program.as_os_str())?);
    for argument in &launch.arguments {
        command += &format!(" {}", quoted(argument)?);
    }
    let [stdin, stdout, stderr] = streams.each_ref().map(|path| quoted(path.as_os_str()));
    let stderr = stderr?;
    command += &format!(" <{} >{} 2>{stderr}); ", stdin?, stdout?);
    command += &shell_reply(&format!(r#"{{"id":"{id}","code":'$?'}}"#), &stderr);
    Ok(command.into_bytes())
}

/// `json` stands between single quotes.
fn shell_reply(json: &str, stream: &str) -> String {
    format!("printf '\\n{REPLY_MARK}%s\\n' '{json}' >{stream}\n")
}
