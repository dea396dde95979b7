//! One submission under examination. Code is built and started only when the cache has no answer.

use super::cache::BuildRecord;
use super::engine::Job;
use super::execute::Executor;
use super::{Action, Cache, Engine, Observation, Outcome, Site, Stimulus};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::intake::Submission;
use crate::language::locate::{self, Candidate, Found, Wanted};
use crate::language::{Build, Language, Listing, Obstacle, ObstacleKind, Plan, Unit};
use crate::limits::Limits;
use crate::rubric::{Rubric, Target, TextFile};
use crate::sandbox::Sandbox;
use crate::text::SafeText;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tempfile::TempDir;

pub struct Session<'a> {
    engine: &'a Engine,
    candidates: Vec<Candidate>,
    /// One for each of the engine's jobs.
    located: Vec<Result<Located, Obstacle>>,
    cache: Cache,
    // Declared before `folders`, so that processes end before their files go.
    executor: Executor<'a>,
    folders: Vec<TempDir>,
}

/// The code that was found for a target.
pub struct Located {
    pub language: Arc<dyn Language>,
    pub plan: Plan,
    pub found: Found,
    language_index: usize,
    /// Covers the plan and the toolchain. Made on first need, since that looks for the toolchain.
    key: Option<String>,
    unit: Option<Unit>,
}

impl<'a> Session<'a> {
    pub fn new(engine: &'a Engine, submission: &Submission, cache: Cache) -> Self {
        let modules: Vec<_> = engine.jobs.iter().flat_map(|job| &job.target.modules).collect();
        let mut candidates = locate::candidates(submission, &engine.languages, &modules);
        candidates.iter_mut().for_each(|candidate| candidate.compare_with_starter(&engine.starter));
        let located =
            engine.jobs.iter().map(|job| Located::find(engine, &candidates, job)).collect();
        Self {
            engine,
            candidates,
            located,
            cache,
            executor: Executor::new(engine),
            folders: Vec::new(),
        }
    }

    /// Ends the submission's processes, and gives back all that has been observed.
    pub fn into_cache(self) -> Cache {
        self.cache
    }

    pub fn rubric(&self) -> &'a Rubric {
        &self.engine.rubric
    }

    pub fn sandbox(&self) -> &'a Sandbox {
        &self.engine.sandbox
    }

    pub fn located(&self, site: Site) -> Option<&Located> {
        self.located[*self.engine.job_at.get(&site)?].as_ref().ok()
    }

    pub fn observe(
        &mut self,
        site: Site,
        stimulus: &Stimulus,
        limits: &Limits,
    ) -> Result<Arc<Observation>> {
        let job = self.engine.job_at.get(&site).copied();
        let job = job.ok_or_else(|| Error::fault("a group with no code to run was asked for"))?;
        let is_program = matches!(stimulus.action, Action::Program(_));
        let blocked = |obstacle: &Obstacle| Ok(Arc::new(Outcome::Blocked(obstacle.clone()).into()));
        let plan_key = match &mut self.located[job] {
            Ok(located) => located.key(self.engine)?,
            Err(obstacle) => return blocked(obstacle),
        };
        let record = self.cache.builds.get(&plan_key);
        if let Some(obstacle) =
            record.and_then(|built| if is_program { &built.program } else { &built.calls }.as_ref())
        {
            return blocked(obstacle);
        }

        let watch = self.engine.jobs[job].watch;
        let asked =
            serde_json::to_vec(&(stimulus, limits, watch)).or_fault("cannot encode a case")?;
        let key = files::hash_parts([plan_key.as_bytes(), &asked]);
        if let Some(observation) = self.cache.observations.get(&key) {
            self.engine.tally.cases_cached.fetch_add(1, Relaxed);
            return Ok(Arc::clone(observation));
        }

        self.build(job)?;
        let unit = self.located[job].as_ref().ok().and_then(|located| located.unit.as_ref());
        let unit = unit.ok_or_else(|| Error::fault("a language built nothing for a problem"))?;
        let observation = match if is_program { &unit.program } else { &unit.calls } {
            Ok(entry) => Arc::new(self.executor.execute(entry, stimulus, limits, watch)?),
            Err(obstacle) => return blocked(obstacle),
        };
        self.engine.tally.cases_run.fetch_add(1, Relaxed);
        self.cache.observations.insert(key, Arc::clone(&observation));
        self.cache.has_grown = true;
        Ok(observation)
    }

    /// Builds a job, and in the same go every other that the cache knows nothing of.
    fn build(&mut self, needed: usize) -> Result<()> {
        let language = match &self.located[needed] {
            Ok(Located { unit: None, language_index, .. }) => *language_index,
            _ => return Ok(()),
        };
        let mut batch = Vec::new();
        for (job, located) in self.located.iter_mut().enumerate() {
            let Ok(located @ Located { unit: None, .. }) = located else { continue };
            if located.language_index == language {
                let key = located.key(self.engine)?;
                if job == needed || !self.cache.builds.contains_key(&key) {
                    batch.push((key, located));
                }
            }
        }
        let folder = self.engine.sandbox.temporary_folder()?;
        let plans: Vec<&Plan> = batch.iter().map(|(_, located)| &located.plan).collect();
        let build =
            Build { plans: &plans, folder: folder.path(), limits: &self.engine.rubric.limits };
        let units = self.engine.tools(language)?.toolchain.build(&build)?;
        self.engine.tally.builds.fetch_add(1, Relaxed);
        self.folders.push(folder);
        for ((key, located), mut unit) in batch.into_iter().zip(units) {
            // A near miss scores nothing until a person has looked, even if the program runs.
            if let (true, Err(miss @ Obstacle { kind: ObstacleKind::NearMiss, .. })) =
                (located.plan.calls, &unit.calls)
            {
                unit.program = Err(miss.clone());
            }
            self.cache.builds.insert(key, record(&unit)?);
            located.unit = Some(unit);
        }
        self.cache.has_grown = true;
        Ok(())
    }

    /// The harmless differences in the files that were used.
    pub fn repairs(&self) -> Vec<String> {
        let of = |located: &Located| {
            let built = located.key.as_ref().and_then(|key| self.cache.builds.get(key));
            let built = built.into_iter().flat_map(|record| &record.repairs);
            located
                .found
                .repairs
                .iter()
                .chain(built)
                .map(|repair| SafeText::line(repair, 300).into())
                .collect::<Vec<_>>()
        };
        self.located.iter().flatten().flat_map(of).collect()
    }

    /// Whether some target has no file at all.
    pub fn lacks_code(&self) -> bool {
        self.located.iter().any(Result::is_err)
    }

    fn is_used(&self, candidate: usize) -> bool {
        self.located.iter().flatten().any(|located| located.found.files.contains(&candidate))
    }

    /// The paths of all source files, and whether some problem uses each.
    pub fn sources(&self) -> impl Iterator<Item = (&str, bool)> {
        let all = self.candidates.iter().enumerate();
        all.filter(|(index, candidate)| !candidate.is_spare() || self.is_used(*index))
            .map(|(index, candidate)| (candidate.source.path.as_str(), self.is_used(index)))
    }

    /// The files that were graded as the student sees them, or every source file if none was.
    pub fn listings(&mut self) -> Result<Vec<(Arc<dyn Language>, Listing)>> {
        let any_used = self.located.iter().any(Result::is_ok);
        let shown: Vec<_> =
            (0..self.candidates.len()).filter(|index| !any_used || self.is_used(*index)).collect();
        shown.into_iter().map(|index| self.listing(index)).collect()
    }

    fn listing(&mut self, candidate: usize) -> Result<(Arc<dyn Language>, Listing)> {
        let Candidate { language, source, .. } = &self.candidates[candidate];
        let tools = self.engine.tools(*language)?;
        let key = files::hash_parts([tools.fingerprint.as_bytes(), &source.bytes]);
        let text = match self.cache.listings.get(&key) {
            Some(text) => text.clone(),
            None => {
                let text = tools.toolchain.listing(source)?;
                if text != source.text {
                    self.cache.listings.insert(key, text.clone());
                    self.cache.has_grown = true;
                }
                text
            }
        };
        let language = Arc::clone(&self.engine.languages[*language]);
        let path = SafeText::line(&source.path, 200);
        let listing = Listing { path: path.into(), language: language.name().to_owned(), text };
        Ok((language, listing))
    }
}

fn record(unit: &Unit) -> Result<BuildRecord> {
    let (calls, program) = (unit.calls.clone().err(), unit.program.clone().err());
    // A compiler reports a full disk as it does any other error.
    if calls
        .iter()
        .chain(&program)
        .any(|obstacle| obstacle.message.contains("No space left on device"))
    {
        return Err(Error::fault("the disk that holds the temporary folder is full"));
    }
    Ok(BuildRecord { calls, program, repairs: unit.repairs.clone() })
}

impl Located {
    fn find(engine: &Engine, candidates: &[Candidate], job: &Job) -> Result<Self, Obstacle> {
        let found = locate::find(
            candidates,
            &Wanted { target: &job.target, program: job.program, helpers_use: &job.helpers_use },
        )?;
        let language_index = candidates[found.files[0]].language;
        let language = Arc::clone(&engine.languages[language_index]);
        let is_ours = |helper: &&TextFile| {
            helper
                .name
                .rsplit_once('.')
                .is_some_and(|(_, ending)| language.extensions().contains(&ending))
        };
        let helpers = job.target.helpers.iter().filter(is_ours).cloned().collect();
        let plan = Plan {
            target: Target { helpers, ..job.target.clone() },
            sources: found.files.iter().map(|index| candidates[*index].source.clone()).collect(),
            calls: job.calls,
            program: job.program,
            trace: job.trace,
        };
        Ok(Self { language, plan, found, language_index, key: None, unit: None })
    }

    fn key(&mut self, engine: &Engine) -> Result<String> {
        if let Some(key) = &self.key {
            return Ok(key.clone());
        }
        let Plan { target, sources, calls, program, trace } = &self.plan;
        let tools = &engine.tools(self.language_index)?.fingerprint;
        let building = engine.rubric.limits.for_building();
        let settings = (tools, target, calls, program, trace, building.cpu, building.memory_mb);
        let settings = serde_json::to_vec(&settings).or_fault("cannot encode a target")?;
        let files = sources.iter().flat_map(|source| [source.path.as_bytes(), &source.bytes]);
        Ok(self.key.insert(files::hash_parts(files.chain([&settings[..]]))).clone())
    }
}
