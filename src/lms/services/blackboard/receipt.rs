//! The text file that Blackboard writes for each attempt. Its labels may be translated, so it is
//! read by its shape wherever that is possible.

use lazy_regex::{regex, regex_captures};

/// Empty for an attempt whose receipt is not in the download.
#[derive(Default)]
pub struct AttemptReceipt(pub String);

pub struct ReceiptSubmitter<'a> {
    pub name: &'a str,
    pub user: &'a str,
}

pub struct ReceiptFile<'a> {
    /// What the student called it.
    pub original_name: &'a str,
    /// Its name in the download.
    pub stored_name: &'a str,
}

impl AttemptReceipt {
    /// From the first line, which is such as `Name: Jane Doe (jdoe)`.
    pub fn submitter(&self) -> Option<ReceiptSubmitter<'_>> {
        let (_, name, user) = regex_captures!(r"^[^:\n]*:\s*(.*?)\s*\(([^()\n]+)\)", &self.0)?;
        Some(ReceiptSubmitter { name, user })
    }

    /// Each file has two indented lines.
    pub fn files(&self) -> Vec<ReceiptFile<'_>> {
        // The student's own comments come earlier, and could imitate the list.
        let list = self.0.rsplit_once("\nFiles:").map_or(self.0.as_str(), |(_, list)| list);
        let mut files = Vec::new();
        for lines in regex!(r"(?m)^\t[^:\n]+: *(.+)\n\t[^:\n]+: *(.+)$").captures_iter(list) {
            let (_, [original, stored]) = lines.extract();
            files.push(ReceiptFile { original_name: original.trim(), stored_name: stored.trim() });
        }
        files
    }

    /// What the student typed as a submission and as a comment.
    pub fn typed_texts(&self) -> Vec<&str> {
        let boxes =
            regex_captures!(r"(?s)\nSubmission Field:\n(.*?)\nComments:\n(.*?)\nFiles:", &self.0);
        let Some((_, submission, comments)) = boxes else { return Vec::new() };
        [submission, comments].into_iter().filter(|text| !means_empty(text)).collect()
    }
}

/// Blackboard writes such as "There are no student comments for this assignment."
fn means_empty(text: &str) -> bool {
    text.trim().starts_with("There ") && text.contains(" no student ")
}
