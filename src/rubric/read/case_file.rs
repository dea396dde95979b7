//! A TOML file of cases, with its `generate` table.
//!
//! Grading uses only the cases that are listed. `generate` is run here just to see that `bless` has
//! listed them all, so that a changed seed or count is never silently ignored.

use super::case_defaults::CaseDefaults;
use super::loader::RubricLoader;
use super::tables::cases::{CaseFileTable, GenerateTable};
use super::{case, inputs};
use crate::rubric::document::{Document, check_format};
use crate::rubric::errors::SpannedResult;
use crate::rubric::generate::SeededGenerator;
use crate::rubric::model::case::Case;
use crate::rubric::space::InputSpace;
use crate::rubric::spanned::Spanned;
use std::collections::BTreeSet;

const MOST_GENERATED: usize = 10_000;

pub fn read(
    loader: &mut RubricLoader,
    file: &Document,
    defaults: &CaseDefaults,
) -> SpannedResult<Vec<Case>> {
    let table: CaseFileTable = file.parse()?;
    if let Some(format) = &table.format {
        check_format(format)?;
    }
    let mut cases = Vec::new();
    for case_table in table.cases.iter().flatten() {
        cases.push(case::read(loader, case_table, defaults)?);
    }
    if let Some(generate) = &table.generate {
        let missing = still_to_generate(generate, &cases, defaults)?;
        if !missing.is_empty() && !loader.is_blessing() {
            let cause = format!("{} of the generated inputs are not in `cases`", missing.len());
            return Err(generate.error(cause).help("run `fairmark bless` to add them"));
        }
        cases.extend(missing);
    }
    Ok(cases)
}

/// The generated inputs that no listed case has yet.
fn still_to_generate(
    table: &Spanned<GenerateTable>,
    listed: &[Case],
    defaults: &CaseDefaults,
) -> SpannedResult<Vec<Case>> {
    let count = *table.count.value();
    if !(1..=MOST_GENERATED).contains(&count) {
        return Err(table.count.error(format!("`count` is from 1 to {MOST_GENERATED}")));
    }
    let layout = defaults.inputs.stdin.as_ref();
    let mut domains = defaults.inputs.domains.clone();
    domains.extend(inputs::read_domains(table.inputs.as_ref(), defaults.function, layout)?);
    // A problem may have both a function and a program. The file's first case says which it tests.
    let is_for_program = listed.first().is_some_and(Case::runs_program);
    let function = if is_for_program { None } else { defaults.function };
    let space = table.attach_span(InputSpace::new(&domains, function, layout))?;

    let listed_inputs: BTreeSet<String> = listed.iter().map(Case::input_key).collect();
    let mut generator = SeededGenerator::new(table.seed.unwrap_or(0));
    let mut missing = Vec::new();
    for input in generator.distinct(&space.domains, count) {
        let case = defaults.case_of(space.step(input, defaults.exit_code));
        if !listed_inputs.contains(&case.input_key()) {
            missing.push(case);
        }
    }
    Ok(missing)
}
