//! Tries a rule that reads syntax on some text, for the tests.

use super::forbidden::{Breaches, JudgedCode, JudgedFiles, search};
use crate::language::{Language, Script, ScriptStep, Source, built_in};
use crate::rubric::{Target, TargetId};
use crate::value::{Parameter, Signature, Type};
use std::sync::Arc;

#[derive(Debug, PartialEq, Clone, Copy)]
pub enum Finding {
    Clean,
    Breach,
    Doubt,
}

/// What comes into the code.
#[derive(Clone, Copy)]
pub enum TrialCases<'a> {
    Program,
    /// It takes one `int`.
    Function(&'a str),
    /// A step on each line.
    Scenario(&'a str),
}

/// A file whose path opens with `provided/` is the course's.
pub fn searched(
    language: &str,
    files: &[(&str, &str)],
    cases: TrialCases,
    find: impl FnMut(&JudgedCode, &mut Breaches),
) -> Breaches {
    let source = |(path, text): &(&str, &str)| {
        Arc::new(Source {
            is_provided: path.starts_with("provided/"),
            ..Source::from_text(path, text)
        })
    };
    let sources: Vec<_> = files.iter().map(source).collect();
    let (mut function, mut script) = (None, None);
    match cases {
        TrialCases::Program => {}
        TrialCases::Function(name) => {
            let parameters = vec![Parameter { name: "n".to_owned(), kind: Type::Int }];
            function = Some(Signature { name: name.to_owned(), parameters, returns: Type::Int });
        }
        TrialCases::Scenario(steps) => {
            let step = |code: &str| ScriptStep {
                code: code.to_owned(),
                stdin: String::new(),
                keeps_no_names: false,
            };
            script = Some(Script { preamble: "".into(), steps: steps.lines().map(step).collect() });
        }
    }
    let target = &Target {
        id: TargetId::new(0),
        modules: Vec::new(),
        function,
        helpers: Vec::new(),
        provided: Vec::new(),
    };
    let language = &Language::new(built_in(language).unwrap());
    search(
        &JudgedFiles { language, sources: &sources, target, scripts: script.iter().collect() },
        find,
    )
}

impl From<Breaches> for Finding {
    fn from(breaches: Breaches) -> Self {
        match breaches {
            Breaches { found, .. } if !found.is_empty() => Self::Breach,
            Breaches { doubts, .. } if !doubts.is_empty() => Self::Doubt,
            _ => Self::Clean,
        }
    }
}
