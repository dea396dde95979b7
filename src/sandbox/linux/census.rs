//! Counts a sandbox's processes after every case, on a machine that may have thousands of others.
//! The kernel gives out ids in order, so it is enough to look at those given out since the last count.

use super::{child, procfs};
use std::time::{Duration, Instant};

/// Beyond this many new ids, listing the whole machine is as quick.
const MOST_NEW_TASKS: i32 = 500;
/// Ids start again from the bottom when they run out, but cannot go all the way round in this time.
const RECENT: Duration = Duration::from_millis(100);

pub struct ProcessCensus {
    session: i32,
    processes: Vec<i32>,
    /// When they were counted, and the machine's newest task just before that.
    taken: Option<(Instant, i32)>,
}

impl ProcessCensus {
    /// For a session whose first process has just started.
    pub fn new(session: i32) -> Self {
        Self { session, processes: vec![session], taken: Some((Instant::now(), session)) }
    }

    /// For use between cases. A process that is still being made could be missed for good.
    pub fn count(&mut self, expected: usize) -> usize {
        let now = procfs::newest_task().map(|newest| (Instant::now(), newest));
        let is_member = |id: &i32| child::session_of(*id) == self.session;
        if let Some(((at, before), (_, newest))) = self.taken.zip(now)
            && at.elapsed() < RECENT
            && (0..MOST_NEW_TASKS).contains(&(newest - before))
        {
            let new_tasks = (before + 1..=newest).filter(is_member);
            let new: Vec<i32> = new_tasks.filter(|id| child::is_process(*id)).collect();
            if !new.is_empty() || self.processes.len() > expected {
                // One that started during the last listing may have been in it.
                self.processes.retain(|id| !new.contains(id) && is_member(id));
                self.processes.extend(new);
            }
        } else {
            self.processes = procfs::processes_in(self.session);
        }
        self.taken = now;
        self.processes.len()
    }

    /// Those that were last counted.
    pub fn processes(&self) -> &[i32] {
        &self.processes
    }
}
