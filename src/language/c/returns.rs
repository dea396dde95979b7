//! Functions that can end without a `return`. Their result is whatever a register holds, which is
//! often the right answer until a probe overwrites it.

use super::scan::{Function, Scan};
use std::collections::BTreeSet;

/// The functions in the file at `path` that the compiler's warnings are about.
pub fn missing<'s>(warnings: &str, path: &str, scan: &'s Scan) -> Vec<&'s Function<'s>> {
    let function_of = |warning: &str| {
        let (_, place) = warning.split_once(&format!("{path}:"))?;
        let line: u32 = place.split(':').next()?.parse().ok()?;
        scan.functions.iter().rfind(|function| function.line <= line)
    };
    let is_about_return = |line: &&str| line.contains("return-type]") && line.contains("non-void");
    warnings.lines().filter(is_about_return).filter_map(function_of).collect()
}

/// Whether the function can lead back to itself. What a macro calls is not known, so it may.
pub fn may_recurse(function: &Function, scans: &[Scan]) -> bool {
    let is_macro = |name: &str| scans.iter().any(|scan| scan.macros.contains(name));
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![&function.body]);
    while let Some(body) = waiting.pop() {
        for pair in body.windows(2) {
            let name = pair[0].text;
            if name == function.name.text || (pair[1].text == "(" && is_macro(name)) {
                return true;
            }
            if seen.insert(name) {
                let all = scans.iter().flat_map(|scan| &scan.functions);
                waiting.extend(all.filter(|f| f.name.text == name).map(|f| &f.body));
            }
        }
    }
    false
}
