//! Lays a suite, the course's files and the student's in one folder, each where the commands and the
//! tests look for it.

use super::includes::{self, Forwarding};
use super::wanted::{AskedPaths, likeliest, move_to};
use crate::file_name::FileName;
use crate::language::custom::copies::{self, HOME, beside};
use crate::language::custom::outline::is_header;
use crate::language::plan::Plan;
use crate::language::shared::SourceCopy;
use crate::language::source::Source;
use crate::language::spec::Language;
use crate::language::suite::{SuiteCommands, TestSuite};
use crate::sandbox::InputFile;
use crate::text::{self, fold};
use lazy_regex::{regex, regex_is_match};
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

/// Paths are within [`HOME`], but for those of `sources`, which a workspace takes.
pub struct SuiteLayout {
    /// The student's, and then the course's, which are marked as helpers.
    pub sources: Vec<SourceCopy>,
    pub data: Vec<InputFile>,
    pub forwardings: Vec<Forwarding>,
    /// What `{sources}` stands for.
    pub listed: Vec<String>,
    /// The student's own name for a file that no command seems to build.
    pub unbuilt: Option<String>,
    /// The tests include the student's files or are linked with them.
    pub is_linked: bool,
    pub is_sanitized: bool,
}

pub struct SuiteFiles<'a> {
    pub plan: &'a Plan,
    pub suite: &'a TestSuite,
    pub commands: &'a SuiteCommands,
    pub language: &'a Language,
    pub provided: Vec<&'a InputFile>,
}

impl SuiteFiles<'_> {
    pub fn lay_out(&self) -> SuiteLayout {
        let asked = AskedPaths::by(self.commands, self.suite);
        let placed = |name: &str| self.placed(&asked, name);
        let (mut course, mut data) = (Vec::new(), Vec::new());
        for file in &self.suite.sources {
            course.push(copy_of(Source::from(file), placed(&file.name), true));
        }
        let is_source =
            |file: &&InputFile| self.suite.sources.iter().any(|it| it.name == file.name);
        let others = self.suite.data.iter().filter(|file| !is_source(file));
        data.extend(others.map(|file| InputFile { name: placed(&file.name), ..file.clone() }));
        let tests: String = course.iter().flat_map(|file| [&file.source.text, "\n"]).collect();
        let is_linked = includes::has_any(&tests);
        let tests_end = course.len();

        let mut own = self.own_copies(&tests, is_linked);
        own.retain(|copy| !asked.would_start(&copy.path));
        let listed_given = self.add_provided(&asked, &own, (&mut course, &mut data), is_linked);
        let first_test = course.iter().find(|it| !is_header(&it.path)).filter(|_| is_linked);
        let ending = first_test.map(|it| FileName::new(&it.path).extension());
        let mut wanted = asked.files_in(self.language, ending.as_deref());
        wanted.extend(course[..tests_end].iter().flat_map(includes::sources_included_by));
        move_to(&mut own, &wanted, &course, &self.plan.modules);
        for copy in own.iter_mut().filter(|copy| !wanted.contains(&copy.path)) {
            copy.path = asked.within_reach(&copy.path, &course, self.language);
        }
        if is_linked {
            let empty = bodies_left_empty(&wanted, &own, &course);
            course.extend(empty);
        }
        // A student's file never takes the place of one of the course's.
        let is_free = |path: &str| {
            !course.iter().any(|it| InputFile::new(&it.path, []).clashes_with(path))
                && !data.iter().any(|it| it.clashes_with(path))
        };
        for copy in own.iter_mut().filter(|copy| !is_free(&copy.path)) {
            copy.path = format!("own_{}", copy.path);
        }
        if is_linked && !asked.renames_main(&tests) {
            own =
                own.into_iter().zip(0..).map(|(copy, number)| without_main(copy, number)).collect();
        } else if !is_linked {
            self.add_under_imported_names(&mut own, &tests, &course, asked.takes_files_unnamed());
        }

        let mut listed: Vec<String> =
            own.iter().map(|it| it.path.clone()).chain(listed_given).collect();
        let mut sources: Vec<SourceCopy> = own.into_iter().chain(course).collect();
        let (forwardings, included) = includes::resolve(&sources, &self.plan.modules);
        listed.retain(|path| !is_header(path) && !included.contains(path));
        let is_unbuilt = |it: &&SourceCopy| {
            it.is_own()
                && listed.contains(&it.path)
                && !wanted.contains(&it.path)
                && !asked.takes(&it.path)
        };
        let unbuilt = sources.iter().find(is_unbuilt).map(|file| file.source.path.clone());
        sources.iter_mut().for_each(|copy| copy.path.insert_str(0, &format!("{HOME}/")));
        SuiteLayout {
            sources,
            data,
            forwardings,
            listed,
            unbuilt,
            is_linked,
            is_sanitized: asked.sanitizes_addresses(),
        }
    }

    /// Where one of the course's files goes: under its folder in the rubric's, if that is asked for.
    fn placed(&self, asked: &AskedPaths, name: &str) -> String {
        match self.commands.folders.get(name) {
            Some(folder) if asked.leads_into(folder) => format!("{folder}/{name}"),
            _ => name.to_owned(),
        }
    }

    /// Gives the paths of those that the student's files need, and that no command names.
    fn add_provided(
        &self,
        asked: &AskedPaths,
        own: &[SourceCopy],
        (course, data): (&mut Vec<SourceCopy>, &mut Vec<InputFile>),
        is_linked: bool,
    ) -> Vec<String> {
        let mut listed_given = Vec::new();
        for file in &self.provided {
            let name = asked
                .path_for(&file.name)
                .map_or_else(|| self.placed(asked, &file.name), str::to_owned);
            let is_taken = |copy: &SourceCopy| file.clashes_with(&copy.path) || copy.path == name;
            if own.iter().chain(&*course).any(is_taken)
                || data.iter().any(|it| it.clashes_with(&name))
            {
                continue;
            }
            if !self.language.extensions.contains(&FileName::new(&name).extension()) {
                data.push(InputFile { name, ..(*file).clone() });
                continue;
            }
            let source = Source::from_text(&file.name, &text::decode(&file.bytes).text);
            let has_name = |it: &&Arc<Source>| it.file_name().name() == source.file_name().name();
            let is_needed = self.plan.sources.iter().filter(has_name).any(|it| it.is_provided);
            listed_given.extend((is_needed && !asked.covers(&name)).then(|| name.clone()));
            // One that includes a test framework may hold the suite's own `main`.
            let starts_tests =
                regex_is_match!(r"(?i)#\s*include.*(?:test|catch|unity|check)", &source.text);
            let is_program = is_linked && !starts_tests && !asked.names(&name);
            let copy = copy_of(Source { is_provided: true, ..source }, name, true);
            course.push(if is_program {
                without_main(copy, course.len() + own.len())
            } else {
                copy
            });
        }
        listed_given
    }

    /// Linked files lie side by side, where `*` finds them. Their includes are led to one another.
    fn own_copies(&self, tests: &str, is_linked: bool) -> Vec<SourceCopy> {
        let own: Vec<&Source> =
            self.plan.sources.iter().map(|it| &**it).filter(|it| !it.is_provided).collect();
        let asking: String = own.iter().flat_map(|it| [&it.text, "\n"]).chain([tests]).collect();
        let mut copies: Vec<SourceCopy> = Vec::new();
        for (source, path) in own.iter().zip(copies::plain_paths(&own, self.language, &asking)) {
            let name = FileName::new(&path).name().to_owned();
            let is_free = !copies.iter().any(|other| other.path.eq_ignore_ascii_case(&name));
            let path = if is_linked && is_free { name } else { path };
            copies.push(copy_of((*source).clone(), path, false));
        }
        copies
    }

    /// A file keeps its own name too, for the student's other imports, unless the commands would then
    /// take it twice.
    fn add_under_imported_names(
        &self,
        own: &mut Vec<SourceCopy>,
        tests: &str,
        course: &[SourceCopy],
        renames: bool,
    ) {
        let outline = (self.language.spec.outline)(&Source::from_text("tests", tests));
        if outline.modules.is_some() {
            return;
        }
        let words: HashSet<&str> =
            regex!(r"[\w-]+").find_iter(tests).map(|found| found.as_str()).collect();
        for name in
            self.plan.modules.iter().chain(&outline.uses).filter(|it| words.contains(it.as_str()))
        {
            let has_name = |copy: &SourceCopy| {
                FileName::new(&copy.path).split_extension().0.split('/').any(|part| part == name)
            };
            let Some(first) = own.first().filter(|_| !own.iter().chain(course).any(has_name))
            else {
                continue;
            };
            let wanted = format!("{name}.{}", FileName::new(&first.path).extension());
            let Some(at) = likeliest(&wanted, own.iter().enumerate(), &self.plan.modules) else {
                continue;
            };
            let path = beside(&own[at].path, &wanted);
            if renames {
                own[at].path = path;
            } else {
                own.push(copy_of(own[at].source.clone(), path, false));
            }
        }
    }
}

/// Its bytes are what is saved, and its text is what messages quote.
fn copy_of(source: Source, path: String, is_helper: bool) -> SourceCopy {
    SourceCopy { source: Source { bytes: source.text.clone().into(), ..source }, path, is_helper }
}

/// A header may hold all of a class, and then the file that the commands name for its body is empty.
fn bodies_left_empty(
    wanted: &[String],
    own: &[SourceCopy],
    course: &[SourceCopy],
) -> Vec<SourceCopy> {
    let has_header = |path: &str| {
        own.iter().any(|it| {
            is_header(&it.path)
                && fold(FileName::new(&it.path).base()) == fold(FileName::new(path).base())
        })
    };
    let is_absent = |path: &&String| !own.iter().chain(course).any(|it| it.path == **path);
    let absent: BTreeSet<&String> =
        wanted.iter().filter(is_absent).filter(|it| !is_header(it) && has_header(it)).collect();
    let empty = |path: &String| Source { is_provided: true, ..Source::from_text(path, "\n") };
    absent.into_iter().map(|path| copy_of(empty(path), path.clone(), true)).collect()
}

/// Its `main` becomes a function like any other, which need not return a value. No line moves.
fn without_main(mut copy: SourceCopy, number: usize) -> SourceCopy {
    let quiet = ["return-type", "missing-declarations"]
        .map(|warning| format!(r#"_Pragma("GCC diagnostic ignored \"-W{warning}\"") "#))
        .concat();
    let main = regex!(
        r"(?m)(^|[;}])[ \t]*((?:signed\s+|int32_t\s+|int\s+|void\s+|auto\s+)+|^)main(\s*\()"
    );
    let renamed = main.replace_all(&copy.source.text, |found: &regex::Captures| {
        let returned = if found[2].is_empty() { "int " } else { &found[2] };
        format!("{}{quiet}{returned}set_aside_main_{number}{}", &found[1], &found[3])
    });
    copy.source.bytes = renamed.into_owned().into_bytes();
    copy
}
