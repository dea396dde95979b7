//! Starts JVMs that have the driver on their class path. Starting is most of what a submission
//! costs, so the driver is kept as a jar with an archive of the classes that it loads.

use super::jdk::{Jdk, REMEDY};
use crate::error::{Context, Result};
use crate::language::shared::embedded::{DriverSources, EmbeddedDriver, UnpackedDriver};
use crate::sandbox::Launch;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub const JAR: &str = "driver.jar";

static DRIVER: DriverSources = DriverSources {
    name: "java",
    files: include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/java/driver"),
    extensions: &["java"],
    subfolder: "source",
    remedy: REMEDY,
};

/// String concatenation is compiled inline because its usual bootstrap is slow to start.
pub const COMPILER_FLAGS: [&str; 6] =
    ["-proc:none", "-g", "-nowarn", "-Xlint:none", "-implicit:none", "-XDstringConcat=inline"];

/// Quick to start, and alike on every machine.
const JVM_FLAGS: [&str; 20] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:ArchiveRelocationMode=0",
    "-XX:-UseContainerSupport",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:ActiveProcessorCount=2",
    "-Xlog:disable",
    "-Dfile.encoding=UTF-8",
    "-Dstdin.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Djava.awt.headless=true",
    "-Dsun.reflect.inflationThreshold=2000000000",
    "-Djdk.reflect.useNativeAccessorOnly=true",
];

/// The JVM's own code, compiler and stacks, beside the heap.
const RUNTIME_MB: u64 = 256;
const STUDENT_FLAGS: [&str; 12] = [
    "-Xmx{memory_mb}m",
    "-Xms{memory_mb}m",
    "-Xmn8m",
    "-Djava.io.tmpdir=.",
    // Touching memory for the first time is a good part of a short life.
    "-XX:+UseTransparentHugePages",
    // Most methods run too few times in it to repay compiling them.
    "-XX:Tier3InvocationThreshold=2000",
    "-XX:Tier3MinInvocationThreshold=1000",
    "-XX:Tier3CompileThreshold=15000",
    // But these serve every case.
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=CompileThresholdScaling,fairmark.Json::*,0.05",
    "-XX:CompileCommand=CompileThresholdScaling,fairmark.Probe::*,0.05",
    "-XX:CompileCommand=CompileThresholdScaling,java.util.HashMap::*,0.1",
];

pub struct Jvm {
    pub jdk: Jdk,
    driver: EmbeddedDriver,
}

/// What a JVM is started for. Each has a class-data archive of its own.
#[derive(Clone, Copy)]
pub enum JvmRole {
    Compiler,
    Student,
}

impl JvmRole {
    /// As `driver/Rehearsal.java` knows it.
    fn name(self) -> &'static str {
        match self {
            Self::Compiler => "compiler",
            Self::Student => "student",
        }
    }

    fn archive(self, folder: &Path) -> PathBuf {
        folder.join(self.name()).with_extension("jsa")
    }

    fn archive_flag(self, folder: &Path) -> String {
        format!("-XX:SharedArchiveFile={}", self.archive(folder).display())
    }
}

impl Jvm {
    pub fn new(jdk: Jdk) -> Self {
        let settings = format!("{} {JVM_FLAGS:?} {COMPILER_FLAGS:?}", jdk.version);
        // An archive is of no use once the JDK's own classes have changed.
        let driver = EmbeddedDriver::new(&DRIVER, &jdk.home.join("lib/modules"), settings);
        Self { jdk, driver }
    }

    /// Ready for further options and a main class.
    pub fn launch(&self, role: JvmRole) -> Result<Launch> {
        Ok(self.launch_without_archive(role)?.arg(role.archive_flag(self.folder()?)))
    }

    pub fn launch_without_archive(&self, role: JvmRole) -> Result<Launch> {
        let folder = self.folder()?;
        let mut launch = self.without_archive(role, folder).reading(folder);
        launch.readable.extend(self.jdk.folders());
        Ok(launch)
    }

    /// That of the compiled driver.
    pub fn folder(&self) -> Result<&Path> {
        self.driver.folder(|driver| self.compile_driver(driver))
    }

    fn without_archive(&self, role: JvmRole, folder: &Path) -> Launch {
        let launch = Launch::new(self.jdk.tool("java")).args(JVM_FLAGS);
        let jar = folder.join(JAR);
        match role {
            // The boot loader is the quicker to start, but cannot see javac.
            JvmRole::Student => launch.arg(format!("-Xbootclasspath/a:{}", jar.display())),
            JvmRole::Compiler => launch.arg("-cp").arg(jar),
        }
    }

    fn compile_driver(&self, driver: &UnpackedDriver) -> Result<()> {
        let javac = Launch::new(self.jdk.tool("javac"))
            .args(COMPILER_FLAGS)
            .args(["-J-XX:TieredStopAtLevel=1", "-d", "."])
            .args(driver.file_names());
        driver.run(javac)?;
        let doing = "cannot pack the Java driver";
        let sources = driver.folder.join(DRIVER.subfolder);
        write_jar(&sources, "fairmark", &driver.folder.join(JAR)).or_fault(doing)?;
        std::thread::scope(|scope| {
            scope.spawn(|| self.archive_classes(driver, JvmRole::Student));
            self.archive_classes(driver, JvmRole::Compiler);
        });
        // Every run lists what is kept, to see that it is whole.
        fs::remove_dir_all(sources).or_fault(doing)
    }

    /// The archive only shortens start-up, so a JVM that cannot make one simply goes without.
    fn archive_classes(&self, driver: &UnpackedDriver, role: JvmRole) {
        let folder = driver.folder;
        let list = folder.join(role.name()).with_extension("classes");
        let rehearsal = self
            .without_archive(role, folder)
            .arg(format!("-XX:DumpLoadedClassList={}", list.display()))
            .args(["-Xshare:off", "fairmark.Rehearsal", role.name()])
            .args(COMPILER_FLAGS);
        let dump = self
            .without_archive(role, folder)
            .arg(format!("-XX:SharedClassListFile={}", list.display()))
            .args(["-Xshare:dump", "-Xmx256m"])
            .arg(role.archive_flag(folder));
        if driver.run(rehearsal).is_err() || driver.run(dump).is_err() {
            let _ = fs::remove_file(role.archive(folder));
        }
    }
}

/// With the memory and settings under which a submission runs.
pub fn for_student(launch: Launch) -> Launch {
    launch.runtime_mb(RUNTIME_MB).args(STUDENT_FLAGS)
}

/// Classes can be archived only from a jar. It is not compressed, so that it is quick to read.
pub fn write_jar(root: &Path, package: &str, jar: &Path) -> zip::result::ZipResult<()> {
    let mut jar = ZipWriter::new(File::create(jar)?);
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for class in fs::read_dir(root.join(package))? {
        let class = class?;
        jar.start_file(format!("{package}/{}", class.file_name().display()), stored)?;
        jar.write_all(&fs::read(class.path())?)?;
    }
    jar.finish()?;
    Ok(())
}
