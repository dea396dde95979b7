//! What is asked of a driver and what it answers, as `docs/drivers.md` specifies.

use super::Obstacle;
use crate::limits::Limits;
use crate::results::Location;
use crate::value::Value;
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub struct Request<'a> {
    #[serde(flatten)]
    pub operation: Operation<'a>,
    pub target: &'a serde_json::Value,
    pub seed: u64,
    pub watch: bool,
    pub cut: &'a [String],
    #[serde(flatten)]
    pub budget: Budget,
}

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Operation<'a> {
    Load,
    Call { args: &'a [Value] },
    Eval { expr: &'a str },
    Main { stdin: &'a str, argv: &'a [String] },
    Tests { function: &'a str },
}

/// The limits that a driver may enforce itself.
#[derive(Serialize)]
pub struct Budget {
    steps: u64,
    depth: u32,
    cpu_ms: u64,
    memory_mb: u64,
    output_bytes: u64,
}

impl From<&Limits> for Budget {
    fn from(limits: &Limits) -> Self {
        Self {
            steps: limits.steps,
            depth: limits.depth,
            cpu_ms: limits.cpu.as_millis() as u64,
            memory_mb: limits.memory_mb,
            output_bytes: limits.output_kb << 10,
        }
    }
}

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
    /// How many bytes of `stdout` came before each line was read, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub typed_at: Option<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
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
    Exited {
        code: i32,
    },
    Crashed {
        message: String,
    },
    Input,
    Slow,
    Deep {
        #[serde(default)]
        at: Option<Location>,
    },
    Memory,
    Output,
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
    /// Outermost calls: the numeric arguments, then the result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<Vec<f64>>,
    /// Wherever it calls itself, it throws the result away.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub discarded: bool,
}

impl From<Outcome> for Observation {
    fn from(outcome: Outcome) -> Self {
        Self {
            outcome,
            args: None,
            stdout: String::new(),
            typed_at: None,
            shown: None,
            note: None,
            reentered: Vec::new(),
            untraced: false,
            spent: false,
            steps: 0,
        }
    }
}

impl Observation {
    pub fn read(json: &[u8]) -> Result<Self, serde_json::Error> {
        serde_json::from_slice(json)
    }

    pub fn value(&self) -> Option<&Value> {
        if let Outcome::Returned { value } = &self.outcome { Some(value) } else { None }
    }

    /// Whether both runs gave the same answer, however they came by it.
    pub fn answers_like(&self, other: &Self) -> bool {
        (&self.outcome, &self.args, &self.stdout) == (&other.outcome, &other.args, &other.stdout)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    const REPLY: &str = r#"{"id":"1","outcome":"returned","value":[1,{"float":"1.5"},{"char":"T"},
        {"int":"123456789012345678901234567890"},{"map":[[{"symbol":"a"},{"tuple":[null]}]]}],
        "reentered":[{"key":"k","name":"f","at":{"file":"F.java","line":2},"samples":[[3,6]]}]}"#;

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

        #[test]
        fn noise_is_refused(noise in prop::collection::vec(any::<u8>(), 0..300)) {
            prop_assert!(Observation::read(&noise).is_err());
        }
    }
}
