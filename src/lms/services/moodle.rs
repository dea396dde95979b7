//! Moodle: "Download all submissions" in, and the offline grading worksheet and feedback files out.
//! The download holds no times, extensions or teams' members. Those come from the worksheet, given
//! as the roster.

use crate::error::Result;
use crate::intake::FileNode;
use crate::lms::class_folder::ClassFolder;
use crate::lms::download::Download;
use crate::lms::draft::DraftEntry;
use crate::lms::feedback;
use crate::lms::gradebook::{self, ExportInput, FixedColumns, MarksFile, NewSheet, cells};
use crate::lms::matching::IdScheme;
use crate::lms::service::{MarksWriter, Service};
use crate::lms::sheet::Sheet;
use crate::lms::words::is_digits;
use lazy_regex::regex_captures;
use std::collections::BTreeMap;

const NAME: &str = "Moodle";
const DRAFTS: &str =
    "Moodle downloads drafts too. Give its grading worksheet as --roster to have them flagged.";
/// A later date in the sheet would get past this too, and would undo marks given in Moodle unasked.
const SECOND_UPLOAD: &str = "Moodle skips anyone who was graded after this sheet was downloaded, as by an \
    earlier upload. To replace those marks, tick \"Allow updating records that have been modified more \
    recently in Moodle than in the spreadsheet\".";

pub const SERVICE: Service = Service {
    key: "moodle",
    name: NAME,
    download_name: "a Moodle download",
    id_scheme: IdScheme::PerAssignment,
    read,
    writers: &[
        MarksWriter { name: "moodle", help: "The offline grading worksheet", help_order: 3, write },
        MarksWriter {
            name: "moodle-feedback",
            help: "A zip of reports for Upload multiple feedback files",
            help_order: 6,
            write: write_feedback,
        },
    ],
};

/// A folder `Jane Doe_12_assignsubmission_file`. A flat download has files, named that and then `_`
/// and their own name.
struct MoodleItem<'a> {
    node: &'a FileNode,
    student_name: &'a str,
    id: &'a str,
    /// Of submission, such as `file` or `onlinetext`.
    kind: &'a str,
    /// Empty for a folder.
    file_name: &'a str,
}

impl<'a> MoodleItem<'a> {
    fn parse(node: &'a FileNode) -> Option<Self> {
        let (_, student_name, number, kind, file_name) = regex_captures!(
            r"^(.*?)_([0-9]*)_?assignsubmission_([a-z0-9]+)(?:_(.*))?$",
            &node.name
        )?;
        // The default team has no number.
        let id = if number.is_empty() { student_name } else { number };
        Some(Self { node, student_name, id, kind, file_name })
    }

    fn files(&self) -> Vec<FileNode> {
        if !self.file_name.is_empty() {
            vec![self.node.renamed(self.file_name)]
        } else if self.node.is_folder() {
            self.node.children_or_self()
        } else {
            vec![self.node.clone()]
        }
    }
}

fn read(folder: &ClassFolder) -> Result<Option<Download>> {
    let Some(matches) = folder.match_names(MoodleItem::parse) else { return Ok(None) };
    let mut download = Download { notice_without_statuses: Some(DRAFTS), ..Download::default() };
    let mut entries = BTreeMap::new();
    for item in matches.fitting {
        if is_digits(item.id) {
            // Moodle before 4.1 needs the last underscore, and later ones allow it.
            let folder =
                format!("{}_{}_assignsubmission_{}_", item.student_name, item.id, item.kind);
            download.record.folders.entry(item.id.to_owned()).or_insert(folder);
        }
        let entry = entries.entry(item.id).or_insert_with(|| DraftEntry::new(item.id));
        entry.set_name(item.student_name);
        entry.student.attempt =
            Some("the latest, which is all that Moodle's download holds".to_owned());
        for file in item.files() {
            if item.kind == "onlinetext"
                && file.name.ends_with(".html")
                && let Some(html) = file.short_text()
            {
                entry.note_typed_text(&html);
            } else {
                entry.files.nodes.push(file);
            }
        }
    }
    download.entries = entries.into_values().collect();
    download.add_unassigned(matches.rest);
    Ok(Some(download))
}

fn write(
    input: &ExportInput,
    gradebook: Option<Sheet>,
    notices: &mut Vec<String>,
) -> Result<MarksFile> {
    let sheet = match gradebook {
        Some(sheet) => sheet,
        None => new_worksheet(input, notices)?,
    };
    let filled = gradebook::fill(sheet, input, &FixedColumns::default(), notices)?;
    notices.push(SECOND_UPLOAD.to_owned());
    Ok(filled.to_utf8_file(NAME, notices))
}

fn write_feedback(
    input: &ExportInput,
    worksheet: Option<Sheet>,
    notices: &mut Vec<String>,
) -> Result<MarksFile> {
    let file = feedback::zip_of_folders(input, NAME, notices)?;
    notices.push(
        "Upload the marks first: Moodle counts a feedback file as a change of grade.".to_owned(),
    );
    // Only the worksheet shows whether a folder is a team's.
    let is_teams = |(id, folder): (&String, &String)| !folder.contains(&format!("_{id}_assign"));
    if worksheet.is_none() || input.record.folders.iter().any(is_teams) {
        let notice = "warning: if these are teams, check the names that Moodle lists before you \
                      confirm the upload. Some versions take a team's number for a student's.";
        notices.push(notice.to_owned());
    }
    Ok(file)
}

/// The least that Moodle accepts. Its rows go by participant numbers, which only its download has.
fn new_worksheet(input: &ExportInput, notices: &mut Vec<String>) -> Result<Sheet> {
    if !input.is_own_download {
        return Err(gradebook::own_sheet_needed(NAME));
    }
    let mut headings = vec!["Identifier", "Full name", "Grade", "Last modified (grade)"];
    if input.settings.feedback_column.is_some() {
        headings.push("Feedback comments");
    }
    let mut sheet = NewSheet::new(&mut csv::WriterBuilder::new());
    sheet.add_row(&headings)?;
    for result in input.marked() {
        let participant = format!("Participant {}", cells::without_formulas(&result.id));
        let name = cells::optional(result.student.name.as_deref());
        sheet.add_row(&[participant.as_str(), &name, "", "-"])?;
    }
    let notice = "This sheet suits only an English Moodle without teams. Otherwise pass the \
                  grading worksheet as --gradebook.";
    notices.push(notice.to_owned());
    sheet.into_gradebook(input)
}
