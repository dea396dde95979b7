//! Chooses a run's roster: the one given, or else the copy of the one that the folder last had.

use super::folder::Ledger;
use super::history::RosterUse;
use super::succession::{Consent, roster_refusal};
use crate::error::{Error, Result};
use crate::files;
use crate::lms::RosterFile;
use crate::rubric::Rubric;
use std::path::{Path, PathBuf};

pub struct ChosenRoster {
    pub file: Option<RosterFile>,
    /// What the folder is to remember.
    pub used: RosterUse,
    /// Whether the folder's results are known to rest on another roster, or on none.
    pub is_new: bool,
    pub notice: Option<String>,
}

pub fn choose_roster(
    ledger: &Ledger,
    rubric: &Rubric,
    given: Option<&Path>,
    consent: Consent,
) -> Result<ChosenRoster> {
    if let Some(path) = given {
        let file = RosterFile::read(path)?;
        let is_new = ledger.history.roster != RosterUse::Unknown
            && !files::has_content(&ledger.kept_roster(), &file.bytes);
        let used = RosterUse::Used { path: path_to_remember(path, rubric) };
        return Ok(ChosenRoster { file: Some(file), used, is_new, notice: None });
    }
    let mut chosen =
        ChosenRoster { file: None, used: RosterUse::Unused, is_new: false, notice: None };
    if consent.no_roster {
        return Ok(chosen);
    }
    if let RosterUse::Used { path } = &ledger.history.roster {
        let original = path.as_ref().map(|path| rubric_folder(rubric).join(path));
        let file = recall(ledger, original.as_deref())?;
        chosen.notice =
            Some(format!("Used the last run's roster, kept as {}.", file.path.display()));
        chosen.file = Some(file);
        chosen.used = ledger.history.roster.clone();
    }
    if let Some(sha256) = ledger.interrupted.as_ref().and_then(|run| run.roster_sha256.as_ref())
        && chosen.file.as_ref().is_none_or(|file| files::hash(&file.bytes) != *sha256)
    {
        return Err(roster_refusal(ledger, "has an interrupted run, which was given a new roster"));
    }
    Ok(chosen)
}

fn recall(ledger: &Ledger, original: Option<&Path>) -> Result<RosterFile> {
    let Ok(kept) = RosterFile::read(&ledger.kept_roster()) else {
        return Err(roster_refusal(ledger, "was graded with a roster, and has lost its copy"));
    };
    // An edit may be an extension for this assignment, or the partners for the next.
    if let Some(original) = original
        && original.is_file()
        && !RosterFile::read(original).is_ok_and(|now| now.bytes == kept.bytes)
    {
        return Err(Error::usage(format_args!(
            "the roster {0} has changed since {1} was graded with it. Pass --roster {0} to use it \
             as it is now, or --roster {2} to use it as it was",
            original.display(),
            ledger.folder.display(),
            kept.path.display()
        )));
    }
    Ok(kept)
}

/// From the rubric's folder where it lies within it, so that a course can be moved or copied.
fn path_to_remember(roster: &Path, rubric: &Rubric) -> Option<String> {
    let path = roster.canonicalize().ok().filter(|path| path.is_file())?;
    Some(path.strip_prefix(rubric_folder(rubric)).unwrap_or(&path).to_str()?.to_owned())
}

fn rubric_folder(rubric: &Rubric) -> PathBuf {
    let path = rubric.path.canonicalize().unwrap_or_default();
    path.parent().map(Path::to_owned).unwrap_or_default()
}
