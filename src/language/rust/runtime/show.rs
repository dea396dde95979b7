//! Makes a value of a step's expression, whatever its type, and without moving it.
//!
//! A call of `(&&&Shown(x)).method()` tries the receivers with the most `&` first, and passes over
//! one whose bounds `x` does not meet. So each trait here is a list of forms, best first.

use crate::convert::{failure, ToValue};
use crate::value::WireValue;
use std::any::type_name;
use std::fmt::{self, Debug, Write};

/// It also ends the text of a structure that leads back to itself.
const LONGEST_TEXT: usize = 2000;

pub struct Shown<'a, T: ?Sized>(pub &'a T);

/// What an `Option` or a `Result` holds. Any other value holds itself.
pub type Content<'a, T, E> = Result<Option<&'a T>, &'a E>;

pub trait Unwrap<'a> {
    type Inner: ?Sized;
    type Error;
    fn fairmark_content(&self) -> Content<'a, Self::Inner, Self::Error>;
}

macro_rules! unwrap {
    ([$($generics:tt)*] $kind:ty => $inner:ty, $error:ty, |$own:ident| $body:expr) => {
        impl<'a, $($generics)*> Unwrap<'a> for $kind {
            type Inner = $inner;
            type Error = $error;
            fn fairmark_content(&self) -> Content<'a, $inner, $error> {
                let $own = self.0;
                $body
            }
        }
    };
}

// The first keeps the others from settling a type that a later step is to settle.
unwrap!([T: ToValue + ?Sized] &&Shown<'a, T> => T, (), |whole| Ok(Some(whole)));
unwrap!([T] &Shown<'a, Option<T>> => T, (), |maybe| Ok(maybe.as_ref()));
unwrap!([T, E] &Shown<'a, Result<T, E>> => T, E, |result| result.as_ref().map(Some));
unwrap!([T: ?Sized] Shown<'a, T> => T, (), |whole| Ok(Some(whole)));

pub trait Show {
    fn fairmark_value(&self) -> WireValue;
}

impl<T: ToValue + ?Sized> Show for &&Shown<'_, T> {
    fn fairmark_value(&self) -> WireValue {
        self.0.to_value()
    }
}

impl<T: Debug + ?Sized> Show for &Shown<'_, T> {
    fn fairmark_value(&self) -> WireValue {
        match debug_text(&self.0) {
            text if text == "None" => WireValue::Null,
            // A constant of an enum, such as `Less`.
            text if text.chars().all(char::is_alphanumeric) => WireValue::Symbol(text),
            text => WireValue::Other(text),
        }
    }
}

impl<T: ?Sized> Show for Shown<'_, T> {
    fn fairmark_value(&self) -> WireValue {
        WireValue::Other(format!("a value of type {}", short_name(type_name::<T>())))
    }
}

/// For the `ToValue` that is written for each of the student's types.
pub trait Describe {
    fn fairmark_text(&self, name: &str) -> WireValue;
}

impl<T: Debug + ?Sized> Describe for &Shown<'_, T> {
    fn fairmark_text(&self, _: &str) -> WireValue {
        WireValue::Other(debug_text(&self.0))
    }
}

impl<T: ?Sized> Describe for Shown<'_, T> {
    fn fairmark_text(&self, name: &str) -> WireValue {
        WireValue::Other(format!("{name} {{ .. }}"))
    }
}

struct ShortText(String);

impl Write for ShortText {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        if self.0.len() > LONGEST_TEXT {
            return Err(fmt::Error);
        }
        self.0.write_str(more)
    }
}

fn debug_text(value: &dyn Debug) -> String {
    let mut text = ShortText(String::new());
    match write!(text, "{value:?}") {
        Ok(()) => text.0,
        Err(_) => text.0 + "...",
    }
}

/// `Box<dyn Shape>` for `alloc::boxed::Box<dyn student::Shape>`.
fn short_name(full: &str) -> String {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let parts = full.split_inclusive("::");
    parts
        .map(|part| part.strip_suffix("::").map_or(part, |it| it.trim_end_matches(in_name)))
        .collect()
}

pub fn error_value<E>(_: &E, shown: WireValue) -> WireValue {
    let text = match shown {
        WireValue::Symbol(text) | WireValue::Other(text) => text,
        other => other.to_string(),
    };
    failure(text, type_name::<E>())
}

pub fn unless_unit<T: ?Sized>(_: &T, value: WireValue) -> Option<WireValue> {
    (type_name::<T>() != "()").then_some(value)
}

/// For a statement, which has no value but may fail.
pub fn only_failure(value: Option<WireValue>) -> Option<WireValue> {
    value.filter(|value| matches!(value, WireValue::Failed { .. }))
}

/// Takes a reference. Gives `None` for `()`.
#[macro_export]
macro_rules! fairmark_show {
    ($value:ident) => {{
        use ::std::{option::Option::*, result::Result::*};
        use $crate::show::{Show as _, Shown, Unwrap as _};
        let shown = match (&&&Shown($value)).fairmark_content() {
            Ok(Some(fairmark_inner)) => (&&&Shown(fairmark_inner)).fairmark_value(),
            Ok(None) => $crate::WireValue::Null,
            Err(fairmark_error) => $crate::show::error_value(
                fairmark_error,
                (&&&Shown(fairmark_error)).fairmark_value(),
            ),
        };
        $crate::show::unless_unit($value, shown)
    }};
}
