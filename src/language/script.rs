//! The code of one scenario case, as a language is given it. It holds no expected answer.

use serde::Serialize;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Script {
    /// The source at file level, which all the cases of one file share.
    pub preamble: Arc<str>,
    pub steps: Vec<ScriptStep>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ScriptStep {
    /// Without its `> ` and `. ` marks.
    pub code: String,
    /// The lines that it may read, each with its newline.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stdin: String,
    /// No later step can use what this one declares, since it is to throw. Only a language that
    /// cannot catch an exception round a declaration, and keep its names, may look at this.
    #[serde(skip)]
    pub keeps_no_names: bool,
}

impl ScriptStep {
    /// The code up to its last token, in a language whose comments open with `//` or `/*`.
    pub fn without_last_comment(&self) -> &str {
        let tokens = lazy_regex::regex!(
            r#"(?s)//[^\n]*|/\*.*?(?:\*/|$)|"(?:\\.|[^"\\])*"?|'(?:\\[^']*'?|[^'\\])'|\S"#
        );
        let is_comment = |token: &str| token.starts_with("//") || token.starts_with("/*");
        let last = tokens.find_iter(&self.code).filter(|token| !is_comment(token.as_str())).last();
        &self.code[..last.map_or(0, |token| token.end())]
    }

    /// Its words that could be names, whatever the language.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
    }

    /// The name of what it most likely tries: the last member that it uses, or else its first name.
    pub fn topic(&self) -> &str {
        let members = lazy_regex::regex!(r#""(?:\\.|[^"\\])*"|(?:\.|->)([^\W\d]\w*)"#);
        let member = members.captures_iter(&self.code).filter_map(|found| found.get(1)).last();
        let first = || lazy_regex::regex!(r"[^\W\d][\w?!-]*").find(&self.code);
        member.or_else(first).map_or("", |name| name.as_str())
    }

    /// In a language whose statements end in `;` or `}`.
    pub fn is_expression(&self) -> bool {
        !self.without_last_comment().ends_with([';', '}'])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_expression(code: &str) -> bool {
        ScriptStep { code: code.to_owned(), stdin: String::new(), keeps_no_names: false }
            .is_expression()
    }

    #[test]
    fn a_comment_at_the_end_does_not_change_what_a_step_is() {
        for code in ["a.size()", "a.size() // then clear();", "f('\"') /* } */", "f(\"//;\")"] {
            assert!(is_expression(code), "{code}");
        }
        for code in ["a.clear();", "f(\"//\"); // why", "if (a) {\n} /* why */", "f('\\''); // a"] {
            assert!(!is_expression(code), "{code}");
        }
    }
}
