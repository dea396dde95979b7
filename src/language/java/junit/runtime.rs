//! Starts a JVM that has a suite's jars. Loading JUnit is most of what a small suite costs, so each
//! set of jars is kept with fairmark's runners, compiled against it, and an archive of its classes.

use super::frameworks::{TestLibrary, is_shared};
use crate::error::{Context, Result};
use crate::files;
use crate::language::java::jvm::{COMPILER_FLAGS, JAR, Jvm, JvmRole, write_jar};
use crate::language::java::libraries::ClassPath;
use crate::language::shared::embedded::{DriverSources, EmbeddedDriver, UnpackedDriver};
use crate::limits::Limits;
use crate::sandbox::{self, Feed, Launch, Sandbox};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

const PACKAGE: &str = "fairmark.junit";
const RUNNERS_JAR: &str = "runners.jar";
/// Mockito's inline mocks need an agent, which cannot attach itself in the sandbox.
const AGENT_JAR: &str = "agent.jar";
const AGENT: &str = "net.bytebuddy.agent.Installer";
const ARCHIVE: &str = "suite.jsa";
const CLASS_LIST: &str = "suite.classes";

static RUNNERS: DriverSources = DriverSources {
    name: "junit",
    files: include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/java/junit/runners"),
    extensions: &["java"],
    subfolder: "source",
    remedy: "fairmark needs JUnit 4.11 or later, or JUnit 5.3 or later.",
};

#[derive(Clone, PartialEq)]
pub struct SuiteRuntime {
    class_path: ClassPath,
    /// The classes of `runners/` that these jars can serve.
    sources: Vec<&'static str>,
}

pub struct SuiteRuntimes {
    sandbox: Sandbox,
    known: Mutex<Vec<(SuiteRuntime, Arc<EmbeddedDriver>)>>,
}

impl SuiteRuntimes {
    pub fn new(sandbox: &Sandbox) -> Self {
        Self { sandbox: sandbox.clone(), known: Mutex::default() }
    }

    /// Ready for further options and a main class.
    pub fn launch(&self, jvm: &Jvm, runtime: &SuiteRuntime) -> Result<Launch> {
        let driver = self.driver_for(jvm, runtime)?;
        let folder = driver.folder(|unpacked| runtime.prepare(jvm, unpacked, &self.sandbox))?;
        let agent = format!("-javaagent:{}", folder.join(AGENT_JAR).display());
        let launch = runtime.without_archive(jvm, folder)?.arg(archive_flag(folder));
        Ok(launch.args(Some(agent).filter(|_| runtime.class_path.has_class(AGENT))))
    }

    fn driver_for(&self, jvm: &Jvm, runtime: &SuiteRuntime) -> Result<Arc<EmbeddedDriver>> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, driver)) = known.iter().find(|(own, _)| own == runtime) {
            return Ok(Arc::clone(driver));
        }
        let jars = files::hash_parts(runtime.class_path.contents());
        let settings = format!("{jars} {:?}", runtime.sources);
        // An archive is of no use once the driver's jar has been made anew.
        let driver = Arc::new(EmbeddedDriver::new(&RUNNERS, &jvm.folder()?.join(JAR), settings));
        known.push((runtime.clone(), Arc::clone(&driver)));
        Ok(driver)
    }
}

impl SuiteRuntime {
    pub fn new(class_path: &ClassPath, used: &[&TestLibrary]) -> Self {
        let sources = used.iter().flat_map(|library| library.sources).copied().collect();
        Self { class_path: class_path.clone(), sources }
    }

    /// Their full names.
    pub fn runners(&self) -> Vec<String> {
        let runners = self.sources.iter().filter(|name| !name.ends_with("Sample"));
        runners.map(|name| format!("{PACKAGE}.{name}")).collect()
    }

    fn jars(&self, folder: &Path) -> Vec<PathBuf> {
        (0..self.class_path.paths().len()).map(|at| folder.join(format!("{at}.jar"))).collect()
    }

    /// The jars, after one more.
    fn path_list(&self, first: PathBuf, folder: &Path) -> Result<OsString> {
        std::env::join_paths([first].into_iter().chain(self.jars(folder)))
            .or_fault("the cache folder cannot be on a class path")
    }

    fn without_archive(&self, jvm: &Jvm, folder: &Path) -> Result<Launch> {
        let jars = self.path_list(folder.join(RUNNERS_JAR), folder)?;
        Ok(jvm.launch_without_archive(JvmRole::Student)?.reading(folder).arg("-cp").arg(jars))
    }

    fn prepare(&self, jvm: &Jvm, unpacked: &UnpackedDriver, sandbox: &Sandbox) -> Result<()> {
        let (folder, doing) = (unpacked.folder, "cannot pack the runners for JUnit");
        for (path, bytes) in self.jars(folder).iter().zip(self.class_path.contents()) {
            files::save(path, bytes)?;
        }
        let javac = Launch::new(jvm.jdk.tool("javac"))
            .args(COMPILER_FLAGS)
            .args(["-J-XX:TieredStopAtLevel=1", "-d", ".", "-cp"])
            .arg(self.path_list(jvm.folder()?.join(JAR), folder)?)
            .args(self.sources.iter().chain(&["Rehearsal"]).map(|name| format!("{name}.java")));
        unpacked.run(javac)?;
        let sources = folder.join(RUNNERS.subfolder);
        write_jar(&sources, "fairmark/junit", &folder.join(RUNNERS_JAR)).or_fault(doing)?;
        let manifest = format!("Premain-Class: {AGENT}\nCan-Retransform-Classes: true\n");
        files::save(&sources.join("META-INF/MANIFEST.MF"), manifest)?;
        write_jar(&sources, "META-INF", &folder.join(AGENT_JAR)).or_fault(doing)?;
        sandbox::share(folder).or_fault(doing)?;
        // The archive only shortens start-up, so a JVM that cannot make one simply goes without.
        if self.archive_classes(jvm, unpacked, sandbox).is_err() {
            let _ = fs::remove_file(folder.join(ARCHIVE));
        }
        fs::remove_dir_all(sources).or_fault(doing)
    }

    /// The rehearsal runs the course's jars, and so is confined. Archiving runs none of their code.
    fn archive_classes(&self, jvm: &Jvm, driver: &UnpackedDriver, sandbox: &Sandbox) -> Result<()> {
        let launch = self.without_archive(jvm, driver.folder)?;
        let rehearsal = (launch.clone().collecting(CLASS_LIST))
            .arg(format!("-XX:DumpLoadedClassList={CLASS_LIST}"))
            .args(["-Xshare:off", "-Xmx256m", &format!("{PACKAGE}.Rehearsal")])
            .args(self.sources.iter().map(|name| format!("{PACKAGE}.{name}")));
        let finished =
            sandbox.run(&rehearsal, &Limits::default().for_building(), &Feed::default())?;
        let collected = finished.collected.into_iter().next();
        let mut list = collected.and_then(|file| file.bytes.ok()).unwrap_or_default();
        // No rehearsal can tell which assertions a suite will use.
        for class in self.class_path.class_names().filter(|it| is_shared(&it.replace('/', "."))) {
            list.extend(format!("\n{class}").bytes());
        }
        files::save(&driver.folder.join(RUNNERS.subfolder).join(CLASS_LIST), list)?;
        let dump = launch
            .arg(format!("-XX:SharedClassListFile={CLASS_LIST}"))
            .args(["-Xshare:dump", "-Xmx256m"])
            .arg(archive_flag(driver.folder));
        driver.run(dump).map(drop)
    }
}

fn archive_flag(folder: &Path) -> String {
    format!("-XX:SharedArchiveFile={}", folder.join(ARCHIVE).display())
}
