//! Which paths a confined process may read.

use super::super::{Launch, Sandbox};
use std::fs;
use std::path::{Path, PathBuf};

/// Most systems make these links into `/usr`.
pub const TOP_LEVEL: [&str; 5] = ["/bin", "/sbin", "/lib", "/lib32", "/lib64"];
const SYSTEM: [&str; 3] = ["/usr", "/etc/alternatives", "/etc/ld.so.cache"];

pub fn readable(sandbox: &Sandbox, launch: &Launch) -> Vec<PathBuf> {
    let system = SYSTEM.iter().chain(TOP_LEVEL.iter().filter(|path| !Path::new(path).is_symlink()));
    let own = launch.readable.iter().chain([&launch.program]).filter(|path| path.is_absolute());
    let mut wanted: Vec<PathBuf> = system.map(PathBuf::from).chain(own.cloned()).collect();
    wanted.retain(|path| path.exists());
    wanted.retain(|path| {
        !TOP_LEVEL.iter().any(|top| path.starts_with(top) && Path::new(top).is_symlink())
    });
    wanted.sort();
    wanted.dedup_by(|inner, outer| inner.starts_with(outer));
    wanted.iter().flat_map(|path| without_secrets(path, &sandbox.secrets)).collect()
}

/// `path` itself, or where a secret lies inside it, everything around that secret.
fn without_secrets(path: &Path, secrets: &[PathBuf]) -> Vec<PathBuf> {
    if !secrets.iter().any(|secret| secret != path && secret.starts_with(path)) {
        return vec![path.to_owned()];
    }
    let children = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    children
        .filter(|child| child.canonicalize().is_ok_and(|real| !secrets.contains(&real)))
        .flat_map(|child| without_secrets(&child, secrets))
        .collect()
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
