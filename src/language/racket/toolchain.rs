//! Lays a submission's files out for the driver, as the text that DrRacket shows.

use super::installation::RacketInstallation;
use super::target::{self, LoadMode, RacketFile, RacketSuite, RacketTarget, ScriptWords};
use super::{outline, saved_file};
use crate::error::{Context, Result};
use crate::language::plan::{Plan, Product};
use crate::language::source::Source;
use crate::language::spec::Language;
use crate::language::suite::TestSuite;
use crate::language::toolchain::{BuildRequest, BuildResult, Built, Entry, Toolchain};
use crate::limits::Limits;
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::{Feed, InputFile, Launch, Sandbox};
use crate::{files, text};
use lazy_regex::{Lazy, lazy_regex};
use regex::Regex;
use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Racket with its teaching libraries loaded. The collector also needs room to copy into.
const RUNTIME_MB: u64 = 500;
/// Each file is decoded for its cases and again for its listing, by the same worker.
const DECODINGS_KEPT: usize = 64;

static NAMES_LANGUAGE: Lazy<Regex> = lazy_regex!(r"\A\s*(?:#lang|#reader|#!|\(module\s)");
static TEACHING_FORM: Lazy<Regex> =
    lazy_regex!(r"\((?:check-(?:expect|within|satisfied)|local|make-posn)\s");
static CHANGES_PAIRS: Lazy<Regex> = lazy_regex!(r"\(set-c[ad]r!\s");

struct RacketTools {
    installation: RacketInstallation,
    sandbox: Sandbox,
    /// The latest first.
    decodings: Mutex<VecDeque<EditorDecoding>>,
}

struct EditorDecoding {
    file_hash: String,
    /// `None` for a file that cannot be decoded.
    text: Option<String>,
}

/// One submitted file, ready for the driver.
#[derive(Clone)]
struct LaidOutFile {
    file: RacketFile,
    repair: Option<String>,
}

type LaidOutFiles<'a> = BTreeMap<FileIdentity<'a>, BuildResult<LaidOutFile>>;

/// One problem may provide a file of the same name as another's, or as the student's.
type FileIdentity<'a> = (&'a str, Option<&'a str>);

fn identity(source: &Source) -> FileIdentity<'_> {
    (&source.path, source.is_provided.then_some(&source.text))
}

/// The language that a file is read in if it names none.
struct AssumedLanguage {
    module: &'static str,
    name: &'static str,
}

pub fn find(_: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    Ok(Box::new(RacketTools {
        installation: RacketInstallation::find()?,
        sandbox: sandbox.clone(),
        decodings: Mutex::default(),
    }))
}

impl Toolchain for RacketTools {
    fn version(&self) -> String {
        self.installation.version().to_owned()
    }

    /// Racket is slow to start, so all the plans get equal launches, and thereby one process.
    fn build(&self, request: &BuildRequest) -> Result<Vec<Built>> {
        let mut launch = self
            .installation
            .launch("fairmark/driver")
            .reading(request.folder)
            .runtime_mb(RUNTIME_MB + 2 * request.limits.memory_mb);
        let mut laid_out = LaidOutFiles::new();
        let mut helper_folders = Vec::new();
        for plan in request.plans {
            for source in &plan.sources {
                let stem = request.folder.join(laid_out.len().to_string());
                laid_out.entry(identity(source)).or_insert_with(|| self.lay_out(source, &stem));
            }
            let helper_folder = match &plan.support[..] {
                [] => None,
                helpers => Some(self.installation.compile_helpers(helpers)?),
            };
            launch.readable.extend(helper_folder.clone());
            helper_folders.push(helper_folder);
        }

        let mut built = Vec::new();
        for (plan, helper_folder) in request.plans.iter().zip(&helper_folders) {
            let mut repairs = Vec::new();
            let suite = plan.suite.as_ref().map(|suite| self.lay_out_suite(suite, request.folder));
            let entry = suite.transpose().and_then(|suite| {
                entry(plan, &laid_out, (helper_folder.as_deref(), suite), &launch, &mut repairs)
            });
            built.push(Built::new(entry, repairs)?);
        }
        Ok(built)
    }

    fn listing(&self, source: &Source) -> Result<String> {
        let text = self.text_of(source)?.unwrap_or_else(|| saved_file::rough_text(&source.text));
        Ok(saved_file::split_header(&text).visible.to_owned())
    }
}

impl RacketTools {
    /// Saves what the driver needs of one file, under names that start with `stem`.
    fn lay_out(&self, source: &Source, stem: &Path) -> BuildResult<LaidOutFile> {
        let name = source.file_name().shown();
        let Some(text) = self.text_of(source)? else {
            let message = format!(
                "{name} is in DrRacket's editor format, and is damaged or from a later version. \
                 Open it in DrRacket and use File > Save Other > Save Definitions As Text."
            );
            return Err(Obstacle::new(ObstacleKind::Undecided, message).into());
        };
        let saved = saved_file::split_header(&text);
        let text_path = stem.with_extension("txt");
        files::save(&text_path, saved.visible)?;
        let mut original = None;
        if saved_file::is_editor_format(&source.text) {
            let path = original.insert(stem.with_extension("wxme"));
            files::save(path, saved_file::editor_bytes(source))?;
        }

        let code = outline::without_comments(saved.visible);
        let assumed = AssumedLanguage::of(&code);
        let mut repair = None;
        if !source.is_provided && saved.header.is_none() && !NAMES_LANGUAGE.is_match(&code) {
            repair = Some(format!("{name}: names no language, so it was read as {}", assumed.name));
        }
        let file = RacketFile {
            name: source.path.clone(),
            module: target::module_path(&source.path),
            text: text_path,
            header: saved.header.map(str::to_owned),
            fallback: assumed.module,
            original,
            provided: source.is_provided,
        };
        Ok(LaidOutFile { file, repair })
    }

    fn lay_out_suite(&self, suite: &TestSuite, folder: &Path) -> BuildResult<RacketSuite> {
        let mut files = Vec::new();
        for (position, file) in suite.sources.iter().enumerate() {
            let stem = folder.join(format!("suite-{position}"));
            let mut source = Source::from(file);
            if let Some(saved) = suite.originals.iter().find(|saved| saved.name == file.name) {
                source.bytes = saved.bytes.to_vec();
            }
            files.push(self.lay_out(&source, &stem)?.file);
        }
        Ok(RacketSuite { files, is_students: suite.is_students })
    }

    /// With its header. `None` for a file in the editor format that cannot be decoded.
    fn text_of(&self, source: &Source) -> Result<Option<String>> {
        if !saved_file::is_editor_format(&source.text) {
            return Ok(Some(source.text.clone()));
        }
        let file_hash = files::hash(&source.bytes);
        if let Some(known) = self.decodings().iter().find(|known| known.file_hash == file_hash) {
            return Ok(known.text.clone());
        }
        let text = self.decode_editor_format(saved_file::editor_bytes(source))?;
        let mut decodings = self.decodings();
        decodings.push_front(EditorDecoding { file_hash, text: text.clone() });
        decodings.truncate(DECODINGS_KEPT);
        Ok(text)
    }

    fn decodings(&self) -> MutexGuard<'_, VecDeque<EditorDecoding>> {
        self.decodings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn decode_editor_format(&self, encoded: &[u8]) -> Result<Option<String>> {
        let launch = self.installation.launch("fairmark/wxme").arg("saved").runtime_mb(RUNTIME_MB);
        let (launch, feed) =
            (launch.with_files(&[InputFile::new("saved", encoded)]), Feed::default());
        let finished = self.sandbox.run(&launch, &Limits::default().for_building(), &feed)?;
        Ok(finished.succeeded().then(|| text::decode(&finished.stdout).text))
    }
}

impl AssumedLanguage {
    fn of(code: &str) -> Self {
        if TEACHING_FORM.is_match(code) {
            Self {
                module: "lang/htdp-intermediate-lambda",
                name: "Intermediate Student with Lambda",
            }
        } else if CHANGES_PAIRS.is_match(code) {
            Self { module: "fairmark/scheme", name: "R5RS Scheme" }
        } else {
            Self { module: "racket", name: "#lang racket" }
        }
    }
}

fn entry(
    plan: &Plan,
    laid_out: &LaidOutFiles,
    (helper_folder, suite): (Option<&Path>, Option<RacketSuite>),
    launch: &Launch,
    repairs: &mut Vec<String>,
) -> BuildResult<Entry> {
    let own_files = plan.sources.iter().map(|source| laid_out[&identity(source)].clone());
    let mut files = Vec::new();
    for own in own_files.collect::<BuildResult<Vec<_>>>()? {
        files.push(own.file);
        repairs.extend(own.repair);
    }
    let target = RacketTarget {
        files: &files,
        mode: match plan.product {
            Product::Calls => LoadMode::Calls,
            Product::Scenarios if suite.is_some() => LoadMode::Suite,
            Product::Scenarios => LoadMode::Scenarios,
            Product::Program => LoadMode::Program,
        },
        trace: plan.is_traced(),
        function: plan.function.as_ref().map(Into::into),
        helper_folder,
        helpers: plan.support.iter().map(|helper| &*helper.name).collect(),
        scripts: (plan.product == Product::Scenarios).then(|| ScriptWords::of(&plan.scripts)),
        suite,
    };
    let target = serde_json::to_value(target).or_fault("cannot describe the files to Racket")?;
    let data = plan.suite.as_ref().map_or(&[][..], |suite| &suite.data);
    Ok(Entry::Driver { launch: launch.clone().with_files(data), target })
}
