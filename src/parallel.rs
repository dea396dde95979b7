//! Shares a list of work among threads. The order in which they finish decides nothing.

use crate::error::{Error, Result};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// What `work` gives for each item, in the items' order. No item is begun after a failure.
/// Each thread has an `S` of its own, which it keeps from item to item.
pub fn map<I: Sync, S: Default, T: Send>(
    items: &[I],
    jobs: NonZeroUsize,
    work: impl Fn(&mut S, &I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let worker = || -> Result<Vec<(usize, T)>> {
        let (mut kept, mut done) = (S::default(), Vec::new());
        loop {
            let position = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(position) else { return Ok(done) };
            let made = work(&mut kept, item).inspect_err(|_| next.store(items.len(), Relaxed))?;
            done.push((position, made));
        }
    };
    let mut done = Vec::with_capacity(items.len());
    thread::scope(|scope| -> Result<()> {
        let workers: Vec<_> =
            (0..jobs.get().min(items.len())).map(|_| scope.spawn(worker)).collect();
        for worker in workers {
            done.extend(worker.join().map_err(|_| Error::fault("a worker stopped unexpectedly"))??);
        }
        Ok(())
    })?;
    done.sort_by_key(|(position, _)| *position);
    Ok(done.into_iter().map(|(_, made)| made).collect())
}
