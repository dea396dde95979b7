//! Changes to a case file that leave its comments and spacing as the instructor had them. Nothing
//! here knows what a case's keys mean.
//!
//! A file may have `cases = [...]` or `[[cases]]` tables, and keeps whichever it has.

use toml_edit::{Array, DocumentMut, InlineTable, Item, RawString, TableLike, Value as Toml};

pub fn case_at(document: &mut DocumentMut, index: usize) -> Option<&mut dyn TableLike> {
    document.as_table_mut().get_mut("cases")?.get_mut(index)?.as_table_like_mut()
}

pub fn append_case(document: &mut DocumentMut, case: InlineTable) {
    match document.entry("cases").or_insert(toml_edit::value(Array::new())) {
        Item::ArrayOfTables(cases) => cases.push(case.into_table()),
        Item::Value(Toml::Array(cases)) => append_on_its_own_line(cases, case),
        // Loading has refused a `cases` of any other type.
        _ => {}
    }
}

fn append_on_its_own_line(cases: &mut Array, case: InlineTable) {
    // A comment beside the last case is that case's suffix if no comma comes before it, and the
    // array's trailing text if one does. Put before the new case, it stays on the same line.
    let mut comments = String::new();
    if let Some(last) = cases.iter_mut().last() {
        comments += suffix_of(last);
        last.decor_mut().set_suffix("");
    }
    comments += cases.trailing().as_str().unwrap_or_default();
    let prefix = format!("{}\n  ", comments.trim_end());
    cases.push_formatted(Toml::from(case).decorated(prefix, ""));
    cases.set_trailing("\n");
    cases.set_trailing_comma(true);
}

pub fn set_key(table: &mut dyn TableLike, key: &str, mut value: Toml) {
    if let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
        return;
    }
    // The space before an inline table's closing brace would end up before the new comma.
    if let Some((_, Item::Value(last))) = table.iter_mut().last()
        && suffix_of(last) == " "
    {
        last.decor_mut().set_suffix("");
    }
    table.insert(key, Item::Value(value));
}

/// The spaces and comments that follow a value.
fn suffix_of(value: &Toml) -> &str {
    value.decor().suffix().and_then(RawString::as_str).unwrap_or_default()
}
