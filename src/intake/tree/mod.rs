//! Folders and archives as one kind of tree, whose files are read only when asked for.

mod archive;
mod outline;

pub use archive::is_packed;

use super::limits::{Budget, MEGABYTE, Stop};
use super::names::printable;
use crate::error::{Context, Error, Result};
use crate::text;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Node {
    /// Safe to print.
    pub name: String,
    body: Body,
}

#[derive(Debug, Clone)]
enum Body {
    DiskFolder(PathBuf),
    DiskFile(PathBuf),
    /// In the order of their names.
    Folder(Arc<[Node]>),
    Member(Arc<archive::Member>),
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

impl Node {
    /// The path that the user named, which alone may be a link.
    pub fn open(path: &Path) -> Result<Self> {
        let cannot = || format!("cannot read {}", path.display());
        let kind = fs::metadata(path).or_usage(cannot())?.file_type();
        if kind.is_dir() {
            fs::read_dir(path).or_usage(cannot())?;
        } else if !kind.is_file() {
            return Err(Error::usage(format!("{} {}", path.display(), Barred::Special.reason())));
        }
        Ok(Self::on_disk(path.to_owned(), kind))
    }

    fn on_disk(path: PathBuf, kind: fs::FileType) -> Self {
        let raw = path.file_name().map(OsStr::as_encoded_bytes).unwrap_or_default();
        let name = printable(&text::decode(raw).text);
        let body = if kind.is_dir() {
            Body::DiskFolder(path)
        } else if kind.is_file() {
            Body::DiskFile(path)
        } else {
            Body::Barred(if kind.is_symlink() { Barred::Link } else { Barred::Special })
        };
        Self { name, body }
    }

    /// A folder of these nodes. Those of one name keep their order.
    pub fn folder(name: String, mut children: Vec<Self>) -> Self {
        children.sort_by(|a, b| a.name.cmp(&b.name));
        Self { name, body: Body::Folder(children.into()) }
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self { name: printable(name), body: self.body.clone() }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.body, Body::DiskFolder(_) | Body::Folder(_))
    }

    pub fn barred(&self) -> Option<Barred> {
        if let Body::Barred(barred) = self.body { Some(barred) } else { None }
    }

    /// The first path at or below this node that tried to climb out of its archive.
    pub fn climbing_path(&self) -> Option<&str> {
        match &self.body {
            Body::Barred(Barred::ClimbsOut) => Some(&self.name),
            Body::Folder(children) => children.iter().find_map(Self::climbing_path),
            _ => None,
        }
    }

    /// In the order of their names, whatever order the disk keeps. A file has none.
    pub fn children(&self) -> Result<Vec<Self>, Stop> {
        match &self.body {
            Body::Folder(children) => Ok(children.to_vec()),
            Body::DiskFolder(path) => list(path).map_err(unreadable),
            _ => Ok(Vec::new()),
        }
    }

    /// What lies at a relative path written with `/`.
    pub fn child(&self, path: &str) -> Option<Self> {
        super::names::parts(path).try_fold(self.clone(), |folder, name| match &folder.body {
            Body::Folder(children) => {
                let after = children.partition_point(|child| child.name.as_str() <= name);
                children[..after].last().filter(|child| child.name == name).cloned()
            }
            Body::DiskFolder(path) if Path::new(name).file_name() == Some(name.as_ref()) => {
                let path = path.join(name);
                let kind = fs::symlink_metadata(&path).ok()?.file_type();
                Some(Self::on_disk(path, kind))
            }
            _ => None,
        })
    }

    /// A file's length, as its folder or archive states it.
    pub fn size(&self) -> u64 {
        match &self.body {
            Body::DiskFile(path) => fs::metadata(path).map_or(0, |file| file.len()),
            Body::Member(member) => member.size(),
            _ => 0,
        }
    }

    /// Hands a file's content to `consume`.
    pub fn stream<T>(
        &self,
        consume: impl FnOnce(&mut dyn Read) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        match &self.body {
            Body::DiskFile(path) => consume(&mut fs::File::open(path).map_err(unreadable)?),
            Body::Member(member) => member.stream(consume),
            Body::Barred(barred) => Err(Stop::Refused(barred.reason().to_owned())),
            _ => Err(Stop::Unreadable("is a folder, not a file".to_owned())),
        }
    }

    pub fn read(&self, limit: u64) -> Result<Vec<u8>, Stop> {
        let size = self.size();
        if size > limit {
            return Err(Stop::Refused(format!("is over the limit of {} MB", limit / MEGABYTE)));
        }
        self.stream(|content| {
            let mut bytes = Vec::with_capacity(size as usize);
            content.take(size + 1).read_to_end(&mut bytes).map_err(unreadable)?;
            if bytes.len() as u64 != size {
                return Err(archive::corrupt("its stated size is wrong"));
            }
            Ok(bytes)
        })
    }

    /// A short file that an LMS or git wrote.
    pub fn note(&self) -> Option<String> {
        Some(text::decode(&self.read(MEGABYTE).ok()?).text)
    }

    /// Opens this file as an archive, of whatever kind its first bytes show.
    pub fn unpack(&self, budget: &mut Budget) -> Result<Self, Stop> {
        Ok(archive::open(self, budget)?.into_folder(self.name.clone()))
    }
}

fn list(folder: &Path) -> io::Result<Vec<Node>> {
    let mut found = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    // Two raw names may read alike, so they settle the order first.
    found.sort_by_cached_key(fs::DirEntry::file_name);
    let nodes = found.iter().map(|entry| Ok(Node::on_disk(entry.path(), entry.file_type()?)));
    let mut nodes = nodes.collect::<io::Result<Vec<_>>>()?;
    nodes.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(nodes)
}

fn unreadable(cause: io::Error) -> Stop {
    match cause.raw_os_error() {
        Some(_) => Stop::Unreadable(format!("cannot be read: {}", cause.kind())),
        None => archive::corrupt(cause),
    }
}
