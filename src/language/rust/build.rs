//! Compiles one plan. All is tried at once, and taken apart only to find what a failure means.

use super::items::{self, Item, Parsed};
use super::layout::{self, Member};
use super::{Compiler, glue};
use crate::error::Result;
use crate::language::plan::{Plan, Product};
use crate::language::shared::{Edits, Workspace, compiler_output, naming};
use crate::language::toolchain::{BuildResult, Entry};
use crate::observation::Obstacle;
use crate::sandbox::{Ending, Finished, Launch};
use crate::text::SafeText;
use std::env::consts::EXE_SUFFIX;
use std::path::Path;

/// Fast, but an overflow panics as it does under `cargo run`.
const DEFAULT_FLAGS: [&str; 3] = ["-Copt-level=2", "-Coverflow-checks=on", "--cap-lints=allow"];
const EDITIONS: [&str; 2] = ["--edition=2021", "--edition=2024"];
const LIBRARY: &str = "libpackage.rlib";

struct Job<'a> {
    compiler: &'a Compiler,
    runtime: &'a Path,
    plan: &'a Plan,
    workspace: &'a Workspace,
    parsed: &'a [Parsed<'a>],
}

/// The graded function, and the code that calls it.
struct Target<'a> {
    file: usize,
    item: Item<'a>,
    call: String,
    /// What to say if that code does not compile.
    mismatch: Obstacle,
}

#[derive(Clone, Copy)]
struct Recipe<'a> {
    root: usize,
    target: Option<&'a Target<'a>>,
    traced: bool,
    edition: &'static str,
}

#[derive(Clone)]
struct Binary {
    launch: Launch,
    can_call: bool,
}

/// The crate that was built for a target's calls. It is also its program, if its root has `main`.
pub struct CallsCrate {
    folder: std::path::PathBuf,
    root: usize,
    binary: Result<Binary, Obstacle>,
}

pub fn unit(
    compiler: &Compiler,
    runtime: &Path,
    plan: &Plan,
    workspace: &Workspace,
    latest: &mut Option<CallsCrate>,
) -> BuildResult<Entry> {
    let parsed: Vec<_> = workspace.files.iter().map(|f| Parsed::new(&f.source.text)).collect();
    let job = Job { compiler, runtime, plan, workspace, parsed: &parsed };
    match plan.product {
        Product::Calls => {
            let target = job.target();
            let holder = target.as_ref().map_or(0, |target| target.file);
            let root = layout::root_of(workspace, &parsed, holder);
            let binary = job.make(root, target.as_ref().ok())?;
            *latest =
                Some(CallsCrate { folder: workspace.folder.clone(), root, binary: binary.clone() });
            let (binary, target) = (binary?, target?);
            if !binary.can_call {
                return Err(target.mismatch.into());
            }
            let launch = binary.launch.env("FAIRMARK_ROLE", "driver");
            Ok(Entry::Driver { launch, target: serde_json::Value::Null })
        }
        Product::Program => {
            let main = parsed.iter().position(|file| file.main().is_some());
            let root = main.unwrap_or_else(|| layout::root_of(workspace, &parsed, 0));
            let binary = match latest {
                Some(built) if built.folder == workspace.folder && built.root == root => {
                    built.binary.clone()?
                }
                _ => job.make(root, None)??,
            };
            if main.is_none() {
                return Err(naming::no_main(job.name_of(0)).into());
            }
            Ok(Entry::Process { launch: binary.launch, prompts_visible: true })
        }
    }
}

impl<'a> Job<'a> {
    fn name_of(&self, file: usize) -> &str {
        &self.workspace.files[file].source.path
    }

    fn target(&self) -> Result<Target<'a>, Obstacle> {
        let signature = self.plan.function.as_ref();
        let signature = signature.ok_or_else(|| naming::calls_need_a_function("Rust"))?;
        let names = naming::spellings(&signature.name);
        let named = |(file, parsed): (usize, &'a Parsed)| {
            Some((file, names.iter().find_map(|name| parsed.function(name))?))
        };
        let Some((file, item)) = self.parsed.iter().enumerate().find_map(named) else {
            let defined = items::outline(&self.workspace.files[0].source).functions;
            return Err(naming::missing(&signature.name, self.name_of(0), &defined));
        };
        let mismatch = glue::mismatch(&self.parsed[file], self.name_of(file), &item, signature);
        match glue::call(&self.parsed[file], self.name_of(file), &item, signature) {
            Some(call) => Ok(Target { file, item, call, mismatch }),
            None => Err(mismatch),
        }
    }

    fn make(&self, root: usize, target: Option<&Target>) -> Result<Result<Binary, Obstacle>> {
        let whole = Recipe { root, target, traced: self.plan.is_traced(), edition: EDITIONS[0] };
        let mut failure = match self.attempt(whole)? {
            Ok(binary) => return Ok(Ok(binary)),
            Err(failure) => failure,
        };
        let bare = Recipe { target: None, traced: false, ..whole };
        let mut editions = EDITIONS.to_vec();
        if target.is_none() && !whole.traced {
            editions.remove(0);
        }
        for edition in editions {
            if matches!(failure.ending, Ending::Stopped(_)) {
                break;
            }
            match self.attempt(Recipe { edition, ..bare })? {
                Ok(binary) => return self.make_most(Recipe { edition, ..whole }, binary).map(Ok),
                Err(plain) if edition == EDITIONS[0] => failure = plain,
                Err(_) => {}
            }
        }
        Ok(Err(compiler_output::explain(&failure, self.workspace)?))
    }

    /// The student's code compiles as `bare`, so keeps as much of ours as compiles with it.
    fn make_most(&self, whole: Recipe, bare: Binary) -> Result<Binary> {
        let has_both = whole.traced && whole.target.is_some();
        let is_new = whole.edition != EDITIONS[0] && (whole.traced || whole.target.is_some());
        let recipes = [
            is_new.then_some(whole),
            has_both.then_some(Recipe { traced: false, ..whole }),
            has_both.then_some(Recipe { target: None, ..whole }),
        ];
        for recipe in recipes.into_iter().flatten() {
            if let Ok(binary) = self.attempt(recipe)? {
                return Ok(binary);
            }
        }
        Ok(bare)
    }

    fn attempt(&self, recipe: Recipe) -> Result<Result<Binary, Finished>> {
        let members = layout::members(self.workspace, self.parsed, recipe.root);
        let crates = members.iter().flat_map(|m| items::other_crates(self.parsed[m.file].text));
        let is_library = |file: &usize| {
            items::module_of(&self.workspace.files[*file].path) == "lib"
                && members.iter().all(|member| member.file != *file)
        };
        let (mut links, mut probes, mut is_watched) = (Vec::new(), 0, recipe.traced);
        if let Some(library) = (0..self.parsed.len()).find(is_library) {
            let mut own = layout::members(self.workspace, self.parsed, library);
            own.retain(|member| members.iter().all(|other| other.file != member.file));
            is_watched &= self.write(&own, recipe, &mut probes)?;
            let finished = self.compile(library, recipe, &["--crate-type=rlib", "-o", LIBRARY])?;
            if !finished.succeeded() {
                return Ok(Err(finished));
            }
            links.extend(crates.map(|name| format!("--extern={name}={LIBRARY}")));
        }
        is_watched &= self.write(&members, recipe, &mut probes)?;
        let name = format!("program-{}-{}-{}", recipe.root, recipe.traced, recipe.target.is_some());
        let output = format!("-o{name}{EXE_SUFFIX}");
        let arguments: Vec<&str> = links.iter().chain([&output]).map(String::as_str).collect();
        let finished = self.compile(recipe.root, recipe, &arguments)?;
        if !finished.succeeded() {
            return Ok(Err(finished));
        }
        let own = self.workspace.files.iter().filter(|file| !file.is_helper);
        let names = own.map(|f| format!("{}\t{}\n", f.path, SafeText::line(&f.source.path, 200)));
        let mut launch =
            self.workspace.launch(&name).env("FAIRMARK_FILES", names.collect::<String>());
        if self.plan.is_traced() && !is_watched {
            launch = launch.env("FAIRMARK_UNTRACED", "1");
        }
        Ok(Ok(Binary { launch, can_call: recipe.target.is_some() }))
    }

    /// Saves a crate's files with our additions. Says whether all recursion in it will be seen.
    fn write(&self, members: &[Member], recipe: Recipe, probes: &mut usize) -> Result<bool> {
        let mut is_watched = true;
        for member in members {
            let (file, parsed) = (&self.workspace.files[member.file], &self.parsed[member.file]);
            let mut edits = Edits::default();
            let is_root = member.file == recipe.root;
            let tail =
                if is_root { self.add_start(&mut edits, members, recipe) } else { String::new() };
            if recipe.traced && !file.is_helper {
                is_watched &= glue::probe(&mut edits, parsed, &file.source.path, probes);
            }
            if let Some(target) = recipe.target.filter(|target| target.file == member.file) {
                edits
                    .insert(target.item.owner.unwrap_or(target.item.node).end_byte(), &target.call);
            }
            for child in members {
                if let Some((_, at)) = child.declared.filter(|(parent, _)| *parent == member.file) {
                    edits.insert(at, self.path_attribute(child.file));
                }
            }
            // The call is made from the root, however private the modules on the way are.
            for module in parsed.all("mod_item").filter(|_| recipe.target.is_some()) {
                if module.child(0).is_some_and(|first| first.kind() == "mod") {
                    edits.insert(module.start_byte(), "pub(crate) ");
                }
            }
            self.workspace.save(&file.path, edits.apply(parsed.text) + &tail)?;
        }
        Ok(is_watched)
    }

    fn path_attribute(&self, file: usize) -> String {
        let path = self.workspace.folder.join(&self.workspace.files[file].path);
        format!("#[path = {:?}] ", path.display().to_string())
    }

    /// Has `main` hand over to the runtime, and gives what else the root needs at its end.
    fn add_start(&self, edits: &mut Edits, members: &[Member], recipe: Recipe) -> String {
        let root = &self.parsed[recipe.root];
        let caller = recipe.target.and_then(|target| {
            let member = members.iter().find(|member| member.file == target.file)?;
            let modules =
                member.modules.iter().map(String::as_str).chain(target.item.modules.clone());
            let path: String = modules.map(|module| format!("{module}::")).collect();
            Some(format!("Some(crate::{path}fairmark_call)"))
        });
        let start = format!(
            " let _fairmark = fairmark_runtime::start(::std::option::Option::{}); ",
            caller.as_deref().unwrap_or("None")
        );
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
            tail +=
                &format!(" {}mod {};", self.path_attribute(helper.file), helper.modules.concat());
        }
        tail
    }

    fn compile(&self, root: usize, recipe: Recipe, arguments: &[&str]) -> Result<Finished> {
        let defaults = || DEFAULT_FLAGS.map(str::to_owned).to_vec();
        let mut flags = self.compiler.flags.clone().unwrap_or_else(defaults);
        if !flags.iter().any(|flag| flag.starts_with("--edition")) {
            flags.push(recipe.edition.to_owned());
        }
        let is_library = arguments.contains(&LIBRARY);
        let folder = self.runtime.parent().unwrap_or(self.runtime);
        let launch = (self.compiler.launch.clone().reading(folder))
            .args(["--error-format=short", "-Ccodegen-units=1", "-Cstrip=symbols", "-L"])
            .arg(folder)
            .arg(format!("--crate-name={}", if is_library { "package" } else { "student" }))
            .arg(format!("--extern=fairmark_runtime={}", self.runtime.display()))
            .args(flags)
            .args(arguments)
            .arg(&self.workspace.files[root].path);
        self.workspace.compile(&self.compiler.sandbox, launch)
    }
}
