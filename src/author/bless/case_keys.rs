//! A step as the keys of a case in a TOML file, which undoes what `rubric::read` does. `audit`
//! proposes its cases through here too.

use super::toml_layout::set_key;
use crate::rubric::literal::{self, quote};
use crate::rubric::{
    Action, ArgumentAfter, ExitCode, ExpectedEnding, ExpectedOutput, Group, Pattern, ProgramInput,
    Step,
};
use crate::text::SafeText;
use crate::value::{Notation, PlainNotation, Signature, Type, Value};
use toml_edit::{Array, InlineTable, TableLike, Value as Toml};

const LONGEST_SHOWN: usize = 200;

/// The error says why one case cannot be written down. It is reported, and the others go on.
pub type DraftResult<T> = Result<T, String>;

/// A whole case, ready to paste into a case file.
pub fn case_as_line(step: &Step, group: &Group) -> Option<String> {
    let mut table = input_keys(step, group).ok()?;
    set_expected(&mut table, group, None, step).ok()?;
    table.fmt();
    Some(format!("{table},"))
}

/// A case that has its input and expects nothing yet.
pub fn input_keys(step: &Step, group: &Group) -> DraftResult<InlineTable> {
    let mut table = InlineTable::new();
    match &step.action {
        Action::Expression(expression) => set_key(&mut table, "expr", quote(expression)),
        Action::Call(values) => set_key(&mut table, "args", arguments_as_toml(values, group)?),
        Action::Program(input) => set_program_input(&mut table, input, &step.setting.files),
        // SKELETON
        Action::Scenario(_) => {}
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

fn set_program_input(
    table: &mut InlineTable,
    input: &ProgramInput,
    given: &[crate::sandbox::InputFile],
) {
    table.insert("stdin", quote(&input.stdin));
    if !input.arguments.is_empty() {
        table.insert("argv", input.arguments.iter().map(|word| quote(word)).collect());
    }
    if !given.is_empty() {
        let mut files = InlineTable::new();
        for file in given {
            files.insert(&file.name, quote(&crate::text::from_output(&file.bytes)));
        }
        table.insert("files", Toml::from(files));
    }
}

/// Writes what `new` expects. `old` is the step as the table has it, unless the case is a new one.
pub fn set_expected(
    table: &mut dyn TableLike,
    group: &Group,
    old: Option<&Step>,
    new: &Step,
) -> DraftResult<()> {
    if let Action::Program(_) = new.action {
        set_output(table, old, new);
        return Ok(());
    }
    if let Action::Call(_) = new.action
        && let Some(function) = &group.target.function
    {
        set_ending(table, &new.expected.ending, &function.returns)?;
        return set_after(table, function, old, new);
    }
    set_ending(table, &new.expected.ending, &Type::Any)
}

fn set_output(table: &mut dyn TableLike, old: Option<&Step>, new: &Step) {
    if let Some(ExpectedOutput::Text(text)) = &new.expected.output {
        set_key(table, "stdout", quote(text));
    }
    // A new case need not say that it exits with 0.
    let stated = old.and_then(|old| old.expected.exit_code()).unwrap_or(ExitCode::Is(0));
    if let Some(ExitCode::Is(code)) = new.expected.exit_code()
        && stated != ExitCode::Is(code)
    {
        set_key(table, "exit_code", Toml::from(i64::from(code)));
    }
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
