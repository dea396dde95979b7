//! A compiled class, with the source that it came from.

use super::bytecode::{ClassFile, ClassMember};
use super::inputs::JavaInput;
use super::scenario::SCENARIO_PREFIX;
use crate::error::{Error, Result};
use crate::results::Location;
use crate::text::SafeText;

pub struct CompiledClass<'a> {
    pub file: ClassFile,
    /// Whether it comes from the file that was chosen for the target.
    pub is_in_target: bool,
    input: &'a JavaInput,
}

/// A method, by its class's position in a plan's classes and its own position in that class.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct MethodId {
    pub class: usize,
    pub method: usize,
}

impl<'a> CompiledClass<'a> {
    pub fn read(bytes: &[u8], input: &'a JavaInput, is_in_target: bool) -> Result<Self> {
        let Some(file) = ClassFile::read(bytes) else {
            return Err(Error::fault("javac wrote a class file that cannot be read"));
        };
        Ok(Self { file, is_in_target, input })
    }

    /// With dots between its parts.
    pub fn name(&self) -> String {
        self.file.name().replace('/', ".")
    }

    /// Whether javac made it of a compact source file, whose methods stand in no class.
    pub fn is_implicit(&self) -> bool {
        let name = self.file.name();
        name == self.input.file.name && !self.input.classes().contains(&*name)
    }

    pub fn is_helper(&self) -> bool {
        self.input.is_helper
    }

    /// Whether the student wrote it, and not the course.
    pub fn is_own(&self) -> bool {
        self.input.is_own()
    }

    /// Whether it was made of a scenario's text.
    pub fn is_scenario(&self) -> bool {
        self.is_helper() && self.input.file.name.starts_with(SCENARIO_PREFIX)
    }

    /// The student's name for its source; `None` for the course's code.
    pub fn shown_path(&self) -> Option<SafeText> {
        self.is_own().then(|| self.input.source.file_name().shown())
    }

    /// Where a method is declared. The class file knows only the line of its first statement.
    pub fn place(&self, method: &ClassMember) -> Option<Location> {
        let first_statement = self.file.first_line(method)?;
        let name = self.file.text(method.name);
        let line = self.input.method_line(&name, first_statement).unwrap_or(first_statement);
        Some(Location { file: self.shown_path()?, line, cell: None })
    }
}
