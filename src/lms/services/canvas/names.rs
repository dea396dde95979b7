//! Reads the names in Canvas's flat zip, such as `doejane_LATE_1234_98765_Main.java`: the student,
//! whether it was late, the user id and the upload's number.

use crate::intake::FileNode;
use lazy_regex::regex;
use regex::Regex;
use std::collections::{HashMap, HashSet};

/// No user's id is this low, but on the smallest of sites.
const MOST_GROUPS: u64 = 999;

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

/// What the whole class shows of its numbers. No two uploads have the same one, and all are of a size.
#[derive(Default)]
struct ClassNumbers<'a> {
    /// The middle one of those that can be read in only one way.
    typical_upload: Option<u64>,
    /// Of the files that can be read in two ways, how many have each second reading's number.
    uses_of_second: HashMap<u64, usize>,
    /// The names that each user id would have if all were read plainly.
    names_by_user: HashMap<&'a str, HashSet<&'a str>>,
}

pub fn choose_readings(all: &[NameReadings]) -> Vec<CanvasFile> {
    let mut class = ClassNumbers::default();
    let mut certain = Vec::new();
    for NameReadings { plain, with_numbered_name } in all {
        class.names_by_user.entry(&plain.user).or_default().insert(&plain.student_name);
        match with_numbered_name {
            None => certain.extend(plain.number),
            Some(CanvasFile { number: Some(number), .. }) => {
                *class.uses_of_second.entry(*number).or_default() += 1
            }
            Some(_) => {}
        }
    }
    certain.sort_unstable();
    class.typical_upload = certain.get(certain.len() / 2).copied();
    let choose = |own: &NameReadings| {
        let other = own.with_numbered_name.as_ref();
        other.filter(|other| class.prefers(other, &own.plain)).unwrap_or(&own.plain).clone()
    };
    all.iter().map(choose).collect()
}

impl ClassNumbers<'_> {
    fn prefers(&self, other: &CanvasFile, plain: &CanvasFile) -> bool {
        // Nobody uploads a file called `text.html`.
        let (Some(first), Some(second)) = (plain.number, other.number) else { return true };
        if self.uses_of_second[&second] > 1 {
            return false;
        }
        let Some(typical) = self.typical_upload else {
            let is_small = plain.user.parse().is_ok_and(|user: u64| user <= MOST_GROUPS);
            return second > first && (is_small || self.names_by_user[&*plain.user].len() > 1);
        };
        let distance = |number: u64| (number as f64 / typical as f64).ln().abs();
        distance(second) < distance(first)
    }
}
