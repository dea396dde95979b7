//! The installed Racket, and the driver and helpers compiled with it once for this machine.

use crate::error::{Context, Error, Result};
use crate::files::{self, TextFile};
use crate::language::shared::embedded::{DriverSources, EmbeddedDriver, UnpackedDriver};
use crate::language::shared::{assets, discover};
use crate::sandbox::{self, Launch};
use crate::text::{self, SafeText};
use include_dir::include_dir;
use serde::Deserialize;
use std::fs;
use std::path::{Path, PathBuf};

const REMEDY: &str = "Install the full distribution: `sudo apt install racket` on Debian or \
    Ubuntu, or from https://download.racket-lang.org, with its bin folder in PATH.";
const DESCRIPTION_FILE: &str = "racket.json";
const LONGEST_COMPLAINT: usize = 2000;

/// The subfolder makes them the collection `fairmark`, which helpers require.
static DRIVER_SOURCES: DriverSources = DriverSources {
    name: "racket",
    files: include_dir!("$CARGO_MANIFEST_DIR/src/language/racket/driver"),
    extensions: &["rkt"],
    subfolder: "fairmark",
    remedy: REMEDY,
};

pub struct RacketInstallation {
    program: PathBuf,
    driver_folder: PathBuf,
    description: RacketDescription,
}

/// What `driver/describe.rkt` prints.
#[derive(Deserialize)]
struct RacketDescription {
    version: String,
    /// Racket takes many seconds to start when it cannot read its own configuration.
    folders: Vec<PathBuf>,
}

impl RacketInstallation {
    pub fn find() -> Result<Self> {
        let found = discover::program(&["racket"], REMEDY)?;
        let program = found.canonicalize().or_fault("cannot read the racket program")?;
        // The driver is needed at once, since a part of it tells the version.
        let driver = EmbeddedDriver::new(&DRIVER_SOURCES, &program, "");
        let driver_folder =
            driver.folder(|unpacked| compile_driver(&program, unpacked))?.to_owned();
        let doing = "cannot read the description of Racket";
        let json = fs::read(driver_folder.join(DESCRIPTION_FILE)).or_fault(doing)?;
        let description = serde_json::from_slice(&json).or_fault(doing)?;
        Ok(Self { program, driver_folder, description })
    }

    pub fn version(&self) -> &str {
        &self.description.version
    }

    /// Runs one of the driver's modules.
    pub fn launch(&self, module: &str) -> Launch {
        let mut launch = run_module(&self.program, &self.driver_folder, module);
        launch.readable.extend_from_slice(&self.description.folders);
        launch
            .reading(&self.program)
            .reading(&self.driver_folder)
            .env("PLT_COMPILED_FILE_CHECK", "exists")
            // A module above the default size would be interpreted, and so be slower to run.
            .env("PLT_CS_COMPILE_LIMIT", "1000000")
    }

    /// A folder that holds these helpers, compiled.
    pub fn compile_helpers(&self, helpers: &[TextFile]) -> Result<PathBuf> {
        let driver_folder = self.driver_folder.to_string_lossy();
        let mut key = vec![&*driver_folder];
        for helper in helpers {
            key.extend([helper.name.as_str(), &helper.text]);
        }
        assets::prepare("racket-helpers", &key, |folder| self.compile_helpers_in(folder, helpers))
    }

    fn compile_helpers_in(&self, folder: &Path, helpers: &[TextFile]) -> Result<()> {
        let mut make = raco_make(&self.program, &self.driver_folder).writing(folder);
        for helper in helpers {
            files::save(&folder.join(&helper.name), &helper.text)?;
            make = make.arg(format!("./{}", helper.name));
        }
        let finished = sandbox::run_trusted(&make, b"")?;
        if finished.succeeded() {
            return Ok(());
        }
        let printed = text::from_output(&finished.stderr).replace(&*folder.to_string_lossy(), ".");
        // What follows this is a trace of Racket's own compiler.
        let complaint = printed.split("\n  context...:").next().unwrap_or_default();
        let complaint = SafeText::block(complaint, LONGEST_COMPLAINT);
        Err(Error::fault(format_args!("a Racket helper does not compile: {complaint}")))
    }
}

/// `-U` leaves out packages that only this user has installed, as the sandbox does.
fn run_module(program: &Path, driver_folder: &Path, module: &str) -> Launch {
    Launch::new(program).args(["-U", "-S"]).arg(driver_folder).args(["-l-", module])
}

fn raco_make(program: &Path, driver_folder: &Path) -> Launch {
    run_module(program, driver_folder, "compiler/commands/make")
}

fn compile_driver(program: &Path, unpacked: &UnpackedDriver) -> Result<()> {
    unpacked.run(raco_make(program, unpacked.folder).args(unpacked.file_names()))?;
    let description = unpacked.run(run_module(program, unpacked.folder, "fairmark/describe"))?;
    files::save(&unpacked.folder.join(DESCRIPTION_FILE), description)
}
