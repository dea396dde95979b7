//! The thing that one mark is given to: a problem of a submission, or the flags on the whole of it.

use super::lookup;
use crate::error::{Error, Result};
use crate::ledger::{self, Mark, MarkStore};
use crate::points::Points;
use crate::results::{
    AppliedItem, Flag, FlagKind, ProblemResult, Results, Ruling, Status, SubmissionResult,
};
use crate::score;

/// Names a [`MarkSubject`], and still does after the results have been read again.
#[derive(Clone, PartialEq)]
pub struct SubjectKey {
    /// An id, or any other key that fits only one student.
    pub student: String,
    /// `None` for the submission as a whole.
    pub problem: Option<String>,
}

/// The score that a person chooses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Award {
    Automatic,
    /// What the problem earns with all of its flags forgiven.
    Suggested,
    Given(Points),
}

#[derive(Clone, Copy)]
pub struct MarkSubject<'a> {
    pub result: &'a SubmissionResult,
    /// `None` for the submission as a whole.
    pub problem: Option<&'a ProblemResult>,
}

impl<'a> MarkSubject<'a> {
    pub fn find(results: &'a Results, key: &SubjectKey) -> Result<Self> {
        Self::within(lookup::student(results, &key.student)?, key.problem.as_deref())
    }

    pub fn within(result: &'a SubmissionResult, problem: Option<&str>) -> Result<Self> {
        match problem {
            Some(id) => Ok(Self { result, problem: Some(lookup::problem(result, id)?) }),
            None => Ok(Self { result, problem: None }),
        }
    }

    pub fn key(self) -> SubjectKey {
        SubjectKey {
            student: self.result.id.clone(),
            problem: self.problem_id().map(str::to_owned),
        }
    }

    pub fn problem_id(self) -> Option<&'a str> {
        self.problem.map(|problem| problem.id.as_str())
    }

    pub fn flags(self) -> &'a [Flag] {
        match self.problem {
            Some(problem) => &problem.flags,
            None => &self.result.flags,
        }
    }

    pub fn flag_kinds(self) -> Vec<FlagKind> {
        self.flags().iter().map(|flag| flag.kind).collect()
    }

    /// The flags that are about the work, and not about a mark on it.
    pub fn doubts(self) -> impl Iterator<Item = &'a Flag> {
        self.flags().iter().filter(|flag| flag.kind != FlagKind::StaleMark)
    }

    /// Those of any partner, on whichever files.
    pub fn marks(self, store: &MarkStore) -> Vec<&Mark> {
        store.on(&ledger::team(self.result), self.problem_id())
    }

    pub fn whole(self) -> Self {
        Self { problem: None, ..self }
    }

    /// The same for all partners.
    pub fn team_id(self) -> &'a str {
        let student = &self.result.student;
        let others = student.partners.iter().chain(&student.submitted_by);
        others.map(String::as_str).fold(&self.result.id, Ord::min)
    }

    pub fn items(self) -> &'a [AppliedItem] {
        self.ruling().map_or(&[], |ruling| &ruling.items)
    }

    pub fn has_item(self, id: &str) -> bool {
        self.items().iter().any(|item| item.id == id)
    }

    pub fn score(self) -> Option<Points> {
        self.problem.map_or(self.result.score, |problem| problem.score)
    }

    pub fn ruling(self) -> Option<&'a Ruling> {
        match self.problem {
            Some(problem) => problem.ruling.as_ref(),
            None => self.result.ruling.as_ref(),
        }
    }

    /// Whether it waits for a person. Missing work does not, though it can be marked.
    pub fn is_open(self) -> bool {
        if self.result.status != Status::Review {
            return false;
        }
        match self.problem {
            Some(problem) => score::needs_a_person(problem),
            None => score::has_open_flags(self.result),
        }
    }

    /// What leaves the score as it starts. A manual problem with no item has yet to be given that.
    pub fn acceptance(self) -> Award {
        let manual = self.problem.filter(|own| own.automatic.is_none() && self.items().is_empty());
        manual.and_then(ProblemResult::starting_score).map_or(Award::Automatic, Award::Given)
    }

    /// The points that the award comes to here, or why it cannot be given. `None` stands for the
    /// automatic score.
    pub fn points_for(self, award: Award) -> Result<Option<Points>> {
        let student = &self.result.id;
        let Some(problem) = self.problem else {
            if award != Award::Automatic {
                return Err(Error::usage(
                    "points are given to a problem. The whole submission takes an adjustment",
                ));
            }
            if self.flags().is_empty() {
                return Err(Error::usage(format_args!(
                    "{student} has no flag on the submission as a whole. Name a problem"
                )));
            }
            return Ok(None);
        };
        let lacks = |score: &str| {
            Error::usage(format_args!("`{}` of {student} has no {score}. Give points", problem.id))
        };
        match award {
            Award::Given(points) if points > problem.max => Err(Error::usage(format_args!(
                "{points} is more than the {} that `{}` is worth",
                problem.max, problem.id
            ))),
            Award::Given(points) => Ok(Some(points)),
            Award::Suggested => problem.suggested.map(Some).ok_or_else(|| lacks("suggested score")),
            // The items give a manual problem its score.
            Award::Automatic if problem.manual.is_some() && !self.items().is_empty() => Ok(None),
            Award::Automatic => {
                problem.automatic.map(|_| None).ok_or_else(|| lacks("automatic score to accept"))
            }
        }
    }
}
