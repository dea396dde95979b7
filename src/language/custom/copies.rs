//! Names the copies of a student's files for a command that fairmark knows nothing of. No name can
//! pass for an option, a hidden file of settings or a shell's sign.

use crate::error::{Context, Result};
use crate::file_name::FileName;
use crate::language::shared::{Workspace, copy_path};
use crate::language::source::Source;
use crate::language::spec::Language;
use crate::limits::Limits;
use crate::sandbox::{self, Ending, Feed, Finished, InputFile, Launch, Sandbox};
use crate::{files, text};
use lazy_regex::{regex, regex_captures};
use std::path::Path;
use std::time::Duration;

/// The folder of a workspace that commands start in.
pub const HOME: &str = "code";
/// A virtual machine sets aside memory by the size of the computer's.
pub const RUNTIME_MB: u64 = 3072;
/// What a shell exits with, for a program that is there and does not start.
const CANNOT_RUN: i32 = 126;
const MOST_WAITS: usize = 5;

/// A path within [`HOME`] for each. The folders that they all lie in are dropped, up to the first
/// that `asking` leads into, as an import of a package does.
pub fn plain_paths(sources: &[&Source], language: &Language, asking: &str) -> Vec<String> {
    let mut paths: Vec<String> =
        sources.iter().map(|it| plain_path(it, language, asking)).collect();
    while let Some((top, _)) = paths.first().and_then(|first| first.split_once('/')) {
        let folder = format!("{top}/");
        if leads_into(asking, top) || !paths.iter().all(|path| path.starts_with(&folder)) {
            break;
        }
        paths.iter_mut().for_each(|path| path.replace_range(..folder.len(), ""));
    }
    for position in 0..paths.len() {
        if paths[..position].iter().any(|other| other.eq_ignore_ascii_case(&paths[position])) {
            paths[position] = format!("other{position}/{}", paths[position]);
        }
    }
    paths
}

fn leads_into(asking: &str, folder: &str) -> bool {
    let lines = regex!(r"(?m)^\s*(?:from|import|package|use)\s.*|\brequire.*").find_iter(asking);
    let mut paths = lines.flat_map(|line| regex!(r"[\w./-]+").find_iter(line.as_str()));
    paths.any(|path| path.as_str().split(['.', '/']).any(|part| part == folder))
}

fn plain_path(source: &Source, language: &Language, asking: &str) -> String {
    let extensions: Vec<&str> = language.extensions.iter().map(String::as_str).collect();
    let name = source.file_name();
    let has_dots = name.dotted_module() != name.module();
    let with_dots = has_dots && (name.module().is_empty() || asking.contains(name.dotted_module()));
    let mut path = copy_path(&source.path, &extensions, with_dots).split_off(HOME.len() + 1);
    // Such a language holds a file to the name of its public class.
    if let Some((_, class)) = regex_captures!(
        r"(?m)^public\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+(\w{1,99})\b",
        &source.text
    ) && (language.spec.outline)(source)
        .modules
        .is_some_and(|all| all.iter().any(|it| it == class))
    {
        path = beside(&path, &format!("{class}.{}", FileName::new(&path).extension()));
    }
    regex!(r"(^|/)[.+-]|[^\w./+-]").replace_all(&path, "${1}_").into_owned()
}

/// `name` in the folder of `path`.
pub fn beside(path: &str, name: &str) -> String {
    match FileName::new(path).folder() {
        "" => name.to_owned(),
        folder => format!("{folder}/{name}"),
    }
}

/// Which of the workspace's files a tool that started in [`HOME`] means.
pub fn position_of(workspace: &Workspace, printed: &str) -> Option<usize> {
    let is_relative = Path::new(printed).is_relative();
    let in_home = is_relative.then(|| workspace.position_of(&format!("{HOME}/{printed}")));
    in_home.flatten().or_else(|| workspace.position_of(printed))
}

/// A tool's words with no folder of this machine, and the student's own name for each copy.
pub fn with_own_names(workspace: &Workspace, printed: &str) -> String {
    let folder = workspace.folder.display().to_string();
    let shown =
        printed.replace(&format!("{folder}/{HOME}/"), "").replace(&format!("{folder}/"), "");
    let paths = regex!(r"[\w./+-]+\.\w+").replace_all(&shown, |found: &regex::Captures| {
        let file = position_of(workspace, &found[0]).map(|at| workspace.name_of(at));
        file.unwrap_or(&found[0]).to_owned()
    });
    paths.replace(&folder, ".")
}

/// Any of them may be a script to run, whatever mode it was saved with.
pub fn save_all(folder: &Path, files: &[InputFile]) -> Result<()> {
    std::fs::create_dir_all(folder).or_fault("cannot make a folder")?;
    for file in files {
        files::save(&folder.join(&file.name), &*file.bytes)?;
    }
    sandbox::make_executable(folder).or_fault("cannot let a course's script run")
}

/// Runs a command among files that have just been written. Until another thread's new process has
/// started its program, it holds them open, and the system will not run one.
pub fn run_among(sandbox: &Sandbox, launch: &Launch, limits: &Limits) -> Result<Finished> {
    for _ in 0..MOST_WAITS {
        let ran = sandbox.run(launch, limits, &Feed::default());
        let said = match &ran {
            Ok(finished) if finished.ending != Ending::Exited(CANNOT_RUN) => return ran,
            Ok(finished) => text::from_output(&finished.stderr),
            Err(error) => error.to_string(),
        };
        if !said.contains("Text file busy") {
            return ran;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    sandbox.run(launch, limits, &Feed::default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Commands, from_commands};

    fn paths(names: &[&str], asking: &str) -> Vec<String> {
        let sources: Vec<Source> = names.iter().map(|name| Source::from_text(name, "")).collect();
        let language = from_commands("own", vec!["x".to_owned()], Commands::default());
        plain_paths(&sources.iter().collect::<Vec<_>>(), &language, asking)
    }

    #[test]
    fn a_copy_has_a_harmless_name_of_its_own() {
        let names = ["my lab/--fix.x", "my lab/a $(b);.x", "my lab/@c (1).x.txt", "my lab/@c.x"];
        assert_eq!(paths(&names, ""), ["_-fix.x", "a___b__.x", "_c.x", "other3/_c.x"]);
    }

    #[test]
    fn a_folder_that_is_imported_is_kept() {
        let names = ["lab/bank/a.x", "lab/bank/b.x"];
        assert_eq!(paths(&names, "from bank.a import f"), ["bank/a.x", "bank/b.x"]);
        assert_eq!(paths(&names, "the bank"), ["a.x", "b.x"]);
    }
}
