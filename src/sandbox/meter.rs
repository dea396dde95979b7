//! Holds samples of a process tree against the limits. It reads no clock and no process itself, so
//! the rule that a busy machine must not change a mark can be tested on made-up samples.

use super::finished::Overrun;
use super::usage::ResourceUsage;
use crate::limits::Limits;
use std::time::Duration;

/// How often a running process is sampled.
pub const TICK: Duration = Duration::from_millis(20);
/// A size limit bounds bytes, not empty files.
const MOST_SCRATCH_FILES: u64 = 10_000;
/// Bubblewrap keeps one process outside the sandbox and one inside it, beside the program.
pub const WRAPPER_TASKS: u32 = 2;
/// After this many times the wall limit a case ends whatever the samples say. That catches work
/// that hides in processes too brief to be sampled.
const WALL_BACKSTOP: u32 = 100;

/// The account of one case. It opens at the first sample, so quick cases cost no sampling.
pub struct Meter {
    limits: Limits,
    runtime_mb: u64,
    /// The total at the last sample, which includes a driver's start-up and its earlier cases.
    last_cpu: Option<Duration>,
    cpu: Duration,
    asleep: Duration,
    elapsed: Duration,
}

impl Meter {
    pub(super) fn new(limits: &Limits, runtime_mb: u64) -> Self {
        let zero = Duration::ZERO;
        Self { limits: *limits, runtime_mb, last_cpu: None, cpu: zero, asleep: zero, elapsed: zero }
    }

    /// Adds a tick. Time is counted in ticks, so a suspended laptop costs the student nothing.
    /// Where the system gives no `usage`, only the wall limit applies.
    pub(super) fn tick(&mut self, usage: Option<ResourceUsage>) -> Option<Overrun> {
        self.elapsed += TICK;
        match usage {
            Some(usage) => {
                self.charge_time(&usage);
                self.overrun(&usage)
            }
            None if self.elapsed > self.limits.wall => Some(Overrun::Time),
            None => None,
        }
    }

    pub(super) fn most_memory_bytes(&self) -> u64 {
        (self.limits.memory_mb + self.runtime_mb) << 20
    }

    fn charge_time(&mut self, usage: &ResourceUsage) {
        if let Some(last_cpu) = self.last_cpu {
            // The total falls when a process ends and none of ours waits for it.
            self.cpu += usage.cpu.saturating_sub(last_cpu);
        }
        self.last_cpu = Some(usage.cpu);
        if usage.asleep {
            self.asleep += TICK;
        }
    }

    /// Time comes last, since a program that hoards or forks is slow as well.
    fn overrun(&self, usage: &ResourceUsage) -> Option<Overrun> {
        let limits = &self.limits;
        if usage.memory_bytes >> 20 > self.most_memory_bytes() >> 20 {
            return Some(Overrun::Memory);
        }
        if usage.tasks > limits.processes.saturating_add(WRAPPER_TASKS) {
            return Some(Overrun::Processes);
        }
        if usage.scratch.bytes > limits.scratch_bytes() || usage.scratch.files > MOST_SCRATCH_FILES
        {
            return Some(Overrun::Scratch);
        }
        // A tick that found it asleep may also have held some work, which must not count twice.
        let wall = (self.cpu + self.asleep).min(self.elapsed.max(self.cpu));
        if self.cpu > limits.cpu || wall > limits.wall || self.elapsed > limits.wall * WALL_BACKSTOP
        {
            return Some(Overrun::Time);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_until_stopped(usage: impl Fn(u32) -> Option<ResourceUsage>) -> Option<u32> {
        let mut meter = Meter::new(&Limits::default(), 0);
        (1..5000).find(|tick| meter.tick(usage(*tick)).is_some())
    }

    #[test]
    fn waiting_for_a_core_is_free() {
        let with_share = |share: u32| {
            ticks_until_stopped(|tick| {
                Some(ResourceUsage { cpu: TICK * tick / share, ..ResourceUsage::default() })
            })
        };
        assert_eq!(with_share(1), Some(102));
        assert_eq!(with_share(10), Some(1002));
    }

    #[test]
    fn sleep_counts_against_the_wall_limit() {
        let asleep = ResourceUsage { asleep: true, ..ResourceUsage::default() };
        assert_eq!(ticks_until_stopped(|_| Some(asleep)), Some(301));
    }

    #[test]
    fn a_tick_of_both_work_and_sleep_counts_once() {
        let napping =
            |tick| ResourceUsage { cpu: TICK * tick / 4, asleep: true, ..ResourceUsage::default() };
        assert_eq!(ticks_until_stopped(|tick| Some(napping(tick))), Some(301));
    }

    #[test]
    fn a_system_without_samples_has_the_wall_limit() {
        assert_eq!(ticks_until_stopped(|_| None), Some(301));
    }
}
