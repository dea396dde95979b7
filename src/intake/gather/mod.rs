//! Reads one student's files into memory: archives opened, clutter left out, limits held.

use super::kinds::{self, Clutter};
use super::limits::{Budget, DEPTH, KEPT_BYTES, KEPT_FILES, MEDIA_BYTES, MEGABYTE, NESTING, Stop};
use super::names::{self, briefly};
use super::submission::{Submission, SubmittedFile, Work};
use super::tree::{self, Barred, Node};
use crate::error::Result;
use crate::results::Flag;
use crate::results::FlagKind;
use std::collections::{BTreeMap, HashSet};

/// Reads what a student handed in. The paths within a sole folder or archive start from its top.
pub fn gather(nodes: &[Node]) -> Result<Work> {
    let mut gathering = Gathering::default();
    match gathering.search(nodes, &mut Budget::for_submission()) {
        Ok(()) => Ok(gathering.finish()),
        Err(Stop::Refused(why) | Stop::Unreadable(why)) => Ok(Work::Refused(why)),
        Err(Stop::Fault(error)) => Err(error),
    }
}

/// Each pass looks into what the one before it left out.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Pass {
    #[default]
    Everything,
    /// Source in build folders that has no namesake outside them.
    StraySource,
    /// Any source at all, there being none so far.
    LastResort,
}

#[derive(Clone, Default)]
struct Place {
    path: String,
    depth: usize,
    archives: usize,
}

impl Place {
    fn enter(&self, name: &str) -> Self {
        Self { path: names::join(&self.path, name), depth: self.depth + 1, ..*self }
    }

    fn label<'a>(&'a self, node: &'a Node) -> &'a str {
        if self.path.is_empty() { &node.name } else { &self.path }
    }
}

#[derive(Default)]
struct Gathering {
    pass: Pass,
    files: Vec<SubmittedFile>,
    bytes: u64,
    set_aside: Vec<(Clutter, Node, Place)>,
    names_outside: HashSet<String>,
    unpacked: Vec<String>,
    left_out: Vec<String>,
    rescued: Vec<String>,
    /// What may have been work and could not be read, in sentences.
    unread: Vec<String>,
    /// Files left out that show that something was handed in.
    not_source: Vec<String>,
}

impl Gathering {
    fn search(&mut self, nodes: &[Node], budget: &mut Budget) -> Result<(), Stop> {
        let top = Place::default();
        match nodes {
            [sole] if sole.is_folder() => self.folder(sole, &top, budget)?,
            [sole] if kinds::is_archive(&sole.name) => self.archive(sole, &top, budget)?,
            _ => self.siblings("", nodes, &top, budget)?,
        }
        self.names_outside = self.files.iter().map(|f| names::file_name(&f.path).into()).collect();
        self.look_again(Pass::StraySource, Clutter::Build, budget)?;
        if !self.files.iter().any(|file| kinds::is_source(&file.path)) {
            self.look_again(Pass::LastResort, Clutter::Tooling, budget)?;
        }
        Ok(())
    }

    fn look_again(&mut self, pass: Pass, within: Clutter, budget: &mut Budget) -> Result<(), Stop> {
        self.pass = pass;
        let chosen: Vec<_> = self.set_aside.extract_if(.., |(kind, ..)| *kind == within).collect();
        for (_, node, place) in chosen {
            if node.is_folder() {
                self.folder(&node, &place, budget)?;
            } else if names::extension(&node.name) == "jar" || kinds::is_archive(&node.name) {
                self.archive(&node, &place, budget)?;
            }
        }
        Ok(())
    }

    fn may_have_source(&self) -> bool {
        self.files.iter().any(|file| kinds::may_be_source(names::file_name(&file.path)))
    }

    fn folder(&mut self, node: &Node, place: &Place, budget: &mut Budget) -> Result<(), Stop> {
        let name = if place.path.is_empty() { "the folder" } else { &place.path };
        if place.depth > DEPTH {
            return Err(Stop::Refused(Barred::TooDeep.reason().to_owned()).of(name));
        }
        let children = node.children().map_err(|stop| stop.of(name))?;
        if place.archives == 0 {
            budget.list(children.len()).map_err(|stop| stop.of(name))?;
        }
        self.siblings(names::file_name(&place.path), &children, place, budget)
    }

    fn siblings(
        &mut self,
        folder: &str,
        nodes: &[Node],
        within: &Place,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let in_virtualenv = kinds::is_virtualenv(folder, nodes);
        // `src/bin` holds a Rust project's programs, and a Java package may be called `build`.
        let in_source_tree = within.path.split('/').any(|part| part == "src");
        for node in nodes {
            if let Some(path) = node.climbing_path() {
                return Err(Stop::Refused(Barred::ClimbsOut.reason().to_owned()).of(path));
            }
            let place = within.enter(&node.name);
            let clutter = match kinds::clutter(node) {
                _ if in_virtualenv && kinds::is_virtualenv_part(&node.name) => {
                    Some(Clutter::Tooling)
                }
                Some(Clutter::Build) if in_source_tree || self.pass != Pass::Everything => None,
                other => other,
            };
            match clutter {
                Some(Clutter::Tooling) if self.pass == Pass::LastResort && node.is_folder() => {
                    self.folder(node, &place, budget)?;
                }
                Some(kind) => self.leave_out(kind, node, place),
                None if node.is_folder() => self.folder(node, &place, budget)?,
                None if self.pass == Pass::Everything => self.file(node, &place, budget)?,
                None => self.rescue(node, place, budget)?,
            }
        }
        Ok(())
    }

    fn leave_out(&mut self, kind: Clutter, node: &Node, place: Place) {
        if self.pass == Pass::Everything {
            self.left_out.push(format!(
                "{}{}",
                place.path,
                if node.is_folder() { "/" } else { "" }
            ));
        }
        match kind {
            Clutter::Junk => {}
            Clutter::Compiled => self.not_source.push(place.path),
            Clutter::Build | Clutter::Tooling => self.set_aside.push((kind, node.clone(), place)),
        }
    }

    fn rescue(&mut self, node: &Node, place: Place, budget: &mut Budget) -> Result<(), Stop> {
        if kinds::is_archive(&node.name) {
            self.leave_out(Clutter::Tooling, node, place);
        } else if kinds::is_source(&node.name) && !self.names_outside.contains(&node.name) {
            self.file(node, &place, budget)?;
            self.rescued.push(place.path);
        } else if self.pass == Pass::StraySource {
            self.not_source.push(place.path);
        }
        Ok(())
    }

    fn file(&mut self, node: &Node, place: &Place, budget: &mut Budget) -> Result<(), Stop> {
        if let Some(barred) = node.barred() {
            let why = format!("{} {}", place.path, barred.reason());
            if place.archives > 0 {
                return Err(Stop::Refused(why));
            }
            self.unread.push(why);
            return Ok(());
        }
        if kinds::is_archive(&node.name) {
            return self.archive(node, place, budget);
        }
        let (size, is_media) = (node.size(), kinds::is_media(&node.name));
        if is_media && size > MEDIA_BYTES {
            self.left_out.push(format!("{} ({} MB)", place.path, size / MEGABYTE));
            self.not_source.push(place.path.clone());
            return Ok(());
        }
        self.make_room(size).map_err(|stop| stop.of(&place.path))?;
        let bytes = node.read(KEPT_BYTES).map_err(|stop| stop.of(&place.path))?;
        // Office documents are zips too.
        if !is_media && tree::is_packed(&bytes) {
            return self.archive(node, place, budget);
        }
        if kinds::is_executable(&bytes) {
            self.leave_out(Clutter::Compiled, node, place.clone());
        } else {
            self.files.push(SubmittedFile { path: place.path.clone(), bytes });
        }
        Ok(())
    }

    fn make_room(&mut self, size: u64) -> Result<(), Stop> {
        self.bytes = self.bytes.saturating_add(size);
        let limit = if self.bytes > KEPT_BYTES {
            format!("{} MB", KEPT_BYTES / MEGABYTE)
        } else if self.files.len() >= KEPT_FILES {
            format!("{KEPT_FILES} files")
        } else {
            return Ok(());
        };
        Err(Stop::Refused(format!("takes the submission past the limit of {limit}")))
    }

    fn archive(&mut self, node: &Node, place: &Place, budget: &mut Budget) -> Result<(), Stop> {
        let name = place.label(node);
        if place.archives == NESTING {
            let why = format!("{name} lies past the limit of {NESTING} archives within archives");
            return Err(Stop::Refused(why));
        }
        let inside = Place { archives: place.archives + 1, ..place.clone() };
        let before = (self.files.len(), self.unpacked.len());
        self.unpacked.push(name.to_owned());
        let opened = node.unpack(budget).map_err(|stop| stop.of(name));
        match opened.and_then(|folder| self.folder(&folder, &inside, budget)) {
            Err(Stop::Unreadable(why)) => {
                // Half of an archive would be graded as if the rest had never been written.
                self.files.truncate(before.0);
                self.unpacked.truncate(before.1);
                self.set_aside.retain(|(.., aside)| !aside.path.starts_with(&place.path));
                self.unread.push(why);
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn finish(self) -> Work {
        if !self.may_have_source() && !self.unread.is_empty() {
            return Work::Refused(sentences(&self.unread));
        }
        if !self.may_have_source() && !self.not_source.is_empty() && !self.has_text() {
            return Work::Refused(format!(
                "there is no source, only {}",
                briefly(&self.not_source)
            ));
        }
        if self.files.is_empty() {
            return Work::Missing;
        }
        let (files, renamed) = keep_apart(self.files);
        let lists = [
            ("unpacked", &self.unpacked),
            ("left out", &self.left_out),
            ("kept source that lay among clutter:", &self.rescued),
            ("renamed, as another file has its name:", &renamed),
        ];
        let lists = lists.iter().filter(|(_, list)| !list.is_empty());
        let repairs = lists.map(|(verb, list)| format!("{verb} {}", briefly(list))).collect();
        let doubt =
            (!self.unread.is_empty()).then(|| Flag::new(FlagKind::Unread, sentences(&self.unread)));
        Work::Handed(Submission { files, repairs, flags: doubt.into_iter().collect() })
    }

    /// Code is sometimes saved as `Main.txt`.
    fn has_text(&self) -> bool {
        self.files.iter().any(|file| {
            names::extension(&file.path) == "txt" && !file.path.to_lowercase().contains("readme")
        })
    }
}

fn sentences(reasons: &[String]) -> String {
    let shown = reasons[..reasons.len().min(3)].join("; ");
    match reasons.len().saturating_sub(3) {
        0 => shown,
        more => format!("{shown}; and {more} more"),
    }
}

/// Gives each file a path of its own. Of two with one path the later keeps it, as in unzipping.
fn keep_apart(files: Vec<SubmittedFile>) -> (Vec<SubmittedFile>, Vec<String>) {
    let folders_of = |path: &str| -> Vec<String> {
        path.match_indices('/').map(|(end, _)| path[..end].to_owned()).collect()
    };
    let folders: HashSet<_> = files.iter().flat_map(|file| folders_of(&file.path)).collect();
    let (mut kept, mut clashing) = (BTreeMap::new(), Vec::new());
    for file in files.into_iter().rev() {
        match kept.get(&file.path) {
            Some(bytes) if *bytes == file.bytes => {}
            None if !folders.contains(&file.path) => drop(kept.insert(file.path, file.bytes)),
            _ => clashing.push(file),
        }
    }
    let (mut renamed, mut copy) = (Vec::new(), 1);
    for file in clashing {
        let (stem, extension) = names::split_extension(&file.path);
        let path = loop {
            copy += 1;
            let path = format!("{stem} ({copy}){extension}");
            if !kept.contains_key(&path) && !folders.contains(&path) {
                break path;
            }
        };
        renamed.push(path.clone());
        kept.insert(path, file.bytes);
    }
    (kept.into_iter().map(|(path, bytes)| SubmittedFile { path, bytes }).collect(), renamed)
}

#[cfg(test)]
mod tests;
