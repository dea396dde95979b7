//! System calls that no homework needs, and that would get round the other limits.

use crate::error::{Context, Result};
use libc::c_long;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A call, and the argument that must match for it to be caught.
type Catch = (c_long, Option<(u8, SeccompCmpOp, u64)>);

const ALWAYS_DENIED: &[c_long] = &[
    // The network, and what other programs listen on.
    libc::SYS_socket,
    libc::SYS_connect,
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
const DENIED_BESIDE_LANDLOCK: &[c_long] = &[
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_unlink,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setattr,
    libc::SYS_truncate,
    libc::SYS_openat2,
    libc::SYS_inotify_add_watch,
];

const SIGNALS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_pidfd_send_signal,
];

/// Landlock does not see changes to a file's mode, owner, times or attributes. They are made to
/// do nothing, since compilers give up when they fail.
const IGNORED_BESIDE_LANDLOCK: &[c_long] = &[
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
const FIRST_UNREVIEWED: u32 = 452;

/// The filter in the form that `bwrap --seccomp` reads.
pub fn for_bubblewrap() -> Result<&'static [u8]> {
    static BYTES: LazyLock<Result<Vec<u8>>> = LazyLock::new(|| {
        let encode = |step: &sock_filter| {
            [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat()
        };
        Ok(denying(Vec::new())?.iter().flat_map(encode).collect())
    });
    BYTES.as_deref().map_err(Clone::clone)
}

pub fn beside_landlock(signals_are_scoped: bool) -> Result<Vec<BpfProgram>> {
    let mut denied = whole(DENIED_BESIDE_LANDLOCK);
    if !signals_are_scoped {
        denied.extend(whole(SIGNALS));
    }
    // Before Linux 6.2, Landlock lets a file be emptied by opening it to read.
    let (mode, emptying) = ((libc::O_ACCMODE | libc::O_TRUNC) as u64, libc::O_TRUNC as u64);
    denied.extend([
        (libc::SYS_openat, Some((2, MaskedEq(mode), emptying))),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_open, Some((1, MaskedEq(mode), emptying))),
        (libc::SYS_prlimit64, Some((0, Ne, 0))),
        (libc::SYS_sched_setaffinity, Some((0, Ne, 0))),
    ]);
    Ok(vec![compile(whole(IGNORED_BESIDE_LANDLOCK), 0)?, denying(denied)?])
}

fn whole(calls: &[c_long]) -> Vec<Catch> {
    calls.iter().map(|call| (*call, None)).collect()
}

fn denying(mut catches: Vec<Catch>) -> Result<BpfProgram> {
    let new_user = libc::CLONE_NEWUSER as u64;
    catches.extend(whole(ALWAYS_DENIED));
    catches.extend([
        (libc::SYS_clone, Some((0, MaskedEq(new_user), new_user))),
        // A datagram pair can send to any named socket.
        (libc::SYS_socketpair, Some((1, MaskedEq(0xe), libc::SOCK_DGRAM as u64))),
        (libc::SYS_ioctl, Some((1, Eq, u64::from(libc::TIOCSTI as u32)))),
    ]);
    let missing = libc::ENOSYS.cast_unsigned();
    let step = |code: u32, jf, k| sock_filter { code: code as u16, jt: 0, jf, k };
    let mut program = vec![
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, FIRST_UNREVIEWED),
        step(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ERRNO | missing),
    ];
    program.extend(compile(catches, missing)?);
    Ok(program)
}

fn compile(catches: Vec<Catch>, errno: u32) -> Result<BpfProgram> {
    let build = || -> Result<BpfProgram, seccompiler::BackendError> {
        let mut rules = BTreeMap::<i64, Vec<SeccompRule>>::new();
        for (call, condition) in catches {
            let rules = rules.entry(call).or_default();
            if let Some((argument, test, value)) = condition {
                let condition =
                    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?;
                rules.push(SeccompRule::new(vec![condition])?);
            }
        }
        let machine = std::env::consts::ARCH.try_into()?;
        SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Errno(errno), machine)?
            .try_into()
    };
    build().or_fault("cannot build the system call filter")
}
