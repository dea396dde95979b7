//! Collects the changes to `marks/` that one person's edit comes to. It saves none of them.

use super::subject::MarkSubject;
use crate::error::{Error, Result};
use crate::ledger::{
    LONGEST_REASON, Mark, MarkContent, MarkRecord, MarkStore, RecordChange, RecordKey,
};
use jiff::{Timestamp, Unit};
use std::collections::BTreeMap;

pub struct MarkPlan<'a> {
    pub store: &'a MarkStore,
    pub author: &'a str,
    /// `None` removes.
    wanted: BTreeMap<RecordKey, Option<MarkRecord>>,
}

impl<'a> MarkPlan<'a> {
    pub fn new(store: &'a MarkStore, author: &'a str) -> Self {
        Self { store, author, wanted: BTreeMap::new() }
    }

    /// A mark that is tied to the files, the flags and the points that the marker saw.
    pub fn new_mark(&self, subject: MarkSubject, content: MarkContent) -> Mark {
        let result = subject.result;
        let mut mark = Mark {
            student: result.student.submitter(&result.id).to_owned(),
            problem: subject.problem_id().map(str::to_owned),
            content,
            max: None,
            author: self.author.to_owned(),
            date: now(),
            flags: Vec::new(),
            submission_sha256: result.work_sha256().to_owned(),
            mended_sha256: None,
        };
        if mark.is_ruling() {
            mark.flags.extend(subject.doubts().map(|flag| flag.kind));
            // Partners can have flags of their own, and answering one's must not reopen the other's.
            let mut earlier = subject.marks(self.store);
            earlier.retain(|earlier| earlier.is_on(result) && earlier.score().is_some());
            mark.flags.extend(earlier.iter().flat_map(|earlier| &earlier.flags));
            mark.flags.sort();
            mark.flags.dedup();
        }
        // Accepting the automatic score holds whatever the problem comes to be worth.
        let has_points = mark.score().is_some_and(|score| score.points.is_some());
        if has_points || mark.item().is_some() {
            mark.max = subject.problem.map(|problem| problem.max);
        }
        if has_points || mark.place().is_some() {
            mark.mended_sha256 = result.mend.as_ref().map(|mend| mend.sha256.clone());
        }
        mark
    }

    pub fn give(&mut self, subject: MarkSubject, content: MarkContent) {
        self.save(MarkRecord::OnWork(self.new_mark(subject, content)));
    }

    /// Ties a stale mark to the work as it is now. It stays its author's.
    pub fn confirm(&mut self, subject: MarkSubject, mark: &Mark) {
        let Mark { max, submission_sha256, .. } = self.new_mark(subject, mark.content.clone());
        self.save(MarkRecord::OnWork(Mark { max, submission_sha256, ..mark.clone() }));
    }

    pub fn save(&mut self, record: MarkRecord) {
        self.wanted.insert(record.key(), Some(record));
    }

    pub fn remove(&mut self, record: &MarkRecord) {
        self.wanted.insert(record.key(), None);
    }

    pub fn remove_marks<'m>(&mut self, marks: impl IntoIterator<Item = &'m Mark>) {
        marks.into_iter().for_each(|mark| self.remove(&MarkRecord::OnWork(mark.clone())));
    }

    pub fn into_changes(self) -> Vec<RecordChange> {
        let mut changes = Vec::new();
        for (key, after) in self.wanted {
            let before = self.store.get(&key).cloned();
            if before != after {
                changes.push(RecordChange { key, before, after });
            }
        }
        changes
    }
}

pub fn now() -> Timestamp {
    Timestamp::now().round(Unit::Second).unwrap_or_default()
}

/// A marker's words, tidied. `needed` says what lacks them, as in "a mark needs a reason".
pub fn students_words(text: &str, needed: &str) -> Result<String> {
    let text = text.trim().replace("\r\n", "\n");
    if text.is_empty() {
        return Err(Error::usage(format_args!("{needed}, which the student will read")));
    }
    if text.chars().count() > LONGEST_REASON {
        return Err(Error::usage(format_args!("the text is over {LONGEST_REASON} characters")));
    }
    Ok(text)
}
