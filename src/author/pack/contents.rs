//! The files of a pack, gathered in memory and saved as a zip that is the same every time. A pack
//! that is refused halfway leaves nothing on the disk.

use crate::error::{Context, Error, Result};
use crate::files;
use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

/// The rubric's name in a pack, whatever it was called before.
pub const RUBRIC: &str = "rubric.toml";
pub const ELF_MAGIC: &[u8] = b"\x7fELF";

#[derive(Default)]
pub struct PackContents {
    /// By name, with `/` between a name's parts.
    files: BTreeMap<String, Vec<u8>>,
}

/// Who may read the files once they are unzipped.
#[derive(Clone, Copy)]
pub enum ReadableBy {
    Owner,
    Everyone,
}

impl PackContents {
    /// The same file may be added again, as when two groups name it.
    pub fn add(&mut self, name: &str, content: impl Into<Vec<u8>>) -> Result<()> {
        let content = content.into();
        if self.files.get(name).is_some_and(|earlier| *earlier != content) {
            return Err(Error::usage(format_args!(
                "two different files would be packed as {name}. Rename one"
            )));
        }
        self.files.insert(name.to_owned(), content);
        Ok(())
    }

    /// Adds one of our own `assets`, with each `@key@` replaced by its value.
    pub fn add_asset(&mut self, name: &str, asset: &str, values: &[(&str, &str)]) -> Result<()> {
        // A checkout on Windows may have given it CRLF line ends, which Bash cannot run.
        let mut text = asset.replace("\r\n", "\n");
        for (key, value) in values {
            text = text.replace(&format!("@{key}@"), value);
        }
        self.add(name, text)
    }

    pub fn moved_into(self, folder: &str) -> Self {
        let mut files = BTreeMap::new();
        for (name, content) in self.files {
            files.insert(format!("{folder}/{name}"), content);
        }
        Self { files }
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn save_as_folder(&self, folder: &Path) -> Result<()> {
        for (name, content) in &self.files {
            files::save(&folder.join(name), content)?;
        }
        Ok(())
    }

    pub fn save_as_zip(&self, path: &Path, readers: ReadableBy) -> Result<()> {
        let zip = self.zip(readers).or_fault(format_args!("cannot write {}", path.display()))?;
        files::save(path, zip)
    }

    fn zip(&self, readers: ReadableBy) -> ZipResult<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in &self.files {
            let options = SimpleFileOptions::default()
                .last_modified_time(zip::DateTime::default())
                .compression_level(Some(1))
                .unix_permissions(permissions(content, readers));
            zip.start_file(name, options)?;
            zip.write_all(content)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// A program is told by its content, since a file on Windows has no mode to copy.
fn permissions(content: &[u8], readers: ReadableBy) -> u32 {
    let is_program = content.starts_with(b"#!") || content.starts_with(ELF_MAGIC);
    match readers {
        ReadableBy::Owner if is_program => 0o700,
        ReadableBy::Owner => 0o600,
        ReadableBy::Everyone if is_program => 0o755,
        ReadableBy::Everyone => 0o644,
    }
}
