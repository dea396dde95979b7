//! Between values and the types that a student might choose for them.

use crate::value::Value;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;

pub trait FromValue: Sized {
    fn from_value(value: &Value) -> Option<Self>;
}

pub trait ToValue {
    fn to_value(&self) -> Value;
}

/// Implements `FromValue` for a type, given its generics in brackets.
macro_rules! from_value {
    ([$($generics:tt)*] $kind:ty, |$value:ident| $body:expr) => {
        impl<$($generics)*> FromValue for $kind {
            fn from_value($value: &Value) -> Option<Self> {
                $body
            }
        }
    };
}

macro_rules! to_value {
    ([$($generics:tt)*] $kind:ty, |$own:ident| $body:expr) => {
        impl<$($generics)*> ToValue for $kind {
            fn to_value(&self) -> Value {
                let $own = self;
                $body
            }
        }
    };
}

macro_rules! numbers {
    ($variant:ident: $($kind:ty)*) => {$(
        from_value!([] $kind, |value| match value {
            Value::Whole(digits) | Value::Float(digits) => digits.parse().ok(),
            Value::Char(c) if size_of::<Self>() == 1 => u32::from(*c).to_string().parse().ok(),
            _ => None,
        });
        to_value!([] $kind, |number| Value::$variant(format!("{number:?}")));
    )*};
}

macro_rules! tuples {
    ($(($($name:ident $at:tt),*))*) => {$(
        from_value!([$($name: FromValue),*] ($($name,)*), |value| {
            let items = Some(value.items()).filter(|items| items.len() == [$($at),*].len())?;
            Some(($($name::from_value(&items[$at])?,)*))
        });
        to_value!([$($name: ToValue),*] ($($name,)*), |tuple| {
            Value::Tuple(vec![$(tuple.$at.to_value()),*])
        });
    )*};
}

numbers!(Whole: i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
numbers!(Float: f32 f64);
tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

/// A string serves as a sequence of characters.
fn sequence<T: FromValue, C: FromIterator<T>>(value: &Value) -> Option<C> {
    match value {
        Value::Text(text) => text.chars().map(|c| T::from_value(&Value::Char(c))).collect(),
        Value::List(items) | Value::Tuple(items) | Value::Set(items) => {
            items.iter().map(T::from_value).collect()
        }
        _ => None,
    }
}

fn table<K: FromValue, V: FromValue, C: FromIterator<(K, V)>>(value: &Value) -> Option<C> {
    let Value::Map(pairs) = value else { return None };
    pairs.iter().map(|(key, item)| Some((K::from_value(key)?, V::from_value(item)?))).collect()
}

from_value!([] bool, |value| if let Value::Bool(truth) = value { Some(*truth) } else { None });
from_value!([] char, |value| if let Value::Char(c) = value { Some(*c) } else { None });
from_value!([] String, |value| match value {
    Value::Char(c) => Some(c.to_string()),
    _ => sequence::<char, _>(value),
});
from_value!([T: FromValue] Option<T>, |value| match value {
    Value::Null => Some(None),
    _ => T::from_value(value).map(Some),
});
from_value!([T: FromValue] Vec<T>, |value| sequence::<T, _>(value));
from_value!([T: FromValue] VecDeque<T>, |value| sequence::<T, _>(value));
from_value!([T: FromValue] LinkedList<T>, |value| sequence::<T, _>(value));
from_value!([T: FromValue] Box<[T]>, |value| sequence::<T, _>(value));
from_value!([T: FromValue + Ord] BTreeSet<T>, |value| sequence::<T, _>(value));
from_value!([T: FromValue + Hash + Eq] HashSet<T>, |value| sequence::<T, _>(value));
from_value!([K: FromValue + Ord, V: FromValue] BTreeMap<K, V>, |value| table::<K, V, _>(value));
from_value!([K: FromValue + Hash + Eq, V: FromValue] HashMap<K, V>, |v| table::<K, V, _>(v));
from_value!([T: FromValue, const N: usize] [T; N], |v| Vec::from_value(v)?.try_into().ok());
// A case has its process to itself, so what is borrowed inside an argument may simply leak.
from_value!([] &'static str, |value| Some(String::from_value(value)?.leak()));
from_value!([T: FromValue] &'static [T], |value| Some(Vec::from_value(value)?.leak()));
from_value!([T: FromValue] &'static T, |value| Some(Box::leak(Box::new(T::from_value(value)?))));

fn each<'a, T: ToValue + 'a>(items: impl IntoIterator<Item = &'a T>) -> Vec<Value> {
    items.into_iter().map(T::to_value).collect()
}

fn pair<K: ToValue, V: ToValue>((key, item): (&K, &V)) -> (Value, Value) {
    (key.to_value(), item.to_value())
}

/// An error is known by its variant, by its type, and as `Err`.
fn failed<E: Debug>(error: &E) -> Value {
    let shown = format!("{error:?}");
    let variant = shown.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let kind = std::any::type_name::<E>().split('<').next().unwrap_or_default();
    let kind = kind.rsplit("::").next().unwrap_or_default();
    let names = ["Err", variant, kind].into_iter().filter(|name| !name.is_empty());
    Value::Failed(names.map(str::to_value).collect(), shown.clone())
}

to_value!([](), |_nothing| Value::Null);
to_value!([] bool, |truth| Value::Bool(*truth));
to_value!([] char, |c| Value::Char(*c));
to_value!([] str, |text| Value::Text(text.to_owned()));
to_value!([] String, |text| Value::Text(text.clone()));
to_value!([] Cow<'_, str>, |text| Value::Text(text.to_string()));
to_value!([T: ToValue + ?Sized] &T, |inner| T::to_value(inner));
to_value!([T: ToValue + ?Sized] &mut T, |inner| T::to_value(inner));
to_value!([T: ToValue + ?Sized] Box<T>, |inner| T::to_value(inner));
to_value!([T: ToValue + ?Sized] Rc<T>, |inner| T::to_value(inner));
to_value!([T: ToValue] Option<T>, |maybe| maybe.as_ref().map_or(Value::Null, T::to_value));
to_value!([T: ToValue, E: Debug] Result<T, E>, |r| r.as_ref().map_or_else(failed, T::to_value));
to_value!([T: ToValue] [T], |items| Value::List(each(items)));
to_value!([T: ToValue, const N: usize] [T; N], |items| Value::List(each(items)));
to_value!([T: ToValue] Vec<T>, |items| Value::List(each(items)));
to_value!([T: ToValue] VecDeque<T>, |items| Value::List(each(items)));
to_value!([T: ToValue] LinkedList<T>, |items| Value::List(each(items)));
to_value!([T: ToValue] BTreeSet<T>, |items| Value::Set(each(items)));
to_value!([T: ToValue] HashSet<T>, |items| Value::Set(each(items)));
to_value!([K: ToValue, V: ToValue] BTreeMap<K, V>, |m| Value::Map(m.iter().map(pair).collect()));
to_value!([K: ToValue, V: ToValue] HashMap<K, V>, |m| Value::Map(m.iter().map(pair).collect()));

/// Gives text the form that the rubric's type asks for, however Rust held it.
pub fn as_kind(value: Value, kind: &str) -> Value {
    let character = |item: &Value| match item {
        Value::Char(c) => Some(*c),
        _ => u8::from_value(item).map(char::from),
    };
    let text = || value.items().iter().map(character).collect::<Option<String>>();
    let changed = match (kind, &value) {
        ("char", _) => character(&value).map(Value::Char),
        ("char[]", Value::Text(text)) => Some(Value::List(text.chars().map(Value::Char).collect())),
        ("string", Value::List(_)) => text().map(Value::Text),
        (_, Value::List(items)) => kind.strip_suffix("[]").map(|item_kind| {
            Value::List(items.iter().map(|item| as_kind(item.clone(), item_kind)).collect())
        }),
        _ => None,
    };
    changed.unwrap_or(value)
}
