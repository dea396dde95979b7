//! Keeps the folder's pages in step with its results, drawing only those that would differ.

use super::{alike, names, sources, stored};
use crate::error::{Error, Result};
use crate::files;
use crate::report::html::{self, Audience, ClassPage, Source, SubmissionPage};
use crate::results::{Results, SubmissionResult};
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::thread;

const STAFF: &str = "staff";
const COPIES: [(&str, Audience); 2] = [(STAFF, Audience::Staff), ("students", Audience::Student)];
/// Bounds the memory that drawing takes on a machine with many cores.
const MOST_THREADS: usize = 8;

pub fn write(folder: &Path, results: &Results, notices: &[String]) -> Result<()> {
    write_submissions(folder, results)?;
    let names: Vec<String> = results.submissions.iter().map(file_name).collect();
    let class = ClassPage {
        results,
        links: names.iter().map(|name| format!("{STAFF}/{name}")).collect(),
        shared_failures: alike::shared_failures(results),
        notices,
    };
    files::save(&folder.join("index.html"), class.render()?)?;

    let wanted: HashSet<&str> = names.iter().map(String::as_str).collect();
    for (copies, _) in COPIES {
        let copies = folder.join(copies);
        // Only pages that fairmark wrote, in case the folder also holds someone's own files.
        stored::sweep(&copies, |name| {
            !wanted.contains(name) && starts_with(&copies.join(name), html::OPENING)
        })?;
    }
    Ok(())
}

fn file_name(result: &SubmissionResult) -> String {
    format!("{}.html", names::stem(&result.id))
}

fn write_submissions(folder: &Path, results: &Results) -> Result<()> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let share = results.submissions.len().div_ceil(threads).max(1);
    let write_all = |part: &[SubmissionResult]| {
        part.iter().try_for_each(|result| write_copies(folder, &results.title, result))
    };
    thread::scope(|scope| {
        let parts = results.submissions.chunks(share);
        let workers: Vec<_> = parts.map(|part| scope.spawn(|| write_all(part))).collect();
        workers.into_iter().try_for_each(|worker| {
            worker.join().unwrap_or_else(|_| Err(Error::fault("a page could not be drawn")))
        })
    })
}

fn write_copies(folder: &Path, title: &str, result: &SubmissionResult) -> Result<()> {
    let source = Source::new(sources::read(folder, &result.sha256)?);
    for (copies, audience) in COPIES {
        let page = SubmissionPage::new(title, result, &source, audience)?;
        let path = folder.join(copies).join(file_name(result));
        if !starts_with(&path, &format!("{}{}", html::OPENING, page.fingerprint)) {
            files::save(&path, page.render()?)?;
        }
    }
    Ok(())
}

fn starts_with(path: &Path, opening: &str) -> bool {
    let mut start = vec![0; opening.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == opening.as_bytes()
}
