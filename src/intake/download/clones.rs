//! A folder of git clones. The working tree is graded, and the commit at HEAD gives the time.

use super::{Download, Level, commit, plain};
use crate::intake::handin::Untimed;
use crate::intake::origin::Layout;

pub(super) fn read(level: &Level) -> Option<Download> {
    let (clones, rest) = level.sort(|node| node.child(".git"))?;
    // In a plain class some students hand in a repository, and its commits are not their hand-in.
    if clones.len() <= 3 * rest.iter().filter(|node| level.is_work(node)).count() {
        return None;
    }
    let names: Vec<_> = clones.iter().map(|(_, node)| node.name.as_str()).collect();
    let prefix = assignment_prefix(&level.name, &names);
    let mut download = plain::read(level);
    download.origin.layout = Layout::Git;
    for handin in &mut download.handins {
        if let Some(login) = handin.id.strip_prefix(prefix).map(str::to_owned) {
            handin.add_alias(&login);
        }
        handin.untimed = Untimed::Lost;
        let git = handin.parcel.nodes.first().and_then(|clone| clone.child(".git"));
        if let Some(head) = git.and_then(|git| commit::head(&git)) {
            handin.student.attempt = Some(format!("the working tree at {}", head.description));
            handin.student.submitted_at = head.time;
        }
    }
    Some(download)
}

/// What stands before the login in each name, as `hw3-` does in `hw3-submissions/hw3-jdoe`.
fn assignment_prefix<'a>(folder: &'a str, names: &[&'a str]) -> &'a str {
    let is_common = |prefix: &&str| names.iter().all(|name| name.starts_with(prefix));
    let from_folder = folder.strip_suffix("submissions").filter(|slug| slug.ends_with('-'));
    let first = names.first().copied().unwrap_or_default();
    let from_names = first.rmatch_indices('-').map(|(hyphen, _)| &first[..=hyphen]);
    from_folder.into_iter().chain(from_names).find(is_common).unwrap_or_default()
}
