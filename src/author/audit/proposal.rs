//! A case that would catch a mutant, written in the form that its group's other cases have, so that
//! it can be pasted in.

use crate::author::bless::case_as_line;
use crate::coach::Counterexample;
use crate::judge::LAST_STEP;
use crate::results::Failure;
use crate::rubric::scenario::ending_as_line;
use crate::rubric::{
    Case, ExpectedOutput, Group, Problem, Rubric, ScenarioFile, is_case_file, transcript,
};
use crate::text::{self, SafeText};

const LONGEST_CODE: usize = 80;

pub struct ProposedCase {
    /// How the mutant fails it.
    pub failure: SafeText,
    /// Where it belongs, such as "Add to cases/small.toml".
    pub heading: String,
    /// A line of a case file, or the whole of a new file.
    pub text: String,
}

impl ProposedCase {
    pub fn new(rubric: &Rubric, problem: &Problem, group: &Group, found: &Counterexample) -> Self {
        let group = listing_group(problem, group);
        let source = group.source().unwrap_or(&rubric.path);
        let name = rubric.shown_path(source);
        let failure = match found.verdict.failure() {
            Some(failure) => failure.message.clone(),
            None => SafeText::default(),
        };
        let step = found.case.only_step();
        if let Some(step) = step
            && let Some(input) = step.action.program()
        {
            if let Some(ExpectedOutput::Transcript(printed)) = &step.expected.output {
                let text = transcript::write(&input.stdin, printed);
                return Self { failure, heading: format!("Add a transcript to {name}"), text };
            }
            if !is_case_file(source) {
                let heading = format!("Add a .in file to {name}, and run `fairmark bless`");
                return Self { failure, heading, text: input.stdin.clone() };
            }
        }
        let text = step.and_then(|step| case_as_line(step, group)).unwrap_or_default();
        Self { failure, heading: format!("Add to {name}"), text }
    }

    /// `case` has the first steps of one of the file's, and one more. `None` if the file is gone.
    pub fn of_scenario(
        rubric: &Rubric,
        file: &ScenarioFile,
        case: &Case,
        failure: &Failure,
    ) -> Option<Self> {
        let step = case.only_step()?;
        let (question, before) = step.expected.stated.split_last()?;
        let code = &step.action.script()?.steps.last()?.code;
        let one_line = SafeText::line(&code.replace('\n', " "), LONGEST_CODE);
        let name = format!("{}, then {one_line}", case.name.as_deref()?);
        let mut text = format!("case: {name}\n");
        let saved = text::decode(&std::fs::read(&file.source).ok()?).text;
        let lines = (before.first()?.line as usize - 1)..before.last()?.last_line as usize;
        for line in saved.lines().take(lines.end).skip(lines.start) {
            text += &format!("{}\n", line.trim_end());
        }
        text += &format!("> {}\n", code.replace('\n', "\n. "));
        text += &format!("{}\n", ending_as_line(&question.ending.as_ref()?.0)?);
        let heading = format!("Add to {}", rubric.shown_path(&file.source));
        let how = failure.message.as_str().lines().find(|line| line.starts_with(LAST_STEP));
        let how = how.and_then(|line| line.strip_prefix(LAST_STEP)).unwrap_or(" fails");
        Some(Self {
            failure: format!("{one_line}{how}, after \"{}\"", case.name.as_deref()?).into(),
            heading,
            text,
        })
    }
}

/// A repeated call belongs with the calls that it repeats, where `bless` will give it a result.
fn listing_group<'a>(problem: &'a Problem, mut group: &'a Group) -> &'a Group {
    while let Some(original) = group.repeats() {
        group = &problem.groups()[original];
    }
    group
}
