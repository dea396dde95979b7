//! The files that a group's cases are read from, and none of whatever else lies among them.

use super::bundle;
use crate::error::Result;
use std::path::{Path, PathBuf};

const ENDINGS: [&str; 8] =
    ["in", "out", "ans", "transcript", "interaction", "args", "hint", "yaml"];
const KATTIS_GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

pub fn is_toml(source: &Path) -> bool {
    source.is_file() && source.extension().is_none_or(|ending| ending != "transcript")
}

/// For a folder of cases, or for one transcript with what lies beside it.
pub fn files_of(source: &Path) -> Result<Vec<PathBuf>> {
    let hidden = |name: &str| name.starts_with('.');
    let mut found = Vec::new();
    if source.is_dir() {
        found = bundle::walk(source, hidden)?;
        found.retain(|file| is_part_of_a_case(file.strip_prefix(source).unwrap_or(file)));
        return Ok(found);
    }
    for ending in ["transcript", "args", "hint", "yaml", "files"] {
        let beside = source.with_extension(ending);
        if beside.exists() {
            found.extend(bundle::walk(&beside, hidden)?);
        }
    }
    Ok(found)
}

fn is_part_of_a_case(relative: &Path) -> bool {
    let ends = |path: &Path, ending: &str| path.extension().is_some_and(|found| found == ending);
    ENDINGS.iter().any(|ending| ends(relative, ending))
        || relative.ancestors().any(|folder| ends(folder, "files"))
}

/// Where a Kattis package around `source` keeps its settings, the package's own file first.
pub fn kattis_settings(source: &Path) -> Option<(PathBuf, Vec<PathBuf>)> {
    let is_package = |data: &&Path| {
        data.ends_with("data")
            && (data.with_file_name("problem.yaml").is_file() || data.join("secret").is_dir())
    };
    let data = source.ancestors().find(is_package)?;
    let folders = source.ancestors().take_while(|folder| folder.starts_with(data));
    let settings = folders.flat_map(|folder| KATTIS_GROUP_FILES.map(|name| folder.join(name)));
    Some((data.with_file_name("problem.yaml"), settings.filter(|file| file.is_file()).collect()))
}
