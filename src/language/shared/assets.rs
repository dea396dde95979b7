//! Things that take a while to make and are the same for every submission, such as a compiled
//! driver. They are kept in the machine's cache folder, and hold nothing of any student's.

use crate::error::{Context, Error, Result};
use crate::{files, sandbox};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const NO_CACHE: &str = "set FAIRMARK_CACHE to a folder where compiled drivers can be kept";

/// A folder that `fill` has completed. `key` must cover everything that its content depends on.
pub fn prepare(
    name: &str,
    key: &[&str],
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let folder = cache_folder()?.join(format!("{name}-{}", &files::hash_parts(key)[..16]));
    if is_complete(&folder) {
        return Ok(folder);
    }
    let doing = format!("cannot prepare {}", folder.display());
    let lock = File::create(folder.with_extension("lock")).or_fault(&doing)?;
    lock.lock().or_fault(&doing)?;
    // Another process may have filled it while this one waited for the lock.
    if is_complete(&folder) {
        return Ok(folder);
    }
    if folder.exists() {
        fs::remove_dir_all(&folder).or_fault(&doing)?;
    }
    fs::create_dir(&folder).or_fault(&doing)?;
    fill(&folder)?;
    sandbox::share(&folder).or_fault(&doing)?;
    files::save(&folder.with_extension("done"), inventory(&folder))?;
    Ok(folder)
}

/// Cache cleaners delete files one at a time, so a mark alone would not do.
fn is_complete(folder: &Path) -> bool {
    fs::read_to_string(folder.with_extension("done")).is_ok_and(|noted| noted == inventory(folder))
}

/// The size and path of everything in the folder, a line for each.
fn inventory(folder: &Path) -> String {
    let mut lines = String::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
        let size = match entry.metadata() {
            Ok(details) if details.is_file() => details.len(),
            _ => 0,
        };
        lines += &format!("{size} {}\n", entry.path().display());
    }
    lines
}

fn cache_folder() -> Result<PathBuf> {
    let chosen = std::env::var_os("FAIRMARK_CACHE").map(PathBuf::from);
    let Some(folder) = chosen.or_else(sandbox::machine_cache) else {
        return Err(Error::usage(format_args!("{NO_CACHE}: this user has no cache folder")));
    };
    let doing = format!("{NO_CACHE}: {}", folder.display());
    fs::create_dir_all(&folder).or_usage(&doing)?;
    std::path::absolute(&folder).or_usage(&doing)
}
