//! The installed Racket, and the driver and helpers compiled with it once for this machine.

use crate::error::{Context, Error, Result};
use crate::files::TextFile;
use crate::language::shared::assets;
use crate::sandbox::{self, Launch};
use crate::text::SafeText;
use crate::{files, text};
use std::fs;
use std::path::{Path, PathBuf};

macro_rules! driver_files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("driver/", $name)))),*] };
}

/// These make the collection `fairmark`.
const DRIVER: &[(&str, &str)] = driver_files! {
    "assemble.rkt" "compile.rkt" "console.rkt" "describe.rkt" "driver.rkt" "errors.rkt" "expression.rkt"
    "forms.rkt" "helpers.rkt" "instrument.rkt" "libraries.rkt" "lists.rkt" "macros.rkt"
    "main.rkt" "meter.rkt" "modules.rkt" "names.rkt" "operations.rkt" "request.rkt" "source.rkt"
    "submission.rkt" "terms.rkt" "tests.rkt" "trace.rkt" "universe.rkt" "values.rkt" "wxme.rkt"
};

const INSTALL: &str = "Install the full distribution: `sudo apt install racket` on Debian or \
    Ubuntu, or from https://download.racket-lang.org, with its bin folder in PATH";

#[derive(serde::Deserialize)]
pub struct Installation {
    #[serde(skip)]
    program: PathBuf,
    #[serde(skip)]
    driver: PathBuf,
    pub version: String,
    /// Racket takes many seconds to start when it cannot read its own configuration.
    folders: Vec<PathBuf>,
}

impl Installation {
    pub fn find() -> Result<Self> {
        let program = sandbox::find_program("racket").and_then(|found| found.canonicalize().ok());
        let program =
            program.ok_or_else(|| Error::toolchain(format!("racket was not found. {INSTALL}")))?;
        let file = fs::metadata(&program).or_fault("cannot read the racket program")?;
        let identity = format!("{program:?} {} {:?}", file.len(), file.modified().ok());
        let key: Vec<_> = DRIVER.iter().map(|(_, text)| *text).chain([&*identity]).collect();
        let driver = assets::prepare("racket", &key, |folder| compile_driver(&program, folder))?;
        let doing = "cannot read the description of Racket";
        let description = fs::read(driver.join("racket.json")).or_fault(doing)?;
        Ok(Self { program, driver, ..serde_json::from_slice(&description).or_fault(doing)? })
    }

    /// Runs one of the driver's modules.
    pub fn launch(&self, module: &str) -> Launch {
        let launch = racket(&self.program, &self.driver).args(["-l-", module]);
        let readable = self.folders.iter().chain([&self.program, &self.driver]);
        (readable.fold(launch, Launch::reading))
            .env("PLT_COMPILED_FILE_CHECK", "exists")
            // A module above the default size would be interpreted, and so be slower to run.
            .env("PLT_CS_COMPILE_LIMIT", "1000000")
    }

    /// A folder that holds these helpers, compiled.
    pub fn compile_helpers(&self, helpers: &[TextFile]) -> Result<PathBuf> {
        let driver = self.driver.to_string_lossy();
        let parts = helpers.iter().flat_map(|helper| [&*helper.name, &helper.text]);
        let key: Vec<_> = parts.chain([&*driver]).collect();
        assets::prepare("racket-helpers", &key, |folder| {
            for helper in helpers {
                files::save(&folder.join(&helper.name), &helper.text)?;
            }
            let names = helpers.iter().map(|helper| format!("./{}", helper.name));
            let make = raco_make(&self.program, &self.driver).args(names).writing(folder);
            output_of(&make)?.map(drop).map_err(|complaint| {
                let complaint = complaint.replace(&*folder.to_string_lossy(), ".");
                Error::fault(format!("a Racket helper does not compile: {complaint}"))
            })
        })
    }
}

/// Packages that only this user has installed are left out, as they are in the sandbox.
fn racket(program: &Path, driver: &Path) -> Launch {
    Launch::new(program).args(["-U", "-S"]).arg(driver)
}

fn raco_make(program: &Path, driver: &Path) -> Launch {
    racket(program, driver).args(["-l-", "compiler/commands/make"])
}

fn compile_driver(program: &Path, folder: &Path) -> Result<()> {
    let collection = folder.join("fairmark");
    for (name, text) in DRIVER {
        files::save(&collection.join(name), text)?;
    }
    let unusable = |complaint| {
        Error::toolchain(format!("this Racket cannot be used. {INSTALL}.\n{complaint}"))
    };
    let make = raco_make(program, folder).args(DRIVER.iter().map(|(name, _)| name));
    output_of(&make.writing(&collection))?.map_err(unusable)?;
    let describe = racket(program, folder).args(["-l-", "fairmark/describe"]);
    files::save(&folder.join("racket.json"), output_of(&describe)?.map_err(unusable)?)
}

/// What a trusted command printed, or its complaint.
fn output_of(launch: &Launch) -> Result<Result<Vec<u8>, String>> {
    let finished = sandbox::run_trusted(launch, b"")?;
    let complaint = text::from_output(&finished.stderr);
    let complaint = complaint.split("\n  context...:").next().unwrap_or_default();
    Ok(if finished.succeeded() {
        Ok(finished.stdout)
    } else {
        Err(SafeText::block(complaint, 2000).into())
    })
}
