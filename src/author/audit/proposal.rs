//! A case that would catch a mutant, written in the form that its group's other cases have, so that
//! it can be pasted in.

use crate::author::bless::case_as_line;
use crate::author::named_paths::shown_path;
use crate::coach::Counterexample;
use crate::rubric::{ExpectedOutput, Group, Problem, Rubric, is_case_file, transcript};
use crate::text::SafeText;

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
        let name = shown_path(rubric, source);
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
}

/// A repeated call belongs with the calls that it repeats, where `bless` will give it a result.
fn listing_group<'a>(problem: &'a Problem, mut group: &'a Group) -> &'a Group {
    while let Some(original) = group.repeats() {
        group = &problem.groups()[original];
    }
    group
}
