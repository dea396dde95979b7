//! `fairmark check`.

use super::{Exit, Global};
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Arguments {}

pub(super) fn run(_: &Global, _: Arguments) -> Result<Exit> {
    Err(Error::usage("`check` is not built yet"))
}
