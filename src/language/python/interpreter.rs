//! Finds the installed Python, and one that has pytest.

use crate::error::{Error, Result};
use crate::language::shared::discover::{self, VersionSettings};
use std::path::{Path, PathBuf};

pub const REMEDY: &str = if cfg!(target_os = "linux") {
    "Install Python 3.9 or later, as with `sudo apt-get install python3`."
} else {
    "Install Python 3.9 or later from https://www.python.org."
};
const PYTEST_REMEDY: &str = if cfg!(target_os = "linux") {
    "The suite needs pytest. Install it, as with `sudo apt-get install python3-pytest`."
} else {
    "The suite needs pytest. Install it with `pip install pytest`."
};
/// Where a system's package of pytest is, whichever Python comes first in `PATH`.
const SYSTEM_PYTHON: &str = "/usr/bin/python3";
const PRINT_REAL_PROGRAM: &str = "import sys; print(sys.executable)";

const VERSION_SETTINGS: VersionSettings = VersionSettings {
    variables: &["PYENV_VERSION", "PYENV_ROOT", "VIRTUAL_ENV"],
    files: &[".python-version", ".pyenv/version"],
};

pub fn find() -> Result<PathBuf> {
    // On Windows, `python3` is usually only an invitation to the store.
    let names = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };
    let shim = discover::program(&names, REMEDY)?;
    let question = running(PRINT_REAL_PROGRAM);
    discover::behind_shim(&shim, &VERSION_SETTINGS, &question, |path| PathBuf::from(path))
}

pub fn running(code: &str) -> [&str; 5] {
    ["-I", "-X", "utf8", "-c", code]
}

/// The `usual` one if it can be.
pub fn with_pytest(usual: &Path) -> Result<&Path> {
    let has_it = |program: &&Path| discover::ask(program, &running("import pytest")).is_ok();
    [usual, Path::new(SYSTEM_PYTHON)]
        .into_iter()
        .find(has_it)
        .ok_or(Error::toolchain(PYTEST_REMEDY))
}

pub fn has_pytest_somewhere() -> bool {
    find().is_ok_and(|usual| with_pytest(&usual).is_ok())
}
