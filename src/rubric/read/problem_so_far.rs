//! What a group may inherit or refer to. It sees only the groups before it, so groups can be run in
//! the order in which they are written and can never depend on each other in a circle.

use crate::limits::Limits;
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::model::group::Group;
use crate::rubric::model::problem::DeclaredInputs;
use crate::rubric::model::target::Target;
use crate::rubric::spanned::Spanned;

pub struct ProblemSoFar<'a> {
    pub id: &'a str,
    pub target: &'a Target,
    pub limits: Limits,
    pub inputs: &'a DeclaredInputs,
    pub groups: &'a [Group],
}

impl ProblemSoFar<'_> {
    pub fn position_of_group(&self, id: &Spanned<String>) -> SpannedResult<usize> {
        let ids: Vec<&str> = self.groups.iter().map(|group| group.id.as_str()).collect();
        match ids.iter().position(|earlier| earlier == id.value()) {
            Some(position) => Ok(position),
            None => Err(id.error(RubricError::unknown("earlier group", id, &ids))),
        }
    }

    /// The problem's target or an earlier group's, if one names the same code as this. Scenarios are
    /// compiled into what is run, so hidden ones, which are `secret`, share only with each other.
    pub fn same_target(&self, target: &Target, is_secret: bool) -> Option<&Target> {
        if !is_secret && self.target.names_same_code(target) {
            return Some(self.target);
        }
        let has_secrets = |group: &Group| group.hidden && !group.scenario_files().is_empty();
        let earlier = self.groups.iter().filter(|group| has_secrets(group) == is_secret);
        let earlier = earlier.filter(|own| own.suite().is_none() && own.student_tests().is_none());
        earlier.map(|group| &group.target).find(|other| other.names_same_code(target))
    }
}
