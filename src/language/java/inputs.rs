//! A plan's files as the compiler gets them, each beside the source that messages name and quote.

use super::outline::{self, MemberClass};
use super::tokens::words_of;
use crate::file_name::FileName;
use crate::language::plan::Plan;
use crate::language::source::Source;
use serde::Serialize;
use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone)]
pub struct JavaInput {
    pub source: Arc<Source>,
    /// Whether it is the instructor's test code.
    pub is_helper: bool,
    /// Whether no mending may leave it out: it is a helper, holds the target, or a scenario names it.
    pub is_needed: bool,
    pub file: JavaFile,
    /// The lines on which each name is declared as a method, in order.
    method_lines: Rc<OnceCell<HashMap<String, Vec<u32>>>>,
    classes: Rc<OnceCell<BTreeSet<String>>>,
    member_classes: Rc<OnceCell<Vec<MemberClass>>>,
}

impl PartialEq for JavaInput {
    fn eq(&self, other: &Self) -> bool {
        self.has_same_origin(other) && self.file == other.file
    }
}

/// As `driver/Compiler.java` reads it.
#[derive(Clone, PartialEq, Serialize)]
pub struct JavaFile {
    /// A valid class name, which a file without a class declaration takes as its own.
    pub name: String,
    /// The source's text, perhaps with other package lines.
    pub text: Arc<str>,
}

impl JavaInput {
    /// The file that holds the target, the student's others, and then the helpers.
    pub fn all_of(plan: &Plan) -> Vec<Self> {
        let mut named = BTreeSet::new();
        let preambles: BTreeSet<&str> = plan.scripts.iter().map(|it| &*it.preamble).collect();
        let steps = plan.scripts.iter().flat_map(|script| &script.steps);
        named.extend(steps.map(|step| step.code.as_str()).chain(preambles).flat_map(words_of));

        let mut inputs: Vec<Self> =
            plan.sources.iter().map(|source| Self::new(Arc::clone(source), false)).collect();
        for (position, input) in inputs.iter_mut().enumerate() {
            input.is_needed = position == 0
                || (!named.is_empty() && input.classes().iter().any(|it| named.contains(&**it)));
        }
        for helper in &plan.support {
            let name = FileName::new(&helper.name).name();
            inputs.push(Self::helper(Source::from_text(name, &helper.text)));
        }
        inputs
    }

    pub fn helper(source: Source) -> Self {
        Self::new(Arc::new(source), true)
    }

    fn new(source: Arc<Source>, is_helper: bool) -> Self {
        let mut name = source.file_name().stem().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name.insert_str(0, "File");
        }
        let file = JavaFile { name, text: source.text.as_str().into() };
        let (method_lines, classes, member_classes) = Default::default();
        Self {
            source,
            is_helper,
            is_needed: is_helper,
            file,
            method_lines,
            classes,
            member_classes,
        }
    }

    /// Whether the student wrote it, and not the course.
    pub fn is_own(&self) -> bool {
        !self.is_helper && !self.source.is_provided
    }

    /// Whether it has been put in another package.
    pub fn is_moved(&self) -> bool {
        *self.file.text != self.source.text
    }

    /// Those at its top level.
    pub fn classes(&self) -> &BTreeSet<String> {
        self.classes.get_or_init(|| outline::read(&self.source.text).provides)
    }

    pub fn member_classes(&self) -> &[MemberClass] {
        self.member_classes.get_or_init(|| outline::member_classes(&self.source.text))
    }

    /// The last line, up to `limit`, that declares a method of this name.
    pub fn method_line(&self, name: &str, limit: u32) -> Option<u32> {
        let by_name = self.method_lines.get_or_init(|| {
            let mut by_name = HashMap::<_, Vec<_>>::new();
            for method in outline::read(&self.source.text).functions {
                by_name.entry(method.name).or_default().push(method.line);
            }
            by_name
        });
        let lines = by_name.get(name)?;
        lines[..lines.partition_point(|line| *line <= limit)].last().copied()
    }

    /// Whether the two were made from one file, even if one has been mended.
    pub fn has_same_origin(&self, other: &Self) -> bool {
        (self.is_helper, self.source.is_provided, &self.source.path)
            == (other.is_helper, other.source.is_provided, &other.source.path)
    }
}
