//! Writes the probes that see a function re-entered. `runtime/probes.hpp` has their other half.

use super::declarations::{CppFunction, CppResult};
use super::files::CppFiles;
use crate::language::c_family::tokens::{string_literal, tokens};
use crate::language::shared::Edits;
use crate::language::source_limits::MOST_SOURCE_BYTES;
use lazy_regex::regex_is_match;
use serde_json::json;
use std::collections::BTreeMap;

/// Each costs the compiler two instances of a template.
const MOST_FUNCTIONS: usize = 5_000;

/// Not where there are too many functions, or counting calls in and out would go wrong.
pub fn are_possible(files: &CppFiles) -> bool {
    let misleads = |text: &String| {
        regex_is_match!(
            r"#\s*include\s*<(thread|future|pthread\.h|c?setjmp(\.h)?|coroutine)>",
            text
        )
    };
    let lambdas = files.declared.iter().map(|declared| declared.lambdas.len()).sum::<usize>();
    files.functions().count() + lambdas <= MOST_FUNCTIONS && !files.texts.iter().any(misleads)
}

/// Whether [`place`] is sure to find every function of the student's.
pub fn reach_all(files: &CppFiles) -> bool {
    let mut own = files.all().filter(|file| files.workspace.files[*file].is_own());
    own.all(|file| files.declared[file].is_clean)
}

/// The edits for each file.
pub fn place(files: &CppFiles) -> Vec<Edits> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (_, function) in files.functions().filter(|(_, function)| function.body.is_some()) {
        *counts.entry(&function.name).or_default() += 1;
    }
    let mut all_edits = Vec::new();
    for file in files.all() {
        let (declared, mut edits) = (&files.declared[file], Edits::default());
        let functions = declared.functions.iter().chain(&declared.lambdas);
        for function in functions.filter(|_| files.workspace.files[file].is_own()) {
            let Some(span) = function.body.clone() else { continue };
            let body = files.texts[file].get(span.clone()).unwrap_or_default();
            // In a function's `try` block, the brace comes later.
            let is_block = body.starts_with('{') || body.starts_with("try");
            let Some(brace) = body.find('{').filter(|_| is_block) else { continue };
            if let Some(keyword) = &function.constexpr {
                // A probe cannot run as the code is compiled, so it is left out where it is of no use.
                if !tokens(body).any(|token| counts.contains_key(token.text)) {
                    continue;
                }
                edits.insert(keyword.start, "inline /*");
                edits.insert(keyword.end, "*/");
            }
            let is_overloaded = counts.get(function.name.as_str()).is_some_and(|count| *count > 1);
            edits.insert(span.start + brace + 1, opening(files, file, function, is_overloaded));
        }
        all_edits.push(edits);
    }
    all_edits
}

fn opening(files: &CppFiles, file: usize, function: &CppFunction, is_overloaded: bool) -> String {
    let number = file as u64 * 4 * MOST_SOURCE_BYTES as u64 + function.name_start as u64;
    // The runtime writes this after the key `name`.
    let mut name = json!(function.name).to_string();
    if is_overloaded {
        name += &format!(",\"takes\":{}", function.parameters.len());
    }
    let at = json!(files.place(file, function.line)).to_string();
    let when_cut = match function.result {
        CppResult::Nothing => "return",
        CppResult::Pointer | CppResult::Value => "return fairmark_blank()",
        CppResult::Other => "fairmark_give_up()",
    };
    format!(
        " fairmark_visit fairmark_visiting(fairmark_site<{number}>::fairmark_own, \"<{number}>\", {}, {}); \
         if (fairmark_visiting.fairmark_is_cut) {{ {when_cut}; }} ",
        string_literal(&name),
        string_literal(&at)
    )
}
