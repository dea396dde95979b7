//! A record as TOML. A plain score is still written in format 1, which every release reads.

use super::definition::ItemDefinition;
use super::mark::{AdjustmentMark, CommentMark, ItemMark, Mark, MarkContent, MendMark, ScoreMark};
use super::record::MarkRecord;
use crate::error::{Context, Error, Result};
use crate::ledger::stored::FormatField;
use crate::points::{PointChange, Points};
use crate::results::{EarlierScore, FlagKind};
use crate::{files, text};
use serde::{Deserialize, Serialize};
use std::path::Path;

const PLAIN_FORMAT: u32 = 1;
const FORMAT: u32 = 2;

/// A mark has a `reason`, which makes it a score, or one of the four tables at the end.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MarkTable {
    format: u32,
    student: String,
    problem: Option<String>,
    points: Option<Points>,
    max: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    includes: Option<PointChange>,
    reason: Option<String>,
    author: String,
    date: jiff::Timestamp,
    #[serde(default)]
    flags: Vec<FlagKind>,
    submission_sha256: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    mended_sha256: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<EarlierScore>,
    #[serde(skip_serializing_if = "Option::is_none")]
    item: Option<ItemMark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<CommentMark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    adjustment: Option<AdjustmentMark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mend: Option<MendMark>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct DefinitionTable {
    format: u32,
    definition: ItemDefinition,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RecordTable {
    OnWork(Box<MarkTable>),
    Definition(DefinitionTable),
}

impl MarkRecord {
    pub(super) fn to_toml(&self) -> Result<String> {
        toml::to_string(&self.table()).or_fault("cannot write a mark")
    }

    /// `history.json` keeps these, so what goes into one must never change.
    pub fn hash(&self) -> String {
        files::hash(serde_json::json!(self.table()).to_string())
    }

    fn table(&self) -> RecordTable {
        match self.clone() {
            Self::OnWork(mark) => RecordTable::OnWork(Box::new(mark.into())),
            Self::Definition(definition) => {
                RecordTable::Definition(DefinitionTable { format: FORMAT, definition })
            }
        }
    }

    pub(super) fn from_file(path: &Path, bytes: &[u8]) -> Result<Self> {
        let shown = path.display();
        let doing = format!("cannot read the mark in {shown}");
        // People edit marks and git checks them out, so they come in any encoding and line ends.
        let text = text::decode(bytes).text;
        let table: toml::Table = match text.parse() {
            Ok(table) => table,
            Err(_) if text.lines().any(|line| line.starts_with("<<<<<<<")) => {
                return Err(Error::usage(format_args!(
                    "{shown} has a git conflict: two people marked the same work. Keep one"
                )));
            }
            Err(cause) => return Err(cause).or_usage(doing),
        };
        let is_definition = table.contains_key("definition");
        if let Ok(format) = table.try_into::<FormatField>() {
            format.refuse_if_later(path, FORMAT)?;
        }
        // From the text again, so that an error has its line.
        if is_definition {
            let table: DefinitionTable = toml::from_str(&text).or_usage(doing)?;
            return Ok(Self::Definition(table.definition));
        }
        let table: MarkTable = toml::from_str(&text).or_usage(doing)?;
        table.try_into().map(Self::OnWork).map_err(|why| Error::usage(format!("{shown} {why}")))
    }
}

impl From<Mark> for MarkTable {
    fn from(mark: Mark) -> Self {
        let mut table = Self {
            format: FORMAT,
            student: mark.student,
            problem: mark.problem,
            max: mark.max,
            author: mark.author,
            date: mark.date,
            flags: mark.flags,
            submission_sha256: mark.submission_sha256,
            mended_sha256: mark.mended_sha256,
            ..Self::default()
        };
        match mark.content {
            MarkContent::Score(ScoreMark { points, reason, includes, earlier }) => {
                table.includes = Some(includes).filter(|sum| *sum != PointChange::default());
                if table.includes.is_none() && earlier.is_empty() && table.mended_sha256.is_none() {
                    table.format = PLAIN_FORMAT;
                }
                (table.points, table.reason, table.earlier) = (points, Some(reason), earlier);
            }
            MarkContent::Item(item) => table.item = Some(item),
            MarkContent::Comment(comment) => table.comment = Some(comment),
            MarkContent::Adjustment(adjustment) => table.adjustment = Some(adjustment),
            MarkContent::Mend(mend) => table.mend = Some(mend),
        }
        table
    }
}

impl TryFrom<MarkTable> for Mark {
    /// Reads on from the file's name.
    type Error = &'static str;

    fn try_from(table: MarkTable) -> Result<Self, Self::Error> {
        let MarkTable { points, earlier, includes, .. } = table;
        if table.reason.is_none() && (points.is_some() || includes.is_some()) {
            return Err("gives points but no `reason`");
        }
        let includes = includes.unwrap_or_default();
        let contents = [
            table
                .reason
                .map(|reason| MarkContent::Score(ScoreMark { points, reason, includes, earlier })),
            table.item.map(MarkContent::Item),
            table.comment.map(MarkContent::Comment),
            table.adjustment.map(MarkContent::Adjustment),
            table.mend.map(MarkContent::Mend),
        ];
        let mut contents = contents.into_iter().flatten();
        let (Some(content), None) = (contents.next(), contents.next()) else {
            return Err(
                "must have just one of `reason`, [item], [comment], [adjustment] and [mend]",
            );
        };
        match (&content, &table.problem) {
            (MarkContent::Score(_), None) if points.is_some() => {
                return Err("gives points but names no `problem`");
            }
            (MarkContent::Item(_), None) => return Err("gives an item but names no `problem`"),
            (MarkContent::Adjustment(_) | MarkContent::Mend(_), Some(_)) => {
                return Err("is for the whole submission, and so cannot name a `problem`");
            }
            _ => {}
        }
        Ok(Self {
            student: table.student,
            problem: table.problem,
            content,
            max: table.max,
            author: table.author,
            date: table.date,
            flags: table.flags,
            submission_sha256: table.submission_sha256,
            mended_sha256: table.mended_sha256,
        })
    }
}
