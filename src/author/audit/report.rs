//! An audit in words.

use super::Finding;
use super::mutants::Mutant;
use super::trial::{Fate, Trial};
use crate::text::{SafeText, count};
use std::collections::BTreeMap;
use std::fmt::{self, Display};

const INDENT: &str = "        ";

#[derive(Default)]
pub struct Report {
    pub(super) findings: Vec<Finding>,
    pub(super) trials: Vec<Trial>,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.findings.iter().all(|finding| finding.is_sound) && self.tally(is_exposed) == 0
    }

    fn tally(&self, test: fn(&Fate) -> bool) -> usize {
        self.trials.iter().map(|trial| trial.tally(test)).sum()
    }

    fn write_proposals(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut by_place: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (_, fate) in self.trials.iter().flat_map(|trial| &trial.fates) {
            if let Fate::Exposed(proposal) = fate {
                let texts = by_place.entry(&proposal.place).or_default();
                if !texts.contains(&proposal.text.as_str()) {
                    texts.push(&proposal.text);
                }
            }
        }
        for (place, texts) in by_place {
            writeln!(f, "\n{place}:")?;
            for text in texts {
                // Whole files end in a newline, which leaves an empty line between them.
                text.split('\n').try_for_each(|line| {
                    writeln!(f, "{}", format!("  {}", SafeText::block(line, usize::MAX)).trim_end())
                })?;
            }
        }
        Ok(())
    }
}

impl Trial {
    fn tally(&self, test: fn(&Fate) -> bool) -> usize {
        self.fates.iter().filter(|(_, fate)| test(fate)).count()
    }
}

fn is_caught(fate: &Fate) -> bool {
    matches!(fate, Fate::Caught)
}

fn is_counted(fate: &Fate) -> bool {
    !matches!(fate, Fate::DoesNotCompile)
}

fn is_exposed(fate: &Fate) -> bool {
    matches!(fate, Fate::Exposed(_))
}

/// Rounded down, so that a share is never flattered.
fn share(caught: usize, counted: usize) -> String {
    let percent = (caught * 100).checked_div(counted).map(|percent| format!(" ({percent}%)"));
    format!("{caught} of {} caught{}", count(counted, "mutant"), percent.unwrap_or_default())
}

fn write_item(f: &mut fmt::Formatter, mark: &str, text: &str) -> fmt::Result {
    writeln!(f, "  {mark:<6}{}", text.trim_end().replace('\n', &format!("\n{INDENT}")))
}

/// The line before and after the change.
fn change(mutant: &Mutant) -> String {
    let line = |text: &str| {
        let line = text.lines().nth(mutant.line as usize - 1).unwrap_or_default();
        SafeText::line(line.trim(), 140)
    };
    format!("- {}\n+ {}", line(&mutant.source.text), line(&mutant.text()))
}

impl Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (counted, tried) = (self.tally(is_counted), self.fates.len());
        writeln!(f, "\n{}: {}", self.reference, share(self.tally(is_caught), counted))?;
        if self.possible == 0 {
            writeln!(f, "{INDENT}Nothing in it could be mutated.")?;
        }
        if tried < self.possible {
            writeln!(
                f,
                "{INDENT}A fixed sample: {tried} of {} were tried. --mutants sets how many.",
                self.possible
            )?;
        }
        if counted < tried {
            writeln!(f, "{INDENT}{} more did not compile, and are not counted.", tried - counted)?;
        }
        for (mutant, fate) in &self.fates {
            let (mark, verdict) = match fate {
                Fate::Caught | Fate::DoesNotCompile => continue,
                Fate::Exposed(proposal) => {
                    ("FAIL", format!("earns full marks, yet {}", proposal.story))
                }
                Fate::Survived { was_searched: true } => {
                    ("?", "is possibly equivalent: no input that was tried exposes it".to_owned())
                }
                Fate::Survived { was_searched: false } => (
                    "?",
                    "is possibly equivalent: there are no declared `inputs` to search".to_owned(),
                ),
            };
            let place = format!("{}:{}", SafeText::line(&mutant.source.path, 200), mutant.line);
            write_item(f, mark, &format!("{place} {verdict}\n{}", change(mutant)))?;
        }
        Ok(())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for finding in &self.findings {
            write_item(f, if finding.is_sound { "ok" } else { "FAIL" }, &finding.text)?;
        }
        self.trials.iter().try_for_each(|trial| trial.fmt(f))?;
        self.write_proposals(f)?;
        let verdict = if self.passed() { "passed" } else { "failed" };
        writeln!(
            f,
            "\nThe audit {verdict}: {}.",
            share(self.tally(is_caught), self.tally(is_counted))
        )
    }
}
