//! Copies of a reference that each differ from it by one small mistake.
//!
//! Which mistakes there are is the language's to say, in its `MutationRules`. This file chooses
//! where to make them, and runs nothing.

use super::reach::{CodePart, FileParts, Reach, names_its_own_calls};
use crate::intake::Submission;
use crate::language::{Language, Source};
use crate::locate::{Located, LocatedSubmission};
use crate::results::Location;
use crate::rubric::{Rubric, SeededGenerator};
use crate::syntax::mutation::{MAIN, MutationRules, Mutator};
use crate::syntax::{alike_fields, children, descendants, line_of, other_fields, text_of};
use crate::value::Type;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use tree_sitter::{Node, Tree};

#[derive(Clone)]
pub struct Mutant {
    pub source: Arc<Source>,
    pub line: u32,
    /// The bytes of the source's text that are replaced.
    pub range: Range<usize>,
    pub replacement: String,
    /// The positions of those whose cases can run the changed code, the likeliest first.
    pub problems: Vec<usize>,
}

/// The reference with a problem's function giving one answer always.
pub struct ConstantMutant {
    pub answer: &'static str,
    pub mutant: Mutant,
}

/// A file of the reference that some problem uses.
struct ReferenceFile {
    source: Arc<Source>,
    language: Arc<Language>,
    rules: &'static MutationRules,
    tree: Tree,
    parts: FileParts,
    /// The positions of the problems that are built with it.
    problems: BTreeSet<usize>,
}

impl Mutant {
    pub fn text(&self) -> String {
        let text = &self.source.text;
        [&text[..self.range.start], &self.replacement, &text[self.range.end..]].concat()
    }

    pub fn applied_to(&self, reference: &Submission) -> Submission {
        let mut mutated = reference.clone();
        for file in &mut mutated.files {
            if file.path == self.source.path {
                file.bytes = self.text().into_bytes();
            }
        }
        mutated
    }
}

impl ReferenceFile {
    /// `None` in a language whose syntax cannot be read.
    fn parse(code: &Located, source: &Arc<Source>) -> Option<Self> {
        let syntax = code.language.spec.syntax?;
        let tree = syntax.parse(&source.text)?;
        Some(Self {
            source: Arc::clone(source),
            language: Arc::clone(&code.language),
            rules: &syntax.mutation,
            parts: FileParts::new(syntax, &tree, source),
            tree,
            problems: BTreeSet::new(),
        })
    }

    fn mutant(&self, node: Node, replacement: String, problems: Vec<usize>) -> Mutant {
        let source = Arc::clone(&self.source);
        Mutant { source, line: line_of(node), range: node.byte_range(), replacement, problems }
    }

    fn node_of(&self, CodePart { range, .. }: &CodePart) -> Option<Node<'_>> {
        self.tree.root_node().descendant_for_byte_range(range.start, range.end)
    }

    fn body_of(&self, function: &str) -> Option<Node<'_>> {
        let definition = self.node_of(self.parts.definitions_of(function).next()?)?;
        // A grammar that has only lists names no fields, and the body comes last.
        definition.child_by_field_name("body").or(children(definition).pop())
    }
}

/// What can be changed in a reference, and what cannot.
#[derive(Default)]
pub struct PossibleMutants {
    /// In the order of the text.
    pub all: Vec<Mutant>,
    /// The functions and methods that no case reaches, in files that scenarios use.
    pub unreached: Vec<(String, Location)>,
}

/// Provided files lead to the reference's own code, and are never changed.
pub fn possible(rubric: &Rubric, reference: &LocatedSubmission) -> PossibleMutants {
    let files = reference_files(rubric, reference);
    let fields = files.iter().flat_map(|it| alike_fields(it.tree.root_node(), &it.source.text));
    let fields: Vec<Vec<String>> = fields.collect();
    let mut possible = PossibleMutants::default();
    for file in files.iter().filter(|file| !file.source.is_provided) {
        let mut reaches = BTreeMap::new();
        for &position in &file.problems {
            let built_with = files.iter().filter(|other| other.problems.contains(&position));
            let parts: Vec<&FileParts> = built_with.map(|other| &other.parts).collect();
            let reach =
                Reach::new(&rubric.problems[position], &file.language.name, file.rules, &parts);
            reaches.insert(position, reach);
        }
        let is_for_scenarios = |position: &usize| names_its_own_calls(&rubric.problems[*position]);
        possible.all.extend(mutants_of(file, &reaches, &fields, is_for_scenarios));
        if file.problems.iter().any(is_for_scenarios) {
            possible.unreached.extend(unreached_in(file, &reaches));
        }
    }
    possible
}

/// `reaches` has an entry for each of the file's problems.
fn mutants_of(
    file: &ReferenceFile,
    reaches: &BTreeMap<usize, Reach>,
    fields: &[Vec<String>],
    is_for_scenarios: impl Fn(&usize) -> bool,
) -> Vec<Mutant> {
    let text = &file.source.text;
    let mutator = Mutator::new(file.rules, file.tree.root_node(), text);
    let mut mutants = Vec::new();
    for node in descendants(file.tree.root_node()) {
        let problems = problems_reaching(file.parts.part_at(node.start_byte()), reaches);
        if problems.is_empty() {
            continue;
        }
        let mut replacements = mutator.replacements(node);
        if problems.iter().any(&is_for_scenarios) {
            // No answer shows a leak.
            if text_of(node, text).starts_with("free(") {
                continue;
            }
            replacements.extend((file.rules.member_slips)(node, text));
            replacements.extend(other_fields(node, text, fields));
            replacements.dedup();
        }
        for replacement in replacements.into_iter().filter(|other| other != text_of(node, text)) {
            mutants.push(file.mutant(node, replacement, problems.clone()));
        }
    }
    mutants
}

fn unreached_in(file: &ReferenceFile, reaches: &BTreeMap<usize, Reach>) -> Vec<(String, Location)> {
    let mut unreached = Vec::new();
    for part in &file.parts.parts {
        if let Some(name) = part.name.as_ref().filter(|name| *name != MAIN)
            && problems_reaching(Some(part), reaches).is_empty()
            && let Some(node) = file.node_of(part)
        {
            unreached.push((name.clone(), Location::new(&file.source.path, line_of(node))));
        }
    }
    unreached
}

/// Those that the reference's own files define.
pub fn function_names(rubric: &Rubric, reference: &LocatedSubmission) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for file in reference_files(rubric, reference).iter().filter(|it| !it.source.is_provided) {
        let outline = (file.language.spec.outline)(&file.source);
        names.extend(outline.functions.into_iter().map(|function| function.name));
        names.extend(file.parts.parts.iter().filter_map(|part| part.name.clone()));
    }
    names
}

/// The most direct first, since the first failing case ends a mutant's run.
fn problems_reaching(part: Option<&CodePart>, reaches: &BTreeMap<usize, Reach>) -> Vec<usize> {
    let mut problems = Vec::new();
    for (problem, reach) in reaches {
        if reach.remoteness(part).is_some() {
            problems.push(*problem);
        }
    }
    problems.sort_by_key(|problem| reaches[problem].remoteness(part));
    problems
}

/// One for each of a few likely answers to the problem at this position.
pub fn constants(
    rubric: &Rubric,
    reference: &LocatedSubmission,
    problem: usize,
) -> Vec<ConstantMutant> {
    let Some(function) = &rubric.problems[problem].target.function else { return Vec::new() };
    let mut constants = Vec::new();
    for file in reference_files(rubric, reference) {
        if !file.problems.contains(&problem) || file.source.is_provided {
            continue;
        }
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

/// In the order of their paths.
fn reference_files(rubric: &Rubric, reference: &LocatedSubmission) -> Vec<ReferenceFile> {
    let mut files: BTreeMap<&str, ReferenceFile> = BTreeMap::new();
    for (position, problem) in rubric.problems.iter().enumerate() {
        for group in
            problem.groups().iter().filter(|it| !it.is_withheld() && it.student_tests().is_none())
        {
            let Some(code) = reference.code_of(&group.target) else { continue };
            for source in &code.sources {
                if let Some(known) = files.get_mut(source.path.as_str()) {
                    known.problems.insert(position);
                } else if let Some(mut file) = ReferenceFile::parse(code, source) {
                    file.problems.insert(position);
                    files.insert(&source.path, file);
                }
            }
        }
    }
    files.into_values().collect()
}

/// The same ones every time, still in the order of the text.
pub fn sample(mutants: &[Mutant], most: usize) -> Vec<Mutant> {
    let mut positions: Vec<usize> = (0..mutants.len()).collect();
    SeededGenerator::new(0).shuffle(&mut positions);
    positions.truncate(most);
    positions.sort_unstable();
    positions.into_iter().map(|position| mutants[position].clone()).collect()
}
