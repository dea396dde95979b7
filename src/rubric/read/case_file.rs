//! A TOML file of cases.

use super::languages::words;
use super::loader::Loader;
use super::written::{self, Strings, Throws};
use super::{inputs, limits};
use crate::files::TextFile;
use crate::language::Capability;
use crate::limits::Limits;
use crate::rubric::document::{At, Checked, Document, Flaw, check_format, compile_pattern};
use crate::rubric::generate::Generator;
use crate::rubric::literal;
use crate::rubric::model::case::{
    Action, ArgumentAfter, Case, ExitCode, ExpectedEnding, ExpectedOutput, Pattern, ProgramInput,
    Step,
};
use crate::rubric::model::group::Compare;
use crate::rubric::model::problem::DeclaredInputs;
use crate::rubric::space::Space;
use crate::value::{Signature, Type, Value};
use std::collections::BTreeSet;

pub const BLESS: &str = "run `fairmark bless` to fill it in from the reference";
const MOST_GENERATED: usize = 10_000;

/// What a group's cases inherit.
pub struct CaseSetting<'a> {
    pub function: Option<&'a Signature>,
    pub inputs: &'a DeclaredInputs,
    pub limits: Limits,
    pub exit_code: ExitCode,
    pub compare: &'a Compare,
}

pub fn read(loader: &Loader, file: &Document, setting: &CaseSetting) -> Checked<Vec<Case>> {
    let written: written::CaseFile = file.parse()?;
    check_format(written.format.as_ref())?;
    let cases = written.cases.iter().flatten().map(|table| case(loader, table, setting));
    let mut cases = cases.collect::<Checked<Vec<_>>>()?;
    if let Some(generate) = &written.generate {
        let missing = still_to_generate(generate, &cases, setting)?;
        if !missing.is_empty() && !loader.blessing {
            let cause = format!("{} of the generated inputs are not in `cases`", missing.len());
            return Err(generate.mistake(cause).help("run `fairmark bless` to add them"));
        }
        cases.extend(missing);
    }
    Ok(cases)
}

fn case(loader: &Loader, written: &At<written::Case>, setting: &CaseSetting) -> Checked<Case> {
    let w = &**written;
    let calls = [w.args.is_some(), w.expr.is_some(), w.returns.is_some(), w.throws.is_some()];
    let watches = [w.after.is_some(), w.unchanged.is_some(), w.varies.is_some()];
    let is_call = calls.contains(&true) || watches.contains(&true);
    let is_program = [w.stdin.is_some(), w.stdout.is_some(), w.argv.is_some()].contains(&true)
        || w.files.is_some()
        || w.exit_code.is_some();
    let help = "a call has `args` and `returns`; a program has `stdin` and `stdout`";
    let step = match (is_call, is_program) {
        (true, false) => call_step(loader, written, setting.function)?,
        (false, true) => program_step(loader, written, setting)?,
        (true, true) => {
            return Err(written.mistake("the case is both a call and a program").help(help));
        }
        (false, false) => return Err(written.mistake("the case runs nothing").help(help)),
    };
    Ok(Case {
        name: written.name.clone(),
        steps: vec![step],
        varies: varies(written)?,
        limits: limits::overlay(setting.limits, written.limits.as_ref(), &loader.languages)?,
        hint: written.hint.as_deref().map(|hint| hint.trim().into()),
    })
}

fn call_step(
    loader: &Loader,
    written: &At<written::Case>,
    function: Option<&Signature>,
) -> Checked<Step> {
    let action = action(loader, written, function)?;
    let function = function.filter(|_| matches!(action, Action::Call(_)));
    let expect = expectation(written, function.map_or(&Type::Any, |f| &f.returns))?;
    if matches!(expect, ExpectedEnding::Unblessed) && !loader.blessing {
        return Err(written.mistake("the case has no `returns`").help(BLESS));
    }
    let mut step = Step::call(action, expect);
    for (name, value) in written.after.iter().flatten() {
        let (position, kind) = value.blame(parameter(name, function))?;
        let value = value.blame(literal::value(&value.0, kind))?;
        step.expected.after.push(ArgumentAfter { position, value });
    }
    if let Some(names) = &written.unchanged {
        names.blame(keep_unchanged(&mut step, &unchanged_positions(names, function)?))?;
    }
    if matches!(step.expected.ending, ExpectedEnding::Throws(_)) && !step.expected.after.is_empty()
    {
        return Err(written.mistake("arguments are not looked at after a call that throws"));
    }
    Ok(step)
}

fn action(
    loader: &Loader,
    written: &At<written::Case>,
    function: Option<&Signature>,
) -> Checked<Action> {
    if let Some(expr) = &written.expr {
        if written.args.is_some() {
            return Err(expr.mistake("give `args` or `expr`, not both"));
        }
        return match loader.languages.iter().find(|language| !language.can(Capability::Expressions))
        {
            None => Ok(Action::Expression(expr.trim().to_owned())),
            Some(language) => Err(expr
                .mistake(format!("`expr` cannot be evaluated in {}", language.name))
                .help("use `args`, with a helper function if need be")),
        };
    }
    if !loader.languages.iter().any(|language| language.can(Capability::Calls)) {
        let cause = "a language with its own commands can only be run as a program";
        return Err(written.mistake(cause).help("use `stdin` and `stdout`"));
    }
    let function = function.ok_or_else(|| {
        let help = "add function = \"name(n: int) -> int\" to the problem";
        written.mistake("the case is a call, and its problem has no `function`").help(help)
    })?;
    arguments(written, function).map(Action::Call)
}

fn program_step(
    loader: &Loader,
    written: &At<written::Case>,
    setting: &CaseSetting,
) -> Checked<Step> {
    let output = match &written.stdout {
        Some(text) if *setting.compare == Compare::Regex => {
            text.blame(compile_pattern(text)).map(|_| ExpectedOutput::Text((**text).clone()))?
        }
        Some(text) => ExpectedOutput::Text((**text).clone()),
        None if loader.blessing => ExpectedOutput::Unblessed,
        None => return Err(written.mistake("the case has no `stdout`").help(BLESS)),
    };
    let input = ProgramInput {
        stdin: written.stdin.clone().unwrap_or_default(),
        typed: false,
        arguments: written.argv.as_ref().map(words).transpose()?.unwrap_or_default(),
        files: written.files.iter().flatten().map(input_file).collect::<Checked<_>>()?,
    };
    let exit_code = written.exit_code.as_ref().map_or(setting.exit_code, exit_code);
    Ok(Step::program(input, output, exit_code))
}

fn arguments(written: &At<written::Case>, function: &Signature) -> Checked<Vec<Value>> {
    let given = written.args.as_deref().map_or(&[][..], Vec::as_slice);
    if given.len() != function.parameters.len() {
        let wanted = crate::text::count(function.parameters.len(), "argument");
        let cause = format!("`{}` takes {wanted}, not {}", function.name, given.len());
        let names: Vec<_> = function.parameters.iter().map(|p| p.name.as_str()).collect();
        return Err(written.mistake(cause).help(format!("write args = [{}]", names.join(", "))));
    }
    let pairs = given.iter().zip(&function.parameters);
    pairs.map(|(value, parameter)| value.blame(literal::value(&value.0, &parameter.kind))).collect()
}

fn expectation(written: &written::Case, kind: &Type) -> Checked<ExpectedEnding> {
    match (&written.returns, &written.throws) {
        (Some(returns), None) => {
            returns.blame(literal::pattern(&returns.0, kind)).map(ExpectedEnding::Returns)
        }
        (Some(_), Some(throws)) => Err(throws.mistake("give `returns` or `throws`, not both")),
        (None, Some(throws)) => match &**throws {
            Throws::Any(true) => Ok(ExpectedEnding::Throws(Vec::new())),
            Throws::Any(false) => {
                Err(throws.mistake("a call must not throw unless the case says so"))
            }
            Throws::Named(names) => Ok(ExpectedEnding::Throws(names.to_vec())),
        },
        (None, None) if *kind == Type::Void => Ok(ExpectedEnding::Returns(Pattern::Anything)),
        (None, None) => Ok(ExpectedEnding::Unblessed),
    }
}

fn parameter<'a>(name: &str, function: Option<&'a Signature>) -> Result<(usize, &'a Type), Flaw> {
    let function = function.ok_or("`after` and `unchanged` are for cases with `args`")?;
    let names = || function.parameters.iter().map(|parameter| parameter.name.as_str());
    let position = names().position(|known| known == name);
    let position = position.ok_or_else(|| Flaw::unknown("parameter", name, names()))?;
    Ok((position, &function.parameters[position].kind))
}

pub fn unchanged_positions(
    names: &At<Strings>,
    function: Option<&Signature>,
) -> Checked<Vec<usize>> {
    names.to_vec().iter().map(|name| Ok(names.blame(parameter(name, function))?.0)).collect()
}

/// Demands that the arguments at these positions hold after the call what they held before.
pub fn keep_unchanged(step: &mut Step, positions: &[usize]) -> Result<(), &'static str> {
    let Action::Call(arguments) = &step.action else {
        return Err("`unchanged` is for cases with `args`");
    };
    if matches!(step.expected.ending, ExpectedEnding::Throws(_)) {
        return Ok(());
    }
    let after = &mut step.expected.after;
    for (position, before) in arguments.iter().enumerate() {
        if !positions.contains(&position) {
            continue;
        }
        match after.iter().find(|stated| stated.position == position) {
            Some(stated) if stated.value != *before => {
                return Err("`after` gives a new value to an argument that is to be unchanged");
            }
            Some(_) => {}
            None => after.push(ArgumentAfter { position, value: before.clone() }),
        }
    }
    Ok(())
}

fn varies(written: &written::Case) -> Checked<Option<u32>> {
    match &written.varies {
        Some(times) if !(2..=1000).contains(&**times) => {
            Err(times.mistake("`varies` is how often to call: from 2 to 1000"))
        }
        times => Ok(times.as_deref().copied()),
    }
}

pub fn exit_code(written: &written::ExitCode) -> ExitCode {
    match written {
        written::ExitCode::Is(code) => ExitCode::Is(i32::from(*code)),
        written::ExitCode::Word(written::Any::Any) => ExitCode::Any,
    }
}

fn input_file((name, text): (&String, &At<String>)) -> Checked<TextFile> {
    if name.contains(['\\', ':', '\0']) || name.split('/').any(|p| ["", ".", ".."].contains(&p)) {
        let cause = format!("`{name}` is not a name inside the program's working folder");
        return Err(text.mistake(cause).help("write it like \"data.txt\" or \"data/a.txt\""));
    }
    Ok(TextFile { name: name.clone(), text: (**text).clone() })
}

/// The generated inputs that no case has yet.
fn still_to_generate(
    written: &At<written::Generate>,
    cases: &[Case],
    setting: &CaseSetting,
) -> Checked<Vec<Case>> {
    if !(1..=MOST_GENERATED).contains(&*written.count) {
        return Err(written.count.mistake(format!("`count` is from 1 to {MOST_GENERATED}")));
    }
    let function = setting.function;
    let layout = setting.inputs.stdin.as_ref();
    let mut domains = setting.inputs.domains.clone();
    domains.extend(inputs::read(written.inputs.as_ref(), function, layout)?);
    let function = function.filter(|_| cases.first().is_none_or(|case| !case.runs_program()));
    let space = written.blame(Space::new(&domains, function, layout))?;
    let inputs = Generator::new(written.seed.unwrap_or(0)).distinct(&space.domains, *written.count);
    let listed: BTreeSet<_> = cases.iter().map(Case::input_key).collect();
    let mut missing = Vec::new();
    for values in inputs {
        let case = Case::of_step(space.step(values, setting.exit_code), setting.limits);
        if !listed.contains(&case.input_key()) {
            missing.push(case);
        }
    }
    Ok(missing)
}
