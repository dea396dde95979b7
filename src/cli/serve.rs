//! `fairmark serve`.

use super::global_options::GlobalOptions;
use super::output::{Exit, notify, print};
use crate::desk::{self, DeskAddress, DeskSettings};
use crate::error::{Error, Result};
use crate::ledger;
use crate::marking::{self, QueueFilter};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fairmark serve out
  fairmark serve out --share 2/3 --hide-names    the second of three markers
  fairmark serve out --port 8123 --no-open       for markers who come through an SSH tunnel";

/// Open the marking desk in a browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ServeArguments {
    /// The folder that `grade` wrote
    dir: PathBuf,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// Hide students' names from every marker
    #[arg(long)]
    hide_names: bool,
    /// Start with only this section of the roster
    #[arg(long, value_name = "NAME")]
    section: Option<String>,
    /// Start with only one of several equal shares, such as 2/3
    #[arg(long, value_name = "K/N")]
    share: Option<String>,
    /// Who is marking [default: git's user.name, else the login name]
    #[arg(long, value_name = "NAME", env = "FAIRMARK_AUTHOR")]
    author: Option<String>,
}

pub(super) fn run(global: &GlobalOptions, arguments: ServeArguments) -> Result<Exit> {
    let ServeArguments { dir, port, no_open, hide_names, section, share, author } = arguments;
    if section.is_some() || share.is_some() {
        let share = share.as_deref().map(str::parse).transpose().map_err(Error::usage)?;
        let filter = QueueFilter { section: section.clone(), share, ..QueueFilter::default() };
        marking::teams(&ledger::read_results(&dir)?, &filter)?;
    }
    let settings = DeskSettings {
        port: port.unwrap_or(0),
        author: marking::author(author.as_deref()),
        section,
        share,
        hides_names: hide_names,
        rubric: global.rubric_path_or(ledger::remembered_rubric(&dir)),
        confinement: global.sandbox,
        folder: dir,
    };
    desk::serve(settings, |DeskAddress { to_print, to_launch }| {
        print(format!("{to_print}\n"))?;
        notify("The marking desk is at that address. Whoever has it can mark. Ctrl-C stops it.");
        if !no_open && open::that_detached(to_launch).is_err() {
            notify("No browser could be started, so open the address yourself.");
        }
        Ok(())
    })?;
    Ok(Exit::Done)
}
