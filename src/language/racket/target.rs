//! What the driver is told about the code to load. It comes back with every request.

use super::naming;
use crate::file_name::FileName;
use crate::language::script::Script;
use crate::value::{Signature, Type};
use lazy_regex::regex;
use serde::Serialize;
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Serialize)]
pub struct RacketTarget<'a> {
    /// The graded file first.
    pub files: &'a [RacketFile],
    pub mode: LoadMode,
    pub trace: bool,
    pub function: Option<WantedFunction>,
    pub helper_folder: Option<&'a Path>,
    pub helpers: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scripts: Option<ScriptWords<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suite: Option<RacketSuite>,
}

#[derive(Serialize)]
pub struct RacketSuite {
    pub files: Vec<RacketFile>,
    pub is_students: bool,
}

/// What a plan's scenarios name, so that the driver can start libraries and know a trial call.
#[derive(Serialize)]
pub struct ScriptWords<'a> {
    preambles: BTreeSet<&'a str>,
    words: BTreeSet<&'a str>,
}

impl<'a> ScriptWords<'a> {
    pub fn of(scripts: &'a [Arc<Script>]) -> Self {
        let token = regex!(r##"(?s)"(?:[^"\\]|\\.)*"|;[^\n]*|#\\.|[^\s()\[\]{}",'`;]+"##);
        let is_name = |word: &&str| {
            let unsigned = word.trim_start_matches(['-', '+', '.']);
            !word.starts_with(['"', ';', '#']) && !unsigned.starts_with(char::is_numeric)
        };
        let steps = scripts.iter().flat_map(|script| &script.steps);
        let tokens = steps.flat_map(|step| token.find_iter(&step.code));
        Self {
            preambles: scripts.iter().map(|script| &*script.preamble).collect(),
            words: tokens.map(|found| found.as_str()).filter(is_name).collect(),
        }
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LoadMode {
    /// Definitions only.
    Calls,
    /// Everything, as `racket FILE` runs it.
    Program,
    /// The definitions of every file of the student's.
    Scenarios,
    /// The same, in a form that a suite's modules can import.
    Suite,
}

#[derive(Clone, Serialize)]
pub struct RacketFile {
    /// The student's own path, for messages.
    pub name: String,
    /// A path that is valid on any system, by which the other files can require this one.
    pub module: String,
    /// Holds what the student sees.
    pub text: PathBuf,
    pub header: Option<String>,
    /// The language to assume where the file names none.
    pub fallback: &'static str,
    /// The file in the editor format, which holds its pictures.
    pub original: Option<PathBuf>,
    pub provided: bool,
}

#[derive(Serialize)]
pub struct WantedFunction {
    /// Every accepted spelling, the usual one first.
    names: Vec<String>,
    parameters: Vec<Json>,
    returns: Json,
}

impl From<&Signature> for WantedFunction {
    fn from(signature: &Signature) -> Self {
        let usual = naming::kebab_case(&signature.name);
        let mut names = vec![usual.clone(), signature.name.clone()];
        // A name borrowed from another language could not have had Racket's own marks.
        if !usual.ends_with(['?', '!']) {
            match signature.returns {
                Type::Bool => {
                    names.push(format!("{usual}?"));
                    names.extend(usual.strip_prefix("is-").map(|rest| format!("{rest}?")));
                }
                Type::Void => names.push(format!("{usual}!")),
                _ => {}
            }
        }
        let parameters = signature.parameters.iter().map(|it| describe(&it.kind)).collect();
        Self { names, parameters, returns: describe(&signature.returns) }
    }
}

/// A type as `driver/values.rkt` takes it: a name, or a list of a name and inner types.
fn describe(kind: &Type) -> Json {
    match kind {
        Type::List(item) => json!(["list", describe(item)]),
        Type::Set(item) => json!(["set", describe(item)]),
        Type::Optional(inner) => json!(["optional", describe(inner)]),
        Type::Map(key, value) => json!(["map", describe(key), describe(value)]),
        Type::Tuple(items) => {
            [json!("tuple")].into_iter().chain(items.iter().map(describe)).collect()
        }
        simple => json!(simple.to_string()),
    }
}

pub fn module_path(path: &str) -> String {
    let is_safe = |c: char| !c.is_control() && !r#"<>:"\|?*"#.contains(c);
    let safe: String = path.chars().map(|c| if is_safe(c) { c } else { '_' }).collect();
    // Racket looks for `x.rkt` when it is asked for `x.ss`.
    match FileName::new(&safe).split_extension() {
        (stem, ".ss") => format!("{stem}.rkt"),
        _ => safe,
    }
}
