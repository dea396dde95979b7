//! The modes of fairmark's own folders. They must keep the machine's other users out, and
//! yet let in a guest, who owns none of them.

use rustix::fs::Access;
use rustix::process::geteuid;
use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub fn is_root() -> bool {
    geteuid().is_root()
}

/// A folder of this user's that lasts between runs, even for a user with no home.
pub fn machine_cache() -> Option<PathBuf> {
    // Root's own cache folder is closed to guests.
    let caches = if is_root() { Some(PathBuf::from("/var/cache")) } else { dirs::cache_dir() };
    if let Some(caches) = caches {
        let usual = caches.join("fairmark");
        if claim_folder(&usual) {
            return Some(usual);
        }
    }
    let spare = std::env::temp_dir().join(format!("fairmark-cache-{}", geteuid().as_raw()));
    if claim_folder(&spare) { Some(spare) } else { None }
}

/// Makes the folder if need be, and says whether it is ours to write to. Code is run from it, so
/// one that someone else prepared in `/tmp`, or their link to one, will not do.
fn claim_folder(folder: &Path) -> bool {
    if DirBuilder::new().recursive(true).mode(0o755).create(folder).is_err() {
        return false;
    }
    let Ok(metadata) = fs::symlink_metadata(folder) else { return false };
    metadata.uid() == geteuid().as_raw() && rustix::fs::access(folder, Access::WRITE_OK).is_ok()
}

/// Closes a folder to other users. Root's guests may pass through to names they were given.
pub fn seal(folder: &Path) -> io::Result<()> {
    let mode = if is_root() { 0o711 } else { 0o700 };
    fs::set_permissions(folder, Permissions::from_mode(mode))
}

/// Lets anyone read a tree, and run or enter what its owner can, whatever the umask was.
pub fn share(folder: &Path) -> io::Result<()> {
    change_modes(folder, |mode| if mode & 0o100 == 0 { mode | 0o444 } else { mode | 0o555 })
}

pub fn make_writable(folder: &Path) -> io::Result<()> {
    change_modes(folder, |mode| mode | 0o666)
}

/// Landlock cannot police `chmod`, so it is made to do nothing, and a linker's output needs this.
pub fn make_executable(folder: &Path) -> io::Result<()> {
    change_modes(folder, |mode| mode | 0o555)
}

fn change_modes(folder: &Path, new_mode: fn(u32) -> u32) -> io::Result<()> {
    for entry in WalkDir::new(folder) {
        let Ok(entry) = entry else { continue };
        let Ok(metadata) = fs::symlink_metadata(entry.path()) else { continue };
        // `chmod` follows a link, which confined code could have aimed at any of the user's files.
        if metadata.is_symlink() {
            continue;
        }
        let mode = metadata.permissions().mode();
        if new_mode(mode) != mode {
            fs::set_permissions(entry.path(), Permissions::from_mode(new_mode(mode)))?;
        }
    }
    Ok(())
}
