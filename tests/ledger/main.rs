//! The output folder and all that is made from it, through the real binary. Names are invented.

#[path = "../support/mod.rs"]
mod support;

mod browser;
mod course;
mod folder;
mod formats;
mod marks;
mod packs;
mod review;
mod shards;
mod student_view;
