//! The paths that a suite's commands ask for, and which of a student's files each means.

use crate::file_name::FileName;
use crate::language::custom::copies::beside;
use crate::language::shared::SourceCopy;
use crate::language::spec::Language;
use crate::language::suite::{SuiteCommands, TestSuite};
use crate::sandbox::InputFile;
use crate::text::{self, fold};
use lazy_regex::{regex, regex_is_match};

pub struct AskedPaths {
    /// The commands, and the recipes and scripts that they may run.
    text: String,
    /// Each of its words that could be a path below the folder.
    paths: Vec<String>,
}

/// Whether it tells a tool what to do, as a makefile does.
pub fn is_recipe(file: &InputFile) -> bool {
    let name = FileName::new(&file.name).name();
    file.bytes.starts_with(b"#!")
        || regex_is_match!(r"(?i-u)makefile$|^CMakeLists\.txt$|\.(?:mk|cmake|sh|build)$", name)
}

impl AskedPaths {
    pub fn by(commands: &SuiteCommands, suite: &TestSuite) -> Self {
        let recipes = suite.data.iter().filter(|file| is_recipe(file));
        let recipes = recipes.map(|file| text::decode(&file.bytes).text);
        let texts: Vec<String> = commands.all().map(|it| it.text()).chain(recipes).collect();
        let text = texts.join("\n");
        let mut paths = Vec::new();
        let found = regex!(r"(-o\s*|-I|[$%)}])?((?:\./)?)([\w./*+-]+)").captures_iter(&text);
        for found in found.filter(|it| it.get(1).is_none_or(|before| before.as_str() == "-I")) {
            let (path, is_program) =
                (&found[3], !found[2].is_empty() && !found[3].contains(['.', '/']));
            if !is_program && !path.starts_with(['/', '-', '.']) && !path.contains("..") {
                paths.push(path.to_owned());
            }
        }
        Self { text, paths }
    }

    pub fn names(&self, path: &str) -> bool {
        self.paths.iter().any(|own| own == path)
    }

    /// By its name or by a `*`.
    pub fn covers(&self, path: &str) -> bool {
        let name = FileName::new(path);
        let pattern = beside(path, &format!("*.{}", name.extension()));
        self.names(path) || self.names(&pattern)
    }

    pub fn leads_into(&self, folder: &str) -> bool {
        // A makefile's target may well have the name of the tests' folder.
        let is_made =
            self.text.contains(&format!("./{folder}")) || self.text.contains(&format!("{folder}:"));
        let is_inside =
            |path: &String| path.strip_prefix(folder).is_some_and(|it| it.starts_with('/'));
        self.paths.iter().any(is_inside) || (self.names(folder) && !is_made)
    }

    /// The path under which a file of this name is asked for.
    pub fn path_for(&self, name: &str) -> Option<&str> {
        let ending = format!("/{name}");
        let found = self.paths.iter().find(|path| path.ends_with(&ending) && !path.contains('*'));
        found.map(String::as_str).filter(|_| !self.names(name))
    }

    /// The source files that are named outright.
    pub fn files_in(&self, language: &Language) -> Vec<String> {
        let is_source = |path: &&String| {
            !path.contains('*') && language.extensions.contains(&FileName::new(path).extension())
        };
        self.paths.iter().filter(is_source).cloned().collect()
    }

    /// `src` for a student's file, where `src/*.x` is asked for and is not the tests.
    pub fn folder_for(&self, path: &str, course: &[SourceCopy]) -> Option<&str> {
        let ending = format!("/*.{}", FileName::new(path).extension());
        let in_folder = |folder: &str| -> Vec<bool> {
            let files = course.iter().filter(|it| FileName::new(&it.path).folder() == folder);
            files.map(|file| file.source.is_provided).collect()
        };
        let folders = self.paths.iter().filter_map(|own| own.strip_suffix(&ending));
        let folders = folders.filter(|it| !it.contains('*') && !in_folder(it).contains(&false));
        let is_taken_anyway = self.covers(path) || self.text.contains("{sources}");
        folders.min_by_key(|folder| in_folder(folder).len()).filter(|_| !is_taken_anyway)
    }

    /// Whether the course sets the student's `main` aside in its own way, perhaps to call it.
    pub fn renames_main(&self, tests: &str) -> bool {
        self.text.contains("-Dmain=") || regex_is_match!(r"#\s*define\s+main\b", tests)
    }

    pub fn takes_files_unnamed(&self) -> bool {
        self.text.contains("{sources}") || self.paths.iter().any(|path| path.contains('*'))
    }
}

/// The one among `files` whose name is most like that of `wanted`. If `wanted` is named for one of
/// the `modules`, the first will do, since the target's own file comes first.
pub fn likeliest<'a>(
    wanted: &str,
    files: impl Iterator<Item = (usize, &'a SourceCopy)>,
    modules: &[String],
) -> Option<usize> {
    let stem = fold(FileName::new(wanted).base());
    let is_module = modules.iter().any(|module| fold(module) == stem);
    let ranked = files.filter_map(|(position, copy)| {
        let own = FileName::new(&copy.path).base();
        let is_mentioned = own.split(|c: char| !c.is_alphanumeric()).any(|word| fold(word) == stem)
            || (stem.len() > 3 && fold(own).contains(&stem));
        let rank = [fold(own) == stem, is_mentioned, is_module].iter().position(|holds| *holds)?;
        Some((rank, position))
    });
    ranked.min().map(|(_, position)| position)
}
