//! All the inputs that a group's cases may have, and the way from one of them to a case.

use super::Layout;
use super::document::Flaw;
use super::model::*;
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
    Stdin(&'a Layout),
}

impl<'a> Space<'a> {
    pub(super) fn new(
        declared: &BTreeMap<String, Domain>,
        function: Option<&'a Signature>,
        layout: Option<&'a Layout>,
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

    /// The declared inputs of the kind that this case of the group has.
    pub fn declared(problem: &'a Problem, group: &'a Group, case: &Case) -> Option<Self> {
        let function = match &case.check {
            Check::Call(CallCheck { call: Call::Arguments(_), .. })
                if group.target.function == problem.target.function =>
            {
                group.target.function.as_ref()
            }
            Check::Call(_) => return None,
            Check::Program(_) => None,
        };
        Self::new(&problem.inputs, function, problem.stdin.as_ref()).ok()
    }

    /// The input that a check has, if it lies in this space.
    pub fn input_of(&self, check: &Check) -> Option<Vec<Value>> {
        let values = match (self.form, check) {
            (Form::Arguments(_), Check::Call(CallCheck { call: Call::Arguments(values), .. })) => {
                values.clone()
            }
            (Form::Stdin(layout), Check::Program(check)) => {
                layout.read(&check.input.stdin, &self.domains)?
            }
            _ => return None,
        };
        values.into_iter().zip(&self.domains).map(|(value, domain)| within(value, domain)).collect()
    }

    /// The case that is like `model` but for its input, with nothing expected yet.
    pub fn case_like(&self, model: &Case, input: &[Value]) -> Case {
        let mut check = self.check(input.to_vec(), ExitCode::Unstated);
        match (&mut check, &model.check) {
            (Check::Call(check), Check::Call(model)) => {
                check.after.clone_from(&model.after);
                if let Expect::Returns(Pattern::Anything) = model.expect {
                    check.expect = model.expect.clone();
                }
            }
            (Check::Program(check), Check::Program(model)) => {
                let stdin = std::mem::take(&mut check.input.stdin);
                check.input = ProgramInput { stdin, ..model.input.clone() };
                check.exit_code = model.exit_code;
            }
            _ => {}
        }
        Case { name: None, check, limits: model.limits, hint: None }
    }

    /// A check of this input, with nothing expected yet.
    pub(super) fn check(&self, values: Vec<Value>, exit_code: ExitCode) -> Check {
        match self.form {
            Form::Arguments(function) => Check::Call(CallCheck {
                call: Call::Arguments(as_arguments(values, function)),
                expect: match function.returns {
                    Type::Void => Expect::Returns(Pattern::Anything),
                    _ => Expect::Unblessed,
                },
                after: Vec::new(),
                varies: None,
            }),
            Form::Stdin(layout) => Check::Program(ProgramCheck {
                input: ProgramInput { stdin: layout.write(&values), ..ProgramInput::default() },
                output: Output::Unblessed,
                exit_code,
            }),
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

impl Check {
    /// Equal for checks that give the code the same input.
    pub fn input_key(&self) -> String {
        match self {
            Self::Call(check) => format!("{:?}", check.call),
            Self::Program(ProgramCheck { input, .. }) => {
                format!("{:?}", (input.stdin.trim_end(), &input.arguments, &input.files))
            }
        }
    }
}
