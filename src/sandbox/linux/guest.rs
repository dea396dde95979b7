//! Lets root run student code as a guest: a user id that owns nothing and has no account.
//!
//! The kernel's limit on processes never binds root, and counts for each user id, so each sandbox
//! gets an id of its own. Since a guest owns nothing, its own files have to be opened to it.

use super::permissions;
use crate::sandbox::launch::Launch;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{fs, io};

const NOBODY: u32 = 65534;
/// Above the ranges that systemd and container tools hand out.
const FIRST_GUEST: u32 = 0x7000_0000;
/// The last id is still below 2^31, which some tools read as negative.
const GUEST_COUNT: u32 = 0x0f00_0000;
/// 2^32 over the golden ratio. Multiplying by it sends neighbouring numbers far apart.
const SCATTER: u32 = 0x9e37_79b1;

#[derive(Clone, Copy)]
pub struct GuestUser {
    pub id: u32,
    /// Whether nothing else runs under this id, so that a limit on the user is one on the sandbox.
    pub is_sole_user: bool,
}

impl GuestUser {
    pub fn next() -> Self {
        static STARTED: AtomicU32 = AtomicU32::new(0);
        static HAS_ALL_IDS: LazyLock<bool> = LazyLock::new(has_all_ids);
        if !*HAS_ALL_IDS {
            return Self { id: NOBODY, is_sole_user: false };
        }
        // Runs side by side start far apart.
        let start = std::process::id().wrapping_mul(SCATTER);
        let offset = start.wrapping_add(STARTED.fetch_add(1, Ordering::Relaxed));
        Self { id: FIRST_GUEST + offset % GUEST_COUNT, is_sole_user: true }
    }
}

/// A rootless container has only some 65,536 ids. Outside one, the map is `0 0 4294967295`.
fn has_all_ids() -> bool {
    fs::read_to_string("/proc/self/uid_map").is_ok_and(|map| map.contains("4294967295"))
}

/// Opens to a guest the temporary folders that the launch uses. What it reads elsewhere is the
/// user's own, and keeps its mode.
pub fn admit(workspace: &Path, launch: &Launch, writable: &[PathBuf]) -> io::Result<()> {
    let mut used = launch.paths_to_read();
    used.extend(writable.iter().map(PathBuf::as_path));
    for path in used {
        if let Some(folder) = temporary_folder_of(path, workspace) {
            permissions::share(folder)?;
        }
    }
    for folder in writable {
        permissions::make_writable(folder)?;
    }
    Ok(())
}

/// The folder directly inside the workspace that holds `path`.
fn temporary_folder_of<'a>(path: &'a Path, workspace: &Path) -> Option<&'a Path> {
    path.ancestors().find(|folder| folder.parent() == Some(workspace))
}

/// Whether a guest can walk to all these. It cannot to a toolchain in `/root`.
pub fn can_reach<'a>(workspace: &Path, paths: impl IntoIterator<Item = &'a Path>) -> bool {
    for path in paths {
        // `admit` opens the way to what is inside the workspace.
        if !path.starts_with(workspace) && !anyone_can_walk_to(path) {
            return false;
        }
    }
    anyone_can_walk_to(workspace)
}

fn anyone_can_walk_to(path: &Path) -> bool {
    // A link may lead into a closed folder.
    let real_path = path.canonicalize().ok().filter(|real_path| real_path != path);
    let ways = [Some(path), real_path.as_deref()].into_iter().flatten();
    for folder in ways.flat_map(|way| way.ancestors().skip(1)) {
        // A launch may list a path that does not exist, which is no obstacle.
        let Ok(metadata) = fs::metadata(folder) else { continue };
        if metadata.permissions().mode() & 0o001 == 0 {
            return false;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs::Permissions;
    use std::os::unix::fs::symlink;

    #[test]
    fn a_link_into_a_closed_folder_cannot_be_reached() {
        let root = tempfile::tempdir_in("/tmp").unwrap();
        let [workspace, home, link] = ["run", "home", "jdk"].map(|name| root.path().join(name));
        fs::create_dir_all(home.join("jdk")).unwrap();
        symlink(home.join("jdk"), &link).unwrap();
        let set_mode =
            |path, mode| fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
        set_mode(root.path(), 0o755);

        set_mode(&home, 0o711);
        assert!(can_reach(&workspace, [link.as_path()]));
        set_mode(&home, 0o700);
        assert!(!can_reach(&workspace, [link.as_path()]));
    }
}
