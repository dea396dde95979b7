//! C.

use super::*;

pub struct C;

impl Language for C {
    fn name(&self) -> &str {
        "c"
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
        Err(crate::Error::toolchain("c is not built yet"))
    }
}
