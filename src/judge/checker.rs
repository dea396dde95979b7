//! The instructor's own output checker, called as Kattis calls a validator.

use crate::error::{Context, Error, Result};
use crate::rubric::Rubric;
use crate::sandbox::{Ending, Launch, Sandbox, run_trusted};
use crate::text;
use crate::text::SafeText;
use std::fs;
use std::path::Path;

const ACCEPTED: Ending = Ending::Exited(42);
const REJECTED: Ending = Ending::Exited(43);

pub struct Checked {
    pub accepted: bool,
    /// What it wrote for the student.
    pub message: Option<SafeText>,
}

pub fn check(
    command: &[String],
    rubric: &Rubric,
    sandbox: &Sandbox,
    [input, answer, output]: [&str; 3],
) -> Result<Checked> {
    let (program, arguments) =
        command.split_first().ok_or_else(|| Error::rubric("the checker has no command"))?;
    let home = rubric.path.parent().unwrap_or(Path::new("."));
    let folder = sandbox.temporary_folder()?;
    let [input_file, answer_file, feedback] =
        ["input", "answer", "feedback/"].map(|name| folder.path().join(name));
    (fs::write(&input_file, input)
        .and(fs::write(&answer_file, answer))
        .and(fs::create_dir(&feedback)))
    .or_fault("cannot write the checker's files")?;

    let beside_rubric = Some(home.join(program)).filter(|path| path.is_file());
    let launch = Launch::new(beside_rubric.unwrap_or_else(|| program.into())).writing(home);
    let finished = run_trusted(
        &launch.args(arguments).args([&input_file, &answer_file, &feedback]),
        output.as_bytes(),
    )?;
    if finished.ending != ACCEPTED && finished.ending != REJECTED {
        let complaint = SafeText::block(text::from_output(&finished.stderr).trim(), 1000);
        return Err(Error::fault(format_args!(
            "the checker {program} must exit with 42 (right) or 43 (wrong), and gave {}. {complaint}",
            finished.ending
        )));
    }
    let message = fs::read(feedback.join("teammessage.txt")).ok();
    let message = message.map(|bytes| SafeText::block(text::from_output(&bytes).trim(), 1000));
    Ok(Checked { accepted: finished.ending == ACCEPTED, message })
}
