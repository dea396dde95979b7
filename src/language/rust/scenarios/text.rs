//! Writes the module that holds a set of scripts. `runtime/steps.rs` has what it calls.

use super::scope::ScriptImports;
use crate::language::rust::items::ParsedFile;
use crate::language::rust::opening::{SCRIPTS, add_showing};
use crate::language::rust::outline::could_be_crate;
use crate::language::script::ScriptStep;
use crate::language::shared::Edits;
use crate::language::shared::scripts::{ScriptPlace, ScriptSet, ScriptWriter};
use crate::syntax::{ParseBudget, children, descendants};
use lazy_regex::{regex, regex_is_match};
use std::collections::BTreeSet;
use tree_sitter::Node;

const STEP_OPENING: &str = "fn step() {";

fn texts<'a>(set: &'a ScriptSet) -> impl Iterator<Item = &'a str> {
    let steps = set.scripts.iter().flat_map(|(_, script)| &script.steps);
    steps.map(|step| step.code.as_str()).chain([set.preamble])
}

pub fn words<'a>(set: &'a ScriptSet) -> BTreeSet<&'a str> {
    texts(set).flat_map(|text| regex!(r"\w+").find_iter(text)).map(|word| word.as_str()).collect()
}

/// The student's names come in by a `*`, so that the scenario's own hide them.
pub fn write(set: &ScriptSet, imports: &ScriptImports) -> ScriptWriter {
    let mut writer = ScriptWriter::default();
    writer
        .add("#![allow(warnings)]\nuse self::fairmark_scope::*;\npub(crate) mod fairmark_scope {");
    let named = imports.named.iter().map(|(name, path)| format!("{path} as {name}"));
    for import in named.chain(imports.unnamed.iter().cloned()) {
        writer.add(&format!("pub(crate) use {import};"));
    }
    // The name of the reference's crate, or of a module that this student does not have.
    for module in path_starts(set).into_iter().filter(|name| !imports.named.contains_key(*name)) {
        writer.add(&format!("pub(crate) use super::fairmark_scope as {module};"));
    }
    writer.add("}");
    writer.add(&preamble(set.preamble));
    let mut arms = String::new();
    for &(script, code) in &set.scripts {
        let name = format!("fairmark_script_{script}");
        writer.add(&format!("fn {name}(fairmark_steps: &mut fairmark_runtime::Steps) {{"));
        let mut unset = BTreeSet::new();
        for (step, written) in code.steps.iter().enumerate() {
            let bare =
                regex!(r"\blet\s+(?:mut\s+)?(\w+)\s*(?::[^=]*?)?;").captures_iter(&written.code);
            unset.extend(bare.map(|found| found.extract::<1>().1[0]));
            writer.add_step(ScriptPlace { script, step }, &step_code(written, &unset));
        }
        // A borrow that lasts too long is reported where its block ends.
        writer.add_step(ScriptPlace { script, step: code.steps.len().saturating_sub(1) }, "}");
        arms += &format!("{script} => {name}(fairmark_steps),\n");
    }
    writer.add(&format!(
        "pub fn fairmark_choose(fairmark_at: usize, fairmark_steps: &mut fairmark_runtime::Steps) {{\n\
         match fairmark_at {{\n{arms}_ => {{}} }} }}"
    ));
    writer
}

/// The lower-case names that open a path, as `bank` does in `bank::Account`.
fn path_starts<'a>(set: &'a ScriptSet) -> BTreeSet<&'a str> {
    let starts = regex!(r"(?:^|[^\w:.]|crate::)([a-z_]\w*)::[\w{*]");
    let found = texts(set).flat_map(|text| starts.captures_iter(text));
    let mut names: BTreeSet<&str> = found.map(|found| found.extract::<1>().1[0]).collect();
    let after_crate =
        texts(set).flat_map(|text| regex!(r"crate::([a-z_]\w*)::").captures_iter(text));
    names.extend(after_crate.map(|found| found.extract::<1>().1[0]));
    names.retain(|name| could_be_crate(name) && *name != "bool");
    names
}

fn preamble(written: &str) -> String {
    let parsed = ParsedFile::new(written, &mut ParseBudget::default());
    let mut edits = Edits::default();
    for (modules, item) in parsed.module_items() {
        if modules.is_empty() && only_finds_student_code(&parsed, item) {
            edits.insert(item.start_byte(), "#[cfg(any())] ");
        }
        add_showing(&mut edits, &parsed, item);
    }
    through_scope(&edits.apply(written))
}

/// Such a line is needless here, and would fail every case if one of its names were missing.
fn only_finds_student_code(file: &ParsedFile, item: Node) -> bool {
    match item.kind() {
        "mod_item" => item.child_by_field_name("body").is_none(),
        "extern_crate_declaration" => could_be_crate(file.field(item, "name")),
        "use_declaration" => {
            let path = file.field(item, "argument");
            let start = path.split("::").next().unwrap_or_default();
            let is_own_module = file.module_items().iter().any(|(_, other)| {
                !file.field(*other, "body").is_empty() && file.field(*other, "name") == start
            });
            let is_theirs = matches!(start, "crate" | "super") || could_be_crate(start);
            let brings_more = regex_is_match!(r"\bas\b|\b[A-Z]\w*::", path);
            is_theirs && !is_own_module && !brings_more
        }
        _ => false,
    }
}

/// Leads a path from the crate's root to the student's item, wherever that stands.
fn through_scope(code: &str) -> String {
    let paths = regex!(r#""(?:\\.|[^"\\])*"|\bcrate::"#);
    let scoped = |found: &regex::Captures| match &found[0] {
        "crate::" => format!("crate::{SCRIPTS}::fairmark_scope::"),
        text => text.to_owned(),
    };
    paths.replace_all(code, scoped).into_owned()
}

/// A closure catches a panic, but keeps no names. So declarations stand before it, and so does what
/// may give a first value to a variable that was left `unset`.
fn step_code(step: &ScriptStep, unset: &BTreeSet<&str>) -> String {
    let code = through_scope(step.without_last_comment());
    let whole = format!("{STEP_OPENING}{code}\n;}}");
    let parsed = ParsedFile::new(&whole, &mut ParseBudget::default());
    let mut parts = parsed.all("block").next().map(children).unwrap_or_default();
    parts.retain(|part| !part.is_extra() && part.kind() != "empty_statement");
    let offset = |byte: usize| byte.saturating_sub(STEP_OPENING.len()).min(code.len());
    let sets_variable = |part: Node| {
        descendants(part).any(|it| {
            it.kind() == "assignment_expression" && unset.contains(parsed.field(it, "left"))
        })
    };
    let has_names = |part: &&Node| is_declaration(**part) || sets_variable(**part);
    let declared = parts.iter().rfind(has_names).filter(|_| !step.keeps_no_names);
    let (before, rest) = code.split_at(declared.map_or(0, |last| offset(last.end_byte())));
    let last = parts.last().filter(|last| !is_declaration(**last));
    let start = last.map_or(before.len(), |last| offset(last.start_byte()));
    let (between, last_code) = code[before.len()..].split_at(start.saturating_sub(before.len()));
    let shown = format!(
        "{between} match &({}) {{ fairmark_value => fairmark_runtime::fairmark_show!(fairmark_value) }}",
        last_code.trim_end_matches(';')
    );
    let body = match last {
        _ if rest.trim().is_empty() => {
            return format!("fairmark_steps.begin(); {before}; fairmark_steps.end();");
        }
        _ if step.is_expression() => shown,
        // As a step that is to throw, `account.withdraw(500);` does not drop its `Err`.
        Some(_) if step.keeps_no_names => {
            format!("fairmark_runtime::show::only_failure({{ {shown} }})")
        }
        _ => format!("{rest}; ::std::option::Option::None"),
    };
    format!("fairmark_steps.begin(); {before}; fairmark_steps.end_with(|| {{ {body} }});")
}

fn is_declaration(statement: Node) -> bool {
    let kind = statement.kind();
    kind.ends_with("_declaration") || kind.ends_with("_item") || kind == "macro_definition"
}
