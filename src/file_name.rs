//! The parts of a submitted file's path. Everything that reads a name asks here, so that
//! `util (1).py.txt` is the same module to the locator, the compiler's copy and the rules.

use crate::text::SafeText;

const LONGEST_SHOWN: usize = 200;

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

    /// `util`: the stem without the `(1)` or `-2` that a browser or an LMS adds to a second copy.
    pub fn module(self) -> &'a str {
        let stem = self.stem();
        let without_number = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == ')');
        match without_number.strip_suffix(['-', '(']).map(str::trim_end) {
            Some(module) if !module.is_empty() => module,
            _ => stem,
        }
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

    /// The whole path, as messages and results give it.
    pub fn shown(self) -> SafeText {
        SafeText::line(self.0, LONGEST_SHOWN)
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
