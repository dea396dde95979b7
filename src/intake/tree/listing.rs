//! Arranges an archive's flat list of paths into folders that nothing can climb out of. Every
//! kind of archive comes through here, so the paths are checked in one place.

use super::member::ArchiveMember;
use super::node::{Barred, FileNode};
use crate::intake::failure::IntakeFailure;
use crate::intake::limits::{FOLDER_DEPTH, UnpackBudget};
use crate::intake::names::{path_parts, printable};
use std::collections::BTreeMap;

/// What an archive says lies at a path.
pub enum ListedItem {
    Folder,
    File(ArchiveMember),
    Barred(Barred),
}

#[derive(Default)]
pub struct ArchiveListing {
    folders: BTreeMap<String, ArchiveListing>,
    files: Vec<FileNode>,
}

impl ArchiveListing {
    pub fn add(
        &mut self,
        path: &str,
        item: ListedItem,
        budget: &mut UnpackBudget,
    ) -> Result<(), IntakeFailure> {
        let parts: Vec<_> = path_parts(path).collect();
        let Some((name, parents)) = parts.split_last() else { return Ok(()) };
        if is_absolute(path) {
            self.files.push(FileNode::new_barred(path, Barred::ClimbsOut));
            return Ok(());
        }
        if let Some(climb) = parts.iter().position(|&part| part == "..") {
            return self.bar(&parts, climb.min(FOLDER_DEPTH), Barred::ClimbsOut, budget);
        }
        if parts.len() > FOLDER_DEPTH {
            return self.bar(&parts, FOLDER_DEPTH, Barred::TooDeep, budget);
        }
        let file = match item {
            ListedItem::Folder => {
                self.folder_at(&parts, budget)?;
                return Ok(());
            }
            ListedItem::File(member) => FileNode::new_member(name, member),
            ListedItem::Barred(why) => FileNode::new_barred(name, why),
        };
        self.folder_at(parents, budget)?.files.push(file);
        Ok(())
    }

    /// A bad path stays in the folder where it went wrong. So in a class's zip, `ann/../bob/x.py`
    /// stops Ann's submission and leaves Bob's alone.
    fn bar(
        &mut self,
        parts: &[&str],
        sound_parts: usize,
        why: Barred,
        budget: &mut UnpackBudget,
    ) -> Result<(), IntakeFailure> {
        let (parents, rest) = parts.split_at(sound_parts);
        self.folder_at(parents, budget)?.files.push(FileNode::new_barred(&rest.join("/"), why));
        Ok(())
    }

    /// Makes the folders that are not there yet, which count as entries though none was listed.
    fn folder_at(
        &mut self,
        parts: &[&str],
        budget: &mut UnpackBudget,
    ) -> Result<&mut Self, IntakeFailure> {
        let mut folder = self;
        for part in parts {
            let name = printable(part);
            if !folder.folders.contains_key(&name) {
                budget.charge_entries(1)?;
            }
            folder = folder.folders.entry(name).or_default();
        }
        Ok(folder)
    }

    pub fn into_folder(self, name: String) -> FileNode {
        let folders = self.folders.into_iter().map(|(name, folder)| folder.into_folder(name));
        FileNode::new_folder(name, folders.chain(self.files).collect())
    }
}

/// On any system, whichever this one is.
fn is_absolute(path: &str) -> bool {
    let has_drive = matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]);
    has_drive || path.starts_with(['/', '\\'])
}
