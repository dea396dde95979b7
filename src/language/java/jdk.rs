//! Finds the JDK. Its `release` file gives the version, so no JVM need be started to ask.

use crate::error::{Error, Result};
use crate::sandbox::{self, Launch};
use crate::text;
use std::fs;
use std::path::{Path, PathBuf};

const OLDEST_RELEASE: u32 = 17;

pub const REMEDY: &str = if cfg!(target_os = "macos") {
    "Install one with:\n  brew install --cask temurin"
} else if cfg!(windows) {
    "Install one with:\n  winget install EclipseAdoptium.Temurin.21.JDK"
} else {
    "Install one with:\n  sudo apt-get install default-jdk-headless    \
     (on Ubuntu 22.04, openjdk-17-jdk-headless)"
};

pub struct Jdk {
    pub home: PathBuf,
    /// Such as `17.0.9`.
    pub version: String,
    /// Such as 17.
    pub release: u32,
}

impl Jdk {
    /// The JDK that `JAVA_HOME` names, or else the one whose `javac` is on the path.
    pub fn find() -> Result<Self> {
        let named = std::env::var_os("JAVA_HOME").and_then(|home| Self::at(Path::new(&home)));
        let found = match named.or_else(Self::on_path) {
            Some(jdk) if jdk.release >= OLDEST_RELEASE => return Ok(jdk),
            Some(jdk) => format!("the JDK found is version {}", jdk.version),
            None => "no JDK was found".to_owned(),
        };
        Err(Error::toolchain(format_args!(
            "Java needs a JDK, version {OLDEST_RELEASE} or later, and {found}. {REMEDY}"
        )))
    }

    fn on_path() -> Option<Self> {
        let javac = sandbox::find_program("javac")?;
        let real = javac.canonicalize().ok()?;
        Self::at(real.parent()?.parent()?).or_else(|| Self::at(&home_behind(&javac)?))
    }

    fn at(home: &Path) -> Option<Self> {
        let settings = fs::read_to_string(home.join("release")).ok()?;
        let quoted = settings.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?;
        let version = quoted.trim_matches('"').to_owned();
        let release = version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        let mut home = home.canonicalize().ok()?;
        if cfg!(windows) {
            // A canonical path there has a prefix that the JVM cannot start from.
            home = home.to_str()?.trim_start_matches(r"\\?\").into();
        }
        let jdk = Self { home, version, release };
        // A JRE has a `release` file too.
        jdk.tool("javac").is_file().then_some(jdk)
    }

    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name).with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// The folders that a JVM reads.
    pub fn folders(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.home.clone()];
        // Debian keeps the settings in a folder such as `/etc/java-17-openjdk`.
        if let Ok(settings) = self.home.join("conf/security/java.security").canonicalize()
            && settings.starts_with("/etc")
        {
            folders.push(settings.components().take(3).collect());
        }
        // conda keeps the JDK's libraries beside it.
        if self.home.ends_with("lib/jvm") {
            folders.extend(self.home.parent().map(Path::to_owned));
        }
        folders
    }
}

/// Asks a stub or shim, such as macOS's `/usr/bin/javac`, where the real JDK is.
fn home_behind(javac: &Path) -> Option<PathBuf> {
    let question = Launch::new(javac).args(["-J-XshowSettings:properties", "-version"]);
    let settings = text::from_output(&sandbox::run_trusted(&question, &[]).ok()?.stderr);
    settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).map(PathBuf::from)
}
