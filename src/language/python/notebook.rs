//! Makes Python of a notebook's code cells. What only Jupyter can run becomes a comment.

use super::syntax::SYNTAX;
use crate::language::notebook::SET_ASIDE;
use crate::syntax::ParseBudget;
use lazy_regex::{regex, regex_captures, regex_is_match};

/// The magics that run the rest of their cell as Python, and keep its names.
const RUNNING_MAGICS: [&str; 5] = ["time", "capture", "prun", "memit", "snakeviz"];

pub fn clean_cells(cells: &mut [String]) {
    let has_checker = |cell: &String| {
        regex_is_match!(r"(?m)^\s*(?:import|from) +(?:otter|client\.api|okgrade|gofer)\b", cell)
    };
    let has_checker = cells.iter().any(has_checker);
    for cell in cells.iter_mut() {
        *cell = cleaned(cell, has_checker);
    }
    set_aside_broken(cells);
}

fn cleaned(cell: &str, has_checker: bool) -> String {
    let first = cell.lines().find(|line| is_code(line)).unwrap_or_default();
    if let Some((_, magic, rest)) = regex_captures!(r"^\s*%%(\w+)(.*)", first) {
        // The notebook goes on to import such a file, and so has its definitions.
        let writes_module = ["writefile", "file"].contains(&magic) && rest.trim().ends_with(".py");
        if !RUNNING_MAGICS.contains(&magic) && !writes_module {
            return each_line_after("# ", cell);
        }
    }
    // Jupyter forgives a cell that is indented as a whole.
    let margin = &first[..first.len() - first.trim_start().len()];
    let has_prompts = first.trim_start().starts_with(">>>");
    let (mut text, mut state, mut continues_magic) = (String::new(), LineState::default(), false);
    for line in cell.lines() {
        let mut line = line.strip_prefix(margin).unwrap_or(line);
        if has_prompts {
            line = &line[regex!(r"^(?:>>>|\.\.\.) ?").find(line).map_or(0, |it| it.end())..];
        }
        let translated = if continues_magic {
            Some(format!("# {line}"))
        } else {
            state.is_between_statements().then(|| translated(line, has_checker)).flatten()
        };
        continues_magic =
            translated.as_ref().is_some_and(|it| it.contains("# ") && it.ends_with('\\'));
        let line = translated.as_deref().unwrap_or(line);
        state.pass_over(line);
        text.extend([line, "\n"]);
    }
    text
}

fn is_code(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

fn each_line_after(mark: &str, cell: &str) -> String {
    cell.lines().flat_map(|line| [mark, line, "\n"]).collect()
}

/// What stands for the first line of a statement, where that is not the line itself.
fn translated(line: &str, has_checker: bool) -> Option<String> {
    let code = line.trim_start();
    let indent = &line[..line.len() - code.len()];
    if let Some((_, target, timed)) = regex_captures!(r"^([\w.,\s]+=\s*)?%time\s+(.+)", code) {
        return Some(format!("{indent}{target}{timed}"));
    }
    let run = regex_captures!(r#"^%run\s+(?:-i\s+)?["']?(?:\./)?(\w+)(?:\.py)?["']?\s*$"#, line);
    if let Some((_, module)) = run {
        return Some(format!("from {module} import *  # {line}"));
    }
    let is_for_jupyter = regex_is_match!(
        r"^(?:[\w.,\s]+=\s*)?(?:!|%%?\w|get_ipython\(\)\..*\)\s*$)|^\?|^[\w.*]+\?\??\s*$",
        code
    ) || (has_checker && is_checking(code));
    // A block must keep a statement.
    let filler = if indent.is_empty() { "" } else { "pass  " };
    is_for_jupyter.then(|| format!("{indent}{filler}# {code}"))
}

/// The lines of otter and ok, which would run the course's tests or hand the work in.
fn is_checking(code: &str) -> bool {
    regex_is_match!(
        r"^(?:import +otter\s*$|from +(?:otter|client\.api|okgrade|gofer)\b[\w., ]*$)",
        code
    ) || regex_is_match!(
        r"^(?:\w+ *= *)?(?:(?:grader|ok|otter)\.(?:check|grade|export|auth|submit|backup|to_pdf|Notebook)\w*|Notebook)\(.*\);?\s*(?:#.*)?$",
        code
    )
}

/// What is open at the end of a line. A line inside it may well start with `%` or `!=`.
#[derive(Default)]
struct LineState {
    brackets: usize,
    quote: Option<&'static str>,
    is_continued: bool,
}

impl LineState {
    fn is_between_statements(&self) -> bool {
        self.brackets == 0 && self.quote.is_none() && !self.is_continued
    }

    fn pass_over(&mut self, line: &str) {
        self.is_continued = false;
        let mut rest = line.as_bytes();
        while let Some(&first) = rest.first() {
            let starts = |quote: &&str| rest.starts_with(quote.as_bytes());
            let mut length = 1;
            match (self.quote, first) {
                (_, b'\\') => (self.is_continued, length) = (rest.len() == 1, rest.len().min(2)),
                (Some(quote), _) if starts(&quote) => (self.quote, length) = (None, quote.len()),
                (Some(_), _) => {}
                (None, b'#') => break,
                (None, b'(' | b'[' | b'{') => self.brackets += 1,
                (None, b')' | b']' | b'}') => self.brackets = self.brackets.saturating_sub(1),
                (None, _) => {
                    self.quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(starts);
                    length = self.quote.map_or(1, str::len);
                }
            }
            rest = &rest[length..];
        }
        self.quote = self.quote.filter(|quote| quote.len() > 1 || self.is_continued);
    }
}

/// A syntax error would keep the rules from reading any of the other cells.
fn set_aside_broken(cells: &mut [String]) {
    let mut budget = ParseBudget::default();
    for cell in cells {
        if SYNTAX.parse_within(cell, &mut budget).is_ok_and(|tree| tree.root_node().has_error()) {
            *cell = each_line_after(SET_ASIDE, cell);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_cell_keeps_its_number_of_lines() {
        let pieces = [
            "\n", "\n", " ", "é", "%", "%%", "%time ", "!", "?", "(", ")", "'", "\"\"\"", "\\",
            "#", ">>>", "x", "=",
        ];
        let mut state = 14_usize;
        for _ in 0..2000 {
            let mut cell = String::new();
            for _ in 0..12 {
                state = (state * 75 + 74) % 65537;
                cell += pieces[state % pieces.len()];
            }
            let mut cells = [cell.clone()];
            clean_cells(&mut cells);
            assert_eq!(cells[0].lines().count(), cell.lines().count(), "{cell:?}");
        }
    }
}
