//! What a C++ file offers to others and needs from them. Nothing can be called before it is
//! declared, so a file needs what it includes and what it declares without defining.

use super::declarations::{CppFunction, Declarations};
use super::includes::{self, CppFileKind, include_name};
use super::syntax::SYNTAX;
use crate::language::source::{Definition, Outline, Source};
use lazy_regex::regex_is_match;

pub fn read(source: &Source) -> Outline {
    let declared = Declarations::read(&source.text, &SYNTAX);
    let functions = declared.definitions().map(|own| Definition::new(&own.name, own.line));
    let is_marked = regex_is_match!(
        r"(?m)#\s*include\s*<\w+>|\bstd::|^\s*(template\s*<|namespace\s+\w+\s*\{|(public|private)\s*:)",
        &source.text
    );
    let mut outline = Outline {
        functions: functions.collect(),
        has_main: declared.has_main,
        is_linked: true,
        unmistakable: is_marked && !declared.functions.is_empty(),
        unparsed: declared.unparsed,
        parse_steps: declared.parse_steps,
        ..Outline::default()
    };

    outline.provides.insert(include_name(&source.path));
    let includes = declared.includes.iter().filter(|line| line.is_quoted);
    outline.uses.extend(includes.map(|line| include_name(&line.path)));
    for function in &declared.functions {
        if function.body.is_none() {
            outline.uses.insert(function_key(function));
        } else if !function.is_in_class && !function.is_static && !function.is_main() {
            outline.provides.insert(function_key(function));
        }
    }
    outline.provides.extend(declared.variables.iter().map(|name| format!("declared {name}")));
    outline.uses.extend(declared.announced.iter().map(|name| format!("declared {name}")));

    // A header's namesake belongs with it, even where it is too broken to be read.
    let module = source.file_name().dotted_module().to_lowercase();
    if includes::kind_of(&source.path) == CppFileKind::Header {
        let promises = declared.functions.iter().any(|function| function.body.is_none());
        outline.uses.extend(promises.then(|| format!("body of {module}")));
    } else if includes::kind_of(&source.path) == CppFileKind::Unit && !declared.has_main {
        outline.provides.insert(format!("body of {module}"));
    }
    outline
}

fn function_key(function: &CppFunction) -> String {
    format!("declared {}::{}/{}", function.owner(), function.name, function.parameters.len())
}
