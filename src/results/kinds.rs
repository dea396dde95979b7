//! The names that flags and rules go by in rubrics, results and marks. Each is stored, so a name
//! may be added but never changed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

// Something that a problem requires of the code, beyond right answers. `rules/` has a file for
// each. These are not doc comments, which would go into the rubric's schema.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "RuleName")]
pub enum RuleKind {
    Recursion,
    NoRecursion,
    NoLoops,
    NoCalls,
    NoImports,
    PrivateFields,
    Implements,
    Lint,
    MemorySafe,
    NoLeaks,
}

/// Why a person is asked to look. `docs/grading.md` explains each to them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FlagKind {
    /// The upload could not be opened.
    Refused,
    /// Part of the upload could not be opened.
    Unread,
    /// It is not clear which of several attempts counts.
    Attempt,
    /// It is not clear whether the work was late.
    Late,
    /// Partners handed in different work.
    Partners,
    /// The roster does not list this student.
    Roster,
    /// The download names nobody for this work.
    Submitter,
    /// The opening comment names too few authors.
    Names,
    /// Code is missing while files lie unused.
    OverlookedFiles,
    /// More than one file could be the one that was meant.
    Candidates,
    /// The code is there under another name or type.
    NearMiss,
    /// The grader could not tell whether a case passed.
    Undecided,
    /// Every case that finished was right.
    Slow,
    /// The calls are right, but there is no program to run.
    NoMain,
    /// The output was right, and then the program failed.
    LateError,
    /// The output is right, and the exit code says otherwise.
    ExitCode,
    /// Prompts and input came in another order.
    PromptOrder,
    /// The answers are right among prompts that no case expects.
    ExtraPrompts,
    /// The answers are right, and only written another way.
    Presentation,
    /// One missing mark or import keeps the code from running.
    Slip,
    /// A function is right only until it is called again.
    SecondCall,
    /// Points were lost after fairmark left out something that might have mattered.
    LeftOut,
    /// A file was not UTF-8, and may have lost points for how its accents were read.
    Encoding,
    /// The code uses what the grader's compiler is too old for.
    NewerVersion,
    /// An answer was too large to be read, and may have been right.
    LargeAnswer,
    /// Something has changed since a person gave a mark.
    StaleMark,
    /// It is not clear whether a rule was kept. It is stored under the rule's own name.
    #[serde(untagged)]
    Rule(RuleKind),
}

impl FlagKind {
    /// The losses that a person might forgive. Each comes with the score that this would give.
    pub const FORGIVABLE: [Self; 8] = [
        Self::NearMiss,
        Self::Slip,
        Self::Presentation,
        Self::ExtraPrompts,
        Self::PromptOrder,
        Self::LateError,
        Self::Slow,
        Self::NoMain,
    ];

    pub fn is_never_on_a_problem(self) -> bool {
        use FlagKind::{
            Attempt, Late, Names, OverlookedFiles, Partners, Refused, Roster, Submitter,
        };
        matches!(
            self,
            Refused | Attempt | Late | Partners | Roster | Submitter | Names | OverlookedFiles
        )
    }
}

impl Display for RuleKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Display for FlagKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_that_format_1_stores_is_read_and_written_unchanged() {
        let names = "refused unread attempt late partners roster submitter names overlooked-files \
                     candidates near-miss undecided slow no-main late-error exit-code prompt-order \
                     extra-prompts stale-mark recursion no-recursion no-loops no-calls no-imports";
        for name in names.split(' ') {
            let kind: FlagKind = serde_json::from_value(name.into()).unwrap();
            assert_eq!(serde_json::to_value(kind).unwrap(), name);
            assert_eq!(kind.to_string(), name);
        }
    }
}
