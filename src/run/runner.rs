//! Runs one submission's code. It is built and started only when the cache has no answer.

use super::builds::{Builds, PlanId};
use super::cache::Cache;
use super::driver_session::DriverSession;
use super::engine::Engine;
use super::execute::execute;
use super::inspect::{self, Patience};
use super::step::StepToRun;
use super::stimulus::{Stimulus, Visibility};
use super::trial;
use crate::error::{Context, Error, Result};
use crate::files;
use crate::intake::Submission;
use crate::language::{BuildError, CompilerWarning, Inspection, Listing, Product, WatchedRun};
use crate::limits::Limits;
use crate::locate::{Candidate, LocatedSubmission, Locator};
use crate::observation::{Observation, Obstacle, Outcome};
use crate::rubric::{Target, TargetUse};
use crate::text::SafeText;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

const LONGEST_REPAIR: usize = 300;

/// It shares its engine and borrows nothing, so it can be kept for a whole run or sent to a thread.
pub struct Runner {
    engine: Arc<Engine>,
    code: Arc<LocatedSubmission>,
    cache: Cache,
    // Declared before `builds`, so that processes end before their files go.
    visible_drivers: DriverSession,
    hidden_drivers: DriverSession,
    /// Apart, so that a sanitized run never changes what an ordinary one finds in memory.
    visible_watched: DriverSession,
    hidden_watched: DriverSession,
    builds: Builds,
}

impl Runner {
    pub fn new(engine: &Arc<Engine>, submission: &Submission, cache: Cache) -> Self {
        let code = engine.locator.locate(submission);
        let builds = Builds::new(engine, engine.uses_in_scope(), submission, &code);
        Self::of_parts(engine, code, builds, cache)
    }

    /// For a use that the rubric does not hold, such as running a student's tests on a solution.
    pub fn for_use(
        engine: &Arc<Engine>,
        used: &TargetUse,
        work: &Submission,
        cache: Cache,
    ) -> Self {
        let uses = std::slice::from_ref(used);
        let code = Locator::new(&engine.rubric.languages, uses, &[]).locate(work);
        let builds = Builds::new(engine, uses.iter(), work, &code);
        Self::of_parts(engine, code, builds, cache)
    }

    fn of_parts(
        engine: &Arc<Engine>,
        code: LocatedSubmission,
        builds: Builds,
        mut cache: Cache,
    ) -> Self {
        cache.begin_run();
        Self {
            engine: Arc::clone(engine),
            builds,
            code: Arc::new(code),
            cache,
            visible_drivers: DriverSession::default(),
            hidden_drivers: DriverSession::default(),
            visible_watched: DriverSession::default(),
            hidden_watched: DriverSession::default(),
        }
    }

    /// Ends the submission's processes, and gives back all that has been observed.
    pub fn into_cache(self) -> Cache {
        self.cache
    }

    pub fn cache_mut(&mut self) -> &mut Cache {
        &mut self.cache
    }

    pub fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    pub fn code(&self) -> &Arc<LocatedSubmission> {
        &self.code
    }

    /// What the target's code does. Code that is missing or does not build is an observation too.
    pub fn observe(
        &mut self,
        target: &Target,
        stimulus: &Stimulus,
        limits: &Limits,
    ) -> Result<Observation> {
        self.observe_for(None, target, stimulus, limits)
    }

    /// What the sanitizers see of a step. `limits` are the case's own.
    pub fn watch(
        &mut self,
        target: &Target,
        stimulus: &Stimulus,
        limits: &Limits,
        patience: Patience,
    ) -> Result<WatchedRun> {
        let limits = inspect::limits_for(limits, patience);
        let seen = self.observe_for(Some(Inspection::Sanitizers), target, stimulus, &limits)?;
        let located = self.code.code_of(target).ok_or_else(|| Error::fault("no code to watch"))?;
        Ok(inspect::read(&seen, &*self.engine.toolchain(&located.language)?.toolchain))
    }

    /// The compiler's warnings about the code that takes this stimulus.
    pub fn warnings(
        &mut self,
        target: &Target,
        stimulus: &Stimulus,
        inspection: Option<Inspection>,
    ) -> Result<Vec<CompilerWarning>> {
        for plan in self.builds.find(target.id, stimulus) {
            if self.builds.obstacle(plan, &mut self.cache)?.is_none() {
                let plan = self.builds.inspected(plan, inspection);
                self.builds.obstacle(plan, &mut self.cache)?;
                return self.builds.warnings(plan, &self.cache);
            }
        }
        Ok(Vec::new())
    }

    fn observe_for(
        &mut self,
        inspection: Option<Inspection>,
        target: &Target,
        stimulus: &Stimulus,
        limits: &Limits,
    ) -> Result<Observation> {
        if let Some(obstacle) = self.code.obstacle(target) {
            return Ok(blocked(obstacle.clone()));
        }
        let mut seen = None;
        for plan in self.builds.find(target.id, stimulus) {
            let plan = self.builds.inspected(plan, inspection);
            let latest = seen.insert(self.observe_plan(plan, target, stimulus, limits)?);
            // Fewer files may compile, but they cannot have a name that these lack.
            let Outcome::Blocked(obstacle) = &latest.outcome else { break };
            if obstacle.step.is_some() && obstacle.lacks.is_some() {
                break;
            }
        }
        seen.ok_or_else(|| Error::fault("a group with no code to run was asked for"))
    }

    fn observe_plan(
        &mut self,
        plan: PlanId,
        target: &Target,
        stimulus: &Stimulus,
        limits: &Limits,
    ) -> Result<Observation> {
        if let Some(obstacle) = self.builds.obstacle(plan, &mut self.cache)? {
            return Ok(blocked(obstacle));
        }
        let mut seen =
            self.observe_built(plan, stimulus, limits, self.watches_arguments(target))?;
        // These rest on the rubric's other cases, and so are kept out of the cache.
        let doubts = self.builds.data_doubts(plan);
        seen.left_out = seen.left_out.or_else(|| doubts.about(stimulus, &seen.outcome));
        Ok(seen)
    }

    fn observe_built(
        &mut self,
        plan: PlanId,
        stimulus: &Stimulus,
        limits: &Limits,
        watch: bool,
    ) -> Result<Observation> {
        let asked =
            serde_json::to_vec(&(stimulus, limits, watch)).or_fault("cannot encode a case")?;
        let key = files::hash_parts([self.builds.key(plan)?.as_bytes(), &asked]);
        if let Some(observation) = self.cache.observation(&key) {
            self.engine.tally.cases_cached.fetch_add(1, Relaxed);
            return Ok(observation);
        }

        let code = match self.builds.built(plan, &mut self.cache) {
            Ok(code) => code,
            Err(BuildError::Student(obstacle)) => return Ok(blocked(obstacle)),
            Err(BuildError::Grader(error)) => return Err(error),
        };
        let step = StepToRun { engine: &self.engine, code, stimulus, limits, watch };
        let is_watched = code.plan.variant.inspection.is_some();
        let drivers = match (stimulus.visibility, is_watched) {
            (Visibility::Visible, false) => &mut self.visible_drivers,
            (Visibility::Hidden, false) => &mut self.hidden_drivers,
            (Visibility::Visible, true) => &mut self.visible_watched,
            (Visibility::Hidden, true) => &mut self.hidden_watched,
        };
        let mut observation = match stimulus.visibility {
            Visibility::Visible => execute(&step, drivers)?,
            Visibility::Hidden => execute(&step, drivers).map_err(Error::in_hidden_case)?,
        };
        if stimulus.product() == Product::Program && !is_watched {
            trial::check_program(&self.engine, code.language, limits, &mut observation)?;
        }
        self.engine.tally.cases_run.fetch_add(1, Relaxed);
        self.cache.add_observation(key, &observation)?;
        Ok(observation)
    }

    /// Whether the target's calls report what became of their arguments.
    pub fn watches_arguments(&self, target: &Target) -> bool {
        self.engine.uses.iter().any(|used| used.target.id == target.id && used.watches_arguments)
    }

    /// The harmless differences in the files that were used.
    pub fn repairs(&self) -> Vec<SafeText> {
        let mut repairs = Vec::new();
        for used in self.engine.uses_in_scope() {
            if let Some(located) = self.code.code_of(&used.target) {
                repairs.extend_from_slice(&located.repairs);
                repairs.extend(self.builds.repairs(used.target.id, &self.cache));
            }
        }
        repairs.iter().map(|repair| SafeText::line(repair, LONGEST_REPAIR)).collect()
    }

    /// A file as the student's editor shows it.
    pub fn listing(&mut self, Candidate { language, source, .. }: &Candidate) -> Result<Listing> {
        let found = self.engine.toolchain(language)?;
        let key = files::hash_parts([found.fingerprint.as_bytes(), &source.bytes]);
        let text = match self.cache.listing(&key) {
            Some(text) => text.clone(),
            None => {
                let text = found.toolchain.listing(source)?;
                // Most files are their own listing, which is not worth a second copy.
                if text != source.text {
                    self.cache.add_listing(key, text.clone());
                }
                text
            }
        };
        Ok(Listing {
            path: source.file_name().shown().into(),
            language: language.name.clone(),
            text,
            ..Listing::default()
        })
    }
}

fn blocked(obstacle: Obstacle) -> Observation {
    Outcome::Blocked(obstacle).into()
}
