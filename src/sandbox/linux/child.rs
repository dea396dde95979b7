//! What a new process does to itself between `fork` and `exec`. All unsafe code is here.

#![allow(unsafe_code)]

use crate::limits::Limits;
use rustix::fs::Mode;
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, setsid, umask};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
use seccompiler::BpfProgram;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{fs, io};

const OPEN_FILES: u64 = 1024;

pub struct Restrictions {
    /// For the whole user, so only a backstop unless the sandbox has a user of its own.
    pub tasks: u64,
    pub user: Option<u32>,
    pub landlock: Option<OwnedFd>,
    pub filters: Vec<BpfProgram>,
    /// Descriptors that stay open in the new program.
    pub inherited: Vec<OwnedFd>,
    data_bytes: u64,
    stack_bytes: u64,
    file_bytes: u64,
}

impl Restrictions {
    pub fn new(limits: &Limits, runtime_mb: u64) -> Self {
        Self {
            tasks: tasks_on_machine().saturating_add(u64::from(limits.processes) + 1024),
            user: None,
            landlock: None,
            filters: Vec::new(),
            inherited: Vec::new(),
            // Memory in use is sampled. This bounds what is merely reserved, as by a huge array.
            data_bytes: ((limits.memory_mb + runtime_mb) * 4 + 2048) << 20,
            stack_bytes: limits.memory_mb.min(1024) << 19,
            file_bytes: limits.scratch_mb << 20,
        }
    }

    pub fn apply_to(self, command: &mut Command) {
        // SAFETY: `enter` makes system calls only. It neither allocates nor takes a lock.
        unsafe { command.pre_exec(move || self.enter()) };
    }

    fn enter(&self) -> io::Result<()> {
        setsid()?;
        umask(Mode::from_raw_mode(0o022));
        // SAFETY: only marks descriptors. Kernels before 5.11 refuse, and then std's own marks serve.
        unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
        // With the same addresses each time, code that reads stray memory gets the same mark each time.
        // SAFETY: takes a plain number. Some containers refuse it, which costs only that.
        unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
        for descriptor in &self.inherited {
            fcntl_setfd(descriptor, FdFlags::empty())?;
        }
        if let Some(id) = self.user {
            // SAFETY: plain system calls, in a process that has one thread.
            unsafe {
                checked(libc::syscall(libc::SYS_setgroups, 0, 0))?;
                checked(libc::syscall(libc::SYS_setresgid, id, id, id))?;
                checked(libc::syscall(libc::SYS_setresuid, id, id, id))?;
            }
        }
        self.set_resource_limits()?;
        if let Some(ruleset) = &self.landlock {
            set_no_new_privs(true)?;
            let none = CapabilitySet::empty();
            set_capabilities(
                None,
                CapabilitySets { effective: none, permitted: none, inheritable: none },
            )?;
            // SAFETY: the descriptor is open, and the call touches no memory.
            checked(unsafe {
                libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0)
            })?;
        }
        for filter in &self.filters {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    }

    fn set_resource_limits(&self) -> io::Result<()> {
        for (resource, wanted) in [
            (Resource::Core, 0),
            (Resource::Nofile, OPEN_FILES),
            (Resource::Nproc, self.tasks),
            (Resource::Data, self.data_bytes),
            (Resource::Stack, self.stack_bytes),
            (Resource::Fsize, self.file_bytes),
        ] {
            let limit = Some(getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted)));
            setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
        }
        Ok(())
    }
}

fn checked(status: libc::c_long) -> io::Result<()> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn tasks_on_machine() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let total = load.split_once('/').and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
    total.unwrap_or(1 << 15)
}

/// The session of a process. The safe wrapper rejects the 0 that kernel threads give.
pub fn session_of(process: i32) -> i32 {
    // SAFETY: takes and returns plain numbers.
    unsafe { libc::getsid(process) }
}
