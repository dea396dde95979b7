//! Joins the instructor's helpers to functions that are not quite what they declare.
//!
//! A linker matches names and never types, so a helper that declares `int f(int)` would call the
//! student's `double f(double)` and read nonsense. In the helpers, each such name is made to stand
//! for a function written here. That converts the numbers, or else ends the case with the reason.

use super::preprocessed::CompiledFunction;
use super::types::{Declared, Scalar};
use crate::language::c_family::tokens::string_literal;
use crate::language::shared::{Workspace, naming};
use crate::observation::Obstacle;
use crate::results::Location;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

/// The code for each name.
#[derive(Default)]
pub struct Bridge(BTreeMap<String, String>);

impl Bridge {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What each helper opens with.
    pub fn renamings(&self) -> String {
        self.0.keys().map(|name| format!("#define {name} fairmark_to_{name}\n")).collect()
    }

    pub fn code(&self) -> String {
        self.0.values().map(String::as_str).collect()
    }

    /// `others` are the student's functions that may be this one misspelt.
    pub fn add_missing(&mut self, name: &str, others: &[&CompiledFunction]) {
        let defined: Vec<_> =
            others.iter().map(|it| json!({"name": it.name, "line": it.line})).collect();
        self.add_ending(name, &json!({"outcome": "undefined", "name": name, "defined": defined}));
    }

    pub fn add_static(&mut self, defined: &CompiledFunction, workspace: &Workspace) {
        let story =
            format!("makes {} static, so the instructor's code cannot call it.", defined.name);
        self.add_obstacle(&defined.name, &naming::near_miss(place_of(defined, workspace), &story));
    }

    /// Adds nothing where the two agree.
    pub fn add_pair(
        &mut self,
        declared: &CompiledFunction,
        defined: &CompiledFunction,
        workspace: &Workspace,
    ) {
        // `int f();` says nothing of its parameters.
        let open = CompiledFunction { parameters: defined.parameters.clone(), ..declared.clone() };
        let declared = if declared.has_open_list { &open } else { declared };
        let parameters = || declared.parameters.iter().zip(&defined.parameters);
        let (wanted, result) = (&declared.result, &defined.result);
        let is_ignored = is_void(wanted) && is_passable(result);
        let has_as_many = declared.parameters.len() == defined.parameters.len();
        if has_as_many
            && parameters().all(|(given, taken)| are_alike(given, taken))
            && (is_ignored || are_alike(wanted, result))
        {
            return;
        }
        if has_as_many
            && parameters().all(|(given, taken)| can_convert(given, taken))
            && (is_ignored || can_convert(result, wanted))
        {
            self.0.insert(defined.name.clone(), converter(declared, defined));
        } else {
            let obstacle =
                naming::mistyped(place_of(defined, workspace), &defined.header, &declared.header);
            self.add_obstacle(&defined.name, &obstacle);
        }
    }

    fn add_obstacle(&mut self, name: &str, obstacle: &Obstacle) {
        let Obstacle { kind, message, at, .. } = obstacle;
        self.add_ending(
            name,
            &json!({"outcome": "blocked", "kind": kind, "message": message, "at": at}),
        );
    }

    fn add_ending(&mut self, name: &str, reply: &Json) {
        let fields = string_literal(reply.to_string().trim_start_matches('{'));
        let code = format!("void fairmark_to_{name}(void) {{ fairmark_end_with({fields}); }}\n");
        self.0.insert(name.to_owned(), code);
    }
}

fn place_of(function: &CompiledFunction, workspace: &Workspace) -> Location {
    Location::new(workspace.name_of(function.file.unwrap_or(0)), function.line)
}

fn is_void(declared: &Declared) -> bool {
    declared.depth == 0 && declared.scalar == Scalar::Void
}

/// Whether it can be spelled outside the file that declares it, as a struct cannot.
fn is_passable(declared: &Declared) -> bool {
    declared.depth > 0 || declared.scalar != Scalar::Other
}

/// Whether a value of the one can be read as the other. Two structs are taken to be the same.
fn are_alike(one: &Declared, other: &Declared) -> bool {
    let is_untyped = |it: &Declared| it.depth > 0 && it.scalar == Scalar::Void;
    if one.depth > 0 && other.depth > 0 && (is_untyped(one) || is_untyped(other)) {
        return true;
    }
    // The sign changes what a narrow value means, but not where an array's items lie.
    let is_signed_alike = one.depth > 0 || one.scalar == other.scalar;
    one.depth == other.depth
        && one.row.is_some() == other.row.is_some()
        && is_signed_alike
        && width(one) == width(other)
}

/// The same for types that are stored alike.
fn width(declared: &Declared) -> Vec<&str> {
    if declared.scalar == Scalar::Other {
        return vec!["struct"];
    }
    let mut words: Vec<&str> = declared.base.split(' ').collect();
    words.retain(|word| !matches!(*word, "int" | "signed" | "unsigned"));
    words.sort_unstable();
    if size_of::<std::ffi::c_long>() == size_of::<std::ffi::c_longlong>() {
        words.dedup();
    }
    words
}

/// Any number serves for another, unless it would lose its fraction.
fn can_convert(from: &Declared, to: &Declared) -> bool {
    let is_real = |it: &Declared| it.depth == 0 && it.scalar == Scalar::Real;
    (are_alike(from, to) && is_passable(from))
        || (from.is_integer_at(0) && to.is_integer_at(0))
        || ((from.is_integer_at(0) || is_real(from)) && is_real(to))
}

fn converter(declared: &CompiledFunction, defined: &CompiledFunction) -> String {
    let spelled = |it: &Declared| if it.depth > 0 { "void *".to_owned() } else { it.base.clone() };
    let names: Vec<String> =
        (0..defined.parameters.len()).map(|at| format!("fairmark_{at}")).collect();
    let header = |function: &CompiledFunction, prefix: &str| {
        let parameters = function.parameters.iter().zip(&names);
        let parameters: Vec<_> =
            parameters.map(|(it, name)| format!("{} {name}", spelled(it))).collect();
        format!(
            "{} {prefix}{}({})",
            spelled(&function.result),
            function.name,
            parameters.join(", ")
        )
    };
    format!(
        "{};\n{} {{ {} {}({}); }}\n",
        header(defined, ""),
        header(declared, "fairmark_to_"),
        if is_void(&declared.result) { "" } else { "return" },
        defined.name,
        names.join(", ")
    )
}
