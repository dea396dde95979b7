//! What a new process does to itself before `exec`.
//!
//! Until then it shares fairmark's memory. So everything is worked out beforehand, and `enter` and
//! what it calls make system calls and nothing else. They neither allocate nor take a lock.

#![allow(unsafe_code)]

use super::empty_network;
use super::held_core::HeldCore;
use crate::limits::Limits;
use crate::sandbox::launch::Launch;
use rustix::fs::Mode;
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, setsid, umask};
use rustix::thread::{
    CapabilitySet, CapabilitySets, CpuSet, sched_setaffinity, set_capabilities, set_no_new_privs,
};
use seccompiler::BpfProgram;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::{fs, io};

const OPEN_FILES: u64 = 1024;
/// Room for the user's other programs, and for other sandboxes, to grow while this one runs.
const SPARE_TASKS: u64 = 1024;
/// Assumed where `/proc/loadavg` cannot be read.
const MANY_TASKS: u64 = 1 << 15;

/// What AddressSanitizer reserves, and 8 GB for its heap's margins and its threads' larger stacks.
const SHADOW_MB: u64 = (if cfg!(target_arch = "x86_64") { 14 << 20 } else { 32 << 20 }) + (8 << 10);

pub struct ChildRestrictions {
    /// For the whole user, so only a backstop unless the sandbox has a user of its own.
    pub tasks: u64,
    /// The user and group id to change to.
    pub user: Option<u32>,
    /// The namespace to move into.
    pub network: Option<BorrowedFd<'static>>,
    pub landlock: Option<OwnedFd>,
    pub filters: Vec<BpfProgram>,
    /// Descriptors that stay open in the new program.
    pub inherited: Vec<OwnedFd>,
    /// Where it may run, if not just where the thread that starts it may.
    cores: Option<CpuSet>,
    data_bytes: u64,
    stack_bytes: u64,
    file_bytes: u64,
}

impl ChildRestrictions {
    pub fn new(limits: &Limits, launch: &Launch) -> Self {
        let other_tasks = tasks_on_machine().unwrap_or(MANY_TASKS);
        // Memory in use is sampled. This bounds what is merely reserved, as by a huge array, and
        // is loose because runtimes reserve far more than they touch.
        let shadow_mb = if launch.has_shadow_memory { SHADOW_MB } else { 0 };
        let data_mb = (limits.memory_mb + launch.runtime_mb) * 4 + 2048 + shadow_mb;
        Self {
            tasks: other_tasks.saturating_add(u64::from(limits.processes) + SPARE_TASKS),
            user: None,
            network: None,
            landlock: None,
            filters: Vec::new(),
            inherited: Vec::new(),
            cores: HeldCore::cores_before().filter(|_| !launch.needs_one_core),
            data_bytes: data_mb << 20,
            // With half the memory, endless recursion overflows the stack before it passes that limit.
            stack_bytes: (limits.memory_mb.min(1024) << 20) / 2,
            file_bytes: limits.scratch_bytes(),
        }
    }

    pub fn enter(&self) -> io::Result<()> {
        // Its processes are found by this session and killed by this group. It also loses the
        // user's terminal.
        setsid()?;
        // What one guest compiles, another has to read, whatever the user's own mask.
        umask(Mode::from_raw_mode(0o022));
        self.keep_only_inherited_descriptors()?;
        fix_addresses();
        if let Some(cores) = &self.cores {
            sched_setaffinity(None, cores)?;
        }
        if let Some(network) = self.network {
            empty_network::enter(network)?;
        }
        if let Some(id) = self.user {
            become_user(id)?;
        }
        // After the change of user: one who is over the task limit at the change cannot `exec`.
        self.set_resource_limits()?;
        if let Some(ruleset) = &self.landlock {
            enter_landlock(ruleset)?;
        }
        // Last, so that no filter has to allow the steps above.
        for filter in &self.filters {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    }

    /// A descriptor that fairmark was itself started with would lead out of any confinement.
    fn keep_only_inherited_descriptors(&self) -> io::Result<()> {
        // They are marked and not closed, since some are still needed before the `exec`.
        // SAFETY: only marks descriptors. Kernels before 5.11 refuse, and then std's own marks serve.
        unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
        for descriptor in &self.inherited {
            fcntl_setfd(descriptor, FdFlags::empty())?;
        }
        Ok(())
    }

    fn set_resource_limits(&self) -> io::Result<()> {
        // A crash must not spend time and disk on a core dump.
        set_limit(Resource::Core, 0)?;
        // The same on every machine, and few enough for the sampler to look through.
        set_limit(Resource::Nofile, OPEN_FILES)?;
        // A fork bomb would fill the machine between two samples.
        set_limit(Resource::Nproc, self.tasks)?;
        set_limit(Resource::Data, self.data_bytes)?;
        set_limit(Resource::Stack, self.stack_bytes)?;
        // No one file can pass the scratch limit, even where their total is only sampled.
        set_limit(Resource::Fsize, self.file_bytes)
    }
}

/// Sets the hard limit too, so that the program cannot raise it again.
fn set_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    // Asking for more than fairmark's own hard limit would fail.
    let most = getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let limit = Some(wanted.min(most));
    Ok(setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}

/// With the same addresses each time, code that reads stray memory gets the same mark each time.
fn fix_addresses() {
    // SAFETY: takes a plain number. Some containers refuse it, which costs only that.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
}

/// Groups go first, since only root may change them. All three ids change, so there is no way back.
fn become_user(id: u32) -> io::Result<()> {
    // SAFETY: plain system calls, in a process that has one thread.
    unsafe {
        checked(libc::syscall(libc::SYS_setgroups, 0, 0))?;
        checked(libc::syscall(libc::SYS_setresgid, id, id, id))?;
        checked(libc::syscall(libc::SYS_setresuid, id, id, id))
    }
}

fn enter_landlock(ruleset: &OwnedFd) -> io::Result<()> {
    // Landlock requires this. It also keeps `exec` from giving root its capabilities back.
    set_no_new_privs(true)?;
    // For root that could not become a guest. Landlock does not govern what capabilities allow.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    // SAFETY: the descriptor is open, and the call touches no memory.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
}

pub fn checked(status: libc::c_long) -> io::Result<()> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// The 812 of `0.20 0.18 0.12 1/812 11206`.
fn tasks_on_machine() -> Option<u64> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    let (_, after_slash) = load.split_once('/')?;
    after_slash.split(' ').next()?.parse().ok()
}

/// The session of a process. The safe wrapper rejects the 0 that kernel threads give.
pub fn session_of(process: i32) -> i32 {
    // SAFETY: takes and returns plain numbers.
    unsafe { libc::getsid(process) }
}

/// Whether a task is a process, and not one of the further threads of one.
pub fn is_process(task: i32) -> bool {
    // SAFETY: takes plain numbers. Signal 0 is never sent, and only asks whether it could be.
    let asked = checked(unsafe { libc::syscall(libc::SYS_tgkill, task, task, 0) });
    !asked.is_err_and(|error| error.raw_os_error() == Some(libc::ESRCH))
}
