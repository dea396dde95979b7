//! What is asked of a driver, as `docs/drivers.md` specifies. It answers with an `Observation`.

use crate::limits::Limits;
use crate::value::Value;
use serde::Serialize;

#[derive(Serialize)]
pub struct DriverRequest<'a> {
    #[serde(flatten)]
    pub operation: Operation<'a>,
    pub target: &'a serde_json::Value,
    pub seed: u64,
    pub watch: bool,
    pub cut: &'a [String],
    #[serde(flatten)]
    pub limits: DriverLimits,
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
pub struct DriverLimits {
    steps: u64,
    depth: u32,
    cpu_ms: u64,
    memory_mb: u64,
    output_bytes: u64,
}

impl From<&Limits> for DriverLimits {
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
