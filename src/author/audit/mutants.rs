//! Copies of a reference that each differ from it by one small mistake.

use super::operators::{Mutator, boolean};
use super::reach::{Outline, Reach};
use crate::intake::Submission;
use crate::language::Source;
use crate::language::locate::fold;
use crate::rubric::Generator;
use crate::run::{Session, Site};
use crate::syntax::{Dialect, children, descendants, line_of};
use crate::value::Type;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use tree_sitter::Tree;

#[derive(Clone)]
pub struct Mutant {
    pub source: Arc<Source>,
    pub line: u32,
    pub range: Range<usize>,
    pub replacement: String,
    /// Those whose cases can run the changed code, the likeliest first.
    pub problems: Vec<usize>,
}

impl Mutant {
    pub fn text(&self) -> String {
        let text = &self.source.text;
        [&text[..self.range.start], &self.replacement, &text[self.range.end..]].concat()
    }

    pub fn applied_to(&self, reference: &Submission) -> Submission {
        let mut mutated = reference.clone();
        for file in mutated.files.iter_mut().filter(|file| file.path == self.source.path) {
            file.bytes = self.text().into_bytes();
        }
        mutated
    }
}

struct File {
    source: Arc<Source>,
    dialect: Dialect,
    tree: Tree,
    /// The problems that are built with it.
    problems: BTreeSet<usize>,
}

/// Every mutant, in the order of the text.
pub fn all(reference: &Session) -> Vec<Mutant> {
    let problems = &reference.rubric().problems;
    let files = files(reference);
    let outlines: Vec<_> =
        files.iter().map(|f| Outline::new(f.dialect, f.tree.root_node(), &f.source.text)).collect();
    let reached = |index: usize, dialect| {
        let used = files.iter().zip(&outlines).filter(|(file, _)| file.problems.contains(&index));
        let used: Vec<_> = used.map(|(_, outline)| outline).collect();
        (index, Reach::new(&problems[index], dialect, &used))
    };
    let of_file = |(file, outline): (&File, &Outline)| {
        let reached: Vec<_> =
            file.problems.iter().map(|index| reached(*index, file.dialect)).collect();
        mutants_of(file, outline, &reached)
    };
    files.iter().zip(&outlines).flat_map(of_file).collect()
}

fn mutants_of(file: &File, outline: &Outline, reached: &[(usize, Reach)]) -> Vec<Mutant> {
    let mutator = Mutator::new(file.dialect, file.tree.root_node(), &file.source.text);
    let mut mutants = Vec::new();
    for node in descendants(file.tree.root_node()) {
        let part = outline.part_at(node.start_byte());
        let touched = reached.iter().filter_map(|(at, reach)| Some((reach.remoteness(part)?, *at)));
        let touched: BTreeSet<_> = touched.collect();
        if !touched.is_empty() {
            mutants.extend(mutator.replacements(node).into_iter().map(|replacement| Mutant {
                source: Arc::clone(&file.source),
                line: line_of(node),
                range: node.byte_range(),
                replacement,
                problems: touched.iter().map(|(_, at)| *at).collect(),
            }));
        }
    }
    mutants
}

/// The reference with a problem's function giving one answer always, for a few likely answers.
pub fn constants(reference: &Session, problem: usize) -> Vec<(String, Mutant)> {
    let of_file = |file: &File| {
        let function = reference.rubric().problems[problem].target.function.as_ref()?;
        let (root, name) = (file.tree.root_node(), Some(fold(&function.name)));
        let parts = Outline::new(file.dialect, root, &file.source.text).parts;
        let part = parts.into_iter().find(|part| part.name.as_deref().map(fold) == name)?;
        let definition = root.descendant_for_byte_range(part.range.start, part.range.end)?;
        let body = definition.child_by_field_name("body").or(children(definition).pop())?;
        let answers = match function.returns {
            Type::Bool => [true, false].map(|truth| boolean(file.dialect, truth)),
            Type::Float => ["0.0", "1.0"].map(str::to_owned),
            _ => ["0", "1"].map(str::to_owned),
        };
        Some(answers.map(|answer| {
            let replacement = match file.dialect {
                Dialect::Racket => answer.clone(),
                Dialect::Python => format!("return {answer}"),
                Dialect::C | Dialect::Java | Dialect::Rust => format!("{{ return {answer}; }}"),
            };
            let (source, line) = (Arc::clone(&file.source), line_of(body));
            (
                answer,
                Mutant {
                    source,
                    line,
                    range: body.byte_range(),
                    replacement,
                    problems: vec![problem],
                },
            )
        }))
    };
    let files = files(reference);
    files
        .iter()
        .filter(|file| file.problems.contains(&problem))
        .filter_map(of_file)
        .flatten()
        .collect()
}

fn files(reference: &Session) -> Vec<File> {
    let mut files: BTreeMap<&str, File> = BTreeMap::new();
    for (index, problem) in reference.rubric().problems.iter().enumerate() {
        let sites = (0..problem.groups.len()).map(|group| Site { problem: index, group });
        for located in sites.filter_map(|site| reference.located(site)) {
            let Some(dialect) = Dialect::named(located.language.name()) else { continue };
            for source in &located.plan.sources {
                if !files.contains_key(source.path.as_str())
                    && let Some(tree) = dialect.parse(&source.text)
                {
                    let file = File {
                        source: Arc::new(source.clone()),
                        dialect,
                        tree,
                        problems: BTreeSet::new(),
                    };
                    files.insert(&source.path, file);
                }
                files.entry(&source.path).and_modify(|file| file.problems.extend([index]));
            }
        }
    }
    files.into_values().collect()
}

/// The same ones every time, still in the order of the text.
pub fn sample(mutants: Vec<Mutant>, most: usize) -> Vec<Mutant> {
    let mut numbered: Vec<_> = mutants.into_iter().enumerate().collect();
    Generator::new(0).shuffle(&mut numbered);
    numbered.truncate(most);
    numbered.sort_by_key(|(number, _)| *number);
    numbered.into_iter().map(|(_, mutant)| mutant).collect()
}
