//! Java.

use super::*;

pub struct Java;

impl Language for Java {
    fn name(&self) -> &str {
        "java"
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
        Err(crate::Error::toolchain("java is not built yet"))
    }
}
