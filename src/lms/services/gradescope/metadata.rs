//! Reads Gradescope's two records of who handed in what, and when: the YAML file in an export, and
//! the JSON file that an autograder is given.

use crate::error::{Context, Result};
use crate::lms::dates;
use crate::text;
use jiff::Timestamp;
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

/// What an autograder's `submission_metadata.json` says of time. The clock would not do, since
/// submissions are run again.
#[derive(Deserialize)]
pub struct AutograderMetadata {
    pub created_at: Timestamp,
    assignment: Option<AssignmentDates>,
    users: Option<Vec<AutograderUser>>,
}

#[derive(Deserialize)]
struct AutograderUser {
    /// As they are for this student.
    assignment: Option<AssignmentDates>,
}

#[derive(Deserialize)]
struct AssignmentDates {
    due_date: Option<Timestamp>,
}

impl AutograderMetadata {
    pub fn read(path: &Path) -> Result<Self> {
        let doing = format!("cannot read the time of submission from {}", path.display());
        let json = text::decode(&std::fs::read(path).or_usage(&doing)?).text;
        serde_json::from_str(&json).or_usage(&doing)
    }

    /// The latest deadline among the submitters, if that is later than everyone else's.
    pub fn extension(&self) -> Option<Timestamp> {
        let due = |dates: &Option<AssignmentDates>| dates.as_ref()?.due_date;
        let own = self.users.iter().flatten().filter_map(|user| due(&user.assignment)).max();
        own.filter(|_| own > due(&self.assignment))
    }
}

#[derive(Default)]
pub struct ExportedSubmission {
    /// By their place in the list.
    pub submitters: BTreeMap<usize, ExportedSubmitter>,
    pub created: Option<Timestamp>,
    pub earlier_attempts: usize,
}

/// What is not given is empty.
#[derive(Default)]
pub struct ExportedSubmitter {
    pub name: String,
    pub sid: String,
    pub email: String,
}

/// Reads an export's YAML into submissions, by the name of their folder. It goes event by event and
/// builds no tree, since the file holds every autograder report of every attempt.
pub fn parse_export(yaml: &str) -> Result<BTreeMap<String, ExportedSubmission>, ScanError> {
    let mut parser = Parser::new_from_str(yaml);
    let mut reader = ExportReader::default();
    let mut anchors = HashMap::new();
    loop {
        let (event, _) = parser.next_token()?;
        match event {
            Event::StreamEnd => return Ok(reader.submissions),
            Event::MappingStart(..) => {
                reader.open.push(YamlCollection { is_mapping: true, ..YamlCollection::default() });
            }
            Event::SequenceStart(..) => reader.open.push(YamlCollection::default()),
            // A collection that has ended is one item of the collection round it.
            Event::MappingEnd | Event::SequenceEnd => {
                reader.open.pop();
                reader.take_item(String::new());
            }
            Event::Scalar(text, TScalarStyle::Plain, ..) if text == "~" || text == "null" => {
                reader.take_item(String::new());
            }
            Event::Scalar(text, _, anchor, _) => {
                if anchor > 0 {
                    anchors.insert(anchor, text.clone());
                }
                reader.take_item(text);
            }
            // Ruby writes a time that occurs twice as an alias of the first.
            Event::Alias(anchor) => {
                reader.take_item(anchors.get(&anchor).cloned().unwrap_or_default());
            }
            _ => {}
        }
    }
}

/// Where the parser is within a mapping or a list.
#[derive(Default)]
struct YamlCollection {
    is_mapping: bool,
    /// A mapping's keys and values both count.
    items_seen: usize,
    latest_key: String,
}

#[derive(Default)]
struct ExportReader {
    submissions: BTreeMap<String, ExportedSubmission>,
    /// From the outside in.
    open: Vec<YamlCollection>,
}

impl ExportReader {
    fn take_item(&mut self, text: String) {
        let Some(innermost) = self.open.last_mut() else { return };
        let is_key = innermost.is_mapping && innermost.items_seen % 2 == 0;
        innermost.items_seen += 1;
        if is_key {
            // The keys are Ruby's symbols, such as `:email`.
            innermost.latest_key = text.trim_start_matches(':').to_owned();
        } else {
            self.store_value(text);
        }
    }

    /// The depth is checked as well as the key, since `history` repeats every field.
    fn store_value(&mut self, value: String) {
        let [top, fields, inner @ ..] = &self.open[..] else { return };
        let submission = self.submissions.entry(top.latest_key.clone()).or_default();
        let field = fields.latest_key.as_str();
        match inner {
            [] if field == "created_at" => submission.created = dates::instant(&value),
            [_attempts] if field == "history" => submission.earlier_attempts += 1,
            [list, details] if field == "submitters" => {
                let submitter = submission.submitters.entry(list.items_seen).or_default();
                match details.latest_key.as_str() {
                    "name" => submitter.name = value,
                    "sid" => submitter.sid = value,
                    "email" => submitter.email = value,
                    _ => {}
                }
            }
            _ => {}
        }
    }
}
