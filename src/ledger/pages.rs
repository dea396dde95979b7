//! Keeps the folder's pages in step with its results, drawing only those that would differ.

use super::shard::Shard;
use super::{sources, stored};
use crate::error::Result;
use crate::report::html::{self, ClassPage, PageLinks, PageSource, SubmissionPage};
use crate::report::marks::UnusedMark;
use crate::report::student;
use crate::results::{Results, SubmissionResult};
use crate::{files, parallel, safe_name};
use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::Path;

pub const CLASS_PAGE: &str = "index.html";
pub const SIMILARITY_PAGE: &str = "similarity.html";
const STAFF_FOLDER: &str = "staff";
const STUDENTS_FOLDER: &str = "students";
/// Bounds the memory that drawing takes on a machine with many cores.
const MOST_THREADS: NonZeroUsize = NonZeroUsize::new(8).unwrap();

pub fn write(
    folder: &Path,
    results: &Results,
    unused_marks: &[UnusedMark],
    shard: Option<&Shard>,
) -> Result<()> {
    let threads = parallel::cores().min(MOST_THREADS);
    let names: Vec<String> = results.submissions.iter().map(file_name).collect();
    let pages: Vec<_> =
        results.submissions.iter().zip(PageLinks::of_each(results, &names)).collect();
    parallel::map(&pages, threads, |(): &mut (), (result, links)| {
        write_submission(folder, &results.title, result, links)
    })?;

    write_class_page(folder, results, unused_marks, shard)?;

    remove_other_pages(&folder.join(STAFF_FOLDER), &names)?;
    remove_other_pages(&folder.join(STUDENTS_FOLDER), &names)
}

pub fn write_class_page(
    folder: &Path,
    results: &Results,
    unused_marks: &[UnusedMark],
    shard: Option<&Shard>,
) -> Result<()> {
    let link = |result| format!("{STAFF_FOLDER}/{}", file_name(result));
    let class_page = ClassPage {
        results,
        links: results.submissions.iter().map(link).collect(),
        unused_marks,
        shard: shard.map(Shard::to_string),
        similarity_link: folder.join(SIMILARITY_PAGE).is_file().then_some(SIMILARITY_PAGE),
    };
    files::save(&folder.join(CLASS_PAGE), class_page.render()?)
}

fn file_name(result: &SubmissionResult) -> String {
    format!("{}.html", safe_name::stem(&result.id))
}

fn write_submission(
    folder: &Path,
    title: &str,
    result: &SubmissionResult,
    links: &PageLinks,
) -> Result<()> {
    let name = file_name(result);
    let source = PageSource::new(sources::read(folder, result.graded_sha256())?);
    let staff_page = SubmissionPage::for_staff(title, result, &source, links);
    write_if_changed(&folder.join(STAFF_FOLDER).join(&name), &staff_page)?;
    let view = student::view(result);
    let student_page = SubmissionPage::for_student(title, &view, &source);
    write_if_changed(&folder.join(STUDENTS_FOLDER).join(&name), &student_page)
}

/// Drawn anew, since a mark may have come in since the folder's own copy was.
pub fn student_page(folder: &Path, title: &str, result: &SubmissionResult) -> Result<String> {
    let source = PageSource::new(sources::read(folder, result.graded_sha256())?);
    SubmissionPage::for_student(title, &student::view(result), &source).render()
}

fn write_if_changed(path: &Path, page: &SubmissionPage) -> Result<()> {
    if files::starts_with(path, &format!("{}{}", html::OPENING, page.fingerprint()?)) {
        return Ok(());
    }
    files::save(path, page.render()?)
}

/// Only pages that fairmark wrote, in case the folder also holds someone's own files.
fn remove_other_pages(folder: &Path, wanted: &[String]) -> Result<()> {
    let wanted: HashSet<&str> = wanted.iter().map(String::as_str).collect();
    stored::sweep(folder, |name| {
        !wanted.contains(name) && files::starts_with(&folder.join(name), html::OPENING)
    })
}
