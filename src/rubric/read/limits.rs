//! A `limits` table, laid over the limits that it inherits.

use super::written;
use crate::language::Language;
use crate::limits::Limits;
use crate::rubric::document::{At, Checked};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

const WALL_FOR_CPU: u32 = 3;

pub fn overlay(
    base: Limits,
    written: Option<&written::Limits>,
    languages: &[Arc<Language>],
) -> Checked<Limits> {
    let Some(written) = written else { return Ok(base) };
    let cpu = seconds(&written.cpu, 0.05)?;
    let following = cpu.map_or(base.wall, |cpu| base.wall.max(cpu * WALL_FOR_CPU));
    if let Some(memory) = &written.memory {
        check_memory(memory, languages)?;
    }
    Ok(Limits {
        cpu: cpu.unwrap_or(base.cpu),
        wall: seconds(&written.wall, 0.05)?.unwrap_or(following),
        build: seconds(&written.build, 2.0)?.unwrap_or(base.build),
        steps: within(&written.steps, 100..=10_u64.pow(15), "steps")?.unwrap_or(base.steps),
        depth: within(&written.depth, 10..=100_000_000, "calls")?.unwrap_or(base.depth),
        processes: within(&written.processes, 1..=4096, "processes")?.unwrap_or(base.processes),
        memory_mb: within(&written.memory, 1..=65_536, "MB")?.unwrap_or(base.memory_mb),
        scratch_mb: within(&written.scratch, 1..=65_536, "MB")?.unwrap_or(base.scratch_mb),
        output_kb: within(&written.output, 1..=32_768, "KB")?.unwrap_or(base.output_kb),
    })
}

fn seconds(written: &Option<At<f64>>, least: f64) -> Checked<Option<Duration>> {
    let seconds = within(written, least..=600.0, "seconds")?;
    Ok(seconds.map(|seconds| Duration::from_millis((seconds * 1000.0).round() as u64)))
}

fn within<T: Copy + PartialOrd + Display>(
    written: &Option<At<T>>,
    range: RangeInclusive<T>,
    unit: &str,
) -> Checked<Option<T>> {
    match written {
        Some(limit) if !range.contains(limit) => Err(limit
            .mistake(format!("a limit of {} {unit} cannot be meant", **limit))
            .help(format!("give from {} to {} {unit}", range.start(), range.end()))),
        _ => Ok(written.as_deref().copied()),
    }
}

fn check_memory(memory: &At<u64>, languages: &[Arc<Language>]) -> Checked<()> {
    let needs = languages.iter().map(|language| (language.spec.least_memory_mb, &language.name));
    match needs.max() {
        Some((least, name)) if **memory < least => Err(memory
            .mistake(format!("{} MB of memory is too little to run {name} at all", **memory))
            .help(format!("give at least {least}"))),
        _ => Ok(()),
    }
}
