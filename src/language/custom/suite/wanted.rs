//! The paths that a suite's commands ask for, and which of a student's files each means.

use crate::file_name::FileName;
use crate::language::custom::copies::beside;
use crate::language::custom::outline::is_header;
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

    /// Whether a student's file at this path is given to some command.
    pub fn takes(&self, path: &str) -> bool {
        self.covers(path) || self.text.contains("{sources}")
    }

    /// Whether an interpreter would take this file for the runner, or for a part of it.
    pub fn would_start(&self, path: &str) -> bool {
        let module = FileName::new(path).stem();
        let mut started = regex!(r"\s-m\s+(\w+)").captures_iter(&self.text);
        module == "conftest" || started.any(|found| &found[1] == module)
    }

    /// The source files that are named outright, or by the object files that `ending` ones give.
    pub fn files_in(&self, language: &Language, ending: Option<&str>) -> Vec<String> {
        let plain = self.paths.iter().filter(|path| !path.contains('*'));
        let is_source =
            |path: &&String| language.extensions.contains(&FileName::new(path).extension());
        let mut files: Vec<String> = plain.clone().filter(is_source).cloned().collect();
        for (stem, ending) in plain.filter_map(|path| path.strip_suffix(".o").zip(ending)) {
            if !files.iter().any(|it| FileName::new(it).base() == FileName::new(stem).name()) {
                files.push(format!("{stem}.{ending}"));
            }
        }
        files
    }

    /// The path of a student's file, with the folder and the ending at which a `*` finds it. One that
    /// finds the tests too is the last choice.
    pub fn within_reach(&self, path: &str, course: &[SourceCopy], language: &Language) -> String {
        let name = FileName::new(path);
        let patterns = self.paths.iter().map(|own| FileName::new(own)).filter(|own| {
            own.base() == "*"
                && !own.folder().contains('*')
                && language.extensions.contains(&own.extension())
                && !is_header(own.name())
        });
        let rank = |pattern: &FileName| {
            let mut beside =
                course.iter().filter(|it| FileName::new(&it.path).folder() == pattern.folder());
            (beside.clone().any(|it| !it.source.is_provided), beside.next().is_some())
        };
        match patterns.min_by_key(rank).filter(|_| !self.takes(path) && !is_header(path)) {
            Some(pattern) => {
                let moved = format!("{}.{}", name.base(), pattern.extension());
                if pattern.folder().is_empty() {
                    moved
                } else {
                    format!("{}/{moved}", pattern.folder())
                }
            }
            None => path.to_owned(),
        }
    }

    /// Whether the course sets the student's `main` aside in its own way, perhaps to call it.
    pub fn renames_main(&self, tests: &str) -> bool {
        self.text.contains("-Dmain=") || regex_is_match!(r"#\s*define\s+main\b", tests)
    }

    pub fn sanitizes_addresses(&self) -> bool {
        regex_is_match!(r"-fsanitize=\S*address", &self.text)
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

/// Gives the student's files the paths by which the commands and the tests ask for them.
pub fn move_to(
    own: &mut [SourceCopy],
    wanted: &[String],
    course: &[SourceCopy],
    modules: &[String],
) {
    let is_there =
        |own: &[SourceCopy], path: &String| own.iter().chain(course).any(|it| it.path == *path);
    for is_sure in [true, false] {
        for path in wanted {
            let free = || own.iter().enumerate().filter(|(_, copy)| !wanted.contains(&copy.path));
            let alike = || free().filter(|(_, copy)| is_header(&copy.path) == is_header(path));
            let is_only_one_missing =
                wanted.iter().filter(|it| *it != path).all(|it| is_there(own, it));
            let chosen = match is_sure {
                _ if is_there(own, path) => None,
                true => likeliest(path, alike(), modules),
                false => alike()
                    .next()
                    .map(|(at, _)| at)
                    .filter(|_| is_only_one_missing && alike().count() == 1),
            };
            if let Some(at) = chosen {
                own[at].path.clone_from(path);
            }
        }
    }
}
