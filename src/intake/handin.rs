//! One student's place in a class while it is being worked out.

use super::gather::gather;
use super::names::printable;
use super::sheet::Person;
use super::submission::Work;
use super::tree::Node;
use crate::error::Result;
use crate::results::{Flag, Student};
use jiff::Timestamp;

/// Files that have been found and not yet read.
#[derive(Debug, Clone, Default)]
pub struct Parcel {
    pub nodes: Vec<Node>,
    /// What was set aside or renamed in finding them.
    pub repairs: Vec<String>,
    /// Something was handed in that cannot be graded. It stands in for `Missing`.
    pub stand_in: Option<String>,
}

impl Parcel {
    pub fn load(&self) -> Result<Work> {
        Ok(match (gather(&self.nodes)?, &self.stand_in) {
            (Work::Missing, Some(why)) => Work::Refused(why.clone()),
            (Work::Handed(mut submission), _) => {
                submission.repairs.splice(..0, self.repairs.iter().cloned());
                Work::Handed(submission)
            }
            (other, _) => other,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.stand_in.is_none()
    }
}

/// What is known of lateness where there is no time to go by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Untimed {
    /// This kind of download has no times.
    #[default]
    Unknown,
    /// It should have had a time.
    Lost,
    SaidOnTime,
    SaidLate,
}

#[derive(Debug, Clone, Default)]
pub struct Handin {
    pub id: String,
    pub student: Student,
    pub parcel: Parcel,
    pub flags: Vec<Flag>,
    pub untimed: Untimed,
    /// The start of the day, where only the date that the work came in is known.
    pub earliest: Option<Timestamp>,
    /// The student's own deadline.
    pub due: Option<Timestamp>,
    /// Those with a label in common share one submission.
    pub teams: Vec<String>,
}

impl Handin {
    pub fn new(id: &str) -> Self {
        Self { id: printable(id.trim()).replace(['/', '\\'], "_"), ..Self::default() }
    }

    pub fn person(&self) -> Person<'_> {
        Person { id: &self.id, student: &self.student }
    }

    pub fn set_name(&mut self, name: &str) {
        let name = name.trim_matches([' ', ',']);
        if !name.is_empty() {
            self.student.name = Some(printable(name));
        }
    }

    pub fn add_alias(&mut self, key: &str) {
        let key = printable(key.trim());
        if !key.is_empty() && key != self.id && !self.student.other_ids.contains(&key) {
            self.student.other_ids.push(key);
        }
    }
}

pub fn people(handins: &[Handin]) -> Vec<Person<'_>> {
    handins.iter().map(Handin::person).collect()
}
