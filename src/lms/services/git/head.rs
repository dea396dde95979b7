//! Finds which commit a clone has checked out, from its loose or packed references.

use crate::intake::{FileNode, MEGABYTE, printable};
use crate::text;
use gix_hash::ObjectId;
use gix_ref::{FullName, Target};

/// The clone's config says which it uses, and is never read. An id's length shows it as well.
const HASH_KINDS: [gix_hash::Kind; 2] = [gix_hash::Kind::Sha1, gix_hash::Kind::Sha256];

pub struct CloneHead {
    pub commit: ObjectId,
    /// `None` if HEAD is detached.
    branch: Option<String>,
}

impl CloneHead {
    /// Such as "commit 1a2b3c4 on main".
    pub fn describe(&self) -> String {
        let commit = self.commit.to_hex_with_len(7);
        match &self.branch {
            Some(branch) => format!("commit {commit} on {branch}"),
            None => format!("commit {commit}"),
        }
    }
}

/// `git` is the `.git` folder. A clone with no commits, or a damaged one, gives `None`.
pub fn read(git: &FileNode) -> Option<CloneHead> {
    let name = match loose_reference(git, &FullName::try_from("HEAD").ok()?)? {
        Target::Object(commit) => return Some(CloneHead { commit, branch: None }),
        Target::Symbolic(name) => name,
    };
    // A loose reference is newer than a packed one of the same name.
    let commit = match loose_reference(git, &name) {
        Some(Target::Object(commit)) => commit,
        Some(Target::Symbolic(_)) => return None,
        None => packed_reference(git, &name)?,
    };
    let branch = printable(path_of(&name).trim_start_matches("refs/heads/"));
    Some(CloneHead { commit, branch: Some(branch) })
}

fn path_of(name: &FullName) -> String {
    text::decode(name.as_bstr()).text
}

fn loose_reference(git: &FileNode, name: &FullName) -> Option<Target> {
    let content = git.child(&path_of(name))?.read(MEGABYTE).ok()?;
    for kind in HASH_KINDS {
        if let Ok(reference) =
            gix_ref::file::loose::Reference::try_from_path(name.clone(), &content, kind)
        {
            return Some(reference.target);
        }
    }
    None
}

fn packed_reference(git: &FileNode, name: &FullName) -> Option<ObjectId> {
    let content = git.child("packed-refs")?.read(MEGABYTE).ok()?;
    for kind in HASH_KINDS {
        let Ok(references) = gix_ref::packed::Iter::new(&content, kind) else { continue };
        if let Some(reference) = references.flatten().find(|found| found.name == name.as_ref()) {
            return Some(reference.target());
        }
    }
    None
}
