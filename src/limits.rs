//! How much one case, or one compilation, may use. The rubric sets these, and the sandbox and the
//! drivers enforce them, so the type lies below all three.

use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Limits {
    /// Processor time of the student's own work.
    pub cpu: Duration,
    /// Time spent working or asleep. Waiting for a core does not count.
    pub wall: Duration,
    /// Calls and loop iterations, where the driver counts them.
    pub steps: u64,
    /// Calls that may be unfinished at once, where the driver counts them.
    pub depth: u32,
    /// Memory touched, beside the runtime's own.
    pub memory_mb: u64,
    /// Standard output that is kept and judged.
    pub output_kb: u64,
    /// A driver's reply, apart from what a program printed: the value, the arguments and the rest.
    pub answer_kb: u64,
    /// Processes and threads together.
    pub processes: u32,
    /// All the files written.
    pub scratch_mb: u64,
    /// Processor time for compiling or loading a submission.
    pub build: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            cpu: Duration::from_secs(2),
            wall: Duration::from_secs(6),
            steps: 500_000_000,
            depth: 1_000_000,
            memory_mb: 256,
            output_kb: 1024,
            answer_kb: 1024,
            processes: 64,
            scratch_mb: 64,
            build: Duration::from_secs(30),
        }
    }
}

impl Limits {
    /// The most that `answer` can be.
    pub const MOST_ANSWER_KB: u64 = 64 << 10;

    pub fn sets_steps(&self) -> bool {
        self.steps != Self::default().steps
    }

    pub fn sets_depth(&self) -> bool {
        self.depth != Self::default().depth
    }

    pub fn answer_bytes(&self) -> usize {
        usize::try_from(self.answer_kb << 10).unwrap_or(usize::MAX)
    }

    /// The longest reply that is worth reading: an answer, and a program's output as JSON writes it.
    pub fn reply_bytes(&self) -> usize {
        const LONGEST_ESCAPE: usize = r"\u0001".len();
        self.output_bytes().saturating_mul(LONGEST_ESCAPE).saturating_add(self.answer_bytes())
    }

    pub fn scratch_bytes(&self) -> u64 {
        self.scratch_mb << 20
    }

    pub fn output_bytes(&self) -> usize {
        usize::try_from(self.output_kb << 10).unwrap_or(usize::MAX)
    }

    /// Whether the two agree in the limits that cannot be changed once a sandbox has started.
    pub fn start_alike(&self, other: &Self) -> bool {
        let fixed = |limits: &Self| (limits.memory_mb, limits.processes, limits.scratch_mb);
        fixed(self) == fixed(other)
    }

    /// Starting a runtime is not the student's work, so a rubric's short time limits do not apply.
    pub fn for_starting(&self) -> Self {
        let usual = Self::default().for_building();
        Self { memory_mb: self.memory_mb, processes: usual.processes.max(self.processes), ..usual }
    }

    pub fn is_for_building(&self) -> bool {
        self.cpu == self.build
    }

    /// The limits for a compiler, which needs more room than the program it builds.
    pub fn for_building(&self) -> Self {
        Self {
            cpu: self.build,
            wall: self.build * 2,
            memory_mb: self.memory_mb.max(1024),
            output_kb: 1024,
            processes: self.processes.max(128),
            scratch_mb: self.scratch_mb.max(256),
            ..*self
        }
    }
}
