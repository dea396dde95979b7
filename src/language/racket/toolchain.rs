//! Lays a submission's files out for the driver, as the text that DrRacket shows.

use super::installation::Installation;
use super::target::{self, File, Mode, Target};
use super::{outline, pattern, saved_file};
use crate::error::{Context, Result};
use crate::files::TextFile;
use crate::language::plan::{Plan, Product};
use crate::language::source::Source;
use crate::language::toolchain::{BuildRequest, Built, Entry, Toolchain};
use crate::limits::Limits;
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::{Feed, Launch, Sandbox};
use crate::{files, text};
use regex::Regex;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

/// Racket with its teaching libraries loaded. The collector also needs room to copy into.
const RUNTIME_MB: u64 = 500;
/// Each file is decoded for its cases and again for its listing, by the same worker.
const DECODINGS_KEPT: usize = 64;

static NAMES_LANGUAGE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\A\s*(?:#lang|#reader|#!|\(module\s)"));
static TEACHING_FORM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\((?:check-(?:expect|within|satisfied)|local|make-posn)\s"));

pub struct RacketTools {
    installation: Installation,
    sandbox: Sandbox,
    decoded: Mutex<VecDeque<(String, Option<String>)>>,
}

/// One submitted file, ready for the driver.
#[derive(Clone)]
struct LaidOut {
    file: File,
    repair: Option<String>,
}

impl Toolchain for RacketTools {
    fn version(&self) -> String {
        self.installation.version.clone()
    }

    fn build(&self, build: &BuildRequest) -> Result<Vec<Built>> {
        let mut laid_out = BTreeMap::new();
        for source in build.plans.iter().flat_map(|plan| &plan.sources) {
            if !laid_out.contains_key(&source.path) {
                let stem = build.folder.join(laid_out.len().to_string());
                laid_out.insert(&source.path, self.lay_out(source, &stem)?);
            }
        }
        let helper_folders: Vec<_> = (build.plans.iter())
            .map(|plan| self.helper_folder(&plan.support))
            .collect::<Result<_>>()?;
        let launch = (helper_folders.iter().flatten())
            .fold(self.installation.launch("fairmark/driver"), Launch::reading)
            .reading(build.folder)
            .runtime_mb(RUNTIME_MB + 2 * build.limits.memory_mb);
        let unit = |(plan, helper_folder): (&&Plan, &Option<PathBuf>)| {
            let own = plan.sources.iter().map(|source| laid_out[&source.path].clone());
            match own.collect::<Result<Vec<_>, _>>() {
                Ok(own) => unit(plan, own, helper_folder.as_deref(), &launch),
                Err(obstacle) => Ok(Built { entry: Err(obstacle), repairs: Vec::new() }),
            }
        };
        build.plans.iter().zip(&helper_folders).map(unit).collect()
    }

    fn listing(&self, source: &Source) -> Result<String> {
        let text = self.text_of(source)?.unwrap_or_else(|| saved_file::rough_text(&source.text));
        Ok(saved_file::split_header(&text).1.to_owned())
    }
}

impl RacketTools {
    pub fn new(installation: Installation, sandbox: &Sandbox) -> Self {
        Self { installation, sandbox: sandbox.clone(), decoded: Mutex::default() }
    }

    fn helper_folder(&self, helpers: &[TextFile]) -> Result<Option<PathBuf>> {
        (!helpers.is_empty()).then(|| self.installation.compile_helpers(helpers)).transpose()
    }

    fn lay_out(&self, source: &Source, stem: &Path) -> Result<Result<LaidOut, Obstacle>> {
        let Some(text) = self.text_of(source)? else {
            let message = format!(
                "{} is in DrRacket's editor format, and is damaged or from a later version. \
                 Open it in DrRacket and use File > Save Other > Save Definitions As Text.",
                source.path
            );
            return Ok(Err(Obstacle::new(ObstacleKind::Undecided, message)));
        };
        let (header, seen) = saved_file::split_header(&text);
        let code = outline::without_comments(seen);
        let (fallback, assumed) = if TEACHING_FORM.is_match(&code) {
            ("lang/htdp-intermediate-lambda", "Intermediate Student with Lambda")
        } else {
            ("racket", "#lang racket")
        };
        let file = File {
            name: source.path.clone(),
            module: target::module_path(&source.path),
            text: stem.with_extension("txt"),
            header: header.map(str::to_owned),
            fallback,
            original: saved_file::is_editor_format(&source.text)
                .then(|| stem.with_extension("wxme")),
        };
        files::save(&file.text, seen)?;
        if let Some(original) = &file.original {
            files::save(original, encoded_bytes(source))?;
        }
        let repair = (header.is_none() && !NAMES_LANGUAGE.is_match(&code))
            .then(|| format!("{}: names no language, so it was read as {assumed}", source.path));
        Ok(Ok(LaidOut { file, repair }))
    }

    /// With its header. `None` for a file in the editor format that cannot be decoded.
    fn text_of(&self, source: &Source) -> Result<Option<String>> {
        if !saved_file::is_editor_format(&source.text) {
            return Ok(Some(source.text.clone()));
        }
        let recent = || self.decoded.lock().unwrap_or_else(PoisonError::into_inner);
        let key = files::hash(&source.bytes);
        if let Some((_, text)) = recent().iter().find(|(known, _)| *known == key) {
            return Ok(text.clone());
        }
        let text = self.decode(encoded_bytes(source))?;
        let mut recent = recent();
        recent.push_front((key, text.clone()));
        recent.truncate(DECODINGS_KEPT);
        Ok(text)
    }

    fn decode(&self, encoded: &[u8]) -> Result<Option<String>> {
        let launch = self.installation.launch("fairmark/wxme").arg("saved").runtime_mb(RUNTIME_MB);
        let feed = Feed { files: &[("saved", encoded)], ..Feed::default() };
        let finished = self.sandbox.run(&launch, &Limits::default().for_building(), &feed)?;
        Ok(finished.succeeded().then(|| text::decode(&finished.stdout).text))
    }
}

/// The format holds raw bytes, so the decoded text serves only when the file was saved again.
fn encoded_bytes(source: &Source) -> &[u8] {
    let first_line = source.text.split_inclusive('\n').next().unwrap_or_default();
    if source.bytes.starts_with(first_line.as_bytes()) {
        &source.bytes
    } else {
        source.text.as_bytes()
    }
}

fn unit(
    plan: &Plan,
    own: Vec<LaidOut>,
    helper_folder: Option<&Path>,
    launch: &Launch,
) -> Result<Built> {
    let (files, repairs): (Vec<_>, Vec<_>) = own.into_iter().map(|it| (it.file, it.repair)).unzip();
    let mode = match plan.product {
        Product::Calls => Mode::Calls,
        Product::Program => Mode::Program,
    };
    let target = Target {
        files: &files,
        mode,
        trace: plan.is_traced(),
        function: plan.function.as_ref().map(Into::into),
        helper_folder,
        helpers: plan.support.iter().map(|helper| &*helper.name).collect(),
    };
    let target = serde_json::to_value(target).or_fault("cannot describe the files to Racket")?;
    let entry = Ok(Entry::Driver { launch: launch.clone(), target });
    Ok(Built { entry, repairs: repairs.into_iter().flatten().collect() })
}
