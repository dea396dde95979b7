//! Racket.

use super::*;

pub struct Racket;

impl Language for Racket {
    fn name(&self) -> &str {
        "racket"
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
        Err(crate::Error::toolchain("racket is not built yet"))
    }
}
