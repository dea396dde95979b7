//! Counts a sandbox's processes after every case, on a machine that may have thousands of others.
//! The kernel gives out ids in order, so it is enough to look at those given out since the last count.

use super::{child, procfs};
use std::time::{Duration, Instant};

/// Beyond this many new ids, listing the whole machine is as quick.
const MOST_NEW_TASKS: i32 = 500;
/// Ids start again from the bottom when they run out, but cannot go all the way round in this time.
const RECENT: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct ProcessCensus {
    processes: Vec<i32>,
    /// When they were counted, and the machine's newest task just before that.
    taken: Option<(Instant, i32)>,
}

impl ProcessCensus {
    /// For use between cases. A process that is still being made could be missed for good.
    pub fn count(&mut self, session: i32, expected: usize) -> usize {
        let now = procfs::newest_task().map(|newest| (Instant::now(), newest));
        let is_member = |id: &i32| child::session_of(*id) == session;
        let has_no_new_task = self.taken.zip(now).is_some_and(|((at, before), (_, newest))| {
            at.elapsed() < RECENT
                && (0..MOST_NEW_TASKS).contains(&(newest - before))
                && !(before + 1..=newest).any(|id| is_member(&id))
        });
        if !has_no_new_task {
            self.processes = procfs::processes_in(session);
        } else if self.processes.len() > expected {
            self.processes.retain(is_member);
        }
        self.taken = now;
        self.processes.len()
    }

    /// Those that were last counted.
    pub fn processes(&self) -> &[i32] {
        &self.processes
    }
}
