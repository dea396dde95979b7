//! The limits of a sanitized run, and the reading of how it ended.

use crate::language::{RunFinding, Toolchain, WatchedRun};
use crate::limits::Limits;
use crate::observation::{Observation, ObstacleKind, Outcome};
use crate::text::SafeText;

/// Sanitized code is not optimised, and checks every access.
const TIMES_SLOWER: u32 = 10;
/// Each block and each variable has a margin.
const TIMES_LARGER: u64 = 4;
const LONGEST_REASON: usize = 200;

/// How much a sanitized run may take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// As much time and memory as the case itself may.
    Usual,
    /// Enough for whatever ended within the case's limits.
    Long,
}

pub fn limits_for(limits: &Limits, patience: Patience) -> Limits {
    let usual = Limits::default();
    let (times, room) =
        if patience == Patience::Long { (TIMES_SLOWER, TIMES_LARGER) } else { (1, 1) };
    Limits {
        // Starting takes time and memory, however little a rubric allows.
        cpu: limits.cpu.max(usual.cpu).saturating_mul(times),
        wall: limits.wall.max(usual.wall).saturating_mul(times),
        memory_mb: limits.memory_mb.saturating_mul(room),
        // The tool that finds lines.
        processes: limits.processes.saturating_add(1),
        ..*limits
    }
}

pub fn read(seen: &Observation, toolchain: &dyn Toolchain) -> WatchedRun {
    if let Some(run) = seen.note.as_ref().and_then(|note| toolchain.read_watched(note)) {
        // A scenario may be cut off at a step, and a call for reading what it was not given.
        if seen.has_answered() || !matches!(run, WatchedRun::Ended(_)) {
            return run;
        }
    }
    WatchedRun::Unfinished(RunFinding::unplaced(match &seen.outcome {
        Outcome::Blocked(obstacle) if obstacle.kind == ObstacleKind::Undecided => {
            let why = SafeText::line(obstacle.message.trim_end_matches('.'), LONGEST_REASON);
            format!("could not be made. {why}")
        }
        Outcome::Blocked(_) => "could not be made, as the code does not build that way".to_owned(),
        Outcome::Slow => "took too long".to_owned(),
        Outcome::Memory => "ran out of memory".to_owned(),
        _ => "ended with no report".to_owned(),
    }))
}
