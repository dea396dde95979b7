//! Recognises a student's copies of the files that the course provides.

use super::candidate::Candidate;
use super::naming::{NameStyle, stem_mentions};
use crate::file_name::FileName;
use crate::intake::SubmittedFile;
use crate::language::Source;
use crate::sandbox::InputFile;
use crate::syntax::{ParseBudget, ScopeKind};
use crate::text::{self, SafeText};
use lazy_regex::regex;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub struct ReplacedCopy {
    /// Of the student's file.
    pub path: String,
    /// Of the course's.
    pub name: String,
    pub is_edited: bool,
    /// Where only this class was copied, into a file of the student's own.
    pub class: Option<String>,
}

impl ReplacedCopy {
    fn new(path: &str, name: &str, is_edited: bool) -> Self {
        Self { path: path.to_owned(), name: name.to_owned(), is_edited, class: None }
    }

    pub fn shown(&self) -> SafeText {
        FileName::new(&self.path).shown()
    }

    pub fn repair(&self) -> String {
        let copy = if self.is_edited { "an edited copy" } else { "a copy" };
        let of = self.class.as_ref().map(|class| format!(" of {class}")).unwrap_or_default();
        format!("{}: {copy}{of}, replaced by the provided {}", self.shown(), self.name)
    }
}

/// `asked_for` has the names that the student's files use.
pub fn of_source(
    file: &Candidate,
    provided: &[Candidate],
    asked_for: &BTreeSet<&String>,
) -> Option<ReplacedCopy> {
    let is_copy = |given: &&Candidate| {
        has_its_name(file, given)
            || has_only_its_classes(file, given)
            || is_renamed(file, given, asked_for)
    };
    let path = &file.source.path;
    let copied = provided.iter().filter(is_copy);
    let given = copied.max_by_key(|given| common_ending(path, &given.source.path))?;
    Some(ReplacedCopy::new(path, &given.source.path, file.differs_from(given)))
}

pub fn of_data(file: &SubmittedFile, provided: &[InputFile]) -> Option<ReplacedCopy> {
    let names = [file.path.clone(), FileName::new(&file.path).without_copy_number()];
    let given = names.iter().find_map(|path| {
        let name = FileName::new(path).name();
        let alike =
            provided.iter().filter(|it| FileName::new(&it.name).name().eq_ignore_ascii_case(name));
        alike.max_by_key(|given| common_ending(path, &given.name))
    })?;
    // Another system's line ends are no edit.
    let is_edited = file.bytes != *given.bytes
        && text::decode(&file.bytes).text.trim_end() != text::decode(&given.bytes).text.trim_end();
    // `level-2.txt` may well be the student's own, beside the course's `level.txt`.
    let has_name =
        FileName::new(&file.path).name().eq_ignore_ascii_case(FileName::new(&given.name).name());
    (has_name || !is_edited).then(|| ReplacedCopy::new(&file.path, &given.name, is_edited))
}

/// How many of their last parts two paths share.
fn common_ending(one: &str, other: &str) -> usize {
    one.rsplit('/').zip(other.rsplit('/')).take_while(|(a, b)| a == b).count()
}

fn has_its_ending(file: &Candidate, given: &Candidate) -> bool {
    let style = NameStyle::of(file.source.file_name(), &[given.source.file_name().extension()]);
    style.is_some_and(|style| style != NameStyle::Unmarked)
}

fn has_its_name(file: &Candidate, given: &Candidate) -> bool {
    let (own, name) = (file.source.file_name(), given.source.file_name());
    // Every package has a file of that name.
    let folder_module = given.language.spec.syntax.and_then(|syntax| syntax.names.folder_module);
    [own.base(), own.dotted_module()].iter().any(|base| base.eq_ignore_ascii_case(name.base()))
        && has_its_ending(file, given)
        && own.imported_as(folder_module).eq_ignore_ascii_case(name.imported_as(folder_module))
}

fn has_only_its_classes(file: &Candidate, given: &Candidate) -> bool {
    let classes = &file.outline.provides;
    file.has_classes() && !classes.is_empty() && classes.is_subset(&given.outline.provides)
}

/// One that is asked for under its new name, by a problem or by another file, is the student's own.
fn is_renamed(file: &Candidate, given: &Candidate, asked_for: &BTreeSet<&String>) -> bool {
    let mut new_names = file.outline.provides.difference(&given.outline.provides);
    if file.is_empty() || new_names.any(|name| asked_for.contains(name)) {
        return false;
    }
    !file.differs_from(given)
        || (!file.is_spoken_for
            && has_its_ending(file, given)
            && stem_mentions(file.source.file_name(), given.source.file_name().base())
            && resembles(&file.source.text, &given.source.text))
}

/// Whether they share three quarters of the words of each.
fn resembles(one: &str, other: &str) -> bool {
    let [one, other]: [BTreeSet<&str>; 2] =
        [one, other].map(|text| regex!(r"\w+").find_iter(text).map(|it| it.as_str()).collect());
    one.intersection(&other).count() * 4 >= one.len().max(other.len()) * 3
}

/// The course's classes that a file of the student's declares again, with the bytes of each.
pub fn pasted_classes(
    file: &Candidate,
    provided: &[Candidate],
) -> Vec<(ReplacedCopy, Range<usize>)> {
    let mut pasted = Vec::new();
    for given in provided.iter().filter(|given| given.has_classes() && file.has_classes()) {
        for class in file.outline.provides.intersection(&given.outline.provides) {
            let Some((own, theirs)) = span_of(class, file).zip(span_of(class, given)) else {
                continue;
            };
            let texts = [&file.source.text[own.clone()], &given.source.text[theirs]];
            let [own_words, their_words] =
                texts.map(|text| text.split_whitespace().skip_while(|word| *word == "public"));
            let copy =
                ReplacedCopy::new(&file.source.path, &given.source.path, own_words.ne(their_words));
            pasted.push((ReplacedCopy { class: Some(class.clone()), ..copy }, own));
        }
    }
    pasted
}

fn span_of(class: &str, file: &Candidate) -> Option<Range<usize>> {
    let syntax = file.language.spec.syntax?;
    let facts = syntax.facts(&file.source.text, &mut ParseBudget::default()).ok()?;
    let mut outer = facts.scopes.iter().filter(|it| it.parent == Some(0) && it.broken.is_none());
    let found = outer.find(|scope| scope.kind == ScopeKind::Class && scope.name == class)?;
    Some(found.span.clone())
}

/// Every other byte keeps its place and its line.
pub fn blank_out(file: &mut Candidate, span: Range<usize>) {
    let mut text = file.source.text.clone();
    let blanks = text[span.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    text.replace_range(span, &blanks.collect::<String>());
    let source = Source::from_text(&file.source.path, &text);
    file.outline = (file.language.spec.outline)(&source);
    file.source = Arc::new(source);
}
