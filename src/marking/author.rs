//! Who is marking, and the name that a mark is signed with.

use crate::sandbox::{self, Launch};
use crate::text;
use jiff::SignedDuration;
use std::env;

pub struct Marker {
    pub name: String,
    /// Tells apart two who go by one name. Claims and undoing belong to it.
    pub seat: String,
    /// How long their work stays theirs once nothing more is heard from them.
    pub claim_lasts: SignedDuration,
}

impl Marker {
    /// The seat goes by the name, so that one who stops with Ctrl-C gets their own work back.
    pub fn at_terminal(given: Option<&str>) -> Self {
        let name = author(given);
        Self {
            seat: format!("terminal of {name}"),
            name,
            claim_lasts: SignedDuration::from_mins(15),
        }
    }
}

/// The name given, else git's, else the login name.
pub fn author(given: Option<&str>) -> String {
    given
        .and_then(unless_blank)
        .or_else(git_user_name)
        .or_else(|| variable("USER"))
        .or_else(|| variable("USERNAME"))
        .or_else(home_folder_name)
        .unwrap_or_else(|| "unknown".to_owned())
}

fn git_user_name() -> Option<String> {
    let git = Launch::new(sandbox::find_program("git")?).args(["config", "user.name"]);
    let finished = sandbox::run_trusted(&git, b"").ok()?;
    unless_blank(&text::decode(&finished.stdout).text)
}

fn variable(name: &str) -> Option<String> {
    unless_blank(&env::var(name).ok()?)
}

fn home_folder_name() -> Option<String> {
    unless_blank(dirs::home_dir()?.file_name()?.to_str()?)
}

fn unless_blank(name: &str) -> Option<String> {
    let name = name.trim();
    if name.is_empty() { None } else { Some(name.to_owned()) }
}
