//! Notices points that may have been lost to how a file was read, and not to what it says.
//!
//! A file with no byte-order mark that is not UTF-8 is read by a guess. One stray byte in a comment
//! is enough to turn every `é` of an otherwise sound UTF-8 file into `Ã©`.

use crate::groups::{CaseRun, GroupRun};
use crate::language::{Language, Source};
use crate::locate::Located;
use crate::results::{Cause, Failure, Flag, FlagKind, Location};
use crate::syntax::{ParseBudget, PassageKind};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use lazy_regex::regex;

pub fn doubt(run: &GroupRun, located: &Located) -> Option<Flag> {
    let failed: Vec<&CaseRun> =
        run.cases.iter().filter(|case| case.verdict.failure().is_some()).collect();
    if failed.is_empty() {
        return None;
    }
    for source in &located.sources {
        let name = source.file_name().shown();
        let at = vec![Location::new(&source.path, 1)];
        if source.text.contains('\0') && failed.iter().any(|case| !case.verdict.ran_code()) {
            let reason = format!(
                "{name} is not plain text: it may be UTF-16 with no byte-order mark. That may be why it lost points."
            );
            return Some(Flag::new(FlagKind::Encoding, reason).with_places(at));
        }
        let was_guessed = ![UTF_8, UTF_16LE, UTF_16BE].contains(&source.encoding);
        if was_guessed
            && has_accents_in_code(source, &located.language)
            && failed.iter().any(|case| may_fail_over_accents(case, source))
        {
            let reason = format!(
                "{name} is not UTF-8, and was read as {}. It may have lost points only for how its accents were read.",
                source.encoding.name()
            );
            return Some(Flag::new(FlagKind::Encoding, reason).with_places(at));
        }
    }
    None
}

fn accents(text: &str) -> usize {
    text.chars().filter(|c| !c.is_ascii()).count()
}

fn has_accents_in_code(source: &Source, language: &Language) -> bool {
    let mut in_comments = 0;
    for passage in language.split_passages(&source.text, &mut ParseBudget::default()) {
        if passage.kind == PassageKind::Comment {
            in_comments += accents(&passage.text);
        }
    }
    accents(&source.text) > in_comments
}

fn may_fail_over_accents(case: &CaseRun, source: &Source) -> bool {
    let Some(failure) = case.verdict.failure() else { return false };
    if failure.cause == Cause::DoesNotCompile {
        // The message quotes the lines at fault. Their numbers would not do: they count from what
        // the student's editor shows, which may lack a hidden header.
        let name = source.file_name().shown();
        return failure.at.iter().any(|at| at.file == name)
            && has_accented_letter(&failure.message.replace(name.as_str(), ""));
    }
    // Code that looks for an accent in its input can go wrong with none in its answer.
    let is_given_accents = !case.case.input_key().is_ascii();
    differs_only_in_accents(failure) || (is_given_accents && case.verdict.is_wrong_answer())
}

/// Pasted curly quotes are no letters, and are a mistake in any encoding.
fn has_accented_letter(text: &str) -> bool {
    text.contains(|c: char| !c.is_ascii() && c.is_alphabetic())
}

fn differs_only_in_accents(failure: &Failure) -> bool {
    // The diff also covers output that is too long to be quoted whole.
    let (expected, actual) = match (&failure.expected, &failure.actual) {
        _ if !failure.diff.is_empty() => (diff_side(failure, "- "), diff_side(failure, "+ ")),
        (Some(expected), Some(actual)) => (expected.to_string(), actual.to_string()),
        _ => return false,
    };
    // A byte that is not UTF-8, or a control code, is shown as an escape.
    let accent = regex!(r"[^\x00-\x7f]|\\x[89a-f][0-9a-f]|\\u\{[0-9a-f]+\}");
    expected != actual && accent.replace_all(&expected, "") == accent.replace_all(&actual, "")
}

fn diff_side(failure: &Failure, mark: &str) -> String {
    failure.diff.iter().filter_map(|line| line.strip_prefix(mark)).collect()
}
