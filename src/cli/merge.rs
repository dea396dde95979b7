//! `fairmark merge`.

use super::{Exit, Global};
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Arguments {}

pub(super) fn run(_: &Global, _: Arguments) -> Result<Exit> {
    Err(Error::usage("`merge` is not built yet"))
}
