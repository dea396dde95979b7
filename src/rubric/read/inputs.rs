//! `inputs` tables: the values that a parameter, or a name in `stdin`, may take. A problem has one,
//! and so may a case file's `generate`.

use super::tables::problem::ProblemTable;
use super::tables::shared::{DomainTable, InputsTable, UntypedValue};
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::layout::StdinLayout;
use crate::rubric::literal::read_value;
use crate::rubric::model::domain::Domain;
use crate::rubric::model::problem::DeclaredInputs;
use crate::rubric::spanned::Spanned;
use crate::value::{Parameter, Signature, Type, Value};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The most items that one input may have, those of inner lists included.
const MOST_ITEMS: usize = 1_000_000;

pub fn read_declared(
    problem: &ProblemTable,
    function: Option<&Signature>,
) -> SpannedResult<DeclaredInputs> {
    let names: Vec<&str> = problem.inputs.iter().flatten().map(|(name, _)| name.as_str()).collect();
    let layout = match &problem.stdin {
        Some(text) => Some(text.attach_span(StdinLayout::parse(text, &names))?),
        // An input called `stdin` needs no layout. Without such an input, this does not parse.
        None => StdinLayout::parse("{stdin}\n", &names).ok(),
    };
    let domains = read_domains(problem.inputs.as_ref(), function, layout.as_ref())?;
    Ok(DeclaredInputs { domains, stdin: layout })
}

pub fn read_domains(
    inputs: Option<&InputsTable>,
    function: Option<&Signature>,
    layout: Option<&StdinLayout>,
) -> SpannedResult<BTreeMap<String, Domain>> {
    let used = used_inputs(function, layout);
    let mut domains = BTreeMap::new();
    for (name, table) in inputs.into_iter().flatten() {
        let Some(input) = used.iter().find(|input| input.name == *name) else {
            return Err(table.error(unused_input(name, &used)));
        };
        let domain = read_domain(table, &input.kind)?;
        if most_items(&domain) > MOST_ITEMS {
            return Err(table.error(format!("an input may have at most {MOST_ITEMS} items")));
        }
        domains.insert(name.clone(), domain);
    }
    Ok(domains)
}

/// Parameters come first, so that a name which the layout has too keeps its type.
fn used_inputs(function: Option<&Signature>, layout: Option<&StdinLayout>) -> Vec<Parameter> {
    let mut used = Vec::new();
    if let Some(function) = function {
        used.extend_from_slice(&function.parameters);
    }
    if let Some(layout) = layout {
        for name in layout.names() {
            used.push(Parameter { name: name.to_owned(), kind: Type::Any });
        }
    }
    used
}

fn unused_input(name: &str, used: &[Parameter]) -> RubricError {
    if used.is_empty() {
        return RubricError::new(
            format!("nothing uses the input `{name}`"),
            format!("give the problem a `function`, or stdin = \"{{{name}}}\\n\""),
        );
    }
    let names: Vec<&str> = used.iter().map(|input| input.name.as_str()).collect();
    RubricError::unknown("input", name, &names)
}

fn most_items(domain: &Domain) -> usize {
    match domain {
        Domain::Text { longest, .. } => *longest,
        Domain::Array { items, longest, .. } => longest.saturating_mul(most_items(items).max(1)),
        Domain::Integers { .. } | Domain::Floats { .. } | Domain::OneOf(_) => 1,
    }
}

fn read_domain(table: &Spanned<DomainTable>, declared: &Type) -> SpannedResult<Domain> {
    // Only `one_of` can list null, so the other forms describe what an optional type wraps.
    let kind = if let Type::Optional(inner) = declared { inner } else { declared };
    if key_count(table) == 1 {
        if let Some(ends) = &table.range {
            return ends.attach_span(read_range(ends, kind));
        }
        if let Some(options) = &table.one_of
            && !options.is_empty()
        {
            return Ok(Domain::OneOf(options.attach_span(read_each(options, declared))?));
        }
        if let Some(letters) = &table.alphabet
            && *kind == Type::Char
        {
            let alphabet = read_alphabet(letters)?;
            return Ok(Domain::OneOf(alphabet.into_iter().map(Value::Char).collect()));
        }
    }
    if key_count(table) == 2
        && let Some(length) = &table.length
    {
        if let Some(letters) = &table.alphabet
            && can_be_text(kind)
        {
            let (shortest, longest) = read_length(length)?.into_inner();
            return Ok(Domain::Text { alphabet: read_alphabet(letters)?, shortest, longest });
        }
        if let Some(items) = &table.items
            && let Some(item_type) = item_type(kind)
        {
            let (shortest, longest) = read_length(length)?.into_inner();
            let items = Box::new(read_domain(items, item_type)?);
            return Ok(Domain::Array { items, shortest, longest });
        }
    }
    Err(table.error(format!("this does not describe values of `{declared}`")).help(
        "give `range` for numbers, `alphabet` and `length` for text, `items` and `length` for \
         lists, or `one_of` for anything",
    ))
}

fn key_count(DomainTable { range, one_of, alphabet, items, length }: &DomainTable) -> usize {
    let given =
        [range.is_some(), one_of.is_some(), alphabet.is_some(), items.is_some(), length.is_some()];
    given.into_iter().filter(|is_given| *is_given).count()
}

fn can_be_text(kind: &Type) -> bool {
    match kind {
        Type::Any | Type::String => true,
        Type::List(item) => **item == Type::Char,
        _ => false,
    }
}

/// `None` for a type that no list has.
fn item_type(kind: &Type) -> Option<&Type> {
    match kind {
        Type::List(item) => Some(item),
        Type::Any => Some(&Type::Any),
        _ => None,
    }
}

fn read_each(written: &[UntypedValue], kind: &Type) -> Result<Vec<Value>, RubricError> {
    written.iter().map(|value| read_value(&value.0, kind)).collect()
}

fn read_range(written: &[UntypedValue], kind: &Type) -> Result<Domain, RubricError> {
    let ends = read_each(written, kind)?;
    if let [Value::Int(low), Value::Int(high)] = ends[..]
        && low <= high
    {
        return Ok(Domain::Integers { low, high });
    }
    // With the type `any`, one end that is a float makes both so, as in `[0, 0.5]`.
    if let [low, high] = &ends[..]
        && ends.iter().any(|end| matches!(end, Value::Float(_)))
        && let Some(low) = low.as_f64()
        && let Some(high) = high.as_f64()
        && low <= high
        && (high - low).is_finite()
    {
        return Ok(Domain::Floats { low, high });
    }
    Err(RubricError::new("`range` takes the least and then the greatest number", "write [0, 9]"))
}

fn read_alphabet(letters: &Spanned<String>) -> SpannedResult<Vec<char>> {
    if letters.is_empty() {
        return Err(letters.error("the alphabet is empty"));
    }
    Ok(letters.chars().collect())
}

fn read_length(length: &Spanned<Vec<usize>>) -> SpannedResult<RangeInclusive<usize>> {
    if let [shortest, longest] = length[..]
        && shortest <= longest
    {
        return Ok(shortest..=longest);
    }
    Err(length.error("`length` takes the least and then the greatest").help("write [1, 8]"))
}
