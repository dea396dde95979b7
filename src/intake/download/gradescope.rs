//! Gradescope's "Export Submissions": a folder for each, and one YAML file that says whose it is.

use super::{Download, Level};
use crate::error::{Error, Result};
use crate::intake::dates;
use crate::intake::handin::{Handin, Untimed};
use crate::intake::limits::MEGABYTE;
use crate::intake::names::{briefly, printable, split_extension};
use crate::intake::origin::Layout;
use crate::intake::tree::Node;
use crate::results::Flag;
use crate::results::FlagKind;
use crate::text;
use std::collections::{BTreeMap, HashMap};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

const METADATA: &str = "submission_metadata.yml";

#[derive(Default)]
struct Record {
    submitters: BTreeMap<usize, Submitter>,
    created: Option<jiff::Timestamp>,
    earlier_attempts: usize,
}

#[derive(Default)]
struct Submitter {
    name: String,
    sid: String,
    email: String,
}

pub(super) fn read(level: &Level) -> Result<Option<Download>> {
    let Some(metadata) = level.nodes.iter().find(|node| node.name == METADATA) else {
        return Ok(None);
    };
    let yaml = metadata.read(512 * MEGABYTE).map_err(|stop| stop.of(METADATA).into_error())?;
    let yaml = String::from_utf8(yaml).unwrap_or_else(|other| text::decode(other.as_bytes()).text);
    let records = parse(yaml.trim_start_matches('\u{feff}'));
    let mut records =
        records.map_err(|cause| Error::usage(format!("{METADATA} is damaged: {cause}")))?;
    let mut download = Download::new(Layout::Gradescope);
    let mut files = HashMap::<_, Vec<_>>::new();
    for node in level.nodes.iter().filter(|node| node.name != METADATA) {
        let stem = split_extension(&node.name).0;
        let key = [&node.name, stem].into_iter().find(|key| records.contains_key(*key));
        match key.or((node.is_folder() && stem.starts_with("submission_")).then_some(stem)) {
            Some(key) => {
                records.entry(key.to_owned()).or_default();
                files.entry(key).or_default().push(node.clone());
            }
            None => download.disown([node]),
        }
    }
    let mut latest_first: Vec<_> = records.iter().collect();
    latest_first.sort_by_key(|(key, record)| std::cmp::Reverse((record.created, key.len(), *key)));
    let mut places = HashMap::new();
    for (key, record) in latest_first {
        add(
            &mut download,
            &mut places,
            key,
            record,
            files.remove(key.as_str()).unwrap_or_default(),
        );
    }
    Ok(Some(download))
}

/// Gives a submission to those of its submitters who have no later one.
fn add(
    download: &mut Download,
    places: &mut HashMap<String, usize>,
    key: &str,
    record: &Record,
    files: Vec<Node>,
) {
    let mut members: Vec<_> =
        record.submitters.values().map(|submitter| member(submitter, key)).collect();
    if members.is_empty() {
        members.push(Handin::new(key));
        members[0]
            .flags
            .push(Flag::new(FlagKind::Submitter, "Gradescope names nobody for this submission"));
    }
    members.sort_by(|a, b| a.id.cmp(&b.id));
    let mut files = Some(files);
    for mut handin in members {
        if let Some(&place) = places.get(&handin.id) {
            download.handins[place]
                .parcel
                .repairs
                .push(format!("left out the earlier {}", briefly(&[key])));
            continue;
        }
        let number = record.earlier_attempts + 1;
        handin.student.attempt = Some(format!("attempt {number} of {number}, {}", printable(key)));
        (handin.student.submitted_at, handin.untimed) = (record.created, Untimed::Lost);
        handin.teams.push(key.to_owned());
        if let Some(files) = files.take() {
            let absent =
                format!("{METADATA} lists {}, which is not in the download", printable(key));
            handin.parcel.stand_in = files.is_empty().then_some(absent);
            handin.parcel.nodes = files;
        }
        places.insert(handin.id.clone(), download.add(handin));
    }
}

/// The address is the id: unlike the folder's number it survives a resubmission.
fn member(submitter: &Submitter, key: &str) -> Handin {
    let Submitter { name, sid, email } = submitter;
    let id = [email, sid, name].into_iter().find(|id| !id.trim().is_empty());
    let mut handin = Handin::new(id.map_or(key, String::as_str));
    handin.set_name(name);
    handin.add_alias(sid);
    handin.student.email = (!email.is_empty()).then(|| printable(email));
    handin
}

/// Where the parser is within a mapping or a list.
#[derive(Default)]
struct Frame {
    is_mapping: bool,
    /// How many keys, values or items have gone by.
    seen: usize,
    key: String,
}

/// Reads event by event, since the file holds every autograder report of every attempt.
fn parse(yaml: &str) -> Result<BTreeMap<String, Record>, ScanError> {
    let (mut records, mut anchors) = (BTreeMap::new(), HashMap::new());
    let (mut parser, mut stack) = (Parser::new_from_str(yaml), Vec::<Frame>::new());
    loop {
        let value = match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(records),
            event @ (Event::MappingStart(..) | Event::SequenceStart(..)) => {
                stack.push(Frame {
                    is_mapping: matches!(event, Event::MappingStart(..)),
                    ..Frame::default()
                });
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => stack.pop().and(None),
            Event::Scalar(text, TScalarStyle::Plain, ..) if text == "~" || text == "null" => None,
            Event::Scalar(text, _, anchor, _) => {
                anchors.extend((anchor > 0).then(|| (anchor, text.clone())));
                Some(text)
            }
            Event::Alias(anchor) => anchors.get(&anchor).cloned(),
            _ => continue,
        };
        match stack.last_mut() {
            Some(frame) if frame.is_mapping && frame.seen % 2 == 0 => {
                frame.key = value.unwrap_or_default().trim_start_matches(':').to_owned();
            }
            _ => store(&mut records, &stack, value.unwrap_or_default()),
        }
        if let Some(frame) = stack.last_mut() {
            frame.seen += 1;
        }
    }
}

fn store(records: &mut BTreeMap<String, Record>, stack: &[Frame], value: String) {
    let [top, field, inner @ ..] = stack else { return };
    let record = records.entry(top.key.clone()).or_default();
    match (field.key.as_str(), inner) {
        ("created_at", []) => record.created = dates::instant(&value),
        ("history", [_]) => record.earlier_attempts += 1,
        ("submitters", [list, detail]) => {
            let submitter = record.submitters.entry(list.seen).or_default();
            match detail.key.as_str() {
                "name" => submitter.name = value,
                "sid" => submitter.sid = value,
                "email" => submitter.email = value,
                _ => {}
            }
        }
        _ => {}
    }
}
