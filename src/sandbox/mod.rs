//! The only module that starts processes.

mod launch;

pub use launch::{Ending, Finished, Launch, Overrun};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Confinement {
    Bubblewrap,
    Landlock,
    None,
}

#[derive(Clone)]
pub struct Sandbox;
