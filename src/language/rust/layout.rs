//! Which files make up a crate, and the module that each of them is.

use super::items::{Parsed, module_of};
use crate::language::shared::Workspace;

/// A file's place in a crate.
pub struct Member {
    pub file: usize,
    /// From the root down.
    pub modules: Vec<String>,
    /// The file and byte of the `mod` item that brings it in. A helper may have none.
    pub declared: Option<(usize, usize)>,
}

/// The root first, then all that it declares, then the helpers that nothing declares.
pub fn members(workspace: &Workspace, parsed: &[Parsed], root: usize) -> Vec<Member> {
    let mut members = vec![Member { file: root, modules: Vec::new(), declared: None }];
    let mut next = 0;
    while let Some(Member { file, modules, .. }) = members.get(next) {
        let (parent, above) = (*file, modules.clone());
        next += 1;
        for item in parsed[parent].file_modules() {
            let name = parsed[parent].field(item, "name");
            let is_free = |file: &usize| members.iter().all(|member| member.file != *file);
            let named = (0..parsed.len())
                .filter(is_free)
                .filter(|file| module_of(&workspace.files[*file].path) == name.to_lowercase());
            let shared = |file: &usize| {
                let (path, other) = (&workspace.files[*file].path, &workspace.files[parent].path);
                path.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count()
            };
            if let Some(file) = named.max_by_key(shared) {
                let modules = [&above[..], &[name.to_owned()]].concat();
                members.push(Member { file, modules, declared: Some((parent, item.start_byte())) });
            }
        }
    }
    for (file, copied) in workspace.files.iter().enumerate() {
        if copied.is_helper && members.iter().all(|member| member.file != file) {
            let name = module_of(&copied.path).replace(|c: char| !c.is_alphanumeric(), "_");
            members.push(Member { file, modules: vec![name], declared: None });
        }
    }
    members
}

/// The root of the largest crate that holds `file`.
pub fn root_of(workspace: &Workspace, parsed: &[Parsed], file: usize) -> usize {
    let roots = (0..parsed.len()).filter(|root| !workspace.files[*root].is_helper);
    let depth = |root: &usize| {
        let members = members(workspace, parsed, *root);
        members.iter().find(|member| member.file == file).map(|member| member.modules.len())
    };
    roots.rev().max_by_key(depth).unwrap_or(0)
}
