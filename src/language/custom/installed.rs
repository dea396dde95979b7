//! Finds the installed programs that a rubric's command names, and what each must read in the sandbox.

use crate::error::{Error, Result};
use crate::language::command::CourseCommand;
use crate::language::shared::discover;
use crate::sandbox::{self, InputFile, Launch};
use crate::{files, text};
use lazy_regex::{regex, regex_captures};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

/// The sandbox's own `PATH`.
const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// Of links and interpreters, from a program's name to the file that really runs.
const MOST_HOPS: usize = 12;
const LONGEST_SCRIPT: usize = 64 << 10;

#[derive(Default)]
pub struct InstalledTools {
    programs: BTreeSet<PathBuf>,
    readable: BTreeSet<PathBuf>,
    /// Where those lie that the sandbox would not find by name.
    folders: Vec<PathBuf>,
    /// `~/.local`, if one lies there. The sandbox has another home folder.
    user_base: Option<PathBuf>,
}

/// The program that a command starts with. `needed_by` opens the sentence for one that is missing.
pub fn program(name: &str, needed_by: &str) -> Result<PathBuf> {
    let found = discover::program(&[name], &format!("{needed_by} need it."))?;
    Ok(behind_shim(&found).unwrap_or(found))
}

impl InstalledTools {
    /// Any word may be a program, as after `timeout` or `&&`. So may one in a script among `files`.
    pub fn named_in<'a>(
        commands: impl IntoIterator<Item = &'a CourseCommand>,
        files: &[InputFile],
        readable: &[PathBuf],
    ) -> Self {
        let mut tools = Self { readable: readable.iter().cloned().collect(), ..Self::default() };
        for command in commands {
            tools.add_named(&command.text());
            let words = command.words();
            let paths = words.iter().flat_map(|word| word.split('=')).map(Path::new);
            paths.filter(|it| it.is_absolute() && it.is_file()).for_each(|it| tools.add(it));
        }
        for file in files.iter().filter(|file| file.bytes.starts_with(b"#!")) {
            let script = &file.bytes[..file.bytes.len().min(LONGEST_SCRIPT)];
            tools.add_named(&text::from_output(script));
        }
        tools
    }

    fn add_named(&mut self, text: &str) {
        let words = regex!(r"[\w.+/{}-]+").find_iter(text).map(|found| found.as_str());
        let mut seen = BTreeSet::new();
        for word in words.filter(|it| it.starts_with('/') || !it.contains('/')) {
            if seen.insert(word)
                && let Ok(found) = program(word, "")
            {
                self.add(&found);
            }
        }
    }

    /// With the files that it is a link to, and its interpreter.
    pub fn add(&mut self, program: &Path) {
        if let Some(folder) = program.parent().map(Path::to_owned)
            && !SYSTEM_FOLDERS.iter().any(|own| folder == Path::new(own))
            && !self.folders.contains(&folder)
        {
            self.folders.push(folder);
        }
        let hops = std::iter::successors(Some(program.to_owned()), |path| next_hop(path));
        for hop in hops.take(MOST_HOPS) {
            self.add_installation_of(&hop);
            self.programs.insert(hop);
        }
    }

    fn add_installation_of(&mut self, program: &Path) {
        self.readable.insert(program.to_owned());
        let packages = program.ancestors().filter(|it| it.ends_with("node_modules")).last();
        self.readable.extend(packages.map(Path::to_owned));
        let bin = program.parent().filter(|folder| folder.ends_with("bin"));
        let Some(prefix) = bin.and_then(Path::parent).and_then(|it| it.canonicalize().ok()) else {
            return;
        };
        let home = dirs::home_dir().unwrap_or_default();
        // Such a folder holds a person's own files too.
        let is_personal =
            prefix.parent() == Some(&home) && files::last_part(&prefix).starts_with('.');
        if is_personal && !prefix.join("pyvenv.cfg").exists() {
            self.readable.extend([prefix.join("bin"), prefix.join("lib")]);
            self.user_base = self.user_base.take().or(prefix.ends_with(".local").then_some(prefix));
        } else if !home.starts_with(&prefix) {
            self.readable.extend(bin.and_then(Path::parent).map(Path::to_owned));
            self.readable.insert(prefix);
        }
    }

    /// The sandbox cuts the rubric's folder out of one that holds it, but not out of itself.
    pub fn keeping_out(mut self, rubric: &Path) -> Self {
        let folder = rubric.parent().and_then(|folder| folder.canonicalize().ok());
        self.readable.retain(|path| folder.is_none() || path.canonicalize().ok() != folder);
        self
    }

    /// Changes when one of them does, or something is installed beside it.
    pub fn stamp(&self) -> String {
        let paths = self.programs.iter().chain(&self.folders).chain(&self.readable);
        paths.map(|path| discover::stamp(path)).collect()
    }

    /// The launch with leave to read them.
    pub fn admit(&self, mut launch: Launch) -> Launch {
        launch.readable.extend(self.readable.iter().chain(&*RUNTIME_SETTINGS).cloned());
        let folders = self.folders.iter().cloned().chain(SYSTEM_FOLDERS.map(PathBuf::from));
        // Other systems keep the user's own.
        if let Ok(path) = std::env::join_paths(folders)
            && cfg!(target_os = "linux")
            && !self.folders.is_empty()
        {
            launch = launch.env("PATH", path);
        }
        match &self.user_base {
            Some(folder) => launch.env("PYTHONUSERBASE", folder),
            None => launch,
        }
    }

    /// A command whose placeholders are filled in. A program such as `./tests` is one in `folder`.
    pub fn launch(&self, command: &CourseCommand, folder: &Path, owner: &str) -> Result<Launch> {
        let launch = match command {
            CourseCommand::Line(line) => Launch::new(shell()?).args(["-c", line]),
            CourseCommand::Words(words) => {
                let first = words.first().map_or("", String::as_str);
                let path = folder.join(first);
                let is_made = first.contains('/') || path.is_file();
                let started = if is_made { path } else { program(first, owner)? };
                if !started.is_file() {
                    let why = format!("there is no program {first}. {owner} need it.");
                    return Err(Error::toolchain(why));
                }
                Launch::new(started).args(words.iter().skip(1))
            }
        };
        Ok(self.admit(launch))
    }
}

/// Lines are written as at a prompt, which is most often Bash's.
fn shell() -> Result<PathBuf> {
    discover::program(&["/bin/bash", "/bin/sh", "bash", "sh"], "A command of the rubric needs it.")
}

/// What a link leads to, or what runs a script.
fn next_hop(path: &Path) -> Option<PathBuf> {
    if let Ok(target) = fs::read_link(path) {
        let target = path.parent()?.join(target);
        return Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?));
    }
    let mut opening = Vec::new();
    File::open(path).ok()?.take(500).read_to_end(&mut opening).ok()?;
    let opening = text::from_output(&opening);
    // pip writes the first form where the interpreter's path is long or has a space.
    let (_, quoted, plain) = regex_captures!(
        r#"\A#!(?:/bin/sh\n'''exec' ["']?([^"'\n]+?)["']? "\$0"|\s*(?:\S*/env\s+(?:-S\s+)?)?(\S+))"#,
        &opening
    )?;
    program(if quoted.is_empty() { plain } else { quoted }, "").ok()
}

/// A version manager's shim cannot work in the sandbox, so the manager is asked once what it starts.
fn behind_shim(shim: &Path) -> Option<PathBuf> {
    static KNOWN: Mutex<BTreeMap<PathBuf, Option<PathBuf>>> = Mutex::new(BTreeMap::new());
    let root = shim.parent().filter(|folder| folder.ends_with("shims"))?.parent()?;
    let (manager, name) = (files::last_part(root), files::last_part(shim));
    let manager = manager.trim_start_matches('.');
    let ask = || {
        let own = Some(root.join("bin").join(manager)).filter(|path| path.is_file());
        let launch = Launch::new(own.or_else(|| sandbox::find_program(manager))?);
        let finished = sandbox::run_trusted(&launch.args(["which", &name]), b"").ok()?;
        Some(PathBuf::from(text::from_output(&finished.stdout).trim())).filter(|it| it.is_file())
    };
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.entry(shim.to_owned()).or_insert_with(ask).clone()
}

/// Debian keeps each virtual machine's settings in `/etc`, and many tools are scripts that start one.
static RUNTIME_SETTINGS: LazyLock<BTreeSet<PathBuf>> = LazyLock::new(|| {
    let homes = fs::read_dir("/usr/lib/jvm").into_iter().flatten().flatten();
    let settings = homes.filter_map(|home| home.path().join("lib/jvm.cfg").canonicalize().ok());
    let in_etc = settings.filter(|path| path.starts_with("/etc"));
    in_etc.map(|path| path.components().take(3).collect()).collect()
});
