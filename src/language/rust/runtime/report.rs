//! Replies from a program or a case. The last one counts, so each finding is sent at once.

use crate::value::quoted;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, panic, process};

pub const OPENING: &str = r#"@fairmark {"id":"program","#;
/// With no value, this leaves the outcome to the way that the process ends.
pub const UNFINISHED: &str = r#""outcome":"returned""#;

/// The first is the cause; any other is likely to be a `join` that passed it on.
static FIRST_PANIC: Mutex<Option<String>> = Mutex::new(None);

/// Probes add these, and every reply has them all.
pub struct ReenteredFunction {
    /// Its probe's.
    pub index: usize,
    pub name: &'static str,
    /// As JSON.
    pub at: &'static str,
}

static REENTERED: Mutex<Vec<ReenteredFunction>> = Mutex::new(Vec::new());

pub fn reentered() -> MutexGuard<'static, Vec<ReenteredFunction>> {
    REENTERED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Bracketed, so that a search of `cut` for the key of 1 does not find that of 11.
pub fn key_of(index: usize) -> String {
    format!("<{index}>")
}

/// The items of a reply's `reentered`.
fn reentered_json() -> String {
    let mut items = Vec::new();
    for ReenteredFunction { index, name, at } in reentered().iter() {
        let key = key_of(*index);
        let name = quoted(name);
        items.push(format!(r#"{{"key":"{key}","name":{name},"at":{at}}}"#));
    }
    items.join(",")
}

pub fn is_untraced() -> bool {
    env::var_os("FAIRMARK_UNTRACED").is_some()
}

/// `outcome` is the reply's last fields.
pub fn send(outcome: &str) {
    let found = reentered_json();
    let untraced = is_untraced();
    let reply = format!("\n{OPENING}\"reentered\":[{found}],\"untraced\":{untraced},{outcome}}}\n");
    let _ = io::stderr().write_all(reply.as_bytes());
}

pub fn finish(outcome: &str) -> ! {
    send(outcome);
    process::exit(1)
}

pub fn note_panics() {
    panic::set_hook(Box::new(|panic| {
        let payload = panic.payload();
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
        let message: String = message.chars().take(2000).collect();
        let at = panic.location().and_then(place).unwrap_or_else(|| "null".to_owned());
        first_panic().get_or_insert(format!(r#","message":{},"at":{at}"#, quoted(&message)));
    }));
}

fn first_panic() -> MutexGuard<'static, Option<String>> {
    FIRST_PANIC.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn forget_panic() {
    *first_panic() = None;
}

pub fn panic_outcome() -> String {
    format!(
        r#""outcome":"threw","types":["panic"]{}"#,
        first_panic().as_deref().unwrap_or_default()
    )
}

/// Each line of the variable is a copy's path, a tab and the student's own name for it.
fn place(location: &panic::Location) -> Option<String> {
    let files = env::var("FAIRMARK_FILES").ok()?;
    let path = location.file().replace('\\', "/");
    let mut names = files.lines().filter_map(|line| line.split_once('\t'));
    let (_, name) = names.find(|(copy, _)| path.ends_with(copy))?;
    Some(format!(r#"{{"file":{},"line":{}}}"#, quoted(name), location.line()))
}
