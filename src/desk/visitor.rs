//! Who made a request, and how students are to be named to them.

use super::names::{self, NameCover};
use super::request::{DeskPlace, MarkerOptions};
use super::state::{Desk, hold};
use crate::error::{Error, Result};
use crate::marking::{Marker, MarkingSession, QueueFilter, SubjectKey};
use crate::results::{Results, SubmissionResult};

/// A marker, and what they asked to see of the class.
pub struct Visitor<'a> {
    pub desk: &'a Desk,
    pub marker: Marker,
    pub filter: QueueFilter,
    pub hides_names: bool,
}

impl<'a> Visitor<'a> {
    pub fn new(desk: &'a Desk, options: &MarkerOptions) -> Result<Self> {
        let hides_names = options.hides_names || desk.settings.hides_names;
        Ok(Self { desk, marker: options.marker()?, filter: options.filter()?, hides_names })
    }

    pub fn id(&self, session: &MarkingSession, handle: &str) -> Result<String> {
        hold(&self.desk.handles).id(&session.folder, handle)
    }

    pub fn key(&self, session: &MarkingSession, at: &DeskPlace) -> Result<SubjectKey> {
        let handle =
            at.student.as_ref().ok_or_else(|| Error::usage("open a student's work first"))?;
        Ok(SubjectKey { student: self.id(session, handle)?, problem: at.problem.clone() })
    }

    pub fn label(&self, results: &Results, result: &SubmissionResult) -> String {
        names::label(results, result, self.hides_names)
    }

    pub fn cover(&self, results: &Results, result: &SubmissionResult) -> NameCover {
        NameCover::new(results, result, self.hides_names)
    }
}

pub fn place_of(results: &Results, key: &SubjectKey) -> DeskPlace {
    let student = Some(names::handle(results, &key.student));
    DeskPlace { student, problem: key.problem.clone(), ..DeskPlace::default() }
}
