//! The toolchain of a language whose compiler is started for each build and leaves machine code.
//! Such languages differ only in their commands, so each gives a function and shares the rest.

use super::discover;
use super::embedded::EmbeddedDriver;
use crate::error::Result;
use crate::language::spec::Language;
use crate::language::toolchain::{BuildRequest, Built, Toolchain};
use crate::sandbox::{Launch, Sandbox};
use std::path::PathBuf;

pub struct NativeCompiler {
    pub program: PathBuf,
    pub version: String,
    pub language: Language,
    pub sandbox: Sandbox,
    pub driver: EmbeddedDriver,
    /// Does the work of [`Toolchain::build`].
    pub build_plans: fn(&Self, &BuildRequest) -> Result<Vec<Built>>,
}

impl NativeCompiler {
    /// The compiler with no arguments, able to read its own installation.
    pub fn launch(&self) -> Launch {
        let mut launch = Launch::new(&self.program);
        launch.readable.extend(discover::prefix(&self.program));
        launch
    }

    /// The rubric's flags, which replace the defaults whole.
    pub fn flags_or<'a>(&'a self, defaults: &[&'a str]) -> Vec<&'a str> {
        match &self.language.flags {
            Some(flags) => flags.iter().map(String::as_str).collect(),
            None => defaults.to_vec(),
        }
    }
}

impl Toolchain for NativeCompiler {
    fn version(&self) -> String {
        self.version.clone()
    }

    fn build(&self, request: &BuildRequest) -> Result<Vec<Built>> {
        (self.build_plans)(self, request)
    }
}
