//! A folder of git clones, as GitHub Classroom makes. The working tree is graded, and the commit at
//! HEAD gives the time.
//!
//! A clone is a student's, so it is never opened as a repository, by git or by gix: its config,
//! hooks and alternates could run a program or name any path. A few files are read from `.git`
//! through [`FileNode`], which follows no link and works inside a zip, and gix parses their bytes.

mod head;
mod objects;

use super::plain;
use crate::error::Result;
use crate::intake::FileNode;
use crate::lms::class_folder::ClassFolder;
use crate::lms::download::Download;
use crate::lms::draft::Untimed;
use crate::lms::matching::IdScheme;
use crate::lms::service::Service;

pub const SERVICE: Service = Service {
    key: "git",
    name: "git",
    download_name: "a folder of git clones",
    id_scheme: IdScheme::Lasting,
    read,
    writers: &[],
};

fn read(folder: &ClassFolder) -> Result<Option<Download>> {
    let Some(clones) = folder.match_names(name_if_clone) else { return Ok(None) };
    // In a plain class some students hand in a repository, and its commits are not their hand-in.
    if clones.fitting.len() <= 3 * folder.count_work(&clones.rest) {
        return Ok(None);
    }
    let prefix = assignment_prefix(&folder.name, &clones.fitting);
    let mut download = plain::read(folder);
    for entry in &mut download.entries {
        if let Some(login) = entry.id.strip_prefix(prefix).map(str::to_owned) {
            entry.add_alias(&login);
        }
        entry.untimed = Untimed::Lost;
        if let Some(clone) = entry.files.nodes.first()
            && let Some(git) = clone.child(".git")
            && let Some(head) = head::read(&git)
        {
            entry.student.attempt = Some(format!("the working tree at {}", head.describe()));
            entry.student.submitted_at = objects::commit_time(&git, head.commit);
        }
    }
    Ok(Some(download))
}

fn name_if_clone(node: &FileNode) -> Option<&str> {
    node.child(".git")?;
    Some(&node.name)
}

/// What stands before the login in each name, as `hw3-` does in `hw3-submissions/hw3-jdoe`.
fn assignment_prefix<'a>(folder_name: &'a str, names: &[&'a str]) -> &'a str {
    let mut candidates = Vec::new();
    if let Some(prefix) = folder_name.strip_suffix("submissions")
        && prefix.ends_with('-')
    {
        candidates.push(prefix);
    }
    let first = names.first().copied().unwrap_or_default();
    for (hyphen, _) in first.rmatch_indices('-') {
        candidates.push(&first[..=hyphen]);
    }
    for prefix in candidates {
        if names.iter().all(|name| name.starts_with(prefix)) {
            return prefix;
        }
    }
    ""
}
