//! What one step of a scenario should state, given what it did in every run.

use crate::judge::{self, CheckerAnswers, JudgedStep, short_type_name, without_addresses};
use crate::language::{Language, Script, ScriptStep};
use crate::observation::{Observation, Outcome};
use crate::rubric::scenario::ending_as_line;
use crate::rubric::{
    Case, Compare, ExpectedEnding, FileContent, Group, Pattern, StatedResults, Step,
};
use crate::text::SafeText;
use crate::value::Value;

const MOST_PRINTED_LINES: usize = 500;
const LONGEST_SHOWN: usize = 200;

/// Why a step's results cannot be written down.
pub enum StepTrouble {
    /// The reference fails it in a way that no answer can mend. The judge has the words.
    Fails,
    /// It throws what a mistyped step does.
    LooksMistyped(String),
    /// Its result is not the same in the run at this position.
    Differs(usize),
}

pub struct StepInRuns<'a> {
    pub group: &'a Group,
    pub case: &'a Case,
    pub language: &'a Language,
    pub code: &'a ScriptStep,
    pub stated: &'a StatedResults,
    pub first: &'a Observation,
    /// `None` for a run that ended before the step did.
    pub others: Vec<Option<&'a Observation>>,
}

impl StepInRuns<'_> {
    /// `notes` gets a remark on each result that is left unjudged.
    pub fn answer(&self, notes: &mut Vec<String>) -> Result<StatedResults, StepTrouble> {
        let line = self.stated.line;
        let ending = self.ending(notes)?;
        let stated = StatedResults { ending, prints: Vec::new(), ..self.stated.clone() };
        let prints = self.prints(&stated, notes)?;
        Ok(StatedResults {
            prints: prints.into_iter().map(|text| (text, line)).collect(),
            ..stated
        })
    }

    fn ending(
        &self,
        notes: &mut Vec<String>,
    ) -> Result<Option<(ExpectedEnding, u32)>, StepTrouble> {
        let old = StatedResults { prints: Vec::new(), ..self.stated.clone() };
        let expects_value = match &old.ending {
            Some(_) if self.holds(&old, self.first) => return Ok(old.ending),
            Some((ExpectedEnding::Returns(Pattern::Equal(_)), _)) => true,
            // A pattern says more than any one answer.
            Some((ExpectedEnding::Returns(_), _)) => return Err(StepTrouble::Fails),
            _ => false,
        };
        let ending = match &self.first.outcome {
            Outcome::Threw { types, at, .. } => Some(self.throwing(types, at.is_some())?),
            Outcome::Returned { value } if !self.first.void => self.returning(value, notes),
            _ => None,
        };
        if expects_value && ending.is_none() {
            return Err(StepTrouble::Fails);
        }
        let new = StatedResults { ending: ending.map(|ending| (ending, old.line)), ..old };
        match self.first_run_to_fail(&new) {
            Some(run) => Err(StepTrouble::Differs(run)),
            None => Ok(new.ending),
        }
    }

    fn throwing(
        &self,
        types: &[String],
        is_from_reference: bool,
    ) -> Result<ExpectedEnding, StepTrouble> {
        let name = short_type_name(types.first().ok_or(StepTrouble::Fails)?).to_owned();
        let rules = &self.language.spec.failures;
        let is_among = |names: &[&str]| types.iter().any(|it| names.contains(&short_type_name(it)));
        if self.first.lacks.is_some()
            || is_among(rules.slips)
            || (!is_from_reference && is_among(rules.slips_of_a_caller))
        {
            return Err(StepTrouble::LooksMistyped(name));
        }
        let ending = ExpectedEnding::Throws(vec![name]);
        ending_as_line(&ending).map(|_| ending).ok_or(StepTrouble::Fails)
    }

    fn returning(&self, value: &Value, notes: &mut Vec<String>) -> Option<ExpectedEnding> {
        let ending = ExpectedEnding::Returns(Pattern::Equal(value.clone()));
        let shown = self.language.spec.conventions.notation.value(value);
        let why = if ending_as_line(&ending).is_none() {
            "has no written form"
        } else if has_address(&shown) {
            "holds an address"
        } else {
            return Some(ending);
        };
        let shown = SafeText::line(&without_addresses(&shown), LONGEST_SHOWN);
        notes.push(format!(
            "the step gives {shown}, which {why} and is not judged. Ask for its parts"
        ));
        None
    }

    /// `ending` is what the step is now to state, with nothing printed.
    fn prints(
        &self,
        ending: &StatedResults,
        notes: &mut Vec<String>,
    ) -> Result<Vec<String>, StepTrouble> {
        let old: Vec<String> = self.stated.prints.iter().map(|(text, _)| text.clone()).collect();
        let printing = |lines: &[String]| {
            let prints = lines.iter().map(|text| (text.clone(), ending.line)).collect();
            StatedResults { prints, ..ending.clone() }
        };
        let comparison = &self.group.comparison;
        if !old.is_empty()
            && (!comparison.has_literal_answers() || self.holds(&printing(&old), self.first))
        {
            return Ok(old);
        }
        let printed = &self.first.stdout;
        if printed.trim().is_empty() {
            return Ok(Vec::new());
        }
        let lines: Vec<String> = printed.lines().map(|line| line.trim_end().to_owned()).collect();
        let new = printing(&lines);
        let why = if comparison.output == Compare::Regex {
            "is to be matched by a regular expression, written by hand"
        } else if lines.len() > MOST_PRINTED_LINES {
            "has too many lines"
        } else if has_address(printed) {
            "holds an address"
        } else if matches!(FileContent::of(printed.clone().into()), FileContent::Binary(_)) {
            "is not text"
        } else if !self.holds(&new, self.first) {
            "ends a line in a way that `prints` cannot state"
        } else if self.first_run_to_fail(&new).is_some() {
            "is not the same in every run"
        } else {
            return Ok(lines);
        };
        if !old.is_empty() {
            return Err(StepTrouble::Fails);
        }
        notes.push(format!("what the step prints {why}, so it is not judged"));
        Ok(Vec::new())
    }

    fn first_run_to_fail(&self, stated: &StatedResults) -> Option<usize> {
        self.others.iter().position(|seen| !seen.is_some_and(|seen| self.holds(stated, seen)))
    }

    /// The judge decides, as it would for a scenario of this step alone.
    fn holds(&self, stated: &StatedResults, seen: &Observation) -> bool {
        let script = Script { preamble: "".into(), steps: vec![self.code.clone()] };
        let step = Step::scenario(script, vec![stated.clone()]);
        let whole = Observation::from(Outcome::Returned { value: Value::Null });
        let judged = JudgedStep {
            group: self.group,
            case: self.case,
            step: &step,
            observation: &Observation { script_steps: vec![seen.clone()], ..whole },
            conventions: &self.language.spec.conventions,
        };
        judge::judge_step(judged, &CheckerAnswers::new()).failure.is_none()
    }
}

/// As in `Account@1b6d3586`, which no other program would print.
fn has_address(text: &str) -> bool {
    without_addresses(text) != text
}
