//! Lets root run student code as a user who owns nothing, and lets that user reach its own files.
//!
//! The kernel's limit on processes never binds root, and counts for each user id, so each sandbox
//! gets an id of its own.

use super::super::{Launch, Sandbox};
use rustix::fs::Mode;
use std::fs::{self, Permissions};
use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

const NOBODY: u32 = 65534;
/// Above the ranges that systemd and container tools hand out.
const FIRST_GUEST: u32 = 0x7000_0000;

#[derive(Clone, Copy)]
pub struct Guest {
    pub id: u32,
    pub is_sole_user: bool,
}

impl Guest {
    pub fn next() -> Self {
        static STARTED: AtomicU32 = AtomicU32::new(0);
        static HAS_ALL_IDS: LazyLock<bool> = LazyLock::new(|| {
            fs::read_to_string("/proc/self/uid_map").is_ok_and(|map| map.contains("4294967295"))
        });
        if !*HAS_ALL_IDS {
            return Self { id: NOBODY, is_sole_user: false };
        }
        // Runs side by side start far apart.
        let offset = std::process::id().wrapping_mul(0x9e37_79b1);
        let offset = offset.wrapping_add(STARTED.fetch_add(1, Ordering::Relaxed));
        Self { id: FIRST_GUEST + offset % 0x0f00_0000, is_sole_user: true }
    }
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// A folder of this user's that lasts between runs, even for a user with no home.
pub fn machine_cache() -> Option<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    // Root's own cache folder is closed to guests.
    let usual = if is_root() { Some("/var/cache".into()) } else { dirs::cache_dir() };
    let spare = std::env::temp_dir().join(format!("fairmark-cache-{user}"));
    // Code is run from here, so a folder that someone else prepared will not do.
    let is_ours = |folder: &PathBuf| {
        fs::DirBuilder::new().recursive(true).mode(0o755).create(folder).is_ok()
            && fs::symlink_metadata(folder).is_ok_and(|found| found.uid() == user)
            && rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
    };
    usual.map(|folder| folder.join("fairmark")).into_iter().chain([spare]).find(is_ours)
}

/// A pipe that a guest can open again as `/dev/stdin` or `/dev/stdout`.
pub fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    let _ = rustix::fs::fchmod(&reader, Mode::from_raw_mode(0o666));
    Ok((reader, writer))
}

/// Closes a folder to other users. Root's guests may pass through to names they were given.
pub fn seal(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(if is_root() { 0o711 } else { 0o700 }))
}

/// Lets anyone read a tree, whatever the umask was.
pub fn share(folder: &Path) -> io::Result<()> {
    add_modes(folder, |mode| if mode & 0o100 == 0 { 0o444 } else { 0o555 })
}

/// Landlock cannot police `chmod`, so it is made to do nothing, and a linker's output needs this.
pub fn make_executable(folder: &Path) -> io::Result<()> {
    add_modes(folder, |_| 0o555)
}

fn add_modes(folder: &Path, wanted: impl Fn(u32) -> u32) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        let Ok(metadata) = fs::symlink_metadata(entry.path()) else { continue };
        let mode = metadata.permissions().mode();
        if !metadata.is_symlink() && mode | wanted(mode) != mode {
            fs::set_permissions(entry.path(), Permissions::from_mode(mode | wanted(mode)))?;
        }
    }
    Ok(())
}

pub fn admit_guest(sandbox: &Sandbox, launch: &Launch, scratch: Option<&Path>) -> io::Result<()> {
    let writable = || launch.output_folder.as_deref().into_iter().chain(scratch);
    let readable = launch.readable.iter().chain([&launch.program]).map(PathBuf::as_path);
    for path in readable.chain(writable()) {
        if let Some(own) = path.ancestors().find(|above| above.parent() == Some(sandbox.root())) {
            share(own)?;
        }
    }
    writable().try_for_each(|folder| add_modes(folder, |_| 0o666))
}

/// Whether a user who owns nothing can walk to everything that the launch needs.
pub fn guests_reach(sandbox: &Sandbox, launch: &Launch) -> bool {
    let is_open = |folder: &Path| {
        fs::metadata(folder).map_or(true, |metadata| metadata.permissions().mode() & 0o001 != 0)
    };
    let outside = launch
        .readable
        .iter()
        .chain([&launch.program])
        .filter(|path| !path.starts_with(sandbox.root()));
    let paths = outside.map(PathBuf::as_path).chain([sandbox.root()]);
    paths.flat_map(|path| path.ancestors().skip(1)).all(is_open)
}
