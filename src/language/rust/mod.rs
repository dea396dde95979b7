//! Rust.

use super::*;

pub struct Rust;

impl Language for Rust {
    fn name(&self) -> &str {
        "rust"
    }
    fn extensions(&self) -> Vec<&str> {
        Vec::new()
    }
    fn outline(&self, _: &Source) -> Outline {
        Outline::default()
    }
    fn spell(&self, function: &str) -> String {
        function.to_owned()
    }
    fn grammar(&self) -> Option<Grammar> {
        None
    }
    fn toolchain(&self, _: &LanguageChoice, _: &Sandbox) -> Result<Box<dyn Toolchain>> {
        Err(crate::Error::toolchain("rust is not built yet"))
    }
}
