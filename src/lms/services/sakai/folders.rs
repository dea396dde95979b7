//! Finds each student's folder in a download, and the folders of attachments within. A download may
//! be flat, anonymous or translated, and this makes them all look alike.

use crate::intake::FileNode;
use crate::lms::class_folder::ClassFolder;
use crate::lms::draft::DraftEntry;
use crate::lms::words::words;
use lazy_regex::regex_captures;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Written as [`words`] gives them.
const SUBMITTED: &str = "submission attachment s";
const FEEDBACK: &str = "feedback attachment s";

pub struct StudentFolders<'a> {
    /// What each student's or group's folder holds, by the folder's name.
    pub contents: BTreeMap<String, Vec<FileNode>>,
    /// What lies beside them.
    pub rest: Vec<&'a FileNode>,
    /// Whether the download was made without folders.
    pub is_flat: bool,
}

/// The names of the two folders that each student has, where they can be told.
#[derive(Default)]
pub struct AttachmentFolders {
    pub submitted: Option<String>,
    pub feedback: Option<String>,
}

/// How the folders of one name are used across the class.
#[derive(Default)]
struct FolderUse {
    students: usize,
    students_with_files: usize,
}

impl<'a> StudentFolders<'a> {
    pub fn find(folder: &'a ClassFolder) -> Self {
        let mut contents = BTreeMap::<_, Vec<_>>::new();
        let mut rest = Vec::new();
        let mut is_flat = false;
        for node in &folder.nodes {
            if node.is_folder() && student_named_by(&node.name).is_some() {
                contents.insert(node.name.clone(), node.children_or_self());
            } else if let Some((_, owner, path)) =
                regex_captures!(r"^(.+?\([^()]+\))_(.+)$", &node.name)
            {
                contents.entry(owner.to_owned()).or_default().push(unflatten(node, path));
                is_flat = true;
            } else {
                rest.push(node);
            }
        }
        Self { contents, rest, is_flat }
    }

    /// Whether most hold something that Sakai put there. `Roe (late)` alone could be anyone's.
    pub fn look_like_sakais(&self) -> bool {
        let mut marked = 0;
        for nodes in self.contents.values() {
            if nodes.iter().any(|node| is_sakais_own(&node.name) || words(&node.name) == SUBMITTED)
            {
                marked += 1;
            }
        }
        2 * marked > self.contents.len()
    }

    pub fn all_nodes(&self) -> impl Iterator<Item = &FileNode> {
        self.contents.values().flatten()
    }

    pub fn attachment_folders(&self) -> AttachmentFolders {
        let mut uses = BTreeMap::<&str, FolderUse>::new();
        for node in self.all_nodes().filter(|node| node.is_folder()) {
            let usage = uses.entry(&node.name).or_default();
            usage.students += 1;
            if node.children().is_ok_and(|files| !files.is_empty()) {
                usage.students_with_files += 1;
            }
        }
        let submitted = uses.keys().find(|name| words(name) == SUBMITTED);
        let feedback = uses.keys().find(|name| words(name) == FEEDBACK);
        if submitted.is_some() || feedback.is_some() {
            return AttachmentFolders::new(submitted.copied(), feedback.copied());
        }
        // The names are translated. Of the two that most students have, the fuller holds their work.
        uses.retain(|_, usage| 2 * usage.students > self.contents.len());
        let mut common: Vec<_> = uses.into_iter().collect();
        common.sort_by_key(|(_, usage)| Reverse(usage.students_with_files));
        match &common[..] {
            [(submitted, _)] => AttachmentFolders::new(Some(submitted), None),
            [(submitted, fuller), (feedback, emptier)]
                if fuller.students_with_files > emptier.students_with_files =>
            {
                AttachmentFolders::new(Some(submitted), Some(feedback))
            }
            _ => AttachmentFolders::default(),
        }
    }
}

impl AttachmentFolders {
    fn new(submitted: Option<&str>, feedback: Option<&str>) -> Self {
        Self { submitted: submitted.map(str::to_owned), feedback: feedback.map(str::to_owned) }
    }
}

/// A flat download writes `_` for `/`, as in `Doe, Jane(jdoe)_Submission attachment(s)_a.rkt`.
/// After the folder of feedback it writes nothing at all.
fn unflatten(node: &FileNode, path: &str) -> FileNode {
    let feedback = regex_captures!(r"^(Feedback Attachment\(s\))_?(.+)$"i, path);
    match feedback.map(|(_, folder, name)| (folder, name)).or(path.split_once('_')) {
        Some((folder, name)) if !is_sakais_own(path) => {
            FileNode::new_folder(folder.to_owned(), vec![node.renamed(name)])
        }
        _ => node.renamed(path),
    }
}

pub fn is_sakais_own(name: &str) -> bool {
    ["timestamp.txt", "comments.txt", "feedbackText.html", "members.txt"].contains(&name)
        || is_typed_text(name)
}

pub fn is_typed_text(name: &str) -> bool {
    name.ends_with("submissionText.html")
}

/// An entry for `Doe, Jane(jdoe)`, or for the UUID that opens an anonymous folder's name.
pub fn student_named_by(label: &str) -> Option<DraftEntry> {
    let anonymous =
        regex_captures!(r"^([[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}) ", label);
    let mut name = "";
    let mut entry = match anonymous {
        Some((_, id)) => DraftEntry::new(id),
        None => {
            let (_, before_id, id) = regex_captures!(r"^(.*)\(([^()]+)\)$", label)?;
            name = before_id;
            DraftEntry::new(id)
        }
    };
    entry.set_name(name);
    // An anonymous `grades.csv` knows the student by the whole label.
    if name.is_empty() {
        entry.add_alias(label);
    }
    Some(entry)
}
