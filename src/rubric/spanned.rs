//! A value that remembers where it was written, so that an error about it can point there.
//!
//! It wraps `toml`'s own type, which has no JSON Schema and does not dereference to its value.

use super::errors::{RubricError, SpannedError, SpannedResult};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use std::borrow::Cow;
use std::ops::Deref;

#[derive(Debug, Clone, Deserialize)]
#[serde(transparent)]
pub struct Spanned<T>(toml::Spanned<T>);

impl<T> Spanned<T> {
    pub fn value(&self) -> &T {
        self.0.get_ref()
    }

    /// Another value, as if it were written in the same place.
    pub fn with<U>(&self, value: U) -> Spanned<U> {
        Spanned(toml::Spanned::new(self.0.span(), value))
    }

    /// An error that points at this value.
    pub fn error(&self, error: impl Into<RubricError>) -> SpannedError {
        SpannedError::new(self.0.span(), error)
    }

    /// Points the result's error, if it has one, at this value.
    pub fn attach_span<U>(&self, result: Result<U, impl Into<RubricError>>) -> SpannedResult<U> {
        result.map_err(|error| self.error(error))
    }
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value()
    }
}

/// The schema is that of the value alone.
impl<T: JsonSchema> JsonSchema for Spanned<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}
