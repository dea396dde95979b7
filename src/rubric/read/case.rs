//! One case of a TOML file. Its keys alone say whether it is a call or a run of a program.

use super::case_defaults::{CaseDefaults, RUN_BLESS};
use super::checks::compile_regex;
use super::loader::RubricLoader;
use super::tables::cases::CaseTable;
use super::{call, limits};
use crate::rubric::errors::SpannedResult;
use crate::rubric::model::case::{Case, ExpectedOutput, ProgramInput, Step};
use crate::rubric::model::group::Compare;
use crate::rubric::spanned::Spanned;
use crate::sandbox::InputFile;

pub fn read(
    loader: &RubricLoader,
    table: &Spanned<CaseTable>,
    defaults: &CaseDefaults,
) -> SpannedResult<Case> {
    Ok(Case {
        name: table.name.clone(),
        steps: vec![read_step(loader, table, defaults)?],
        varies: read_varies(table)?,
        seeds: None,
        limits: limits::overlay(defaults.limits, table.limits.as_ref(), &loader.languages)?,
        hint: table.hint.as_deref().map(|hint| hint.trim().into()),
    })
}

fn read_step(
    loader: &RubricLoader,
    table: &Spanned<CaseTable>,
    defaults: &CaseDefaults,
) -> SpannedResult<Step> {
    let help = "a call has `args` and `returns`; a program has `stdin` and `stdout`";
    if has_call_key(table) && has_program_key(table) {
        Err(table.error("the case is both a call and a program").help(help))
    } else if has_call_key(table) {
        call::read(loader, table, defaults.function)
    } else if has_program_key(table) {
        read_program(loader, table, defaults)
    } else {
        Err(table.error("the case runs nothing").help(help))
    }
}

fn has_call_key(table: &CaseTable) -> bool {
    table.args.is_some()
        || table.expr.is_some()
        || table.returns.is_some()
        || table.throws.is_some()
        || table.after.is_some()
        || table.unchanged.is_some()
        || table.varies.is_some()
}

fn has_program_key(table: &CaseTable) -> bool {
    table.stdin.is_some()
        || table.stdout.is_some()
        || table.argv.is_some()
        || table.files.is_some()
        || table.exit_code.is_some()
}

fn read_varies(table: &CaseTable) -> SpannedResult<Option<u32>> {
    let Some(times) = &table.varies else { return Ok(None) };
    if !(2..=1000).contains(times.value()) {
        return Err(times.error("`varies` is how often to call: from 2 to 1000"));
    }
    Ok(Some(*times.value()))
}

fn read_program(
    loader: &RubricLoader,
    table: &Spanned<CaseTable>,
    defaults: &CaseDefaults,
) -> SpannedResult<Step> {
    let output = match &table.stdout {
        Some(text) => {
            if *defaults.compare == Compare::Regex {
                text.attach_span(compile_regex(text))?;
            }
            ExpectedOutput::Text(text.value().clone())
        }
        None if loader.is_blessing() => ExpectedOutput::Unblessed,
        None => return Err(table.error("the case has no `stdout`").help(RUN_BLESS)),
    };
    let stdin = table.stdin.clone().unwrap_or_default();
    let mut input = ProgramInput { stdin, ..ProgramInput::default() };
    if let Some(argv) = &table.argv {
        input.arguments = argv.words()?;
    }
    let mut files = Vec::new();
    for (name, text) in table.files.iter().flatten() {
        files.push(read_input_file(name, text)?);
    }
    let exit_code = match &table.exit_code {
        Some(code) => code.to_exit_code(),
        None => defaults.exit_code,
    };
    let mut step = Step::program(input, output, exit_code);
    step.setting.files = files;
    Ok(step)
}

fn read_input_file(name: &str, text: &Spanned<String>) -> SpannedResult<InputFile> {
    // The grader writes this file itself, so `../x`, `/x` or `C:x` would land outside the sandbox.
    let has_odd_part = name.split('/').any(|part| matches!(part, "" | "." | ".."));
    if has_odd_part || name.contains(['\\', ':', '\0']) {
        let cause = format!("`{name}` is not a name inside the program's working folder");
        return Err(text.error(cause).help("write it like \"data.txt\" or \"data/a.txt\""));
    }
    Ok(InputFile::new(name, text.as_str()))
}
