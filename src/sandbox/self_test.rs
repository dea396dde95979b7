//! Proves a confinement by trying, from inside it, the things that it must stop.

use super::{Ending, Feed, Launch, Overrun, Sandbox, os};
use crate::error::{Context, Result};
use crate::limits::Limits;
use std::fs;
use std::net::TcpListener;
use std::time::Duration;

impl Sandbox {
    /// Each promise, and whether it held. The targets are a file and a loopback port made here.
    pub fn self_test(&self) -> Result<Vec<(&'static str, bool)>> {
        let outside = self.temporary_folder()?;
        let (secret, planted) = (outside.path().join("secret"), outside.path().join("planted"));
        fs::write(&secret, "secret\n").or_fault("cannot write a test file")?;
        os::share(outside.path()).or_fault("cannot share a test file")?;
        let listener = TcpListener::bind("127.0.0.1:0").or_fault("cannot open a loopback port")?;
        listener.set_nonblocking(true).or_fault("cannot open a loopback port")?;
        let port = listener.local_addr().or_fault("cannot open a loopback port")?.port();

        let limits = Limits { cpu: Duration::from_millis(200), ..Limits::default() };
        let attempt = |script: &str| {
            let launch = Launch::new("/bin/bash").args(["-c", script, "self-test"]);
            let launch = launch.args([&secret, &planted]).arg(port.to_string());
            self.run(&launch, &limits, &Feed::default()).map(|finished| finished.ending)
        };
        let fails = |script| attempt(script).map(|ending| ending == Ending::Exited(1));
        let spin = "while [ $SECONDS -lt 20 ]; do :; done";
        Ok(vec![
            ("can write to its scratch folder", attempt("echo x > file")? == Ending::Exited(0)),
            ("cannot read other files", fails(r#"read -r line < "$1""#)?),
            ("cannot write elsewhere", fails(r#"echo x > "$2""#)? && !planted.exists()),
            (
                "has no network",
                fails(r#": > "/dev/tcp/127.0.0.1/$3""#)? && listener.accept().is_err(),
            ),
            ("is stopped at its time limit", attempt(spin)? == Ending::Stopped(Overrun::Time)),
        ])
    }
}
