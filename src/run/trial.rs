//! Tells a broken toolchain from broken code.
//!
//! A failure that could be either has the toolchain tried on code that is no student's: the
//! reference, or a program that does nothing. Only that trial decides, so nothing that a student's
//! code prints or does can make it the grader's fault.

use super::data_files::SpareFiles;
use super::engine::Engine;
use super::plans;
use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::intake::{self, Work};
use crate::language::{
    BuildRequest, COMPILER_STOPPED, Commands, Entry, Language, Plan, Product, Source, Toolchain,
};
use crate::limits::Limits;
use crate::observation::{Observation, Obstacle, ObstacleKind, Outcome};
use crate::rubric::{ExitCode, Problem, Step, Target, TargetUse};
use crate::sandbox::{Ending, Feed, Overrun, SIGNAL_BASE};
use crate::text::{self, SafeText};
use lazy_regex::regex_is_match;
use std::sync::{Arc, PoisonError};

/// What a shell or the system's loader exits with, for a program that it cannot start.
const CANNOT_START: [i32; 2] = [126, 127];
const IDLE_NAME: &str = "idle";

struct Trial<'a> {
    engine: &'a Engine,
    language: &'a Language,
    limits: &'a Limits,
    /// The first visible case that runs a program to a good end.
    sample: Option<(&'a Target, &'a Step)>,
}

struct TrialFailure {
    is_in_build: bool,
    /// It was killed, or could not be started.
    is_abrupt: bool,
    said: String,
}

/// Fails if the obstacle is the toolchain's doing, and leaves it to a person if nothing can tell.
pub fn check_build(
    engine: &Engine,
    language: &Language,
    plan: &Plan,
    obstacle: &mut Obstacle,
) -> Result<()> {
    let is_own = language.commands.is_some();
    let is_refusal = obstacle.kind == ObstacleKind::DoesNotCompile;
    if obstacle.message.starts_with(COMPILER_STOPPED)
        || (is_refusal && (is_own || obstacle.at.is_empty()))
    {
        vouch_for(engine, language, &engine.rubric.limits)?;
    }
    // A tool may get through an empty file, and still fail on any other.
    if is_own
        && is_refusal
        && engine.rubric.reference.is_empty()
        && !points_at_code(&obstacle.message, plan)
    {
        obstacle.kind = ObstacleKind::Undecided;
    }
    Ok(())
}

/// Fails if the way in which a program ended is the toolchain's doing.
pub fn check_program(
    engine: &Engine,
    language: &Language,
    limits: &Limits,
    seen: &mut Observation,
) -> Result<()> {
    let is_own = language.commands.is_some();
    let did_not_start = seen.exit_code().is_some_and(|code| CANNOT_START.contains(&code));
    let is_doubtful = match seen.outcome {
        Outcome::Crashed { .. } => true,
        Outcome::Exited { code: 1.. } | Outcome::Memory | Outcome::Processes => is_own,
        _ => false,
    };
    if (did_not_start || is_doubtful) && (is_own || seen.stdout.is_empty()) {
        vouch_for(engine, language, limits)?;
    }
    // With no reference, a program that a build makes can be tried on nothing else.
    if is_own && did_not_start && seen.stdout.is_empty() && engine.rubric.reference.is_empty() {
        seen.left_out = Some("The program ended as one does that lacks a library or a tool".into());
    }
    Ok(())
}

fn vouch_for(engine: &Engine, language: &Language, limits: &Limits) -> Result<()> {
    let key = format!("{} {} {}", language.name, limits.memory_mb, limits.processes);
    let mut done = engine.trials.lock().unwrap_or_else(PoisonError::into_inner);
    let groups = engine.rubric.problems.iter().flat_map(Problem::groups).filter(|it| !it.hidden);
    let mut steps = groups.flat_map(|group| group.steps().map(move |step| (&group.target, step)));
    let sample = steps.find(|(_, step)| {
        matches!(step.expected.exit_code(), Some(ExitCode::Unstated | ExitCode::Is(0)))
    });
    done.entry(key).or_insert_with(|| Trial { engine, language, limits, sample }.decide()).clone()
}

/// Those of the first reference that has code for the target in this language.
pub fn reference_plans(engine: &Engine, language: &Language, used: &TargetUse) -> Vec<Plan> {
    let plans = engine.rubric.reference.iter().find_map(|solution| {
        let Ok(Work::Handed(files)) = intake::read_submission(&solution.path) else {
            return None;
        };
        let code = engine.locator.locate(&files);
        let located = code.code_of(&used.target).filter(|it| it.language.name == language.name)?;
        let (data, _) =
            SpareFiles::of(&files, &code).for_target(&engine.rubric, used.target.id, located);
        Some(plans::for_target(engine, &code, used, located, data))
    });
    plans.into_iter().flatten().map(|it| it.plan).collect()
}

impl Trial<'_> {
    fn decide(&self) -> Result<()> {
        let toolchain = &*self.engine.toolchain(self.language)?.toolchain;
        let failure = match (&self.language.commands, toolchain.idle_program()) {
            (Some(commands), _) => self.fault_in_commands(toolchain, commands)?,
            (None, Some(text)) => self.attempt(toolchain, &self.idle_plan(text, &[]))?,
            // Its drivers say when they are ready, and one that does not is a fault already.
            (None, None) => None,
        };
        let Some(TrialFailure { is_in_build, said, .. }) = failure else { return Ok(()) };
        let name = &self.language.name;
        let remedy = self.language.commands.as_ref().map(|_| {
            format!(
                "\nIf it needs a file or a folder, list that in `readable` under [language.{name}]."
            )
        });
        Err(Error::fault(format_args!(
            "{name} cannot {} a program in the sandbox, whoever wrote it:\n{}{}",
            if is_in_build { "build" } else { "run" },
            SafeText::block(said.trim(), 1500),
            remedy.unwrap_or_default()
        )))
    }

    /// No program is known in a rubric's own language but the reference, which a student's pack
    /// lacks. An empty file is the next best, though a sound tool may refuse it.
    fn fault_in_commands(
        &self,
        toolchain: &dyn Toolchain,
        commands: &Commands,
    ) -> Result<Option<TrialFailure>> {
        if let Some(plan) = self.reference_plan() {
            match self.attempt(toolchain, &plan)? {
                // A mistake in the reference is no fault of the tools.
                Some(failure)
                    if !failure.is_abrupt
                        && !lacks_something(&failure.said)
                        && points_at_code(&failure.said, &plan) => {}
                decided => return Ok(decided),
            }
        }
        let plan = self.idle_plan("", &[&commands.build[..], &commands.run].concat());
        let Some(failure) = self.attempt(toolchain, &plan)? else { return Ok(None) };
        if failure.is_abrupt || failure.is_not_about(&plan) {
            return Ok(Some(failure));
        }
        if !failure.is_in_build {
            return Ok(None);
        }
        // With nothing built, the tool that runs it can still show whether it starts.
        let commands = Some(Commands { build: Vec::new(), ..commands.clone() });
        let unbuilt = Language { commands, least_version: Vec::new(), ..self.language.clone() };
        let failure = self.attempt(&*unbuilt.find_toolchain(&self.engine.sandbox)?, &plan)?;
        Ok(failure
            .filter(|it| regex_is_match!("shared librar|Permission denied|^killed", &it.said)))
    }

    fn reference_plan(&self) -> Option<Plan> {
        let (engine, (target, _)) = (self.engine, self.sample?);
        let used = engine.uses.iter().find(|used| used.target.id == target.id)?;
        reference_plans(engine, self.language, used)
            .into_iter()
            .find(|plan| plan.product == Product::Program)
    }

    /// It has a file for each source that the `words` of a command name outright.
    fn idle_plan(&self, text: &str, words: &[String]) -> Plan {
        let extensions = &self.language.extensions;
        let is_source = |word: &&str| {
            !word.contains(['{', '*']) && extensions.contains(&FileName::new(word).extension())
        };
        let named =
            words.iter().flat_map(|word| word.split([' ', ';', '\'', '"'])).filter(is_source);
        let mut names: Vec<String> = named.map(|word| FileName::new(word).name().into()).collect();
        if names.is_empty() || words.iter().any(|word| word.contains("{main}")) {
            names.insert(
                0,
                format!("{IDLE_NAME}.{}", extensions.first().map_or("", String::as_str)),
            );
        }
        let sources = names.iter().map(|name| Arc::new(Source::from_text(name, text)));
        let mut plan = Plan::of_files(sources.collect(), Product::Program);
        if let Some((target, _)) = self.sample {
            plan.data = target.provided.iter().map(|given| given.file.clone()).collect();
        }
        plan
    }

    /// `None` if nothing went wrong that could be the toolchain's doing.
    fn attempt(&self, toolchain: &dyn Toolchain, plan: &Plan) -> Result<Option<TrialFailure>> {
        let sandbox = &self.engine.sandbox;
        let folder = sandbox.temporary_folder()?;
        let limits = &self.engine.rubric.limits;
        let request = BuildRequest { plans: &[plan], folder: folder.path(), limits };
        let mut launch = match toolchain.build(&request)?.pop().map(|built| built.entry) {
            Some(Ok(Entry::Process { launch, .. })) => launch.with_files(&plan.data),
            Some(Err(obstacle)) => return Ok(TrialFailure::in_build(&obstacle)),
            _ => return Ok(None),
        };
        let mut feed = Feed::default();
        if let Some((step, input)) =
            self.sample.and_then(|(_, it)| Some((it, it.action.program()?)))
        {
            launch = launch.args(&input.arguments).with_files(&step.setting.files);
            feed.stdin = input.stdin_bytes.as_ref().map_or(input.stdin.as_bytes(), |it| &it.0);
        }
        let finished = sandbox.run(&launch.within(self.limits), self.limits, &feed)?;
        let (is_abrupt, how) = match finished.ending {
            Ending::Exited(0) => return Ok(None),
            Ending::Exited(code) if code > SIGNAL_BASE => {
                (true, format!("killed by signal {}", code - SIGNAL_BASE))
            }
            Ending::Exited(code) => (CANNOT_START.contains(&code), finished.ending.to_string()),
            Ending::Stopped(Overrun::Memory | Overrun::Processes) => {
                (true, finished.ending.to_string())
            }
            Ending::Stopped(_) => return Ok(None),
        };
        let said = text::from_output(&[finished.stderr, finished.stdout].concat());
        let said = said.replace(&*folder.path().to_string_lossy(), IDLE_NAME);
        Ok(Some(TrialFailure { is_in_build: false, is_abrupt, said: format!("{how}\n{said}") }))
    }
}

impl TrialFailure {
    fn in_build(obstacle: &Obstacle) -> Option<Self> {
        let is_abrupt = obstacle.message.starts_with(COMPILER_STOPPED);
        (is_abrupt || obstacle.kind == ObstacleKind::DoesNotCompile).then(|| Self {
            is_in_build: true,
            is_abrupt,
            said: obstacle.message.clone(),
        })
    }

    /// A sound tool that refuses an empty file names it, or says that it has no `main`.
    fn is_not_about(&self, plan: &Plan) -> bool {
        let is_about_file = |line: &&str| {
            line.contains(IDLE_NAME)
                || plan.sources.iter().any(|source| line.contains(source.file_name().base()))
        };
        // The first line is fairmark's own.
        let (about, others): (Vec<&str>, Vec<&str>) =
            self.said.lines().skip(1).partition(is_about_file);
        let others = others.join("\n");
        let may_refuse =
            regex_is_match!(r"(?i)main|entry|empty|end of (?:file|input)|\beof\b|_start", &others);
        let is_silent_exit = !self.is_in_build && others.trim().is_empty();
        lacks_something(&others) || (about.is_empty() && !may_refuse && !is_silent_exit)
    }
}

/// Whether a complaint names one of the files or a name in them, or gives no cause at all. Its
/// first line is fairmark's own.
fn points_at_code(said: &str, plan: &Plan) -> bool {
    let said = said.split_once('\n').map_or("", |(_, rest)| rest.trim());
    said.is_empty()
        || regex_is_match!(
            r"(?i)undefined (?:reference|symbol)|multiple definition|\bline \d",
            said
        )
        || plan.sources.iter().any(|source| said.contains(source.file_name().name()))
}

/// The system's words for a file that is refused or absent.
fn lacks_something(said: &str) -> bool {
    regex_is_match!(
        r"(?im)permission denied|not permitted|read-only file|no such file|shared librar|cannot (?:execute|find module)|: (?:command )?not found$",
        said
    )
}
