//! Leads each `#include` to the file that it means, whatever that is called and wherever it lies.

use super::wanted::likeliest;
use crate::file_name::FileName;
use crate::language::custom::copies::{HOME, beside};
use crate::language::custom::outline::is_header;
use crate::language::shared::{SourceCopy, without_detours};
use lazy_regex::{regex, regex_is_match};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Beside [`HOME`], for includes between angle brackets. It is put on `CPATH`.
pub const ANGLED: &str = "angled";
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/include", "/usr/local/include"];

/// A file that only includes another.
pub struct Forwarding {
    /// From the workspace's folder.
    pub path: String,
    pub text: String,
}

struct Include<'a> {
    written: &'a str,
    is_quoted: bool,
}

pub fn has_any(text: &str) -> bool {
    includes_in(text).next().is_some()
}

fn includes_in(text: &str) -> impl Iterator<Item = Include<'_>> {
    let line =
        regex!(r#"(?m)^[ \t]*#[ \t]*include[ \t]*(["<])([^/">\n\\\x00][^">\n\\\x00]{0,150})[">]"#);
    line.captures_iter(text).map(|found| {
        let (_, [mark, written]) = found.extract();
        Include { written, is_quoted: mark == "\"" }
    })
}

/// The paths within [`HOME`] of the files other than headers that a test includes.
pub fn sources_included_by(test: &SourceCopy) -> Vec<String> {
    let includes =
        includes_in(&test.source.text).filter(|it| it.is_quoted && !is_header(it.written));
    let places = includes.filter_map(|include| place_of(&include, test));
    places
        .filter_map(|place| Some(place.strip_prefix(HOME)?.strip_prefix('/')?.to_owned()))
        .collect()
}

/// Where the compiler looks first, from the workspace's folder. `None` if that is outside it.
fn place_of(include: &Include, includer: &SourceCopy) -> Option<String> {
    let from =
        if include.is_quoted { format!("{HOME}/{}", includer.path) } else { format!("{ANGLED}/") };
    let place = without_detours(&beside(&from, include.written));
    (!place.starts_with("..") && regex_is_match!(r"[^/]\.\w+$", &place)).then_some(place)
}

/// Also gives the paths of the files that are included, and so are not to be compiled by themselves.
pub fn resolve(files: &[SourceCopy], modules: &[String]) -> (Vec<Forwarding>, BTreeSet<String>) {
    let mut leading: BTreeMap<String, &SourceCopy> = BTreeMap::new();
    let (mut included, mut lost) = (BTreeSet::new(), BTreeSet::new());
    let at: BTreeMap<String, &SourceCopy> =
        files.iter().map(|it| (format!("{HOME}/{}", it.path), it)).collect();
    for includer in files {
        for include in includes_in(&includer.source.text) {
            let Some(place) = place_of(&include, includer) else { continue };
            let meant =
                at.get(&place).copied().or_else(|| meant_by(&include, includer, files, modules));
            match meant {
                Some(file) => {
                    included.insert(file.path.clone());
                    leading.extend((!at.contains_key(&place)).then_some((place, file)));
                }
                None if includer.is_helper
                    && include.is_quoted
                    && !is_a_librarys(include.written) =>
                {
                    lost.insert(place);
                }
                None => {}
            }
        }
    }
    // One header that nobody has, and one of the student's that the tests never ask for.
    let mut headers = files.iter().filter(|it| it.is_own() && is_header(&it.path));
    if let (1, Some(header), None) = (lost.len(), headers.next(), headers.next()) {
        let name = FileName::new(&header.path).name();
        if !files.iter().any(|it| it.is_helper && it.source.text.contains(name)) {
            leading.extend(lost.pop_first().map(|place| (place, header)));
        }
    }
    let forwardings = leading.into_iter().map(|(path, file)| {
        let up = "../".repeat(path.matches('/').count());
        Forwarding { text: format!("#include \"{up}{HOME}/{}\"\n", file.path), path }
    });
    (forwardings.collect(), included)
}

fn meant_by<'a>(
    include: &Include,
    includer: &SourceCopy,
    files: &'a [SourceCopy],
    modules: &[String],
) -> Option<&'a SourceCopy> {
    let name = FileName::new(include.written).name();
    let is_named = |file: &&SourceCopy| {
        let names = [FileName::new(&file.path).name(), file.source.file_name().name()];
        names.iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    // A student's file never stands in for the framework's, or the system's.
    let is_installed = is_installed(include.written);
    let may_stand = |file: &&SourceCopy| {
        !file.is_own() || !is_installed || (include.is_quoted && !include.written.contains('/'))
    };
    let named = files.iter().filter(is_named).filter(may_stand).min_by_key(|file| file.is_own());
    if named.is_some() || includer.is_own() || is_installed {
        return named;
    }
    let modules = if include.is_quoted { modules } else { &[] };
    let own = |is_wanted: bool| {
        files
            .iter()
            .enumerate()
            .filter(move |(_, it)| it.is_own() && is_header(&it.path) == is_wanted)
    };
    let whole = || likeliest(name, own(false), modules).filter(|_| include.is_quoted);
    likeliest(name, own(true), modules).or_else(whole).map(|at| &files[at])
}

fn is_installed(written: &str) -> bool {
    !written.contains("..") && SYSTEM_FOLDERS.iter().any(|it| Path::new(it).join(written).is_file())
}

/// Whether it looks like a header that is installed, and not one that a student writes.
pub fn is_a_librarys(written: &str) -> bool {
    is_installed(written)
        || regex_is_match!(r"(?i-u)^(?:gtest|gmock|catch|doctest|boost|unity|criterion)", written)
}
