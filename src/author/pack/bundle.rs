//! The files of a pack, gathered in memory and saved as a zip that is the same every time.

use crate::error::{Context, Error, Result};
use crate::files;
use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use zip::write::SimpleFileOptions;

/// What version control, editors and builds leave in a folder.
const CLUTTER: [&str; 6] = [".git", ".DS_Store", "__MACOSX", "__pycache__", "target", "compiled"];

/// Contents by name, with `/` between a name's parts.
#[derive(Default)]
pub struct Bundle(BTreeMap<String, Vec<u8>>);

impl Bundle {
    pub fn add(&mut self, name: &str, content: impl Into<Vec<u8>>) -> Result<()> {
        let content = content.into();
        if *self.0.entry(name.to_owned()).or_insert_with(|| content.clone()) == content {
            return Ok(());
        }
        Err(Error::usage(format_args!("two different files would be packed as {name}. Rename one")))
    }

    /// Moves every file into `folder`.
    pub fn inside(self, folder: &str) -> Self {
        Self(self.0.into_iter().map(|(name, file)| (format!("{folder}/{name}"), file)).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn unpack(&self, folder: &Path) -> Result<()> {
        self.0.iter().try_for_each(|(name, content)| files::save(&folder.join(name), content))
    }

    /// `mask` is the permissions that a program gets. Other files get them without execution.
    pub fn save(&self, path: &Path, mask: u32) -> Result<()> {
        let zipped = || -> zip::result::ZipResult<Vec<u8>> {
            let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
            for (name, content) in &self.0 {
                let program = content.starts_with(b"#!") || content.starts_with(b"\x7fELF");
                let options = SimpleFileOptions::default()
                    .last_modified_time(zip::DateTime::default())
                    .compression_level(Some(1))
                    .unix_permissions(if program { mask } else { mask & 0o666 });
                zip.start_file(name, options)?;
                zip.write_all(content)?;
            }
            Ok(zip.finish()?.into_inner())
        };
        files::save(path, zipped().or_fault(format_args!("cannot write {}", path.display()))?)
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).or_usage(format_args!("cannot read {}", path.display()))
}

/// The file itself, or the files in the folder but for clutter.
pub fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    walk(path, |name| CLUTTER.contains(&name))
}

/// The files at or under `path`, leaving out each file or folder whose name is `unwanted`.
pub fn walk(path: &Path, unwanted: fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !unwanted(&entry.file_name().to_string_lossy())
    };
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(path).follow_links(true).into_iter().filter_entry(wanted) {
        let entry = entry.or_usage(format_args!("cannot pack {}", path.display()))?;
        if entry.file_type().is_file() {
            found.push(entry.into_path());
        }
    }
    found.sort();
    Ok(found)
}

pub fn name_of(relative: &Path) -> String {
    relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Text from this source tree, which a checkout on Windows may have given CRLF line ends.
pub fn fill_in(template: &str, values: &[(&str, &str)]) -> String {
    let fill = |text: String, (key, value): &(&str, &str)| text.replace(&format!("@{key}@"), value);
    values.iter().fold(template.replace("\r\n", "\n"), fill)
}
