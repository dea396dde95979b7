//! Records the tests of a suite that the reference passes.

use super::drafts::CaseDrafts;
use super::report::BlessFindings;
use crate::error::Result;
use crate::groups::reference_tests;
use crate::observation::TestHeading;
use crate::rubric::{Group, Problem, test_record};
use crate::run::Engine;
use crate::text::count;
use std::sync::Arc;

pub fn add(
    engine: &Arc<Engine>,
    (problem, group): (&Problem, &Group),
    drafts: &mut CaseDrafts,
    findings: &mut BlessFindings,
) -> Result<()> {
    let Some(suite) = group.suite() else { return Ok(()) };
    let place = format!("{}/{}", problem.id, group.id);
    let tests = reference_tests(engine, group, suite)?;
    let cases = match suite.cases_for(&tests.passed) {
        Ok(cases) => cases,
        Err(why) => {
            findings.add_mistake(format!("{place}: {why}"));
            return Ok(());
        }
    };
    findings.cases += cases.len();
    let failed: Vec<TestHeading> = tests.failed.iter().map(|(test, _)| test.clone()).collect();
    let chosen = suite.chosen(&failed);
    for (_, why) in tests.failed.iter().filter(|(test, _)| chosen.contains(&test)) {
        let why = why.lines().next().unwrap_or_default().trim_end_matches('.');
        findings.notes.push(format!("{place}: not counted, since on the reference {why}"));
    }
    let weightless = cases.iter().filter(|case| case.weight() == 0).count();
    if weightless > 0 {
        let tests = count(weightless, "test");
        findings.notes.push(format!("{place}: no points go to {tests} with no weight"));
    }
    let text = test_record::text_of(suite.fingerprint(), &tests.passed)?;
    drafts.replace_record(&suite.record, text, cases.len());
    Ok(())
}
