//! `fairmark serve`: the marking desk, a front end over `marking` in the marker's own browser.
//!
//! The server draws every view from the static pages' templates. The page's script only turns keys
//! into requests and puts each reply in place, so no rule of marking is written twice.

mod actions;
mod downloads;
mod guard;
mod mend;
mod names;
mod queue_view;
mod request;
mod server;
mod state;
mod templates;
mod upkeep;
mod viewer;
mod visitor;
mod work_view;

pub use server::{DeskAddress, serve};
pub use state::DeskSettings;
