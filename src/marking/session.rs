//! A graded folder that is open for marking. Every change to a mark goes through here.

use super::alike::EvidenceIndex;
use super::author::Marker;
use super::edit::{self, Edit};
use super::items::{self, ItemEdit};
use super::plan::MarkPlan;
use super::seen::Seen;
use super::subject::{MarkSubject, SubjectKey};
use crate::error::{Error, Result};
use crate::ledger::{
    self, LiveFolder, MarkContent, MarkRecord, MendMark, PATIENCE, Published, RecordChange,
    WritePermit,
};
use crate::results::{MarkingItem, Results, SubmissionResult};
use crate::score;
use crate::text::SafeText;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;

const MOST_UNDONE: usize = 200;

pub struct MarkingSession {
    pub folder: LiveFolder,
    /// By problem, each with the folder's edition that it is of.
    evidence: RefCell<HashMap<Option<String>, (u64, EvidenceIndex)>>,
    /// By seat, the latest last.
    saves: HashMap<String, Vec<PastSave>>,
}

struct PastSave {
    /// Where the marker was.
    at: Option<SubjectKey>,
    changes: Vec<RecordChange>,
}

/// Who gets a mark, besides the partners who share it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MarkScope {
    OneStudent,
    /// Also all who have the same evidence and no standing mark.
    EveryoneAlike,
}

#[must_use]
pub enum SaveOutcome {
    /// It is on disk, for this many teams.
    Saved(usize),
    /// Nothing was saved, since this has happened that the marker had not seen.
    Clash(SafeText),
}

impl MarkingSession {
    pub fn open(folder: &Path) -> Result<Self> {
        let folder = LiveFolder::open(folder)?;
        Ok(Self { folder, evidence: RefCell::default(), saves: HashMap::new() })
    }

    pub fn results(&self) -> &Results {
        self.folder.results()
    }

    pub fn subject(&self, key: &SubjectKey) -> Result<MarkSubject<'_>> {
        MarkSubject::find(self.results(), key)
    }

    /// Reads again whatever on disk bears on this work.
    pub fn catch_up(&mut self, key: &SubjectKey) -> Result<()> {
        self.folder.catch_up()?;
        let id = self.subject(key)?.result.id.clone();
        self.folder.catch_up_with(&id)
    }

    pub fn seen(&self, subject: MarkSubject) -> Seen {
        Seen::of(subject, self.folder.marks())
    }

    pub fn items(&self, problem: Option<&str>) -> Vec<MarkingItem> {
        problem.map_or_else(Vec::new, |id| self.folder.marks().items(id, &self.results().items))
    }

    /// The other teams that have the same evidence and no standing mark for it.
    pub fn alike(&self, subject: MarkSubject) -> Vec<MarkSubject<'_>> {
        let (problem, edition) = (subject.problem_id(), self.folder.edition());
        let mut evidence = self.evidence.borrow_mut();
        evidence.retain(|_, (made_at, _)| *made_at == edition);
        let (_, index) = evidence
            .entry(problem.map(str::to_owned))
            .or_insert_with(|| (edition, EvidenceIndex::new(self.results(), problem)));
        let mut others = index.others(subject, self.results());
        others.retain(|other| !score::is_standing(other.ruling()));
        others
    }

    /// Saves all of the edit or none. With `seen`, it is refused if the marker is out of date.
    pub fn edit(
        &mut self,
        marker: &Marker,
        key: &SubjectKey,
        seen: Option<&Seen>,
        edit: &Edit,
        scope: MarkScope,
    ) -> Result<SaveOutcome> {
        let permit = self.folder.lock(PATIENCE)?;
        self.catch_up(key)?;
        if scope == MarkScope::EveryoneAlike {
            self.catch_up_with_alike(key)?;
        }
        let (subject, store) = (self.subject(key)?, self.folder.marks());
        if let Some(clash) = seen.and_then(|it| it.clash(subject, store, edit.can_replace_a_mark()))
        {
            return Ok(SaveOutcome::Clash(clash));
        }
        let mut subjects = vec![subject];
        if scope == MarkScope::EveryoneAlike {
            subjects.extend(self.alike(subject));
        }
        let (mut plan, items) =
            (MarkPlan::new(store, &marker.name), self.items(subject.problem_id()));
        for subject in &subjects {
            edit.plan(&mut plan, *subject, &items)?;
        }
        let (count, changes) = (subjects.len(), plan.into_changes());
        self.commit(&permit, marker, Some(key), changes).map(|()| SaveOutcome::Saved(count))
    }

    /// Gives the ruling on `model` to those of `students` who are still alike and unmarked.
    pub fn spread(
        &mut self,
        marker: &Marker,
        model: &SubjectKey,
        seen: &Seen,
        students: &[String],
    ) -> Result<SaveOutcome> {
        let permit = self.folder.lock(PATIENCE)?;
        self.catch_up(model)?;
        self.catch_up_with_alike(model)?;
        let (subject, store) = (self.subject(model)?, self.folder.marks());
        if let Some(clash) = seen.clash(subject, store, true) {
            return Ok(SaveOutcome::Clash(clash));
        }
        if !score::is_standing(subject.ruling()) {
            return Err(Error::usage("mark this one first, and the others will get the same"));
        }
        let chosen: HashSet<&String> = students.iter().collect();
        let mut others = self.alike(subject);
        others.retain(|other| chosen.contains(&other.result.id));
        let mut plan = MarkPlan::new(store, &marker.name);
        others.iter().for_each(|other| edit::copy_ruling(&mut plan, subject, *other));
        let (count, changes) = (others.len(), plan.into_changes());
        self.commit(&permit, marker, Some(model), changes).map(|()| SaveOutcome::Saved(count))
    }

    /// What the result would be if a mend that has been run were adopted. Nothing is saved.
    pub fn preview_mend(
        &mut self,
        marker: &Marker,
        result: &SubmissionResult,
        mend: MendMark,
    ) -> SubmissionResult {
        let plan = MarkPlan::new(self.folder.marks(), &marker.name);
        let mark = plan.new_mark(MarkSubject { result, problem: None }, MarkContent::Mend(mend));
        self.folder.preview(result, MarkRecord::OnWork(mark))
    }

    /// Returns the item's id. With `seen`, it is refused if someone has changed the item since.
    pub fn edit_item(
        &mut self,
        marker: &Marker,
        problem: &str,
        seen: Option<&MarkingItem>,
        edit: &ItemEdit,
    ) -> Result<Result<String, SafeText>> {
        let permit = self.folder.lock(PATIENCE)?;
        self.folder.catch_up()?;
        if let Some(clash) = seen.and_then(|seen| items::clash(seen, &self.items(Some(problem)))) {
            return Ok(Err(clash));
        }
        let mut plan = MarkPlan::new(self.folder.marks(), &marker.name);
        let id = edit.plan(&mut plan, self.results(), problem)?;
        let changes = plan.into_changes();
        self.commit(&permit, marker, None, changes).map(|()| Ok(id))
    }

    /// Removes the marks of a student or a problem that has left the results, if there are any.
    pub fn remove_unused(&mut self, marker: &Marker, key: &SubjectKey) -> Result<bool> {
        let permit = self.folder.lock(PATIENCE)?;
        let result = self.results().find(&key.student);
        if result.is_some() && self.subject(key).is_ok() {
            return Ok(false);
        }
        let students = result.map_or_else(|| vec![key.student.clone()], ledger::team);
        let mut plan = MarkPlan::new(self.folder.marks(), &marker.name);
        plan.remove_marks(self.folder.marks().on(&students, key.problem.as_deref()));
        let changes = plan.into_changes();
        let has_any = !changes.is_empty();
        self.commit(&permit, marker, None, changes).map(|()| has_any)
    }

    /// Takes back the marker's last save, and returns where it was made. One that cannot be taken
    /// back stays the last, so that asking again does not undo another.
    pub fn undo(&mut self, marker: &Marker) -> Result<(Option<SubjectKey>, SaveOutcome)> {
        let permit = self.folder.lock(PATIENCE)?;
        self.folder.catch_up()?;
        let saves = self.saves.entry(marker.seat.clone()).or_default();
        let last = saves.last().ok_or_else(|| Error::usage("there is nothing to undo"))?;
        let (at, changes) =
            (last.at.clone(), Vec::from_iter(last.changes.iter().map(RecordChange::reversed)));
        for change in &changes {
            if let Some(student) = change.key.student() {
                self.folder.catch_up_with(student)?;
            }
            if self.folder.marks().get(&change.key) != change.before.as_ref() {
                let why = "Your last change stays, since someone has changed it again.";
                return Ok((at, SaveOutcome::Clash(why.into())));
            }
            if let (Some(MarkRecord::Definition(item)), None) = (&change.before, &change.after) {
                items::check_can_go(self.folder.marks(), item)?;
            }
        }
        self.folder.commit(&permit, &changes)?;
        saves.pop();
        Ok((at, SaveOutcome::Saved(changes.len())))
    }

    /// Brings `results.json` and the pages up to date with the marks.
    pub fn publish(&mut self) -> Result<Published> {
        let permit = self.folder.lock(PATIENCE)?;
        self.folder.sweep_drafts(&permit)?;
        let publication = self.folder.begin_publication(permit);
        let (published, marks) = publication.run()?;
        self.folder.end_publication(publication, marks);
        Ok(published)
    }

    /// Reads again the marks of those who seem to have the same evidence and none.
    pub fn catch_up_with_alike(&mut self, key: &SubjectKey) -> Result<()> {
        let others = self.alike(self.subject(key)?);
        let ids: Vec<String> = others.iter().map(|other| other.result.id.clone()).collect();
        ids.iter().try_for_each(|id| self.folder.catch_up_with(id))
    }

    fn commit(
        &mut self,
        permit: &WritePermit,
        marker: &Marker,
        at: Option<&SubjectKey>,
        changes: Vec<RecordChange>,
    ) -> Result<()> {
        self.folder.commit(permit, &changes)?;
        if !changes.is_empty() {
            let saves = self.saves.entry(marker.seat.clone()).or_default();
            saves.drain(..(saves.len() + 1).saturating_sub(MOST_UNDONE));
            saves.push(PastSave { at: at.cloned(), changes });
        }
        Ok(())
    }
}
