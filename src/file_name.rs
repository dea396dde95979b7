//! The parts of a submitted file's path. Everything that reads a name asks here, so that
//! `util (1).py.txt` is the same module to the locator, the compiler's copy and the rules.

use crate::text::SafeText;

const LONGEST_SHOWN: usize = 200;
/// What an editor, a browser or a person adds after a file's own ending, besides a number.
const ADDED_ENDINGS: [&str; 7] = ["txt", "bak", "backup", "orig", "old", "save", "tmp"];

/// A relative path with `/` between its parts. The examples are for `lab/util (1).py.txt`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileName<'a>(&'a str);

impl<'a> FileName<'a> {
    pub fn new(path: &'a str) -> Self {
        Self(path)
    }

    /// `lab`; empty at the top.
    pub fn folder(self) -> &'a str {
        self.0.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// The last part of [`Self::folder`].
    pub fn folder_name(self) -> &'a str {
        Self(self.folder()).name()
    }

    /// `util (1).py.txt`
    pub fn name(self) -> &'a str {
        self.0.rsplit_once('/').map_or(self.0, |(_, name)| name)
    }

    /// `util (1)`: the name up to its first dot.
    pub fn stem(self) -> &'a str {
        let name = self.name();
        name.split_once('.').map_or(name, |(stem, _)| stem)
    }

    /// `util (1)`, or `jdoe.hw3` for `jdoe.hw3.c`: the name up to its [own ending](Self::own_ending).
    pub fn base(self) -> &'a str {
        self.base_and_ending().0
    }

    /// `py`, in lower case: the ending that says what the file holds, or else nothing.
    pub fn own_ending(self) -> String {
        self.base_and_ending().1.to_lowercase()
    }

    fn base_and_ending(self) -> (&'a str, &'a str) {
        let is_added =
            |ending: &str| ADDED_ENDINGS.iter().any(|it| it.eq_ignore_ascii_case(ending));
        let (mut base, mut own) = (self.name(), "");
        while let Some((rest, ending)) = base.rsplit_once('.') {
            if own.is_empty() {
                if !is_added(ending) && ending.parse::<u32>().is_err() {
                    own = ending;
                }
            // An editor that hides endings may have added a second, as in `sum.py.py`.
            } else if !ending.eq_ignore_ascii_case(own) && !ending.eq_ignore_ascii_case("txt") {
                break;
            }
            base = rest;
        }
        (base, own)
    }

    /// `util`: the stem without the `(1)` or `-2` that a browser or an LMS adds to a second copy.
    pub fn module(self) -> &'a str {
        without_copy_number(self.stem())
    }

    /// Likewise of the base, for a language in which another file may ask for `jdoe.list.h`.
    pub fn dotted_module(self) -> &'a str {
        without_copy_number(self.base())
    }

    /// The module, or the folder's name for a file that stands for its folder, as `__init__` does.
    pub fn imported_as(self, folder_module: Option<&str>) -> &'a str {
        if folder_module == Some(self.module()) { self.folder_name() } else { self.module() }
    }

    /// `py` and `txt`: all that follows the stem, in lower case.
    pub fn endings(self) -> Vec<String> {
        self.name().split('.').skip(1).map(str::to_lowercase).collect()
    }

    /// `txt`: the last ending, in lower case. A name such as `.gitignore` has none.
    pub fn extension(self) -> String {
        self.split_extension().1.trim_start_matches('.').to_ascii_lowercase()
    }

    /// `lab/util (1).py` and `.txt`: the whole path, cut before its extension.
    pub fn split_extension(self) -> (&'a str, &'a str) {
        let name = self.name();
        let length = match name.rfind('.') {
            None | Some(0) => 0,
            Some(dot) => name.len() - dot,
        };
        self.0.split_at(self.0.len() - length)
    }

    /// `lab/words.txt` for `lab/words-2.txt`.
    pub fn without_copy_number(self) -> String {
        let (rest, extension) = self.split_extension();
        [without_copy_number(rest), extension].concat()
    }

    /// The whole path, as messages and results give it.
    pub fn shown(self) -> SafeText {
        SafeText::line(self.0, LONGEST_SHOWN)
    }
}

fn without_copy_number(name: &str) -> &str {
    let without_number = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ')');
    match without_number.strip_suffix(['-', '(']).map(str::trim_end) {
        Some(module) if !module.is_empty() => module,
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_downloaded_name_is_taken_apart() {
        let name = FileName::new("cs1/lab.2/util (1).PY.txt");
        assert_eq!((name.folder(), name.folder_name()), ("cs1/lab.2", "lab.2"));
        assert_eq!(
            (name.name(), name.stem(), name.module()),
            ("util (1).PY.txt", "util (1)", "util")
        );
        assert_eq!(name.endings(), ["py", "txt"]);
        assert_eq!(name.split_extension(), ("cs1/lab.2/util (1).PY", ".txt"));
    }

    #[test]
    fn a_base_may_have_dots() {
        for (path, base, ending) in [
            ("jdoe.hw3.c", "jdoe.hw3", "c"),
            ("v1.0/hw3.2.PY.txt", "hw3.2", "py"),
            ("list.h.1", "list", "h"),
            ("sum.py.py", "sum", "py"),
            ("Sum.txt.java", "Sum", "java"),
            ("sum.old.c.bak", "sum.old", "c"),
            ("Sum.txt", "Sum", ""),
        ] {
            let name = FileName::new(path);
            assert_eq!((name.base(), &*name.own_ending()), (base, ending));
        }
    }

    #[test]
    fn a_number_is_dropped_only_where_a_copy_would_add_it() {
        let modules =
            ["sum-2.c", "lab2.c", "-1.c", "h-index"].map(|path| FileName::new(path).module());
        assert_eq!(modules, ["sum", "lab2", "-1", "h-index"]);
    }

    #[test]
    fn a_dot_in_a_folder_or_at_the_start_is_no_extension() {
        for path in ["v1.0/Makefile", ".gitignore", "a/.gitignore", ""] {
            assert_eq!(FileName::new(path).extension(), "", "{path}");
        }
    }
}
