//! The output folder and all that is made from it, through the real binary. Names are invented.

#[path = "../support/mod.rs"]
mod support;

mod adding;
mod browser;
mod class_page;
mod course;
mod desk;
mod exporting;
mod folder;
mod formats;
mod items;
mod marks;
mod packs;
mod regrading;
mod review;
mod shards;
mod shown_marks;
mod similarity;
mod student_view;
mod submission_pages;
