//! An audit's verdict, and the audit in words. It holds no times or absolute paths, so a course can
//! keep it as a snapshot.

use super::finding::AuditFinding;
use super::mutant_run::{MutantOutcome, MutantRun, TriedMutant};
use crate::language::{CellMap, Source};
use crate::text::{SafeText, count};
use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// As wide as an item's label, so that later lines stay under its text.
const INDENT: &str = "        ";
const LONGEST_LINE: usize = 140;

pub struct AuditReport {
    pub(super) findings: Vec<AuditFinding>,
    /// One for each reference that passed.
    pub(super) mutant_runs: Vec<MutantRun>,
}

#[derive(Default)]
struct MutantCounts {
    /// Only these are counted. A mutant that does not compile says nothing about the cases.
    compiled: usize,
    caught: usize,
    exposed: usize,
}

impl AuditReport {
    pub fn passed(&self) -> bool {
        self.findings.iter().all(|finding| finding.passed) && self.counts().exposed == 0
    }

    fn all_mutants(&self) -> impl Iterator<Item = &TriedMutant> {
        self.mutant_runs.iter().flat_map(|run| &run.tried)
    }

    fn counts(&self) -> MutantCounts {
        MutantCounts::of(self.all_mutants())
    }

    /// By heading. Several mutants are often exposed by the same case, which is listed once.
    fn proposed_cases(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut by_heading: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for tried in self.all_mutants() {
            let MutantOutcome::Exposed(proposal) = &tried.outcome else { continue };
            let texts = by_heading.entry(&proposal.heading).or_default();
            if !texts.contains(&proposal.text.as_str()) {
                texts.push(&proposal.text);
            }
        }
        by_heading
    }
}

impl MutantCounts {
    fn of<'a>(mutants: impl Iterator<Item = &'a TriedMutant>) -> Self {
        let mut counts = Self::default();
        for tried in mutants {
            match tried.outcome {
                MutantOutcome::DoesNotCompile => continue,
                MutantOutcome::Caught => counts.caught += 1,
                MutantOutcome::Exposed(_) => counts.exposed += 1,
                MutantOutcome::NotExposed
                | MutantOutcome::NotSearched
                | MutantOutcome::PassesTests
                | MutantOutcome::PassesScenarios => {}
            }
            counts.compiled += 1;
        }
        counts
    }
}

impl Display for MutantCounts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {} caught", self.caught, count(self.compiled, "mutant"))?;
        // Rounded down, so that 199 of 200 is not shown as 100%.
        if let Some(percent) = (self.caught * 100).checked_div(self.compiled) {
            write!(f, " ({percent}%)")?;
        }
        Ok(())
    }
}

impl Display for AuditReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for finding in &self.findings {
            write_item(f, if finding.passed { "ok" } else { "FAIL" }, &finding.text)?;
        }
        for run in &self.mutant_runs {
            write_mutant_run(f, run)?;
        }
        for (heading, texts) in self.proposed_cases() {
            writeln!(f, "\n{heading}:")?;
            for text in texts {
                write_proposed_case(f, text)?;
            }
        }
        let verdict = if self.passed() { "passed" } else { "failed" };
        writeln!(f, "\nThe audit {verdict}: {}.", self.counts())
    }
}

fn write_item(f: &mut fmt::Formatter, label: &str, text: &str) -> fmt::Result {
    writeln!(f, "  {label:<6}{}", text.trim_end().replace('\n', &format!("\n{INDENT}")))
}

fn write_mutant_run(f: &mut fmt::Formatter, run: &MutantRun) -> fmt::Result {
    let counts = MutantCounts::of(run.tried.iter());
    let tried = run.tried.len();
    let possible = run.possible;
    writeln!(f, "\n{}: {counts}", run.reference_name)?;
    if possible == 0 {
        writeln!(f, "{INDENT}Nothing in it could be mutated.")?;
    }
    if tried < possible {
        writeln!(
            f,
            "{INDENT}A fixed sample: {tried} of {possible} were tried. --mutants sets how many."
        )?;
    }
    if counts.compiled < tried {
        let uncounted = tried - counts.compiled;
        writeln!(f, "{INDENT}{uncounted} more did not compile, and are not counted.")?;
    }
    for (name, at) in &run.unreached {
        let name = SafeText::line(name, LONGEST_LINE);
        write_item(f, "?", &format!("{at} has {name}, which no case reaches"))?;
    }
    for mutant in &run.tried {
        write_if_survived(f, mutant)?;
    }
    Ok(())
}

fn write_if_survived(f: &mut fmt::Formatter, tried: &TriedMutant) -> fmt::Result {
    let TriedMutant { mutant, outcome } = tried;
    let verdict = match outcome {
        MutantOutcome::Caught | MutantOutcome::DoesNotCompile => return Ok(()),
        MutantOutcome::Exposed(proposal) => &format!("earns full marks, yet {}", proposal.failure),
        MutantOutcome::NotExposed => "is possibly equivalent: no input that was tried exposes it",
        MutantOutcome::NotSearched => {
            "is possibly equivalent: there are no declared `inputs` to search"
        }
        MutantOutcome::PassesTests => {
            "passes every test. Unless it is equivalent, add one that shows the difference"
        }
        MutantOutcome::PassesScenarios => {
            "passes every scenario. Unless it is equivalent, add a case that shows the difference"
        }
    };
    let label = if matches!(outcome, MutantOutcome::Exposed(_)) { "FAIL" } else { "?" };
    let Source { path, text, .. } = &*mutant.source;
    let place = CellMap::of(path, text).place(path, mutant.line);
    let before = shown_line(&mutant.source.text, mutant.line);
    let after = shown_line(&mutant.text(), mutant.line);
    write_item(f, label, &format!("{place} {verdict}\n- {before}\n+ {after}"))
}

/// Lines are numbered from 1.
fn shown_line(text: &str, number: u32) -> SafeText {
    let line = text.lines().nth(number.saturating_sub(1) as usize).unwrap_or_default();
    SafeText::line(line.trim(), LONGEST_LINE)
}

fn write_proposed_case(f: &mut fmt::Formatter, text: &str) -> fmt::Result {
    // Whole files end in a newline, which leaves an empty line between them.
    for line in text.split('\n') {
        let indented = format!("  {}", SafeText::from(line));
        writeln!(f, "{}", indented.trim_end())?;
    }
    Ok(())
}
