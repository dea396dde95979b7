//! Puts a scenario file's lines together into cases, and refuses what cannot be meant.

use super::line::{self, ScenarioLine};
use super::results::{read_returns, read_throws};
use crate::language::{Script, ScriptStep};
use crate::rubric::errors::{RubricError, SpannedError, SpannedResult};
use crate::rubric::model::case::{ExpectedEnding, StatedResults, Step};
use lazy_regex::regex_is_match;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub const MOST_FILE_BYTES: u64 = 4 << 20;
/// Every case carries it to the sandbox.
const MOST_PREAMBLE_BYTES: usize = 64 << 10;
const MOST_CASES: usize = 1000;
const MOST_STEPS: usize = 500;
/// Keys and comments may stand between a heading and its first step.
const NEARBY_LINES: usize = 10;

/// What the reading depends on, of the language that the steps are in.
#[derive(Clone, Copy)]
pub struct Dialect<'a> {
    pub language: &'a str,
    pub can_throw: bool,
    /// Whether its statements end in `;` or `}`.
    pub ends_statements: bool,
}

pub struct NamedScenario {
    pub name: String,
    pub step: Step,
    /// The bytes of each line that gives a key of case files.
    pub keys: Vec<Range<usize>>,
}

#[derive(Clone)]
struct NumberedLine<'a> {
    text: &'a str,
    number: u32,
    span: Range<usize>,
}

impl NumberedLine<'_> {
    fn error(&self, error: impl Into<RubricError>) -> SpannedError {
        SpannedError::new(self.span.clone(), error)
    }
}

/// `text` has LF line ends and no trailing blanks.
pub fn parse(text: &str, dialect: Dialect) -> SpannedResult<Vec<NamedScenario>> {
    let mut lines = numbered_lines(text).peekable();
    let mut preamble = String::new();
    while let Some(line) = lines.next_if(|line| !opens_case(line)) {
        add_to_preamble(&mut preamble, &line, dialect)?;
    }
    let preamble: Arc<str> = preamble.into();

    let mut scenarios = Vec::new();
    let mut first_lines: BTreeMap<&str, u32> = BTreeMap::new();
    while let Some(heading) = lines.next() {
        let Some(ScenarioLine::Case(name)) = line::classify(heading.text) else { continue };
        if name.is_empty() {
            let help = "say what it tests, as in `case: a new list is empty`";
            return Err(heading.error("the case has no name").help(help));
        }
        if let Some(first) = first_lines.insert(name, heading.number) {
            let cause = format!("the case on line {first} has the same name");
            return Err(heading.error(cause).help("give each its own name"));
        }
        if scenarios.len() == MOST_CASES {
            let cause = format!("a file may have at most {MOST_CASES} cases");
            return Err(heading.error(cause).help("move the rest to another group"));
        }
        let (mut steps, mut keys) = (Vec::new(), BTreeMap::new());
        while let Some(line) = lines.next_if(|line| !opens_case(line)) {
            if let Some(ScenarioLine::Key(key)) = line::classify(line.text)
                && keys.insert(key, line.span.clone()).is_some()
            {
                return Err(line.error(format!("the case already has `{key}`")));
            }
            add_to_case(&mut steps, &line, dialect)?;
        }
        let step = finish_case(&heading, steps, &preamble, dialect)?;
        scenarios.push(NamedScenario {
            name: name.to_owned(),
            step,
            keys: keys.into_values().collect(),
        });
    }
    if scenarios.is_empty() {
        let help = "open each with a line such as `case: a new list is empty`";
        return Err(SpannedError::new(0..text.len(), "the file has no cases").help(help));
    }
    Ok(scenarios)
}

fn numbered_lines(text: &str) -> impl Iterator<Item = NumberedLine<'_>> {
    let mut start = 0;
    text.split('\n').zip(1..).map(move |(text, number)| {
        let span = start..start + text.len();
        start = span.end + 1;
        NumberedLine { text, number, span }
    })
}

fn opens_case(line: &NumberedLine) -> bool {
    line::opens_case(line.text)
}

fn add_to_preamble(
    preamble: &mut String,
    line: &NumberedLine,
    dialect: Dialect,
) -> SpannedResult<()> {
    // A first heading that is misspelt would otherwise turn its whole case into source.
    if line.text.starts_with("> ") {
        let help = "put a line `case: NAME` above it, in small letters and with its colon";
        return Err(line.error("a step comes before the first case").help(help));
    }
    // Either line alone could be source.
    if line.text.trim_start().starts_with("> ")
        && preamble
            .lines()
            .rev()
            .take(NEARBY_LINES)
            .any(|above| line::opens_case(above.trim_start()))
    {
        let help = "remove the blanks before its `case:` and before each of its lines";
        return Err(line.error("the case that this step is in is indented").help(help));
    }
    if !(dialect.ends_statements && is_hash_comment(line.text)) {
        preamble.push_str(line.text);
    }
    preamble.push('\n');
    if preamble.len() > MOST_PREAMBLE_BYTES {
        let most = MOST_PREAMBLE_BYTES >> 10;
        let cause = format!("the source before the first case may be at most {most} KB");
        return Err(line.error(cause).help("move it to a file that `provided` lists"));
    }
    Ok(())
}

/// People open a file with the comments that its cases take, which no compiler would. `# include`
/// is a directive, though.
fn is_hash_comment(line: &str) -> bool {
    regex_is_match!(r"^#+(\s|$)", line)
        && !regex_is_match!(
            r#"^#\s+(include\s*[<"]|(define|undef|ifn?def|if|elif|else|endif|pragma|error)\b)"#,
            line
        )
}

struct StepSoFar<'a> {
    opening: NumberedLine<'a>,
    script: ScriptStep,
    stated: StatedResults,
    /// Whether a result or `reads` has ended its code.
    is_closed: bool,
}

fn add_to_case<'a>(
    steps: &mut Vec<StepSoFar<'a>>,
    line: &NumberedLine<'a>,
    dialect: Dialect,
) -> SpannedResult<()> {
    let kind = line::classify(line.text).ok_or_else(|| line.error(line::unknown(line.text)))?;
    match kind {
        ScenarioLine::Nothing | ScenarioLine::Case(_) | ScenarioLine::Key(_) => Ok(()),
        ScenarioLine::Step(_) if steps.len() == MOST_STEPS => {
            let cause = format!("a case may have at most {MOST_STEPS} steps");
            Err(line.error(cause).help("use a loop, or several cases"))
        }
        ScenarioLine::Step(code) => {
            steps.push(StepSoFar::new(line, code));
            Ok(())
        }
        _ => {
            let Some(step) = steps.last_mut() else {
                let help = "put the step above it, opened with `> `";
                return Err(line.error("no step comes before this line").help(help));
            };
            step.add(kind, line.number, dialect).map_err(|error| line.error(error))
        }
    }
}

impl<'a> StepSoFar<'a> {
    fn new(opening: &NumberedLine<'a>, code: &str) -> Self {
        let line = opening.number;
        let code = code.to_owned();
        Self {
            opening: opening.clone(),
            script: ScriptStep { code, stdin: String::new(), keeps_no_names: false },
            stated: StatedResults { line, last_line: line, ending: None, prints: Vec::new() },
            is_closed: false,
        }
    }

    fn add(&mut self, kind: ScenarioLine, line: u32, dialect: Dialect) -> Result<(), RubricError> {
        match kind {
            ScenarioLine::Continuation(_) if self.is_closed => {
                let help = "a step's code comes before its results, and a value takes one line";
                return Err(RubricError::new("there is no code here to continue", help));
            }
            ScenarioLine::Continuation(code) => self.script.code.extend(["\n", code]),
            ScenarioLine::Reads(text) => self.script.stdin.extend([text, "\n"]),
            ScenarioLine::Prints(text) => self.stated.prints.push((text.to_owned(), line)),
            ScenarioLine::Returns(written) => {
                self.set_ending(read_returns(written)?, line)?;
                if dialect.ends_statements && !self.script.is_expression() {
                    return Err(RubricError::new(
                        "the step ends in `;` or `}`, so it is a statement and returns nothing",
                        "remove the `;`, or put an expression that ends in `}` in parentheses",
                    ));
                }
            }
            ScenarioLine::Throws(_) if !dialect.can_throw => {
                let cause = format!("{} has no exceptions, so no step throws", dialect.language);
                return Err(RubricError::new(cause, "test the result that reports the error"));
            }
            ScenarioLine::Throws(written) => {
                self.set_ending(read_throws(written)?, line)?;
                self.script.keeps_no_names = true;
            }
            ScenarioLine::Nothing
            | ScenarioLine::Case(_)
            | ScenarioLine::Step(_)
            | ScenarioLine::Key(_) => {}
        }
        self.is_closed = !matches!(kind, ScenarioLine::Continuation(_));
        self.stated.last_line = line;
        Ok(())
    }

    fn set_ending(&mut self, ending: ExpectedEnding, line: u32) -> Result<(), RubricError> {
        if let Some((earlier, at)) = &self.stated.ending {
            let word =
                if matches!(earlier, ExpectedEnding::Throws(_)) { "throws" } else { "returns" };
            let cause = format!("the step already has `{word}`, on line {at}");
            return Err(RubricError::new(cause, "a step has one `returns` or one `throws`"));
        }
        self.stated.ending = Some((ending, line));
        Ok(())
    }
}

fn finish_case(
    heading: &NumberedLine,
    steps: Vec<StepSoFar>,
    preamble: &Arc<str>,
    dialect: Dialect,
) -> SpannedResult<Step> {
    if steps.is_empty() {
        return Err(heading.error("the case has no steps").help("open each with `> `"));
    }
    for StepSoFar { opening, script, .. } in &steps {
        let code =
            if dialect.ends_statements { script.without_last_comment() } else { &script.code };
        if code.trim().is_empty() {
            let help = "a comment takes a line of its own that opens with `#`";
            return Err(opening.error("the step has no code").help(help));
        }
    }
    let (steps, stated) = steps.into_iter().map(|step| (step.script, step.stated)).unzip();
    Ok(Step::scenario(Script { preamble: Arc::clone(preamble), steps }, stated))
}
