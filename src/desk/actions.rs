//! Carries out what the page asks for, and answers with the view as it then is.

use super::request::{DeskAction, DeskPlace, DeskReply, DeskRequest, typed};
use super::state::{Desk, hold};
use super::visitor::{Visitor, place_of};
use super::work_view::NO_REASON;
use super::{mend, queue_view, work_view};
use crate::error::{Error, Result};
use crate::marking::{
    self, Award, Edit, FORGIVEN, ItemDraft, ItemEdit, MarkScope, MarkingSession, NextWork,
    SaveOutcome, Seen, SubjectKey, WorkFiles,
};
use crate::results::{Location, MarkingItem};
use crate::text::count;

struct DeskVisit<'a> {
    visitor: &'a Visitor<'a>,
    session: &'a mut MarkingSession,
    /// Where the marker is, and then where they are to be.
    at: DeskPlace,
    seen: Option<Seen>,
}

pub fn carry_out(desk: &Desk, request: DeskRequest) -> Result<DeskReply> {
    let visitor = Visitor::new(desk, &request.marker)?;
    let at = request.at.clone();
    let done = match request.action {
        // Other markers go on while the copy runs.
        DeskAction::Rerun(form) => mend::run(&visitor, &at, &form),
        action => {
            let session = &mut hold(&desk.session);
            DeskVisit { visitor: &visitor, session, at: request.at, seen: request.seen }
                .answer(action)
        }
    };
    done.map_err(|error| without_names(&visitor, &at, error))
}

fn without_names(visitor: &Visitor, at: &DeskPlace, error: Error) -> Error {
    let session = hold(&visitor.desk.session);
    let result =
        visitor.key(&session, at).ok().and_then(|key| session.results().find(&key.student));
    match result.map(|result| visitor.cover(session.results(), result)) {
        Some(cover) => error.reworded(|message| cover.text(message)),
        None => error,
    }
}

impl DeskVisit<'_> {
    fn answer(&mut self, action: DeskAction) -> Result<DeskReply> {
        let marker = &self.visitor.marker;
        let part = |html| DeskReply { part: Some(html), ..DeskReply::default() };
        self.session.folder.catch_up()?;
        let reply = match action {
            DeskAction::Stay => {
                return self.session.claim(marker, &self.key()?).map(|_| DeskReply::default());
            }
            DeskAction::Leave => {
                return self.session.release(marker).map(|()| DeskReply::default());
            }
            DeskAction::ShowGroup => {
                return work_view::group(self.visitor, self.session, &self.key()?).map(part);
            }
            DeskAction::ShowMend => {
                return mend::editor(self.visitor, self.session, &self.at).map(part);
            }
            DeskAction::Show => DeskReply::default(),
            DeskAction::Next => self.go_to_next()?,
            DeskAction::Step { back } => self.step(back)?,
            DeskAction::Undo => self.undo()?,
            DeskAction::SaveItem { was, points, text, line } => self.save_item(
                was,
                ItemDraft { points: Some(typed(&points)?), text: Some(text) },
                line,
            )?,
            DeskAction::RemoveItem { was } => {
                let removal = ItemEdit::Remove { id: was.id.clone() };
                match self.session.edit_item(marker, &was.problem, Some(&was), &removal)? {
                    Ok(_) => DeskReply::saying("Removed the item."),
                    Err(unseen) => DeskReply::refusing(&unseen),
                }
            }
            DeskAction::Spread { students } => self.spread(&students)?,
            action => {
                let edit = self.edit_for(action)?;
                self.save(&edit)?
            }
        };
        // It is saved whether or not it can be shown, and the page must not say otherwise.
        match self.view() {
            Ok(view) => Ok(DeskReply { view: Some(view), ..reply }),
            Err(error) if reply.message.is_empty() => Err(error),
            Err(error) => {
                Ok(DeskReply { message: format!("{} But: {error}.", reply.message), ..reply })
            }
        }
    }

    fn view(&mut self) -> Result<String> {
        if self.at.student.is_none() {
            return queue_view::render(self.visitor, self.session, self.at.problem.as_deref());
        }
        let key = self.key()?;
        self.session.catch_up(&key)?;
        work_view::render(self.visitor, self.session, &key, &self.at)
    }

    fn key(&self) -> Result<SubjectKey> {
        self.visitor.key(self.session, &self.at)
    }

    fn seen(&self) -> Result<Seen> {
        self.seen.clone().ok_or_else(|| Error::usage("open a student's work first"))
    }

    fn edit_for(&self, action: DeskAction) -> Result<Edit> {
        let subject = self.session.subject(&self.key()?)?;
        let score = |award, reason: &str| {
            let reason = if reason.trim().is_empty() { NO_REASON } else { reason };
            Edit::Score { award, reason: reason.to_owned() }
        };
        Ok(match action {
            DeskAction::Accept => score(subject.acceptance(), ""),
            DeskAction::Forgive => score(Award::Suggested, FORGIVEN),
            DeskAction::Score { points, reason } => score(Award::Given(typed(&points)?), &reason),
            DeskAction::Toggle { id, on: true, line } => {
                Edit::AddItems { ids: vec![id], at: self.place(line)? }
            }
            DeskAction::Toggle { id, on: false, .. } => Edit::RemoveItems { ids: vec![id] },
            DeskAction::Comment { text, line } => Edit::Comment { text, at: self.place(line)? },
            DeskAction::RemoveComment { id } => Edit::RemoveComment { id },
            DeskAction::Adjust { points, reason } => {
                Edit::Adjust { points: typed(&points)?, reason }
            }
            DeskAction::Clear => Edit::Clear { everything: false },
            DeskAction::Adopt(form) => {
                Edit::Mend(Some(mend::tried(self.session, subject.result, &form)?))
            }
            DeskAction::RemoveMend => Edit::Mend(None),
            _ => return Err(Error::fault("that request changes no mark")),
        })
    }

    fn place(&self, line: Option<u32>) -> Result<Option<Location>> {
        let (Some(file), Some(line)) = (self.at.file, line) else { return Ok(None) };
        let result = self.session.subject(&self.key()?)?.result;
        WorkFiles::of(self.session.folder.path(), result)?.place(file, line).map(Some)
    }

    fn save(&mut self, edit: &Edit) -> Result<DeskReply> {
        let (key, seen, marker) = (self.key()?, self.seen()?, &self.visitor.marker);
        let outcome = self.session.edit(marker, &key, Some(&seen), edit, MarkScope::OneStudent)?;
        if let Edit::Mend(_) = edit {
            // The mended copy may have other files to show.
            self.at.file = None;
        }
        Ok(DeskReply::after(outcome, |_| "Saved.".to_owned()))
    }

    fn save_item(
        &mut self,
        was: Option<MarkingItem>,
        draft: ItemDraft,
        line: Option<u32>,
    ) -> Result<DeskReply> {
        let Some(problem) = self.at.problem.clone() else {
            return Err(Error::usage("items belong to a problem. Open one first"));
        };
        let edit = match &was {
            Some(was) => ItemEdit::Set { id: was.id.clone(), draft },
            None => ItemEdit::Add(draft),
        };
        let at = self.place(line)?;
        let id =
            match self.session.edit_item(&self.visitor.marker, &problem, was.as_ref(), &edit)? {
                Ok(id) => id,
                Err(why) => return Ok(DeskReply::refusing(&why)),
            };
        if was.is_some() {
            let uses =
                count(marking::item_uses(self.session.folder.marks(), &problem, &id), "submission");
            return Ok(DeskReply::saying(format!("Saved. The item is on {uses}.")));
        }
        // The item is saved by now, so its dialogue must not come back to add it again.
        let why = match self.save(&Edit::AddItems { ids: vec![id], at }) {
            Ok(reply) if !reply.clash => return Ok(reply),
            Ok(reply) => reply.message,
            Err(error) => error.to_string(),
        };
        let result = self.session.subject(&self.key()?)?.result;
        let why = self.visitor.cover(self.session.results(), result).text(&why);
        Ok(DeskReply::saying(format!("The item is added, but not to this work: {why}")))
    }

    fn spread(&mut self, handles: &[String]) -> Result<DeskReply> {
        let ids = handles.iter().map(|handle| self.visitor.id(self.session, handle));
        let (ids, key, seen) = (ids.collect::<Result<Vec<_>>>()?, self.key()?, self.seen()?);
        let outcome = self.session.spread(&self.visitor.marker, &key, &seen, &ids)?;
        Ok(DeskReply::after(outcome, |saved| match ids.len().saturating_sub(saved) {
            0 => format!("Saved for {}.", count(saved, "other")),
            left => {
                format!("Saved for {}. Left {left} that someone had marked.", count(saved, "other"))
            }
        }))
    }

    fn undo(&mut self) -> Result<DeskReply> {
        let (place, outcome) = self.session.undo(&self.visitor.marker)?;
        if let Some(key) = place
            && self.key().ok().as_ref() != Some(&key)
        {
            self.at = place_of(self.session.results(), &key);
        }
        Ok(match outcome {
            SaveOutcome::Saved(_) => DeskReply::saying("Undone."),
            SaveOutcome::Clash(why) => DeskReply { clash: true, ..DeskReply::saying(why) },
        })
    }

    fn go_to_next(&mut self) -> Result<DeskReply> {
        let Visitor { marker, filter, hides_names, .. } = self.visitor;
        // From the queue, it starts at the problem that is listed.
        let listed = SubjectKey { student: String::new(), problem: self.at.problem.clone() };
        let after = self.key().unwrap_or(listed);
        let message = match self.session.next(marker, filter, &after, *hides_names)? {
            NextWork::Found(key) => {
                self.at = place_of(self.session.results(), &key);
                let is_last = key == after;
                return Ok(DeskReply::saying(if is_last {
                    "This is the last one open."
                } else {
                    ""
                }));
            }
            NextWork::AllTaken => "All that is still open is with other markers.",
            NextWork::NoneOpen => "Nothing is left to mark.",
        };
        self.at = DeskPlace { problem: self.at.problem.take(), ..DeskPlace::default() };
        Ok(DeskReply::saying(message))
    }

    fn step(&mut self, back: bool) -> Result<DeskReply> {
        let (key, results) = (self.key()?, self.session.results());
        let Visitor { filter, hides_names, .. } = self.visitor;
        let teams =
            marking::teams_after(results, filter, results.find(&key.student), *hides_names)?;
        let own = self.session.subject(&key)?.result;
        let mut others = teams.iter().filter(|team| team.id != own.student.submitter(&own.id));
        if let Some(team) = if back { others.next_back() } else { others.next() } {
            self.at = place_of(results, &SubjectKey { student: team.id.clone(), ..key });
        }
        Ok(DeskReply::default())
    }
}
