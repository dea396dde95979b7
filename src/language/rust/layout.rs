//! Which files make up a crate, and the module that each of them is. A file is a position in the
//! workspace.

use super::items::{ParsedFile, module_of};
use crate::language::shared::Workspace;

/// A file's place in a crate.
pub struct CrateMember {
    pub file: usize,
    /// From the root down.
    pub modules: Vec<String>,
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
pub struct PackageLibrary {
    pub root: usize,
    /// Without those that are also the binary's.
    pub members: Vec<CrateMember>,
}

/// The root first, then all that it declares, then the helpers that nothing declares.
pub fn members(workspace: &Workspace, parsed: &[ParsedFile], root: usize) -> Vec<CrateMember> {
    let mut members = vec![CrateMember { file: root, modules: Vec::new(), declared: None }];
    // Parents go before their children, since each file can be claimed only once.
    let mut next = 0;
    while let Some(member) = members.get(next) {
        let parent = member.file;
        let above = member.modules.clone();
        for item in parsed[parent].file_modules() {
            let name = parsed[parent].field(item, "name");
            if let Some(file) = file_of_module(workspace, name, parent, &members) {
                members.push(CrateMember {
                    file,
                    modules: [&above[..], &[name.to_owned()]].concat(),
                    declared: Some(ModItem { file: parent, start_byte: item.start_byte() }),
                });
            }
        }
        next += 1;
    }
    for (file, copy) in workspace.files.iter().enumerate() {
        if copy.is_helper && !holds(&members, file) {
            let name = module_of(&copy.path).replace(|c: char| !c.is_alphanumeric(), "_");
            members.push(CrateMember { file, modules: vec![name], declared: None });
        }
    }
    members
}

/// Of the free files with this name, the one whose path is most like its parent's.
fn file_of_module(
    workspace: &Workspace,
    name: &str,
    parent: usize,
    taken: &[CrateMember],
) -> Option<usize> {
    let path = |file: usize| &workspace.files[file].path;
    let name = name.to_lowercase();
    (0..workspace.files.len())
        .filter(|file| !holds(taken, *file) && module_of(path(*file)) == name)
        .max_by_key(|file| common_prefix_length(path(*file), path(parent)))
}

fn common_prefix_length(one: &str, other: &str) -> usize {
    one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count()
}

fn holds(members: &[CrateMember], file: usize) -> bool {
    members.iter().any(|member| member.file == file)
}

/// The root of the crate in which `file` lies deepest; of equals, the first.
pub fn root_of(workspace: &Workspace, parsed: &[ParsedFile], file: usize) -> usize {
    let depth_under = |root: &usize| {
        let members = members(workspace, parsed, *root);
        members.iter().find(|member| member.file == file).map(|member| member.modules.len())
    };
    let roots = (0..parsed.len()).filter(|root| !workspace.files[*root].is_helper);
    roots.rev().max_by_key(depth_under).unwrap_or(0)
}

pub fn library_beside(
    workspace: &Workspace,
    parsed: &[ParsedFile],
    binary: &[CrateMember],
) -> Option<PackageLibrary> {
    let root = (0..parsed.len())
        .find(|file| module_of(&workspace.files[*file].path) == "lib" && !holds(binary, *file))?;
    let mut members = members(workspace, parsed, root);
    members.retain(|member| !holds(binary, member.file));
    Some(PackageLibrary { root, members })
}
