//! Brings `results.json` and the pages up to date in the markers' pauses, so that no save waits for it.

use super::state::{Desk, hold};
use crate::error::Result;
use crate::ledger;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

const PAUSE: Duration = Duration::from_secs(1);
/// Markers who never pause do not hold it up for longer than this many pauses.
const MOST_PAUSES: u32 = 30;

pub fn keep_up(desk: &Desk, stopped: Receiver<()>) {
    let (mut published, mut last_seen, mut waited) = (None, None, 0);
    while stopped.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
        let Ok(stamp) = ledger::marks_stamp(&desk.settings.folder) else { continue };
        let stamp = Some(stamp);
        if stamp != published {
            waited += 1;
            if (stamp == last_seen || waited >= MOST_PAUSES)
                && let Some(outcome) = publish(desk)
            {
                *hold(&desk.trouble) = outcome.err().map(|error| error.to_string());
                published.clone_from(&stamp);
                waited = 0;
            }
        }
        last_seen = stamp;
    }
}

/// `None` while another process has the folder.
fn publish(desk: &Desk) -> Option<Result<()>> {
    let publication = {
        let folder = &mut hold(&desk.session).folder;
        let permit = folder.lock(Duration::ZERO).ok()?;
        folder.begin_publication(permit)
    };
    let found = publication.run().map(|(_, marks)| marks);
    Some(found.map(|marks| hold(&desk.session).folder.end_publication(publication, marks)))
}
