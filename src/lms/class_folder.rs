//! One folder that may hold a class, as each service's reader is shown it: litter and `grade`'s
//! own output folders are already gone, and a zip looks like any other folder.

use crate::file_name::FileName;
use crate::intake::{self, FileNode, IntakeFailure, OUTPUT_MARK, UnpackBudget, file_kinds};
use crate::rubric::Rubric;
use std::collections::HashSet;

/// How deep an output folder is looked for, as in `--out class/runs/second`.
const OUTPUT_DEPTH: usize = 3;

pub struct ClassFolder<'a> {
    pub name: String,
    pub nodes: Vec<FileNode>,
    /// The names of the output folders that were passed over.
    pub outputs: Vec<String>,
    pub rubric: &'a Rubric,
}

/// A folder's nodes, sorted by whether their names fit a service's pattern.
pub struct NameMatches<'a, T> {
    /// What was read from each name that fits.
    pub fitting: Vec<T>,
    pub rest: Vec<&'a FileNode>,
}

impl<'a> ClassFolder<'a> {
    /// An empty folder, from which to [`enter`](Self::enter) the one that the user named.
    pub fn outside(rubric: &'a Rubric) -> Self {
        Self { name: String::new(), nodes: Vec::new(), outputs: Vec::new(), rubric }
    }

    /// Opens a folder or an archive.
    pub fn enter(&self, node: &FileNode, budget: &mut UnpackBudget) -> Result<Self, IntakeFailure> {
        let folder = if node.is_folder() { node.clone() } else { intake::unpack(node, budget)? };
        let mut nodes = Vec::new();
        let mut outputs = Vec::new();
        for child in folder.children()? {
            if intake::is_litter(&child) {
                continue;
            }
            if is_output(&child, OUTPUT_DEPTH) {
                outputs.push(child.name);
            } else {
                nodes.push(child);
            }
        }
        Ok(Self { name: node.name.clone(), nodes, outputs, ..*self })
    }

    /// Whether it is a file in one of the rubric's languages, perhaps saved with `.txt` added.
    pub fn is_source(&self, node: &FileNode) -> bool {
        let (start, extension) = FileName::new(&node.name).split_extension();
        let is_named_as_source = self.has_source_extension(&node.name)
            || (extension == ".txt" && self.has_source_extension(start));
        is_named_as_source && !node.is_folder()
    }

    fn has_source_extension(&self, name: &str) -> bool {
        let extension = FileName::new(name).extension();
        self.rubric.languages.iter().any(|language| language.extensions.contains(&extension))
    }

    /// Whether a plain class would take it for a submission.
    pub fn is_work(&self, node: &FileNode) -> bool {
        if node.name.starts_with('.') {
            return false;
        }
        if node.barred().is_some() {
            // A link in a student's place is refused under their id. A path such as `/x.py`, which
            // is all that keeps a slash in its name, is nobody's.
            return !node.name.contains('/') && file_kinds::may_be_source(&node.name);
        }
        node.is_folder() || file_kinds::is_archive(&node.name) || self.is_source(node)
    }

    pub fn work(&self) -> Vec<&FileNode> {
        self.nodes.iter().filter(|node| self.is_work(node)).collect()
    }

    pub fn count_work(&self, nodes: &[&FileNode]) -> usize {
        nodes.iter().filter(|node| self.is_work(node)).count()
    }

    /// Reads each name with `parse`. Gives `None` if that leaves over more work than it explains,
    /// so that one student who names a file as an LMS would does not decide for the class.
    pub fn match_names<'n, T>(
        &'n self,
        parse: impl Fn(&'n FileNode) -> Option<T>,
    ) -> Option<NameMatches<'n, T>> {
        let mut fitting = Vec::new();
        let mut rest = Vec::new();
        for node in &self.nodes {
            match parse(node) {
                Some(parsed) => fitting.push(parsed),
                None => rest.push(node),
            }
        }
        if fitting.is_empty() || fitting.len() < self.count_work(&rest) {
            return None;
        }
        Some(NameMatches { fitting, rest })
    }
}

/// The names of the files that the rubric looks for, in lower case and with no extension.
pub fn expected_modules(rubric: &Rubric) -> HashSet<String> {
    let mut modules = Vec::new();
    for problem in &rubric.problems {
        modules.extend(&problem.target.modules);
        for group in problem.groups() {
            modules.extend(&group.target.modules);
        }
        // A problem that names no file is taken to expect one named after itself.
        if problem.target.modules.is_empty() {
            modules.push(&problem.id);
        }
    }
    modules.iter().map(|name| name.to_lowercase()).collect()
}

/// Whether it is an output folder of `grade`, or holds nothing but those.
fn is_output(node: &FileNode, depth: usize) -> bool {
    if !node.is_folder() {
        return false;
    }
    if node.child(OUTPUT_MARK).is_some() {
        return true;
    }
    if depth == 0 {
        return false;
    }
    let children = node.children().unwrap_or_default();
    !children.is_empty() && children.iter().all(|child| is_output(child, depth - 1))
}
