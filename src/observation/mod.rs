//! What a student's code was seen to do. Drivers write these, the cache keeps them and `judge`
//! reads them, so they are all that running and comparing have in common.

mod obstacle;
mod test;

pub use obstacle::{Obstacle, ObstacleKind, Remedy};
pub use test::TestHeading;

use crate::files::Binary;
use crate::results::Location;
use crate::value::Value;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What happened when student code was run once. It holds no judgement.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The arguments after the call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub args: Option<Vec<Value>>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stdout: String,
    /// In place of `stdout`, where the step's [`Setting`](crate::rubric::Setting) asks for bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stdout_bytes: Option<Binary>,
    /// Kept only where the step's setting asks for it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The files that the step made or changed, where its setting asks for them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub written: BTreeMap<String, Binary>,
    /// For a scenario, each step that came to an end, by returning or throwing. If they are fewer
    /// than its steps, `outcome` is that of the next one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub script_steps: Vec<Observation>,
    /// For a run of a suite, each test that started. `outcome` is then how the whole run ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suite_tests: Vec<(TestHeading, Observation)>,
    /// A step of a scenario had no value, as a statement has none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub void: bool,
    /// The bare name of what a scenario's own line asked for, where that is why it threw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lacks: Option<String>,
    /// How many bytes of `stdout` came before each line was read, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub typed_at: Option<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// What the student's own machine would have run or found, and this run did not. A case that
    /// fails with this set is flagged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left_out: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reentered: Vec<Reentry>,
    /// Probes could not be placed, so an empty `reentered` proves nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub untraced: bool,
    #[serde(default, skip_serializing)]
    pub spent: bool,
    #[serde(default, skip_serializing)]
    pub steps: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "kebab-case")]
pub enum Outcome {
    Returned {
        #[serde(default = "null")]
        value: Value,
    },
    Threw {
        types: Vec<String>,
        #[serde(default)]
        message: Option<String>,
        #[serde(default)]
        at: Option<Location>,
    },
    /// An assertion of a test did not hold.
    Failed {
        #[serde(default)]
        message: String,
        #[serde(default)]
        at: Option<Location>,
        /// The share of its weight that the test gave all the same.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        credit: Option<f64>,
    },
    /// A test was disabled, or gave up on an assumption.
    Skipped,
    /// A run of a suite ended well, and said nothing of this test.
    Unreported,
    Exited {
        code: i32,
    },
    Crashed {
        message: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Location>,
    },
    Input,
    Slow,
    Deep {
        #[serde(default)]
        at: Option<Location>,
    },
    Memory,
    Output,
    /// The reply passed the `answer` limit, and was not read.
    TooLarge,
    Processes,
    Scratch,
    Blocked(Obstacle),
    Tested {
        tests: Vec<OwnTest>,
    },
    Fault {
        message: String,
    },
}

fn null() -> Value {
    Value::Null
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnTest {
    pub at: Location,
    pub text: String,
    pub result: String,
}

/// A function that was entered while it was already active.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reentry {
    pub key: String,
    pub name: String,
    #[serde(default)]
    pub at: Option<Location>,
    /// How many parameters it has, in a language with overloads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub takes: Option<usize>,
}

impl From<Outcome> for Observation {
    fn from(outcome: Outcome) -> Self {
        Self {
            outcome,
            args: None,
            stdout: String::new(),
            stdout_bytes: None,
            stderr: String::new(),
            written: BTreeMap::new(),
            script_steps: Vec::new(),
            suite_tests: Vec::new(),
            void: false,
            lacks: None,
            typed_at: None,
            shown: None,
            note: None,
            left_out: None,
            reentered: Vec::new(),
            untraced: false,
            spent: false,
            steps: 0,
        }
    }
}

/// Takes out the fields that may hold many items, since serde buffers all that is flattened.
#[derive(Deserialize)]
pub struct BulkFirst {
    #[serde(default = "null")]
    value: Value,
    args: Option<Vec<Value>>,
    typed_at: Option<Vec<usize>>,
    #[serde(default)]
    script_steps: Vec<BulkFirst>,
    #[serde(flatten)]
    rest: Observation,
}

impl From<BulkFirst> for Observation {
    fn from(BulkFirst { value, args, typed_at, script_steps, mut rest }: BulkFirst) -> Self {
        if let Outcome::Returned { value: own } = &mut rest.outcome {
            *own = value;
        }
        let script_steps = script_steps.into_iter().map(Self::from).collect();
        Self { args, typed_at, script_steps, ..rest }
    }
}

impl Observation {
    pub fn read(json: &[u8]) -> Result<Self, serde_json::Error> {
        serde_json::from_slice::<BulkFirst>(json).map(Self::from)
    }

    pub fn obstacle(&self) -> Option<&Obstacle> {
        if let Outcome::Blocked(obstacle) = &self.outcome { Some(obstacle) } else { None }
    }

    /// The exit code of a program that came to an ordinary end.
    pub fn exit_code(&self) -> Option<i32> {
        match self.outcome {
            Outcome::Returned { .. } => Some(0),
            Outcome::Exited { code } => Some(code),
            _ => None,
        }
    }

    pub fn value(&self) -> Option<&Value> {
        if let Outcome::Returned { value } = &self.outcome { Some(value) } else { None }
    }

    /// Whether the code came to an end of its own, by returning, throwing or exiting.
    pub fn has_answered(&self) -> bool {
        use Outcome::{Exited, Returned, Threw};
        matches!(self.outcome, Returned { .. } | Threw { .. } | Exited { .. })
    }

    /// Whether both runs gave the same answer, however they came by it.
    pub fn answers_like(&self, other: &Self) -> bool {
        (&self.outcome, &self.args, &self.stdout) == (&other.outcome, &other.args, &other.stdout)
            && (&self.stdout_bytes, &self.written) == (&other.stdout_bytes, &other.written)
            && self.script_steps.len() == other.script_steps.len()
            && self.script_steps.iter().zip(&other.script_steps).all(|(a, b)| a.answers_like(b))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    const REPLY: &str = r#"{"id":"1","outcome":"returned","value":[1,{"float":"1.5"},{"char":"T"},
        {"int":"123456789012345678901234567890"},{"map":[[{"symbol":"a"},{"tuple":[null]}]]}],
        "reentered":[{"key":"k","name":"f","at":{"file":"F.java","line":2}}]}"#;

    #[test]
    fn a_reply_survives_the_cache() {
        let observation = Observation::read(REPLY.as_bytes()).unwrap();
        let stored = serde_json::to_vec(&observation).unwrap();
        assert_eq!(Observation::read(&stored).unwrap(), observation);
    }

    #[test]
    fn deep_nesting_is_an_error_and_not_a_stack_overflow() {
        let reply = format!(r#"{{"outcome":"returned","value":{}"#, "[".repeat(100_000));
        assert!(Observation::read(reply.as_bytes()).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 2000, ..Default::default() })]

        #[test]
        fn a_damaged_reply_is_read_or_refused(edits in prop::collection::vec((0..REPLY.len(), any::<u8>()), 1..4)) {
            let mut reply = REPLY.as_bytes().to_vec();
            for (at, byte) in edits {
                reply[at] = byte;
            }
            if let Ok(observation) = Observation::read(&reply) {
                prop_assert!(Observation::read(&serde_json::to_vec(&observation).unwrap()).is_ok());
            }
        }
    }

    #[test]
    fn json_that_is_no_reply_is_refused() {
        for json in [
            r#"{"value":1}"#,
            r#"{"outcome":"passed"}"#,
            r#"{"outcome":"exited"}"#,
            r#"{"outcome":"exited","code":4294967296}"#,
            r#"{"outcome":"returned","value":1.5}"#,
            r#"{"outcome":"returned","value":{"char":"ab"}}"#,
            r#"{"outcome":"returned","value":{"int":"1e9"}}"#,
            r#"{"outcome":"returned","typed_at":[-1]}"#,
            r#"{"outcome":"threw","types":"Error"}"#,
            r#"{"outcome":"blocked","kind":"full-marks","message":""}"#,
        ] {
            assert!(serde_json::from_str::<serde_json::Value>(json).is_ok(), "{json}");
            assert!(Observation::read(json.as_bytes()).is_err(), "{json}");
        }
    }
}
