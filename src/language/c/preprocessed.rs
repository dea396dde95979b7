//! Reads the preprocessor's output, which has no macros and no dead branches, for the functions
//! that are really compiled and their types.

use super::scan::{Scan, ScannedFunction};
use super::types::Declared;
use crate::language::shared::Workspace;
use crate::language::source_limits::{SourceBudget, SourceLimit, past_limit};
use crate::observation::Obstacle;
use crate::text;
use lazy_regex::{regex_captures, regex_replace_all};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// One file with all that it includes.
#[derive(Default)]
pub struct Preprocessed {
    /// As the preprocessor wrote it.
    pub output: Vec<u8>,
    pub functions: Vec<CompiledFunction>,
    pub prototypes: Vec<CompiledFunction>,
}

#[derive(Clone)]
pub struct CompiledFunction {
    pub name: String,
    /// A position among the workspace's files. A `#line` directive can hide it.
    pub file: Option<usize>,
    pub line: u32,
    pub parameters: Vec<Declared>,
    pub result: Declared,
    pub is_static: bool,
    /// Whether its brackets are empty, with no `void` in them.
    pub has_open_list: bool,
    /// Such as `long f(char *s)`.
    pub header: String,
}

impl CompiledFunction {
    /// The parameters, and last the result.
    pub fn types(&self) -> impl Iterator<Item = &Declared> {
        self.parameters.iter().chain([&self.result])
    }
}

/// Where one line of the output came from.
#[derive(Clone, Copy)]
struct LineOrigin {
    file: Option<usize>,
    line: u32,
}

/// The output without what the system's headers put there.
#[derive(Default)]
struct OwnLines {
    text: String,
    origins: Vec<LineOrigin>,
}

/// `unit` is the position of the file that was preprocessed. What macros and includes make of it
/// is held to the limits on source too, and there is no `output` where it was too large to collect.
pub fn read(
    output: Option<&[u8]>,
    unit: usize,
    workspace: &Workspace,
) -> Result<Preprocessed, Obstacle> {
    let too_large = |limit| {
        let name = workspace.files[unit].source.file_name();
        past_limit(name, format_args!("{limit} once it is preprocessed"))
    };
    let output = output.ok_or_else(|| too_large(SourceLimit::Bytes))?;
    let own = own_lines(&text::from_output(output), unit, |path| workspace.position_of(path));
    SourceBudget::default().admit(&own.text).map_err(too_large)?;
    let text = with_plain_letters(&own.text);
    let scan = Scan::new(&text);
    let all =
        |found: &[ScannedFunction]| found.iter().filter_map(|it| compiled(it, &own)).collect();
    Ok(Preprocessed {
        output: output.to_vec(),
        functions: all(&scan.functions),
        prototypes: all(&scan.prototypes),
    })
}

fn compiled(function: &ScannedFunction, own: &OwnLines) -> Option<CompiledFunction> {
    let origin = own.origins.get(function.line as usize - 1)?;
    let parameters = function.parameters.iter().enumerate();
    Some(CompiledFunction {
        name: function.name.text.to_owned(),
        file: origin.file,
        line: origin.line,
        parameters: parameters.map(|(at, words)| Declared::parameter(words, at)).collect(),
        result: Declared::result(&function.returns),
        is_static: function.returns.contains(&"static"),
        has_open_list: function.has_open_list,
        header: function.header(),
    })
}

/// gcc writes the name `año` as `a\U000000f1o`.
fn with_plain_letters(text: &str) -> Cow<'_, str> {
    regex_replace_all!(r"\\U([[:xdigit:]]{8})", text, |escape: &str, digits| {
        let letter = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
        // A string may hold such an escape for a line end or a quote, which must stay one.
        letter.filter(|letter| !letter.is_ascii()).map_or(escape.to_owned(), String::from)
    })
}

/// Follows the markers, such as `# 12 "code/list.h" 2`, that say where the next line is from.
fn own_lines(output: &str, unit: usize, position_of: impl Fn(&str) -> Option<usize>) -> OwnLines {
    let mut own = OwnLines::default();
    // With `-P` among the flags there are no markers, and no line is known to be the student's.
    let mut next = LineOrigin { file: None, line: 1 };
    let mut unit_path = None;
    let mut system_headers = BTreeSet::new();
    let mut positions = BTreeMap::new();
    let mut is_system = false;
    for line in output.lines() {
        if let Some((_, number, path, notes)) = regex_captures!(r#"^# ([0-9]+) "(.*)"(.*)"#, line) {
            // The first names the unit, with whatever escapes this compiler uses in a name.
            let is_unit = *unit_path.get_or_insert(path) == path;
            let position = || position_of(path);
            let file =
                if is_unit { Some(unit) } else { *positions.entry(path).or_insert_with(position) };
            // The student's files are named relative to the workspace. A 1 says that a file is
            // being included, and is not just a name that a `#line` gave.
            if file.is_none() && Path::new(path).has_root() && notes.starts_with(" 1") {
                system_headers.insert(path);
            }
            is_system = system_headers.contains(path);
            next = LineOrigin { file, line: number.parse().unwrap_or(1) };
        } else if !is_system {
            if !line.is_empty() {
                own.text += line;
                own.text.push('\n');
                own.origins.push(next);
            }
            next.line = next.line.saturating_add(1);
        }
    }
    own
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_keeps_its_origin_and_the_systems_are_dropped() {
        let output = "# 0 \"caf\\303\\251.c\"\n# 1 \"/usr/include/stdio.h\" 1 3\nsystem\n\
            # 7 \"./a.h\" 1\nheader\n# 3 \"caf\\303\\251.c\" 2\nthird\nfourth\n# 9 \"made.y\"\nlost\n";
        let own = own_lines(output, 0, |path| (path == "./a.h").then_some(1));
        assert_eq!(own.text, "header\nthird\nfourth\nlost\n");
        let origins: Vec<_> = own.origins.iter().map(|origin| (origin.file, origin.line)).collect();
        assert_eq!(origins, [(Some(1), 7), (Some(0), 3), (Some(0), 4), (None, 9)]);
    }
}
