//! Reads the names in Canvas's flat zip, such as `doejane_LATE_1234_98765_Main.java`: the student,
//! whether it was late, the user id and the upload's number.

use crate::intake::FileNode;
use crate::text::SafeText;
use lazy_regex::regex;
use regex::Regex;
use std::collections::{HashMap, HashSet};

/// No user's id is this low, but on the smallest of sites.
const MOST_GROUPS: u64 = 99;
/// A file's own name seldom opens with so large a number, unless it is a date or a student's.
const LEAST_UPLOAD: u64 = 10_000;

#[derive(Clone)]
pub struct CanvasFile {
    pub user: String,
    /// Run together in lower case, and empty where marking is anonymous.
    pub student_name: String,
    pub is_late: bool,
    /// Typed text and links have none.
    pub number: Option<u64>,
    /// Under the name that the student gave it, with any suffix of Canvas's.
    pub file: FileNode,
}

/// `team_1_5501_90011_a.py` is user 5501's for `Team_1`, or user 1's `90011_a.py`.
pub struct NameReadings {
    plain: CanvasFile,
    with_numbered_name: Option<CanvasFile>,
}

impl NameReadings {
    pub fn of(node: &FileNode) -> Option<Self> {
        let anonymous = regex!(
            r"(?x) ^ (?<late>LATE_)? anon_ (?<user>[[:alnum:]]{5}) _
            (?: (?<number>[0-9]{1,18}) _ (?<file>.+) | (?:text|link)\.html ) $"
        );
        let named = regex!(
            r"(?x) ^ (?<name>[^\sA-Z]*?) _ (?<late>LATE_|late_)? (?<user>[0-9]+) _
            (?: (?<number>[0-9]{1,18}) _ (?<file>.+) | (?:text|link)\.html ) $"
        );
        let numbered = regex!(
            r"(?x) ^ (?<name>[^\sA-Z]*?_[0-9]+) _ (?<user>[0-9]+) _
            (?: (?<number>[0-9]{1,18}) _ (?<file>.+) | (?:text|link)\.html ) $"
        );
        let plain = read(anonymous, node).or_else(|| read(named, node))?;
        let longer_name = format!("{}_{}", plain.student_name, plain.user);
        let other = read(numbered, node).filter(|other| other.student_name == longer_name);
        Some(Self { plain, with_numbered_name: other })
    }
}

fn read(pattern: &Regex, node: &FileNode) -> Option<CanvasFile> {
    let parts = pattern.captures(&node.name)?;
    Some(CanvasFile {
        user: parts["user"].to_owned(),
        student_name: parts.name("name").map_or("", |name| name.as_str()).to_owned(),
        is_late: parts.name("late").is_some(),
        number: parts.name("number").and_then(|number| number.as_str().parse().ok()),
        file: node.renamed(parts.name("file").map_or(&node.name, |name| name.as_str())),
    })
}

/// What the whole class shows of its numbers. No two uploads have the same one, and all are of a
/// size, as are the users' ids.
#[derive(Default)]
struct ClassNumbers<'a> {
    /// The middle user id and upload of the files that can be read in only one way.
    typical: Option<[f64; 2]>,
    /// Of the files that can be read in two ways, how many have each second reading's number.
    uses_of_second: HashMap<u64, usize>,
    /// If all were read plainly, the names that each id would have, and the ids that each name would.
    counterparts: HashMap<&'a str, HashSet<&'a str>>,
}

/// The notice is for a class in which no name can be read in only one way.
pub fn choose_readings(all: &[NameReadings]) -> (Vec<CanvasFile>, Option<String>) {
    let mut class = ClassNumbers::default();
    let mut certain = Vec::new();
    for NameReadings { plain, with_numbered_name } in all {
        class.counterparts.entry(&plain.user).or_default().insert(&plain.student_name);
        class.counterparts.entry(&plain.student_name).or_default().insert(&plain.user);
        match with_numbered_name.as_ref().map(|other| other.number) {
            None => certain.extend(plain.magnitudes()),
            Some(Some(number)) => *class.uses_of_second.entry(number).or_default() += 1,
            Some(None) => {}
        }
    }
    certain.sort_by(|a, b| a[1].total_cmp(&b[1]));
    class.typical = certain.get(certain.len() / 2).copied();
    let chosen: Vec<_> = all.iter().map(|own| class.choose(own).clone()).collect();
    let mut unsure = all.iter().zip(&chosen).filter(|(own, _)| own.with_numbered_name.is_some());
    let notice = unsure.next().filter(|_| class.typical.is_none()).map(|(_, file)| {
        format!(
            "warning: these names can be read in two ways. Check that {} has the Canvas id {}.",
            SafeText::line(&file.student_name, 80),
            file.user
        )
    });
    (chosen, notice)
}

impl CanvasFile {
    /// The logarithms of its user id and its upload's number.
    fn magnitudes(&self) -> Option<[f64; 2]> {
        Some([self.user.parse().ok()?, self.number? as f64].map(f64::ln_1p))
    }
}

impl ClassNumbers<'_> {
    fn choose<'r>(&self, readings: &'r NameReadings) -> &'r CanvasFile {
        let NameReadings { plain, with_numbered_name: other } = readings;
        other.as_ref().filter(|other| self.prefers(other, plain)).unwrap_or(plain)
    }

    fn prefers(&self, other: &CanvasFile, plain: &CanvasFile) -> bool {
        // Nobody uploads a file called `text.html`.
        let Some(number) = other.number else { return true };
        if self.uses_of_second[&number] > 1 {
            return false;
        }
        let Some([user, upload]) = self.typical else {
            let is_small = plain.user.parse().is_ok_and(|user: u64| user <= MOST_GROUPS);
            let is_shared = |key: &str| self.counterparts[key].len() > 1;
            return is_shared(&plain.user)
                || (is_small && (number >= LEAST_UPLOAD || is_shared(&plain.student_name)));
        };
        let distance = |file: &CanvasFile| {
            file.magnitudes()
                .map_or(f64::MAX, |own| (own[0] - user).abs() + (own[1] - upload).abs())
        };
        distance(other) < distance(plain)
    }
}
