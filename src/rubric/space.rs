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
