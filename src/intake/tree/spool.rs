//! Scratch space for what has to be unpacked before it can be read. It is a temporary file with no
//! name, so nothing in an archive has a say in where its bytes go.

use crate::intake::failure::IntakeFailure;
use crate::intake::limits::UnpackBudget;
use std::io::{Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tempfile::SpooledTempFile;

/// A spool moves to the disk once it is larger than this.
const IN_MEMORY: usize = 8 << 20;

/// The files of one archive share its storage, and are read from several threads.
pub type SharedStorage<T> = Arc<Mutex<T>>;

pub fn new_spool() -> SpooledTempFile {
    SpooledTempFile::new(IN_MEMORY)
}

pub fn share<T>(storage: T) -> SharedStorage<T> {
    Arc::new(Mutex::new(storage))
}

/// Every reader seeks before it reads, so one that panicked has spoilt nothing.
pub fn lock<T>(shared: &SharedStorage<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Unlike `io::copy`, tells a bad archive from a full disk. Give a budget where the size could not
/// be charged beforehand.
pub fn copy(
    from: &mut dyn Read,
    to: &mut dyn Write,
    mut budget: Option<&mut UnpackBudget>,
) -> Result<u64, IntakeFailure> {
    let mut buffer = [0; 1 << 14];
    let mut total = 0;
    loop {
        let count = from.read(&mut buffer).map_err(IntakeFailure::from_reading)?;
        if count == 0 {
            return Ok(total);
        }
        if let Some(budget) = &mut budget {
            budget.charge_bytes(count as u64)?;
        }
        to.write_all(&buffer[..count]).map_err(IntakeFailure::from_temporary_file)?;
        total += count as u64;
    }
}
