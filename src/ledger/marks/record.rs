//! What one file under `marks/` holds, what tells it from every other, and a change to one.

use super::definition::ItemDefinition;
use super::mark::{Mark, MarkContent};
use crate::report::marks::MarkName;
use crate::safe_name::stem;
use std::path::PathBuf;

/// No stem starts with an underscore, so no student or problem has these names.
const WHOLE_SUBMISSION: &str = "_submission";
const ITEMS_FOLDER: &str = "_items";

#[derive(Debug, Clone, PartialEq)]
pub enum MarkRecord {
    OnWork(Mark),
    Definition(ItemDefinition),
}

/// Two records with one key decide the same thing, so only one of them may exist.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RecordKey {
    /// `None` for an item's definition.
    pub(super) student: Option<String>,
    problem: Option<String>,
    /// Empty for a score.
    part: String,
}

/// `None` on either side is no record.
#[derive(Debug, Clone)]
pub struct RecordChange {
    pub key: RecordKey,
    pub before: Option<MarkRecord>,
    pub after: Option<MarkRecord>,
}

impl MarkRecord {
    pub fn key(&self) -> RecordKey {
        match self {
            Self::OnWork(mark) => RecordKey {
                student: Some(mark.student.clone()),
                problem: mark.problem.clone(),
                part: match &mark.content {
                    MarkContent::Score(_) => String::new(),
                    MarkContent::Item(item) => format!("+{}+{}", stem(&item.id), mark.short_id()),
                    MarkContent::Comment(_) => format!("+_comment+{}", mark.short_id()),
                    MarkContent::Adjustment(_) => "+adjustment".to_owned(),
                    MarkContent::Mend(_) => "+mend".to_owned(),
                },
            },
            Self::Definition(item) => RecordKey {
                student: None,
                problem: Some(item.problem.clone()),
                part: format!("+{}", stem(&item.id)),
            },
        }
    }

    pub fn date(&self) -> jiff::Timestamp {
        match self {
            Self::OnWork(mark) => mark.date,
            Self::Definition(item) => item.date,
        }
    }

    pub fn name(&self) -> MarkName {
        match self {
            Self::OnWork(mark) => mark.name(),
            Self::Definition(item) => MarkName {
                author: item.author.clone(),
                student: format!("the item {}", item.id),
                problem: Some(item.problem.clone()),
            },
        }
    }
}

impl RecordKey {
    /// Comes before all of a student's keys or, for `None`, all definitions'.
    pub(super) fn first_of(student: Option<&str>) -> Self {
        Self { student: student.map(str::to_owned), ..Self::default() }
    }

    pub fn student(&self) -> Option<&str> {
        self.student.as_deref()
    }

    /// Within `marks/`.
    pub(super) fn folder(&self) -> PathBuf {
        self.student.as_deref().map_or(ITEMS_FOLDER.to_owned(), stem).into()
    }

    pub(super) fn file_name(&self) -> String {
        let problem = self.problem.as_deref().map_or(WHOLE_SUBMISSION.to_owned(), stem);
        format!("{problem}{}.toml", self.part)
    }
}

impl RecordChange {
    pub fn reversed(&self) -> Self {
        Self { key: self.key.clone(), before: self.after.clone(), after: self.before.clone() }
    }
}
