//! What a file's name says about whether it is the code that is wanted.

use crate::file_name::FileName;
use crate::language::{Language, notebook};
use crate::text::fold;
use heck::ToSnakeCase;

const BACKUP_ENDINGS: [&str; 8] = ["~", "#", ".bak", ".backup", ".orig", ".old", ".save", ".tmp"];
const STALE_WORDS: [&str; 8] =
    ["old", "backup", "backups", "bak", "copy", "starter", "draft", "original"];
const TEST_WORDS: [&str; 7] =
    ["test", "tests", "tester", "testing", "unittest", "unittests", "spec"];

/// How a name marks a file as source code, from surest to least sure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameStyle {
    /// `Catalan.java`
    Plain,
    /// `Catalan.ipynb`
    Notebook,
    /// `Catalan.java.txt`, `Catalan.java-1`
    Disguised,
    /// `Catalan`, `Catalan.txt`
    Unmarked,
    /// `Catalan.java~`, `Catalan.java.bak`
    Backup,
}

impl NameStyle {
    pub fn in_language(name: FileName, language: &Language) -> Option<Self> {
        if language.spec.clean_cells.is_some() && notebook::is_notebook(name.name()) {
            // Some browsers add this ending to a notebook.
            let is_json = name.extension() == "json";
            match Self::of(name, &[notebook::EXTENSION.to_owned()]) {
                Some(Self::Plain) => return Some(Self::Notebook),
                None if is_json => return Some(Self::Disguised),
                None => {}
                style => return style,
            }
        }
        Self::of(name, &language.extensions)
    }

    /// `None` where the name rules out a language with these extensions.
    pub fn of(name: FileName, extensions: &[String]) -> Option<Self> {
        let endings = name.endings();
        let Some(last) = endings.last() else { return Some(Self::Unmarked) };
        if extensions.contains(last) {
            return Some(Self::Plain);
        }
        if !endings.iter().any(|ending| is_decorated_extension(ending, extensions)) {
            return (last == "txt").then_some(Self::Unmarked);
        }
        let lower_case = name.name().to_lowercase();
        if BACKUP_ENDINGS.iter().any(|ending| lower_case.ends_with(ending)) {
            return Some(Self::Backup);
        }
        // Any other last ending makes it another kind of file, as in `Catalan.java.pdf`.
        if is_decorated_extension(last, extensions) || last == "txt" || last.parse::<u32>().is_ok()
        {
            return Some(Self::Disguised);
        }
        None
    }
}

/// Whether an ending is one of the extensions, perhaps with something added: `java-1`, `c~`.
fn is_decorated_extension(ending: &str, extensions: &[String]) -> bool {
    extensions.iter().any(|extension| match ending.strip_prefix(extension.as_str()) {
        Some(rest) => rest.is_empty() || rest.starts_with(['~', '#', '-', ' ', '(', '_']),
        None => false,
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether some run of a name's words spells `module`, as in `doe_12_Catalan-1` or `doe.catalan.py`.
pub fn stem_mentions(name: FileName, module: &str) -> bool {
    // With no ending of its language's, `doe.catalan.txt` has none to lose.
    let title = if name.extension() == "txt" { name.split_extension().0 } else { name.base() };
    let words: Vec<String> = words(FileName::new(title).name()).map(fold).collect();
    let module = fold(module);
    (0..words.len()).any(|start| {
        let mut rest = Some(module.as_str());
        let rests = words[start..].iter().map_while(|word| {
            rest = rest?.strip_prefix(word.as_str());
            rest
        });
        rests.last() == Some("")
    })
}

/// What is left of a name such as `test_list` or `ListTests` without the word that makes it a test's.
/// `None` where neither the name nor its folder has such a word.
pub fn tested_by(name: FileName) -> Option<String> {
    let is_test_word = |word: &&str| TEST_WORDS.contains(&word.trim_end_matches(char::is_numeric));
    let (base, folder) = (name.dotted_module().to_snake_case(), name.folder_name().to_snake_case());
    let (marks, others): (Vec<&str>, Vec<&str>) = words(&base).partition(is_test_word);
    (!marks.is_empty() || is_test_word(&folder.as_str())).then(|| others.concat())
}

/// How well a file is named for some modules. The least is the best, and earlier fields count first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameRank<'a> {
    is_backup: bool,
    looks_stale: bool,
    closeness: Closeness,
    style: NameStyle,
    depth: usize,
    length: usize,
    /// Breaks every tie, so that the order of the files decides nothing.
    path: &'a str,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    Exact,
    OtherSpelling,
    Mentioned,
    CalledMain,
    Unrelated,
}

impl<'a> NameRank<'a> {
    pub fn of(path: &'a str, style: NameStyle, modules: &[String]) -> Self {
        Self {
            is_backup: style == NameStyle::Backup,
            looks_stale: words(path).any(|word| STALE_WORDS.contains(&fold(word).as_str())),
            closeness: closeness(FileName::new(path), modules),
            style,
            depth: path.matches('/').count(),
            length: path.len(),
            path,
        }
    }

    pub fn looks_stale(&self) -> bool {
        self.looks_stale
    }

    /// Whether more than a tie-break puts this name first.
    pub fn is_plainly_better(&self, other: &Self) -> bool {
        (self.looks_stale, &self.closeness, self.style)
            < (other.looks_stale, &other.closeness, other.style)
    }
}

fn closeness(name: FileName, modules: &[String]) -> Closeness {
    let stem = name.base();
    if modules.iter().any(|module| module == stem) {
        Closeness::Exact
    } else if modules.iter().any(|module| fold(module) == fold(stem)) {
        Closeness::OtherSpelling
    } else if modules.iter().any(|module| stem_mentions(name, module)) {
        Closeness::Mentioned
    } else if fold(stem) == "main" {
        Closeness::CalledMain
    } else {
        Closeness::Unrelated
    }
}
