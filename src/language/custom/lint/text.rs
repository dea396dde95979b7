//! The text that a linter is given for one of a student's files, and the way back to their lines.

use crate::language::notebook::{self, CellMap};
use crate::language::source::Source;
use encoding_rs::UTF_8;
use lazy_regex::{regex, regex_is_match};
use serde::Serialize;
use std::collections::HashSet;

#[derive(Serialize)]
pub struct LintedText {
    pub text: String,
    /// For each line, its number in the student's file. `None` where the student did not write it.
    lines: Vec<Option<u32>>,
}

/// One of the student's files.
pub struct LintedFile<'a> {
    pub handed_in: &'a Source,
    /// As it is graded, with any class of the course's that was pasted into it blanked out.
    pub graded: &'a Source,
}

impl LintedText {
    /// `may_silence` says whether a line's comment may turn the linter off.
    pub fn of(file: &LintedFile, may_silence: impl Fn(&str) -> bool) -> Self {
        let source = file.handed_in;
        let written = notebook::as_written(source);
        let graded: Vec<&str> = file.graded.text.lines().collect();
        let pasted: HashSet<u32> = (1..)
            .zip(source.text.lines().zip(graded))
            .filter_map(|(number, (own, graded))| (own != graded).then_some(number))
            .collect();
        let numbered = (1..).map(Some).zip(written.split_inclusive('\n'));
        let cells = CellMap::of(&source.path, &source.text);
        let kept = if cells.is_empty() { numbered.collect() } else { code_of(numbered, &cells) };
        let mut linted = Self { text: String::new(), lines: Vec::new() };
        for (number, line) in kept {
            let mut line =
                if may_silence(line) { line.to_owned() } else { without_silencing(line) };
            // The copy is in UTF-8, whatever the file says of itself.
            if source.encoding != UTF_8 && linted.lines.len() < 2 {
                line = regex!(r"^(\s*#.*)c(oding[:=])").replace(&line, "${1}x$2").into_owned();
            }
            linted.text += &line;
            linted.lines.push(number.filter(|number| !pasted.contains(number)));
        }
        linted
    }

    /// Linters give line 0 for a whole file, and one past the last for its end.
    pub fn own_line(&self, line: usize) -> Option<u32> {
        *self.lines.get(line.min(self.lines.len()).saturating_sub(1))?
    }
}

type LineOfFile<'a> = (Option<u32>, &'a str);

/// A notebook's cells of code as a file would hold them, two blank lines apart. Its prose is comments.
fn code_of<'a>(
    lines: impl Iterator<Item = LineOfFile<'a>>,
    cells: &CellMap,
) -> Vec<LineOfFile<'a>> {
    let lines: Vec<LineOfFile> = lines.collect();
    let is_blank = |(_, text): &LineOfFile| text.trim().is_empty();
    let mut kept = Vec::new();
    for cell in lines.split(|(number, _)| number.is_some_and(|it| cells.is_heading(it))) {
        if cell.iter().all(|line| is_blank(line) || line.1.trim_start().starts_with('#')) {
            continue;
        }
        if !kept.is_empty() {
            kept.extend([(None, "\n"); 2]);
        }
        let start = cell.iter().take_while(|line| is_blank(line)).count();
        let end = cell.len() - cell.iter().rev().take_while(|line| is_blank(line)).count();
        // What stands in for a line that only Jupyter can run is not the student's.
        let is_magic = |text: &str| regex_is_match!(r"(?:^|  )# (?:\w+ *= *)?[%!?]", text);
        kept.extend(
            cell[start..end].iter().map(|&(at, text)| (at.filter(|_| !is_magic(text)), text)),
        );
    }
    kept
}

/// The line with one letter changed in each comment that would turn a linter off.
fn without_silencing(line: &str) -> String {
    let Some(comment) = regex!(r"#|//|/\*|^\s*(?:\*|--|;)").find(line) else { return line.into() };
    let (code, comment) = line.split_at(comment.start());
    let directive = regex!(
        r"(?ix-u) \b(?: no(?:qa|pep8|sec|pmd|sonar|lint) | (?:pylint|ruff|flake8|mypy|pyright|isort|rubocop)\s*[:=]
        | type:\s*ignore | fmt:\s*(?:off|skip) | (?:checkstyle|cs)[\s:._]*(?:off|ignore) | suppress\s+checkstyle
        | eslint[\s-] | cppcheck-suppress | shellcheck\s+disable | clang-format\s+off )"
    );
    let changed =
        directive.replace_all(comment, |found: &regex::Captures| format!("x{}", &found[0][1..]));
    format!("{code}{changed}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_comment_loses_its_directive_and_no_line_changes_length() {
        for (line, changed) in [
            ("noqa = 1  # NOQA: E1 é", "noqa = 1  # xOQA: E1 é"),
            ("# ruff: noqa", "# xuff: xoqa"),
            ("# pylint: disable=all", "# xylint: disable=all"),
            ("int x; // NOLINTNEXTLINE", "int x; // xOLINTNEXTLINE"),
            ("/* CHECKSTYLE:OFF */", "/* xHECKSTYLE:OFF */"),
            ("nolint(pylint=1)", "nolint(pylint=1)"),
        ] {
            assert_eq!(without_silencing(line), changed);
        }
    }
}
