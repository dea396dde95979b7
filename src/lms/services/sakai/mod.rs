//! Sakai: the zip of "Download All" in, and one for "Upload All" out. The upload must mirror the
//! download, so the reader keeps its `grades.csv` and the names of its folders for the writer.

mod download;
mod folders;
mod grades;
mod upload;

use crate::lms::matching::IdScheme;
use crate::lms::service::{MarksWriter, Service};

pub const SERVICE: Service = Service {
    key: "sakai",
    name: "Sakai",
    download_name: "a Sakai download",
    id_scheme: IdScheme::Lasting,
    read: download::read,
    writers: &[MarksWriter {
        name: "sakai",
        help: "A zip for Upload All, with feedback",
        help_order: 1,
        write: upload::write,
    }],
};
