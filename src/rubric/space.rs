//! All the inputs that a group's cases may have, and the way from one of them to a case.

use super::document::Flaw;
use super::layout::StdinLayout;
use super::model::case::{
    Action, Case, ExitCode, ExpectedEnding, ExpectedOutput, Pattern, ProgramInput, Step,
};
use super::model::domain::Domain;
use super::model::group::Group;
use super::model::problem::Problem;
use crate::value::{Signature, Type, Value};
use std::collections::BTreeMap;

/// An input is one value for each of `domains`.
#[derive(Debug, Clone)]
pub struct Space<'a> {
    pub domains: Vec<Domain>,
    form: Form<'a>,
}

#[derive(Debug, Clone, Copy)]
enum Form<'a> {
    Arguments(&'a Signature),
    Stdin(&'a StdinLayout),
}

impl<'a> Space<'a> {
    pub(super) fn new(
        declared: &BTreeMap<String, Domain>,
        function: Option<&'a Signature>,
        layout: Option<&'a StdinLayout>,
    ) -> Result<Self, Flaw> {
        let (form, names) = match (function, layout) {
            (Some(function), _) => {
                let names = function.parameters.iter().map(|parameter| parameter.name.as_str());
                (Form::Arguments(function), names.collect())
            }
            (None, Some(layout)) => (Form::Stdin(layout), layout.names()),
            (None, None) => {
                let help = "give the problem `inputs`, and a `function` or a `stdin` layout";
                return Err(Flaw::new("there is nothing to draw inputs from", help));
            }
        };
        let domain = |name: &&str| {
            declared.get(*name).cloned().ok_or_else(|| {
                let help = format!("add it to `inputs`: {name} = {{ range = [0, 9] }}");
                Flaw::new(format!("the values of `{name}` are not declared"), help)
            })
        };
        Ok(Self { domains: names.iter().map(domain).collect::<Result<_, _>>()?, form })
    }

    /// The declared inputs of the kind that this step of the group has.
    pub fn declared(problem: &'a Problem, group: &'a Group, step: &Step) -> Option<Self> {
        let function = match step.action {
            Action::Call(_) if group.target.function == problem.target.function => {
                group.target.function.as_ref()
            }
            Action::Call(_) | Action::Expression(_) => return None,
            Action::Program(_) => None,
        };
        let inputs = &problem.automatic()?.inputs;
        Self::new(&inputs.domains, function, inputs.stdin.as_ref()).ok()
    }

    /// The input that a case has, if it lies in this space.
    pub fn input_of(&self, case: &Case) -> Option<Vec<Value>> {
        let values = match (self.form, &case.only_step()?.action) {
            (Form::Arguments(_), Action::Call(values)) => values.clone(),
            (Form::Stdin(layout), Action::Program(input)) => {
                layout.read(&input.stdin, &self.domains)?
            }
            _ => return None,
        };
        values.into_iter().zip(&self.domains).map(|(value, domain)| within(value, domain)).collect()
    }

    /// The step that is like `model` but for its input, with no answer expected yet.
    pub fn step_like(&self, model: &Step, input: &[Value]) -> Step {
        let mut step = self.step(input.to_vec(), model.expected.exit_code().unwrap_or_default());
        step.expected.after.clone_from(&model.expected.after);
        if let Some(Pattern::Anything) = model.expected.returns() {
            step.expected.ending = ExpectedEnding::Returns(Pattern::Anything);
        }
        if let Action::Program(own) = &mut step.action
            && let Action::Program(models) = &model.action
        {
            *own = ProgramInput { stdin: std::mem::take(&mut own.stdin), ..models.clone() };
        }
        step
    }

    /// A step with this input, and no answer expected yet.
    pub(super) fn step(&self, values: Vec<Value>, exit_code: ExitCode) -> Step {
        match self.form {
            Form::Arguments(function) => {
                let ending = match function.returns {
                    Type::Void => ExpectedEnding::Returns(Pattern::Anything),
                    _ => ExpectedEnding::Unblessed,
                };
                Step::call(Action::Call(as_arguments(values, function)), ending)
            }
            Form::Stdin(layout) => {
                let input =
                    ProgramInput { stdin: layout.write(&values), ..ProgramInput::default() };
                Step::program(input, ExpectedOutput::Unblessed, exit_code)
            }
        }
    }
}

fn as_arguments(values: Vec<Value>, function: &Signature) -> Vec<Value> {
    let pairs = values.into_iter().zip(&function.parameters);
    pairs.map(|(value, parameter)| as_type(value, &parameter.kind)).collect()
}

/// A domain of text also serves `char[]`.
fn as_type(value: Value, kind: &Type) -> Value {
    match (value, kind) {
        (value, Type::Optional(inner)) => as_type(value, inner),
        (Value::String(text), Type::List(_)) => {
            Value::List(text.chars().map(Value::Char).collect())
        }
        (Value::List(items), Type::List(item)) => {
            Value::List(items.into_iter().map(|value| as_type(value, item)).collect())
        }
        (value, _) => value,
    }
}

/// The value in the domain's own form, if it is one of the domain's.
fn within(value: Value, domain: &Domain) -> Option<Value> {
    let is_within = match (domain, &value) {
        (Domain::Integers { low, high }, Value::Int(number)) => (low..=high).contains(&number),
        (Domain::Floats { low, high }, Value::Float(number)) => (low..=high).contains(&number),
        (Domain::OneOf(options), _) => options.contains(&value),
        (Domain::Text { alphabet, shortest, longest }, Value::String(text)) => {
            (*shortest..=*longest).contains(&text.chars().count())
                && text.chars().all(|letter| alphabet.contains(&letter))
        }
        (Domain::Text { .. }, Value::List(letters)) => {
            let letter = |item: &Value| if let Value::Char(c) = item { Some(*c) } else { None };
            return within(
                Value::String(letters.iter().map(letter).collect::<Option<_>>()?),
                domain,
            );
        }
        (Domain::Array { items, shortest, longest }, Value::List(values)) => {
            let values = values.iter().map(|value| within(value.clone(), items));
            let values: Vec<_> = values.collect::<Option<_>>()?;
            return (*shortest..=*longest).contains(&values.len()).then_some(Value::List(values));
        }
        _ => false,
    };
    is_within.then_some(value)
}
