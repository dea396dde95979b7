//! A copy of one plan's files, under names that a compiler accepts.

use crate::error::Result;
use crate::file_name::FileName;
use crate::files;
use crate::language::plan::Plan;
use crate::language::source::Source;
use crate::language::toolchain::{BuildRequest, BuildResult, Built, Entry};
use crate::limits::Limits;
use crate::sandbox::{Feed, Finished, Launch, Sandbox};
use std::path::PathBuf;

const LONGEST_NAME: usize = 50;

pub struct Workspace {
    pub folder: PathBuf,
    /// The plan's sources and then its helpers.
    pub files: Vec<Copied>,
    limits: Limits,
}

pub struct Copied {
    pub source: Source,
    /// Where the copy goes, relative to the folder and with `/` between its parts.
    pub path: String,
    pub is_helper: bool,
}

/// Builds each plan with `build_one`. Different code gets a different folder, so that one plan's
/// trouble cannot reach another. `build_one` adds to the list of repairs that it is given.
pub fn build_apart(
    request: &BuildRequest,
    extensions: &[&str],
    mut build_one: impl FnMut(&Plan, &Workspace, &mut Vec<String>) -> BuildResult<Entry>,
) -> Result<Vec<Built>> {
    let mut built = Vec::new();
    for (index, plans) in request.plans_by_code().enumerate() {
        let folder = request.folder.join(index.to_string());
        let workspace = Workspace::new(folder, plans[0], extensions, request.limits);
        for plan in plans {
            let mut repairs = Vec::new();
            let entry = build_one(plan, &workspace, &mut repairs);
            built.push(Built::new(entry, repairs)?);
        }
    }
    Ok(built)
}

impl Workspace {
    fn new(folder: PathBuf, plan: &Plan, extensions: &[&str], limits: &Limits) -> Self {
        let mut files: Vec<Copied> = Vec::new();
        let home = plan.sources.first().and_then(|first| first.path.rsplit_once('/'));
        let home = home.map_or(String::new(), |(folder, _)| format!("{folder}/"));
        let helpers = plan.support.iter().map(|helper| {
            let name = helper.name.rsplit('/').next().unwrap_or_default();
            let source = Source::from_text(name, &helper.text);
            Copied {
                path: copy_path(&format!("{home}{name}"), extensions),
                source,
                is_helper: true,
            }
        });
        let helpers: Vec<Copied> = helpers.collect();
        for (index, source) in plan.sources.iter().enumerate() {
            let mut path = copy_path(&source.path, extensions);
            let is_taken = |other: &Copied| other.path.eq_ignore_ascii_case(&path);
            // The instructor's copy of a file that was handed out replaces the student's.
            if index > 0 && helpers.iter().any(is_taken) {
                continue;
            }
            if files.iter().chain(&helpers).any(is_taken) {
                path = path.replacen("code/", &format!("code/{index}/"), 1);
            }
            files.push(Copied { source: Source::clone(source), path, is_helper: false });
        }
        files.extend(helpers);
        Self { folder, files, limits: limits.for_building() }
    }

    pub fn save(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        files::save(&self.folder.join(path), content)
    }

    /// The folder of the first file's copy.
    pub fn home(&self) -> PathBuf {
        let folder = self.files.first().and_then(|first| first.path.rsplit_once('/'));
        self.folder.join(folder.map_or("", |(folder, _)| folder))
    }

    /// Runs a compiler, in the workspace's folder unless it names its own.
    pub fn compile(&self, sandbox: &Sandbox, mut launch: Launch) -> Result<Finished> {
        launch.output_folder.get_or_insert_with(|| self.folder.clone());
        sandbox.run(&launch, &self.limits, &Feed::default())
    }

    /// Starts a program that a compiler left in the folder.
    pub fn launch(&self, program: &str) -> Launch {
        let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
        Launch::new(self.folder.join(name)).reading(&self.folder)
    }

    /// The file that a compiler means by `path`.
    pub fn file_at(&self, path: &str) -> Option<&Copied> {
        let mut parts = Vec::new();
        for part in path.split(['/', '\\']).filter(|part| *part != ".") {
            if part != ".." || parts.pop().is_none() {
                parts.push(part);
            }
        }
        let path = parts.join("/");
        let is_nearby = |file: &&Copied| file.path.ends_with(&format!("/{path}"));
        let exact = self.files.iter().find(|file| path.ends_with(&file.path));
        exact.or_else(|| self.files.iter().find(is_nearby))
    }
}

fn copy_path(path: &str, extensions: &[&str]) -> String {
    let portable = |name: &str| -> String {
        let mend = |c: char| if c.is_control() || r#"<>:"\|?*"#.contains(c) { '_' } else { c };
        name.chars().take(LONGEST_NAME).map(mend).collect()
    };
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let lower = name.to_lowercase();
    let endings = lower.split_once('.').map_or("", |(_, endings)| endings);
    let endings = endings.rsplit(|c: char| !c.is_alphanumeric() && c != '+');
    let mut known = endings.filter(|ending| extensions.contains(ending));
    let extension = known.next().or(extensions.first().copied()).unwrap_or_default();
    let folders = folder.split('/').filter(|part| !part.is_empty());
    let folder: String = folders.map(|part| portable(part) + "/").collect();
    format!("code/{folder}{}.{extension}", portable(FileName::new(name).module()))
}

/// Changes to a text, which add no line so that every line keeps its number.
#[derive(Default)]
pub struct Edits(Vec<(usize, String)>);

impl Edits {
    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.0.push((at, text.into()));
    }

    pub fn apply(mut self, text: &str) -> String {
        self.0.sort_by_key(|(at, _)| *at);
        let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
        for (at, inserted) in &self.0 {
            edited.extend([text.get(done..*at).unwrap_or_default(), inserted]);
            done = *at;
        }
        edited + text.get(done..).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_loses_what_a_download_added_to_its_name() {
        let copy = |path| copy_path(path, &["c", "h"]);
        assert_eq!(copy("list (1).h"), "code/list.h");
        assert_eq!(copy("a:b/sum-2.C.txt"), "code/a_b/sum.c");
        assert_eq!(copy("h-index"), "code/h-index.c");
        assert_eq!(copy("lab2.c"), "code/lab2.c");
    }
}
