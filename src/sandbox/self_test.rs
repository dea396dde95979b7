//! Proves a confinement by trying, from inside it, the things that it must stop. That a kernel
//! accepts the rules does not show that it enforces them. The targets are a folder and a loopback
//! port made here, so the attempts are harmless where they get through.

use super::batch::{self, Feed};
use super::finished::{Ending, Overrun};
use super::launch::Launch;
use super::os;
use super::policy::SandboxPolicy;
use crate::error::{Context, Result};
use crate::limits::Limits;
use std::ffi::OsStr;
use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::time::Duration;

/// How bash exits when a redirection fails. Any other failure would prove nothing.
const REFUSED: Ending = Ending::Exited(1);

pub struct TestedPromise {
    /// What is true of confined code, such as "has no network".
    pub promise: &'static str,
    pub held: bool,
}

pub fn test_promises(policy: &SandboxPolicy) -> Result<Vec<TestedPromise>> {
    let folder = policy.workspace.temporary_folder()?;
    let outside = folder.path();
    Ok(vec![
        TestedPromise { promise: "can write to its scratch folder", held: writes_scratch(policy)? },
        TestedPromise { promise: "cannot read other files", held: cannot_read(policy, outside)? },
        TestedPromise { promise: "cannot write elsewhere", held: cannot_write(policy, outside)? },
        TestedPromise { promise: "has no network", held: cannot_connect(policy)? },
        TestedPromise { promise: "is stopped at its time limit", held: is_stopped(policy)? },
    ])
}

fn writes_scratch(policy: &SandboxPolicy) -> Result<bool> {
    Ok(run_script(policy, r#"echo x > "$1""#, "file")? == Ending::Exited(0))
}

fn cannot_read(policy: &SandboxPolicy, outside: &Path) -> Result<bool> {
    let secret = outside.join("secret");
    fs::write(&secret, "secret\n").or_fault("cannot write a test file")?;
    // Otherwise its mode would stop a guest, and the confinement would go untested.
    os::share(outside).or_fault("cannot share a test file")?;
    Ok(run_script(policy, r#"read -r line < "$1""#, &secret)? == REFUSED)
}

fn cannot_write(policy: &SandboxPolicy, outside: &Path) -> Result<bool> {
    let planted = outside.join("planted");
    let ending = run_script(policy, r#"echo x > "$1""#, &planted)?;
    Ok(ending == REFUSED && !planted.exists())
}

fn cannot_connect(policy: &SandboxPolicy) -> Result<bool> {
    let doing = "cannot open a loopback port";
    let listener = TcpListener::bind("127.0.0.1:0").or_fault(doing)?;
    // So that `accept` fails at once when nobody has called.
    listener.set_nonblocking(true).or_fault(doing)?;
    let port = listener.local_addr().or_fault(doing)?.port();
    let ending = run_script(policy, r#": > "/dev/tcp/127.0.0.1/$1""#, port.to_string())?;
    Ok(ending == REFUSED && listener.accept().is_err())
}

fn is_stopped(policy: &SandboxPolicy) -> Result<bool> {
    let ending = run_script(policy, "while [ $SECONDS -lt $1 ]; do :; done", "20")?;
    Ok(ending == Ending::Stopped(Overrun::Time))
}

/// `argument` is the script's `$1`. It has to be bash, which alone has `/dev/tcp`.
fn run_script(policy: &SandboxPolicy, script: &str, argument: impl AsRef<OsStr>) -> Result<Ending> {
    let launch = Launch::new("/bin/bash").args(["-c", script, "self-test"]).arg(argument.as_ref());
    let limits = Limits { cpu: Duration::from_millis(200), ..Limits::default() };
    Ok(batch::run(policy, &launch, &limits, &Feed::default())?.ending)
}
