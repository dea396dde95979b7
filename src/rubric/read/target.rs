//! The keys `module`, `function` and `helpers`, which a problem and a group share.

use super::loader::RubricLoader;
use super::tables::shared::StringOrList;
use crate::files::{self, TextFile};
use crate::rubric::document::with_final_newline;
use crate::rubric::errors::SpannedResult;
use crate::rubric::model::target::Target;
use crate::rubric::signature;
use crate::rubric::spanned::Spanned;

pub struct TargetKeys<'a> {
    pub module: &'a Option<Spanned<StringOrList>>,
    pub function: &'a Option<Spanned<String>>,
    pub helpers: &'a Option<Spanned<StringOrList>>,
}

/// The target under a new id, with what it leaves out taken from `inherited`.
pub fn read(
    loader: &mut RubricLoader,
    inherited: Option<&Target>,
    keys: TargetKeys,
) -> SpannedResult<Target> {
    let id = loader.next_target_id();
    let mut target = match inherited {
        Some(inherited) => Target { id, ..inherited.clone() },
        None => Target {
            id,
            modules: Vec::new(),
            function: None,
            helpers: Vec::new(),
            provided: Vec::new(),
        },
    };
    if let Some(modules) = keys.module {
        target.modules = modules.to_vec();
        if target.modules.iter().any(|name| name.trim().is_empty()) {
            return Err(modules.error("the name is empty").help("leave `module` out"));
        }
    }
    if let Some(function) = keys.function {
        target.function = Some(function.attach_span(signature::parse(function))?);
    }
    if let Some(paths) = keys.helpers {
        target.helpers = read_helpers(loader, paths)?;
    }
    Ok(target)
}

fn read_helpers(
    loader: &mut RubricLoader,
    paths: &Spanned<StringOrList>,
) -> SpannedResult<Vec<TextFile>> {
    let mut helpers: Vec<TextFile> = Vec::new();
    for written in paths.to_vec() {
        let path = loader.user_path(&written);
        loader.supporting_paths.push(loader.absolute_path(&written));
        let file = paths.attach_span(loader.read(&path))?;
        // Helpers are built side by side, whatever folders they came from.
        let name = files::last_part(&path);
        if helpers.iter().any(|earlier| earlier.name == name) {
            return Err(paths.error(format!("two helpers are called `{name}`")));
        }
        helpers.push(TextFile { name, text: with_final_newline(file.text) });
    }
    Ok(helpers)
}
