//! The system calls that confined code may not make, and why. They are apart from `seccomp`, which
//! compiles them, so that the lists can be reviewed by themselves.

use libc::c_long;
use seccompiler::SeccompCmpOp;

/// Calls that no homework needs, and that would get round the other limits.
pub const ALWAYS_DENIED: &[c_long] = &[
    // The network, and what other programs listen on.
    libc::SYS_socket,
    libc::SYS_connect,
    // One end of a pair could be given a name, which other sandboxes might see.
    libc::SYS_bind,
    // A ring opens files and sockets without the calls that a filter sees.
    libc::SYS_io_uring_setup,
    // Leaving the session, by which a sandbox's processes are counted and killed.
    libc::SYS_setsid,
    libc::SYS_setpgid,
    // Memory that no process is charged for, or that outlives it.
    libc::SYS_memfd_create,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    // New namespaces. The flags of clone3 cannot be read here; libc falls back to clone.
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_clone3,
    // The user's keys, and the kernel's larger attack surfaces.
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_ptrace,
];

/// Without namespaces, these reach the user's other processes and files.
pub const DENIED_BESIDE_LANDLOCK: &[c_long] = &[
    // Shared memory, queues and semaphores that other programs have made.
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_unlink,
    // Emptying a file by its name, which Landlock allows before Linux 6.2.
    libc::SYS_truncate,
    // Its flags lie in memory, where a filter cannot look for O_TRUNC.
    libc::SYS_openat2,
    // A watch on a folder gives the names of its files as they are used.
    libc::SYS_inotify_add_watch,
];

/// A filter cannot tell whose process a number names, so where Landlock cannot either, all go.
pub const SIGNALS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_pidfd_send_signal,
];

/// How `abort`, and so a failed `assert`, ends a program.
pub const ABORTS: &[DeniedArgument] =
    &[aborting(libc::SYS_kill, 1), aborting(libc::SYS_tkill, 1), aborting(libc::SYS_tgkill, 2)];

/// Landlock does not see changes to a file's mode, owner, times or attributes. They are made to
/// do nothing, since compilers give up when they fail.
pub const IGNORED_BESIDE_LANDLOCK: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // Older forms, which later architectures never had.
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

/// Calls from this number up are newer than the lists above, or belong to the x32 ABI.
pub const FIRST_UNREVIEWED: u32 = 452;

const IOPRIO_WHO_PROCESS: u64 = 1;

/// A call that is denied only when one of its arguments passes a comparison.
pub struct DeniedArgument {
    pub call: c_long,
    /// Counted from 0.
    pub position: u8,
    pub comparison: SeccompCmpOp,
    pub value: u64,
}

pub const ALWAYS_DENIED_ARGUMENTS: &[DeniedArgument] = &[
    // In a new user namespace it would have every capability.
    DeniedArgument {
        call: libc::SYS_clone,
        position: 0,
        comparison: SeccompCmpOp::MaskedEq(libc::CLONE_NEWUSER as u64),
        value: libc::CLONE_NEWUSER as u64,
    },
    // A datagram pair can send to any named socket. The mask leaves out flags such as SOCK_CLOEXEC,
    // and also the lowest bit, since SOCK_RAW (3) makes the same pair as SOCK_DGRAM (2).
    DeniedArgument {
        call: libc::SYS_socketpair,
        position: 1,
        comparison: SeccompCmpOp::MaskedEq(0xe),
        value: libc::SOCK_DGRAM as u64,
    },
    // Every later case would inherit these from its starter or driver. Runtimes set their own.
    aimed_at_another_process(libc::SYS_prlimit64),
    aimed_at_another_process(libc::SYS_sched_setaffinity),
    aimed_at_another_process(libc::SYS_sched_setscheduler),
    aimed_at_another_process(libc::SYS_sched_setattr),
    // These two take a kind of target, such as a whole group, and then its id.
    other_than(libc::SYS_setpriority, 0, libc::PRIO_PROCESS as u64),
    other_than(libc::SYS_setpriority, 1, 0),
    other_than(libc::SYS_ioprio_set, 0, IOPRIO_WHO_PROCESS),
    other_than(libc::SYS_ioprio_set, 1, 0),
    // Typing into a terminal, for the user's shell to run.
    DeniedArgument {
        call: libc::SYS_ioctl,
        position: 1,
        comparison: SeccompCmpOp::Eq,
        value: libc::TIOCSTI as u32 as u64,
    },
];

pub const DENIED_ARGUMENTS_BESIDE_LANDLOCK: &[DeniedArgument] = &[
    opening_to_read_and_empty(libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    opening_to_read_and_empty(libc::SYS_open, 1),
];

/// Before Linux 6.2, Landlock lets a file be emptied by opening it with `O_RDONLY | O_TRUNC`.
const fn opening_to_read_and_empty(call: c_long, flags_position: u8) -> DeniedArgument {
    DeniedArgument {
        call,
        position: flags_position,
        comparison: SeccompCmpOp::MaskedEq((libc::O_ACCMODE | libc::O_TRUNC) as u64),
        value: (libc::O_RDONLY | libc::O_TRUNC) as u64,
    }
}

const fn aborting(call: c_long, position: u8) -> DeniedArgument {
    DeniedArgument { call, position, comparison: SeccompCmpOp::Eq, value: libc::SIGABRT as u64 }
}

/// The call's first argument is a process id, of which 0 means the caller.
const fn aimed_at_another_process(call: c_long) -> DeniedArgument {
    other_than(call, 0, 0)
}

const fn other_than(call: c_long, position: u8, value: u64) -> DeniedArgument {
    DeniedArgument { call, position, comparison: SeccompCmpOp::Ne, value }
}
