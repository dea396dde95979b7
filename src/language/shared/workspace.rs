//! A copy of one plan's files, under names that a compiler accepts, and the way back from those
//! names to the student's own.

use crate::error::Result;
use crate::file_name::FileName;
use crate::files;
use crate::language::plan::Plan;
use crate::language::source::Source;
use crate::language::toolchain::{BuildRequest, BuildResult, Built, Entry};
use crate::limits::Limits;
use crate::sandbox::{Feed, Finished, InputFile, Launch, Sandbox};
use std::path::{MAIN_SEPARATOR, PathBuf};

const LONGEST_NAME: usize = 50;

pub struct Workspace {
    pub folder: PathBuf,
    /// What its code may read as it runs. Plans with the same one can share a sandbox.
    pub readable: PathBuf,
    /// The plan's sources and then its helpers.
    pub files: Vec<SourceCopy>,
    limits: Limits,
}

pub struct SourceCopy {
    pub source: Source,
    /// Where the copy goes, relative to the folder and with `/` between its parts.
    pub path: String,
    pub is_helper: bool,
}

impl SourceCopy {
    /// Whether the student wrote it, and not the course.
    pub fn is_own(&self) -> bool {
        !self.is_helper && !self.source.is_provided
    }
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
        // A helper or a script may be a hidden group's, so only its own plan's code can read it.
        let is_public = plans[0].support.is_empty() && plans[0].scripts.is_empty();
        let owner = if is_public { "all".to_owned() } else { index.to_string() };
        let readable = request.folder.join(owner);
        let workspace = Workspace {
            folder: readable.join(index.to_string()),
            readable,
            files: copies(plans[0], extensions),
            limits: request.limits.for_building(),
        };
        workspace.save_data(plans[0], extensions)?;
        for plan in plans {
            let mut repairs = Vec::new();
            let entry = build_one(plan, &workspace, &mut repairs);
            built.push(Built::new(entry, repairs)?);
        }
    }
    Ok(built)
}

impl Workspace {
    /// For copies that the caller has named. `limits` are the rubric's.
    pub fn of_copies(folder: PathBuf, files: Vec<SourceCopy>, limits: &Limits) -> Self {
        Self { readable: folder.clone(), folder, files, limits: limits.for_building() }
    }

    pub fn save(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        files::save(&self.folder.join(path), content)
    }

    /// For code that looks for its data beside its own file, as it runs or as it is compiled.
    fn save_data(&self, plan: &Plan, extensions: &[&str]) -> Result<()> {
        let home = self.files.first().map_or("", |first| FileName::new(&first.path).folder());
        for file in &plan.data {
            let placed = InputFile { name: format!("{home}/{}", file.name), ..file.clone() };
            let name = FileName::new(&file.name);
            // Code or a bare word here could change what a command builds or runs.
            let is_inert =
                !name.extension().is_empty() && known_extension(name, extensions).is_none();
            if is_inert && !self.files.iter().any(|copy| placed.clashes_with(&copy.path)) {
                self.save(&placed.name, &*placed.bytes)?;
            }
        }
        Ok(())
    }

    /// The folder of the first file's copy.
    pub fn home(&self) -> PathBuf {
        let name = self.files.first().map_or("", |first| FileName::new(&first.path).folder());
        files::under(&self.folder, name)
    }

    /// The student's own name for the file at this position.
    pub fn name_of(&self, file: usize) -> &str {
        self.files.get(file).map_or("", |copy| &copy.source.path)
    }

    /// Runs a compiler, in the workspace's folder unless it names its own.
    pub fn compile(&self, sandbox: &Sandbox, mut launch: Launch) -> Result<Finished> {
        launch.output_folder.get_or_insert_with(|| self.folder.clone());
        sandbox.run(&launch, &self.limits, &Feed::default())
    }

    /// Starts a program that a compiler left in the folder.
    pub fn launch(&self, program: &str) -> Launch {
        let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
        Launch::new(self.folder.join(name)).reading(&self.readable)
    }

    /// The position of the file that a compiler means by `path`.
    pub fn position_of(&self, path: &str) -> Option<usize> {
        let path = without_detours(path);
        if let Some(exact) = self.files.iter().position(|file| path.ends_with(&file.path)) {
            return Some(exact);
        }
        // A compiler that was started beside the file gives only the end of its path.
        let ending = format!("/{path}");
        self.files.iter().position(|file| file.path.ends_with(&ending))
    }

    /// A compiler's words, with the student's own name in place of each copy's.
    pub fn with_own_names(&self, printed: &str) -> String {
        let mut shown = printed.replace(&format!("{}{MAIN_SEPARATOR}", self.folder.display()), "");
        for file in &self.files {
            shown = shown.replace(&file.path, &file.source.path);
        }
        shown
    }
}

/// `a/c` for `./a/b/../c`.
pub fn without_detours(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "." => {}
            ".." if !parts.is_empty() => parts.truncate(parts.len() - 1),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn copies(plan: &Plan, extensions: &[&str]) -> Vec<SourceCopy> {
    let helpers = helper_copies(plan, extensions);
    let mut copies = Vec::new();
    for (index, source) in plan.sources.iter().enumerate() {
        let renamed = path_for_provided_program(source, plan);
        let own_path = renamed.as_ref().unwrap_or(&source.path);
        let mut path = copy_path(own_path, extensions, needs_dots(source.file_name(), plan));
        // The instructor's copy of a file that was handed out replaces the student's.
        if index > 0 && is_taken(&path, &helpers) {
            continue;
        }
        if is_taken(&path, &copies) || is_taken(&path, &helpers) {
            path = path.replacen("code/", &format!("code/{index}/"), 1);
        }
        copies.push(SourceCopy { source: Source::clone(source), path, is_helper: false });
    }
    copies.extend(helpers);
    copies
}

/// A provided program asks for the student's file by the rubric's name for it, whatever they called it.
fn path_for_provided_program(source: &Source, plan: &Plan) -> Option<String> {
    let program = plan.sources.first().filter(|first| first.is_provided)?;
    let mut own = plan.sources.iter().filter(|file| !file.is_provided);
    let name = source.file_name();
    let is_absent =
        |module: &&String| plan.sources.iter().all(|it| it.file_name().module() != *module);
    let module = plan.modules.iter().filter(is_absent).find(|it| program.text.contains(*it))?;
    (own.next()?.path == source.path && !own.any(|other| other.text.contains(name.module())))
        .then(|| format!("{}/{module}.{}", name.folder(), name.own_ending()))
}

/// They go beside the first source, where its imports look.
fn helper_copies(plan: &Plan, extensions: &[&str]) -> Vec<SourceCopy> {
    let home = plan.sources.first().map_or("", |first| first.file_name().folder());
    let mut copies = Vec::new();
    for helper in &plan.support {
        let name = FileName::new(&helper.name).name();
        copies.push(SourceCopy {
            source: Source::from_text(name, &helper.text),
            path: copy_path(
                &format!("{home}/{name}"),
                extensions,
                needs_dots(FileName::new(name), plan),
            ),
            is_helper: true,
        });
    }
    copies
}

/// Some file systems ignore letter case.
fn is_taken(path: &str, copies: &[SourceCopy]) -> bool {
    copies.iter().any(|other| other.path.eq_ignore_ascii_case(path))
}

/// Many tools refuse `jdoe.list` as a module's name. A copy keeps such a name only where some file
/// asks for it, or where it would otherwise take another's place.
fn needs_dots(name: FileName, plan: &Plan) -> bool {
    let dotted = name.dotted_module();
    let sources = plan.sources.iter().map(|source| (&source.path, &source.text));
    let mut files = sources.chain(plan.support.iter().map(|helper| (&helper.name, &helper.text)));
    let asks =
        |text: &str| text.contains(&format!("{dotted}.")) || text.contains(&format!("/{dotted}"));
    dotted != name.module()
        && files.any(|(path, text)| {
            let other = FileName::new(path);
            (other.module() == name.module() && other.dotted_module() != dotted)
                || (other.name() != name.name() && asks(text))
        })
}

pub fn copy_path(path: &str, extensions: &[&str], with_dots: bool) -> String {
    let name = FileName::new(path);
    let mut copy = "code/".to_owned();
    for folder in name.folder().split('/').filter(|part| !part.is_empty()) {
        copy += &portable(folder);
        copy.push('/');
    }
    let usual = extensions.first().copied().unwrap_or_default();
    let extension = known_extension(name, extensions).unwrap_or(usual);
    let module = if with_dots { name.dotted_module() } else { name.module() };
    format!("{copy}{}.{extension}", portable(module))
}

/// The last of these extensions that the name has, even with something added: `h` in `a.h-1.txt`.
fn known_extension<'e>(name: FileName, extensions: &[&'e str]) -> Option<&'e str> {
    for ending in name.endings().iter().rev() {
        for word in ending.rsplit(|c: char| !c.is_alphanumeric() && c != '+') {
            if let Some(known) = extensions.iter().find(|known| **known == word) {
                return Some(known);
            }
        }
    }
    None
}

/// A name that every file system takes.
fn portable(name: &str) -> String {
    let shortened: String = name.chars().take(LONGEST_NAME).collect();
    shortened.replace(|c: char| c.is_control() || r#"<>:"\|?*"#.contains(c), "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_loses_what_a_download_added_to_its_name() {
        let copy = |path| copy_path(path, &["x", "h"], false);
        assert_eq!(copy("list (1).h"), "code/list.h");
        assert_eq!(copy("list.h-1.txt"), "code/list.h");
        assert_eq!(copy("a:b/sum-2.X.txt"), "code/a_b/sum.x");
        assert_eq!(copy("h-index"), "code/h-index.x");
        assert_eq!(copy("lab2.x"), "code/lab2.x");
    }
}
