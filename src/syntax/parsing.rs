//! Runs tree-sitter within the limits. Its progress is counted. Its last act, at the end of a text
//! that is unfinished, cannot be stopped and takes time and memory with the square of what is still
//! open. So a long parse is also watched through its log, and stopped before that can be much.

use super::budget::{BYTES_PER_STEP, DEEPEST, LONGEST_EXPRESSION, MOST_ERRORS};
use super::budget::{ParseBudget, ParseLimit};
use super::tables::without_long_tables;
use super::tree::is_deeper_than;
use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tree_sitter::{Language, LogType, ParseOptions, ParseState, Parser, Tree};

/// How often tree-sitter reports its progress.
const STEPS_PER_REPORT: usize = 100;
/// A log is slow, and an ordinary file is done before this.
const UNWATCHED_REPORTS: usize = 40;
/// Of an expression's tokens times the ways in which it may be read, each of which copies them.
const MOST_COPIES: usize = 2_000_000;

pub fn parse(grammar: &Language, text: &str, budget: &mut ParseBudget) -> Result<Tree, ParseLimit> {
    let mut parser = Parser::new();
    // The registry's test shows that each grammar suits this tree-sitter.
    let _ = parser.set_language(grammar);
    let allowed = budget.allowance(text);
    let run = ParseRun { text: &without_long_tables(text), steps: Cell::new(0), allowed };
    let log = Arc::new(Mutex::new(ParseLog::default()));
    let mut unwatched = 0..UNWATCHED_REPORTS;
    let mut tree = run.proceed(&mut parser, || unwatched.next().is_none());
    if tree.is_none() && !run.is_spent() {
        let shared = Arc::clone(&log);
        parser.set_logger(Some(Box::new(move |kind, line| {
            if kind == LogType::Parse {
                locked(&shared).read(line);
            }
        })));
        tree = run.proceed(&mut parser, || locked(&log).limit().is_some());
    }
    budget.spend(run.steps.get());
    match tree.filter(|_| !run.is_spent()) {
        Some(tree) if is_deeper_than(tree.root_node(), DEEPEST) => Err(ParseLimit::Depth),
        Some(tree) => Ok(tree),
        None => Err(locked(&log).limit().unwrap_or(ParseLimit::Steps)),
    }
}

fn locked(log: &Mutex<ParseLog>) -> MutexGuard<'_, ParseLog> {
    log.lock().unwrap_or_else(PoisonError::into_inner)
}

struct ParseRun<'a> {
    text: &'a str,
    steps: Cell<usize>,
    allowed: usize,
}

impl ParseRun<'_> {
    fn is_spent(&self) -> bool {
        self.steps.get() > self.allowed
    }

    /// Starts the parser, or lets it go on from where it was stopped.
    fn proceed(&self, parser: &mut Parser, mut must_stop: impl FnMut() -> bool) -> Option<Tree> {
        // A lexer may go over the same text again and again, so it is fed in counted pieces.
        let mut feed = |start: usize, _| {
            self.steps.set(self.steps.get() + 1);
            let end = self.text.ceil_char_boundary(start + BYTES_PER_STEP);
            self.text.as_bytes().get(start..end).filter(|_| !self.is_spent()).unwrap_or_default()
        };
        let mut report = |_: &ParseState| {
            self.steps.set(self.steps.get() + STEPS_PER_REPORT);
            let stops = self.is_spent() || must_stop();
            if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut report);
        parser.parse_with_options(&mut feed, None, Some(options))
    }
}

#[derive(Default)]
struct ParseLog {
    errors: usize,
    /// Since a statement or an item of a list last ended.
    tokens: usize,
    /// Likewise: the times that a second reading of the text was taken up.
    forks: usize,
    is_forked: bool,
}

impl ParseLog {
    fn read(&mut self, line: &str) {
        if let Some(versions) = line.strip_prefix("process version:0, version_count:") {
            let is_forked = !versions.starts_with("1,");
            self.forks += usize::from(is_forked && !self.is_forked);
            self.is_forked = is_forked;
        } else if line.starts_with("process version:1,") {
            self.forks += usize::from(!std::mem::replace(&mut self.is_forked, true));
        } else if line.starts_with("shift state") {
            self.tokens += 1;
        } else if line.starts_with("resume version") {
            self.errors += 1;
        } else if let Some(symbol) = line.strip_prefix("reduce sym:")
            && (symbol.contains("_repeat") || symbol.contains("statement"))
        {
            (self.tokens, self.forks) = (0, 0);
        }
    }

    fn limit(&self) -> Option<ParseLimit> {
        if self.errors > MOST_ERRORS {
            return Some(ParseLimit::Errors);
        }
        let copies = (self.forks + self.errors) * self.tokens;
        (self.tokens > LONGEST_EXPRESSION || copies > MOST_COPIES).then_some(ParseLimit::Expression)
    }
}
