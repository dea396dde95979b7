//! How the desk refers to students: by a handle in every address, and with no name where those are hidden.

use crate::error::{Context, Error, Result};
use crate::files;
use crate::ledger::{self, LiveFolder};
use crate::report::names::KnownNames;
use crate::results::{Results, Student, SubmissionResult};
use serde_json::Value as Json;
use std::collections::HashMap;

const HANDLE_DIGITS: usize = 12;
const ALIAS_DIGITS: usize = 6;
const COVER: &str = "NAME";
/// Fields of a result that hold the rubric's words, fairmark's own or a marker's name.
const NOT_THE_STUDENTS: [&str; 9] =
    ["id", "title", "guide", "rule", "cause", "status", "date", "author", "authors"];

pub fn handle(results: &Results, id: &str) -> String {
    files::hash_parts([&results.title, id])[..HANDLE_DIGITS].to_owned()
}

pub fn label(results: &Results, result: &SubmissionResult, hides_names: bool) -> String {
    match &result.student.name {
        _ if hides_names => format!("Student {}", &handle(results, &result.id)[..ALIAS_DIGITS]),
        Some(name) => format!("{name} ({})", result.id),
        None => result.id.clone(),
    }
}

/// From handles to ids.
#[derive(Default)]
pub struct HandleBook(HashMap<String, String>);

impl HandleBook {
    pub fn id(&mut self, folder: &LiveFolder, wanted: &str) -> Result<String> {
        let results = folder.results();
        if !self.0.contains_key(wanted) {
            // Older handles stay, for pages that were open when the title changed.
            let ids = results.submissions.iter().map(|result| &result.id);
            self.0.extend(ids.map(|id| (handle(results, id), id.clone())));
        }
        let id = self.0.get(wanted).filter(|id| results.find(id).is_some());
        id.cloned().ok_or_else(|| Error::usage("that student is no longer in the results"))
    }
}

/// Covers a team's names, ids and addresses wherever they stand in its work.
pub struct NameCover(Option<KnownNames>);

impl NameCover {
    pub fn new(results: &Results, result: &SubmissionResult, hides_names: bool) -> Self {
        if !hides_names {
            return Self(None);
        }
        let mut names = KnownNames::default();
        for id in ledger::team(result) {
            let student = results.find(&id).map_or(&result.student, |own| &own.student);
            names.add_other(student.name.as_ref().unwrap_or(&id));
            student.known_as().chain([&id]).for_each(|key| names.add_whole(key));
        }
        Self(Some(names))
    }

    pub fn text(&self, text: &str) -> String {
        match &self.0 {
            Some(names) => KnownNames::replace(&[names], text, |_| COVER.to_owned()),
            None => text.to_owned(),
        }
    }

    pub fn result(&self, result: &SubmissionResult) -> Result<SubmissionResult> {
        if self.0.is_none() {
            return Ok(result.clone());
        }
        let nameless = SubmissionResult { student: Student::default(), ..result.clone() };
        let mut json = serde_json::to_value(nameless).or_fault("cannot hide the names")?;
        self.cover_strings(&mut json);
        serde_json::from_value(json).or_fault("cannot hide the names")
    }

    fn cover_strings(&self, json: &mut Json) {
        match json {
            Json::String(text) => *text = self.text(text),
            Json::Array(parts) => parts.iter_mut().for_each(|part| self.cover_strings(part)),
            Json::Object(fields) => {
                let own =
                    fields.iter_mut().filter(|(key, _)| !NOT_THE_STUDENTS.contains(&key.as_str()));
                own.for_each(|(_, field)| self.cover_strings(field));
            }
            _ => {}
        }
    }
}
