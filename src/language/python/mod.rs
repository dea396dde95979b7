//! Python.

use super::*;

pub struct Python;

impl Language for Python {
    fn name(&self) -> &str {
        "python"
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
        Err(crate::Error::toolchain("python is not built yet"))
    }
}
