//! The system calls of a 32-bit program on x86-64, as `-m32` builds one. They have other numbers,
//! and include many old forms that get round the lists in `system_calls`, so only these are allowed.

use libc::c_long;

/// `AUDIT_ARCH_X86_64` and `AUDIT_ARCH_I386`, by which a filter is told whose numbers it sees.
pub const WIDE_ARCHITECTURE: u32 = 0xc000_003e;
pub const NARROW_ARCHITECTURE: u32 = 0x4000_0003;

/// A call, and the numbers of its 32-bit forms. Whatever is denied of the call is denied of those.
#[cfg(target_arch = "x86_64")]
const FORMS: &[(c_long, &[u32])] = &[
    // Files.
    (libc::SYS_read, &[3]),
    (libc::SYS_readv, &[145]),
    (libc::SYS_pread64, &[180]),
    (libc::SYS_write, &[4]),
    (libc::SYS_writev, &[146]),
    (libc::SYS_pwrite64, &[181]),
    (libc::SYS_open, &[5]),
    (libc::SYS_openat, &[295]),
    (libc::SYS_creat, &[8]),
    (libc::SYS_close, &[6]),
    (libc::SYS_close_range, &[436]),
    (libc::SYS_lseek, &[19, 140]),
    (libc::SYS_stat, &[195]),
    (libc::SYS_lstat, &[196]),
    (libc::SYS_fstat, &[197]),
    (libc::SYS_newfstatat, &[300]),
    (libc::SYS_statx, &[383]),
    (libc::SYS_access, &[33]),
    (libc::SYS_faccessat, &[307]),
    (libc::SYS_faccessat2, &[439]),
    (libc::SYS_readlink, &[85]),
    (libc::SYS_readlinkat, &[305]),
    (libc::SYS_getdents64, &[220]),
    (libc::SYS_getcwd, &[183]),
    (libc::SYS_chdir, &[12]),
    (libc::SYS_mkdir, &[39]),
    (libc::SYS_rmdir, &[40]),
    (libc::SYS_unlink, &[10]),
    (libc::SYS_unlinkat, &[301]),
    (libc::SYS_rename, &[38]),
    (libc::SYS_renameat, &[302]),
    (libc::SYS_ftruncate, &[93, 194]),
    (libc::SYS_fsync, &[118]),
    (libc::SYS_umask, &[60]),
    (libc::SYS_chmod, &[15]),
    (libc::SYS_fchmod, &[94]),
    (libc::SYS_fcntl, &[55, 221]),
    (libc::SYS_ioctl, &[54]),
    (libc::SYS_dup, &[41]),
    (libc::SYS_dup2, &[63]),
    (libc::SYS_dup3, &[330]),
    (libc::SYS_pipe, &[42]),
    (libc::SYS_pipe2, &[331]),
    (libc::SYS_poll, &[168]),
    (libc::SYS_ppoll, &[309]),
    (libc::SYS_select, &[142]),
    (libc::SYS_pselect6, &[308]),
    // Memory.
    (libc::SYS_brk, &[45]),
    (libc::SYS_mmap, &[192]),
    (libc::SYS_munmap, &[91]),
    (libc::SYS_mremap, &[163]),
    (libc::SYS_mprotect, &[125]),
    (libc::SYS_madvise, &[219]),
    // Processes and threads.
    (libc::SYS_clone, &[120]),
    (libc::SYS_fork, &[2]),
    (libc::SYS_vfork, &[190]),
    (libc::SYS_execve, &[11]),
    (libc::SYS_exit, &[1]),
    (libc::SYS_exit_group, &[252]),
    (libc::SYS_wait4, &[114, 7]),
    (libc::SYS_waitid, &[284]),
    (libc::SYS_futex, &[240, 422]),
    (libc::SYS_set_thread_area, &[243]),
    (libc::SYS_set_tid_address, &[258]),
    (libc::SYS_set_robust_list, &[311]),
    (libc::SYS_rseq, &[386]),
    (libc::SYS_prctl, &[172]),
    (libc::SYS_sched_yield, &[158]),
    (libc::SYS_sched_getaffinity, &[242]),
    (libc::SYS_getpid, &[20]),
    (libc::SYS_getppid, &[64]),
    (libc::SYS_gettid, &[224]),
    (libc::SYS_getuid, &[199]),
    (libc::SYS_geteuid, &[201]),
    (libc::SYS_getgid, &[200]),
    (libc::SYS_getegid, &[202]),
    (libc::SYS_getrlimit, &[191]),
    (libc::SYS_setrlimit, &[75]),
    (libc::SYS_prlimit64, &[340]),
    (libc::SYS_getrusage, &[77]),
    // Signals.
    (libc::SYS_rt_sigaction, &[174]),
    (libc::SYS_rt_sigprocmask, &[175]),
    (libc::SYS_rt_sigreturn, &[173, 119]),
    (libc::SYS_rt_sigsuspend, &[179]),
    (libc::SYS_sigaltstack, &[186]),
    (libc::SYS_restart_syscall, &[0]),
    (libc::SYS_kill, &[37]),
    (libc::SYS_tkill, &[238]),
    (libc::SYS_tgkill, &[270]),
    (libc::SYS_pause, &[29]),
    (libc::SYS_alarm, &[27]),
    (libc::SYS_setitimer, &[104]),
    (libc::SYS_getitimer, &[105]),
    // Time and the machine.
    (libc::SYS_time, &[13]),
    (libc::SYS_times, &[43]),
    (libc::SYS_gettimeofday, &[78]),
    (libc::SYS_clock_gettime, &[265, 403]),
    (libc::SYS_clock_getres, &[266, 406]),
    (libc::SYS_nanosleep, &[162]),
    (libc::SYS_clock_nanosleep, &[267, 407]),
    (libc::SYS_uname, &[122]),
    (libc::SYS_sysinfo, &[116]),
    (libc::SYS_getrandom, &[355]),
];
#[cfg(not(target_arch = "x86_64"))]
const FORMS: &[(c_long, &[u32])] = &[];

pub fn allowed() -> Vec<u32> {
    FORMS.iter().flat_map(|(_, numbers)| numbers.iter().copied()).collect()
}

pub fn forms_of(call: c_long) -> &'static [u32] {
    FORMS.iter().find(|(wide, _)| *wide == call).map_or(&[], |(_, numbers)| numbers)
}
