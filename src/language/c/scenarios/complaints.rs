//! Reads what the compiler and the linker say of a set of scripts.

use super::pieces::RENAMED;
use crate::language::c::commands::SCENARIOS;
use crate::language::shared::Workspace;
use crate::language::shared::diagnostics::script_does_not_compile;
use crate::language::shared::scripts::ScriptPlace;
use crate::observation::Obstacle;
use lazy_regex::{regex, regex_captures, regex_is_match, regex_replace, regex_replace_all};

#[derive(Clone, Copy, PartialEq)]
pub enum Culprit {
    Step(ScriptPlace),
    /// A position among the preamble's pieces.
    Piece(usize),
    /// A position in the workspace.
    File(usize),
    Linker,
    Unknown,
}

pub struct CComplaint {
    pub culprit: Culprit,
    message: String,
    pub lacks: Option<String>,
    /// Where the compiler knows the missing name to be.
    pub standard_header: Option<String>,
}

/// `culprit_at` is asked about a line of the scripts' own file.
pub fn read(
    printed: &str,
    culprit_at: impl Fn(u32) -> Option<Culprit>,
    workspace: &Workspace,
) -> Vec<CComplaint> {
    let mut complaints: Vec<CComplaint> = Vec::new();
    // A warning has notes too.
    let mut is_error = false;
    let said = regex!(r"(?m)^(.+?):(\d+):(?:\d+:)? (?:fatal )?(error|warning|note): (.*?)\r?$");
    for found in said.captures_iter(printed) {
        let (_, [path, line, level, message]) = found.extract();
        let line = line.parse().unwrap_or_default();
        let culprit = if path == SCENARIOS {
            culprit_at(line)
        } else {
            workspace.position_of(path).map(Culprit::File)
        };
        is_error = level == "error" || (is_error && level == "note");
        match complaints.last_mut() {
            Some(last) if is_error && level == "note" => last.add_note(culprit, message),
            _ if is_error => complaints.push(CComplaint::new(culprit, message)),
            _ => {}
        }
    }
    let unlinked = regex!(r#"(?:undefined reference to [`']|(?m:^) +"_)(\w+)['"]"#);
    for found in unlinked.captures_iter(printed) {
        let message = format!("undefined reference to '{}'", &found[1]);
        complaints.push(CComplaint::new(Some(Culprit::Linker), &message));
    }
    complaints
}

impl CComplaint {
    fn new(culprit: Option<Culprit>, message: &str) -> Self {
        let message =
            regex_replace!(r" \[-W[^\]]*\]$| \(first use in this function\)", message, "");
        // Outside a struct, the compiler's guess is as likely to be a keyword or one of our names.
        let message =
            regex_replace!(r"^((?:unknown|'\w+' undeclared)[^;]*); did you.*", &message, "$1");
        let missing = regex!(
            r"^'(\w+)' undeclared|(?:type name|member named|identifier|declaration of function|undeclared function|reference to) '(\w+)'|(?:undefined|incomplete) type '\w+ (\w+)'"
        );
        let lacks = missing.captures(&message).map(|found| found.extract::<1>().1[0].to_owned());
        let culprit = culprit.unwrap_or(Culprit::Unknown);
        Self { culprit, message: message.replace(RENAMED, ""), lacks, standard_header: None }
    }

    fn add_note(&mut self, place: Option<Culprit>, note: &str) {
        if note.starts_with("in expansion of macro") {
            self.culprit = place.unwrap_or(self.culprit);
        } else if note.starts_with("expected ") {
            self.message += &format!(": {note}");
        } else if let Some((_, header)) =
            regex_captures!(r"(?:include|header) '?<([\w/]+\.h)>", note)
        {
            self.standard_header = Some(header.to_owned());
        }
    }

    pub fn is_clash(&self) -> bool {
        regex_is_match!(r"redefinition|conflicting type|redeclar|follows \S*static", &self.message)
    }

    /// Whether it is about two pointer types that differ only in `const`.
    pub fn is_about_const(&self) -> bool {
        let types = regex_captures!(
            r"incompatible pointer type: expected '(.*?)'.* of type '(.*?)'",
            &self.message
        );
        let bare = |written| regex_replace_all!(r"\bconst\b| ", written, "");
        types.is_some_and(|(_, taken, given)| bare(taken) == bare(given))
    }

    /// Whether a struct's members are hidden from the scripts.
    pub fn needs_whole_type(&self) -> bool {
        regex_is_match!(
            r"incomplete (?:type|definition)|undefined type|storage size",
            &self.message
        )
    }

    pub fn missing_function(&self) -> Option<&str> {
        let is_function =
            regex_is_match!(r"^undefined reference|(?:of|undeclared) function '", &self.message);
        self.lacks.as_deref().filter(|_| is_function)
    }

    pub fn obstacle(&self, is_in_step: bool) -> Obstacle {
        let reason = match self.missing_function() {
            Some(name) => format!("the function {name} is not defined"),
            None => self.message.clone(),
        };
        script_does_not_compile(is_in_step, &reason, self.lacks.clone())
    }
}
