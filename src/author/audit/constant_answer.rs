//! Whether code that gives one answer to everything would pass a case. It runs nothing.

use crate::judge::{self, Matcher, output};
use crate::language::Script;
use crate::rubric::{
    Case, ExitCode, Expected, ExpectedEnding, ExpectedOutput, Group, Pattern, StatedResults, Step,
};
use crate::value::Value;
use lazy_regex::{regex, regex_captures};
use std::collections::{BTreeMap, BTreeSet};

/// `None` stands for an answer that no case expects.
#[derive(Clone, Copy)]
pub struct ConstantAnswer<'a> {
    /// What every call returns.
    pub value: Option<&'a Value>,
    pub produce: Option<&'a ConstantProduce<'a>>,
    /// The reference's functions and methods. A scenario's step that ends in any other call, or in
    /// an operator, shows what other code makes of the answer.
    pub functions: &'a BTreeSet<String>,
}

/// What every call, or every run of the program, prints and writes.
#[derive(Debug, Default)]
pub struct ConstantProduce<'a> {
    stdout: Option<ExpectedOutput>,
    stderr: Option<&'a ExpectedOutput>,
    writes: Option<&'a BTreeMap<String, ExpectedOutput>>,
    /// It ends with a code other than 0.
    fails: bool,
}

impl<'a> ConstantProduce<'a> {
    /// One for the step if it expects any, and one for each step of a scenario that prints.
    pub fn expected_by(step: &'a Step) -> Vec<Self> {
        let Expected { output, stderr, writes, stated, .. } = &step.expected;
        let printed = stated.iter().filter_map(judge::stated_output).map(ExpectedOutput::Text);
        let mut all: Vec<Self> =
            printed.map(|text| Self { stdout: Some(text), ..Self::default() }).collect();
        let fails = step.expected.exit_code() == Some(ExitCode::Nonzero);
        if fails || step.expected.outputs().next().is_some() {
            let (stdout, stderr) = (output.clone(), stderr.as_ref());
            all.push(Self { stdout, stderr, writes: Some(writes), fails });
        }
        all
    }
}

/// Those of a call, or of a scenario's steps.
pub fn expected_results(step: &Step) -> impl Iterator<Item = &Pattern> {
    let stated = step.expected.stated.iter().filter_map(|stated| match &stated.ending {
        Some((ExpectedEnding::Returns(pattern), _)) => Some(pattern),
        _ => None,
    });
    step.expected.returns().into_iter().chain(stated)
}

impl ConstantAnswer<'_> {
    pub fn passes(&self, group: &Group, case: &Case) -> bool {
        case.varies.is_none() && case.steps.iter().all(|step| self.passes_step(group, step))
    }

    fn passes_step(&self, group: &Group, step: &Step) -> bool {
        let is_right = match step.action.script() {
            Some(script) => self.passes_script(group, script, &step.expected.stated),
            None => step.action.program().is_some() || self.returns_right(group, step),
        };
        is_right && self.produces_right(group, &step.expected)
    }

    fn passes_script(&self, group: &Group, script: &Script, stated: &[StatedResults]) -> bool {
        script.steps.iter().zip(stated).all(|(step, stated)| {
            let returns_right = match &stated.ending {
                None => true,
                Some((ExpectedEnding::Returns(pattern), _)) => {
                    self.is_direct(step.without_last_comment()) && self.fits(group, pattern)
                }
                Some(_) => false,
            };
            let printed = self.produce.and_then(|own| own.stdout.as_ref());
            let expected = judge::stated_output(stated).map(ExpectedOutput::Text);
            returns_right && prints_right(group, expected.as_ref(), printed)
        })
    }

    /// Whether a step gives the result of a call of the reference's, as `a.size()`, `size(a)` and
    /// `(size a)` do.
    fn is_direct(&self, code: &str) -> bool {
        let prefix = regex_captures!(r"^\(([^\s()]+)[\s)]", code).map(|(_, name)| name);
        let plain = regex!(r#"\((?:"[^"]*"|[^()"]|\([^()]*\))*\)"#).replace_all(code, "()");
        let infix = regex_captures!(r"^(?:new )?(?:\w+(?:\(\))?(?:\.|->|::))*(\w+)\(\)$", &plain);
        prefix.or(infix.map(|(_, name)| name)).is_some_and(|name| self.functions.contains(name))
    }

    fn fits(&self, group: &Group, pattern: &Pattern) -> bool {
        let unexpected = Value::Other(String::new());
        Matcher::plain(group.comparison.tolerance).fits(pattern, self.value.unwrap_or(&unexpected))
    }

    fn returns_right(&self, group: &Group, step: &Step) -> bool {
        // Such code leaves its arguments as they were.
        let (matcher, arguments) =
            (Matcher::plain(group.comparison.tolerance), step.action.arguments());
        let mut after = step.expected.after.iter();
        step.expected.returns().is_some_and(|pattern| self.fits(group, pattern))
            && after.all(|after| matcher.equal(&after.value, &arguments[after.position]))
    }

    fn produces_right(&self, group: &Group, expected: &Expected) -> bool {
        let nothing = ConstantProduce::default();
        let ConstantProduce { stdout, stderr, writes, fails } = self.produce.unwrap_or(&nothing);
        let ends_right = match expected.exit_code() {
            Some(ExitCode::Nonzero) => *fails,
            Some(ExitCode::Is(0)) => !fails,
            _ => true,
        };
        let is_written = |(name, content)| {
            prints_right(group, Some(content), writes.and_then(|own| own.get::<String>(name)))
        };
        ends_right
            && prints_right(group, expected.output.as_ref(), stdout.as_ref())
            && prints_right(group, expected.stderr.as_ref(), *stderr)
            && expected.writes.iter().all(is_written)
    }
}

fn prints_right(
    group: &Group,
    expected: Option<&ExpectedOutput>,
    printed: Option<&ExpectedOutput>,
) -> bool {
    use ExpectedOutput::{Binary, Text, Transcript};
    let matches =
        |wanted: &String, given: &String| output::matches(&group.comparison, wanted, given);
    match (expected, printed) {
        (None, _) => true,
        (Some(Text(wanted)), Some(Text(given))) => matches(wanted, given),
        (Some(Binary(wanted)), Some(Binary(given))) => wanted == given,
        (Some(Transcript(wanted)), Some(Transcript(given))) => {
            wanted.len() == given.len() && wanted.iter().zip(given).all(|(a, b)| matches(a, b))
        }
        _ => false,
    }
}
