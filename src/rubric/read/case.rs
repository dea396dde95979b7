//! One case of a TOML file. Its keys alone say whether it is a call or a run of a program.

use super::case_defaults::{CaseDefaults, RUN_BLESS};
use super::loader::RubricLoader;
use super::tables::cases::CaseTable;
use super::{call, contents, limits, randomness};
use crate::language::Language;
use crate::rubric::content::FileContent;
use crate::rubric::errors::SpannedResult;
use crate::rubric::model::case::{Case, ExitCode, ExpectedOutput, KeptFiles, ProgramInput, Step};
use crate::rubric::spanned::Spanned;
use std::sync::Arc;

pub fn read(
    loader: &mut RubricLoader,
    table: &Spanned<CaseTable>,
    defaults: &CaseDefaults,
) -> SpannedResult<Case> {
    let mut case = defaults.case_of(read_step(loader, table, defaults)?);
    case.name.clone_from(&table.name);
    case.varies = read_varies(table)?;
    if case.varies.is_some() {
        if let Some(seeds) = &table.seeds {
            let help = "`varies` already runs the case with that many seeds";
            return Err(seeds.error("give `seeds` or `varies`, not both").help(help));
        }
        case.seeds = None;
    }
    let languages = loader.languages.clone();
    add_common_keys(loader, table, defaults, &languages, &mut case)?;
    Ok(case)
}

/// The keys that suit a call, a program and a scenario alike. The case is run in `languages`.
pub fn add_common_keys(
    loader: &mut RubricLoader,
    table: &CaseTable,
    defaults: &CaseDefaults,
    languages: &[Arc<Language>],
    case: &mut Case,
) -> SpannedResult<()> {
    for step in &mut case.steps {
        if let Some(files) = &table.files {
            step.setting.files = contents::read_files(loader, files, defaults)?;
        }
        if let Some(writes) = &table.writes {
            step.expected.writes = contents::read_writes(loader, writes, defaults)?;
            step.keep_what_is_judged();
            if writes.is_empty() && loader.is_blessing() {
                step.setting.kept_files = KeptFiles::Changed;
            }
        }
        if let Some(draws) = &table.draws {
            step.setting.draws = randomness::read_draws(draws, languages)?;
        }
    }
    if let Some(seeds) = &table.seeds {
        case.seeds = Some(randomness::read_seeds(seeds)?);
    }
    if let Some(hint) = &table.hint {
        case.hint = Some(hint.trim().into());
    }
    case.limits = limits::overlay(case.limits, table.limits.as_ref(), languages)?;
    Ok(())
}

fn read_step(
    loader: &mut RubricLoader,
    table: &Spanned<CaseTable>,
    defaults: &CaseDefaults,
) -> SpannedResult<Step> {
    if has_call_key(table) && has_program_key(table) {
        let help = "only a program has `argv`, `exit_code` and `stderr`";
        Err(table.error("the case is both a call and a program").help(help))
    } else if has_call_key(table) {
        read_call(loader, table, defaults)
    } else if has_program_key(table) || has_shared_key(table) {
        read_program(loader, table, defaults)
    } else {
        let help = "a call has `args` and `returns`; a program has `stdin` and `stdout`";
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
    table.argv.is_some() || table.exit_code.is_some() || table.stderr.is_some()
}

/// With no key of a call's, these make the case a program.
fn has_shared_key(table: &CaseTable) -> bool {
    table.stdin.is_some()
        || table.stdout.is_some()
        || table.files.is_some()
        || table.writes.is_some()
        || table.draws.is_some()
}

fn read_varies(table: &CaseTable) -> SpannedResult<Option<u32>> {
    let Some(times) = &table.varies else { return Ok(None) };
    if !(2..=1000).contains(times.value()) {
        return Err(times.error("`varies` is how often to call: from 2 to 1000"));
    }
    Ok(Some(*times.value()))
}

fn read_call(
    loader: &mut RubricLoader,
    table: &Spanned<CaseTable>,
    defaults: &CaseDefaults,
) -> SpannedResult<Step> {
    const HELP: &str = "use `files` and `writes`, or test it as a program";
    let mut step = call::read(loader, table, defaults.function)?;
    if let Some(key) = &table.stdin {
        let FileContent::Text(text) = contents::read_input(loader, key, defaults)? else {
            return Err(key.error("a call reads text, and this file is binary").help(HELP));
        };
        step.setting.call_input = Some(text);
    }
    if let Some(key) = &table.stdout {
        let output = contents::read_expected(loader, key, defaults)?;
        if matches!(output, ExpectedOutput::Binary(_)) {
            return Err(key.error("a call prints text, and this file is binary").help(HELP));
        }
        step.expected.output = Some(output);
    }
    Ok(step)
}

fn read_program(
    loader: &mut RubricLoader,
    table: &Spanned<CaseTable>,
    defaults: &CaseDefaults,
) -> SpannedResult<Step> {
    let mut input = match &table.stdin {
        Some(key) => contents::read_input(loader, key, defaults)?.into_stdin(),
        None => ProgramInput::default(),
    };
    if let Some(argv) = &table.argv {
        input.arguments = argv.words()?;
    }
    let exit_code = table.exit_code.as_ref().map_or(defaults.exit_code, |code| code.to_exit_code());
    let mut step = Step::program(input, ExpectedOutput::Unblessed, exit_code);
    if let Some(key) = &table.stdout {
        step.expected.output = Some(contents::read_expected(loader, key, defaults)?);
    } else if table.states_files() || table.stderr.is_some() || exit_code == ExitCode::Nonzero {
        step.expected.output = None;
    } else if !loader.is_blessing() {
        return Err(table.error("the case has no `stdout`").help(RUN_BLESS));
    }
    if let Some(key) = &table.stderr {
        let expected = contents::read_expected(loader, key, defaults)?;
        if matches!(expected, ExpectedOutput::Binary(_)) {
            return Err(key.error("standard error is read as text, and this file is binary"));
        }
        step.expected.stderr = Some(expected);
    }
    Ok(step)
}
