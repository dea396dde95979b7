//! Custom.

use super::*;

pub struct Custom;

impl Language for Custom {
    fn name(&self) -> &str {
        "custom"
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
        Err(crate::Error::toolchain("custom is not built yet"))
    }
}
impl Custom {
    pub fn new(_: &str, _: &crate::rubric::Commands) -> Self {
        Self
    }
}
