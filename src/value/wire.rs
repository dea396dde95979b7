//! The JSON form of a value, shared by the driver protocol and the cache.

use super::Value;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeMap};
use serde_json::Value as Json;

fn tagged<S: Serializer>(out: S, tag: &str, content: &impl Serialize) -> Result<S::Ok, S::Error> {
    let mut table = out.serialize_map(Some(1))?;
    table.serialize_entry(tag, content)?;
    table.end()
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Bool(truth) => out.serialize_bool(*truth),
            Self::Int(number) => out.serialize_i64(*number),
            Self::String(text) => out.serialize_str(text),
            Self::List(items) => items.serialize(out),
            Self::BigInt(digits) => tagged(out, "int", digits),
            Self::Float(number) => tagged(out, "float", &format!("{number:?}")),
            Self::Char(c) => tagged(out, "char", c),
            Self::Symbol(name) => tagged(out, "symbol", name),
            Self::Tuple(items) => tagged(out, "tuple", items),
            Self::Set(items) => tagged(out, "set", items),
            Self::Map(pairs) => tagged(out, "map", pairs),
            Self::Other(text) => tagged(out, "other", text),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_json(Json::deserialize(input)?).ok_or_else(|| de::Error::custom("not a value"))
    }
}

fn from_json(json: Json) -> Option<Value> {
    Some(match json {
        Json::Null => Value::Null,
        Json::Bool(truth) => Value::Bool(truth),
        Json::Number(number) => Value::from_digits(&number.to_string())?,
        Json::String(text) => Value::String(text),
        Json::Array(items) => Value::List(all_from_json(items)?),
        Json::Object(table) => {
            let (tag, content) = table.into_iter().next()?;
            match (tag.as_str(), content) {
                ("int", Json::String(digits)) => Value::from_digits(&digits)?,
                ("float", Json::String(text)) => Value::Float(text.parse().ok()?),
                ("char", Json::String(text)) => Value::Char(text.parse().ok()?),
                ("symbol", Json::String(name)) => Value::Symbol(name),
                ("other", Json::String(text)) => Value::Other(text),
                ("tuple", Json::Array(items)) => Value::Tuple(all_from_json(items)?),
                ("set", Json::Array(items)) => Value::Set(all_from_json(items)?),
                ("map", pairs) => Value::Map(serde_json::from_value(pairs).ok()?),
                _ => return None,
            }
        }
    })
}

fn all_from_json(items: Vec<Json>) -> Option<Vec<Value>> {
    items.into_iter().map(from_json).collect()
}
