//! A `limits` table, laid over the limits that it inherits. A rubric, a problem, a group and a case
//! may each have one.

use super::tables::shared::LimitsTable;
use crate::language::Language;
use crate::limits::Limits;
use crate::rubric::errors::SpannedResult;
use crate::rubric::spanned::Spanned;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

const WALL_FOR_CPU: u32 = 3;

pub fn overlay(
    inherited: Limits,
    table: Option<&LimitsTable>,
    languages: &[Arc<Language>],
) -> SpannedResult<Limits> {
    let mut limits = inherited;
    let Some(table) = table else { return Ok(limits) };
    if let Some(cpu) = &table.cpu {
        limits.cpu = read_seconds(cpu, 0.05..=600.0)?;
        // Otherwise `cpu = 10` alone would still be stopped by the default 6 seconds of wall time.
        limits.wall = limits.wall.max(limits.cpu * WALL_FOR_CPU);
    }
    if let Some(memory) = &table.memory {
        check_enough_memory(memory, languages)?;
    }
    if let Some(wall) = &table.wall {
        limits.wall = read_seconds(wall, 0.05..=600.0)?;
    }
    if let Some(build) = &table.build {
        limits.build = read_seconds(build, 2.0..=600.0)?;
    }
    if let Some(steps) = &table.steps {
        limits.steps = read_within(steps, 100..=10_u64.pow(15), "steps")?;
    }
    if let Some(depth) = &table.depth {
        limits.depth = read_within(depth, 10..=100_000_000, "calls")?;
    }
    if let Some(processes) = &table.processes {
        limits.processes = read_within(processes, 1..=4096, "processes")?;
    }
    if let Some(memory) = &table.memory {
        limits.memory_mb = read_within(memory, 1..=65_536, "MB")?;
    }
    if let Some(scratch) = &table.scratch {
        limits.scratch_mb = read_within(scratch, 1..=65_536, "MB")?;
    }
    if let Some(output) = &table.output {
        limits.output_kb = read_within(output, 1..=32_768, "KB")?;
    }
    if let Some(answer) = &table.answer {
        limits.answer_kb = read_within(answer, 256..=Limits::MOST_ANSWER_KB, "KB")?;
    }
    Ok(limits)
}

fn read_seconds(key: &Spanned<f64>, range: RangeInclusive<f64>) -> SpannedResult<Duration> {
    let seconds = read_within(key, range, "seconds")?;
    Ok(Duration::from_millis((seconds * 1000.0).round() as u64))
}

/// The ranges are wide. They catch a wrong unit, as in `cpu = 2000`.
fn read_within<T: Copy + PartialOrd + Display>(
    key: &Spanned<T>,
    range: RangeInclusive<T>,
    unit: &str,
) -> SpannedResult<T> {
    let limit = *key.value();
    if range.contains(&limit) {
        return Ok(limit);
    }
    Err(key.error(format!("a limit of {limit} {unit} cannot be meant")).help(format!(
        "give from {} to {} {unit}",
        range.start(),
        range.end()
    )))
}

fn check_enough_memory(key: &Spanned<u64>, languages: &[Arc<Language>]) -> SpannedResult<()> {
    let neediest =
        languages.iter().max_by_key(|language| (language.spec.least_memory_mb, &language.name));
    let Some(language) = neediest else { return Ok(()) };
    let megabytes = *key.value();
    let least = language.spec.least_memory_mb;
    if megabytes >= least {
        return Ok(());
    }
    Err(key
        .error(format!("{megabytes} MB of memory is too little to run {} at all", language.name))
        .help(format!("give at least {least}")))
}
