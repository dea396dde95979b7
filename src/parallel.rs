//! Shares a list of work among threads. Results come back in the list's order, so that no caller
//! can let the number of jobs, or which finished first, reach its output.

use crate::error::{Error, Result};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// How many threads can work at once: one, where the system does not say.
pub fn cores() -> NonZeroUsize {
    // Asked once, since a worker may later keep to one core for its sandbox's sake.
    static CORES: LazyLock<NonZeroUsize> =
        LazyLock::new(|| thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
    *CORES
}

/// What `work` gives for each item, in the items' order. No item is begun after a failure.
/// Each thread has an `S` of its own, which it keeps from item to item.
pub fn map<I: Sync, S: Default, T: Send>(
    items: &[I],
    jobs: NonZeroUsize,
    work: impl Fn(&mut S, &I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next_position = AtomicUsize::new(0);
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for _ in 0..jobs.get().min(items.len()) {
            workers.push(scope.spawn(|| take_items(items, &next_position, &work)));
        }
        let mut by_position = BTreeMap::new();
        for worker in workers {
            let Ok(results) = worker.join() else {
                return Err(Error::fault("a worker stopped unexpectedly"));
            };
            by_position.extend(results?);
        }
        Ok(by_position.into_values().collect())
    })
}

/// One thread's share: whichever item is next, until none is left. The keys are their positions.
fn take_items<I, S: Default, T>(
    items: &[I],
    next_position: &AtomicUsize,
    work: impl Fn(&mut S, &I) -> Result<T>,
) -> Result<BTreeMap<usize, T>> {
    let mut state = S::default();
    let mut results = BTreeMap::new();
    loop {
        let position = next_position.fetch_add(1, Relaxed);
        let Some(item) = items.get(position) else { return Ok(results) };
        match work(&mut state, item) {
            Ok(result) => results.insert(position, result),
            Err(error) => {
                // The other threads then find nothing left.
                next_position.store(items.len(), Relaxed);
                return Err(error);
            }
        };
    }
}
