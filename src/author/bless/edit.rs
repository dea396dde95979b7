//! Writes cases as TOML, leaving the comments and layout around them as they are.

use super::draft::Drafted;
use crate::rubric::literal::{self, quote};
use crate::rubric::{
    Action, ArgumentAfter, ExitCode, ExpectedEnding, ExpectedOutput, Group, Pattern, Step,
};
use crate::text::SafeText;
use crate::value::{Notation, PlainNotation, Signature, Type, Value};
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike};

/// A whole case, ready to paste into a case file.
pub fn as_line(step: &Step, group: &Group) -> Option<String> {
    let mut table = input_of(step, group).ok()?;
    expect(&mut table, group, None, step).ok()?;
    table.fmt();
    Some(format!("{table},"))
}

pub fn case_at(document: &mut DocumentMut, index: usize) -> Option<&mut dyn TableLike> {
    document.as_table_mut().get_mut("cases")?.get_mut(index)?.as_table_like_mut()
}

pub fn append(document: &mut DocumentMut, case: InlineTable) {
    match document.entry("cases").or_insert(toml_edit::value(Array::new())) {
        Item::ArrayOfTables(cases) => cases.push(case.into_table()),
        Item::Value(toml_edit::Value::Array(cases)) => {
            // A comment after the last case stays with that case.
            let last = cases.iter_mut().last().map(toml_edit::Value::decor_mut);
            let suffix = last.map(|decor| {
                let suffix = decor.suffix().and_then(|text| text.as_str()).map(str::to_owned);
                decor.set_suffix("");
                suffix.unwrap_or_default()
            });
            let comments =
                suffix.unwrap_or_default() + cases.trailing().as_str().unwrap_or_default();
            let prefix = format!("{}\n  ", comments.trim_end());
            cases.push_formatted(toml_edit::Value::from(case).decorated(prefix, ""));
            cases.set_trailing("\n");
            cases.set_trailing_comma(true);
        }
        _ => {}
    }
}

pub fn input_of(step: &Step, group: &Group) -> Drafted<InlineTable> {
    let mut table = InlineTable::new();
    match &step.action {
        Action::Expression(expression) => {
            table.insert("expr", quote(expression));
        }
        Action::Call(values) => {
            let parameters = group.target.function.iter().flat_map(|f| &f.parameters);
            let values = values.iter().zip(parameters).map(|(value, p)| written(value, &p.kind));
            table.insert("args", values.collect::<Drafted<_>>()?);
        }
        Action::Program(input) => {
            table.insert("stdin", quote(&input.stdin));
            if !input.arguments.is_empty() {
                table.insert("argv", input.arguments.iter().map(|word| quote(word)).collect());
            }
            if !input.files.is_empty() {
                table.insert(
                    "files",
                    input.files.iter().map(|f| (&f.name, quote(&f.text))).collect(),
                );
            }
        }
    }
    Ok(table)
}

/// Writes what `new` expects. `old` is the case as the table has it now.
pub fn expect(
    table: &mut dyn TableLike,
    group: &Group,
    old: Option<&Step>,
    new: &Step,
) -> Drafted<()> {
    let ending = &new.expected.ending;
    match (&new.action, &group.target.function) {
        (Action::Program(_), _) => {
            set_output(table, old, new);
            Ok(())
        }
        (Action::Call(_), Some(function)) => {
            set_result(table, ending, &function.returns)?;
            set_after(table, function, old, new)
        }
        _ => set_result(table, ending, &Type::Any),
    }
}

fn set_output(table: &mut dyn TableLike, old: Option<&Step>, new: &Step) {
    if let Some(ExpectedOutput::Text(text)) = &new.expected.output {
        set(table, "stdout", quote(text));
    }
    // A new case need not say that it exits with 0.
    let stated = old.and_then(|old| old.expected.exit_code()).unwrap_or(ExitCode::Is(0));
    if let Some(ExitCode::Is(code)) = new.expected.exit_code()
        && stated != ExitCode::Is(code)
    {
        set(table, "exit_code", i64::from(code).into());
    }
}

fn set_result(table: &mut dyn TableLike, expect: &ExpectedEnding, kind: &Type) -> Drafted<()> {
    if let ExpectedEnding::Throws(names) = expect {
        table.remove("returns");
        table.remove("after");
        let all = || names.iter().map(|name| quote(name)).collect();
        set(table, "throws", if let [name] = &names[..] { quote(name) } else { all() });
        return Ok(());
    }
    table.remove("throws");
    if let ExpectedEnding::Returns(Pattern::Equal(value)) = expect
        && *kind != Type::Void
    {
        set(table, "returns", written(value, kind)?);
    }
    Ok(())
}

fn set_after(
    table: &mut dyn TableLike,
    function: &Signature,
    old: Option<&Step>,
    new: &Step,
) -> Drafted<()> {
    let before = new.action.arguments();
    let mut after = InlineTable::new();
    for ArgumentAfter { position: at, value } in &new.expected.after {
        let parameter = &function.parameters[*at];
        let is_listed =
            table.get("after").is_some_and(|after| after.get(&parameter.name).is_some());
        if !is_listed && *value == before[*at] {
            continue;
        }
        if !is_listed
            && old.is_some_and(|old| old.expected.after.iter().any(|after| after.position == *at))
        {
            return Err(format!(
                "the reference changes `{}`, which is to be unchanged",
                parameter.name
            ));
        }
        after.insert(&parameter.name, written(value, &parameter.kind)?);
    }
    if !after.is_empty() {
        set(table, "after", after.into());
    }
    Ok(())
}

fn written(value: &Value, kind: &Type) -> Drafted<toml_edit::Value> {
    literal::write_value(value, kind).ok_or_else(|| {
        let shown = SafeText::line(&PlainNotation.value(value), 200);
        format!("the reference gives {shown}, which cannot be written as `{kind}`")
    })
}

fn set(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    if let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
        return;
    }
    // The space before an inline table's closing brace would end up before the new comma.
    if let Some(last) = table.iter_mut().last().and_then(|(_, item)| item.as_value_mut())
        && last.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ")
    {
        last.decor_mut().set_suffix("");
    }
    table.insert(key, Item::Value(value));
}
