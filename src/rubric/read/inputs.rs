//! `inputs` tables: the values that a parameter, or a name in `stdin`, may take.

use super::written;
use crate::rubric::document::{At, Checked, Flaw};
use crate::rubric::layout::StdinLayout;
use crate::rubric::literal;
use crate::rubric::model::domain::Domain;
use crate::rubric::model::problem::DeclaredInputs;
use crate::value::{Signature, Type, Value};
use std::collections::BTreeMap;

/// The most items that one input may have, those of inner lists included.
const LARGEST: usize = 1_000_000;

type Domains = BTreeMap<String, Domain>;

pub fn of_problem(
    problem: &written::Problem,
    function: Option<&Signature>,
) -> Checked<DeclaredInputs> {
    let declared: Vec<_> = problem.inputs.iter().flatten().map(|(name, _)| name.as_str()).collect();
    let layout = match &problem.stdin {
        Some(text) => Some(text.blame(StdinLayout::parse(text, &declared))?),
        None => StdinLayout::parse("{stdin}\n", &declared).ok(),
    };
    let domains = read(problem.inputs.as_ref(), function, layout.as_ref())?;
    Ok(DeclaredInputs { domains, stdin: layout })
}

pub fn read(
    written: Option<&written::Inputs>,
    function: Option<&Signature>,
    layout: Option<&StdinLayout>,
) -> Checked<Domains> {
    let parameters = function.iter().flat_map(|function| &function.parameters);
    let mut known: Vec<_> = parameters.map(|p| (p.name.as_str(), &p.kind)).collect();
    known.extend(layout.iter().flat_map(|layout| layout.names()).map(|name| (name, &Type::Any)));
    let entry = |(name, table): (&String, &At<written::Domain>)| {
        let kind = known.iter().find(|(known, _)| known == name).ok_or_else(|| match known[..] {
            [] => Flaw::new(
                format!("nothing uses the input `{name}`"),
                format!("give the problem a `function`, or stdin = \"{{{name}}}\\n\""),
            ),
            _ => Flaw::unknown("input", name, known.iter().map(|(name, _)| *name)),
        });
        let domain = domain(table, table.blame(kind)?.1)?;
        if most_items(&domain) > LARGEST {
            return Err(table.mistake(format!("an input may have at most {LARGEST} items")));
        }
        Ok((name.clone(), domain))
    };
    written.into_iter().flatten().map(entry).collect()
}

fn most_items(domain: &Domain) -> usize {
    match domain {
        Domain::Text { longest, .. } => *longest,
        Domain::Array { items, longest, .. } => longest.saturating_mul(most_items(items).max(1)),
        _ => 1,
    }
}

fn domain(table: &At<written::Domain>, kind: &Type) -> Checked<Domain> {
    let plain = if let Type::Optional(inner) = kind { inner } else { kind };
    let item = if let Type::List(item) = plain { Some(&**item) } else { None };
    let is_text = matches!(plain, Type::Any | Type::String) || item == Some(&Type::Char);
    match (&table.range, &table.one_of, &table.alphabet, &table.items, &table.length) {
        (Some(ends), None, None, None, None) => ends.blame(range(ends, plain)),
        (None, Some(options), None, None, None) if !options.is_empty() => {
            let values = options.iter().map(|option| literal::value(&option.0, kind));
            options.blame(values.collect::<Result<_, _>>()).map(Domain::OneOf)
        }
        (None, None, Some(letters), None, None) if *plain == Type::Char => {
            Ok(Domain::OneOf(alphabet(letters)?.into_iter().map(Value::Char).collect()))
        }
        (None, None, Some(letters), None, Some(length)) if is_text => {
            let (shortest, longest) = lengths(length)?;
            Ok(Domain::Text { alphabet: alphabet(letters)?, shortest, longest })
        }
        (None, None, None, Some(items), Some(length)) if item.is_some() || *plain == Type::Any => {
            let (shortest, longest) = lengths(length)?;
            let items = Box::new(domain(items, item.unwrap_or(&Type::Any))?);
            Ok(Domain::Array { items, shortest, longest })
        }
        _ => Err(table.mistake(format!("this does not describe values of `{kind}`")).help(
            "give `range` for numbers, `alphabet` and `length` for text, `items` and `length` for \
             lists, or `one_of` for anything",
        )),
    }
}

fn range(ends: &[written::Literal], kind: &Type) -> Result<Domain, Flaw> {
    let ends = ends.iter().map(|end| literal::value(&end.0, kind));
    let ends = ends.collect::<Result<Vec<_>, _>>()?;
    let floats: Option<Vec<_>> = ends.iter().map(Value::as_f64).collect();
    let has_float = ends.iter().any(|end| matches!(end, Value::Float(_)));
    match (ends.as_slice(), floats.as_deref()) {
        (&[Value::Int(low), Value::Int(high)], _) if low <= high => {
            Ok(Domain::Integers { low, high })
        }
        (_, Some(&[low, high])) if has_float && low <= high && (high - low).is_finite() => {
            Ok(Domain::Floats { low, high })
        }
        _ => Err(Flaw::new("`range` takes the least and then the greatest number", "write [0, 9]")),
    }
}

fn alphabet(letters: &At<String>) -> Checked<Vec<char>> {
    if letters.is_empty() {
        return Err(letters.mistake("the alphabet is empty"));
    }
    Ok(letters.chars().collect())
}

fn lengths(length: &At<Vec<usize>>) -> Checked<(usize, usize)> {
    match length[..] {
        [shortest, longest] if shortest <= longest => Ok((shortest, longest)),
        _ => Err(length
            .mistake("`length` takes the least and then the greatest")
            .help("write [1, 8]")),
    }
}
