//! A step as the keys of a case in a TOML file, which undoes what `rubric::read` does. `audit`
//! proposes its cases through here too.

use super::toml_layout::set_key;
use crate::rubric::literal::{self, quote};
use crate::rubric::{
    Action, ArgumentAfter, ExitCode, ExpectedEnding, ExpectedOutput, Group, Pattern, ProgramInput,
    Setting, Step,
};
use crate::text::SafeText;
use crate::value::{Notation, PlainNotation, Signature, Type, Value};
use toml_edit::{Array, InlineTable, Item, TableLike, Value as Toml};

const LONGEST_SHOWN: usize = 200;
const NOT_TEXT: &str = "binary content cannot be written on a line";

/// The error says why one case cannot be written down. It is reported, and the others go on.
pub type DraftResult<T> = Result<T, String>;

/// Gives the new value of a key, or `None` if the old one stands. It is told the key's name and
/// whether that is a written file's, the `from` that the key has now, and the content.
pub type ContentPlacer<'a> =
    dyn FnMut((&str, bool), Option<&str>, &ExpectedOutput) -> DraftResult<Option<Toml>> + 'a;

/// A whole case, ready to paste into a case file.
pub fn case_as_line(step: &Step, group: &Group) -> Option<String> {
    let mut table = input_keys(step, group).ok()?;
    let mut in_line = |_: (&str, bool), _: Option<&str>, output: &ExpectedOutput| {
        inline(output).map(Some).ok_or_else(|| NOT_TEXT.to_owned())
    };
    set_expected(&mut table, group, None, step, &mut in_line).ok()?;
    table.fmt();
    Some(format!("{table},"))
}

pub fn inline(output: &ExpectedOutput) -> Option<Toml> {
    if let ExpectedOutput::Text(text) = output { Some(quote(text)) } else { None }
}

/// A case that has its input and expects nothing yet.
pub fn input_keys(step: &Step, group: &Group) -> DraftResult<InlineTable> {
    let mut table = InlineTable::new();
    match &step.action {
        Action::Expression(expression) => set_key(&mut table, "expr", quote(expression)),
        Action::Call(values) => set_key(&mut table, "args", arguments_as_toml(values, group)?),
        Action::Program(input) if input.stdin_bytes.is_some() => return Err(NOT_TEXT.to_owned()),
        Action::Program(input) => set_program_input(&mut table, input),
        Action::Scenario(_) | Action::Test(_) => {
            return Err("a scenario or a test is no case of a TOML file".to_owned());
        }
    }
    let Setting { call_input, files, draws, .. } = &step.setting;
    if let Some(text) = call_input {
        table.insert("stdin", quote(text));
    }
    if !files.is_empty() {
        let mut texts = InlineTable::new();
        for file in files {
            texts.insert(&file.name, quote(std::str::from_utf8(&file.bytes).or(Err(NOT_TEXT))?));
        }
        table.insert("files", Toml::from(texts));
    }
    if !draws.is_empty() {
        table.insert("draws", draws.iter().copied().collect());
    }
    Ok(table)
}

fn arguments_as_toml(values: &[Value], group: &Group) -> DraftResult<Toml> {
    let mut arguments = Vec::new();
    if let Some(function) = &group.target.function {
        for (value, parameter) in values.iter().zip(&function.parameters) {
            arguments.push(as_toml(value, &parameter.kind)?);
        }
    }
    Ok(Toml::from(Array::from_iter(arguments)))
}

fn set_program_input(table: &mut InlineTable, input: &ProgramInput) {
    table.insert("stdin", quote(&input.stdin));
    if !input.arguments.is_empty() {
        table.insert("argv", input.arguments.iter().map(|word| quote(word)).collect());
    }
}

/// Writes what `new` expects. `old` is the step as the table has it, unless the case is a new one.
pub fn set_expected(
    table: &mut dyn TableLike,
    group: &Group,
    old: Option<&Step>,
    new: &Step,
    place: &mut ContentPlacer,
) -> DraftResult<()> {
    match (&new.action, &group.target.function) {
        (Action::Program(_), _) => {}
        (Action::Call(_), Some(function)) => {
            set_ending(table, &new.expected.ending, &function.returns)?;
            set_after(table, function, old, new)?;
        }
        _ => set_ending(table, &new.expected.ending, &Type::Any)?,
    }
    let expected = &new.expected;
    let stdout =
        expected.output.as_ref().filter(|_| table.contains_key("stdout") || !only_writes(new));
    for (key, output) in [("stdout", stdout), ("stderr", expected.stderr.as_ref())] {
        if let Some(output) = output {
            set_content(table, (key, false), output, place)?;
        }
    }
    set_writes(table, new, place)?;
    // A new case need not say that it exits with 0.
    let stated = old.and_then(|old| old.expected.exit_code()).unwrap_or(ExitCode::Is(0));
    match expected.exit_code() {
        Some(code) if code == stated => {}
        Some(ExitCode::Is(code)) => set_key(table, "exit_code", Toml::from(i64::from(code))),
        Some(ExitCode::Nonzero) => set_key(table, "exit_code", quote("nonzero")),
        _ => {}
    }
    Ok(())
}

/// Where the work is a file, nobody asked that nothing be printed.
pub fn only_writes(step: &Step) -> bool {
    let is_blank =
        matches!(&step.expected.output, Some(ExpectedOutput::Text(it)) if it.trim().is_empty());
    is_blank && !step.expected.writes.is_empty()
}

pub fn set_writes(
    table: &mut dyn TableLike,
    new: &Step,
    place: &mut ContentPlacer,
) -> DraftResult<()> {
    if new.expected.writes.is_empty() {
        return Ok(());
    }
    if !table.contains_key("writes") {
        set_key(table, "writes", Toml::from(InlineTable::new()));
    }
    let files = table.get_mut("writes").and_then(Item::as_table_like_mut);
    let files = files.ok_or("`writes` is not a table")?;
    for (name, output) in &new.expected.writes {
        set_content(files, (name, true), output, place)?;
    }
    Ok(())
}

fn set_content(
    table: &mut dyn TableLike,
    (key, is_file): (&str, bool),
    output: &ExpectedOutput,
    place: &mut ContentPlacer,
) -> DraftResult<()> {
    let old_from = table.get(key).and_then(|old| old.get("from")?.as_str());
    if let Some(value) = place((key, is_file), old_from, output)? {
        set_key(table, key, value);
    }
    Ok(())
}

fn set_ending(table: &mut dyn TableLike, ending: &ExpectedEnding, kind: &Type) -> DraftResult<()> {
    if let ExpectedEnding::Throws(names) = ending {
        // Loading refuses either of these beside `throws`.
        table.remove("returns");
        table.remove("after");
        let throws = match &names[..] {
            [name] => quote(name),
            several => several.iter().map(|name| quote(name)).collect(),
        };
        set_key(table, "throws", throws);
        return Ok(());
    }
    table.remove("throws");
    if let ExpectedEnding::Returns(Pattern::Equal(value)) = ending
        && *kind != Type::Void
    {
        set_key(table, "returns", as_toml(value, kind)?);
    }
    Ok(())
}

/// Lists the arguments that `after` has already, and any other that the reference changed.
fn set_after(
    table: &mut dyn TableLike,
    function: &Signature,
    old: Option<&Step>,
    new: &Step,
) -> DraftResult<()> {
    let before = new.action.arguments();
    let mut after = InlineTable::new();
    for ArgumentAfter { position, value } in &new.expected.after {
        let parameter = &function.parameters[*position];
        let name = &parameter.name;
        let is_listed = table.get("after").is_some_and(|listed| listed.get(name).is_some());
        if !is_listed && *value == before[*position] {
            continue;
        }
        // An argument that the case watches without listing it is one that `unchanged` names.
        if !is_listed && old.is_some_and(|old| watches_argument(old, *position)) {
            return Err(format!("the reference changes `{name}`, which is to be unchanged"));
        }
        after.insert(name, as_toml(value, &parameter.kind)?);
    }
    if !after.is_empty() {
        set_key(table, "after", Toml::from(after));
    }
    Ok(())
}

fn watches_argument(step: &Step, position: usize) -> bool {
    step.expected.after.iter().any(|after| after.position == position)
}

fn as_toml(value: &Value, kind: &Type) -> DraftResult<Toml> {
    if let Some(written) = literal::write_value(value, kind) {
        return Ok(written);
    }
    let shown = SafeText::line(&PlainNotation.value(value), LONGEST_SHOWN);
    Err(format!("the reference gives {shown}, which cannot be written as `{kind}`"))
}
