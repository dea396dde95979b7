//! Takes a marker through the queue: shows some work, asks what to do and saves it.

use super::answer::{self, MarkerAnswer};
use super::dialogue::MarkerDialogue;
use super::screen;
use crate::error::{Error, Result};
use crate::marking::author::Marker;
use crate::marking::edit::{Edit, FORGIVEN};
use crate::marking::items::{ItemDraft, ItemEdit};
use crate::marking::queue::{self, QueueFilter};
use crate::marking::seen::Seen;
use crate::marking::session::{MarkScope, MarkingSession, SaveOutcome};
use crate::marking::subject::{Award, SubjectKey};
use crate::marking::work_files::WorkFiles;
use crate::results::Location;
use crate::text::{SafeText, count};
use crate::{ledger, report, score};
use std::ops::ControlFlow;
use std::path::Path;

struct TerminalReview<'a, 'd> {
    session: MarkingSession,
    marker: &'a Marker,
    dialogue: &'a mut MarkerDialogue<'d>,
}

/// The queue, a line for each item.
pub fn list(folder: &Path, filter: &QueueFilter) -> Result<String> {
    let results = ledger::read_results(folder)?;
    let open = queue::open_subjects(&results, filter)?;
    let lines: String = open.iter().map(|subject| screen::queue_line(*subject)).collect();
    Ok(lines + &screen::remainder(open.len(), &results))
}

pub fn walk(
    folder: &Path,
    filter: &QueueFilter,
    marker: &Marker,
    dialogue: &mut MarkerDialogue,
) -> Result<()> {
    let mut review = TerminalReview { session: MarkingSession::open(folder)?, marker, dialogue };
    let walked = review.walk(filter);
    walked.and(review.session.release(marker))
}

impl TerminalReview<'_, '_> {
    fn walk(&mut self, filter: &QueueFilter) -> Result<()> {
        let refreshed = self.session.publish()?;
        self.dialogue.say(&report::changes::render(&refreshed.changes, &refreshed.unused_marks))?;
        let open = queue::open_subjects(self.session.results(), filter)?;
        let keys: Vec<SubjectKey> = open.iter().map(|subject| subject.key()).collect();
        for (number, key) in (1..).zip(&keys) {
            // A shared ruling, another marker or a regrade may have dealt with it.
            self.session.folder.catch_up()?;
            self.session.folder.catch_up_with(&key.student)?;
            if !self.session.subject(key).is_ok_and(|subject| subject.is_open()) {
                continue;
            }
            self.dialogue.say(&format!("\n[{number}/{}] ", keys.len()))?;
            if let Some(holder) = self.session.claim(self.marker, key)? {
                let holder = SafeText::line(&holder, 100);
                self.dialogue.say(&format!("{} is with {holder}.\n", key.student))?;
                self.dialogue.check_may_depart("another marker has the next item")?;
            } else if self.review(key)?.is_break() {
                break;
            }
        }
        let results = self.session.results();
        self.dialogue.say(&screen::remainder(queue::open_subjects(results, filter)?.len(), results))
    }

    /// Asks until the work has a score, or the marker leaves it.
    fn review(&mut self, key: &SubjectKey) -> Result<ControlFlow<()>> {
        let subject = self.session.subject(key)?;
        let mut work = WorkFiles::of(self.session.folder.path(), subject.result)?;
        self.dialogue.say(&screen::evidence(subject, &work, &self.open_alike(key)?))?;
        let mut has_marked = false;
        loop {
            let subject = self.session.subject(key)?;
            let (seen, items) =
                (self.session.seen(subject), self.session.items(subject.problem_id()));
            self.dialogue.say(&screen::items(subject, &items))?;
            let answer = self.dialogue.ask(&screen::choices(subject, &items), |line| {
                answer::parse(subject, &items, line)
            })?;
            let edit = match answer {
                None | Some(MarkerAnswer::Quit) => return Ok(ControlFlow::Break(())),
                Some(MarkerAnswer::Skip) => break,
                Some(MarkerAnswer::ViewSource) => {
                    self.dialogue.say(&screen::whole_source(&mut work)?)?;
                    continue;
                }
                Some(answer) => self.edit_for(answer, key, &mut work),
            };
            match edit.and_then(|edit| self.save(key, &seen, &edit).map(|()| edit)) {
                Ok(Edit::Score { .. }) => {
                    has_marked = true;
                    break;
                }
                Ok(edit) => has_marked |= matches!(edit, Edit::AddItems { .. }),
                Err(why) => self.dialogue.refuse(why)?,
            }
        }
        if has_marked {
            self.offer_to_others(key)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Asks for whatever more the answer needs.
    fn edit_for(
        &mut self,
        answer: MarkerAnswer,
        key: &SubjectKey,
        work: &mut WorkFiles,
    ) -> Result<Edit> {
        let mut place = |at: Option<String>| -> Result<Option<Location>> {
            at.map(|at| work.typed_place(&at)).transpose()
        };
        Ok(match answer {
            MarkerAnswer::Give(award @ Award::Suggested) => {
                Edit::Score { award, reason: FORGIVEN.into() }
            }
            MarkerAnswer::Give(award) => Edit::Score { award, reason: self.ask_words("Reason")? },
            MarkerAnswer::Comment { at } => {
                Edit::Comment { at: place(at)?, text: self.ask_words("Comment")? }
            }
            MarkerAnswer::ToggleItem { id, at: None }
                if self.session.subject(key)?.has_item(&id) =>
            {
                Edit::RemoveItems { ids: vec![id] }
            }
            MarkerAnswer::ToggleItem { id, at } => Edit::AddItems { ids: vec![id], at: place(at)? },
            _ => Edit::AddItems { ids: vec![self.ask_new_item(key)?], at: None },
        })
    }

    fn ask_new_item(&mut self, key: &SubjectKey) -> Result<String> {
        let points =
            self.dialogue.ask("Points, such as -1", |line| line.parse().map_err(Error::usage))?;
        let draft = ItemDraft { points, text: Some(self.ask_words("Text")?) };
        let problem = key.problem.as_deref().unwrap_or_default();
        self.session
            .edit_item(self.marker, problem, None, &ItemEdit::Add(draft))?
            .map_err(Error::usage)
    }

    fn ask_words(&mut self, what: &str) -> Result<String> {
        let question = format!("{what}, which the student will read");
        self.dialogue.ask(&question, |line| Ok(line.to_owned()))?.ok_or_else(|| {
            let what = what.to_lowercase();
            Error::usage(format_args!(
                "the input ended before the {what}, so that mark is not saved"
            ))
        })
    }

    fn save(&mut self, key: &SubjectKey, seen: &Seen, edit: &Edit) -> Result<()> {
        let outcome =
            self.session.edit(self.marker, key, Some(seen), edit, MarkScope::OneStudent)?;
        if let SaveOutcome::Clash(_) = outcome {
            self.dialogue.say(&screen::ruling(self.session.subject(key)?))?;
        }
        self.report(outcome)
    }

    fn report(&mut self, outcome: SaveOutcome) -> Result<()> {
        match outcome {
            SaveOutcome::Saved(saved) => {
                self.session.publish()?;
                self.dialogue.say(&format!("Saved {}.\n", count(saved, "mark")))
            }
            SaveOutcome::Clash(why) => Err(Error::usage(why.trim_end_matches('.'))),
        }
    }

    fn open_alike(&self, key: &SubjectKey) -> Result<Vec<String>> {
        let others = self.session.alike(self.session.subject(key)?).into_iter();
        Ok(others.filter(|other| other.is_open()).map(|other| other.result.id.clone()).collect())
    }

    fn offer_to_others(&mut self, key: &SubjectKey) -> Result<()> {
        let (subject, others) = (self.session.subject(key)?, self.open_alike(key)?);
        if others.is_empty() || !score::is_standing(subject.ruling()) {
            return Ok(());
        }
        let seen = self.session.seen(subject);
        let question =
            format!("Give the same ruling to the {}? (y/n)", count(others.len(), "other"));
        if self.dialogue.ask(&question, answer::parse_yes_or_no)? == Some(true) {
            let outcome = self.session.spread(self.marker, key, &seen, &others)?;
            self.report(outcome).or_else(|why| self.dialogue.refuse(why))?;
        }
        Ok(())
    }
}
