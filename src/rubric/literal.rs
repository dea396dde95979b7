//! TOML values read as a signature's types, and written back.

use super::document::Flaw;
use super::model::case::Pattern;
use crate::text::SafeText;
use crate::value::{Notation, PlainNotation, Type, Value};
use toml::Value as Toml;

const TAGS: [&str; 7] = ["null", "symbol", "char", "tuple", "set", "map", "int"];
const PATTERNS: [&str; 3] = ["one_of", "between", "anything"];

/// The key and content of a table that has just one.
fn tag(written: &Toml) -> Option<(&str, &Toml)> {
    let table = written.as_table().filter(|table| table.len() == 1)?;
    table.iter().next().map(|(key, content)| (key.as_str(), content))
}

pub(super) fn value(written: &Toml, kind: &Type) -> Result<Value, Flaw> {
    let any = &Type::Any;
    Ok(match (kind, written, tag(written)) {
        (Type::Any | Type::Optional(_) | Type::Void, _, Some(("null", Toml::Boolean(true)))) => {
            Value::Null
        }
        (Type::Optional(inner), ..) => value(written, inner)?,
        (Type::Any | Type::Bool, Toml::Boolean(truth), _) => Value::Bool(*truth),
        (Type::Any | Type::Int | Type::Long | Type::BigInt, Toml::Integer(number), _) => {
            fitting(Value::Int(*number), kind)?
        }
        (Type::Any | Type::Int | Type::Long | Type::BigInt, _, Some(("int", Toml::String(s)))) => {
            fitting(Value::from_digits(s).ok_or(format!("`{s}` is not a whole number"))?, kind)?
        }
        (Type::Any | Type::Float, Toml::Float(number), _) => Value::Float(*number),
        (Type::Float, Toml::Integer(number), _) => Value::Float(*number as f64),
        (Type::Any | Type::String, Toml::String(text), _) => Value::String(text.clone()),
        (Type::Any, _, Some(("symbol", Toml::String(name)))) => Value::Symbol(name.clone()),
        (Type::Char, Toml::String(text), _)
        | (Type::Any | Type::Char, _, Some(("char", Toml::String(text)))) => {
            Value::Char(text.parse().map_err(|_| format!("{text:?} is not one character"))?)
        }
        (Type::List(item), Toml::String(text), _) if **item == Type::Char => {
            Value::List(text.chars().map(Value::Char).collect())
        }
        (Type::List(item), Toml::Array(items), _) => Value::List(values(items, item)?),
        (Type::Any, Toml::Array(items), _) => Value::List(values(items, any)?),
        (Type::Tuple(kinds), Toml::Array(items), _)
        | (Type::Tuple(kinds), _, Some(("tuple", Toml::Array(items))))
            if kinds.len() == items.len() =>
        {
            let items = items.iter().zip(kinds).map(|(item, kind)| value(item, kind));
            Value::Tuple(items.collect::<Result<_, _>>()?)
        }
        (Type::Any, _, Some(("tuple", Toml::Array(items)))) => Value::Tuple(values(items, any)?),
        (Type::Set(item), Toml::Array(items), _)
        | (Type::Set(item), _, Some(("set", Toml::Array(items)))) => set(items, item)?,
        (Type::Any, _, Some(("set", Toml::Array(items)))) => set(items, any)?,
        (Type::Map(key, item), _, Some(("map", Toml::Array(pairs)))) => map(pairs, key, item)?,
        (Type::Any, _, Some(("map", Toml::Array(pairs)))) => map(pairs, any, any)?,
        (Type::Map(key, item), Toml::Table(table), _) => {
            let pair = |(name, content): (&String, &Toml)| {
                Toml::Array(vec![key_as(name, key), content.clone()])
            };
            map(&table.iter().map(pair).collect::<Vec<_>>(), key, item)?
        }
        _ => return Err(misfit(written, kind)),
    })
}

fn values(items: &[Toml], kind: &Type) -> Result<Vec<Value>, Flaw> {
    items.iter().map(|item| value(item, kind)).collect()
}

fn fitting(number: Value, kind: &Type) -> Result<Value, Flaw> {
    let wider = match (&number, kind) {
        (Value::Int(small), Type::Int) if i32::try_from(*small).is_err() => "long",
        (Value::BigInt(_), Type::Int | Type::Long) => "bigint",
        _ => return Ok(number),
    };
    let shown = PlainNotation.value(&number);
    Err(Flaw::new(format!("{shown} does not fit `{kind}`"), format!("declare it as `{wider}`")))
}

fn set(items: &[Toml], kind: &Type) -> Result<Value, Flaw> {
    check_distinct(items.iter()).and_then(|()| values(items, kind)).map(Value::Set)
}

fn map(pairs: &[Toml], key: &Type, item: &Type) -> Result<Value, Flaw> {
    check_distinct(pairs.iter().filter_map(|pair| pair.get(0)))?;
    let read = |pair: &Toml| match pair.as_array().map(Vec::as_slice) {
        Some([name, content]) => Ok((value(name, key)?, value(content, item)?)),
        _ => Err(Flaw::new(format!("{pair} is not a pair"), "write { map = [[key, value]] }")),
    };
    pairs.iter().map(read).collect::<Result<_, _>>().map(Value::Map)
}

fn check_distinct<'a>(items: impl Iterator<Item = &'a Toml>) -> Result<(), Flaw> {
    let mut seen = std::collections::BTreeSet::new();
    let repeated = items.map(Toml::to_string).find(|item| !seen.insert(item.clone()));
    repeated.map_or(Ok(()), |item| Err(format!("{item} is there twice").into()))
}

/// A table's keys are always text, whatever they stand for.
fn key_as(name: &str, kind: &Type) -> Toml {
    match kind {
        Type::Int | Type::Long | Type::BigInt | Type::Float | Type::Bool => name.parse().ok(),
        _ => None,
    }
    .unwrap_or_else(|| name.into())
}

fn misfit(written: &Toml, kind: &Type) -> Flaw {
    let cause = format!("{} does not fit `{kind}`", SafeText::block(&written.to_string(), 60));
    match (kind, tag(written)) {
        (Type::Void, _) => Flaw::new("the function returns nothing", "give it a result: `-> int`"),
        (_, Some(("null", _))) => Flaw::new(cause, format!("`{kind}?` admits {{ null = true }}")),
        (_, Some((key, _))) if PATTERNS.contains(&key) => {
            Flaw::new(cause, format!("`{key}` can stand only for a result, or an item of one"))
        }
        (_, Some((key, _))) if !TAGS.contains(&key) => {
            Flaw::unknown("tag", key, TAGS.into_iter().chain(PATTERNS))
        }
        (Type::Any, None) => Flaw::new(cause, "write a map as { map = [[key, value]] }"),
        _ => Flaw::new(cause, "change the value, or its type in `function`"),
    }
}

pub(super) fn pattern(written: &Toml, kind: &Type) -> Result<Pattern, Flaw> {
    if !has_pattern(written) {
        return value(written, kind).map(Pattern::Equal);
    }
    let each = |items: &[Toml], kind| -> Result<Vec<_>, Flaw> {
        items.iter().map(|item| pattern(item, kind)).collect()
    };
    Ok(match (kind, written, tag(written)) {
        (Type::Optional(inner), _, key) if !matches!(key, Some(("one_of", _))) => {
            pattern(written, inner)?
        }
        (_, _, Some(("anything", Toml::Boolean(true)))) => Pattern::Anything,
        (_, _, Some(("one_of", Toml::Array(items)))) if !items.is_empty() => {
            Pattern::OneOf(each(items, kind)?)
        }
        (
            Type::Any | Type::Int | Type::Long | Type::BigInt | Type::Float,
            _,
            Some(("between", Toml::Array(ends))),
        ) => match values(ends, &Type::Float)?.as_slice() {
            [Value::Float(low), Value::Float(high)] if low <= high => Pattern::Between(*low, *high),
            _ => return Err("`between` takes the least and then the greatest number".into()),
        },
        (Type::List(item), Toml::Array(items), _) => Pattern::Items(each(items, item)?),
        (Type::Any, Toml::Array(items), _)
        | (Type::Any, _, Some(("tuple", Toml::Array(items)))) => Pattern::Items(each(items, kind)?),
        (Type::Tuple(kinds), Toml::Array(items), _)
        | (Type::Tuple(kinds), _, Some(("tuple", Toml::Array(items))))
            if kinds.len() == items.len() =>
        {
            let items = items.iter().zip(kinds).map(|(item, kind)| pattern(item, kind));
            Pattern::Items(items.collect::<Result<_, _>>()?)
        }
        _ => {
            let help = "write { anything = true }, { one_of = [1, 2] } or { between = [0, 9] }";
            return Err(Flaw::new(format!("{written} is not a pattern for `{kind}`"), help));
        }
    })
}

fn has_pattern(written: &Toml) -> bool {
    match (written, tag(written)) {
        (Toml::Array(items), _) | (_, Some(("tuple", Toml::Array(items)))) => {
            items.iter().any(has_pattern)
        }
        (_, key) => key.is_some_and(|(key, _)| PATTERNS.contains(&key)),
    }
}

/// The plainest TOML that reads back as this value, unless it does not fit the type.
pub fn write(shown: &Value, kind: &Type) -> Option<toml_edit::Value> {
    let written = spell(shown, kind)?;
    value(&written.to_string().parse().ok()?, kind).is_ok().then_some(written)
}

fn spell(value: &Value, kind: &Type) -> Option<toml_edit::Value> {
    let tagged = |tag: &str, content: toml_edit::Value| [(tag, content)].into_iter().collect();
    let each = |items: &[Value], kind| -> Option<toml_edit::Value> {
        items.iter().map(|item| spell(item, kind)).collect()
    };
    let any = &Type::Any;
    Some(match (value, kind) {
        (Value::Other(_), _) => return None,
        (Value::Null, _) => tagged("null", true.into()),
        (_, Type::Optional(inner)) => spell(value, inner)?,
        (Value::Bool(truth), _) => (*truth).into(),
        (Value::Int(number), _) => (*number).into(),
        (Value::BigInt(digits), _) => tagged("int", quote(digits)),
        (Value::Float(number), _) => format!("{number:?}").to_lowercase().parse().ok()?,
        (Value::Char(c), Type::Any) => tagged("char", quote(&c.to_string())),
        (Value::Char(c), _) => quote(&c.to_string()),
        (Value::String(text), _) => quote(text),
        (Value::Symbol(name), _) => tagged("symbol", quote(name)),
        (Value::List(items), Type::List(item)) if **item == Type::Char => {
            let letter = |item| spell(item, kind)?.as_str()?.parse::<char>().ok();
            quote(&items.iter().map(letter).collect::<Option<String>>()?)
        }
        (Value::List(items), Type::List(item)) | (Value::Set(items), Type::Set(item)) => {
            each(items, item)?
        }
        (Value::List(items) | Value::Tuple(items), Type::Tuple(kinds))
            if items.len() == kinds.len() =>
        {
            items.iter().zip(kinds).map(|(item, kind)| spell(item, kind)).collect::<Option<_>>()?
        }
        (Value::List(items), _) => each(items, any)?,
        (Value::Tuple(items), _) => tagged("tuple", each(items, any)?),
        (Value::Set(items), _) => tagged("set", each(items, any)?),
        (Value::Map(pairs), _) => {
            let kinds =
                if let Type::Map(key, item) = kind { (&**key, &**item) } else { (any, any) };
            let pair = |(key, item): &(Value, Value)| -> Option<toml_edit::Value> {
                Some([spell(key, kinds.0)?, spell(item, kinds.1)?].into_iter().collect())
            };
            tagged("map", pairs.iter().map(pair).collect::<Option<_>>()?)
        }
    })
}

/// A string on one line. JSON's escapes are also TOML's.
pub fn quote(text: &str) -> toml_edit::Value {
    serde_json::Value::from(text).to_string().parse().unwrap_or_else(|_| text.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use Value::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn kind(text: &str) -> Type {
        super::super::signature::parse(&format!("f() -> {text}")).unwrap().returns
    }

    #[test]
    fn a_value_takes_its_type_from_the_signature() {
        let digits = "123456789012345678901234567890";
        for (text, written, expected) in [
            ("float", "2", Float(2.0)),
            (
                "char[][]",
                r#"["a", ["b"]]"#,
                List(vec![List(vec![Char('a')]), List(vec![Char('b')])]),
            ),
            ("(int, char?)", "[1, { null = true }]", Tuple(vec![Int(1), Null])),
            ("set<string>", r#"["a"]"#, Set(vec![String("a".into())])),
            ("map<int, bool>", "{ -1 = true }", Map(vec![(Int(-1), Bool(true))])),
            ("map<string, int>", "{ map = 1 }", Map(vec![(String("map".into()), Int(1))])),
            ("bigint", &format!("{{ int = \"{digits}\" }}"), BigInt(digits.into())),
            (
                "any",
                r#"[{ symbol = "leaf" }, "a"]"#,
                List(vec![Symbol("leaf".into()), String("a".into())]),
            ),
        ] {
            assert_eq!(
                value(&written.parse().unwrap(), &kind(text)),
                Ok(expected.clone()),
                "{text}"
            );
            let again = write(&expected, &kind(text)).unwrap().to_string();
            assert_eq!(value(&again.parse().unwrap(), &kind(text)), Ok(expected), "{again}");
        }
    }

    fn any_value() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            Just(Null),
            any::<i64>().prop_map(Int),
            any::<f64>().prop_map(Float),
            any::<char>().prop_map(Char),
            prop::collection::vec(any::<char>(), 0..6)
                .prop_map(|text| String(text.into_iter().collect())),
        ];
        leaf.prop_recursive(3, 20, 4, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(List),
                prop::collection::vec(inner.clone(), 0..4).prop_map(Tuple),
                (inner.clone(), inner).prop_map(|pair| Map(vec![pair])),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn what_is_written_reads_back_the_same(original in any_value()) {
            let written = write(&original, &Type::Any).unwrap().to_string();
            prop_assert_eq!(value(&written.parse().unwrap(), &Type::Any), Ok(original));
        }

        #[test]
        fn no_signature_causes_a_panic(text in r"f\((a: )?(int|set<|map<|[(),>?é ]|\[\]|->){0,12}") {
            if let Ok(signature) = super::super::signature::parse(&text) {
                prop_assert_eq!(kind(&signature.returns.to_string()), signature.returns);
            }
        }
    }
}
