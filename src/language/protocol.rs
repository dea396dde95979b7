//! The requests and replies of `docs/drivers.md`, as types. `driver.rs` carries them, and `run`
//! decides what they mean.

use super::script::ScriptStep;
use crate::files::Binary;
use crate::limits::Limits;
use crate::observation::{BulkFirst, Observation};
use crate::results::Location;
use crate::value::Value;
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub struct DriverRequest<'a> {
    #[serde(flatten)]
    pub operation: Operation<'a>,
    pub target: &'a serde_json::Value,
    pub seed: u64,
    pub watch: bool,
    pub cut: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub before: Vec<Operation<'a>>,
    /// How much of what a call prints is to come back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_bytes: Option<usize>,
    #[serde(flatten)]
    pub setting: RequestSetting<'a>,
    #[serde(flatten)]
    pub limits: DriverLimits,
}

/// What only some cases ask for.
#[derive(Default, Serialize)]
pub struct RequestSetting<'a> {
    /// What a call may read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<&'a str>,
    #[serde(skip_serializing_if = "<[f64]>::is_empty")]
    pub draws: &'a [f64],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdin_bytes: Option<&'a Binary>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keep_stderr: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub binary_stdout: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keep_files: bool,
}

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Operation<'a> {
    Load,
    Call {
        args: &'a [Value],
    },
    Eval {
        expr: &'a str,
    },
    Main {
        stdin: &'a str,
        argv: &'a [String],
    },
    Tests {
        function: &'a str,
    },
    /// `script` is its position among the plan's.
    Scenario {
        script: usize,
        preamble: &'a str,
        /// `steps` is the name of a limit.
        #[serde(rename = "script_steps")]
        steps: &'a [ScriptStep],
    },
    Suite(TestChoice<'a>),
}

/// Which of a suite's tests to run, by their keys.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct TestChoice<'a> {
    /// `None` is all that it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<&'a [String]>,
    pub skip: &'a [String],
}

impl TestChoice<'_> {
    pub fn takes(&self, key: &str) -> bool {
        let has = |keys: &[String]| keys.iter().any(|own| own == key);
        self.only.is_none_or(has) && !has(self.skip)
    }
}

/// The limits that a driver may enforce itself.
#[derive(Serialize)]
pub struct DriverLimits {
    steps: u64,
    depth: u32,
    cpu_ms: u64,
    wall_ms: u64,
    memory_mb: u64,
    output_bytes: usize,
}

impl From<&Limits> for DriverLimits {
    fn from(limits: &Limits) -> Self {
        Self {
            steps: limits.steps,
            depth: limits.depth,
            cpu_ms: u64::try_from(limits.cpu.as_millis()).unwrap_or(u64::MAX),
            wall_ms: u64::try_from(limits.wall.as_millis()).unwrap_or(u64::MAX),
            memory_mb: limits.memory_mb,
            output_bytes: limits.output_bytes(),
        }
    }
}

pub struct DriverReply {
    /// Where there is a `fact`, its outcome is only a stand-in.
    pub observation: Observation,
    pub fact: Option<RawFact>,
}

/// What a driver saw and leaves to `run`, which decides and words it alike for every language.
#[derive(Debug, Deserialize)]
#[serde(tag = "outcome", rename_all = "kebab-case")]
pub enum RawFact {
    Ended(EndedCase),
    CompileError(ReportedCompileError),
    Undefined(UndefinedName),
    WrongArity(WrongArity),
    NotAFunction(NotAFunction),
}

/// The process that a driver started for one case ended without an answer.
#[derive(Debug, Deserialize)]
pub struct EndedCase {
    #[serde(flatten)]
    pub status: ExitCause,
    /// The end of its standard error.
    #[serde(default)]
    pub stderr: String,
    /// The student's own innermost line when it crashed.
    pub at: Option<Location>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExitCause {
    Code(i32),
    Signal(i32),
}

#[derive(Debug, Deserialize)]
pub struct ReportedCompileError {
    pub at: Vec<Location>,
    /// In the compiler's own words.
    pub message: String,
    /// The one definition that it spoils, where the rest of the file still runs.
    pub definition: Option<String>,
    #[serde(default)]
    pub in_helper: bool,
}

#[derive(Debug, Deserialize)]
pub struct UndefinedName {
    pub name: String,
    /// The graded file's functions, where the driver knows better than the language's outline.
    pub defined: Option<Vec<DefinedName>>,
    /// Text that could not be read, and so may hide the definition.
    pub unreadable: Option<UnreadableText>,
}

#[derive(Debug, Deserialize)]
pub struct DefinedName {
    pub name: String,
    pub line: u32,
}

#[derive(Debug, Deserialize)]
pub struct UnreadableText {
    pub line: u32,
    pub message: String,
}

/// A function that does not take as many arguments as it was `given`.
#[derive(Debug, Deserialize)]
pub struct WrongArity {
    pub name: String,
    pub at: Option<Location>,
    pub given: usize,
    pub takes: Option<usize>,
    /// The language's own complaint.
    pub message: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct NotAFunction {
    pub name: String,
    pub at: Option<Location>,
    /// The class that it is a method of.
    pub owner: Option<String>,
}

/// The line that a driver writes when a step of a scenario has come to an end.
#[derive(Deserialize)]
pub struct StepReport<S> {
    pub step: S,
}

impl StepReport<Observation> {
    pub fn read(json: &[u8]) -> Result<Observation, serde_json::Error> {
        let StepReport { step } = serde_json::from_slice::<StepReport<BulkFirst>>(json)?;
        Ok(Observation { script_steps: Vec::new(), ..step.into() })
    }
}

impl DriverReply {
    pub fn read(json: &[u8]) -> Result<Self, serde_json::Error> {
        // Nearly every reply is an observation, and may be long, so that reading comes first.
        let complaint = match Observation::read(json) {
            Ok(observation) => return Ok(Self { observation, fact: None }),
            Err(complaint) => complaint,
        };
        let Ok(fact) = serde_json::from_slice(json) else { return Err(complaint) };
        // A fact comes with the fields that any reply may add, such as `reentered`.
        let mut fields: serde_json::Map<String, serde_json::Value> = serde_json::from_slice(json)?;
        fields.insert("outcome".to_owned(), "returned".into());
        Ok(Self { observation: serde_json::from_value(fields.into())?, fact: Some(fact) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fact_keeps_the_fields_that_any_reply_may_add() {
        let json = br#"{"id":"1","reentered":[{"key":"k","name":"f"}],"outcome":"ended",
            "signal":11,"spent":true,"args":[{"float":"1.5"}]}"#;
        let DriverReply { observation, fact } = DriverReply::read(json).unwrap();
        assert!(matches!(
            fact,
            Some(RawFact::Ended(EndedCase { status: ExitCause::Signal(11), .. }))
        ));
        assert!(observation.spent);
        assert_eq!(observation.reentered[0].name, "f");
        assert_eq!(observation.args.unwrap().len(), 1);
    }

    #[test]
    fn an_incomplete_fact_is_refused() {
        for json in [
            r#"{"outcome":"ended"}"#,
            r#"{"outcome":"undefined"}"#,
            r#"{"outcome":"compile-error","message":"m"}"#,
            r#"{"outcome":"wrong-arity","name":"f","given":-1}"#,
            r#"{"outcome":"ended","code":0,"typed_at":[-1]}"#,
        ] {
            assert!(DriverReply::read(json.as_bytes()).is_err(), "{json}");
        }
    }
}
