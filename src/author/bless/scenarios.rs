//! Takes every scenario of a rubric through the references of its language.
//!
//! A declaration that throws can end its case, and is compiled another way once it says so. Such
//! scenarios wait for a further round, with a fresh build.

use super::drafts::CaseDrafts;
use super::references::{self, ReferenceRunner};
use super::report::BlessFindings;
use super::scenario_case::{LineRemark, ScenarioTrial, ScenarioUpdate};
use super::whole_files::CasePlace;
use crate::error::Result;
use crate::rubric::{Case, Group, GroupKind, Marking, Rubric, ScenarioFile, Step};
use crate::sandbox::Confinement;
use std::sync::Arc;

/// Each finds at least one more declaration that throws, in every case that waits.
const MOST_ROUNDS: usize = 20;
const STATES_NOTHING: &str = "no step of the file gives or prints anything that could be judged. Add one that asks for a result";

/// Where a scenario stands in a rubric.
#[derive(Clone, Copy)]
struct ScenarioAddress {
    problem: usize,
    group: usize,
    file: usize,
    case: usize,
}

impl ScenarioAddress {
    fn all_in(rubric: &Rubric) -> Vec<Self> {
        let mut all = Vec::new();
        for (problem, own) in rubric.problems.iter().enumerate() {
            for (group, own) in own.groups().iter().enumerate() {
                for (file, own) in own.scenario_files().iter().enumerate() {
                    all.extend((0..own.cases.len()).map(|case| Self {
                        problem,
                        group,
                        file,
                        case,
                    }));
                }
            }
        }
        all
    }

    fn find(self, rubric: &Rubric) -> (&Group, &ScenarioFile, &Case) {
        let group = &rubric.problems[self.problem].groups()[self.group];
        let file = &group.scenario_files()[self.file];
        (group, file, &file.cases[self.case])
    }

    fn replace(self, rubric: &mut Rubric, step: Step) {
        if let Marking::Automatic(automatic) = &mut rubric.problems[self.problem].marking
            && let GroupKind::Scenarios(files) = &mut automatic.groups[self.group].kind
        {
            Arc::make_mut(&mut files[self.file].cases[self.case]).steps = vec![step];
        }
    }
}

/// `references` are running `rubric`.
pub fn add_all(
    rubric: &Rubric,
    mut references: Vec<ReferenceRunner>,
    confinement: Option<Confinement>,
    drafts: &mut CaseDrafts,
    findings: &mut BlessFindings,
) -> Result<()> {
    let all = ScenarioAddress::all_in(rubric);
    findings.cases += all.len();
    let (mut latest, mut waiting) = (rubric.clone(), all.clone());
    for round in 1..=MOST_ROUNDS {
        for address in std::mem::take(&mut waiting) {
            if findings.has_enough_refusals() {
                return Ok(());
            }
            let (group, file, case) = address.find(rubric);
            let at = |remark: LineRemark| located(rubric, file, &remark);
            let remark = |text: String| LineRemark { line: first_line(case), text };
            match decide(&latest, address, &mut references)? {
                None if address.case > 0 => {}
                None => findings.notes.push(at(remark(format!(
                    "no reference is in {}, so the file was not tried",
                    file.language
                )))),
                Some(ScenarioUpdate::Settled(new, remarks)) => {
                    findings.notes.extend(remarks.into_iter().map(at));
                    let place = CasePlace { group, file: &file.source, index: address.case };
                    if let Err(why) = drafts.restate_scenario(place, &case.steps[0], &new) {
                        findings.refusals.push(at(remark(why)));
                    }
                    address.replace(&mut latest, *new);
                }
                Some(ScenarioUpdate::Rebuild(_)) if round == MOST_ROUNDS => {
                    findings.refusals.push(at(remark("write its `throws` lines by hand".into())));
                }
                Some(ScenarioUpdate::Rebuild(new)) => {
                    address.replace(&mut latest, *new);
                    waiting.push(address);
                }
                Some(ScenarioUpdate::Refused(remark)) => findings.refusals.push(at(remark)),
                Some(ScenarioUpdate::Tripped(remark)) => findings.add_mistake(at(remark)),
            }
        }
        if waiting.is_empty() {
            break;
        }
        references = references::start(&latest, confinement)?;
    }
    for address in all.into_iter().filter(|address| address.case == 0) {
        let (_, file, case) = address.find(&latest);
        let mut steps = file.cases.iter().flat_map(|case| &case.steps);
        if findings.refusals.is_empty() && !steps.any(|it| it.expected.states_scenario_results()) {
            let remark = LineRemark { line: first_line(case), text: STATES_NOTHING.to_owned() };
            findings.add_mistake(located(rubric, file, &remark));
        }
    }
    Ok(())
}

/// `None` if no reference is in the scenario's language.
fn decide(
    rubric: &Rubric,
    address: ScenarioAddress,
    references: &mut [ReferenceRunner],
) -> Result<Option<ScenarioUpdate>> {
    let (group, file, case) = address.find(rubric);
    let Some(language) = rubric.languages.iter().find(|own| own.name == file.language) else {
        return Ok(None);
    };
    let mut own = Vec::new();
    for (reference, solution) in references.iter_mut().zip(&rubric.reference) {
        let found = reference.runner.code().code_of(&group.target).map(|it| &it.language.name);
        // One whose code was not found fails here, and says why.
        if solution.language.as_ref().or(found).is_none_or(|name| *name == file.language) {
            own.push(reference);
        }
    }
    if own.is_empty() {
        return Ok(None);
    }
    ScenarioTrial { references: own, group, language, case }.decide().map(Some)
}

fn first_line(case: &Case) -> u32 {
    let mut stated = case.steps.iter().flat_map(|step| &step.expected.stated);
    stated.next().map_or(1, |first| first.line)
}

fn located(rubric: &Rubric, file: &ScenarioFile, remark: &LineRemark) -> String {
    format!("{}:{}: {}", rubric.shown_path(&file.source), remark.line, remark.text)
}
