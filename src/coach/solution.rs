//! A solution of the instructor's, kept built and running so that any thread can question it.

use crate::files;
use crate::intake::Submission;
use crate::run::{Cache, Engine, Runner};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Where observations are kept between runs.
pub struct CacheFolder {
    pub path: PathBuf,
    /// Whether to read what is there, or only to replace it.
    pub reuses: bool,
}

pub struct RunningSolution {
    runner: Mutex<Runner>,
    cache_file: Option<PathBuf>,
}

impl RunningSolution {
    pub fn new(engine: &Arc<Engine>, solution: &Submission, folder: Option<&CacheFolder>) -> Self {
        let name =
            format!("coach-{}", files::hash_parts(solution.files.iter().map(|file| &file.bytes)));
        let cache = match folder {
            Some(folder) if folder.reuses => Cache::load(&folder.path.join(&name)),
            _ => Cache::default(),
        };
        Self {
            runner: Mutex::new(Runner::new(engine, solution, cache)),
            cache_file: folder.map(|folder| folder.path.join(name)),
        }
    }

    /// Waits until no other thread is using it.
    pub fn runner(&self) -> MutexGuard<'_, Runner> {
        self.runner.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for RunningSolution {
    fn drop(&mut self) {
        if let Some(file) = &self.cache_file {
            // Failing to save costs the next run some time, and nothing else.
            let _ = self.runner().cache_mut().save(file);
        }
    }
}
