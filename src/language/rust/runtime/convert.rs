//! Between values and the types that a student might choose for them.

use crate::value::WireValue;
use std::borrow::Cow;
use std::cell::{Ref, RefMut};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::{Arc, MutexGuard};

pub trait FromValue: Sized {
    fn from_value(value: &WireValue) -> Option<Self>;
}

pub trait ToValue {
    fn to_value(&self) -> WireValue;
}

/// Implements `FromValue` for a type, given its generics in brackets.
macro_rules! from_value {
    ([$($generics:tt)*] $kind:ty, |$value:ident| $body:expr) => {
        impl<$($generics)*> FromValue for $kind {
            fn from_value($value: &WireValue) -> Option<Self> {
                $body
            }
        }
    };
}

macro_rules! to_value {
    ([$($generics:tt)*] $kind:ty, |$own:ident| $body:expr) => {
        impl<$($generics)*> ToValue for $kind {
            fn to_value(&self) -> WireValue {
                let $own = self;
                $body
            }
        }
    };
}

macro_rules! numbers {
    ($variant:ident: $($kind:ty)*) => {$(
        from_value!([] $kind, |value| match value {
            WireValue::Whole(digits) | WireValue::Float(digits) => digits.parse().ok(),
            WireValue::Char(c) if std::mem::size_of::<Self>() == 1 => u32::from(*c).to_string().parse().ok(),
            _ => None,
        });
        to_value!([] $kind, |number| WireValue::$variant(format!("{number:?}")));
    )*};
}

macro_rules! tuples {
    ($(($($name:ident $at:tt),*))*) => {$(
        from_value!([$($name: FromValue),*] ($($name,)*), |value| {
            let items = Some(value.items()).filter(|items| items.len() == [$($at),*].len())?;
            Some(($($name::from_value(&items[$at])?,)*))
        });
        to_value!([$($name: ToValue),*] ($($name,)*), |tuple| {
            WireValue::Tuple(vec![$(tuple.$at.to_value()),*])
        });
    )*};
}

numbers!(Whole: i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
numbers!(Float: f32 f64);
tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

/// A string serves as a sequence of characters.
fn sequence<T: FromValue, C: FromIterator<T>>(value: &WireValue) -> Option<C> {
    match value {
        WireValue::Text(text) => text.chars().map(|c| T::from_value(&WireValue::Char(c))).collect(),
        WireValue::List(items) | WireValue::Tuple(items) | WireValue::Set(items) => {
            items.iter().map(T::from_value).collect()
        }
        _ => None,
    }
}

fn table<K: FromValue, V: FromValue, C: FromIterator<(K, V)>>(value: &WireValue) -> Option<C> {
    let WireValue::Map(pairs) = value else { return None };
    pairs.iter().map(|(key, item)| Some((K::from_value(key)?, V::from_value(item)?))).collect()
}

from_value!([] bool, |value| if let WireValue::Bool(truth) = value { Some(*truth) } else { None });
from_value!([] char, |value| if let WireValue::Char(c) = value { Some(*c) } else { None });
from_value!([] String, |value| match value {
    WireValue::Char(c) => Some(c.to_string()),
    _ => sequence::<char, _>(value),
});
from_value!([T: FromValue] Option<T>, |value| match value {
    WireValue::Null => Some(None),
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

fn each<'a, T: ToValue + 'a>(items: impl IntoIterator<Item = &'a T>) -> Vec<WireValue> {
    items.into_iter().map(T::to_value).collect()
}

fn pair<K: ToValue, V: ToValue>((key, item): (&K, &V)) -> (WireValue, WireValue) {
    (key.to_value(), item.to_value())
}

fn failed<E: Debug>(error: &E) -> WireValue {
    failure(format!("{error:?}"), std::any::type_name::<E>())
}

/// An error is known by its variant, by its type, and as `Err`.
pub fn failure(shown: String, type_name: &str) -> WireValue {
    let variant = shown.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let kind = type_name.split('<').next().unwrap_or_default();
    let kind = kind.rsplit("::").next().unwrap_or_default();
    let names = ["Err", variant, kind].into_iter().filter(|name| !name.is_empty());
    WireValue::Failed { names: names.map(str::to_value).collect(), message: shown }
}

to_value!([](), |_nothing| WireValue::Null);
to_value!([] bool, |truth| WireValue::Bool(*truth));
to_value!([] char, |c| WireValue::Char(*c));
to_value!([] str, |text| WireValue::Text(text.to_owned()));
to_value!([] String, |text| WireValue::Text(text.clone()));
to_value!([] Cow<'_, str>, |text| WireValue::Text(text.to_string()));
to_value!([T: ToValue + ?Sized] &T, |inner| T::to_value(inner));
to_value!([T: ToValue + ?Sized] &mut T, |inner| T::to_value(inner));
to_value!([T: ToValue + ?Sized] Box<T>, |inner| T::to_value(inner));
to_value!([T: ToValue + ?Sized] Rc<T>, |inner| T::to_value(inner));
to_value!([T: ToValue + ?Sized] Arc<T>, |inner| T::to_value(inner));
to_value!([T: ToValue + ?Sized] Ref<'_, T>, |inner| T::to_value(inner));
to_value!([T: ToValue + ?Sized] RefMut<'_, T>, |inner| T::to_value(inner));
to_value!([T: ToValue + ?Sized] MutexGuard<'_, T>, |inner| T::to_value(inner));
to_value!([T: ToValue] Option<T>, |maybe| maybe.as_ref().map_or(WireValue::Null, T::to_value));
to_value!([T: ToValue, E: Debug] Result<T, E>, |r| r.as_ref().map_or_else(failed, T::to_value));
to_value!([T: ToValue] [T], |items| WireValue::List(each(items)));
to_value!([T: ToValue, const N: usize] [T; N], |items| WireValue::List(each(items)));
to_value!([T: ToValue] Vec<T>, |items| WireValue::List(each(items)));
to_value!([T: ToValue] VecDeque<T>, |items| WireValue::List(each(items)));
to_value!([T: ToValue] LinkedList<T>, |items| WireValue::List(each(items)));
to_value!([T: ToValue] BTreeSet<T>, |items| WireValue::Set(each(items)));
to_value!([T: ToValue] HashSet<T>, |items| WireValue::Set(each(items)));
to_value!([K: ToValue, V: ToValue] BTreeMap<K, V>, |m| WireValue::Map(m.iter().map(pair).collect()));
to_value!([K: ToValue, V: ToValue] HashMap<K, V>, |m| WireValue::Map(m.iter().map(pair).collect()));

/// Gives text the form that the rubric's type asks for, however Rust held it.
pub fn as_kind(value: WireValue, kind: &str) -> WireValue {
    let character = |item: &WireValue| match item {
        WireValue::Char(c) => Some(*c),
        _ => u8::from_value(item).map(char::from),
    };
    let text = || value.items().iter().map(character).collect::<Option<String>>();
    let changed = match (kind, &value) {
        ("char", _) => character(&value).map(WireValue::Char),
        ("char[]", WireValue::Text(text)) => {
            Some(WireValue::List(text.chars().map(WireValue::Char).collect()))
        }
        ("string", WireValue::List(_)) => text().map(WireValue::Text),
        (_, WireValue::List(items)) => kind.strip_suffix("[]").map(|item_kind| {
            WireValue::List(items.iter().map(|item| as_kind(item.clone(), item_kind)).collect())
        }),
        _ => None,
    };
    changed.unwrap_or(value)
}
