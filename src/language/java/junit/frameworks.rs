//! Which testing libraries a suite uses, and whether the course's jars or the system's supply them.

use crate::error::{Error, Result};
use crate::language::java::libraries::ClassPath;
use crate::language::java::tokens::tokens;
use crate::language::suite::{Framework, TestSuite};
use crate::sandbox::InputFile;
use lazy_regex::{Lazy, Regex, lazy_regex};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

/// Their classes are loaded once for a process, and no student's file may stand in for one.
pub const SHARED_PACKAGES: [&str; 11] = [
    "com.google.common.",
    "com.univocity.",
    "junit.",
    "net.bytebuddy.",
    "org.apiguardian.",
    "org.assertj.",
    "org.hamcrest.",
    "org.junit.",
    "org.mockito.",
    "org.objenesis.",
    "org.opentest4j.",
];

pub struct TestLibrary {
    name: &'static str,
    /// Debian's and Ubuntu's.
    package: &'static str,
    /// Found in code that uses it, once spaces and comments are gone.
    sign: &'static Lazy<Regex>,
    /// One from each jar that it cannot do without.
    classes: &'static [&'static str],
    /// As the package names them.
    jars: &'static [&'static str],
    /// Those in `runners/` that can be compiled with it. Each is a runner or a sample.
    pub sources: &'static [&'static str],
}

static JUPITER: Lazy<Regex> = lazy_regex!(r"org\.junit\.(jupiter|platform)\.");
static PARAMETERS: Lazy<Regex> = lazy_regex!(r"org\.junit\.jupiter\.params\.");
static CLASSIC: Lazy<Regex> = lazy_regex!(r"org\.junit\.[^jp]|junit\.framework\.");
static HAMCREST: Lazy<Regex> = lazy_regex!(r"org\.junit\.[^jp]|junit\.framework\.|org\.hamcrest\.");
static ASSERTJ: Lazy<Regex> = lazy_regex!(r"org\.assertj\.");
static MOCKITO: Lazy<Regex> = lazy_regex!(r"org\.mockito\.");

const JUNIT_5: TestLibrary = TestLibrary {
    name: "JUnit 5",
    package: "junit5",
    sign: &JUPITER,
    classes: &[
        "org.junit.jupiter.api.Test",
        "org.junit.jupiter.engine.JupiterTestEngine",
        "org.junit.platform.commons.JUnitException",
        "org.junit.platform.engine.TestEngine",
        "org.junit.platform.launcher.Launcher",
        "org.opentest4j.AssertionFailedError",
    ],
    jars: &[
        "junit-jupiter-api",
        "junit-jupiter-engine",
        "junit-jupiter-params",
        "junit-platform-commons",
        "junit-platform-engine",
        "junit-platform-launcher",
        "opentest4j",
        "apiguardian-api",
        "univocity-parsers",
    ],
    sources: &["Jupiter", "JupiterSample"],
};

static LIBRARIES: [TestLibrary; 6] = [
    JUNIT_5,
    TestLibrary {
        sign: &PARAMETERS,
        classes: &["org.junit.jupiter.api.Test", "org.junit.jupiter.params.ParameterizedTest"],
        sources: &["ParameterizedSample"],
        ..JUNIT_5
    },
    TestLibrary {
        name: "JUnit 4",
        package: "junit4",
        sign: &CLASSIC,
        classes: &["org.junit.runner.Request"],
        jars: &["junit4"],
        sources: &["Classic", "ClassicSample"],
    },
    TestLibrary {
        name: "Hamcrest",
        package: "libhamcrest-java",
        sign: &HAMCREST,
        classes: &["org.hamcrest.Matcher"],
        jars: &["hamcrest"],
        sources: &[],
    },
    TestLibrary {
        name: "AssertJ",
        package: "libassertj-core-java",
        sign: &ASSERTJ,
        classes: &["org.assertj.core.api.Assertions"],
        jars: &["assertj-core", "byte-buddy"],
        sources: &[],
    },
    TestLibrary {
        name: "Mockito",
        package: "libmockito-java",
        sign: &MOCKITO,
        classes: &["org.mockito.Mockito"],
        jars: &["mockito-core", "byte-buddy", "byte-buddy-agent", "objenesis"],
        sources: &["Mocking"],
    },
];

pub const FRAMEWORKS: [Framework; 2] = [
    Framework { name: "JUnit 4", package: "junit4", is_installed: || has_jar("junit4") },
    Framework {
        name: JUNIT_5.name,
        package: JUNIT_5.package,
        is_installed: || has_jar(JUNIT_5.jars[0]),
    },
];

fn has_jar(stem: &'static str) -> bool {
    SystemJars::default().read(stem).is_some()
}

pub fn used_by<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'static TestLibrary> {
    let code: String = texts.flat_map(tokens).map(|token| token.text).collect();
    LIBRARIES.iter().filter(|library| library.sign.is_match(&code)).collect()
}

/// A student may write tests for either JUnit.
pub fn packages_for(suite: &TestSuite) -> Vec<&'static str> {
    if suite.is_students {
        return vec!["junit4", "junit5"];
    }
    let used = used_by(suite.sources.iter().map(|file| &*file.text));
    let mut packages: Vec<&str> = used.iter().map(|library| library.package).collect();
    packages.dedup();
    packages
}

/// Whether a package or class belongs to a testing library.
pub fn is_shared(name: &str) -> bool {
    SHARED_PACKAGES.iter().any(|start| format!("{name}.").starts_with(start))
}

/// The system's jars, each read once.
#[derive(Default)]
pub struct SystemJars(Mutex<BTreeMap<&'static str, Option<InputFile>>>);

impl SystemJars {
    /// The `course`'s jars, whose classes are `held`, and the system's for what those lack.
    pub fn complete(
        &self,
        course: &[InputFile],
        held: &ClassPath,
        used: &[&TestLibrary],
    ) -> Result<Vec<InputFile>> {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for library in used {
            let count = library.classes.iter().filter(|class| held.has_class(class)).count();
            if count == library.classes.len() {
                continue;
            }
            // The parts of one release of JUnit 5 do not work with those of another.
            let list = if count == 0 { &mut after } else { &mut before };
            let found: Vec<InputFile> = library.jars.iter().flat_map(|it| self.read(it)).collect();
            if found.first().is_none_or(|main| !main.name.starts_with(library.jars[0])) {
                return Err(library.absence(count > 0));
            }
            list.extend(found);
        }
        let mut jars: Vec<InputFile> = Vec::new();
        for jar in before.iter().chain(course).chain(&after) {
            if !jars.contains(jar) {
                jars.push(jar.clone());
            }
        }
        Ok(jars)
    }

    fn read(&self, stem: &'static str) -> Option<InputFile> {
        let read = || {
            let folder = std::env::var_os("FAIRMARK_JARS").unwrap_or("/usr/share/java".into());
            let name = format!("{stem}.jar");
            Some(InputFile::new(&name, std::fs::read(PathBuf::from(folder).join(&name)).ok()?))
        };
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(stem).or_insert_with(read).clone()
    }
}

impl TestLibrary {
    fn absence(&self, is_partly_provided: bool) -> Error {
        let Self { name, package, .. } = self;
        let partly =
            if is_partly_provided { " The provided jars have only part of it." } else { "" };
        let jars = if *package == JUNIT_5.package {
            "junit-platform-console-standalone's jar"
        } else {
            "its jars"
        };
        Error::toolchain(format_args!(
            "the tests use {name}, which is not installed.{partly} List {jars} in the rubric's \
             `provided`, or on Debian and Ubuntu install it with:\n  sudo apt-get install {package}"
        ))
    }
}
