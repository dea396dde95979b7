//! Drafts of the files that `bless` writes whole: answers, transcripts and written files.

use super::case_keys::{DraftResult, inline};
use crate::files;
use crate::rubric::literal::quote;
use crate::rubric::{
    Compare, ExpectedOutput, FileContent, Group, MOST_LINKED_MB, Problem, Rubric, linked_path,
};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use toml_edit::{InlineTable, Value as Toml};

/// A written file that is any longer is easier to read by itself than on one line.
const LONGEST_INLINE: usize = 2000;

pub struct WholeFiles {
    pub drafts: BTreeMap<PathBuf, FileContent>,
    /// Those that several keys name with `from`.
    shared: BTreeSet<PathBuf>,
}

/// A case of a TOML or scenario file.
#[derive(Clone, Copy)]
pub struct CasePlace<'a> {
    pub group: &'a Group,
    pub file: &'a Path,
    pub index: usize,
}

impl WholeFiles {
    pub fn new(rubric: &Rubric) -> Self {
        let (mut sources, mut named, mut shared) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let groups = rubric.problems.iter().flat_map(Problem::groups);
        for group in groups.filter(|group| sources.insert(group.source())) {
            let real = group.linked_files.iter().filter_map(|path| path.canonicalize().ok());
            shared.extend(real.filter(|path| !named.insert(path.clone())));
        }
        Self { drafts: BTreeMap::new(), shared }
    }

    /// `content_of` is how loading will read the file.
    pub fn store(
        &mut self,
        path: PathBuf,
        output: &ExpectedOutput,
        group: &Group,
        content_of: fn(Vec<u8>) -> FileContent,
    ) -> DraftResult<()> {
        let name = files::last_part(&path);
        let content = as_saved(output, group);
        if content_of(content.bytes().to_vec()) != content {
            return Err(format!(
                "{name} would not be read back as it is, for its line ends or byte-order mark. \
                 State it as a string, in a TOML case"
            ));
        }
        if content.bytes().len() as u64 > MOST_LINKED_MB << 20 {
            return Err(format!("{name} would be too large: the limit is {MOST_LINKED_MB} MB"));
        }
        if std::fs::read(&path).is_ok_and(|old| content_of(old) == content) {
            return Ok(());
        }
        let is_shared = path.canonicalize().is_ok_and(|real| self.shared.contains(&real));
        if is_shared || self.drafts.get(&path).is_some_and(|earlier| *earlier != content) {
            return Err(format!(
                "{name} would change, and another key names it. Give each its own file"
            ));
        }
        self.drafts.insert(path, content);
        Ok(())
    }

    /// The new value of `stdout`, `stderr` or, if it `is_file`, the entry `name` of `writes`. `None`
    /// where the old one still names the file that holds it.
    pub fn value_for(
        &mut self,
        place: CasePlace,
        (name, is_file): (&str, bool),
        old_from: Option<&str>,
        output: &ExpectedOutput,
    ) -> DraftResult<Option<Toml>> {
        if let Some(from) = old_from {
            self.store(linked_path(place.file, from), output, place.group, FileContent::of)?;
            return Ok(None);
        }
        let content = as_saved(output, place.group);
        if let FileContent::Text(text) = &content
            && (!is_file
                || text.len() <= LONGEST_INLINE
                || FileContent::of(text.clone().into()) != content)
        {
            return Ok(if is_file { Some(quote(text)) } else { inline(output) });
        }
        let from = self.free_name(place, name);
        self.store(linked_path(place.file, &from), output, place.group, FileContent::of)?;
        Ok(Some(Toml::from(InlineTable::from_iter([("from", quote(&from))]))))
    }

    /// Cases may have been put in another order since an earlier file got its number.
    fn free_name(&self, place: CasePlace, name: &str) -> String {
        let stem = place.file.file_stem().unwrap_or_default().to_string_lossy();
        let is_taken = |from: &str| {
            let path = linked_path(place.file, from);
            path.exists() || self.drafts.contains_key(&path)
        };
        let mut number = place.index + 1;
        while is_taken(&format!("{stem}-expected/{number}/{name}")) {
            number += 1;
        }
        format!("{stem}-expected/{number}/{name}")
    }
}

/// Line ends count only under an exact comparison.
fn as_saved(output: &ExpectedOutput, group: &Group) -> FileContent {
    match output {
        ExpectedOutput::Binary(bytes) => FileContent::Binary(bytes.clone()),
        ExpectedOutput::Text(text) if group.comparison.output == Compare::Exact => {
            FileContent::Text(text.clone())
        }
        ExpectedOutput::Text(text) => {
            let lines = text.split('\n').map(|line| line.trim_end_matches('\r'));
            FileContent::Text(lines.collect::<Vec<_>>().join("\n"))
        }
        ExpectedOutput::Transcript(_) | ExpectedOutput::Unblessed => {
            FileContent::Text(String::new())
        }
    }
}
