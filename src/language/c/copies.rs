//! A plan's files as the compiler gets them: which are compiled, and what is added to each.

use super::bridge::Bridge;
use super::commands::{BRIDGE, CCommands, StandardFlags};
use super::outline;
use super::preprocessed::{self, CompiledFunction, Preprocessed};
use super::scan::{Scan, ScannedFunction};
use crate::error::Result;
use crate::language::c_family::includes;
use crate::language::c_family::tokens::tokens;
use crate::language::plan::{Plan, Product};
use crate::language::shared::attempts::Attempt;
use crate::language::shared::compiler_output::OutputFormat;
use crate::language::shared::naming::{self, WantedName};
use crate::language::shared::{Edits, Workspace};
use crate::language::toolchain::BuildResult;
use crate::sandbox::NotCollected;
use crate::value::Signature;
use std::collections::BTreeSet;

pub struct CCopies<'a> {
    pub workspace: &'a Workspace,
    /// Of each file as it was written, with every branch of its `#ifdef`s.
    pub scans: Vec<Scan<'a>>,
    /// The file that defines the graded function or `main`, where a helper's wins, or else the first.
    pub root: usize,
    pub texts: &'a [String],
    /// Those that any file, or the rubric's flags, define.
    macros: BTreeSet<&'a str>,
    product: Product,
}

impl<'a> CCopies<'a> {
    /// `texts` are from `c_family::texts`.
    pub fn new(
        plan: &Plan,
        workspace: &'a Workspace,
        texts: &'a [String],
        flag_macros: Vec<&'a str>,
    ) -> Self {
        let scans: Vec<Scan> = texts.iter().map(|text| Scan::new(text)).collect();
        let root = match (plan.product, &plan.function) {
            (Product::Program | Product::Scenarios, _) => {
                let programs = (0..scans.len()).filter(|at| scans[*at].function("main").is_some());
                programs.min_by_key(|at| !workspace.files[*at].is_helper)
            }
            (Product::Calls, Some(signature)) => {
                let wanted = wanted_name(signature);
                scans.iter().position(|scan| {
                    scan.functions.iter().any(|function| wanted.accepts(function.name.text))
                })
            }
            (Product::Calls, None) => None,
        };
        let own_macros = scans.iter().flat_map(|scan| scan.macros.iter().copied());
        let macros = own_macros.chain(flag_macros).collect();
        Self { workspace, scans, root: root.unwrap_or(0), texts, macros, product: plan.product }
    }

    pub fn root_scan(&self) -> &Scan<'a> {
        &self.scans[self.root]
    }

    pub fn helper_scans(&self) -> impl Iterator<Item = &Scan<'a>> {
        let scans = self.workspace.files.iter().zip(&self.scans);
        scans.filter(|(file, _)| file.is_helper).map(|(_, scan)| scan)
    }

    /// The files to compile: no header, and none that another includes.
    pub fn units(&self) -> Vec<usize> {
        let included: BTreeSet<String> = self.includes().map(outline::include_name).collect();
        let mut units = Vec::new();
        for (index, file) in self.workspace.files.iter().enumerate() {
            let is_included = outline::is_header(&file.path)
                || included.contains(&outline::include_name(&file.path));
            if self.is_essential(index) || !is_included {
                units.push(index);
            }
        }
        if units.is_empty() { vec![self.root] } else { units }
    }

    /// Whether nothing can be built without this file. Scripts say for themselves what they need.
    pub fn is_essential(&self, file: usize) -> bool {
        file == self.root && self.product != Product::Scenarios
    }

    pub fn mentions(&self, file: usize, name: &str) -> bool {
        tokens(&self.texts[file]).any(|token| token.text == name)
    }

    /// Whether the preprocessor made `compiled` of the definition `written` in this file.
    pub fn is_origin(
        &self,
        file: usize,
        written: &ScannedFunction,
        compiled: &CompiledFunction,
    ) -> bool {
        if compiled.file != Some(file) {
            return false;
        }
        let is_on_its_line = compiled.line == written.line;
        if compiled.name == written.name.text {
            // With a header and its `{` in each branch of an `#ifdef`, the first seems never to
            // close. That one may be the dead one.
            return is_on_its_line || written.is_closed;
        }
        // It may have been renamed, as by `#define y1 my_y1` or `-Dmain=student_main`.
        is_on_its_line && self.is_macro(written.name.text)
    }

    pub fn is_macro(&self, name: &str) -> bool {
        self.macros.contains(name)
    }

    /// Lets an `#include` find a file that lies elsewhere, or has another letter case.
    pub fn mend_includes(&self) -> Result<()> {
        let angled = self.scans.iter().flat_map(|scan| &scan.system_includes);
        includes::mend_provided(self.workspace, angled.copied(), outline::include_name)?;
        includes::mend(self.workspace, self.includes(), outline::include_name)
    }

    fn includes(&self) -> impl Iterator<Item = &'a str> {
        self.scans.iter().flat_map(|scan| scan.includes.iter().copied())
    }

    /// What the compiler sees of one file and of those that it includes. `None` if
    /// the preprocessor refuses it; compiling then gives the errors.
    pub fn preprocess(
        &self,
        commands: &CCommands,
        unit: usize,
        standard: StandardFlags,
    ) -> BuildResult<Option<Preprocessed>> {
        self.save_unchanged()?;
        let finished = commands.preprocess(unit, standard)?;
        match OutputFormat::ERROR_LINES.interpret(&finished, self.workspace) {
            Attempt::Compiled(()) => {}
            Attempt::Refused(_) => return Ok(None),
            Attempt::Stopped(obstacle) => return Err(obstacle.into()),
        }
        let output = match finished.collected.first().map(|file| &file.bytes) {
            Some(Ok(bytes)) => Some(bytes.as_slice()),
            Some(Err(NotCollected::TooLarge)) => None,
            _ => return Ok(None),
        };
        Ok(Some(preprocessed::read(output, unit, self.workspace)?))
    }

    fn save_unchanged(&self) -> Result<()> {
        for (file, text) in self.workspace.files.iter().zip(self.texts) {
            self.workspace.save(&file.path, text)?;
        }
        Ok(())
    }

    /// Sets the code that the root of a library includes at its end.
    pub fn save_call(&self, call: &str) -> Result<()> {
        self.workspace.save("call.h", call)
    }

    /// Sets what each helper includes at its start, and the code that it is then linked with.
    pub fn save_bridge(&self, bridge: &Bridge) -> Result<()> {
        self.workspace.save("fairmark_names.h", bridge.renamings())?;
        let code = format!("#pragma GCC system_header\n{}", bridge.code());
        self.workspace.save("fairmark_bridge.h", code)?;
        self.workspace.save(BRIDGE, "#include \"fairmark_bridge.h\"\n")
    }

    /// Saves the files, ready to be linked. `probes` has the edits for each file, or is empty.
    pub fn save(&self, probes: Vec<Edits>) -> Result<()> {
        let mut probes = probes.into_iter();
        let units = self.units();
        for (index, file) in self.workspace.files.iter().enumerate() {
            let mut edits = probes.next().unwrap_or_default();
            let mut tail = "";
            if index == self.root {
                tail = self.prepare_root(&mut edits)?;
            } else if let Some(main) = self.scans[index].function("main") {
                // Two would not link.
                edits.insert(main.name.start, format!("fairmark_{index}_"));
            }
            let is_bridged = file.is_helper && units.contains(&index);
            let head = if is_bridged { "#include \"fairmark_names.h\"\n#line 1\n" } else { "" };
            let text = edits.apply(&self.texts[index]);
            self.workspace.save(&file.path, [head, &text, tail].concat())?;
        }
        Ok(())
    }

    /// Gives what the root needs at its end.
    fn prepare_root(&self, edits: &mut Edits) -> Result<&'static str> {
        match self.product {
            Product::Calls => return Ok("\n\n#include \"call.h\"\n"),
            Product::Scenarios => return Ok(""),
            Product::Program => {}
        }
        let main = self.root_scan().function("main");
        let Some(main) = main.filter(|main| main.returns.contains(&"void")) else { return Ok("") };
        // The exit code of a `void main` would be whatever was left in a register.
        for mention in tokens(&self.texts[self.root]).filter(|token| token.text == "main") {
            edits.insert(mention.start, "fairmark_");
        }
        self.workspace.save("void_main.h", main_that_calls(main))?;
        Ok("\n\n#include \"void_main.h\"\n")
    }
}

pub fn wanted_name(signature: &Signature) -> WantedName {
    WantedName::new(&signature.name, &naming::SNAKE_CASE)
}

fn main_that_calls(void_main: &ScannedFunction) -> String {
    let arguments = ["fairmark_count", "fairmark_words", "0"];
    format!(
        "#pragma GCC system_header\n#undef int\n\
         int main(int fairmark_count, char **fairmark_words) {{ fairmark_main({}); return 0; }}\n",
        arguments[..void_main.parameters.len().min(arguments.len())].join(", ")
    )
}
