//! Things that take a while to make and are the same for every submission, such as a compiled
//! driver. They are kept in the machine's cache folder, and hold nothing of any student's.

use crate::error::{Context, Result};
use crate::{files, sandbox};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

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
    if !is_complete(&folder) {
        if folder.exists() {
            fs::remove_dir_all(&folder).or_fault(&doing)?;
        }
        fs::create_dir(&folder).or_fault(&doing)?;
        fill(&folder)?;
        sandbox::share(&folder).or_fault(&doing)?;
        files::save(&folder.with_extension("done"), inventory(&folder))?;
    }
    Ok(folder)
}

/// Cache cleaners delete files one at a time, so a mark alone would not do.
fn is_complete(folder: &Path) -> bool {
    fs::read_to_string(folder.with_extension("done")).is_ok_and(|noted| noted == inventory(folder))
}

fn inventory(folder: &Path) -> String {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let line = |entry: walkdir::DirEntry| {
        let size =
            entry.metadata().ok().filter(|found| found.is_file()).map_or(0, |file| file.len());
        format!("{size} {}\n", entry.path().display())
    };
    entries.map(line).collect()
}

fn cache_folder() -> Result<PathBuf> {
    let chosen = std::env::var_os("FAIRMARK_CACHE").map(PathBuf::from);
    let folder = chosen.or_else(sandbox::machine_cache);
    let folder = folder.ok_or("this user has no cache folder".to_owned()).and_then(|folder| {
        let made = fs::create_dir_all(&folder).and_then(|()| std::path::absolute(&folder));
        made.map_err(|cause| format!("{}: {cause}", folder.display()))
    });
    folder.or_usage("set FAIRMARK_CACHE to a folder where compiled drivers can be kept")
}
