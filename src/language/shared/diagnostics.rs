//! The one wording of code that does not compile, whichever compiler or driver found the errors.
//!
//! It uses the student's own file names, quotes their own lines, and holds no path of this machine.

use crate::language::source::Source;
use crate::observation::{Obstacle, ObstacleKind};
use crate::results::Location;
use crate::text::{SafeText, count};
use lazy_regex::regex;
use std::collections::{BTreeMap, BTreeSet};
use std::ptr;

const MOST_ERRORS: usize = 5;
const MOST_UNPLACED_LINES: usize = 15;
const LONGEST_MESSAGE: usize = 300;
const LONGEST_DETAILS: usize = 600;
const LONGEST_QUOTE: usize = 160;

/// One error at one line.
#[derive(Debug, Clone)]
pub struct Diagnostic<'a> {
    pub source: &'a Source,
    /// Whether the file is the instructor's. Its code is never quoted.
    pub is_helper: bool,
    /// From 1. A line beyond the file's end stands for its last.
    pub line: u32,
    /// One line, such as `error: 'x' undeclared`.
    pub message: String,
    /// Further lines, or none.
    pub details: String,
}

/// Shows the first few errors, one for each line: the others on it mostly follow from the first.
pub fn does_not_compile(errors: &[Diagnostic]) -> Obstacle {
    list_errors(errors, false)
}

/// `is_partial` says that the compiler found more errors than these.
pub(super) fn list_errors(errors: &[Diagnostic], is_partial: bool) -> Obstacle {
    let mut places = BTreeSet::new();
    let mut lines = Vec::new();
    let mut at = Vec::new();
    let mut line_counts = BTreeMap::new();
    for error in errors {
        let count_lines = || error.source.text.lines().count();
        let place = error
            .place(*line_counts.entry(ptr::from_ref(error.source)).or_insert_with(count_lines));
        if !places.insert(place.clone()) || places.len() > MOST_ERRORS {
            continue;
        }
        lines.push(error.describe(&place));
        if !error.is_helper {
            at.push(place);
        }
    }
    if places.len() > MOST_ERRORS {
        let more = count(places.len() - MOST_ERRORS, "more error");
        lines.push(format!("and {}{more}.", if is_partial { "at least " } else { "" }));
    }
    let subject = at.first().map_or("The code", |place| place.file.as_str());
    let message = format!("{subject} does not compile:\n{}", lines.join("\n"));
    Obstacle::new(ObstacleKind::DoesNotCompile, message).with_places(at)
}

/// For complaints that name no line, as a linker's do. `source` is the file that was being built.
pub fn does_not_compile_anywhere(source: Option<&Source>, complaints: &str) -> Obstacle {
    let subject = source.map_or("The code".into(), |source| source.file_name().shown());
    let mut message = format!("{subject} does not compile:");
    for line in without_machine_paths(complaints).lines().take(MOST_UNPLACED_LINES) {
        message += &format!("\n{}", SafeText::line(line, LONGEST_MESSAGE));
    }
    Obstacle::new(ObstacleKind::DoesNotCompile, message)
}

/// For a scenario's step, or else its source at file level. `lacks` is the name that the compiler
/// could not find, if that is why.
pub fn script_does_not_compile(is_in_step: bool, reason: &str, lacks: Option<String>) -> Obstacle {
    let subject = if is_in_step { "The last step" } else { "The test's own code" };
    let reason = SafeText::line(&without_machine_paths(reason), LONGEST_DETAILS);
    let message = format!("{subject} does not compile against your code: {reason}");
    Obstacle { lacks, ..Obstacle::new(ObstacleKind::DoesNotCompile, message) }
}

impl Diagnostic<'_> {
    fn place(&self, lines_in_file: usize) -> Location {
        let last_line = u32::try_from(lines_in_file).unwrap_or(u32::MAX);
        Location::new(&self.source.path, self.line.min(last_line).max(1))
    }

    fn describe(&self, place: &Location) -> String {
        let message = SafeText::line(&without_machine_paths(&self.message), LONGEST_MESSAGE);
        let mut described = if self.is_helper {
            format!("In the instructor's test code ({place}): {message}")
        } else {
            let code = self.source.text.lines().nth(place.line as usize - 1).unwrap_or_default();
            format!("{place}: {message}\n    {}", SafeText::line(code.trim(), LONGEST_QUOTE))
        };
        let details = without_machine_paths(self.details.trim_end());
        if !details.is_empty() {
            described += &format!("\n{}", SafeText::block(&details, LONGEST_DETAILS));
        }
        described
    }
}

/// Keeps the last part of a full path, less the random `ccAb12Xy` of a temporary object's name.
fn without_machine_paths(text: &str) -> String {
    regex!(r"(?m)(^|[\s`'(])(?:/[\w.+-]+)+/(?:cc\w{6})?").replace_all(text, "$1").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error<'a>(source: &'a Source, line: u32, message: &str) -> Diagnostic<'a> {
        let message = message.to_owned();
        Diagnostic { source, is_helper: false, line, message, details: String::new() }
    }

    #[test]
    fn the_students_line_is_quoted_and_a_helpers_is_not() {
        let own = Source::from_text("lab/a (1).x", "one\n  two\n");
        let helper = Source::from_text("aid.x", "secret\n");
        let obstacle = does_not_compile(&[
            Diagnostic { is_helper: true, ..error(&helper, 1, "no f") },
            Diagnostic { details: "  more\n".into(), ..error(&own, 9, "see /usr/lib/y.h") },
            error(&own, 2, "a second on that line"),
        ]);
        assert_eq!(
            obstacle.message,
            "lab/a (1).x does not compile:\nIn the instructor's test code (aid.x:1): no f\n\
             lab/a (1).x:2: see y.h\n    two\n  more"
        );
        assert_eq!(obstacle.at, [Location::new("lab/a (1).x", 2)]);
    }

    #[test]
    fn errors_beyond_the_first_few_are_counted() {
        let own = Source::from_text("a.x", &"line\n".repeat(9));
        let errors: Vec<_> = (0..=7).map(|line| error(&own, line, "wrong")).collect();
        let obstacle = does_not_compile(&errors);
        assert_eq!(obstacle.at.len(), MOST_ERRORS);
        assert!(obstacle.message.ends_with("\nand 2 more errors."), "{}", obstacle.message);
    }
}
