//! Saves a crate's files as the compiler gets them: with the runtime's start, the graded call, the
//! probes, and the place of each module's file.

use super::glue::GradedFunction;
use super::items::ParsedFile;
use super::layout::{self, CrateMember};
use super::opening::{SCRIPTS, ScriptOpening};
use super::probes;
use crate::error::Result;
use crate::language::shared::{Edits, Workspace};

/// What is added for one binary, in its own crate and in its package's library.
pub struct CrateAdditions<'a> {
    workspace: &'a Workspace,
    parsed: &'a [ParsedFile<'a>],
    /// The file that holds the binary's `main`, or is given one.
    pub root: usize,
    graded: Option<&'a GradedFunction<'a>>,
    with_probes: bool,
    /// Whether the probes take in loops and closures.
    pub counts_turns: bool,
    /// Set where the crate holds scenarios.
    pub scripts: Option<ScriptOpening<'a>>,
    probes_placed: usize,
    /// In the files that have been saved so far.
    pub sees_all_recursion: bool,
}

impl<'a> CrateAdditions<'a> {
    pub fn new(
        workspace: &'a Workspace,
        parsed: &'a [ParsedFile<'a>],
        root: usize,
        graded: Option<&'a GradedFunction<'a>>,
        with_probes: bool,
    ) -> Self {
        let sees_all_recursion = with_probes;
        Self {
            workspace,
            parsed,
            root,
            graded,
            with_probes,
            counts_turns: false,
            scripts: None,
            probes_placed: 0,
            sees_all_recursion,
        }
    }

    pub fn save(&mut self, members: &[CrateMember]) -> Result<()> {
        for member in members {
            let file = &self.workspace.files[member.file];
            let parsed = &self.parsed[member.file];
            let mut edits = Edits::default();
            let mut tail = String::new();
            // First, since what wraps `main` must open outside its probe.
            if member.file == self.root {
                tail = self.start_runtime(&mut edits, members);
            }
            if self.with_probes && file.is_own() {
                self.sees_all_recursion &=
                    probes::place(&mut edits, parsed, &file.source.path, &mut self.probes_placed);
                if self.counts_turns {
                    probes::count_turns(&mut edits, parsed);
                }
            }
            if let Some(graded) = self.graded.filter(|graded| graded.file == member.file) {
                edits.insert(graded.item.end_byte(), &graded.call);
            }
            self.open_modules(&mut edits, member.file, members);
            if let Some(scripts) = self.scripts {
                scripts.edit(&mut edits, parsed);
            }
            self.workspace.save(&file.path, edits.apply(parsed.text) + &tail)?;
        }
        Ok(())
    }

    fn open_modules(&self, edits: &mut Edits, file: usize, members: &[CrateMember]) {
        // A module's file is found whatever its folder and letter case.
        for child in members {
            if let Some(item) = child.declared.filter(|item| item.file == file) {
                edits.insert(item.start_byte, self.path_attribute(child.file));
            }
        }
        if self.graded.is_none() {
            return;
        }
        // The call is made from the root, however private the modules on the way are.
        for module in self.parsed[file].all("mod_item") {
            if module.child(0).is_some_and(|first| first.kind() == "mod") {
                edits.insert(module.start_byte(), "pub(crate) ");
            }
        }
    }

    fn path_attribute(&self, file: usize) -> String {
        self.attribute_for(&self.workspace.files[file].path)
    }

    fn attribute_for(&self, path: &str) -> String {
        let path = self.workspace.folder.join(path);
        format!("#[path = {:?}] ", path.display().to_string())
    }

    /// Has `main` hand over to the runtime, and gives what else the root needs at its end.
    fn start_runtime(&self, edits: &mut Edits, members: &[CrateMember]) -> String {
        let root = &self.parsed[self.root];
        let caller = self.caller(members).map_or("None".to_owned(), |path| format!("Some({path})"));
        let start = match self.scripts {
            Some(_) => format!("start_scripts(crate::{SCRIPTS}::fairmark_choose)"),
            None => format!("start(::std::option::Option::{caller})"),
        };
        let start = format!(" let _fairmark = fairmark_runtime::{start}; ");
        let mut tail =
            "\n#[allow(warnings)] #[macro_use] extern crate fairmark_runtime;".to_owned();
        match root.main().and_then(|main| main.child_by_field_name("body")) {
            Some(body) => {
                edits.insert(body.start_byte(), format!("{{{start}"));
                edits.insert(body.end_byte(), "}");
            }
            // Added to a file that cannot be read, it could only confuse the compiler's messages.
            None if !root.is_clean() && root.text.contains("fn main") => {}
            None => tail += &format!(" fn main() {{{start}}}"),
        }
        for helper in members.iter().skip(1).filter(|member| member.declared.is_none()) {
            let attribute = self.path_attribute(helper.file);
            tail += &format!(" {attribute}mod {};", helper.module);
        }
        if self.scripts.is_some() {
            tail += &format!(" {}mod {SCRIPTS};", self.attribute_for(&format!("{SCRIPTS}.rs")));
        }
        tail
    }

    /// The path from the root to the function that calls the graded one.
    fn caller(&self, members: &[CrateMember]) -> Option<String> {
        let graded = self.graded?;
        let mut path = vec!["crate"];
        path.extend(layout::modules_down_to(members, graded.file)?);
        path.extend(&graded.item.modules);
        path.push("fairmark_call");
        Some(path.join("::"))
    }
}
