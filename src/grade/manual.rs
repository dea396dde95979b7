//! Gathers what a person needs in order to mark a problem.

use crate::error::Result;
use crate::judge::manual::excerpts;
use crate::judge::mishap;
use crate::language::{Language, Listing};
use crate::results::{Excerpt, ManualItem, ProblemResult};
use crate::rubric::Manual;
use crate::run::{Action, Outcome, Session, Site};
use crate::text::SafeText;
use std::sync::Arc;

const MOST_TESTS: usize = 30;

pub fn prepare(
    session: &mut Session,
    index: usize,
    manual: &Manual,
    sources: &[(Arc<dyn Language>, Listing)],
) -> Result<ProblemResult> {
    let mut excerpts: Vec<_> = sources
        .iter()
        .flat_map(|(language, listing)| excerpts(manual, &**language, listing))
        .collect();
    if let Some(function) = &manual.tests {
        excerpts.extend(own_tests(session, index, function)?);
    }
    let manual = Some(ManualItem { guide: manual.guide.clone(), excerpts });
    Ok(ProblemResult { manual, ..super::problem::unmarked(&session.rubric().problems[index]) })
}

fn own_tests(session: &mut Session, index: usize, function: &str) -> Result<Vec<Excerpt>> {
    let (site, limits) =
        (Site { problem: index, group: 0 }, &session.rubric().problems[index].limits);
    let observation = session.observe(site, &Action::Tests(function).into(), limits)?;
    let Outcome::Tested { tests } = &observation.outcome else {
        let failure = mishap::failure("Running them", &observation.outcome, limits, "");
        let at = session
            .located(site)
            .and_then(|located| located.found.definition.clone())
            .unwrap_or_default();
        return Ok(vec![Excerpt {
            at,
            text: format!("The tests of {function}").into(),
            result: Some(failure.message),
        }]);
    };
    let shown = tests.iter().take(MOST_TESTS).map(|test| Excerpt {
        at: mishap::safe_location(&test.at),
        text: SafeText::block(&test.text, 1500),
        result: Some(SafeText::block(&test.result, 500)),
    });
    Ok(shown.collect())
}
