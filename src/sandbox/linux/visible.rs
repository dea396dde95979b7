//! Which paths a confined process may read. Bubblewrap and Landlock share this one list, so that a
//! program sees the same files under both.

use crate::sandbox::launch::Launch;
use crate::sandbox::policy::SandboxPolicy;
use std::fs;
use std::path::{Path, PathBuf};

/// Most systems make these links into `/usr`.
pub const TOP_LEVEL: [&str; 5] = ["/bin", "/sbin", "/lib", "/lib32", "/lib64"];
/// Of `/etc`, only the links through which Debian names `cc` and the like, and the loader's index.
const SYSTEM: [&str; 3] = ["/usr", "/etc/alternatives", "/etc/ld.so.cache"];

pub fn readable(policy: &SandboxPolicy, launch: &Launch) -> Vec<PathBuf> {
    let mut wanted = launch.paths_to_read();
    wanted.extend(SYSTEM.map(Path::new));
    wanted.extend(TOP_LEVEL.map(Path::new));
    // A program's bare name is looked up in `PATH`, among the system's folders.
    wanted.retain(|path| path.is_absolute() && path.exists() && !is_behind_top_level_link(path));
    // Sorting puts each folder just before what it holds, which needs no entry of its own.
    wanted.sort();
    wanted.dedup_by(|inner, outer| inner.starts_with(outer));

    let mut readable = Vec::new();
    for path in wanted {
        readable.extend(without_secrets(path, &policy.secrets));
    }
    readable
}

/// Where `/bin` is a link, `/bin/true` is already readable as part of `/usr`. Mounting it would
/// make `/bin` a folder, in the link's place.
fn is_behind_top_level_link(path: &Path) -> bool {
    TOP_LEVEL.iter().any(|top| path.starts_with(top) && Path::new(top).is_symlink())
}

/// `path` itself, or where a secret lies inside it, everything around that secret. Landlock can
/// only allow, so it has no way to say "this folder, except that".
fn without_secrets(path: &Path, secrets: &[PathBuf]) -> Vec<PathBuf> {
    let holds_a_secret = secrets.iter().any(|secret| secret != path && secret.starts_with(path));
    if !holds_a_secret {
        return vec![path.to_owned()];
    }
    let Ok(entries) = fs::read_dir(path) else { return Vec::new() };
    let mut around = Vec::new();
    for entry in entries.flatten() {
        let child = entry.path();
        // By its real path, since a link to the secret would be mounted as the secret.
        let Ok(real_path) = child.canonicalize() else { continue };
        if !secrets.contains(&real_path) {
            around.extend(without_secrets(&child, secrets));
        }
    }
    around
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_inside_a_readable_folder_is_carved_out() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["bin", "src/course", "src/headers"] {
            fs::create_dir_all(root.join(name)).unwrap();
        }
        let mut kept = without_secrets(&root, &[root.join("src/course")]);
        kept.sort();
        assert_eq!(kept, [root.join("bin"), root.join("src/headers")]);
    }
}
