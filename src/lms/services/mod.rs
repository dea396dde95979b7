//! The services that fairmark knows. Each is one file or folder, with its reader and its writer,
//! and this is the only list of them.

mod blackboard;
mod brightspace;
mod canvas;
mod git;
pub mod gradescope;
mod moodle;
pub mod plain;
mod sakai;

use super::service::Service;

/// The first to recognise a download reads it, so looser patterns come later. A Moodle file named
/// `ann_12_assignsubmission_file_1_2_x.py` would fit Canvas's too.
pub const SERVICES: &[&Service] = &[
    &gradescope::SERVICE,
    &sakai::SERVICE,
    &moodle::SERVICE,
    &brightspace::SERVICE,
    &blackboard::SERVICE,
    &canvas::SERVICE,
    &git::SERVICE,
    &plain::SERVICE,
];

/// The keys of those whose ids are only the names that somebody gave to files.
pub const NAMED_BY_HAND: [&str; 2] = [git::SERVICE.key, plain::SERVICE.key];

pub fn with_key(key: &str) -> Option<&'static Service> {
    SERVICES.iter().copied().find(|service| service.key == key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_that_format_1_stores_is_known() {
        for key in ["folder", "git", "sakai", "canvas", "moodle", "blackboard", "gradescope"] {
            assert!(with_key(key).is_some(), "{key}");
        }
    }
}
