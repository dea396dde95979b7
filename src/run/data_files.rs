//! Chooses which of a student's other files lie in the working folder, and under which names.
//!
//! The student may have run the code from its own folder or from one above it, so each file has its
//! path from the nearest of those that holds it. Nothing is laid for code that could open no file.

use super::stimulus::Stimulus;
use crate::file_name::FileName;
use crate::intake::{MEGABYTE, Submission, SubmittedFile, file_kinds};
use crate::language::{Product, Source};
use crate::locate::{Located, LocatedSubmission};
use crate::observation::Outcome;
use crate::rubric::{Group, Problem, Rubric, TargetId};
use crate::sandbox::InputFile;
use crate::syntax::ParseBudget;
use lazy_regex::{regex, regex_is_match};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

const MOST_FILES: usize = 200;
const MOST_MB: u64 = 16;
const LONGEST_PATH: usize = 260;
const MOST_PATHS_TO_ONE_FILE: usize = 16;

/// How a target's working folder may mislead, for when a case fails.
#[derive(Default, Clone)]
pub struct DataDoubts {
    /// Says which file the code asks for and will not find.
    missing: Option<String>,
    /// The student's files that some of the target's cases replace with their own.
    stand_ins: Vec<String>,
    /// The paths of those that the code may want.
    handed_in: Vec<String>,
}

impl DataDoubts {
    /// A case that lacks a file which others bring may be a test of just that.
    pub fn about(&self, stimulus: &Stimulus, outcome: &Outcome) -> Option<String> {
        let is_given =
            |name: &&String| stimulus.setting.files.iter().any(|file| file.name == **name);
        let mut stand_ins =
            self.stand_ins.iter().filter(|_| stimulus.product() == Product::Program);
        let stand_in = stand_ins.find(|name| !is_given(name)).map(|name| {
            format!(
                "The submission's own {name} was in the folder of a case that gives no such file"
            )
        });
        self.missing.clone().or(stand_in).or_else(|| self.not_found(outcome))
    }

    /// For a path that the code works out, or that started from another folder on its own machine.
    fn not_found(&self, outcome: &Outcome) -> Option<String> {
        let Outcome::Threw { types, message: Some(message), .. } = outcome else { return None };
        let is_absence = |text: &String| regex_is_match!("(?i-u)no ?such ?file|filenotfound", text);
        types.iter().chain([message]).find(|text| is_absence(text))?;
        let words: Vec<_> = message.split(['/', '\\', '\'', '"', ' ', '\n']).collect();
        let mut files = self.handed_in.iter().map(|path| FileName::new(path));
        let file =
            files.find(|it| words.iter().any(|word| word.eq_ignore_ascii_case(it.name())))?;
        Some(format!("{} was handed in, but is not where the code looked for it", file.shown()))
    }
}

/// A submission's files that are no target's source.
pub struct SpareFiles<'a> {
    files: Vec<&'a SubmittedFile>,
    not_kept: &'a [String],
    code: &'a LocatedSubmission,
    /// One copy of each serves every target.
    contents: HashMap<&'a str, Arc<Vec<u8>>>,
}

/// What the code's text shows of the files that it may open.
struct FileUses<'a> {
    /// All that stands between quotes, by what would be its file's name, in lower case.
    quoted: HashMap<String, BTreeSet<&'a str>>,
    quoted_extensions: HashSet<String>,
    may_open_files: bool,
}

impl<'a> SpareFiles<'a> {
    pub fn of(submission: &'a Submission, code: &'a LocatedSubmission) -> Self {
        let is_spare = |path: &str| !code.is_used(path) && can_be_written(path);
        let files = submission.files.iter().filter(|file| is_spare(&file.path)).collect();
        Self { files, not_kept: &submission.not_kept, code, contents: HashMap::new() }
    }

    /// The files to lay for one target.
    pub fn for_target(
        &mut self,
        rubric: &Rubric,
        target: TargetId,
        code: &Located,
    ) -> (Vec<InputFile>, DataDoubts) {
        let has_others = !self.files.is_empty() || !self.not_kept.is_empty();
        let Some(first) = code.sources.first().filter(|_| has_others) else {
            return (provided_files(code), DataDoubts::default());
        };
        let home = format!("{}/", first.file_name().folder());
        let uses = FileUses::read(code.sources.iter().map(|source| &*source.text));
        let mut wanted = self.files.clone();
        wanted.retain(|file| uses.asks_for(file) || uses.may_open(file));
        wanted.sort_by_cached_key(|file| {
            let is_named = uses.paths_to(&file.path).next().is_some();
            (!is_named, !uses.asks_for(file), !file.path.starts_with(&home), file.bytes.len())
        });
        let (mut laid, mut missing) = (Vec::new(), None);
        let mut provided = provided_files(code);
        let replaced: HashMap<_, _> =
            self.code.replaced_for(target).map(|copy| (&copy.path, &copy.name)).collect();
        for (name, file) in places(&wanted, &uses, &home) {
            if let Some(original) = replaced.get(&file.path) {
                // The course's own lies wherever the code would have found the copy.
                let bytes =
                    provided.iter().find(|it| it.name == **original).map(|it| it.bytes.clone());
                if provided.len() < code.provided_data.len() + MOST_FILES
                    && !provided.iter().any(|given| given.clashes_with(name))
                {
                    provided.extend(bytes.map(|bytes| InputFile { name: name.to_owned(), bytes }));
                }
            } else if !self.lay(name, file, &mut laid) && uses.asks_for(file) {
                missing.get_or_insert_with(|| too_many(file));
            }
        }
        laid.retain(|own| !provided.iter().any(|given| given.clashes_with(&own.name)));
        let stand_ins = also_given_by_cases(&laid, rubric, target);
        laid.extend(provided);
        let absent = |uses: &FileUses| {
            unreachable_file(&wanted, uses, &laid)
                .or_else(|| dropped_file(self.not_kept, uses, &laid))
        };
        // Parsing is spent only on the few that seem to be in doubt.
        if missing.is_none() && absent(&uses).is_some() {
            missing = absent(&FileUses::read([&*without_comments(code)].into_iter()));
        }
        let handed_in = wanted.iter().map(|file| &file.path).chain(self.not_kept);
        let handed_in = handed_in.take(MOST_FILES).cloned().collect();
        (laid, DataDoubts { missing, stand_ins, handed_in })
    }

    /// False if there is no room for it.
    fn lay(&mut self, name: &str, file: &'a SubmittedFile, laid: &mut Vec<InputFile>) -> bool {
        // Two spellings of one name are both wanted where letter case counts.
        let is_respelling = |old: &str| old != name && old.eq_ignore_ascii_case(name);
        if laid.iter().any(|old| old.clashes_with(name) && !is_respelling(&old.name)) {
            return true;
        }
        let bytes = laid.iter().map(|old| old.bytes.len()).sum::<usize>() + file.bytes.len();
        if laid.len() == MOST_FILES || bytes as u64 > MOST_MB * MEGABYTE {
            return false;
        }
        let bytes = self.contents.entry(&file.path).or_insert_with(|| Arc::new(file.bytes.clone()));
        laid.push(InputFile { name: name.to_owned(), bytes: Arc::clone(bytes) });
        true
    }
}

impl<'a> FileUses<'a> {
    fn read(mut texts: impl Iterator<Item = &'a str> + Clone) -> Self {
        let mut quoted = HashMap::<_, BTreeSet<_>>::new();
        let pieces = texts.clone().flat_map(|text| text.split(['"', '\'']));
        for piece in pieces.filter(|piece| piece.len() <= LONGEST_PATH && !piece.contains('\n')) {
            let name = piece.rsplit(['/', '\\']).next().unwrap_or(piece);
            let paths = quoted.entry(name.to_lowercase()).or_default();
            if paths.len() < MOST_PATHS_TO_ONE_FILE {
                paths.insert(piece);
            }
        }
        let endings = quoted.keys().filter_map(|name| Some(name.rsplit_once('.')?.1.to_owned()));
        // A word too many here costs only the time to lay some files.
        let signs = regex!("(?i-u)open|file|path|dir|glob|load|fs|csv|connect");
        Self {
            quoted_extensions: endings.filter(|ending| !ending.is_empty()).collect(),
            may_open_files: texts.any(|text| signs.is_match(text)),
            quoted,
        }
    }

    fn paths_to(&self, path: &str) -> impl Iterator<Item = &'a str> {
        let name = FileName::new(path).name().to_lowercase();
        self.quoted.get(&name).into_iter().flatten().copied()
    }

    /// By its name, or by its extension as in `f"level{n}.map"`.
    fn asks_for(&self, file: &SubmittedFile) -> bool {
        let has_extension = self.quoted_extensions.contains(&FileName::new(&file.path).extension());
        self.paths_to(&file.path).next().is_some()
            || (has_extension && !file_kinds::is_source(&file.path))
    }

    fn may_open(&self, file: &SubmittedFile) -> bool {
        self.may_open_files && file_kinds::may_be_data(FileName::new(&file.path).name())
    }
}

/// A rubric's own language may read its provided sources as it runs, as a shell does.
fn provided_files(code: &Located) -> Vec<InputFile> {
    let may_be_read =
        |source: &&Arc<Source>| source.is_provided && code.language.commands.is_some();
    let sources = code.sources.iter().filter(may_be_read);
    let sources = sources.map(|it| InputFile::new(it.file_name().name(), it.text.as_str()));
    let mut files = code.provided_data.clone();
    for source in sources {
        if !files.iter().any(|file| file.clashes_with(&source.name)) {
            files.push(source);
        }
    }
    files
}

/// Each name that a file is to have. Of two files with one name, the nearer to `home` has it.
fn places<'a, 'n>(
    files: &[&'a SubmittedFile],
    uses: &FileUses<'n>,
    home: &str,
) -> Vec<(&'n str, &'a SubmittedFile)>
where
    'a: 'n,
{
    let mut places = Vec::new();
    for &file in files {
        let nearest = path_from_nearest_folder(&file.path, home);
        let written =
            uses.paths_to(&file.path).filter_map(|path| as_written(path, &file.path, home));
        places.extend(written.chain([nearest]).map(|name| (name, file)));
    }
    let claim = |name: &str, file: &SubmittedFile| (file.path.len(), file.path.ends_with(name));
    let mut best_claims = HashMap::new();
    for &(name, file) in &places {
        let best = best_claims.entry(name).or_default();
        *best = claim(name, file).max(*best);
    }
    places.retain(|(name, file)| best_claims[name] == claim(name, file));
    // Last, so that a file which has the very name keeps it.
    for &file in files {
        let original = FileName::new(&file.path).without_copy_number();
        let quoted = uses.paths_to(&original).filter(|_| original != file.path);
        places.extend(quoted.filter_map(|path| Some((as_written(path, &original, home)?, file))));
    }
    places
}

fn also_given_by_cases(laid: &[InputFile], rubric: &Rubric, target: TargetId) -> Vec<String> {
    if laid.is_empty() {
        return Vec::new();
    }
    let groups = rubric.problems.iter().flat_map(Problem::groups);
    let steps = groups.filter(|group| group.target.id == target).flat_map(Group::steps);
    let files = steps.flat_map(|step| &step.setting.files);
    let given: HashSet<_> = files.map(|file| &file.name).collect();
    laid.iter().map(|file| &file.name).filter(|name| given.contains(name)).cloned().collect()
}

/// On Windows, `C:x` would land outside the folder.
fn can_be_written(path: &str) -> bool {
    path.len() <= LONGEST_PATH && !(cfg!(windows) && path.contains(':'))
}

/// `home` is the code's folder, with a slash after it.
fn path_from_nearest_folder<'p>(path: &'p str, home: &str) -> &'p str {
    let mut folders = home.rmatch_indices('/').map(|(end, _)| &home[..=end]);
    folders.find_map(|folder| path.strip_prefix(folder)).unwrap_or(path)
}

/// The quoted path, if it leads to the file from `home` or above on a system that ignores case.
fn as_written<'p>(quoted: &'p str, path: &str, home: &str) -> Option<&'p str> {
    let quoted = quoted.trim_start_matches("./");
    let (start, end) = path.split_at_checked(path.len().checked_sub(quoted.len())?)?;
    let is_at_folder = start.is_empty() || (start.ends_with('/') && home.starts_with(start));
    (is_at_folder && end.eq_ignore_ascii_case(quoted)).then_some(quoted)
}

fn without_comments(code: &Located) -> String {
    let mut budget = ParseBudget::default();
    let texts = code.sources.iter().map(|it| code.language.without_comments(&it.text, &mut budget));
    texts.collect::<Vec<_>>().join("\n")
}

fn too_many(file: &SubmittedFile) -> String {
    let name = FileName::new(&file.path).shown();
    format!(
        "{name} was left out, as code is given at most {MOST_FILES} data files and {MOST_MB} MB"
    )
}

/// Such as `model.obj`, which passes for a compiler's output, or anything in `build/`.
fn dropped_file(not_kept: &[String], uses: &FileUses, laid: &[InputFile]) -> Option<String> {
    let is_laid = |name| laid.iter().any(|own| FileName::new(&own.name).name() == name);
    let file = not_kept.iter().map(|path| FileName::new(path)).find(|file| {
        // One with no extension is the compiled program, which a line on usage may name.
        !file.extension().is_empty()
            && uses.paths_to(file.name()).next().is_some()
            && !is_laid(file.name())
    })?;
    Some(format!("The code names {}, which was not kept as a data file", file.shown()))
}

/// Such as one that the code seeks at `C:\\Users\\me\\words.txt` or `../words.txt`.
fn unreachable_file(
    wanted: &[&SubmittedFile],
    uses: &FileUses,
    laid: &[InputFile],
) -> Option<String> {
    let mut seen = HashSet::new();
    for file in wanted.iter().filter(|file| !file_kinds::is_source(&file.path)) {
        if !seen.insert(FileName::new(&file.path).name().to_lowercase()) {
            continue;
        }
        for path in uses.paths_to(&file.path) {
            // It may be the end of a longer path, as in `here + "/words.txt"`.
            let end = path.trim_start_matches("./").trim_start_matches('/');
            let is_sentence = end.split(['/', '\\']).next().is_some_and(|own| own.contains(": "));
            if !is_sentence && !laid.iter().any(|own| own.name.ends_with(end)) {
                let name = FileName::new(&file.path).shown();
                return Some(format!(
                    "{name} was handed in, but is not at \"{path}\" when the code runs"
                ));
            }
        }
    }
    None
}
