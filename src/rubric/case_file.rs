//! A TOML file of cases.

use super::document::{At, Checked, Document, Flaw, check_format, compile_pattern};
use super::generate::Generator;
use super::group::Setting;
use super::languages::{runtime, words};
use super::load::Loader;
use super::model::*;
use super::space::Space;
use super::written::{self, Strings, Throws};
use super::{inputs, limits, literal};
use crate::value::{Signature, Type, Value};
use std::collections::BTreeSet;

pub const BLESS: &str = "run `fairmark bless` to fill it in from the reference";
const MOST_GENERATED: usize = 10_000;

impl Loader {
    pub fn case_file(
        &self,
        file: &Document,
        setting: &Setting,
        group: &Group,
    ) -> Checked<Vec<Case>> {
        let written: written::CaseFile = file.parse()?;
        check_format(written.format.as_ref())?;
        let cases = written.cases.iter().flatten().map(|case| self.case(case, setting, group));
        let mut cases = cases.collect::<Checked<Vec<_>>>()?;
        if let Some(generate) = &written.generate {
            let missing = still_to_generate(generate, &cases, setting, group)?;
            if !missing.is_empty() && !self.blessing {
                let cause = format!("{} of the generated inputs are not in `cases`", missing.len());
                return Err(generate.mistake(cause).help("run `fairmark bless` to add them"));
            }
            let case = |check| Case { name: None, check, limits: setting.limits, hint: None };
            cases.extend(missing.into_iter().map(case));
        }
        Ok(cases)
    }

    fn case(&self, written: &At<written::Case>, setting: &Setting, group: &Group) -> Checked<Case> {
        let w = &**written;
        let calls = [w.args.is_some(), w.expr.is_some(), w.returns.is_some(), w.throws.is_some()];
        let watches = [w.after.is_some(), w.unchanged.is_some(), w.varies.is_some()];
        let is_call = calls.contains(&true) || watches.contains(&true);
        let is_program = [w.stdin.is_some(), w.stdout.is_some(), w.argv.is_some()].contains(&true)
            || w.files.is_some()
            || w.exit_code.is_some();
        let help = "a call has `args` and `returns`; a program has `stdin` and `stdout`";
        let check = match (is_call, is_program) {
            (true, false) => Check::Call(self.call_check(written, group.target.function.as_ref())?),
            (false, true) => {
                Check::Program(self.program_check(written, setting, &group.compare)?)
            }
            (true, true) => {
                return Err(written.mistake("the case is both a call and a program").help(help));
            }
            (false, false) => return Err(written.mistake("the case runs nothing").help(help)),
        };
        Ok(Case {
            name: written.name.clone(),
            check,
            limits: limits::overlay(setting.limits, written.limits.as_ref(), &self.languages)?,
            hint: written.hint.as_deref().map(|hint| hint.trim().into()),
        })
    }

    fn call_check(
        &self,
        written: &At<written::Case>,
        function: Option<&Signature>,
    ) -> Checked<CallCheck> {
        let call = self.call(written, function)?;
        let function = function.filter(|_| matches!(call, Call::Arguments(_)));
        let expect = expectation(written, function.map_or(&Type::Any, |f| &f.returns))?;
        if matches!(expect, Expect::Unblessed) && !self.blessing {
            return Err(written.mistake("the case has no `returns`").help(BLESS));
        }
        let varies = match &written.varies {
            Some(times) if !(2..=1000).contains(&**times) => {
                return Err(times.mistake("`varies` is how often to call: from 2 to 1000"));
            }
            times => times.as_deref().copied(),
        };
        let mut check = CallCheck { call, expect, after: Vec::new(), varies };
        for (name, value) in written.after.iter().flatten() {
            let (position, kind) = value.blame(parameter(name, function))?;
            check.after.push((position, value.blame(literal::value(&value.0, kind))?));
        }
        if let Some(names) = &written.unchanged {
            names.blame(keep_unchanged(&mut check, &unchanged_positions(names, function)?))?;
        }
        if matches!(check.expect, Expect::Throws(_)) && !check.after.is_empty() {
            return Err(written.mistake("arguments are not looked at after a call that throws"));
        }
        Ok(check)
    }

    fn call(&self, written: &At<written::Case>, function: Option<&Signature>) -> Checked<Call> {
        if let Some(expr) = &written.expr {
            if written.args.is_some() {
                return Err(expr.mistake("give `args` or `expr`, not both"));
            }
            return match self.languages.iter().find(|choice| !runtime(choice).expressions) {
                None => Ok(Call::Expression(expr.trim().to_owned())),
                Some(choice) => Err(expr
                    .mistake(format!("`expr` cannot be evaluated in {}", choice.name))
                    .help("use `args`, with a helper function if need be")),
            };
        }
        if !self.languages.iter().any(|choice| runtime(choice).calls) {
            let cause = "a language with its own commands can only be run as a program";
            return Err(written.mistake(cause).help("use `stdin` and `stdout`"));
        }
        let function = function.ok_or_else(|| {
            let help = "add function = \"name(n: int) -> int\" to the problem";
            written.mistake("the case is a call, and its problem has no `function`").help(help)
        })?;
        arguments(written, function).map(Call::Arguments)
    }

    fn program_check(
        &self,
        written: &At<written::Case>,
        setting: &Setting,
        compare: &Compare,
    ) -> Checked<ProgramCheck> {
        let output = match &written.stdout {
            Some(text) if *compare == Compare::Regex => {
                text.blame(compile_pattern(text)).map(|_| Output::Text((**text).clone()))?
            }
            Some(text) => Output::Text((**text).clone()),
            None if self.blessing => Output::Unblessed,
            None => return Err(written.mistake("the case has no `stdout`").help(BLESS)),
        };
        let input = ProgramInput {
            stdin: written.stdin.clone().unwrap_or_default(),
            typed: false,
            arguments: written.argv.as_ref().map(words).transpose()?.unwrap_or_default(),
            files: written.files.iter().flatten().map(input_file).collect::<Checked<_>>()?,
        };
        let exit_code = written.exit_code.as_ref().map_or(setting.exit_code, exit_code);
        Ok(ProgramCheck { input, output, exit_code })
    }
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

fn expectation(written: &written::Case, kind: &Type) -> Checked<Expect> {
    match (&written.returns, &written.throws) {
        (Some(returns), None) => {
            returns.blame(literal::pattern(&returns.0, kind)).map(Expect::Returns)
        }
        (Some(_), Some(throws)) => Err(throws.mistake("give `returns` or `throws`, not both")),
        (None, Some(throws)) => match &**throws {
            Throws::Any(true) => Ok(Expect::Throws(Vec::new())),
            Throws::Any(false) => {
                Err(throws.mistake("a call must not throw unless the case says so"))
            }
            Throws::Named(names) => Ok(Expect::Throws(names.to_vec())),
        },
        (None, None) if *kind == Type::Void => Ok(Expect::Returns(Pattern::Anything)),
        (None, None) => Ok(Expect::Unblessed),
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
pub fn keep_unchanged(check: &mut CallCheck, positions: &[usize]) -> Result<(), &'static str> {
    let Call::Arguments(arguments) = &check.call else {
        return Err("`unchanged` is for cases with `args`");
    };
    if matches!(check.expect, Expect::Throws(_)) {
        return Ok(());
    }
    for (position, before) in arguments.iter().enumerate() {
        match check.after.iter().find(|(watched, _)| *watched == position) {
            _ if !positions.contains(&position) => {}
            Some((_, after)) if after != before => {
                return Err("`after` gives a new value to an argument that is to be unchanged");
            }
            Some(_) => {}
            None => check.after.push((position, before.clone())),
        }
    }
    Ok(())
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
    setting: &Setting,
    group: &Group,
) -> Checked<Vec<Check>> {
    if !(1..=MOST_GENERATED).contains(&*written.count) {
        return Err(written.count.mistake(format!("`count` is from 1 to {MOST_GENERATED}")));
    }
    let function = group.target.function.as_ref();
    let layout = setting.problem.stdin.as_ref();
    let mut domains = setting.problem.inputs.clone();
    domains.extend(inputs::read(written.inputs.as_ref(), function, layout)?);
    let calls = |case: &Case| matches!(case.check, Check::Call(_));
    let function = function.filter(|_| cases.first().is_none_or(calls));
    let space = written.blame(Space::new(&domains, function, layout))?;
    let inputs = Generator::new(written.seed.unwrap_or(0)).distinct(&space.domains, *written.count);
    let listed: BTreeSet<_> = cases.iter().map(|case| case.check.input_key()).collect();
    let checks = inputs.into_iter().map(|values| space.check(values, setting.exit_code));
    Ok(checks.filter(|check| !listed.contains(&check.input_key())).collect())
}
