//! Gradescope: "Export Submissions" in, and an autograder's `results.json` out. It takes no sheet of
//! marks, so its writer serves `check`, which runs there, and not `export`.

mod download;
mod metadata;
mod report;

pub use metadata::AutograderMetadata;
pub use report::{HiddenReveal, render};

use crate::lms::matching::IdScheme;
use crate::lms::service::Service;

pub(super) const SERVICE: Service = Service {
    key: "gradescope",
    name: "Gradescope",
    download_name: "a Gradescope download",
    id_scheme: IdScheme::Lasting,
    read: download::read,
    writers: &[],
};
