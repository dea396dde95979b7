//! The course's jars. Each is read and saved once for a whole class.

use super::bytecode::ClassFile;
use super::jdk::{Jdk, REMEDY};
use crate::error::{Error, Result};
use crate::sandbox::{InputFile, Sandbox};
use crate::{files, graph};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use tempfile::TempDir;
use zip::ZipArchive;

/// Of one jar's classes, once they are unpacked.
const MOST_CLASS_MB: u64 = 128;
/// A class file's major version, less this, is the first release that can load it.
const VERSION_BEFORE_FIRST_RELEASE: u32 = 44;

pub struct JarStore {
    sandbox: Sandbox,
    folder: OnceLock<Result<TempDir>>,
    jars: Mutex<Vec<Arc<Jar>>>,
}

struct Jar {
    file: InputFile,
    path: PathBuf,
    /// By names with `/` between their parts.
    classes: BTreeMap<String, Vec<u8>>,
}

/// One plan's jars, in order.
#[derive(Clone, Default)]
pub struct ClassPath {
    jars: Vec<Arc<Jar>>,
    /// How the names of classes open that the JVM loads for itself, once.
    shared: &'static [&'static str],
}

impl JarStore {
    pub fn new(sandbox: &Sandbox) -> Self {
        Self { sandbox: sandbox.clone(), folder: OnceLock::new(), jars: Mutex::default() }
    }

    /// It holds every jar, those that are saved later included.
    pub fn folder(&self) -> Result<&Path> {
        let folder = self.folder.get_or_init(|| self.sandbox.temporary_folder());
        folder.as_ref().map(TempDir::path).map_err(Error::clone)
    }

    pub fn class_path(&self, libraries: &[InputFile], jdk: &Jdk) -> Result<ClassPath> {
        let mut known = self.jars.lock().unwrap_or_else(PoisonError::into_inner);
        let mut jars = Vec::new();
        for file in libraries {
            if !known.iter().any(|jar| jar.file == *file) {
                let classes = read_classes(file, jdk)?;
                let path = self.folder()?.join(format!("{}.jar", known.len()));
                files::save(&path, &*file.bytes)?;
                known.push(Arc::new(Jar { file: file.clone(), path, classes }));
            }
            jars.extend(known.iter().find(|jar| jar.file == *file).cloned());
        }
        Ok(ClassPath { jars, shared: &[] })
    }
}

/// javac would blame the student for a jar that it cannot read.
fn read_classes(file: &InputFile, jdk: &Jdk) -> Result<BTreeMap<String, Vec<u8>>> {
    let unusable = |cause: &dyn std::fmt::Display| {
        Error::rubric(format_args!("the provided jar {} cannot be read: {cause}", file.name))
    };
    let mut archive = ZipArchive::new(Cursor::new(&**file.bytes)).map_err(|it| unusable(&it))?;
    let mut classes = BTreeMap::new();
    let mut room = MOST_CLASS_MB << 20;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|it| unusable(&it))?;
        let path = crate::text::from_output(entry.name_raw());
        // A hyphen marks `module-info`, and the versions for other releases under `META-INF`.
        let Some(name) = path.strip_suffix(".class").filter(|name| !name.contains('-')) else {
            continue;
        };
        let mut bytes = Vec::new();
        room -= entry.take(room).read_to_end(&mut bytes).map_err(|it| unusable(&it))? as u64;
        if room == 0 {
            return Err(unusable(&format_args!("its classes take more than {MOST_CLASS_MB} MB")));
        }
        let [0xCA, 0xFE, 0xBA, 0xBE, _, _, high, low, ..] = bytes[..] else { continue };
        let version = u32::from(u16::from_be_bytes([high, low]));
        let release = version.saturating_sub(VERSION_BEFORE_FIRST_RELEASE);
        if release > jdk.release {
            return Err(Error::toolchain(format_args!(
                "the provided jar {} needs JDK {release} or later, and the JDK found is version \
                 {}. {REMEDY}",
                file.name, jdk.version
            )));
        }
        classes.insert(name.to_owned(), bytes);
    }
    Ok(classes)
}

impl PartialEq for ClassPath {
    fn eq(&self, other: &Self) -> bool {
        self.paths() == other.paths()
    }
}

impl ClassPath {
    pub fn paths(&self) -> Vec<&Path> {
        self.jars.iter().map(|jar| jar.path.as_path()).collect()
    }

    pub fn contents(&self) -> impl Iterator<Item = &[u8]> {
        self.jars.iter().map(|jar| &jar.file.bytes[..])
    }

    /// With `/` between their parts.
    pub fn class_names(&self) -> impl Iterator<Item = &String> {
        self.jars.iter().flat_map(|jar| jar.classes.keys())
    }

    /// The same jars, with these packages left out of [`Self::used_by`].
    pub fn sharing(&self, shared: &'static [&'static str]) -> Self {
        Self { jars: self.jars.clone(), shared }
    }

    /// No class in a named package can use such a class.
    pub fn has_class_in_no_package(&self) -> bool {
        self.jars.iter().any(|jar| jar.classes.keys().any(|name| !name.contains('/')))
    }

    /// Whether what an import names, such as `a.b.*` or `a.B.max`, is the JDK's or a jar's.
    pub fn holds(&self, imported: &str) -> bool {
        let platform = ["java.", "javax.", "jdk.", "com.sun.", "org.ietf.", "org.w3c.", "org.xml."];
        let path = imported.replace('.', "/");
        let mut ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        platform.iter().any(|start| imported.starts_with(start))
            || ends.any(|end| self.class(&path[..end]).is_some())
            || path.strip_suffix('*').is_some_and(|folder| self.has_folder(folder))
    }

    /// By a name with dots.
    pub fn has_class(&self, name: &str) -> bool {
        self.class(&name.replace('.', "/")).is_some()
    }

    fn has_folder(&self, folder: &str) -> bool {
        let is_inside =
            |name: &String| name.strip_prefix(folder).is_some_and(|it| !it.contains('/'));
        self.jars.iter().any(|jar| jar.classes.keys().any(is_inside))
    }

    fn class(&self, name: &str) -> Option<&[u8]> {
        self.jars.iter().find_map(|jar| Some(jar.classes.get(name)?.as_slice()))
    }

    /// The jars' classes that these use, directly or not. One of these hides a jar's of its name.
    pub fn used_by(&self, own: &[&ClassFile]) -> Vec<ClassFile> {
        if self.jars.is_empty() {
            return Vec::new();
        }
        let hidden: BTreeSet<_> = own.iter().map(|class| class.name()).collect();
        let mut used = Vec::new();
        graph::reachable(own.iter().flat_map(|class| class.named_classes()), |name: &String| {
            let is_shared = self.shared.iter().any(|it| name.replace('/', ".").starts_with(it));
            let bytes = self.class(name).filter(|_| !is_shared && !hidden.contains(name.as_str()));
            let Some(class) = bytes.and_then(ClassFile::read) else { return Vec::new() };
            let named = class.named_classes();
            used.push(class);
            named
        });
        used
    }
}
