//! The kinds of confinement, as a user names them in `--sandbox` and reads of them in messages.

use super::trusted::find_program;
use std::fmt::{self, Display};

/// How student code is kept from the rest of the machine, strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Confinement {
    Bubblewrap,
    Landlock,
    None,
}

impl Display for Confinement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bubblewrap => "bubblewrap",
            Self::Landlock => "landlock",
            Self::None => "none",
        })
    }
}

impl Confinement {
    /// What to do when this confinement does not start.
    pub fn remedy(self) -> &'static str {
        if !cfg!(target_os = "linux") {
            return "It needs Linux; on Windows, WSL 2 will do.";
        }
        match self {
            Self::Bubblewrap if find_program("bwrap").is_none() => {
                "Install it with `sudo apt-get install bubblewrap`."
            }
            Self::Bubblewrap => {
                "It needs version 0.5 or later, and user namespaces, which Docker and recent \
                 Ubuntu releases restrict."
            }
            Self::Landlock => {
                "It needs Linux 5.13 or later, with Landlock among its security modules."
            }
            Self::None => "Check that the temporary folder can be written to.",
        }
    }
}
