//! What all of the desk's requests share.

use super::guard::DeskKeys;
use super::names::HandleBook;
use crate::error::Result;
use crate::marking::MarkingSession;
use crate::sandbox::Confinement;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct DeskSettings {
    pub folder: PathBuf,
    /// 0 is any that is free.
    pub port: u16,
    /// What each page starts with. Its marker can change them.
    pub author: String,
    pub section: Option<String>,
    pub share: Option<String>,
    /// No page can then show them.
    pub hides_names: bool,
    /// For running mended copies, which is all that needs the rubric.
    pub rubric: Result<PathBuf>,
    pub confinement: Option<Confinement>,
}

pub struct Desk {
    pub settings: DeskSettings,
    pub keys: DeskKeys,
    pub session: Mutex<MarkingSession>,
    pub handles: Mutex<HandleBook>,
    /// Held while a mended copy runs, so that they take turns.
    pub running: Mutex<()>,
    /// Why `results.json` and the pages could not be brought up to date.
    pub trouble: Mutex<Option<String>>,
}

impl Desk {
    pub fn open(settings: DeskSettings) -> Result<Self> {
        Ok(Self {
            session: Mutex::new(MarkingSession::open(&settings.folder)?),
            keys: DeskKeys::new()?,
            settings,
            handles: Mutex::default(),
            running: Mutex::default(),
            trouble: Mutex::default(),
        })
    }
}

/// What is on disk is the truth, so one failed request need not stop the next.
pub fn hold<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
