//! Functions that can end without a `return`. Their result is whatever a register holds, which is
//! often the right answer until a probe overwrites it.

use super::copies::CCopies;
use super::scan::{Scan, ScannedFunction};
use crate::graph;
use std::collections::{BTreeMap, BTreeSet};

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
                let above = scan.functions.partition_point(|function| function.line <= line);
                functions.extend(scan.functions[..above].last());
            }
        }
    }
    functions
}

fn line_in(warning: &str, path: &str) -> Option<u32> {
    let (_, place) = warning.split_once(&format!("{path}:"))?;
    place.split(':').next()?.parse().ok()
}

/// Whether any of the functions can lead back to itself. What a macro calls is not known, so it may.
pub fn may_recurse(functions: &[&ScannedFunction], scans: &[Scan]) -> bool {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for function in scans.iter().flat_map(|scan| &scan.functions) {
        by_name.entry(function.name.text).or_default().push(function);
    }
    let bodies = |name| by_name.get(name).into_iter().flatten().map(|function| &function.body);
    // A mention counts as a call, since a function may be passed as a pointer.
    let mentions = |name| {
        bodies(name).flatten().map(|token| token.text).filter(|word| by_name.contains_key(word))
    };
    let names: BTreeSet<&str> = functions.iter().map(|function| function.name.text).collect();
    let groups = graph::circles(names.iter().copied(), mentions);
    let macros: BTreeSet<&str> = scans.iter().flat_map(|scan| &scan.macros).copied().collect();
    let mut pairs = groups.keys().flat_map(|name| bodies(*name)).flat_map(|body| body.windows(2));
    names.iter().any(|name| mentions(*name).any(|other| groups[other] == groups[name]))
        || pairs.any(|pair| pair[1].text == "(" && macros.contains(pair[0].text))
}
