//! Imports run one way: down the table in `docs/architecture.md`, and never in a circle.

use crate::source::{
    Modules, child_of, inside, is, is_braced, modules_from, project_root, real_modules,
};
use proc_macro2::TokenTree;
use std::collections::{BTreeMap, BTreeSet};

type Imports = BTreeMap<String, BTreeSet<String>>;
type Segments = Vec<String>;

/// Every path with a `::` in it, whether in a `use`, an expression or a macro's arguments.
fn written_paths(tokens: &[TokenTree]) -> Vec<Segments> {
    let mut paths = Vec::new();
    let mut rest = tokens;
    while let Some(first) = rest.first() {
        let (found, after) = read_path(rest);
        if found.is_empty() {
            paths.extend(written_paths(&inside(first)));
            rest = &rest[1..];
        } else {
            paths.extend(found.into_iter().filter(|path| path.len() > 1));
            rest = after;
        }
    }
    paths
}

/// The paths that begin here, with `a::{b, c}` spelt out, and the tokens after them.
fn read_path(tokens: &[TokenTree]) -> (Vec<Segments>, &[TokenTree]) {
    let [TokenTree::Ident(name), rest @ ..] = tokens else { return (Vec::new(), tokens) };
    let (mut paths, after) = match rest {
        [one, two, next, after @ ..] if is(one, ":") && is(two, ":") && is_braced(next) => {
            let members = inside(next);
            let members = members.split(|token| is(token, ","));
            (members.flat_map(|member| read_path(member).0).collect(), after)
        }
        [one, two, star, after @ ..] if is(one, ":") && is(two, ":") && is(star, "*") => {
            (vec![vec!["*".to_owned()]], after)
        }
        [one, two, TokenTree::Ident(_), ..] if is(one, ":") && is(two, ":") => {
            read_path(&rest[2..])
        }
        _ => (vec![Vec::new()], rest),
    };
    for path in &mut paths {
        path.insert(0, name.to_string());
    }
    (paths, after)
}

/// Walks from `start` for as long as the path names modules. Gives where it stopped, and whether
/// the whole path was a module.
fn descend(modules: &Modules, start: &str, path: &[String]) -> (String, bool) {
    let mut here = start.to_owned();
    for segment in path {
        here = match segment.as_str() {
            "crate" => String::new(),
            "self" => here,
            "super" => here.rsplit_once("::").map_or("", |(parent, _)| parent).to_owned(),
            name if modules.contains_key(&child_of(&here, name)) => child_of(&here, name),
            _ => return (here, false),
        };
    }
    (here, true)
}

/// A file imports the module whose name it uses, even if that only passes the item on.
fn imports(modules: &Modules) -> Imports {
    let mut all = Imports::new();
    for (module, tokens) in modules {
        let paths = written_paths(tokens);
        // After `use crate::report;`, the path `report::json::render` starts there.
        let mut in_scope = BTreeMap::new();
        for path in &paths {
            if let (found, true) = descend(modules, module, path) {
                in_scope.insert(found.rsplit("::").next().unwrap().to_owned(), found);
            }
        }
        let mut imported = BTreeSet::new();
        for path in &paths {
            let (found, _) = match in_scope.get(&path[0]) {
                Some(start) => descend(modules, start, &path[1..]),
                None => descend(modules, module, path),
            };
            imported.insert(found);
        }
        imported.remove(module);
        all.insert(module.clone(), imported);
    }
    all
}

/// The imports that lie on a circle.
fn circular(imports: &Imports) -> Vec<String> {
    let mut found = Vec::new();
    for (module, imported) in imports {
        for other in imported {
            if leads_to(imports, other, module) {
                found.push(format!("{module} -> {other}"));
            }
        }
    }
    found
}

fn leads_to(imports: &Imports, start: &String, goal: &String) -> bool {
    let mut seen = BTreeSet::from([start]);
    let mut waiting = vec![start];
    while let Some(module) = waiting.pop() {
        waiting.extend(imports[module].iter().filter(|next| seen.insert(next)));
    }
    seen.contains(goal)
}

/// Each top-level module's row in the table, counted from the top.
fn documented_rows() -> BTreeMap<String, usize> {
    let page = std::fs::read_to_string(project_root().join("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| `"));
    let mut rows = BTreeMap::new();
    for (row, line) in table.take_while(|line| line.starts_with('|')).enumerate() {
        for name in line.split('|').nth(1).unwrap().split(',') {
            rows.insert(name.trim().trim_matches('`').to_owned(), row);
        }
    }
    rows
}

fn upward(imports: &Imports, rows: &BTreeMap<String, usize>) -> Vec<String> {
    // The crate's root has no row, and stands above them all.
    let row_of = |module: &str| rows.get(module.split("::").next().unwrap());
    let mut found = Vec::new();
    for (module, imported) in imports {
        for other in imported.iter().filter(|other| row_of(other) < row_of(module)) {
            found.push(format!("{module} -> {other}"));
        }
    }
    found
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(circular(&imports(&real_modules())), Vec::<String>::new());
}

#[test]
fn a_module_imports_only_from_its_own_row_and_those_below() {
    let modules = real_modules();
    let rows = documented_rows();
    let top_level: Vec<_> =
        modules.keys().filter(|name| !name.is_empty() && !name.contains("::")).collect();
    assert_eq!(rows.keys().collect::<Vec<_>>(), top_level);
    assert_eq!(upward(&imports(&modules), &rows), Vec::<String>::new());
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let with = |code| {
        let files = [("", ""), ("a", ""), ("a::x", "use crate::b::Thing;"), ("b", code)];
        circular(&imports(&modules_from(&files)))
    };
    for code in [
        "use crate::a::x::Other;",
        "use super::{a::{self, x::{One, Two}}};",
        "use crate::a::x::*;",
        "use crate::a; fn f() { a::x::go() }",
        "fn f() { println!(\"{}\", crate::a::x::NAME) }",
    ] {
        assert_eq!(with(code), ["a::x -> b", "b -> a::x"], "{code}");
    }
    for code in
        ["// use crate::a::x;", "use crate::a::Y;", "#[cfg(test)] mod t { use crate::a::x; }"]
    {
        assert!(with(code).is_empty(), "{code}");
    }
}

#[test]
fn an_import_from_a_higher_row_is_found() {
    let files =
        [("", ""), ("high", "use crate::low::A;"), ("low", ""), ("low::x", "use crate::high::B;")];
    let rows = BTreeMap::from([("high".to_owned(), 0), ("low".to_owned(), 1)]);
    assert_eq!(upward(&imports(&modules_from(&files)), &rows), ["low::x -> high"]);
}
