//! Compiles the lists in `system_calls` into the filters that the kernel runs on every call.
//!
//! A denied call fails as if the kernel lacked it. Libraries are written to cope with that, where
//! killing the process would fail a student for what their runtime tried by itself.

use super::landlock;
use super::narrow_calls::{self, NARROW_ARCHITECTURE, WIDE_ARCHITECTURE};
use super::system_calls::{
    ABORTS, ALWAYS_DENIED, ALWAYS_DENIED_ARGUMENTS, DENIED_ARGUMENTS_BESIDE_LANDLOCK,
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

const LOAD: u32 = libc::BPF_LD | libc::BPF_W | libc::BPF_ABS;
const JUMP: u32 = libc::BPF_JMP | libc::BPF_JA;
const JUMP_IF_EQUAL: u32 = libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K;
const JUMP_IF_AT_LEAST: u32 = libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K;
const ANSWER: u32 = libc::BPF_RET | libc::BPF_K;
/// Where these lie in what a filter is given.
const NUMBER_AT: u32 = 0;
const ARCHITECTURE_AT: u32 = 4;
const FIRST_ARGUMENT_AT: u32 = 16;

/// The filter in the form that `bwrap --seccomp` reads.
pub fn for_bubblewrap() -> Result<&'static [u8]> {
    static BYTES: LazyLock<Result<Vec<u8>>> = LazyLock::new(|| {
        let program = denying_filter(CaughtCalls::default())?;
        Ok(to_bytes(&program))
    });
    BYTES.as_deref().map_err(Clone::clone)
}

/// Several filters, since each has one answer for all that it catches.
pub fn beside_landlock() -> Result<Vec<BpfProgram>> {
    let ignored = CaughtCalls { always: IGNORED_BESIDE_LANDLOCK.to_vec(), by_argument: Vec::new() };
    let mut filters = vec![compile(&ignored, SeccompAction::Errno(NO_ERROR))?];

    let mut denied = CaughtCalls::default();
    denied.always.extend(DENIED_BESIDE_LANDLOCK);
    if !landlock::scopes_signals() {
        denied.always.extend(SIGNALS);
        // Refused its signal, `abort` would crash on purpose. This gives the caller SIGSYS instead.
        let aborts = CaughtCalls { always: Vec::new(), by_argument: ABORTS.iter().collect() };
        filters.push(compile(&aborts, SeccompAction::Trap)?);
    }
    denied.by_argument.extend(DENIED_ARGUMENTS_BESIDE_LANDLOCK);
    filters.push(denying_filter(denied)?);
    Ok(filters)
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
    let mut program = by_architecture(deny_unlisted_narrow_calls(), deny_unreviewed_calls());
    program.extend(compile(&denied, SeccompAction::Errno(NO_SUCH_CALL))?);
    Ok(program)
}

/// `seccompiler` cannot match a range of calls, or two architectures, so these are written out.
fn instruction(code: u32, value: u32, skip_if_so: usize, skip_if_not: usize) -> sock_filter {
    sock_filter { code: code as u16, k: value, jt: skip_if_so as u8, jf: skip_if_not as u8 }
}

/// Runs one of the two, and goes on to what follows if that gives no answer.
fn by_architecture(narrow: BpfProgram, other: BpfProgram) -> BpfProgram {
    let opening = vec![
        instruction(LOAD, ARCHITECTURE_AT, 0, 0),
        instruction(JUMP_IF_EQUAL, NARROW_ARCHITECTURE, 1, 0),
        instruction(JUMP, narrow.len() as u32 + 1, 0, 0),
    ];
    let over_other = vec![instruction(JUMP, other.len() as u32, 0, 0)];
    [opening, narrow, over_other, other].concat()
}

fn deny_unreviewed_calls() -> BpfProgram {
    vec![
        instruction(LOAD, NUMBER_AT, 0, 0),
        instruction(JUMP_IF_AT_LEAST, FIRST_UNREVIEWED, 0, 1),
        instruction(ANSWER, libc::SECCOMP_RET_ERRNO | NO_SUCH_CALL, 0, 0),
    ]
}

fn deny_unlisted_narrow_calls() -> BpfProgram {
    let allowed = narrow_calls::allowed();
    // The kernel tries a new filter on every call, and gives up on one that looks at an argument.
    // That spares each sandbox the long list, which few programs need.
    let mut program =
        vec![instruction(LOAD, FIRST_ARGUMENT_AT, 0, 0), instruction(LOAD, NUMBER_AT, 0, 0)];
    for (index, &number) in allowed.iter().enumerate() {
        program.push(instruction(JUMP_IF_EQUAL, number, allowed.len() - index, 0));
    }
    program.push(instruction(ANSWER, libc::SECCOMP_RET_ERRNO | NO_SUCH_CALL, 0, 0));
    program
}

fn compile(caught: &CaughtCalls, if_caught: SeccompAction) -> Result<BpfProgram> {
    try_compile(caught, if_caught).or_fault("cannot build the system call filter")
}

fn try_compile(caught: &CaughtCalls, if_caught: SeccompAction) -> Result<BpfProgram, BackendError> {
    let mut rules = BTreeMap::<i64, Vec<SeccompRule>>::new();
    for call in &caught.always {
        // An empty list of rules matches whatever the arguments are.
        rules.insert(*call, Vec::new());
    }
    for denied in &caught.by_argument {
        rules.entry(denied.call).or_default().push(argument_rule(denied)?);
    }
    let mut narrow_rules = BTreeMap::new();
    for (&call, own) in &rules {
        let numbers = narrow_calls::forms_of(call).iter();
        narrow_rules.extend(numbers.map(|&number| (number.into(), own.clone())));
    }
    // A call made as any other architecture's kills the process.
    let architecture = std::env::consts::ARCH.try_into()?;
    let program_for = |rules| -> Result<BpfProgram, BackendError> {
        SeccompFilter::new(rules, SeccompAction::Allow, if_caught.clone(), architecture)?.try_into()
    };
    // `seccompiler` does not know the 32-bit architecture, so its check is pointed there.
    let mut narrow = program_for(narrow_rules)?;
    if let Some(check) = narrow.iter_mut().find(|check| check.k == WIDE_ARCHITECTURE) {
        check.k = NARROW_ARCHITECTURE;
    }
    let mut program = by_architecture(narrow, Vec::new());
    program.extend(program_for(rules)?);
    Ok(program)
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
