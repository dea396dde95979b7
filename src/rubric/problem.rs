//! A `[[problem]]` table.

use super::document::{At, Checked, compile_pattern, with_final_newline};
use super::load::{Loader, check_id, check_sum, points};
use super::model::*;
use super::written::{self, RuleName, Strings};
use super::{inputs, limits, signature};
use crate::limits::Limits;

/// The keys that a problem and a group share.
pub struct TargetKeys<'a> {
    pub module: &'a Option<At<Strings>>,
    pub function: &'a Option<At<String>>,
    pub helpers: &'a Option<At<Strings>>,
}

impl Loader {
    pub fn problem(&mut self, written: &At<written::Problem>, limits: Limits) -> Checked<Problem> {
        check_id(&written.id)?;
        let written::Problem { module, function, helpers, .. } = &**written;
        let target = self.target(&Target::default(), TargetKeys { module, function, helpers })?;
        let (inputs, stdin) = inputs::of_problem(written, target.function.as_ref())?;
        let hint = |hint: &written::Hint| Hint {
            solution: self.absolute(&hint.solution),
            message: hint.message.trim().into(),
        };
        let mut problem = Problem {
            id: (*written.id).clone(),
            title: written.title.clone().unwrap_or_else(|| (*written.id).clone()),
            points: points(&written.points)?,
            target,
            limits: limits::overlay(limits, written.limits.as_ref(), &self.languages)?,
            rules: written.require.iter().flatten().map(requirement).collect::<Checked<_>>()?,
            groups: Vec::new(),
            manual: written.manual.as_deref().map(manual).transpose()?,
            hints: written.hint.iter().flatten().map(hint).collect(),
            inputs,
            stdin,
        };
        for group in written.group.iter().flatten() {
            let group = self.group(group, &problem)?;
            problem.groups.push(group);
        }
        check_parts(written, &problem).map(|()| problem)
    }

    pub fn target(&mut self, inherited: &Target, keys: TargetKeys) -> Checked<Target> {
        let mut target = inherited.clone();
        if let Some(modules) = keys.module {
            target.modules = modules.to_vec();
            if target.modules.iter().any(|name| name.trim().is_empty()) {
                return Err(modules.mistake("the name is empty").help("leave `module` out"));
            }
        }
        if let Some(function) = keys.function {
            target.function = Some(function.blame(signature::parse(function))?);
        }
        if let Some(paths) = keys.helpers {
            target.helpers = self.helpers(paths)?;
        }
        Ok(target)
    }

    fn helpers(&mut self, paths: &At<Strings>) -> Checked<Vec<TextFile>> {
        let mut helpers: Vec<TextFile> = Vec::new();
        for path in paths.to_vec() {
            let file = paths.blame(self.read(&self.named(&path)))?;
            let name = file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if helpers.iter().any(|earlier| earlier.name == name) {
                return Err(paths.mistake(format!("two helpers are called `{name}`")));
            }
            helpers.push(TextFile { name, text: with_final_newline(file.text) });
        }
        Ok(helpers)
    }
}

fn check_parts(written: &At<written::Problem>, problem: &Problem) -> Checked<()> {
    match &written.manual {
        Some(manual) if !problem.groups.is_empty() || !problem.rules.is_empty() => Err(manual
            .mistake("a problem that a person marks has no groups or rules")
            .help("make the manual part a problem of its own")),
        Some(_) => Ok(()),
        None if problem.groups.is_empty() => Err(written
            .mistake(format!("nothing marks problem `{}`", problem.id))
            .help("add a [[problem.group]], or manual = { guide = \"...\" }")),
        None => {
            check_sum(&written.points, "groups", problem.groups.iter().map(|g| (&g.id, g.points)))
        }
    }
}

fn requirement(written: &At<written::Requirement>) -> Checked<Requirement> {
    let names = written.names.as_ref().map(|names| names.to_vec()).unwrap_or_default();
    let rule = match (written.rule, names.is_empty()) {
        (RuleName::Recursion, true) => Rule::Recursion,
        (RuleName::NoRecursion, true) => Rule::NoRecursion,
        (RuleName::NoLoops, true) => Rule::NoLoops,
        (RuleName::NoCalls, false) => Rule::NoCalls(names),
        (RuleName::NoImports, false) => Rule::NoImports(names),
        (_, false) => return Err(written.mistake("only `no-calls` and `no-imports` take `names`")),
        (_, true) => {
            return Err(written.mistake("the rule forbids nothing").help("add names = [\"...\"]"));
        }
    };
    Ok(Requirement { rule, deduct: points(&written.deduct)? })
}

fn manual(written: &written::Manual) -> Checked<Manual> {
    let patterns = |list: &Option<Vec<At<String>>>| -> Checked<Vec<_>> {
        list.iter().flatten().map(|pattern| pattern.blame(compile_pattern(pattern))).collect()
    };
    Ok(Manual {
        guide: written.guide.as_deref().unwrap_or_default().trim().to_owned(),
        comments: patterns(&written.comments)?,
        definitions: patterns(&written.definitions)?,
        tests: written.tests.clone(),
    })
}
