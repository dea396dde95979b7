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

    /// The problem's target or an earlier group's, if one names the same code as this.
    pub fn same_target(&self, target: &Target) -> Option<&Target> {
        if self.target.names_same_code(target) {
            return Some(self.target);
        }
        let mut earlier = self.groups.iter().map(|group| &group.target);
        earlier.find(|other| other.names_same_code(target))
    }
}
