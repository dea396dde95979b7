//! The keys `module`, `function` and `helpers`, which a problem and a group share.

use super::loader::Loader;
use super::written::Strings;
use crate::files::TextFile;
use crate::rubric::document::{At, Checked, with_final_newline};
use crate::rubric::model::target::Target;
use crate::rubric::signature;

pub struct TargetKeys<'a> {
    pub module: &'a Option<At<Strings>>,
    pub function: &'a Option<At<String>>,
    pub helpers: &'a Option<At<Strings>>,
}

/// The target under a new id, with what it leaves out taken from `inherited`.
pub fn read(loader: &mut Loader, inherited: Option<&Target>, keys: TargetKeys) -> Checked<Target> {
    let id = loader.next_target_id();
    let mut target = match inherited {
        Some(inherited) => Target { id, ..inherited.clone() },
        None => Target { id, modules: Vec::new(), function: None, helpers: Vec::new() },
    };
    if let Some(modules) = keys.module {
        target.modules = modules.to_vec();
        if target.modules.iter().any(|name| name.trim().is_empty()) {
            return Err(modules.mistake("the name is empty").help("leave `module` out"));
        }
    }
    if let Some(function) = keys.function {
        target.function = Some(function.blame(signature::parse(function))?);
    }
    if let Some(paths) = keys.helpers {
        target.helpers = helpers(loader, paths)?;
    }
    Ok(target)
}

fn helpers(loader: &mut Loader, paths: &At<Strings>) -> Checked<Vec<TextFile>> {
    let mut helpers: Vec<TextFile> = Vec::new();
    for path in paths.to_vec() {
        let file = paths.blame(loader.read(&loader.named(&path)))?;
        let name = file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if helpers.iter().any(|earlier| earlier.name == name) {
            return Err(paths.mistake(format!("two helpers are called `{name}`")));
        }
        helpers.push(TextFile { name, text: with_final_newline(file.text) });
    }
    Ok(helpers)
}
