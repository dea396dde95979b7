//! Hands each marker the next open work that nobody else has.

use super::author::Marker;
use super::queue::{self, QueueFilter};
use super::session::MarkingSession;
use super::subject::{MarkSubject, SubjectKey};
use crate::error::Result;
use crate::ledger::{Claim, ClaimBook};
use crate::results::Results;
use jiff::Timestamp;

pub enum NextWork {
    Found(SubjectKey),
    /// What is still open is with other markers.
    AllTaken,
    NoneOpen,
}

impl MarkingSession {
    /// Goes round the class from `after`, and only then to another problem.
    pub fn next(
        &mut self,
        marker: &Marker,
        filter: &QueueFilter,
        after: &SubjectKey,
        shuffles: bool,
    ) -> Result<NextWork> {
        self.folder.catch_up()?;
        let book = ClaimBook::open_for(self.folder.path(), &marker.seat)?;
        loop {
            let next = first_free(self.results(), &book, filter, after, shuffles)?;
            let NextWork::Found(key) = &next else { return book.close(None).map(|()| next) };
            // Another process may have marked it since it was last read.
            self.folder.catch_up_with(&key.student)?;
            let subject = self.subject(key)?;
            if subject.is_open() {
                return book.close(Some(claim_of(marker, subject))).map(|()| next);
            }
        }
    }

    /// Takes the work, or keeps it for longer. If another marker has it, returns their name.
    pub fn claim(&self, marker: &Marker, key: &SubjectKey) -> Result<Option<String>> {
        let subject = self.subject(key)?;
        let book = ClaimBook::open_for(self.folder.path(), &marker.seat)?;
        let holder = book.holder(subject.team_id(), subject.problem_id()).map(str::to_owned);
        book.close(holder.is_none().then(|| claim_of(marker, subject)))?;
        Ok(holder)
    }

    pub fn release(&self, marker: &Marker) -> Result<()> {
        ClaimBook::open_for(self.folder.path(), &marker.seat)?.close(None)
    }
}

fn first_free(
    results: &Results,
    book: &ClaimBook,
    filter: &QueueFilter,
    after: &SubjectKey,
    shuffles: bool,
) -> Result<NextWork> {
    let mut problems = queue::problem_order(results, filter)?;
    let current = after.problem.as_deref();
    let start = problems.iter().position(|problem| *problem == current);
    problems.rotate_left(start.unwrap_or(0));
    let mut fallback = NextWork::NoneOpen;
    for problem in problems {
        let left = results.find(&after.student).filter(|_| problem == current);
        let teams = queue::teams_after(results, filter, left, shuffles)?;
        for subject in teams.iter().flat_map(|team| queue::open_in_team(results, team, problem)) {
            if book.holder(subject.team_id(), problem).is_some() {
                if let NextWork::NoneOpen = fallback {
                    fallback = NextWork::AllTaken;
                }
            } else if *after == subject.key() {
                // What was just passed over comes back only when nothing else is left.
                fallback = NextWork::Found(subject.key());
            } else {
                return Ok(NextWork::Found(subject.key()));
            }
        }
    }
    Ok(fallback)
}

fn claim_of(marker: &Marker, subject: MarkSubject) -> Claim {
    Claim {
        seat: marker.seat.clone(),
        marker: marker.name.clone(),
        team: subject.team_id().to_owned(),
        problem: subject.problem_id().map(str::to_owned),
        until: Timestamp::now().saturating_add(marker.claim_lasts).unwrap_or(Timestamp::MAX),
    }
}
