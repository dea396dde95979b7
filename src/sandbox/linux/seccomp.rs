//! Compiles the lists in `system_calls` into the filters that the kernel runs on every call.
//!
//! A denied call fails as if the kernel lacked it. Libraries are written to cope with that, where
//! killing the process would fail a student for what their runtime tried by itself.

use super::landlock;
use super::system_calls::{
    ALWAYS_DENIED, ALWAYS_DENIED_ARGUMENTS, DENIED_ARGUMENTS_BESIDE_LANDLOCK,
    DENIED_BESIDE_LANDLOCK, DeniedArgument, FIRST_UNREVIEWED, IGNORED_BESIDE_LANDLOCK, SIGNALS,
};
use crate::error::{Context, Result};
use libc::c_long;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};
use std::collections::BTreeMap;
use std::sync::LazyLock;

const NO_SUCH_CALL: u32 = libc::ENOSYS.cast_unsigned();
/// With this as its error number, a call is skipped and seems to have worked.
const NO_ERROR: u32 = 0;

/// The filter in the form that `bwrap --seccomp` reads.
pub fn for_bubblewrap() -> Result<&'static [u8]> {
    static BYTES: LazyLock<Result<Vec<u8>>> = LazyLock::new(|| {
        let program = denying_filter(CaughtCalls::default())?;
        Ok(to_bytes(&program))
    });
    BYTES.as_deref().map_err(Clone::clone)
}

/// Two filters, since each has one answer for all that it catches.
pub fn beside_landlock() -> Result<Vec<BpfProgram>> {
    let mut ignored = CaughtCalls::default();
    ignored.always.extend(IGNORED_BESIDE_LANDLOCK);

    let mut denied = CaughtCalls::default();
    denied.always.extend(DENIED_BESIDE_LANDLOCK);
    if !landlock::scopes_signals() {
        denied.always.extend(SIGNALS);
    }
    denied.by_argument.extend(DENIED_ARGUMENTS_BESIDE_LANDLOCK);
    Ok(vec![compile(&ignored, NO_ERROR)?, denying_filter(denied)?])
}

/// What one filter catches. A call belongs in only one of the two lists.
#[derive(Default)]
struct CaughtCalls {
    always: Vec<c_long>,
    by_argument: Vec<&'static DeniedArgument>,
}

/// Denies these calls, and those that every confinement does.
fn denying_filter(mut denied: CaughtCalls) -> Result<BpfProgram> {
    denied.always.extend(ALWAYS_DENIED);
    denied.by_argument.extend(ALWAYS_DENIED_ARGUMENTS);
    let mut program = deny_unreviewed_calls();
    program.extend(compile(&denied, NO_SUCH_CALL)?);
    Ok(program)
}

/// The opening of a filter. `seccompiler` cannot match a range of calls, so this is written out.
fn deny_unreviewed_calls() -> BpfProgram {
    let load = (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16;
    let jump_by_at_least = (libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K) as u16;
    let answer = (libc::BPF_RET | libc::BPF_K) as u16;
    vec![
        // The call's number is the first word of what a filter is given.
        sock_filter { code: load, jt: 0, jf: 0, k: 0 },
        // A lower number skips the answer below, and goes on to the rest of the filter.
        sock_filter { code: jump_by_at_least, jt: 0, jf: 1, k: FIRST_UNREVIEWED },
        sock_filter { code: answer, jt: 0, jf: 0, k: libc::SECCOMP_RET_ERRNO | NO_SUCH_CALL },
    ]
}

fn compile(caught: &CaughtCalls, error_number: u32) -> Result<BpfProgram> {
    try_compile(caught, error_number).or_fault("cannot build the system call filter")
}

fn try_compile(caught: &CaughtCalls, error_number: u32) -> Result<BpfProgram, BackendError> {
    let mut rules = BTreeMap::<i64, Vec<SeccompRule>>::new();
    for call in &caught.always {
        // An empty list of rules matches whatever the arguments are.
        rules.insert(*call, Vec::new());
    }
    for denied in &caught.by_argument {
        rules.entry(denied.call).or_default().push(argument_rule(denied)?);
    }
    // A call made as another architecture's has other numbers, and kills the process.
    let architecture = std::env::consts::ARCH.try_into()?;
    let if_caught = SeccompAction::Errno(error_number);
    SeccompFilter::new(rules, SeccompAction::Allow, if_caught, architecture)?.try_into()
}

fn argument_rule(denied: &DeniedArgument) -> Result<SeccompRule, BackendError> {
    // The kernel ignores the upper half of these arguments, so stray bits there must not hide one.
    let width = SeccompCmpArgLen::Dword;
    let condition =
        SeccompCondition::new(denied.position, width, denied.comparison.clone(), denied.value)?;
    SeccompRule::new(vec![condition])
}

/// Each instruction as the kernel's `struct sock_filter`.
fn to_bytes(program: &BpfProgram) -> Vec<u8> {
    let mut bytes = Vec::new();
    for instruction in program {
        bytes.extend(instruction.code.to_ne_bytes());
        bytes.extend([instruction.jt, instruction.jf]);
        bytes.extend(instruction.k.to_ne_bytes());
    }
    bytes
}
