//! Blackboard: the flat zip of "Assignment File Download" in. It has no writer of its own, since
//! `--to csv` fills in the Grade Center's sheet as it came.

mod download;
mod receipt;

use crate::lms::matching::IdScheme;
use crate::lms::service::Service;

pub const SERVICE: Service = Service {
    key: "blackboard",
    name: "Blackboard",
    download_name: "a Blackboard download",
    id_scheme: IdScheme::Lasting,
    read: download::read,
    writers: &[],
};
