//! The files of one submission that a marker can see: the graded source, and then all the rest.

use super::lookup;
use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::intake::file_kinds;
use crate::language::{BUILT_IN, CellMap, Listing};
use crate::ledger::{self, HandedWork};
use crate::results::{Location, SubmissionResult};
use crate::text::{self, SafeText, count};
use std::path::Path;

pub struct WorkFiles {
    pub files: Vec<WorkFile>,
    handed: Option<HandedWork>,
}

pub struct WorkFile {
    pub path: SafeText,
    /// For source that was graded. After a mend, it is the mended text.
    pub listing: Option<Listing>,
    /// `None` where its bytes were not kept.
    pub size: Option<usize>,
    /// Its place among the files that were handed in.
    kept: Option<usize>,
}

impl WorkFiles {
    pub fn of(folder: &Path, result: &SubmissionResult) -> Result<Self> {
        let mut files = Vec::new();
        for listing in ledger::read_sources(folder, result.graded_sha256())? {
            let path = listing.path.as_str().into();
            files.push(WorkFile { path, listing: Some(listing), size: None, kept: None });
        }
        let (handed, sources) = (HandedWork::open(folder, result), files.len());
        for (number, kept) in handed.iter().flat_map(|handed| &handed.files).enumerate() {
            let path = FileName::new(&kept.path).shown();
            match files[..sources].iter_mut().find(|file| file.path == path) {
                Some(source) => (source.size, source.kept) = (kept.size, Some(number)),
                None => files.push(WorkFile {
                    path,
                    listing: None,
                    size: kept.size,
                    kept: Some(number),
                }),
            }
        }
        Ok(Self { files, handed })
    }

    /// False for a folder that was graded before files were kept, which has only the source.
    pub fn is_complete(&self) -> bool {
        self.handed.is_some() || self.files.is_empty()
    }

    pub fn get(&self, number: usize) -> Result<&WorkFile> {
        self.files.get(number).ok_or_else(|| Error::usage("there is no such file"))
    }

    /// Where a problem's code starts, if grading found it.
    pub fn place_of(&self, problem: &str) -> Option<Location> {
        let mut listings = self.files.iter().flat_map(|file| &file.listing);
        listings.find_map(|it| Some(Location::new(&it.path, *it.problem_lines.get(problem)?)))
    }

    /// As it was handed in.
    pub fn bytes(&mut self, number: usize) -> Result<Vec<u8>> {
        let file = self.get(number)?;
        let (path, kept) = (file.path.clone(), file.size.and(file.kept));
        match (&mut self.handed, kept) {
            (Some(handed), Some(kept)) => handed.read(kept),
            _ => {
                Err(Error::usage(format_args!("{path} was not kept. It is in the class's folder")))
            }
        }
    }

    /// Its path in the submission, if grading had it and so a mend can change it.
    pub fn graded_path(&self, number: usize) -> Option<&str> {
        let kept = &self.handed.as_ref()?.files[self.files.get(number)?.kept?];
        kept.is_graded.then_some(&kept.path)
    }

    /// The text that lines count in. `None` for a file that is not text.
    pub fn text(&mut self, number: usize) -> Result<Option<Listing>> {
        let file = self.get(number)?;
        if file.listing.is_some() || file.size.is_none() || file_kinds::is_media(&file.path) {
            return Ok(file.listing.clone());
        }
        let path = file.path.to_string();
        let extension = FileName::new(&path).extension();
        let spec = BUILT_IN.iter().find(|spec| spec.extensions.contains(&extension.as_str()));
        let language = spec.map(|spec| spec.name).unwrap_or_default().to_owned();
        let text = text::decode(&self.bytes(number)?).text;
        Ok((!text.contains('\0')).then_some(Listing { path, language, text, ..Listing::default() }))
    }

    pub fn place(&mut self, number: usize, line: u32) -> Result<Location> {
        let Some(Listing { path, text, .. }) = self.text(number)? else {
            let path = &self.get(number)?.path;
            return Err(Error::usage(format_args!("{path} is not text, so it has no lines")));
        };
        let lines = text.lines().count().max(1);
        if !(1..=lines).contains(&(line as usize)) {
            return Err(Error::usage(format_args!("{path} has {}", count(lines, "line"))));
        }
        Ok(CellMap::of(&path, &text).place(&path, line))
    }

    /// Reads `FILE:LINE`. The file's folders may be left out if its name is its own.
    pub fn typed_place(&mut self, typed: &str) -> Result<Location> {
        let place = typed.trim().rsplit_once(':').map(|(name, line)| (name, line.trim().parse()));
        let Some((name, Ok(line))) = place else {
            let typed = SafeText::line(typed, 200);
            return Err(Error::usage(format_args!(
                "`{typed}` is not a place such as README.md:12"
            )));
        };
        let name = name.replace('\\', "/");
        let name = name.trim_start_matches("./");
        let numbers = 0..self.files.len();
        let mut fitting: Vec<_> =
            numbers.clone().filter(|n| &*self.files[*n].path == name).collect();
        if fitting.is_empty() {
            let ending = format!("/{name}");
            fitting.extend(numbers.filter(|n| self.files[*n].path.ends_with(&ending)));
        }
        if let [number] = fitting[..] {
            return self.place(number, line);
        }
        let paths: Vec<&str> = self.files.iter().map(|file| file.path.as_str()).collect();
        Err(lookup::not_found("single file of this student's called", name, &paths))
    }
}
