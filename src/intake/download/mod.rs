//! Recognises how a class is laid out, and finds each student's files in it.

mod blackboard;
mod canvas;
mod clones;
mod commit;
mod gradescope;
mod moodle;
mod plain;
mod sakai;

use super::handin::{Handin, Parcel};
use super::kinds;
use super::limits::{Budget, Stop};
use super::names;
use super::origin::{Layout, Origin};
use super::tree::Node;
use crate::error::{Error, Result};
use crate::rubric::Rubric;
use crate::text::SafeText;
use regex::Regex;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::LazyLock;

/// How many folders and archives may be wrapped round a download.
const WRAPPERS: usize = 4;

#[derive(Debug, Default)]
pub struct Download {
    pub origin: Origin,
    pub handins: Vec<Handin>,
    pub unassigned: Vec<String>,
    /// The LMS's own sheet of grades.
    pub sheet: Option<Vec<u8>>,
    pub notices: Vec<String>,
}

impl Download {
    fn new(layout: Layout) -> Self {
        Self { origin: Origin { layout, ..Origin::default() }, ..Self::default() }
    }

    /// Returns its index.
    pub fn add(&mut self, handin: Handin) -> usize {
        self.handins.push(handin);
        self.handins.len() - 1
    }

    fn disown<'a>(&mut self, nodes: impl IntoIterator<Item = &'a Node>) {
        let label =
            |node: &Node| format!("{}{}", node.name, if node.is_folder() { "/" } else { "" });
        self.unassigned.extend(nodes.into_iter().map(label));
    }
}

/// One folder that may hold the students.
struct Level<'a> {
    name: String,
    nodes: Vec<Node>,
    /// The names of the output folders that were passed over.
    outputs: Vec<String>,
    rubric: &'a Rubric,
    extensions: &'a BTreeSet<String>,
}

/// Nodes whose names fit an LMS's pattern, with what each name says; and the rest.
type Sorted<'a, T> = (Vec<(T, &'a Node)>, Vec<&'a Node>);

impl Level<'_> {
    fn enter(&self, node: &Node, budget: &mut Budget) -> Result<Self, Stop> {
        let folder = if node.is_folder() { node.clone() } else { node.unpack(budget)? };
        let mut nodes = folder.children()?;
        nodes.retain(|node| !kinds::is_litter(node));
        let outputs = nodes.extract_if(.., |node| plain::is_output(node));
        let outputs = outputs.map(|node| node.name).collect();
        Ok(Self { name: node.name.clone(), nodes, outputs, ..*self })
    }

    fn is_source(&self, node: &Node) -> bool {
        let is_listed = |name| self.extensions.contains(&names::extension(name));
        let (stem, extension) = names::split_extension(&node.name);
        !node.is_folder() && (is_listed(&node.name) || (extension == ".txt" && is_listed(stem)))
    }

    /// Whether a plain class would take it for a submission.
    fn is_work(&self, node: &Node) -> bool {
        let is_work = match node.barred() {
            Some(_) if node.name.contains('/') => false,
            Some(_) => kinds::may_be_source(&node.name),
            None => node.is_folder() || kinds::is_archive(&node.name) || self.is_source(node),
        };
        is_work && !node.name.starts_with('.')
    }

    /// Sorts the nodes by `parse`, if it fits at least as much of the work as it does not.
    fn sort<'a, T>(&'a self, parse: impl Fn(&'a Node) -> Option<T>) -> Option<Sorted<'a, T>> {
        let (mut fitting, mut rest) = (Vec::new(), Vec::new());
        for node in &self.nodes {
            match parse(node) {
                Some(parsed) => fitting.push((parsed, node)),
                None => rest.push(node),
            }
        }
        let strays = rest.iter().filter(|node| self.is_work(node)).count();
        (!fitting.is_empty() && fitting.len() >= strays).then_some((fitting, rest))
    }

    fn recognise(&self) -> Result<Option<Download>> {
        let download = match gradescope::read(self)? {
            None => sakai::read(self)?,
            found => found,
        };
        let others = [moodle::read, blackboard::read, canvas::read, clones::read];
        Ok(download.or_else(|| others.iter().find_map(|read| read(self))))
    }

    /// The one folder or archive here, if nothing beside it could be a student's.
    fn sole_container(&self) -> Option<&Node> {
        let work: Vec<_> = self.nodes.iter().filter(|node| self.is_work(node)).collect();
        let [sole] = work[..] else { return None };
        (sole.barred().is_none() && !self.is_source(sole)).then_some(sole)
    }
}

pub fn read(path: &Path, rubric: &Rubric, extensions: &BTreeSet<String>) -> Result<Download> {
    let root = Node::open(path)?;
    let outside =
        Level { name: String::new(), nodes: Vec::new(), outputs: Vec::new(), rubric, extensions };
    if outside.is_source(&root) {
        let why = "is one source file, not a class. Use `fairmark check` for one submission";
        return Err(Error::usage(format!("{} {why}", path.display())));
    }
    let mut budget = Budget::for_class();
    let top = outside.enter(&root, &mut budget);
    let mut levels = vec![top.map_err(|stop| stop.of(&path.display().to_string()).into_error())?];
    let found = loop {
        let level = &levels[levels.len() - 1];
        if let Some(download) = level.recognise()? {
            break Some((download, levels.len() - 1));
        }
        let sole = level.sole_container().filter(|_| levels.len() <= WRAPPERS);
        let Some(Ok(inner)) = sole.map(|node| level.enter(node, &mut budget)) else { break None };
        levels.push(inner);
    };
    let (mut download, depth) = found.unwrap_or_else(|| {
        // Zipping a class folder wraps it in one more, which is not a student.
        let depth = usize::from(!root.is_folder() && levels.get(1).is_some_and(plain::is_class));
        let mut download = plain::read(&levels[depth]);
        download.notices.extend(wrapped_class_notice(&levels[depth + 1..]));
        (download, depth)
    });
    download.notices.extend(levels[..=depth].iter().filter_map(outputs_notice));
    for level in &levels[..depth] {
        download.disown(level.nodes.iter().filter(|node| !level.is_work(node)));
    }
    match download.origin.layout {
        Layout::Folder => {}
        Layout::Git => download.notices.insert(0, "Read as a folder of git clones.".to_owned()),
        lms => download.notices.insert(0, format!("Read as a {} download.", lms.name())),
    }
    Ok(download)
}

/// One student with subfolders looks just like a class inside one more folder.
fn wrapped_class_notice(inner: &[Level]) -> Option<String> {
    let last = inner.iter().position(plain::is_class)?;
    let path: Vec<_> = inner[..=last].iter().map(|level| level.name.as_str()).collect();
    Some(format!(
        "`{}` is graded as one student's work. If it holds the class, grade that instead.",
        SafeText::line(&path.join("/"), 300)
    ))
}

/// Only a notice: the results must not depend on where an output folder lies.
fn outputs_notice(level: &Level) -> Option<String> {
    (!level.outputs.is_empty()).then(|| {
        format!(
            "Not graded, since a {} inside marks an output folder: {}.",
            kinds::OUTPUT_MARK,
            level.outputs.join(", ")
        )
    })
}

/// A last guard: no student's result may overwrite another's.
pub fn keep_ids_apart(handins: &mut [Handin]) {
    let all: HashSet<_> = handins.iter().map(|handin| handin.id.clone()).collect();
    let mut used = HashSet::new();
    for handin in handins {
        let base = if handin.id.is_empty() { "unnamed".to_owned() } else { handin.id.clone() };
        let others = (2..).map(|copy| format!("{base} ({copy})")).filter(|id| !all.contains(id));
        let free = std::iter::once(base.clone()).chain(others).find(|id| !used.contains(id));
        handin.id = free.unwrap_or(base);
        used.insert(handin.id.clone());
    }
}

/// Records what a student typed into the LMS's own text box, which is shown and never graded.
fn note_typed_text(parcel: &mut Parcel, html: &str) {
    static MARKUP: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?is)<(?:head|style)\b.*?</(?:head|style)>|<[^>]*>|&nbsp;"));
    let plain = MARKUP.replace_all(html, " ");
    let plain = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    if !plain.is_empty() {
        let plain = SafeText::line(&plain, 300);
        parcel.repairs.push(format!("left out text typed into the LMS: {plain}"));
        parcel.stand_in =
            Some(format!("no file was handed in, only text typed into the LMS: {plain}"));
    }
}

fn pattern(fixed: &str) -> Regex {
    Regex::new(fixed).expect("a fixed pattern")
}
