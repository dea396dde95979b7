//! Holds the source to the shape that `docs/architecture.md` describes.

mod imports;
mod languages;
mod source;
mod type_names;
