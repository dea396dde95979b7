//! Copies of a reference that each differ from it by one small mistake.

use super::reach::{FileParts, Reach};
use crate::intake::Submission;
use crate::language::Source;
use crate::locate::LocatedSubmission;
use crate::rubric::{Rubric, SeededGenerator};
use crate::syntax::mutation::{MutationRules, Mutator};
use crate::syntax::{children, descendants, line_of};
use crate::text::fold;
use crate::value::Type;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use tree_sitter::{Node, Tree};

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

/// A file of the reference that some problem uses.
struct ReferenceFile {
    source: Arc<Source>,
    rules: &'static MutationRules,
    tree: Tree,
    /// The problems that are built with it, by position.
    problems: BTreeSet<usize>,
}

impl ReferenceFile {
    fn parts(&self) -> FileParts<'_> {
        FileParts::new(self.rules, self.tree.root_node(), &self.source.text)
    }

    fn mutant(&self, node: Node, replacement: String, problems: Vec<usize>) -> Mutant {
        let source = Arc::clone(&self.source);
        Mutant { source, line: line_of(node), range: node.byte_range(), replacement, problems }
    }

    fn body_of(&self, function: &str) -> Option<Node<'_>> {
        let mut parts = self.parts().parts.into_iter();
        let part = parts.find(|part| part.name.as_deref().map(fold) == Some(fold(function)))?;
        let definition =
            self.tree.root_node().descendant_for_byte_range(part.range.start, part.range.end)?;
        // A grammar that has only lists names no fields, and the body comes last.
        definition.child_by_field_name("body").or(children(definition).pop())
    }
}

/// Every mutant, in the order of the text.
pub fn all(rubric: &Rubric, reference: &LocatedSubmission) -> Vec<Mutant> {
    let files = files(rubric, reference);
    let all_parts: Vec<FileParts> = files.iter().map(ReferenceFile::parts).collect();
    let mut mutants = Vec::new();
    for (file, parts) in files.iter().zip(&all_parts) {
        let mut reaches = BTreeMap::new();
        for &problem in &file.problems {
            let used = (0..files.len()).filter(|other| files[*other].problems.contains(&problem));
            let used: Vec<&FileParts> = used.map(|other| &all_parts[other]).collect();
            reaches.insert(problem, Reach::new(&rubric.problems[problem], file.rules, &used));
        }
        mutants.extend(mutants_of(file, parts, &reaches));
    }
    mutants
}

fn mutants_of(
    file: &ReferenceFile,
    parts: &FileParts,
    reaches: &BTreeMap<usize, Reach>,
) -> Vec<Mutant> {
    let mutator = Mutator::new(file.rules, file.tree.root_node(), &file.source.text);
    let mut mutants = Vec::new();
    for node in descendants(file.tree.root_node()) {
        let part = parts.part_at(node.start_byte());
        let mut problems: Vec<usize> = reaches.keys().copied().collect();
        problems.retain(|problem| reaches[problem].remoteness(part).is_some());
        if problems.is_empty() {
            continue;
        }
        problems.sort_by_key(|problem| reaches[problem].remoteness(part));
        for replacement in mutator.replacements(node) {
            mutants.push(file.mutant(node, replacement, problems.clone()));
        }
    }
    mutants
}

/// The reference with a problem's function giving one answer always.
pub struct ConstantMutant {
    pub answer: &'static str,
    pub mutant: Mutant,
}

/// One for each of a few likely answers.
pub fn constants(
    rubric: &Rubric,
    reference: &LocatedSubmission,
    problem: usize,
) -> Vec<ConstantMutant> {
    let Some(function) = &rubric.problems[problem].target.function else { return Vec::new() };
    let mut constants = Vec::new();
    for file in files(rubric, reference).iter().filter(|file| file.problems.contains(&problem)) {
        let Some(body) = file.body_of(&function.name) else { continue };
        let answers = match function.returns {
            Type::Bool => [file.rules.true_literal, file.rules.false_literal],
            Type::Float => ["0.0", "1.0"],
            _ => ["0", "1"],
        };
        for answer in answers {
            let mutant = file.mutant(body, (file.rules.body_returning)(answer), vec![problem]);
            constants.push(ConstantMutant { answer, mutant });
        }
    }
    constants
}

/// In the order of their paths. A language with no syntax has none.
fn files(rubric: &Rubric, reference: &LocatedSubmission) -> Vec<ReferenceFile> {
    let mut files: BTreeMap<&str, ReferenceFile> = BTreeMap::new();
    for (position, problem) in rubric.problems.iter().enumerate() {
        let tested = problem.groups().iter().filter(|group| !group.is_withheld());
        for located in tested.filter_map(|group| reference.code_of(&group.target)) {
            let Some(syntax) = located.language.spec.syntax else { continue };
            for source in &located.sources {
                if let Some(known) = files.get_mut(source.path.as_str()) {
                    known.problems.insert(position);
                } else if let Some(tree) = syntax.parse(&source.text) {
                    let problems = BTreeSet::from([position]);
                    let file = ReferenceFile {
                        source: Arc::clone(source),
                        rules: &syntax.mutation,
                        tree,
                        problems,
                    };
                    files.insert(&source.path, file);
                }
            }
        }
    }
    files.into_values().collect()
}

/// The same ones every time, still in the order of the text.
pub fn sample(mutants: Vec<Mutant>, most: usize) -> Vec<Mutant> {
    let mut numbered: Vec<_> = mutants.into_iter().enumerate().collect();
    SeededGenerator::new(0).shuffle(&mut numbered);
    numbered.truncate(most);
    numbered.sort_by_key(|(number, _)| *number);
    numbered.into_iter().map(|(_, mutant)| mutant).collect()
}
