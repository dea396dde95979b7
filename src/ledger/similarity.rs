//! The copy check's two files in an output folder, which may or may not have been graded.

use super::folder::{check_is_apart, check_is_ours, kept_roster, sound_results};
use super::lock::{FolderLock, PATIENCE};
use super::marks::MarkStore;
use super::pages::{self, SIMILARITY_PAGE};
use super::publish::RESULTS;
use super::{overlay, reading, shard};
use crate::error::{Context, Result};
use crate::files;
use crate::results::Results;
use std::path::{Path, PathBuf};

const SIMILARITY_DATA: &str = "similarity.json";

/// It is locked only while it is written, so that markers need not wait for the comparison.
pub struct SimilarityFolder(PathBuf);

impl SimilarityFolder {
    pub fn open(folder: &Path, class: &Path) -> Result<Self> {
        check_is_apart(folder, class)?;
        check_is_ours(folder)?;
        Ok(Self(folder.to_owned()))
    }

    /// The roster that the folder was graded with.
    pub fn kept_roster(&self) -> Option<PathBuf> {
        Some(kept_roster(&self.0)).filter(|path| path.is_file())
    }

    pub fn results(&self) -> Result<Option<Results>> {
        sound_results(&self.0)
    }

    /// Also has the class page link to it. No result or mark is written.
    pub fn save(&self, page: &str, data: &[u8]) -> Result<()> {
        let folder = &self.0;
        std::fs::create_dir_all(folder)
            .or_usage(format_args!("cannot make the folder {}", folder.display()))?;
        // The lock's file would make a lone copy of results pass for a folder that lost its marks.
        let is_lone_copy = folder.join(RESULTS).exists() && reading::is_lone_copy(folder);
        let _lock = (!is_lone_copy).then(|| FolderLock::take(folder, PATIENCE)).transpose()?;
        files::save(&folder.join(SIMILARITY_DATA), data)?;
        files::save(&folder.join(SIMILARITY_PAGE), page)?;
        if folder.join(pages::CLASS_PAGE).exists()
            && let Some(results) = self.results()?
        {
            let shard = shard::read_label(folder)?.map(|label| label.shard);
            let unused = overlay::unused(&MarkStore::read(folder)?, &results, shard.as_ref());
            pages::write_class_page(folder, &results, &unused, shard.as_ref())?;
        }
        Ok(())
    }
}
