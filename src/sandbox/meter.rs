//! Holds samples of a process tree against the limits, so that load decides nothing.

use super::Overrun;
use crate::limits::Limits;
use std::time::Duration;

/// How often a running process is sampled.
pub const TICK: Duration = Duration::from_millis(20);
/// A size limit bounds bytes, not empty files.
const MOST_SCRATCH_FILES: u64 = 10_000;
/// The wrappers that a confinement runs around the program.
pub const WRAPPER_TASKS: u32 = 2;

/// A process tree at one moment.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// No thread is running, or waiting for a core or a disk.
    pub asleep: bool,
    pub memory_bytes: u64,
    pub tasks: u32,
    pub scratch_bytes: u64,
    pub scratch_files: u64,
}

/// The account of one case. It opens at the first sample, so quick cases cost no sampling.
pub struct Meter {
    limits: Limits,
    runtime_mb: u64,
    last_cpu: Option<Duration>,
    cpu: Duration,
    asleep: Duration,
    elapsed: Duration,
}

impl Meter {
    pub fn new(limits: &Limits, runtime_mb: u64) -> Self {
        let zero = Duration::ZERO;
        Self { limits: *limits, runtime_mb, last_cpu: None, cpu: zero, asleep: zero, elapsed: zero }
    }

    /// Adds a tick. Time is counted in ticks, so a suspended laptop costs the student nothing.
    /// Where the system gives no `usage`, only the wall limit applies.
    pub fn tick(&mut self, usage: Option<Usage>) -> Option<Overrun> {
        self.elapsed += TICK;
        let Some(usage) = usage else {
            return (self.elapsed > self.limits.wall).then_some(Overrun::Time);
        };
        self.cpu += usage.cpu.saturating_sub(self.last_cpu.unwrap_or(usage.cpu));
        self.last_cpu = Some(usage.cpu);
        if usage.asleep {
            self.asleep += TICK;
        }
        let limits = &self.limits;
        // The last bound catches work that hides in processes too brief to be sampled.
        let slow = self.cpu > limits.cpu
            || self.cpu + self.asleep > limits.wall
            || self.elapsed > limits.wall * 100;
        if usage.memory_bytes >> 20 > limits.memory_mb + self.runtime_mb {
            Some(Overrun::Memory)
        } else if usage.tasks > limits.processes.saturating_add(WRAPPER_TASKS) {
            Some(Overrun::Processes)
        } else if usage.scratch_bytes > limits.scratch_mb << 20
            || usage.scratch_files > MOST_SCRATCH_FILES
        {
            Some(Overrun::Scratch)
        } else {
            slow.then_some(Overrun::Time)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_until_stopped(usage: impl Fn(u32) -> Option<Usage>) -> Option<u32> {
        let mut meter = Meter::new(&Limits::default(), 0);
        (1..5000).find(|tick| meter.tick(usage(*tick)).is_some())
    }

    #[test]
    fn waiting_for_a_core_is_free() {
        let with_share = |share: u32| {
            ticks_until_stopped(|tick| Some(Usage { cpu: TICK * tick / share, ..Usage::default() }))
        };
        assert_eq!(with_share(1), Some(102));
        assert_eq!(with_share(10), Some(1002));
    }

    #[test]
    fn sleep_counts_against_the_wall_limit() {
        let asleep = Usage { asleep: true, ..Usage::default() };
        assert_eq!(ticks_until_stopped(|_| Some(asleep)), Some(301));
    }

    #[test]
    fn a_system_without_samples_has_the_wall_limit() {
        assert_eq!(ticks_until_stopped(|_| None), Some(301));
    }
}
