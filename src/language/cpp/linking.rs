//! Compiles a plan's files in one way, links them, and says what it means when that fails.

use super::commands::{CppCommands, CppJob, CppObject, Made};
use super::declarations::CppFunction;
use super::errors::{Complaint, bare_name};
use super::files::CppFiles;
use super::{precompiled, probes};
use crate::error::{Context, Result};
use crate::files::hash_parts;
use crate::language::c_family::compiler::driver;
use crate::language::plan::Product;
use crate::language::shared::naming;
use crate::language::toolchain::{BuildResult, Entry};
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::Launch;
use crate::text::SafeText;
use lazy_regex::{regex, regex_is_match};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

const GENERATED: &str = "fairmark_cases.cpp";
const LONGEST_SYMBOL: usize = 200;

/// One way of compiling a plan's files.
#[derive(Clone, Copy, PartialEq)]
pub struct CppRecipe {
    pub standard: &'static str,
    /// All the files go into one, ahead of anything else. Each then meets just what it does in the
    /// student's own build, and a header that defines functions is read only once.
    pub is_united: bool,
    pub has_probes: bool,
}

pub struct CppLinker<'a> {
    pub files: &'a CppFiles<'a>,
    pub recipe: CppRecipe,
    commands: &'a CppCommands<'a>,
    texts: Vec<String>,
    /// Whether the copies were last saved with guards.
    saved: Cell<Option<bool>>,
    /// The files that were left out since they do not compile.
    pub broken: RefCell<BTreeMap<usize, Obstacle>>,
}

impl<'a> CppLinker<'a> {
    pub fn new(files: &'a CppFiles, commands: &'a CppCommands, recipe: CppRecipe) -> Self {
        let texts = files.edited(if recipe.has_probes { probes::place(files) } else { Vec::new() });
        Self { files, recipe, commands, texts, saved: Cell::new(None), broken: RefCell::default() }
    }

    /// Compiles a text that includes some of the files. With `guards`, none is read twice.
    pub fn compile_generated(&self, text: &str, guards: bool) -> Made<String> {
        self.save(guards)?;
        self.files.workspace.save(GENERATED, text)?;
        let first_headers = &precompiled::worth_having(text, None, self.files);
        let standard = self.recipe.standard;
        let job = CppJob { path: GENERATED, standard, first_headers, is_generated: true };
        self.commands.compile(self.files.workspace, &job)
    }

    pub fn compile_unit(&self, unit: usize) -> Made<String> {
        let (files, standard) = (self.files, self.recipe.standard);
        let mut key = vec![standard, files.path(unit)];
        key.extend(files.reach([unit]).into_iter().map(|file| self.texts[file].as_str()));
        let key = hash_parts(key);
        if !self.commands.objects.borrow().contains_key(&key) {
            self.save(false)?;
            let first_headers = &precompiled::worth_having(&files.texts[unit], Some(unit), files);
            let is_generated = self.recipe.has_probes;
            let job = CppJob { path: files.path(unit), standard, first_headers, is_generated };
            let earlier = self.commands.warnings.borrow().len();
            let made = self.commands.compile(files.workspace, &job)?;
            let path = made.map(|name| files.workspace.folder.join(name));
            let warnings = self.commands.warnings.borrow_mut().split_off(earlier);
            self.commands.objects.borrow_mut().insert(key.clone(), CppObject { path, warnings });
        }
        let made = self.commands.objects.borrow()[&key].clone();
        self.commands.warnings.borrow_mut().extend(made.warnings);
        let object = match made.path {
            Ok(object) => object,
            Err(complaint) => return Ok(Err(complaint)),
        };
        // It may lie in another plan's folder, which the linker cannot read.
        let name = self.commands.new_name(".o");
        std::fs::copy(object, files.workspace.folder.join(&name))
            .or_fault("cannot copy an object")?;
        Ok(Ok(name))
    }

    /// Links an object with the units that it does not hold. One that does not compile is left out,
    /// and so costs only what needs it.
    pub fn link(&self, object: String, holds: &BTreeSet<usize>, product: Product) -> Made<String> {
        let mut objects = vec![object];
        for unit in self.files.units().into_iter().filter(|unit| !holds.contains(unit)) {
            match self.compile_unit(unit)? {
                Ok(object) => objects.push(object),
                Err(complaint) => {
                    self.broken.borrow_mut().insert(unit, complaint.obstacle);
                }
            }
        }
        self.commands.link(self.files.workspace, &objects, product)
    }

    fn save(&self, guards: bool) -> Result<()> {
        if self.saved.replace(Some(guards)) == Some(guards) {
            return Ok(());
        }
        for (file, text) in self.texts.iter().enumerate() {
            let guard = format!("FAIRMARK_FILE_{file}");
            let guarded =
                || format!("#ifndef {guard}\n#define {guard}\n#line 1\n{text}\n\n#endif\n");
            let text = if guards { &guarded() } else { text };
            self.files.workspace.save(self.files.path(file), text)?;
        }
        Ok(())
    }

    /// Why a file that has this name was left out, if one was.
    pub fn broken_with(&self, name: &str) -> Option<Obstacle> {
        let has_name = |file: usize| {
            regex!(r"~?\w+").find_iter(&self.files.texts[file]).any(|word| word.as_str() == name)
        };
        let is_operator = name.starts_with("operator");
        let broken = self.broken.borrow();
        broken.iter().find(|(file, _)| is_operator || has_name(**file)).map(|(_, it)| it.clone())
    }

    pub fn explain_link(&self, complaint: Complaint) -> Obstacle {
        match complaint.errors.iter().find_map(|error| error.undefined.as_ref()) {
            Some(symbol) => self.explain_undefined(symbol),
            None => complaint.obstacle,
        }
    }

    pub fn explain_undefined(&self, symbol: &str) -> Obstacle {
        let name = bare_name(symbol);
        if let Some(obstacle) = self.broken_with(name) {
            return obstacle;
        }
        let shown = SafeText::line(symbol, LONGEST_SYMBOL);
        if let Some((file, function)) = self.defined_otherwise(symbol) {
            let found = self.files.header_of(file, function);
            return naming::mistyped(self.files.place(file, function.line), &found, shown.as_str());
        }
        // The linker misses a class's table of virtual functions where the first has no body.
        let is_table = regex_is_match!("^(vtable|typeinfo|VTT) for ", symbol);
        let (name, shown) = match self.undefined_member(name).filter(|_| is_table) {
            Some(member) => (member, SafeText::line(&format!("{name}::{member}"), LONGEST_SYMBOL)),
            None => (name, shown),
        };
        let message = format!("{shown} is declared, but never defined (undefined reference).");
        // A constructor has its class's name, which the code does not lack.
        let is_class = self.files.functions().any(|(_, function)| function.owner() == name);
        let lacks = (!is_class).then(|| name.to_owned());
        Obstacle { lacks, ..Obstacle::new(ObstacleKind::DoesNotCompile, message) }
    }

    /// The first of a class's members that has no body, and may be virtual.
    fn undefined_member(&self, class: &str) -> Option<&'a str> {
        let members =
            || self.files.functions().filter(|(_, it)| it.owner() == class && it.name != class);
        let defined: BTreeSet<_> =
            members().filter(|(_, it)| it.body.is_some()).map(|(_, it)| &it.name).collect();
        let is_pure = |file: usize, member: &CppFunction| {
            let rest = self.files.texts[file].get(member.header.end..).unwrap_or_default();
            regex_is_match!(r"^[\w\s]*=", rest)
        };
        let mut missing =
            members().filter(|(file, it)| !defined.contains(&it.name) && !is_pure(*file, it));
        missing.next().map(|(_, member)| member.name.as_str())
    }

    /// The student's function of this name, where it has other types than the course's prototype.
    /// A member cannot: the compiler holds it to its class.
    fn defined_otherwise(&self, symbol: &str) -> Option<(usize, &'a CppFunction)> {
        let (files, name) = (self.files, bare_name(symbol));
        let named: Vec<_> = files.functions().filter(|(_, own)| own.name == name).collect();
        let (defined, declared): (Vec<_>, Vec<_>) =
            named.iter().partition(|(_, own)| own.body.is_some());
        let is_member = named.iter().any(|(_, own)| own.is_in_class);
        let is_lone = declared.len() <= 1 && defined.len() == 1 && !is_member;
        defined
            .first()
            .copied()
            .filter(|(file, _)| is_lone && files.workspace.files[*file].is_own())
    }

    /// How to take the requests for what is in a library.
    pub fn driver_entry(&self, library: &str, function: usize) -> Entry {
        let workspace = self.files.workspace;
        let launch = self.finish(driver(self.commands.driver_folder));
        let library = workspace.folder.join(library).display().to_string();
        Entry::Driver { launch, target: serde_json::json!([library, function]) }
    }

    pub fn program(&self) -> BuildResult<Entry> {
        let workspace = self.files.workspace;
        let root = self.files.main_file().unwrap_or(0);
        let object = self.compile_unit(root)?.map_err(|complaint| complaint.obstacle)?;
        let program = match self.link(object, &self.files.reach([root]), Product::Program)? {
            Ok(program) => program,
            Err(_) if self.files.main_file().is_none() => {
                return Err(naming::no_main(workspace.name_of(0)).into());
            }
            Err(complaint) => return Err(self.explain_link(complaint).into()),
        };
        let launch = self.finish(Launch::new(workspace.folder.join(program)));
        Ok(Entry::Process { launch, prompts_visible: true })
    }

    fn finish(&self, launch: Launch) -> Launch {
        let workspace = self.files.workspace;
        let launch =
            self.commands.tools.ready_to_run(launch.reading(&workspace.readable), workspace);
        self.commands.compiler.finding_lines(launch, workspace)
    }
}
