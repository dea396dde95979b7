//! Finds the JDK, and readies the drivers for it.

use crate::error::{Context, Error, Result};
use crate::language::shared::assets;
use crate::sandbox::{Launch, find_program, run_trusted};
use crate::text;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

const OLDEST: u32 = 17;
static DRIVER: include_dir::Dir =
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/java/driver");

/// String concatenation is compiled inline because its usual bootstrap is slow to start.
pub const COMPILER_FLAGS: [&str; 6] =
    ["-proc:none", "-g", "-nowarn", "-Xlint:none", "-implicit:none", "-XDstringConcat=inline"];

/// Quick to start, and alike on every machine.
const JVM_FLAGS: [&str; 21] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:ArchiveRelocationMode=0",
    "-XX:-UseContainerSupport",
    // Most methods run too few times in so short a life to repay compiling them.
    "-XX:Tier3InvocationThreshold=800",
    "-XX:Tier3MinInvocationThreshold=400",
    "-XX:Tier3CompileThreshold=8000",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:ActiveProcessorCount=2",
    "-Xlog:disable",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Djava.awt.headless=true",
    "-Dsun.reflect.inflationThreshold=2000000000",
    "-Djdk.reflect.useNativeAccessorOnly=true",
];

pub struct Jdk {
    home: PathBuf,
    pub version: String,
    pub release: u32,
    assets: OnceLock<Result<PathBuf>>,
}

/// What a JVM is started for. Each has a class-data archive of its own.
#[derive(Clone, Copy)]
pub enum Role {
    Compiler,
    Student,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Compiler => "compiler",
            Self::Student => "student",
        }
    }
}

impl Jdk {
    /// The JDK that `JAVA_HOME` names, or else the one whose `javac` is on the path.
    pub fn find() -> Result<Self> {
        let named = std::env::var_os("JAVA_HOME").and_then(|home| Self::at(Path::new(&home)));
        let on_path = || {
            let javac = find_program("javac")?;
            Self::at(javac.canonicalize().ok()?.parent()?.parent()?)
                .or_else(|| Self::at(&home_behind(&javac)?))
        };
        match named.or_else(on_path) {
            Some(jdk) if jdk.release >= OLDEST => Ok(jdk),
            Some(jdk) => Err(missing(&format!("the JDK found is version {}", jdk.version))),
            None => Err(missing("no JDK was found")),
        }
    }

    fn at(home: &Path) -> Option<Self> {
        let release = fs::read_to_string(home.join("release")).ok()?;
        let version =
            release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?.trim_matches('"');
        let release = version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        // A canonical path on Windows has a prefix that the JVM cannot start from.
        let real = home.canonicalize().ok()?;
        let home =
            if cfg!(windows) { real.to_str()?.trim_start_matches(r"\\?\").into() } else { real };
        let jdk = Self { home, version: version.to_owned(), release, assets: OnceLock::new() };
        jdk.tool("javac").is_file().then_some(jdk)
    }

    fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name).with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// A JVM with the drivers on its class path, ready for options and a main class.
    pub fn launch(&self, role: Role) -> Result<Launch> {
        let assets = self.assets.get_or_init(|| self.prepare()).as_ref().map_err(Clone::clone)?;
        let mut launch =
            self.jvm(assets).arg(archive_flag(assets, role)).reading(assets).reading(&self.home);
        // Debian keeps the JDK's settings in /etc, and conda keeps its libraries beside it.
        let settings =
            self.home.join("conf/security/java.security").canonicalize().unwrap_or_default();
        launch
            .readable
            .extend(settings.starts_with("/etc").then(|| settings.components().take(3).collect()));
        launch.readable.extend(
            self.home.parent().filter(|_| self.home.ends_with("lib/jvm")).map(Path::to_owned),
        );
        Ok(launch)
    }

    fn jvm(&self, assets: &Path) -> Launch {
        Launch::new(self.tool("java")).args(JVM_FLAGS).arg("-cp").arg(assets.join("driver.jar"))
    }

    fn prepare(&self) -> Result<PathBuf> {
        let installed =
            fs::metadata(self.home.join("lib/modules")).and_then(|modules| modules.modified());
        let identity = format!(
            "{} {} {installed:?} {JVM_FLAGS:?} {COMPILER_FLAGS:?}",
            self.home.display(),
            self.version
        );
        let sources = DRIVER.files().filter_map(include_dir::File::contents_utf8);
        assets::prepare("java", &sources.chain([identity.as_str()]).collect::<Vec<_>>(), |folder| {
            self.compile_drivers(folder)?;
            std::thread::scope(|scope| {
                scope.spawn(|| self.archive_classes(folder, Role::Student));
                self.archive_classes(folder, Role::Compiler);
            });
            Ok(())
        })
    }

    fn compile_drivers(&self, folder: &Path) -> Result<()> {
        let doing = "cannot compile the Java driver";
        let work = tempfile::tempdir_in(folder).or_fault(doing)?;
        DRIVER.extract(work.path()).or_fault(doing)?;
        let javac = Launch::new(self.tool("javac")).args(COMPILER_FLAGS).args([
            "-J-XX:TieredStopAtLevel=1",
            "-d",
            ".",
        ]);
        let finished = run_trusted(
            &javac.args(DRIVER.files().map(include_dir::File::path)).writing(work.path()),
            &[],
        )?;
        if !finished.succeeded() {
            return Err(Error::fault(format_args!(
                "{doing}: {}",
                text::from_output(&finished.stderr)
            )));
        }
        let pack = || -> zip::result::ZipResult<()> {
            let mut jar = zip::ZipWriter::new(File::create(folder.join("driver.jar"))?);
            let stored = zip::write::SimpleFileOptions::default()
                .compression_method(zip::CompressionMethod::Stored);
            for class in fs::read_dir(work.path().join("fairmark"))? {
                let class = class?;
                jar.start_file(format!("fairmark/{}", class.file_name().display()), stored)?;
                jar.write_all(&fs::read(class.path())?)?;
            }
            jar.finish().map(drop)
        };
        pack().or_fault(doing)
    }

    /// The archive only shortens start-up, so a JVM that cannot make one simply goes without.
    fn archive_classes(&self, folder: &Path, role: Role) {
        let list = folder.join(role.name()).with_extension("classes");
        let rehearsal = self.jvm(folder).arg(format!("-XX:DumpLoadedClassList={}", list.display()));
        let rehearsal =
            rehearsal.args(["-Xshare:off", "fairmark.Rehearsal", role.name()]).args(COMPILER_FLAGS);
        let dump = self.jvm(folder).arg(format!("-XX:SharedClassListFile={}", list.display()));
        let dump = dump.args(["-Xshare:dump", "-Xmx256m"]).arg(archive_flag(folder, role));
        if ![rehearsal, dump]
            .iter()
            .all(|step| run_trusted(step, &[]).is_ok_and(|ran| ran.succeeded()))
        {
            let _ = fs::remove_file(archive(folder, role));
        }
    }
}

fn archive(assets: &Path, role: Role) -> PathBuf {
    assets.join(role.name()).with_extension("jsa")
}

fn archive_flag(assets: &Path, role: Role) -> String {
    format!("-XX:SharedArchiveFile={}", archive(assets, role).display())
}

/// Asks a stub or shim, such as macOS's `/usr/bin/javac`, where the real JDK is.
fn home_behind(javac: &Path) -> Option<PathBuf> {
    let finished =
        run_trusted(&Launch::new(javac).args(["-J-XshowSettings:properties", "-version"]), &[])
            .ok()?;
    let settings = String::from_utf8_lossy(&finished.stderr).into_owned();
    settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).map(PathBuf::from)
}

fn missing(found: &str) -> Error {
    let command = match std::env::consts::OS {
        "macos" => "brew install --cask temurin",
        "windows" => "winget install EclipseAdoptium.Temurin.21.JDK",
        _ => {
            "sudo apt-get install default-jdk-headless    (on Ubuntu 22.04, openjdk-17-jdk-headless)"
        }
    };
    Error::toolchain(format_args!(
        "Java needs a JDK, version {OLDEST} or later, and {found}. Install one with:\n  {command}"
    ))
}
