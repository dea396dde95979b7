//! All the inputs that a group's cases may have, and the way from one of them to a case.
//!
//! Generating, shrinking and auditing work on plain lists of values. Only this file knows whether
//! those become a call's arguments or a program's input.

use super::errors::RubricError;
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
pub struct InputSpace<'a> {
    pub domains: Vec<Domain>,
    form: InputForm<'a>,
}

#[derive(Debug, Clone, Copy)]
enum InputForm<'a> {
    Arguments(&'a Signature),
    Stdin(&'a StdinLayout),
}

impl<'a> InputForm<'a> {
    fn names(self) -> Vec<&'a str> {
        match self {
            Self::Arguments(function) => {
                function.parameters.iter().map(|parameter| parameter.name.as_str()).collect()
            }
            Self::Stdin(layout) => layout.names(),
        }
    }
}

impl<'a> InputSpace<'a> {
    /// The arguments of `function` if there is one, and otherwise what `layout` writes.
    pub(super) fn new(
        declared: &BTreeMap<String, Domain>,
        function: Option<&'a Signature>,
        layout: Option<&'a StdinLayout>,
    ) -> Result<Self, RubricError> {
        let form = if let Some(function) = function {
            InputForm::Arguments(function)
        } else if let Some(layout) = layout {
            InputForm::Stdin(layout)
        } else {
            let help = "give the problem `inputs`, and a `function` or a `stdin` layout";
            return Err(RubricError::new("there is nothing to draw inputs from", help));
        };
        let mut domains = Vec::new();
        for name in form.names() {
            let Some(domain) = declared.get(name) else {
                let cause = format!("the values of `{name}` are not declared");
                let help = format!("add it to `inputs`: {name} = {{ range = [0, 9] }}");
                return Err(RubricError::new(cause, help));
            };
            domains.push(domain.clone());
        }
        Ok(Self { domains, form })
    }

    /// The declared inputs of the kind that this step of the group has.
    pub fn declared(problem: &'a Problem, group: &'a Group, step: &Step) -> Option<Self> {
        let function = match step.action {
            // The inputs describe the problem's function, and not one that a group has for itself.
            Action::Call(_) if group.target.function == problem.target.function => {
                group.target.function.as_ref()
            }
            Action::Call(_) | Action::Expression(_) | Action::Scenario(_) | Action::Test(_) => {
                return None;
            }
            Action::Program(_) => None,
        };
        let inputs = &problem.automatic()?.inputs;
        Self::new(&inputs.domains, function, inputs.stdin.as_ref()).ok()
    }

    /// The input that a case has, if it lies in this space.
    pub fn input_of(&self, case: &Case) -> Option<Vec<Value>> {
        let action = &case.only_step()?.action;
        let values = match self.form {
            InputForm::Arguments(_) => {
                let Action::Call(arguments) = action else { return None };
                arguments.clone()
            }
            InputForm::Stdin(layout) => layout.read(&action.program()?.stdin, &self.domains)?,
        };
        let mut input = Vec::new();
        for (value, domain) in values.iter().zip(&self.domains) {
            input.push(as_member_of(value, domain)?);
        }
        Some(input)
    }

    /// The step that is like `model` but for its input. Its answers are still to be filled in.
    pub fn step_like(&self, model: &Step, input: &[Value]) -> Step {
        let mut step = self.step(input.to_vec(), model.expected.exit_code().unwrap_or_default());
        step.setting.clone_from(&model.setting);
        step.expected.after.clone_from(&model.expected.after);
        step.expected.output.clone_from(&model.expected.output);
        step.expected.stderr.clone_from(&model.expected.stderr);
        step.expected.writes.clone_from(&model.expected.writes);
        if let Some(Pattern::Anything) = model.expected.returns() {
            step.expected.ending = ExpectedEnding::Returns(Pattern::Anything);
        }
        if let Action::Program(own) = &mut step.action
            && let Action::Program(model_input) = &model.action
        {
            let stdin = std::mem::take(&mut own.stdin);
            *own = ProgramInput { stdin, ..model_input.clone() };
        }
        step
    }

    /// A step with this input, and no answer expected yet.
    pub(super) fn step(&self, values: Vec<Value>, exit_code: ExitCode) -> Step {
        match self.form {
            InputForm::Arguments(function) => {
                let ending = match function.returns {
                    Type::Void => ExpectedEnding::Returns(Pattern::Anything),
                    _ => ExpectedEnding::Unblessed,
                };
                Step::call(Action::Call(as_arguments(values, function)), ending)
            }
            InputForm::Stdin(layout) => {
                let input =
                    ProgramInput { stdin: layout.write(&values), ..ProgramInput::default() };
                Step::program(input, ExpectedOutput::Unblessed, exit_code)
            }
        }
    }
}

fn as_arguments(values: Vec<Value>, function: &Signature) -> Vec<Value> {
    let mut arguments = Vec::new();
    for (value, parameter) in values.into_iter().zip(&function.parameters) {
        arguments.push(as_type(value, &parameter.kind));
    }
    arguments
}

/// A domain of text also serves `char[]`, so a string becomes a list where the type asks for one.
fn as_type(value: Value, kind: &Type) -> Value {
    match kind {
        Type::Optional(inner) => as_type(value, inner),
        Type::List(item_type) => match value {
            Value::String(text) => Value::List(text.chars().map(Value::Char).collect()),
            Value::List(items) => {
                Value::List(items.into_iter().map(|item| as_type(item, item_type)).collect())
            }
            other => other,
        },
        _ => value,
    }
}

/// The value in the domain's own form, if it is one of the domain's. This undoes [`as_type`].
fn as_member_of(value: &Value, domain: &Domain) -> Option<Value> {
    let is_member = match domain {
        Domain::Integers { low, high } => {
            matches!(value, Value::Int(number) if low <= number && number <= high)
        }
        Domain::Floats { low, high } => {
            matches!(value, Value::Float(number) if low <= number && number <= high)
        }
        Domain::OneOf(options) => options.contains(value),
        Domain::Text { alphabet, shortest, longest } => {
            let text = text_of(value)?;
            let has_right_length = (*shortest..=*longest).contains(&text.chars().count());
            let is_in_alphabet = text.chars().all(|letter| alphabet.contains(&letter));
            if !has_right_length || !is_in_alphabet {
                return None;
            }
            return Some(Value::String(text));
        }
        Domain::Array { items, shortest, longest } => {
            let Value::List(values) = value else { return None };
            if !(*shortest..=*longest).contains(&values.len()) {
                return None;
            }
            let members = values.iter().map(|value| as_member_of(value, items));
            return Some(Value::List(members.collect::<Option<_>>()?));
        }
    };
    if is_member { Some(value.clone()) } else { None }
}

/// Of a string or a `char[]`.
fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::List(items) => {
            let mut text = String::new();
            for item in items {
                let Value::Char(letter) = item else { return None };
                text.push(*letter);
            }
            Some(text)
        }
        _ => None,
    }
}
