//! What it means when a process ends with no answer: the one reading of signals, exit codes and
//! limits, whether the sandbox saw the end or a driver saw that of its child.

use crate::language::protocol::ExitCause;
use crate::language::{BUILT_IN, Language};
use crate::observation::Outcome;
use crate::sandbox::{Ending, Overrun, SIGNAL_BASE};

const SIGILL: i32 = 4;
const SIGTRAP: i32 = 5;
const SIGABRT: i32 = 6;
const SIGBUS: i32 = 7;
const SIGFPE: i32 = 8;
const SIGKILL: i32 = 9;
const SIGSEGV: i32 = 11;
/// A file grew beyond the `scratch` limit.
const SIGXFSZ: i32 = 25;
/// The timer that a driver sets to `cpu_ms` ran out.
const SIGPROF: i32 = 27;
/// What the sandbox gives for `abort`, where it cannot let signals be sent.
const SIGSYS: i32 = 31;

/// A program can exit with such a code of its own accord, so only these are taken for signals.
const CRASH_SIGNALS: [i32; 9] =
    [SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV, SIGXFSZ, SIGSYS];

/// Neither a program nor its limits send this, so it comes from outside, as when memory is short.
pub const KILLED_FROM_OUTSIDE: Ending = Ending::Exited(SIGNAL_BASE + SIGKILL);

/// For a process that the sandbox started.
pub fn outcome_of(ending: Ending, stderr: &str, language: &Language) -> Outcome {
    match ending {
        Ending::Stopped(Overrun::Time) => Outcome::Slow,
        Ending::Stopped(Overrun::Memory) => Outcome::Memory,
        Ending::Stopped(Overrun::Output) => Outcome::Output,
        Ending::Stopped(Overrun::Processes) => Outcome::Processes,
        Ending::Stopped(Overrun::Scratch) => Outcome::Scratch,
        Ending::Exited(code) => {
            let signal = code.saturating_sub(SIGNAL_BASE);
            if CRASH_SIGNALS.contains(&signal) {
                outcome_of_exit(ExitCause::Signal(signal), stderr, language)
            } else {
                Outcome::Exited { code }
            }
        }
    }
}

/// For a process whose signal is known apart from its exit code, as a driver's child's is.
pub fn outcome_of_exit(cause: ExitCause, stderr: &str, language: &Language) -> Outcome {
    let outcome = match cause {
        ExitCause::Signal(SIGPROF) => return Outcome::Slow,
        ExitCause::Signal(SIGXFSZ) => return Outcome::Scratch,
        ExitCause::Signal(signal) => {
            Outcome::Crashed { message: describe_signal(signal), at: None }
        }
        ExitCause::Code(code @ 0..) => return Outcome::Exited { code },
        // Windows has no signals, and gives a crash a negative code.
        ExitCause::Code(code) => Outcome::Exited { code },
    };
    limit_named_in(stderr, language).unwrap_or(outcome)
}

fn describe_signal(signal: i32) -> String {
    let description = match signal {
        SIGILL | SIGTRAP => "illegal instruction",
        SIGABRT | SIGSYS => "aborted",
        SIGBUS | SIGSEGV => "segmentation fault",
        SIGFPE => "arithmetic error, such as division by zero",
        SIGKILL => "killed",
        _ => return format!("killed by signal {signal}"),
    };
    description.to_owned()
}

/// Some runtimes crash when the stack or the memory is full, and say which it was.
fn limit_named_in(stderr: &str, language: &Language) -> Option<Outcome> {
    // A rubric's own commands may well start the compiler of a built-in language.
    let candidates = if language.commands.is_some() { BUILT_IN } else { &[language.spec] };
    for spec in candidates {
        if spec.failures.stack_overflow_signs.iter().any(|sign| stderr.contains(sign)) {
            return Some(Outcome::Deep { at: None });
        }
        if spec.failures.out_of_memory_signs.iter().any(|sign| stderr.contains(sign)) {
            return Some(Outcome::Memory);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Commands, from_commands};

    fn crashed(message: &str) -> Outcome {
        Outcome::Crashed { message: message.to_owned(), at: None }
    }

    #[test]
    fn only_the_sandboxs_exit_codes_can_stand_for_signals() {
        let language = Language::new(BUILT_IN[0]);
        let of_process = |code| outcome_of(Ending::Exited(code), "", &language);
        assert_eq!(of_process(139), crashed("segmentation fault"));
        assert_eq!(of_process(153), Outcome::Scratch);
        for code in [0, 11, 130, 155, i32::MIN] {
            assert_eq!(of_process(code), Outcome::Exited { code });
        }
        let of_child = |cause| outcome_of_exit(cause, "", &language);
        assert_eq!(of_child(ExitCause::Code(139)), Outcome::Exited { code: 139 });
        assert_eq!(of_child(ExitCause::Signal(27)), Outcome::Slow);
        assert_eq!(of_child(ExitCause::Signal(15)), crashed("killed by signal 15"));
    }

    #[test]
    fn last_words_count_only_before_a_crash_and_in_a_language_that_may_say_them() {
        let has_signs =
            |language: &Language| !language.spec.failures.stack_overflow_signs.is_empty();
        let languages: Vec<_> = BUILT_IN.iter().map(|spec| Language::new(spec)).collect();
        let declaring = languages.iter().find(|language| has_signs(language)).unwrap();
        let silent = languages.iter().find(|language| !has_signs(language)).unwrap();
        let of_rubric = from_commands("own", Vec::new(), Commands::default());
        let said = declaring.spec.failures.stack_overflow_signs[0];
        let ending = |code, language| outcome_of(Ending::Exited(code), said, language);
        assert_eq!(ending(134, declaring), Outcome::Deep { at: None });
        assert_eq!(ending(134, &of_rubric), Outcome::Deep { at: None });
        assert_eq!(ending(134, silent), crashed("aborted"));
        assert_eq!(ending(0, declaring), Outcome::Exited { code: 0 });
    }
}
