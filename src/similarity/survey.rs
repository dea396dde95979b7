//! Reads every submission once and keeps little of each. The few whose evidence is shown are read
//! again.

use super::code::SubmittedCode;
use super::dead;
use super::entrants::{Entrant, module_of};
use super::given::GivenCode;
use super::habits::{HabitCounts, Habits};
use super::profile::CodeProfile;
use super::reader::CodeReader;
use super::wrong_answers::WrongAnswers;
use crate::error::Result;
use crate::intake::Work;
use crate::parallel;
use crate::results::FlagKind;
use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;

/// How many are read before their habits are counted and let go.
const BATCH: usize = 512;
/// A file's name that one submission in so many has is the assignment's.
const USUAL_ONE_IN: usize = 4;
/// Times the median size.
const OUTSIZED: usize = 4;

pub struct WorkExaminer {
    pub reader: CodeReader,
    pub given: GivenCode,
    pub wrong_answers: WrongAnswers,
}

#[derive(Default)]
pub struct ExaminedWork {
    pub code: SubmittedCode,
    pub habits: Habits,
    pub is_graded: bool,
}

impl WorkExaminer {
    pub fn examine(&self, entrant: &Entrant) -> Result<ExaminedWork> {
        let submission = match entrant.load()? {
            Work::Handed(submission) => submission,
            Work::Missing => return Ok(ExaminedWork::default()),
            Work::Refused(why) => {
                let unread = vec![format!("It could not be read: {why}.")];
                let code = SubmittedCode { files: Vec::new(), unread };
                return Ok(ExaminedWork { code, ..ExaminedWork::default() });
            }
        };
        let mut code = self.reader.read(&submission.files);
        let unread = submission.flags.iter().filter(|flag| flag.kind == FlagKind::Unread);
        code.unread.extend(unread.map(|flag| format!("Part could not be read: {}.", flag.reason)));
        code.files.iter_mut().for_each(|file| self.given.mark(file));
        dead::mark(&mut code.files);
        let mut habits = Habits::of(&code.files);
        let wrong_answers = self.wrong_answers.given_by(&submission);
        wrong_answers.into_iter().flatten().for_each(|answer| habits.add_wrong_answer(answer));
        Ok(ExaminedWork { code, habits, is_graded: wrong_answers.is_some() })
    }
}

/// Its lists have an entry for each entrant.
#[derive(Default)]
pub struct ClassSurvey {
    pub profiles: Vec<CodeProfile>,
    pub summaries: Vec<WorkSummary>,
    pub habits: HabitCounts,
}

pub struct WorkSummary {
    /// The folded names of its source files.
    modules: HashSet<String>,
    /// A sentence for each thing that was not compared.
    pub unread: Vec<String>,
    pub is_graded: bool,
}

impl WorkSummary {
    pub fn has_source(&self) -> bool {
        !self.modules.is_empty()
    }
}

impl ClassSurvey {
    /// Reads those that it has not yet.
    pub fn extend(
        &mut self,
        entrants: &[Entrant],
        examiner: &WorkExaminer,
        jobs: NonZeroUsize,
    ) -> Result<()> {
        for batch in entrants[self.profiles.len()..].chunks(BATCH) {
            let read = parallel::map(batch, jobs, |(): &mut (), entrant| {
                let ExaminedWork { code, habits, is_graded } = examiner.examine(entrant)?;
                let profile = CodeProfile::of(&code);
                let modules = code.files.iter().map(|file| module_of(&file.path)).collect();
                let summary = WorkSummary { modules, unread: code.unread, is_graded };
                Ok((profile, summary, habits.keys()))
            })?;
            for (profile, summary, habits) in read {
                self.profiles.push(profile);
                self.summaries.push(summary);
                self.habits.add(&habits);
            }
        }
        Ok(())
    }

    /// Those after the class's own that look like several submissions.
    pub fn outsized_after(&self, class_size: usize) -> impl Iterator<Item = usize> {
        let sizes = self.profiles[..class_size].iter().map(CodeProfile::size);
        let mut sizes: Vec<_> = sizes.filter(|size| *size > 0).collect();
        sizes.sort_unstable();
        let most = sizes.get(sizes.len() / 2).map_or(usize::MAX, |median| median * OUTSIZED);
        (class_size..self.profiles.len()).filter(move |&it| self.profiles[it].size() > most)
    }

    pub fn usual_modules(&self) -> HashSet<String> {
        let mut counts = HashMap::<_, usize>::new();
        for module in self.summaries.iter().flat_map(|summary| &summary.modules) {
            *counts.entry(module).or_default() += 1;
        }
        counts.retain(|_, count| *count >= (self.summaries.len() / USUAL_ONE_IN).max(2));
        counts.into_keys().cloned().collect()
    }
}
