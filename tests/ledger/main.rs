//! The output folder and all that is made from it, through the real binary. Names are invented.

#[path = "../support/mod.rs"]
mod support;

mod adding;
mod browser;
mod course;
mod exporting;
mod folder;
mod formats;
mod marks;
mod packs;
mod regrading;
mod review;
mod shards;
mod student_view;
