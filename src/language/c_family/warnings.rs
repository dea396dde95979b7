//! Asks the compiler for the warnings that point at bugs, and words them. Asking never changes what
//! compiles, or what is said of code that does not.

use super::never_set;
use crate::error::Result;
use crate::language::inspection::CompilerWarning;
use crate::language::shared::Workspace;
use crate::results::Location;
use crate::sandbox::{Finished, Launch, Sandbox};
use crate::text::{self, SafeText};
use lazy_regex::{regex, regex_captures, regex_is_match};
use std::collections::HashMap;

/// Beside those that are on unasked. Both languages and both compilers know them all.
const FLAGS: [&str; 12] = [
    "-Wuninitialized",
    "-Wreturn-type",
    "-Wunused-value",
    "-Wparentheses",
    "-Wformat",
    "-Warray-bounds",
    "-Wempty-body",
    "-Wmisleading-indentation",
    "-Waddress",
    "-Wsequence-point",
    "-Wsizeof-pointer-div",
    "-Wsizeof-pointer-memaccess",
];
const MOST_WARNINGS: usize = 50;
const LONGEST_WARNING: usize = 200;

/// Runs the compiler, and adds to `found` if the code compiles.
pub fn compile(
    workspace: &Workspace,
    sandbox: &Sandbox,
    launch: Launch,
    found: &mut Vec<CompilerWarning>,
) -> Result<Finished> {
    // The later of two flags wins, so the rubric's own are left as they are.
    let mut asking = launch.clone();
    asking.arguments.retain(|flag| flag != "-w");
    asking.arguments.splice(..0, FLAGS.map(Into::into));
    let mut finished = workspace.compile(sandbox, asking)?;
    let printed = text::from_output(&finished.stderr);
    let signs = ["warning: ", "[-W", "error: unrecognized"];
    let may_differ = signs.iter().any(|sign| printed.contains(sign))
        || launch.arguments.iter().any(|flag| flag == "-pedantic-errors" || flag == "-Werror");
    if !finished.succeeded() && may_differ {
        finished = workspace.compile(sandbox, launch)?;
    }
    // Most code draws none, and is spared the compiling of the patterns.
    if finished.succeeded() && printed.contains("[-W") {
        found.extend(read(&printed, workspace));
    }
    Ok(finished)
}

/// What the compiler found, with what reading the files finds, in the order of the text.
pub fn completed(mut found: Vec<CompilerWarning>, workspace: &Workspace) -> Vec<CompilerWarning> {
    for file in workspace.files.iter().filter(|file| file.is_own()) {
        for (name, line) in never_set::first_uses(&file.source.text, MOST_WARNINGS) {
            let at = Location::new(&file.source.path, line);
            found.push(CompilerWarning { at, words: unset(name), is_faint: false });
        }
    }
    found.sort_by(|one, other| (&one.at, &one.words).cmp(&(&other.at, &other.words)));
    found.dedup();
    found.truncate(MOST_WARNINGS);
    found
}

fn read(printed: &str, workspace: &Workspace) -> Vec<CompilerWarning> {
    let pattern = regex!(
        r"(?m)^(.+?):(\d+):\d+: (?:warning|error): (.*?) (?:\[CWE-\d+\] )?\[-W(?:error=)?([\w-]+)=?\d?\]\r?$"
    );
    let mut lines_of: HashMap<usize, Vec<&str>> = HashMap::new();
    let mut warnings = Vec::new();
    for found in pattern.captures_iter(printed) {
        let (_, [path, line, said, option]) = found.extract();
        let (Some(position), Ok(line)) = (workspace.position_of(path), line.parse::<u32>()) else {
            continue;
        };
        let file = &workspace.files[position];
        let lines = lines_of.entry(position).or_insert_with(|| file.source.text.lines().collect());
        let Some(code) = lines.get((line as usize).wrapping_sub(1)).filter(|_| file.is_own())
        else {
            continue;
        };
        if !said.contains("fairmark")
            && let Some((words, is_faint)) = explain(option, said, code)
        {
            let at = Location::new(&file.source.path, line);
            warnings.push(CompilerWarning { at, words, is_faint });
        }
    }
    warnings
}

/// The words for a warning that is worth passing on, and whether it is faint. `code` is its line.
fn explain(option: &str, said: &str, code: &str) -> Option<(String, bool)> {
    let sure = |words: &str| Some((words.to_owned(), false));
    let quoted = |is_faint: bool| {
        let said = regex!(r" \{aka '[^']*'\}").replace_all(said, "");
        Some((format!("The compiler warns: {}.", SafeText::line(&said, LONGEST_WARNING)), is_faint))
    };
    match option {
        "uninitialized"
        | "maybe-uninitialized"
        | "sometimes-uninitialized"
        | "analyzer-use-of-uninitialized-value" => explain_unset(option, said, code),
        "return-type" if regex_is_match!("non-void", said) => {
            sure("This function can reach its end without a `return`, and then its result is luck.")
        }
        "unused-value" | "unused-comparison" => {
            let is_idle_start = regex_is_match!(r"\bfor\s*\(\s*\w+\s*;", code);
            let hint = if code.contains("==") { " To assign, write `=` and not `==`." } else { "" };
            let matters = regex_is_match!("no effect|comparison", said) && !is_idle_start;
            sure(&format!("Something here has no effect.{hint}")).filter(|_| matters)
        }
        "parentheses" if said.contains("assignment") => Some((
            "The condition assigns with `=`. To compare, write `==`.".to_owned(),
            !regex_is_match!(r"\bif\s*\(\s*\w+\s*=\s*[\w']+\s*\)", code),
        )),
        "parentheses" if said.contains("X<=Y<=Z") => {
            sure("Comparisons do not chain. For `a < b < c`, write `a < b && b < c`.")
        }
        "empty-body" if said.contains("'if'") => {
            Some(("The `;` after this `if` is its whole body.".to_owned(), code.contains("else")))
        }
        "return-local-addr" | "return-stack-address" => {
            sure("This returns the address of a local variable, which ends with the function.")
        }
        // Types of one size, and `&` before an array, do no harm.
        "format" => quoted(regex_is_match!(r"char \(\*\)\[|size_t|'long (unsigned )?int", said))
            .filter(|_| said.contains("expects")),
        "address" if said.contains("string literal") => {
            sure("This compares two addresses, and not the text. Use `strcmp`.")
        }
        "aggressive-loop-optimizations"
        | "div-by-zero"
        | "division-by-zero"
        | "free-nonheap-object"
        | "sequence-point"
        | "unsequenced"
        | "sizeof-array-argument"
        | "sizeof-pointer-div"
        | "sizeof-pointer-memaccess"
        | "delete-non-virtual-dtor"
        | "mismatched-new-delete"
        | "infinite-recursion" => quoted(false),
        "array-bounds" => {
            quoted(!regex_is_match!(r"^array (subscript|index) -?\d+ is (ab|be|pa)", said))
        }
        "misleading-indentation"
        | "stringop-overflow"
        | "overflow"
        | "multichar"
        | "type-limits"
        | "bool-compare"
        | "tautological-compare"
        | "use-after-free"
        | "dangling-pointer"
        | "parentheses"
            if !said.contains("suggest") =>
        {
            quoted(true)
        }
        _ => None,
    }
}

fn explain_unset(option: &str, said: &str, code: &str) -> Option<(String, bool)> {
    let (_, expression) = regex_captures!(r"'([^']+)'", said)?;
    let is_written = |word: &&str| regex!(r"\w+").find_iter(code).any(|it| it.as_str() == *word);
    // An optimiser names a field as `*n_3.node::next`, and an item as `seen[<unknown>]`.
    let outer = expression.split('[').next().unwrap_or_default();
    let names = regex!(r"[A-Za-z]\w*").find_iter(outer).map(|name| name.as_str());
    let name =
        names.map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit() && outer != name));
    let name = name.map(|name| name.trim_end_matches('_')).filter(is_written).last();
    // Where a loop fills an array that is then passed on, the compiler fears that it may run no times.
    let is_passed = regex!(r"(\w+)\s*\(([^()]*)").captures_iter(code).any(|call| {
        let (_, [function, arguments]) = call.extract();
        !["if", "while", "for", "switch", "return", "printf"].contains(&function)
            && arguments.split(',').any(|argument| argument.trim() == expression)
    });
    let is_scalar = Some(expression) == name && !is_passed;
    let is_sure = option == "uninitialized" || (is_scalar && !option.starts_with("analyzer"));
    let name = name.or(Some(expression).filter(|it| regex_is_match!(r"^\w+$", it)))?;
    Some((unset(name), !is_sure))
}

fn unset(name: &str) -> String {
    let name = SafeText::line(name, 60);
    format!("`{name}` may be used before it is set. Until then it holds whatever was in memory.")
}
