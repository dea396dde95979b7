//! Which files make up a crate, and the module that each of them is. A file is a position in the
//! workspace.

use super::items::{ParsedFile, module_of};
use crate::language::shared::Workspace;
use std::collections::{BTreeSet, HashMap};

/// A file's place in a crate.
pub struct CrateMember<'a> {
    pub file: usize,
    /// Empty for the root.
    pub module: &'a str,
    /// How many modules down it is.
    depth: usize,
    /// The root has none, and a helper may have none.
    pub declared: Option<ModItem>,
}

/// The `mod name;` that brings a file in.
#[derive(Clone, Copy)]
pub struct ModItem {
    pub file: usize,
    pub start_byte: usize,
}

/// A `lib.rs` that is a crate of its own, as it is under Cargo.
pub struct PackageLibrary<'a> {
    pub root: usize,
    /// Without those that are also the binary's.
    pub members: Vec<CrateMember<'a>>,
}

/// Which files each file declares, worked out once for all the crates that they could make up.
pub struct ModuleMap<'a> {
    workspace: &'a Workspace,
    /// For each file, those of its `mod name;` that some file answers to.
    declarations: Vec<Vec<ModuleDeclaration<'a>>>,
    /// For each file, its module's name where nothing declares it.
    own_names: Vec<String>,
    /// For each file, a name that is sure to be free.
    spare_names: Vec<String>,
    /// For each file, whether it can be the root of a crate, or else is declared by some file.
    has_place: Vec<bool>,
}

struct ModuleDeclaration<'a> {
    name: &'a str,
    item: ModItem,
    /// The files of that name. The one whose path is most like its parent's is last.
    files: Vec<usize>,
}

impl<'a> ModuleMap<'a> {
    pub fn new(workspace: &'a Workspace, parsed: &[ParsedFile<'a>]) -> Self {
        let path = |file: usize| &workspace.files[file].path;
        let mut by_name = HashMap::<String, Vec<usize>>::new();
        let mut own_names = Vec::new();
        for file in 0..parsed.len() {
            let name = module_of(path(file));
            own_names.push(name.replace(|c: char| !c.is_alphanumeric(), "_"));
            by_name.entry(name).or_default().push(file);
        }
        let mut declarations = Vec::new();
        for (parent, text) in parsed.iter().enumerate() {
            let (mut own, mut seen) = (Vec::new(), BTreeSet::new());
            for node in text.file_modules() {
                let name = text.field(node, "name");
                let Some(files) = by_name.get(&name.to_lowercase()) else { continue };
                // A repeated `mod name;` can matter only where another file has the name too.
                if !seen.insert(name) && files.len() == 1 {
                    continue;
                }
                let mut files = files.clone();
                files.sort_by_cached_key(|file| common_prefix_length(path(*file), path(parent)));
                let item = ModItem { file: parent, start_byte: node.start_byte() };
                own.push(ModuleDeclaration { name, item, files });
            }
            declarations.push(own);
        }
        let spare_names = (0..parsed.len()).map(|file| format!("fairmark_file{file}")).collect();
        let mut has_place: Vec<bool> = parsed.iter().map(|file| file.main().is_some()).collect();
        for file in declarations.iter().flatten().flat_map(|declared| &declared.files) {
            has_place[*file] = true;
        }
        Self { workspace, declarations, own_names, spare_names, has_place }
    }

    /// The root first, then all that it declares, then the course's modules that nothing declares.
    pub fn members(&self, root: usize) -> Vec<CrateMember<'_>> {
        let mut members = Vec::new();
        let mut is_taken = vec![false; self.declarations.len()];
        self.add_tree(&mut members, &mut is_taken, root, "");
        for (file, copy) in self.workspace.files.iter().enumerate() {
            let is_loose = !self.has_place[file] && self.own_names[file] != "lib";
            if (copy.is_helper || (copy.source.is_provided && is_loose)) && !is_taken[file] {
                self.add_tree(&mut members, &mut is_taken, file, &self.own_names[file]);
            }
        }
        members
    }

    /// As [`Self::members`], and then every file that is in neither that crate nor its library.
    pub fn all_members(&self, root: usize) -> Vec<CrateMember<'_>> {
        let mut members = self.members(root);
        let library = self.library_beside(&members).map(|library| library.members);
        let mut is_taken = vec![false; self.declarations.len()];
        members.iter().chain(library.iter().flatten()).for_each(|it| is_taken[it.file] = true);
        for file in 0..is_taken.len() {
            let top = Some(file).filter(|_| !is_taken[file]).map(|file| self.root_of(file));
            if let Some(top) = top.filter(|top| !is_taken[*top]) {
                self.add_tree(&mut members, &mut is_taken, top, &self.spare_names[top]);
            }
        }
        members
    }

    /// Adds a file that no `mod` line brings in, and all that it declares.
    fn add_tree<'m>(
        &'m self,
        members: &mut Vec<CrateMember<'m>>,
        is_taken: &mut [bool],
        file: usize,
        module: &'m str,
    ) {
        // Parents go before their children, since each file can be claimed only once.
        let mut next = members.len();
        members.push(CrateMember { file, module, depth: next.min(1), declared: None });
        is_taken[file] = true;
        while let Some(&CrateMember { file: parent, depth, .. }) = members.get(next) {
            for ModuleDeclaration { name, item, files } in &self.declarations[parent] {
                if let Some(&file) = files.iter().rfind(|file| !is_taken[**file]) {
                    is_taken[file] = true;
                    let (depth, declared) = (depth + 1, Some(*item));
                    members.push(CrateMember { file, module: name, depth, declared });
                }
            }
            next += 1;
        }
    }

    /// The root of the crate in which `file` lies deepest; of equals, the first.
    pub fn root_of(&self, file: usize) -> usize {
        let depth_under = |root: &usize| Some(member(&self.members(*root), file)?.depth);
        let files = &self.workspace.files;
        let roots = (0..files.len()).filter(|root| !files[*root].is_helper);
        roots.rev().max_by_key(depth_under).unwrap_or(0)
    }

    pub fn library_beside(&self, binary: &[CrateMember]) -> Option<PackageLibrary<'_>> {
        let taken: BTreeSet<usize> = binary.iter().map(|member| member.file).collect();
        let root = (0..self.own_names.len())
            .find(|file| self.own_names[*file] == "lib" && !taken.contains(file))?;
        let mut members = self.members(root);
        members.retain(|member| !taken.contains(&member.file));
        Some(PackageLibrary { root, members })
    }
}

fn common_prefix_length(one: &str, other: &str) -> usize {
    one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count()
}

fn member<'m, 'a>(members: &'m [CrateMember<'a>], file: usize) -> Option<&'m CrateMember<'a>> {
    members.iter().find(|member| member.file == file)
}

/// The modules from a crate's root down to one of its files.
pub fn modules_down_to<'a>(members: &[CrateMember<'a>], file: usize) -> Option<Vec<&'a str>> {
    let upward = std::iter::successors(Some(member(members, file)?), |child| {
        member(members, child.declared?.file)
    });
    let mut modules: Vec<_> = upward.filter(|up| up.depth > 0).map(|up| up.module).collect();
    modules.reverse();
    Some(modules)
}
