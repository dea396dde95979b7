//! Functions that can end without a `return`. Their result is whatever a register holds, which is
//! often the right answer until a probe overwrites it.

use super::copies::CCopies;
use super::scan::{Scan, ScannedFunction};
use crate::graph;

/// The student's functions that the compiler's warnings are about.
pub fn missing<'c>(warnings: &str, copies: &'c CCopies) -> Vec<&'c ScannedFunction<'c>> {
    let mut functions = Vec::new();
    for warning in warnings.lines() {
        if !warning.contains("return-type]") || !warning.contains("non-void") {
            continue;
        }
        for (file, scan) in copies.workspace.files.iter().zip(&copies.scans) {
            if !file.is_helper
                && let Some(line) = line_in(warning, &file.path)
            {
                functions.extend(scan.functions.iter().rfind(|function| function.line <= line));
            }
        }
    }
    functions
}

fn line_in(warning: &str, path: &str) -> Option<u32> {
    let (_, place) = warning.split_once(&format!("{path}:"))?;
    place.split(':').next()?.parse().ok()
}

/// Whether the function can lead back to itself. What a macro calls is not known, so it may.
pub fn may_recurse(function: &ScannedFunction, scans: &[Scan]) -> bool {
    let all: Vec<&ScannedFunction> = scans.iter().flat_map(|scan| &scan.functions).collect();
    // A mention counts as a call, since a function may be passed as a pointer.
    let mentioned = graph::reachable(function.body.iter().map(|token| token.text), |&word| {
        let named = all.iter().filter(move |other| other.name.text == word);
        named.flat_map(|other| &other.body).map(|token| token.text)
    });
    let mut reached = all.iter().filter(|other| mentioned.contains(other.name.text));
    mentioned.contains(function.name.text)
        || calls_a_macro(function, scans)
        || reached.any(|other| calls_a_macro(other, scans))
}

fn calls_a_macro(function: &ScannedFunction, scans: &[Scan]) -> bool {
    let is_macro = |name: &str| scans.iter().any(|scan| scan.macros.contains(name));
    function.body.windows(2).any(|pair| pair[1].text == "(" && is_macro(pair[0].text))
}
