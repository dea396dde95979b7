//! A `[[problem.group]]` table.

use super::case_file::{exit_code, keep_unchanged, unchanged_positions};
use super::document::{At, Checked, Flaw};
use super::languages::words;
use super::load::{Loader, check_id, points};
use super::model::*;
use super::problem::TargetKeys;
use super::{limits, written};
use crate::limits::Limits;

/// What a group's cases inherit.
pub struct Setting<'a> {
    pub problem: &'a Problem,
    pub limits: Limits,
    pub exit_code: ExitCode,
    /// Whether the rubric chose the comparison, so that a Kattis package cannot.
    pub compare_stated: bool,
}

impl Loader {
    pub fn group(&mut self, written: &At<written::Group>, problem: &Problem) -> Checked<Group> {
        let written::Group { module, function, helpers, .. } = &**written;
        let id = id(written, problem)?;
        let mut group = Group {
            title: written.title.clone().unwrap_or_else(|| id.clone()),
            id,
            points: points(&written.points)?,
            target: self.target(&problem.target, TargetKeys { module, function, helpers })?,
            source: None,
            cases: Vec::new(),
            calls_of: None,
            all_or_nothing: written.scoring == Some(written::Scoring::All),
            needs: written.needs.as_ref().map(|table| needs(table, problem)).transpose()?,
            hidden: written.hidden.unwrap_or(false),
            withheld: written.withheld.unwrap_or(false),
            compare: compare(written)?,
            tolerance: written.tolerance.as_ref().map(tolerance).transpose()?,
            hint: written.hint.as_deref().map(|hint| hint.trim().into()),
        };
        match (&written.cases, &written.calls_of, group.withheld) {
            (Some(path), None, false) => self.read_cases(written, path, problem, &mut group)?,
            (None, Some(other), _) => self.repeat_calls(written, other, problem, &mut group)?,
            (None, None, true) => {}
            (None, None, false) => {
                let help = "add cases = \"FILE.toml\", or name a folder of NAME.in files";
                return Err(written.mistake("the group has no cases").help(help));
            }
            (Some(path), ..) => {
                return Err(path.mistake("`cases` cannot go with `calls_of` or `withheld`"));
            }
        }
        // What rests on a withheld group cannot be tested either.
        group.withheld |= group.needs.is_some_and(|needs| problem.groups[needs.group].withheld);
        if group.withheld {
            group.cases.clear();
        }
        add_unchanged(written, &mut group)?;
        check_output_keys(written, &group).map(|()| group)
    }

    fn read_cases(
        &mut self,
        written: &written::Group,
        path: &At<String>,
        problem: &Problem,
        group: &mut Group,
    ) -> Checked<()> {
        let setting = Setting {
            problem,
            limits: limits::overlay(problem.limits, written.limits.as_ref(), &self.languages)?,
            exit_code: written.exit_code.as_deref().map(exit_code).unwrap_or_default(),
            compare_stated: written.compare.is_some() || written.checker.is_some(),
        };
        group.source = Some(self.absolute(path));
        let named = self.named(path);
        if !super::is_case_file(&named) {
            self.case_folder(path, &setting, group)?;
        } else {
            let file = path.blame(self.read(&named))?;
            let cases = self.case_file(&file, &setting, group);
            group.cases = cases.map_err(|mistake| file.error(mistake))?;
        }
        if group.cases.is_empty() {
            let help =
                "a file lists cases = [...]; a folder holds NAME.in or NAME.transcript files";
            return Err(path.mistake(format!("{} has no cases", named.display())).help(help));
        }
        Ok(())
    }

    fn repeat_calls(
        &self,
        written: &written::Group,
        other: &At<String>,
        problem: &Problem,
        group: &mut Group,
    ) -> Checked<()> {
        let position = earlier_group(other, problem)?;
        let original = &problem.groups[position];
        if written.unchanged.as_ref().is_none_or(|names| names.to_vec().is_empty()) {
            let help = "add unchanged = [\"PARAMETER\"]";
            return Err(other.mistake("the repeated calls would check nothing").help(help));
        }
        if group.target != problem.target && group.target != original.target {
            return Err(
                other.mistake("repeated calls keep their `module`, `function` and `helpers`")
            );
        }
        group.target = original.target.clone();
        group.calls_of = Some(position);
        group.hidden |= original.hidden;
        group.withheld |= original.withheld;
        // One for one, since a call that did not return there is not counted here.
        for case in &original.cases {
            let Check::Call(CallCheck { call, .. }) = &case.check else {
                return Err(other.mistake("that group runs a program, and makes no calls"));
            };
            let expect = Expect::Returns(Pattern::Anything);
            let check = CallCheck { call: call.clone(), expect, after: vec![], varies: None };
            group.cases.push(Case {
                name: case.name.clone(),
                check: Check::Call(check),
                limits: limits::overlay(case.limits, written.limits.as_ref(), &self.languages)?,
                hint: None,
            });
        }
        Ok(())
    }
}

fn id(written: &At<written::Group>, problem: &Problem) -> Checked<String> {
    let id = match (&written.id, &written.title) {
        (Some(id), _) => check_id(id).map(|()| (**id).clone())?,
        (None, title) => {
            let title = title.as_deref().unwrap_or_default().to_lowercase();
            let words = title.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty());
            words.collect::<Vec<_>>().join("-")
        }
    };
    if id.is_empty() {
        return Err(written.mistake("the group has no name").help("add a `title` or an `id`"));
    }
    if problem.groups.iter().any(|earlier| earlier.id == id) {
        let cause = format!("two groups of `{}` have the id `{id}`", problem.id);
        return Err(written.mistake(cause).help("give each its own `id`"));
    }
    Ok(id)
}

fn earlier_group(id: &At<String>, problem: &Problem) -> Checked<usize> {
    let ids = || problem.groups.iter().map(|group| group.id.as_str());
    let position = ids().position(|earlier| earlier == **id);
    id.blame(position.ok_or_else(|| Flaw::unknown("earlier group", id, ids())))
}

fn needs(written: &written::Needs, problem: &Problem) -> Checked<Needs> {
    let group = earlier_group(&written.group, problem)?;
    match &written.percent {
        Some(percent) if !(1..=100).contains(&**percent) => {
            Err(percent.mistake("`percent` is from 1 to 100"))
        }
        percent => Ok(Needs { group, percent: percent.as_deref().copied().unwrap_or(100) }),
    }
}

fn compare(written: &written::Group) -> Checked<Compare> {
    let ignore_case = written.ignore_case.as_deref().copied().unwrap_or(false);
    let compare = match (&written.checker, written.compare.as_deref()) {
        (Some(checker), Some(_)) => {
            return Err(checker.mistake("give `compare` or `checker`, not both"));
        }
        (Some(checker), None) => match words(checker)? {
            command if command.is_empty() => return Err(checker.mistake("the command is empty")),
            command => Compare::Checker(command),
        },
        (None, Some(written::Compare::Exact)) => Compare::Exact,
        (None, Some(written::Compare::Regex)) => Compare::Regex,
        (None, Some(written::Compare::Tokens)) => Compare::Tokens { ignore_case },
        (None, Some(written::Compare::Lines) | None) if !ignore_case => Compare::Lines,
        (None, _) => Compare::IgnoreCase,
    };
    match (&written.ignore_case, &compare) {
        (Some(key), Compare::Exact | Compare::Regex | Compare::Checker(_)) if **key => {
            Err(key.mistake("`ignore_case` goes with compare = \"tokens\" or \"lines\""))
        }
        _ => Ok(compare),
    }
}

fn tolerance(written: &At<written::Tolerance>) -> Checked<Tolerance> {
    let (absolute, relative) = match **written {
        written::Tolerance::Both(bound) => (bound, bound),
        written::Tolerance::Each { absolute, relative } => {
            (absolute.unwrap_or(0.0), relative.unwrap_or(0.0))
        }
    };
    if !(0.0..f64::INFINITY).contains(&absolute) || !(0.0..1.0).contains(&relative) {
        return Err(written
            .mistake("a tolerance is 0 or more, and a relative one is below 1")
            .help("one number sets both bounds; for one alone, write { absolute = 2 }"));
    }
    Ok(Tolerance { absolute, relative })
}

fn add_unchanged(written: &written::Group, group: &mut Group) -> Checked<()> {
    let Some(names) = written.unchanged.as_ref().filter(|_| !group.withheld) else { return Ok(()) };
    let positions = unchanged_positions(names, group.target.function.as_ref())?;
    for case in &mut group.cases {
        let kept = match &mut case.check {
            Check::Call(check) => keep_unchanged(check, &positions),
            Check::Program(_) => Err("`unchanged` is for cases with `args`"),
        };
        names.blame(kept)?;
    }
    Ok(())
}

/// A key that would be ignored shows that the instructor expects something that will not happen.
fn check_output_keys(written: &At<written::Group>, group: &Group) -> Checked<()> {
    let runs_program = |case: &Case| matches!(case.check, Check::Program(_));
    if group.withheld {
        return Ok(());
    }
    let numbers_unseen =
        matches!(group.compare, Compare::Exact | Compare::Regex | Compare::Checker(_));
    if let Some(tolerance) = written.tolerance.as_ref().filter(|_| numbers_unseen) {
        return Err(
            tolerance.mistake("a tolerance on output needs compare = \"lines\" or \"tokens\"")
        );
    }
    let compares = written.compare.is_some() || written.checker.is_some();
    let program_key = compares || written.exit_code.is_some() || written.ignore_case.is_some();
    if program_key && !group.cases.iter().any(runs_program) {
        return Err(written
            .mistake("`compare`, `checker`, `ignore_case` and `exit_code` are for programs")
            .help("every case of this group is a call"));
    }
    Ok(())
}
