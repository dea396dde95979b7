//! An archive's flat list of paths, arranged into folders that nothing can climb out of.

use super::{Barred, Body, Node};
use crate::intake::limits::{Budget, DEPTH, Stop};
use crate::intake::names::{self, printable};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Outline {
    folders: BTreeMap<String, Outline>,
    files: Vec<Node>,
}

impl Outline {
    /// Adds a file, or with no body a folder.
    pub(super) fn add(
        &mut self,
        path: &str,
        body: Option<Body>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let parts: Vec<_> = names::parts(path).collect();
        let is_absolute = path.starts_with(['/', '\\'])
            || matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]);
        let climb = if is_absolute { Some(0) } else { parts.iter().position(|&part| part == "..") };
        // A barred path stays in the folder where it began, so it stops only that student.
        let barred = |why| Some(Body::Barred(why));
        let (depth, body) = match climb {
            _ if parts.is_empty() => return Ok(()),
            Some(depth) => (depth.min(DEPTH), barred(Barred::ClimbsOut)),
            None if parts.len() > DEPTH => (DEPTH, barred(Barred::TooDeep)),
            None => (parts.len() - usize::from(body.is_some()), body),
        };
        let mut folder = self;
        for name in parts[..depth].iter().map(|part| printable(part)) {
            budget.list(usize::from(!folder.folders.contains_key(&name)))?;
            folder = folder.folders.entry(name).or_default();
        }
        if let Some(body) = body {
            let name = printable(&if is_absolute { path.into() } else { parts[depth..].join("/") });
            folder.files.push(Node { name, body });
        }
        Ok(())
    }

    pub(super) fn into_folder(self, name: String) -> Node {
        let folders = self.folders.into_iter().map(|(name, folder)| folder.into_folder(name));
        Node::folder(name, folders.chain(self.files).collect())
    }
}
