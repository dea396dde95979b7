//! Changes to a scenario file that leave every other line as the instructor had it.

use super::case_keys::{ContentPlacer, DraftResult, set_writes};
use crate::rubric::scenario::{before_comment, ending_as_line, line_of_key};
use crate::rubric::{StatedResults, Step};
use std::collections::BTreeMap;
use toml_edit::DocumentMut;

/// Lines are counted from 1, in the file as it was.
pub struct ScenarioDraft {
    lines: Vec<String>,
    /// What stands in place of a line.
    replaced: BTreeMap<u32, Vec<String>>,
}

impl ScenarioDraft {
    /// `text` has LF line ends.
    pub fn new(text: &str) -> Self {
        Self { lines: text.split('\n').map(str::to_owned).collect(), replaced: BTreeMap::new() }
    }

    fn line(&self, number: u32) -> String {
        self.lines.get(number.saturating_sub(1) as usize).cloned().unwrap_or_default()
    }

    /// Says whether anything changed.
    pub fn restate(&mut self, old: &StatedResults, new: &StatedResults) -> bool {
        let mut edits: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        let mut after = Vec::new();
        let old_ending_line = old.ending.as_ref().map(|(_, line)| *line);
        let ending = new.ending.as_ref().and_then(|(ending, _)| ending_as_line(ending));
        if !new.ends_like(old) {
            match old_ending_line {
                Some(number) => drop(edits.insert(number, self.with_its_comment(number, ending))),
                None => after.extend(ending),
            }
        }
        if !new.prints_like(old) {
            let spelt =
                new.prints.iter().map(|(text, _)| format!("prints {text}").trim_end().to_owned());
            let mut lines: Vec<String> = spelt.collect();
            match (old.prints.split_last(), old_ending_line) {
                // Line for line, so that a comment between two stays where it was.
                (Some(((_, last), earlier)), _) => {
                    for (_, number) in earlier {
                        edits.insert(*number, lines.drain(..lines.len().min(1)).collect());
                    }
                    edits.insert(*last, lines);
                }
                (None, Some(number)) => {
                    lines.extend(edits.remove(&number).unwrap_or_else(|| vec![self.line(number)]));
                    edits.insert(number, lines);
                }
                (None, None) => drop(after.splice(..0, lines)),
            }
        }
        if !after.is_empty() {
            edits
                .entry(old.last_line)
                .or_insert_with(|| vec![self.line(old.last_line)])
                .extend(after);
        }
        let has_changed = !edits.is_empty();
        self.replaced.extend(edits);
        has_changed
    }

    /// `new` in place of the line, with the comment that the line ended in.
    fn with_its_comment(&self, number: u32, new: Option<String>) -> Vec<String> {
        let old = self.line(number);
        let comment = &old[before_comment(&old).len()..];
        match new {
            Some(new) => vec![new + comment],
            None if comment.trim().is_empty() => Vec::new(),
            None => vec![comment.trim().to_owned()],
        }
    }

    /// Rewrites the line that gives the case's `writes`.
    pub fn restate_files(&mut self, new: &Step, place: &mut ContentPlacer) -> DraftResult<()> {
        let within = new.expected.stated.first().map_or(0, |first| first.line);
        let number = line_of_key(&self.lines, within, "writes").ok_or("it has no `writes` line")?;
        let mut line: DocumentMut =
            self.line(number).trim_end().parse().map_err(|cause| format!("{cause}"))?;
        set_writes(line.as_table_mut(), new, place)?;
        self.replaced.insert(number, vec![line.to_string().trim_end().to_owned()]);
        Ok(())
    }

    pub fn text(&self) -> Option<String> {
        let mut lines: Vec<&str> = Vec::new();
        for (line, number) in self.lines.iter().zip(1..) {
            match self.replaced.get(&number) {
                Some(new) => lines.extend(new.iter().map(String::as_str)),
                None => lines.push(line),
            }
        }
        (!self.replaced.is_empty()).then(|| lines.join("\n"))
    }
}
