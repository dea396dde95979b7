//! Goes through a submission's tree up to three times: once for everything but clutter, and then
//! through the clutter for source that a student saved there.

use super::findings::GatheredFiles;
use crate::file_name::FileName;
use crate::intake::clutter::{self, Clutter};
use crate::intake::failure::IntakeFailure;
use crate::intake::limits::{
    ARCHIVE_DEPTH, FOLDER_DEPTH, KEPT_BYTES, KEPT_FILES, MEDIA_BYTES, MEGABYTE, UnpackBudget,
};
use crate::intake::submission::{SubmittedFile, UngradedFile};
use crate::intake::tree::{self, Barred, FileNode};
use crate::intake::{file_kinds, names};
use std::collections::HashSet;

pub fn search(nodes: &[FileNode]) -> Result<GatheredFiles, IntakeFailure> {
    let mut walk = TreeWalk {
        pass: SearchPass::Everything,
        budget: UnpackBudget::for_submission(),
        kept_bytes: 0,
        set_aside: Vec::new(),
        names_outside_clutter: HashSet::new(),
        found: GatheredFiles::default(),
    };
    let top = TreePosition::default();
    match nodes {
        [sole] if sole.is_folder() => walk.folder(sole, &top)?,
        [sole] if file_kinds::is_archive(&sole.name) => walk.archive(sole, &top)?,
        _ => walk.siblings(nodes, &top)?,
    }
    for file in &walk.found.files {
        walk.names_outside_clutter.insert(FileName::new(&file.path).name().to_owned());
    }
    walk.look_again(SearchPass::StraySource, Clutter::Build)?;
    if !walk.found.files.iter().any(|file| file_kinds::is_source(&file.path)) {
        walk.look_again(SearchPass::LastResort, Clutter::Tooling)?;
    }
    Ok(walk.found)
}

/// Each pass looks into what the one before it left out.
#[derive(Debug, Clone, Copy, PartialEq)]
enum SearchPass {
    Everything,
    /// Source in build folders that has no namesake outside them.
    StraySource,
    /// Any source at all, there being none so far.
    LastResort,
}

#[derive(Clone, Default)]
struct TreePosition {
    /// Empty at the top.
    path: String,
    folder_depth: usize,
    archive_depth: usize,
}

impl TreePosition {
    fn enter(&self, name: &str) -> Self {
        Self { path: names::join(&self.path, name), folder_depth: self.folder_depth + 1, ..*self }
    }

    fn path_or<'a>(&'a self, at_the_top: &'a str) -> &'a str {
        if self.path.is_empty() { at_the_top } else { &self.path }
    }
}

/// Clutter that a later pass may search.
struct SetAside {
    kind: Clutter,
    node: FileNode,
    position: TreePosition,
}

struct TreeWalk {
    pass: SearchPass,
    budget: UnpackBudget,
    kept_bytes: u64,
    set_aside: Vec<SetAside>,
    names_outside_clutter: HashSet<String>,
    found: GatheredFiles,
}

impl TreeWalk {
    fn look_again(&mut self, pass: SearchPass, within: Clutter) -> Result<(), IntakeFailure> {
        self.pass = pass;
        let chosen: Vec<_> = self.set_aside.extract_if(.., |aside| aside.kind == within).collect();
        for SetAside { node, position, .. } in chosen {
            let is_jar = FileName::new(&node.name).extension() == "jar";
            if node.is_folder() {
                self.folder(&node, &position)?;
            } else if is_jar || file_kinds::is_archive(&node.name) {
                self.archive(&node, &position)?;
            }
        }
        Ok(())
    }

    fn folder(&mut self, node: &FileNode, at: &TreePosition) -> Result<(), IntakeFailure> {
        let name = at.path_or("the folder");
        if at.folder_depth > FOLDER_DEPTH {
            return Err(IntakeFailure::Refused(format!("{name} {}", Barred::TooDeep.reason())));
        }
        let children = node.children().map_err(|failure| failure.about(name))?;
        // An archive's entries were charged when it was listed.
        if at.archive_depth == 0 {
            self.budget.charge_entries(children.len()).map_err(|failure| failure.about(name))?;
        }
        self.siblings(&children, at)
    }

    fn siblings(&mut self, nodes: &[FileNode], parent: &TreePosition) -> Result<(), IntakeFailure> {
        let in_virtualenv = clutter::is_virtualenv(FileName::new(&parent.path).name(), nodes);
        for node in nodes {
            // This comes before clutter is passed over, so `.git/../../x` is refused too.
            if let Some(path) = node.climbing_path() {
                return Err(IntakeFailure::Refused(format!(
                    "{path} {}",
                    Barred::ClimbsOut.reason()
                )));
            }
            let at = parent.enter(&node.name);
            let clutter = if in_virtualenv && clutter::is_virtualenv_part(&node.name) {
                Some(Clutter::Tooling)
            } else {
                self.clutter_kind(node, parent)
            };
            let opens_tooling = self.pass == SearchPass::LastResort && node.is_folder();
            match clutter {
                Some(Clutter::Tooling) if opens_tooling => self.folder(node, &at)?,
                Some(kind) => self.leave_out(kind, node, at),
                None if node.is_folder() => self.folder(node, &at)?,
                None if self.pass == SearchPass::Everything => self.file(node, &at)?,
                None => self.rescue(node, at)?,
            }
        }
        Ok(())
    }

    fn clutter_kind(&self, node: &FileNode, parent: &TreePosition) -> Option<Clutter> {
        let kind = clutter::clutter_kind(node)?;
        // `src/bin` holds a Rust project's programs, and a Java package may be called `build`.
        let in_source_tree = names::path_parts(&parent.path).any(|part| part == "src");
        if kind == Clutter::Build && (in_source_tree || self.pass != SearchPass::Everything) {
            return None;
        }
        Some(kind)
    }

    fn leave_out(&mut self, kind: Clutter, node: &FileNode, position: TreePosition) {
        // What a later pass meets lies within something that is listed already.
        if self.pass == SearchPass::Everything {
            let slash = if node.is_folder() { "/" } else { "" };
            self.found.left_out.push(format!("{}{slash}", position.path));
        }
        match kind {
            Clutter::Junk => {}
            Clutter::Compiled => {
                self.note_ungraded(node, &position);
                self.found.not_source.push(position.path);
            }
            Clutter::Build | Clutter::Tooling => {
                self.set_aside.push(SetAside { kind, node: node.clone(), position });
            }
        }
    }

    /// Keeps a file that lies among clutter, if it is source and no copy of one that was kept.
    fn rescue(&mut self, node: &FileNode, at: TreePosition) -> Result<(), IntakeFailure> {
        let has_namesake = self.names_outside_clutter.contains(&node.name);
        if file_kinds::is_archive(&node.name) {
            self.leave_out(Clutter::Tooling, node, at);
        } else if file_kinds::is_source(&node.name) && !has_namesake {
            self.file(node, &at)?;
            self.found.rescued.push(at.path);
        } else if self.pass == SearchPass::StraySource {
            self.found.not_source.push(at.path);
        }
        Ok(())
    }

    fn file(&mut self, node: &FileNode, at: &TreePosition) -> Result<(), IntakeFailure> {
        if let Some(barred) = node.barred() {
            let why = format!("{} {}", at.path, barred.reason());
            if at.archive_depth > 0 {
                return Err(IntakeFailure::Refused(why));
            }
            self.found.unread.push(why);
            return Ok(());
        }
        if file_kinds::is_archive(&node.name) {
            return self.archive(node, at);
        }
        let size = node.size();
        let is_media = file_kinds::is_media(&node.name);
        if is_media && size > MEDIA_BYTES {
            self.found.left_out.push(format!("{} ({} MB)", at.path, size / MEGABYTE));
            self.found.not_source.push(at.path.clone());
            self.note_ungraded(node, at);
            return Ok(());
        }
        self.make_room(size).map_err(|failure| failure.about(&at.path))?;
        let bytes = node.read(KEPT_BYTES).map_err(|failure| failure.about(&at.path))?;
        // Office documents are zips too.
        if !is_media && tree::is_packed(&bytes) {
            return self.archive(node, at);
        }
        if clutter::is_executable(&bytes) {
            self.leave_out(Clutter::Compiled, node, at.clone());
        } else {
            self.found.files.push(SubmittedFile { path: at.path.clone(), bytes });
        }
        Ok(())
    }

    fn note_ungraded(&mut self, node: &FileNode, at: &TreePosition) {
        let path = at.path_or(&node.name).to_owned();
        self.found.ungraded.push(UngradedFile { path, node: node.clone() });
    }

    fn make_room(&mut self, size: u64) -> Result<(), IntakeFailure> {
        self.kept_bytes = self.kept_bytes.saturating_add(size);
        let limit = if self.kept_bytes > KEPT_BYTES {
            format!("{} MB", KEPT_BYTES / MEGABYTE)
        } else if self.found.files.len() >= KEPT_FILES {
            format!("{KEPT_FILES} files")
        } else {
            return Ok(());
        };
        Err(IntakeFailure::Refused(format!("takes the submission past the limit of {limit}")))
    }

    fn archive(&mut self, node: &FileNode, at: &TreePosition) -> Result<(), IntakeFailure> {
        let files_before = self.found.files.len();
        let unpacked_before = self.found.unpacked.len();
        match self.enter_archive(node, at) {
            Err(IntakeFailure::Unreadable(why)) => {
                // Half of an archive would be graded as if the rest had never been written.
                self.found.files.truncate(files_before);
                self.found.unpacked.truncate(unpacked_before);
                self.set_aside.retain(|aside| !aside.position.path.starts_with(&at.path));
                self.found.unread.push(why);
                self.note_ungraded(node, at);
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn enter_archive(&mut self, node: &FileNode, at: &TreePosition) -> Result<(), IntakeFailure> {
        let name = at.path_or(&node.name);
        if at.archive_depth == ARCHIVE_DEPTH {
            let why = format!("lies past the limit of {ARCHIVE_DEPTH} archives within archives");
            return Err(IntakeFailure::Refused(why).about(name));
        }
        self.found.unpacked.push(name.to_owned());
        let folder = tree::unpack(node, &mut self.budget).map_err(|failure| failure.about(name))?;
        self.folder(&folder, &TreePosition { archive_depth: at.archive_depth + 1, ..at.clone() })
    }
}
