//! A file or folder, on the disk or in an archive. It is cheap to copy, and holds no content.

use super::member::ArchiveMember;
use crate::error::{Context, Error, Result};
use crate::intake::failure::IntakeFailure;
use crate::intake::limits::MEGABYTE;
use crate::intake::names::{path_parts, printable};
use crate::text;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct FileNode {
    /// Safe to print.
    pub name: String,
    content: NodeContent,
}

#[derive(Debug, Clone)]
enum NodeContent {
    DiskFolder(PathBuf),
    DiskFile(PathBuf),
    /// In the order of their names.
    Folder(Arc<[FileNode]>),
    Member(Arc<ArchiveMember>),
    Barred(Barred),
}

/// Something that is never read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Barred {
    Link,
    Special,
    ClimbsOut,
    TooDeep,
}

impl Barred {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Link => "is a link, and links are never followed",
            Self::Special => "is a device, pipe or socket, not a file",
            Self::ClimbsOut => "is a path that climbs out of its archive",
            Self::TooDeep => "lies past the limit on folders within folders",
        }
    }
}

impl FileNode {
    /// The path that the user named, which alone may be a link.
    pub fn open(path: &Path) -> Result<Self> {
        let cannot = format!("cannot read {}", path.display());
        let kind = fs::metadata(path).or_usage(&cannot)?.file_type();
        if kind.is_dir() {
            fs::read_dir(path).or_usage(&cannot)?;
        } else if !kind.is_file() {
            return Err(Error::usage(format!("{} {}", path.display(), Barred::Special.reason())));
        }
        Ok(Self::on_disk(path.to_owned(), kind))
    }

    fn on_disk(path: PathBuf, kind: fs::FileType) -> Self {
        let raw = path.file_name().map(OsStr::as_encoded_bytes).unwrap_or_default();
        let name = printable(&text::decode(raw).text);
        let content = if kind.is_dir() {
            NodeContent::DiskFolder(path)
        } else if kind.is_file() {
            NodeContent::DiskFile(path)
        } else {
            NodeContent::Barred(if kind.is_symlink() { Barred::Link } else { Barred::Special })
        };
        Self { name, content }
    }

    /// A folder of these nodes. Those of one name keep their order.
    pub fn new_folder(name: String, mut children: Vec<Self>) -> Self {
        children.sort_by(|a, b| a.name.cmp(&b.name));
        Self { name, content: NodeContent::Folder(children.into()) }
    }

    pub(super) fn new_member(name: &str, member: ArchiveMember) -> Self {
        Self { name: printable(name), content: NodeContent::Member(Arc::new(member)) }
    }

    pub(super) fn new_barred(name: &str, why: Barred) -> Self {
        Self { name: printable(name), content: NodeContent::Barred(why) }
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self { name: printable(name), content: self.content.clone() }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, NodeContent::DiskFolder(_) | NodeContent::Folder(_))
    }

    pub fn barred(&self) -> Option<Barred> {
        if let NodeContent::Barred(barred) = self.content { Some(barred) } else { None }
    }

    /// The first path at or below this node that tried to climb out of its archive.
    pub fn climbing_path(&self) -> Option<&str> {
        match &self.content {
            NodeContent::Barred(Barred::ClimbsOut) => Some(&self.name),
            NodeContent::Folder(children) => children.iter().find_map(Self::climbing_path),
            _ => None,
        }
    }

    /// In the order of their names, whatever order the disk keeps. A file has none.
    pub fn children(&self) -> Result<Vec<Self>, IntakeFailure> {
        match &self.content {
            NodeContent::Folder(children) => Ok(children.to_vec()),
            NodeContent::DiskFolder(path) => {
                list_on_disk(path).map_err(IntakeFailure::from_reading)
            }
            _ => Ok(Vec::new()),
        }
    }

    /// What lies at a relative path written with `/`. No link is followed on the way.
    pub fn child(&self, path: &str) -> Option<Self> {
        let mut node = self.clone();
        for name in path_parts(path) {
            node = node.direct_child(name)?;
        }
        Some(node)
    }

    fn direct_child(&self, name: &str) -> Option<Self> {
        match &self.content {
            NodeContent::Folder(children) => {
                // An archive may list a name twice. The later counts, as in unzipping.
                let after = children.partition_point(|child| child.name.as_str() <= name);
                children[..after].last().filter(|child| child.name == name).cloned()
            }
            // The test keeps out `..` and a drive letter, which a clone's `HEAD` could name.
            NodeContent::DiskFolder(path) if Path::new(name).file_name() == Some(name.as_ref()) => {
                let path = path.join(name);
                let kind = fs::symlink_metadata(&path).ok()?.file_type();
                Some(Self::on_disk(path, kind))
            }
            _ => None,
        }
    }

    /// The children, or else the folder itself, so that the failure to list it is met again when
    /// the submission is read and is reported for that student alone.
    pub fn children_or_self(&self) -> Vec<Self> {
        self.children().unwrap_or_else(|_| vec![self.clone()])
    }

    pub(super) fn file_on_disk(&self) -> Option<&Path> {
        if let NodeContent::DiskFile(path) = &self.content { Some(path) } else { None }
    }

    /// A file's length, as its folder or archive states it.
    pub fn size(&self) -> u64 {
        match &self.content {
            NodeContent::DiskFile(path) => fs::metadata(path).map_or(0, |file| file.len()),
            NodeContent::Member(member) => member.size(),
            _ => 0,
        }
    }

    /// Hands a file's content to `consume`.
    pub(super) fn stream<T>(
        &self,
        consume: impl FnOnce(&mut dyn Read) -> Result<T, IntakeFailure>,
    ) -> Result<T, IntakeFailure> {
        match &self.content {
            NodeContent::DiskFile(path) => {
                consume(&mut fs::File::open(path).map_err(IntakeFailure::from_reading)?)
            }
            NodeContent::Member(member) => member.stream(consume),
            NodeContent::Barred(barred) => Err(IntakeFailure::Refused(barred.reason().to_owned())),
            _ => Err(IntakeFailure::Unreadable("is a folder, not a file".to_owned())),
        }
    }

    pub fn read(&self, limit: u64) -> Result<Vec<u8>, IntakeFailure> {
        let size = self.size();
        if size > limit {
            return Err(IntakeFailure::Refused(format!(
                "is over the limit of {} MB",
                limit / MEGABYTE
            )));
        }
        // One byte more shows up an archive that understates the size.
        let bytes = self.read_start(size + 1)?;
        if bytes.len() as u64 != size {
            return Err(IntakeFailure::corrupt("its stated size is wrong"));
        }
        Ok(bytes)
    }

    /// The first `length` bytes of a file of any size.
    pub fn read_start(&self, length: u64) -> Result<Vec<u8>, IntakeFailure> {
        self.stream(|content| {
            let mut bytes = Vec::with_capacity(length.min(self.size()) as usize);
            content.take(length).read_to_end(&mut bytes).map_err(IntakeFailure::from_reading)?;
            Ok(bytes)
        })
    }

    /// The text of a file of up to a megabyte, such as a receipt that an LMS wrote.
    pub fn short_text(&self) -> Option<String> {
        Some(text::decode(&self.read(MEGABYTE).ok()?).text)
    }
}

fn list_on_disk(folder: &Path) -> io::Result<Vec<FileNode>> {
    let mut found = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    // Two raw names may read alike, so they settle the order first.
    found.sort_by_cached_key(fs::DirEntry::file_name);
    let mut nodes = Vec::with_capacity(found.len());
    for entry in found {
        nodes.push(FileNode::on_disk(entry.path(), entry.file_type()?));
    }
    nodes.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(nodes)
}
