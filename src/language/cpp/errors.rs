//! Reads what the compiler and the linker say, and shortens it to the student's own terms.

use crate::language::shared::Workspace;
use crate::language::shared::attempts::Attempt;
use crate::language::shared::compiler_output::{CompilerOutput, OutputFormat, PlacedError};
use crate::language::toolchain::{BuildError, BuildResult};
use crate::observation::Obstacle;
use crate::sandbox::Finished;
use crate::text;
use lazy_regex::{regex, regex_captures, regex_is_match};

const FORMAT: OutputFormat = OutputFormat { read: placed_errors, broken_tool_signs: &[] };

/// Why the compiler or the linker refused.
#[derive(Clone)]
pub struct Complaint {
    pub errors: Vec<CppError>,
    /// For where no better can be said.
    pub obstacle: Obstacle,
}

#[derive(Clone)]
pub struct CppError {
    pub message: String,
    /// Its own file and line, and then each that led to it by using a template.
    pub trail: Vec<(String, u32)>,
    /// What the linker did not find, such as `List<int>::pop()`.
    pub undefined: Option<String>,
}

/// `None` if it succeeded.
pub fn complaint_in(finished: &Finished, workspace: &Workspace) -> BuildResult<Option<Complaint>> {
    match FORMAT.interpret(finished, workspace) {
        Attempt::Compiled(()) => Ok(None),
        Attempt::Stopped(obstacle) => Err(obstacle.into()),
        Attempt::Refused(refusal) => match refusal.reason {
            BuildError::Student(mut obstacle) => {
                obstacle.message = shortened(&obstacle.message);
                Ok(Some(Complaint { errors: read(&text::from_output(&finished.stderr)), obstacle }))
            }
            fault => Err(fault),
        },
    }
}

impl CppError {
    /// The first place on its trail that is in one of the plan's files.
    pub fn place_in(&self, workspace: &Workspace) -> Option<(usize, u32)> {
        self.trail.iter().find_map(|(path, line)| Some((workspace.position_of(path)?, *line)))
    }

    /// The last line of this file on its trail.
    pub fn line_in(&self, name: &str) -> Option<u32> {
        self.trail.iter().rfind(|(path, _)| path.ends_with(name)).map(|(_, line)| *line)
    }

    /// The name that the code does not have, if that is the error.
    pub fn lacks(&self) -> Option<&str> {
        if let Some(symbol) = &self.undefined {
            return Some(bare_name(symbol));
        }
        let found = regex!(
            r"(?x)
              (?:no\ member\ named | no\ type\ named | no\ template\ named
                | undeclared\ identifier | unknown\ type\ name)\ '(\w+)'
            | ^'(?:[^']*::)?(\w+)'\ (?:was\ not\ declared | has\ not\ been\ declared
                | is\ not\ a\ member | (?:in\ .*\ )?does\ not\ name\ a)"
        );
        let groups = found.captures(&self.message)?;
        groups.iter().skip(1).flatten().next().map(|name| name.as_str())
    }
}

/// `pop` for `List<int>::pop() const`, and `Shape` for `vtable for Shape`.
pub fn bare_name(symbol: &str) -> &str {
    if let Some(found) = regex!(r"\boperator(?:\(\)|[^\w\s(]+| [^(]+)").find(symbol) {
        return found.as_str();
    }
    let (mut depth, mut name) = (0_usize, "");
    for word in regex!(r"~?\w+|[<>(]").find_iter(symbol).map(|found| found.as_str()) {
        match word {
            "<" => depth += 1,
            ">" => depth = depth.saturating_sub(1),
            "(" if depth == 0 => break,
            _ if depth == 0 => name = word,
            _ => {}
        }
    }
    name
}

fn placed_errors(printed: &str, workspace: &Workspace) -> CompilerOutput {
    let mut errors = Vec::new();
    for error in read(printed).into_iter().filter(|error| error.undefined.is_none()) {
        if let Some((file, line)) = error.place_in(workspace) {
            errors.push(PlacedError { file, line, message: format!("error: {}", error.message) });
        }
    }
    let is_partial = regex_is_match!("-fmax-errors|too many errors emitted", printed);
    CompilerOutput { errors, is_partial, ..(OutputFormat::ERROR_LINES.read)(printed, workspace) }
}

fn read(printed: &str) -> Vec<CppError> {
    let mut errors: Vec<CppError> = Vec::new();
    // gcc says what it was instantiating before the errors in it, and clang after each.
    let mut context = Vec::new();
    // It says only once what makes a class abstract.
    let (mut abstract_class, mut unwritten) = (None, Vec::new());
    for line in printed.lines() {
        let found = regex_captures!(r"^(?:\S*ld\S*: )?(.+?):(\d+):(?:\d+:)?\s+(.*)", line);
        let place =
            found.map(|(_, path, number, _)| (path.to_owned(), number.parse().unwrap_or(1)));
        let said = found.map_or("", |(_, _, _, said)| said);
        if let Some((_, symbol)) = regex_captures!(r"undefined reference to [`']([^']+)'", line) {
            let (message, trail) = (String::new(), Vec::from_iter(place));
            errors.push(CppError { message, trail, undefined: Some(shortened(symbol)) });
        } else if let Some((_, message)) = regex_captures!(r"^(?:fatal )?error: (.*)", said) {
            let trail = place.into_iter().chain(context.iter().cloned()).collect();
            errors.push(CppError { message: shortened(message), trail, undefined: None });
        } else if regex_is_match!(r"^(recursively )?required (from|by|for)|^in '", said) {
            context.extend(place);
        } else if let Some((_, class)) =
            regex_captures!(r"functions are pure within ('.*'):$", said)
        {
            abstract_class = Some(class);
        } else if let Some(class) = abstract_class.take_if(|_| said.starts_with("note:")) {
            unwritten.push((class, said.trim_start_matches("note:").trim()));
        } else if said.starts_with("note: in instantiation of") {
            if let Some(error) = errors.last_mut() {
                error.trail.extend(place);
            }
        } else if regex_is_match!(r"^[^:]+: (In|At) ", line) {
            context.clear();
        }
    }
    for error in errors.iter_mut().filter(|error| error.message.contains("abstract")) {
        if let Some((_, function)) = unwritten.iter().find(|it| error.message.ends_with(it.0)) {
            error.message += &format!(", which does not override {}", shortened(function));
        }
    }
    errors
}

/// Without what the compiler adds to the types that the student wrote.
fn shortened(message: &str) -> String {
    let noise = regex!(
        r"__cxx11::|__1::|\[abi:cxx11\]| \{aka '[^']*'\}| \[-fpermissive\]| \[with [^\n]*?\]'"
    );
    let message = noise.replace_all(
        message,
        |found: &regex::Captures| {
            if found[0].starts_with(" [with") { "'" } else { "" }
        },
    );
    let string = regex!(
        r"basic_string<char(?:, std::char_traits<char>(?:, std::allocator<char>)? ?)?> ?(>?)"
    );
    let message = string.replace_all(&message, |found: &regex::Captures| {
        format!("string{}{}", if found[0].ends_with(' ') { " " } else { "" }, &found[1])
    });
    let stream = regex!(r"basic_([io]stream)<char(?:, std::char_traits<char> ?)?>");
    let message = stream.replace_all(&message, "$1");
    regex!(r", std::allocator<[^<>]*> ?").replace_all(&message, "").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_gives_its_own_name() {
        assert_eq!(bare_name("List<std::pair<int, int> >::pop(int) const"), "pop");
        assert_eq!(bare_name("int largest<int>(int const*, int)"), "largest");
        assert_eq!(bare_name("vtable for geo::Shape"), "Shape");
        assert_eq!(bare_name("Shape::~Shape()"), "~Shape");
        assert_eq!(bare_name("operator<<(std::ostream&, Point const&)"), "operator<<");
    }

    #[test]
    fn an_abstract_class_is_told_what_it_lacks_from_another_header() {
        let printed = "a.cpp:2:9: error: invalid new-expression of abstract class type 'Dog'\n\
            dog.h:4:7: note:   because the following virtual functions are pure within 'Dog':\n\
            In file included from dog.h:2:\n\
            pet.h:3:15: note:     'virtual int Pet::legs() const'\n";
        assert!(read(printed)[0].message.ends_with("override 'virtual int Pet::legs() const'"));
    }

    #[test]
    fn the_librarys_own_spellings_are_shortened() {
        let long = "f(std::vector<std::__cxx11::basic_string<char, std::char_traits<char>, \
                    std::allocator<char> >, std::allocator<std::__cxx11::basic_string<char, \
                    std::char_traits<char>, std::allocator<char> > > > const&)";
        assert_eq!(shortened(long), "f(std::vector<std::string> const&)");
        let alias =
            "'std::string' {aka 'std::__cxx11::basic_string<char>'} to 'T f() [with T = int]'";
        assert_eq!(shortened(alias), "'std::string' to 'T f()'");
    }
}
