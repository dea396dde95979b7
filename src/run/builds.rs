//! One submission's plans, each built when it is first needed.

use super::cache::{BuildRecord, Cache};
use super::data_files::{DataDoubts, SpareFiles};
use super::engine::Engine;
use super::plans::{TargetPlan, for_target};
use super::stimulus::Stimulus;
use super::{command_suite, trial};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::intake::Submission;
use crate::language::{
    BuildRequest, BuildResult, CompilerWarning, Entry, Inspection, Language, Plan, Variant,
    WarnedBuild,
};
use crate::locate::LocatedSubmission;
use crate::observation::Obstacle;
use crate::rubric::{TargetId, TargetUse};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tempfile::TempDir;

/// A plan's place among a submission's [`Builds`].
#[derive(Debug, Clone, Copy)]
pub struct PlanId(usize);

pub struct Builds {
    engine: Arc<Engine>,
    /// In the rubric's order, with each target's calls before its program.
    plans: Vec<PlannedBuild>,
    folders: Vec<TempDir>,
    /// Whether what has been built so far is started in more than one way.
    has_company: bool,
}

struct PlannedBuild {
    target: TargetId,
    language: Arc<Language>,
    plan: Plan,
    is_fallback: bool,
    /// The second builds that have been asked for of this one.
    inspections: Vec<(Inspection, PlanId)>,
    data_doubts: DataDoubts,
    /// Made on first need, since that looks for the toolchain.
    key: Option<String>,
    entry: Option<Result<Entry, Obstacle>>,
}

impl PlannedBuild {
    /// A suite may be a hidden group's, and must lie in no folder that other code can read.
    fn is_built_alone(&self) -> bool {
        self.is_fallback || self.plan.suite.is_some() || self.is_inspected()
    }

    /// Such a build must have no bearing on the others, or on what is reported of them.
    fn is_inspected(&self) -> bool {
        self.plan.variant.inspection.is_some()
    }
}

/// A plan that has been built, and how to start it.
#[derive(Clone, Copy)]
pub struct BuiltPlan<'a> {
    pub language: &'a Language,
    pub plan: &'a Plan,
    pub entry: &'a Entry,
    /// Whether the submission has anything else to start, which might follow in the same sandbox.
    pub has_company: bool,
}

impl Builds {
    pub fn new<'a>(
        engine: &Arc<Engine>,
        uses: impl Iterator<Item = &'a TargetUse>,
        submission: &Submission,
        code: &LocatedSubmission,
    ) -> Self {
        let mut spare_files = SpareFiles::of(submission, code);
        let mut plans = Vec::new();
        for used in uses {
            let Some(located) = code.code_of(&used.target) else { continue };
            let (data, data_doubts) =
                spare_files.for_target(&engine.rubric, used.target.id, located);
            for TargetPlan { plan, is_fallback } in for_target(engine, code, used, located, data) {
                plans.push(PlannedBuild {
                    target: used.target.id,
                    language: Arc::clone(&located.language),
                    plan,
                    is_fallback,
                    inspections: Vec::new(),
                    data_doubts: data_doubts.clone(),
                    key: None,
                    entry: None,
                });
            }
        }
        Self { engine: Arc::clone(engine), plans, folders: Vec::new(), has_company: false }
    }

    /// The plans that can take the stimulus. The second is for when the first does not compile.
    pub fn find(&self, target: TargetId, stimulus: &Stimulus) -> Vec<PlanId> {
        let script = stimulus.script();
        let fits = |own: &PlannedBuild| {
            (own.target, own.plan.product) == (target, stimulus.product())
                && !own.is_inspected()
                && script.is_none_or(|script| own.plan.scripts.contains(script))
        };
        (0..self.plans.len()).filter(|&index| fits(&self.plans[index])).map(PlanId).collect()
    }

    /// The same plan, to be built for an inspection if there is one.
    pub fn inspected(&mut self, id: PlanId, inspection: Option<Inspection>) -> PlanId {
        let (second, own) = (PlanId(self.plans.len()), &mut self.plans[id.0]);
        let Some(wanted) = inspection else { return id };
        if let Some((_, known)) = own.inspections.iter().find(|(kind, _)| *kind == wanted) {
            return *known;
        }
        own.inspections.push((wanted, second));
        let planned = PlannedBuild {
            target: own.target,
            language: Arc::clone(&own.language),
            plan: Plan {
                variant: Variant { inspection, ..Variant::default() },
                ..own.plan.clone()
            },
            is_fallback: false,
            inspections: Vec::new(),
            data_doubts: own.data_doubts.clone(),
            key: None,
            entry: None,
        };
        self.plans.push(planned);
        second
    }

    /// What the compiler said of a plan that has been built, in this run or an earlier one.
    pub fn warnings(&mut self, id: PlanId, cache: &Cache) -> Result<Vec<CompilerWarning>> {
        let listed = cache.listing(&warnings_key(&self.key(id)?));
        Ok(listed.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default())
    }

    pub fn data_doubts(&self, PlanId(index): PlanId) -> &DataDoubts {
        &self.plans[index].data_doubts
    }

    /// A hash of all that goes into the plan's build.
    pub fn key(&mut self, PlanId(index): PlanId) -> Result<String> {
        let own = &mut self.plans[index];
        if let Some(key) = &own.key {
            return Ok(key.clone());
        }
        let Plan {
            sources,
            support,
            data,
            libraries,
            scripts,
            suite,
            modules,
            function,
            other_functions,
            product,
            variant,
        } = &own.plan;
        let tools = &self.engine.toolchain(&own.language)?.fingerprint;
        let limits = self.engine.rubric.limits.for_building();
        let steps = scripts.iter().flat_map(|script| &script.steps);
        let settings = (
            tools,
            sources.iter().map(|source| source.is_provided).collect::<Vec<_>>(),
            support,
            (libraries, suite),
            // A request leaves this out, though a build depends on it.
            (scripts, steps.map(|step| step.keeps_no_names).collect::<Vec<_>>()),
            modules,
            function,
            other_functions,
            product,
            variant,
            limits.cpu,
            limits.memory_mb,
        );
        let settings = serde_json::to_vec(&settings).or_fault("cannot encode a plan")?;
        let files = sources.iter().flat_map(|source| [source.path.as_bytes(), &source.bytes]);
        let data = data.iter().flat_map(|file| [file.name.as_bytes(), &file.bytes]);
        let key = files::hash_parts(files.chain([&settings[..]]).chain(data));
        own.key = Some(key.clone());
        Ok(key)
    }

    /// Why the plan cannot be run. It is built only if the cache does not know.
    pub fn obstacle(&mut self, id: PlanId, cache: &mut Cache) -> Result<Option<Obstacle>> {
        let key = self.key(id)?;
        if cache.build(&key).is_none() {
            self.build(id, cache)?;
        }
        Ok(cache.build(&key).and_then(|record| record.obstacle.clone()))
    }

    /// Builds the plan, unless this run has done so already.
    pub fn built(&mut self, id: PlanId, cache: &mut Cache) -> BuildResult<BuiltPlan<'_>> {
        if self.plans[id.0].entry.is_none() {
            self.build(id, cache)?;
        }
        let PlannedBuild { language, plan, entry, .. } = &self.plans[id.0];
        match entry {
            Some(Ok(entry)) => {
                Ok(BuiltPlan { language, plan, entry, has_company: self.has_company })
            }
            Some(Err(obstacle)) => Err(obstacle.clone().into()),
            None => Err(Error::fault("a plan was left unbuilt").into()),
        }
    }

    /// What was mended in building a target, in this run or an earlier one.
    pub fn repairs(&self, target: TargetId, cache: &Cache) -> Vec<String> {
        let mut repairs = Vec::new();
        for own in self.plans.iter().filter(|own| own.target == target && !own.is_inspected()) {
            if let Some(record) = own.key.as_ref().and_then(|key| cache.build(key)) {
                repairs.extend_from_slice(&record.repairs);
            }
        }
        repairs
    }

    fn build(&mut self, needed: PlanId, cache: &mut Cache) -> Result<()> {
        let batch = self.batch_for(needed, cache)?;
        let engine = Arc::clone(&self.engine);
        let folder = engine.sandbox.temporary_folder()?;
        let plans: Vec<&Plan> = batch.iter().map(|id| &self.plans[id.0].plan).collect();
        let request =
            BuildRequest { plans: &plans, folder: folder.path(), limits: &engine.rubric.limits };
        let language = &self.plans[needed.0].language;
        let has_commands = plans[0].suite.as_ref().is_some_and(|suite| suite.commands.is_some());
        let mut results = if has_commands {
            WarnedBuild::silent(command_suite::build(&engine, language, &request)?)
        } else {
            engine.toolchain(language)?.toolchain.build_with_warnings(&request)?
        };
        engine.tally.builds.fetch_add(1, Relaxed);
        if results.len() != batch.len() {
            return Err(Error::fault("a language built nothing for a problem"));
        }
        // A compiler reports a full disk as it does a student's mistake.
        if results.iter().any(|own| own.built.entry.is_err()) {
            engine.sandbox.check_room()?;
        }
        for (plan, WarnedBuild { built, .. }) in plans.iter().zip(&mut results) {
            if let Err(obstacle) = &mut built.entry
                && !has_commands
            {
                trial::check_build(&engine, language, plan, obstacle)?;
            }
        }
        self.folders.push(folder);
        for (id, WarnedBuild { built, warnings }) in batch.into_iter().zip(results) {
            if !warnings.is_empty() {
                let json = serde_json::to_string(&warnings).or_fault("cannot encode warnings")?;
                cache.add_listing(warnings_key(&self.key(id)?), json);
            }
            let record =
                BuildRecord { obstacle: built.entry.clone().err(), repairs: built.repairs };
            cache.add_build(self.key(id)?, record);
            self.plans[id.0].entry = Some(built.entry);
        }
        let marked = self.plans.iter().filter(|own| !own.is_inspected());
        let entries = marked.filter_map(|own| own.entry.as_ref()?.as_ref().ok());
        let launches: Vec<_> = entries.flat_map(Entry::launches).collect();
        self.has_company = launches.windows(2).any(|pair| pair[0] != pair[1]);
        Ok(())
    }

    /// The needed plan's target, and every other plan in its language that the cache knows nothing
    /// of, since one start of a compiler can serve them all.
    fn batch_for(&mut self, needed: PlanId, cache: &Cache) -> Result<Vec<PlanId>> {
        if self.plans[needed.0].is_built_alone() {
            return Ok(vec![needed]);
        }
        let target = self.plans[needed.0].target;
        let language = Arc::clone(&self.plans[needed.0].language);
        let mut batch = Vec::new();
        for index in 0..self.plans.len() {
            let own = &self.plans[index];
            if own.entry.is_some() || own.is_built_alone() || own.language.name != language.name {
                continue;
            }
            if own.target == target || cache.build(&self.key(PlanId(index))?).is_none() {
                batch.push(PlanId(index));
            }
        }
        Ok(batch)
    }
}

fn warnings_key(build_key: &str) -> String {
    format!("warnings of {build_key}")
}
