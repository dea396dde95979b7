//! Fills in what each case expects from what the references do.
//!
//! Every change is drafted in memory before any is saved, so one case that the references cannot
//! answer leaves all the files as they were.

mod case_keys;
mod drafts;
mod expectation;
mod outputs;
mod references;
mod report;
mod scenario_case;
mod scenario_layout;
mod scenario_step;
mod scenarios;
mod suites;
mod toml_layout;
mod whole_files;

pub use case_keys::case_as_line;
pub use report::{BlessMode, BlessReport};

use crate::error::{Error, Result};
use crate::rubric::{ExitCode, Group, Problem, Rubric};
use crate::sandbox::Confinement;
use drafts::CaseDrafts;
use expectation::CaseUpdate;
use references::ReferenceRunner;
use report::BlessFindings;

const EXPECTS_NOTHING: &str =
    "the reference prints nothing and writes no file, so a program that does nothing passes";

/// The rubric is one from [`Rubric::load_for_blessing`], whose cases may lack their answers.
pub fn bless(
    rubric: &Rubric,
    mode: BlessMode,
    confinement: Option<Confinement>,
) -> Result<BlessReport> {
    let to_run = expectation::rubric_to_run(rubric);
    let mut blessing = BlessRun {
        references: references::start(&to_run, confinement)?,
        drafts: CaseDrafts::new(rubric),
        findings: BlessFindings::default(),
    };
    for (problem, watched_problem) in rubric.problems.iter().zip(&to_run.problems) {
        for (group, watched) in problem.groups().iter().zip(watched_problem.groups()) {
            if group.suite().is_some() {
                let BlessRun { references, drafts, findings } = &mut blessing;
                suites::add(references[0].runner.engine(), (problem, group), drafts, findings)?;
            } else if group.scenario_files().is_empty() {
                blessing.add_group(problem, group, watched)?;
            }
        }
    }
    let BlessRun { references, mut drafts, mut findings } = blessing;
    scenarios::add_all(&to_run, references, confinement, &mut drafts, &mut findings)?;
    findings.refusals.extend(drafts.oversized(rubric));
    if findings.has_mistake {
        return Err(Error::rubric(findings.refusals_in_words()));
    }

    // The diff reads the files, so it comes before they are saved.
    let diff = drafts.diff(rubric);
    if mode == BlessMode::Write && findings.refusals.is_empty() {
        drafts.save()?;
    }
    Ok(BlessReport { mode, diff, changed: drafts.changed_cases, findings })
}

/// An error with the file and line of each step that a reference cannot take, as `bless` gives it.
pub fn refuse_mistaken_scenarios(rubric: &Rubric, confinement: Option<Confinement>) -> Result<()> {
    let references = references::start(rubric, confinement)?;
    let (mut drafts, mut findings) = (CaseDrafts::new(rubric), BlessFindings::default());
    scenarios::add_all(rubric, references, confinement, &mut drafts, &mut findings)?;
    if findings.has_mistake { Err(Error::rubric(findings.refusals.join("\n"))) } else { Ok(()) }
}

/// A run of `bless` that is under way.
struct BlessRun {
    references: Vec<ReferenceRunner>,
    drafts: CaseDrafts,
    findings: BlessFindings,
}

impl BlessRun {
    /// `watched` is the same group, as [`expectation::rubric_to_run`] has it. Its cases are
    /// the ones to run, while `group` shows what the files state.
    fn add_group(&mut self, problem: &Problem, group: &Group, watched: &Group) -> Result<()> {
        for (index, case) in watched.cases().iter().enumerate() {
            if self.findings.has_enough_refusals() {
                break;
            }
            // A repeated call has been counted in the group that lists it.
            if group.source().is_some() {
                self.findings.cases += 1;
            }
            let name = case.name.clone().unwrap_or_else(|| (index + 1).to_string());
            let place = format!("{}/{}, case {name}", problem.id, group.id);
            let mut note = None;
            let drafted = match expectation::decide(&mut self.references, watched, case)? {
                CaseUpdate::Keep => {
                    // The look costs a run, and one case shows what its group leaves out.
                    if index == 0 {
                        note = expectation::unjudged(&mut self.references, watched, case)?;
                    }
                    self.drafts.keep(group, index)
                }
                CaseUpdate::KeepWithout(why) => {
                    note = Some(format!("what is printed and written is not judged: {why}"));
                    self.drafts.keep(group, index)
                }
                CaseUpdate::Replace(new) => {
                    let ends_well = new.expected.exit_code() == Some(ExitCode::Unstated);
                    if ends_well && outputs::expects_nothing(&new, false) {
                        note = Some(EXPECTS_NOTHING.to_owned());
                    }
                    self.drafts.replace(group, index, &new)
                }
                CaseUpdate::RefuseCase(why) => Err(why),
                CaseUpdate::RefuseGroup(why) => {
                    self.findings.refusals.push(format!("{place}: {why}"));
                    break;
                }
            };
            self.findings.notes.extend(note.map(|note| format!("{place}: {note}")));
            self.findings.refusals.extend(drafted.err().map(|why| format!("{place}: {why}")));
        }
        Ok(())
    }
}
