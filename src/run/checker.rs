//! Runs the instructor's own output checker, as Kattis runs a validator.

use super::engine::Engine;
use crate::error::{Context, Error, Result};
use crate::judge::{CheckerAnswer, CheckerQuestion};
use crate::sandbox::{Ending, Launch, run_trusted};
use crate::text::{self, SafeText};
use std::fs;
use std::path::Path;

const ACCEPTED: Ending = Ending::Exited(42);
const REJECTED: Ending = Ending::Exited(43);
const LONGEST_MESSAGE: usize = 1000;

pub fn ask_checker(engine: &Engine, question: &CheckerQuestion) -> Result<CheckerAnswer> {
    let Some((program, arguments)) = question.command.split_first() else {
        return Err(Error::rubric("the checker has no command"));
    };
    let folder = engine.sandbox.temporary_folder()?;
    let input = folder.path().join("input");
    let answer = folder.path().join("answer");
    // Validators append a file's name to this as it stands, so it must end in a slash.
    let feedback = folder.path().join("feedback/");
    let doing = "cannot write the checker's files";
    fs::write(&input, question.input).or_fault(doing)?;
    fs::write(&answer, question.expected.as_bytes()).or_fault(doing)?;
    fs::create_dir(&feedback).or_fault(doing)?;

    let home = engine.rubric.path.parent().unwrap_or(Path::new("."));
    let beside_rubric = home.join(program);
    let launch = Launch::new(if beside_rubric.is_file() { beside_rubric } else { program.into() })
        .writing(home)
        .args(arguments)
        .args([&input, &answer, &feedback])
        .args(question.flags)
        .collecting(feedback.join("teammessage.txt"));
    let finished = run_trusted(&launch, question.printed.as_bytes())?;
    if finished.ending != ACCEPTED && finished.ending != REJECTED {
        return Err(Error::fault(format_args!(
            "the checker {program} must exit with 42 (right) or 43 (wrong), and gave {}. {}",
            finished.ending,
            readable(&finished.stderr)
        )));
    }
    let written = finished.collected.first().and_then(|file| file.bytes.as_deref().ok());
    let message = written.map(readable);
    Ok(CheckerAnswer { accepted: finished.ending == ACCEPTED, message })
}

fn readable(printed: &[u8]) -> SafeText {
    SafeText::block(text::from_output(printed).trim(), LONGEST_MESSAGE)
}
