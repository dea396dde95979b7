//! What a file's name says about it.

use crate::file_name::FileName;
pub use crate::text::fold;

/// How a name marks a file as source code, from surest to least sure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Marking {
    /// `Catalan.java`
    Plain,
    /// `Catalan.java.txt`, `Catalan.java-1`
    Disguised,
    /// `Catalan`, `Catalan.txt`
    Unmarked,
    /// `Catalan.java~`, `Catalan.java.bak`
    Backup,
}

const BACKUP_ENDINGS: [&str; 8] = ["~", "#", ".bak", ".backup", ".orig", ".old", ".save", ".tmp"];
const STALE_WORDS: [&str; 8] =
    ["old", "backup", "backups", "bak", "copy", "starter", "draft", "original"];

pub fn file_name(path: &str) -> &str {
    FileName::new(path).name()
}

pub fn folder(path: &str) -> &str {
    FileName::new(path).folder()
}

pub fn stem(path: &str) -> &str {
    FileName::new(path).stem()
}

pub fn marking(path: &str, extensions: &[&str]) -> Option<Marking> {
    let name = file_name(path).to_lowercase();
    let endings: Vec<&str> = name.split('.').skip(1).collect();
    let is_ours = |ending: &str| {
        let rests = extensions.iter().filter_map(|extension| ending.strip_prefix(extension));
        rests
            .into_iter()
            .any(|rest| rest.is_empty() || rest.starts_with(['~', '#', '-', ' ', '(', '_']))
    };
    match endings.as_slice() {
        [] | ["txt"] => Some(Marking::Unmarked),
        [.., last] if extensions.contains(last) => Some(Marking::Plain),
        _ if !endings.iter().any(|ending| is_ours(ending)) => None,
        _ if BACKUP_ENDINGS.iter().any(|ending| name.ends_with(ending)) => Some(Marking::Backup),
        [.., last] if is_ours(last) || *last == "txt" || last.parse::<u32>().is_ok() => {
            Some(Marking::Disguised)
        }
        _ => None,
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether some run of the stem's words spells `module`, as in `doe_12_Catalan-1`.
pub fn stem_mentions(path: &str, module: &str) -> bool {
    let (words, module): (Vec<_>, _) = (words(stem(path)).map(fold).collect(), fold(module));
    (0..words.len())
        .any(|start| (start..words.len()).any(|end| words[start..=end].concat() == module))
}

/// Orders files from the best-named for these modules to the worst.
pub fn rank<'a>(path: &'a str, marking: Marking, modules: &[String]) -> impl Ord + use<'a> {
    let closeness = |module: &String| match stem(path) {
        stem if stem == module => 0,
        stem if fold(stem) == fold(module) => 1,
        _ if stem_mentions(path, module) => 2,
        _ => 4,
    };
    let unnamed = if fold(stem(path)) == "main" { 3 } else { 4 };
    let closeness = modules.iter().map(closeness).fold(unnamed, i32::min);
    let looks_stale = words(path).any(|word| STALE_WORDS.contains(&fold(word).as_str()));
    (
        marking == Marking::Backup,
        looks_stale,
        closeness,
        marking,
        path.matches('/').count(),
        path.len(),
        path,
    )
}
