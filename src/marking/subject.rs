//! The thing that one mark is given to: a problem of a submission, or the flags on the whole of it.

use super::lookup;
use crate::error::{Error, Result};
use crate::points::Points;
use crate::results::{Flag, FlagKind, ProblemResult, Results, Ruling, Status, SubmissionResult};
use crate::score;

/// Names a [`MarkSubject`], and still does after the results have been read again.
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

    /// The points that the award comes to here, or why it cannot be given. `None` stands for the
    /// automatic score.
    pub fn points_for(self, award: Award) -> Result<Option<Points>> {
        let student = &self.result.id;
        let Some(problem) = self.problem else {
            if award != Award::Automatic {
                return Err(Error::usage(
                    "points are given to a problem, not to the whole submission",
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
            Award::Automatic => {
                problem.automatic.map(|_| None).ok_or_else(|| lacks("automatic score to accept"))
            }
        }
    }
}
