//! Precompiled headers, which spare a build most of its time.
//!
//! One must not change what compiles or what a name means. So it holds only standard headers that
//! the code itself includes, before it has declared or defined anything. Few are worth having, which
//! keeps their combinations few.

use super::files::CppFiles;
use super::includes::IncludeLine;
use crate::error::Result;
use crate::files;
use crate::language::c_family::tokens::tokens;
use crate::language::shared::native::NativeCompiler;
use crate::language::shared::{assets, discover};
use crate::limits::Limits;
use crate::sandbox::{Feed, Launch};
use lazy_regex::{regex_captures, regex_is_match};
use std::collections::BTreeSet;
use std::path::PathBuf;

const HEADER: &str = "fairmark_first.hpp";
/// Of headers that include one another before any has code.
const DEEPEST: usize = 20;

/// The headers to precompile for a file with this text.
pub fn worth_having(text: &str, file: Option<usize>, files: &CppFiles) -> Vec<&'static str> {
    let mut opening = Opening { files, seen: BTreeSet::new(), headers: BTreeSet::new() };
    opening.read(text, file, 0);
    let has = |header: &str| opening.headers.contains(header);
    if has("bits/stdc++.h") {
        return vec!["bits/stdc++.h"];
    }
    // Each of the streams brings all of `<string>`.
    let has_strings = ["string", "sstream", "fstream", "ostream", "istream"].into_iter().any(has);
    let text = if has("iostream") { Some("iostream") } else { has_strings.then_some("string") };
    text.into_iter().chain(has("vector").then_some("vector")).collect()
}

/// The lines before the first that could affect a header, or be affected by one.
struct Opening<'a> {
    files: &'a CppFiles<'a>,
    seen: BTreeSet<usize>,
    headers: BTreeSet<String>,
}

impl Opening<'_> {
    /// Says whether all of the text is such lines.
    fn read(&mut self, text: &str, file: Option<usize>, depth: usize) -> bool {
        let mut lines = tokens(text).peekable();
        while let Some(token) = lines.next() {
            if let Some(line) = IncludeLine::read(token) {
                let goes_on = match self.files.resolve(&line, file) {
                    Some(inner) if depth < DEEPEST => {
                        !self.seen.insert(inner)
                            || self.read(&self.files.texts[inner], Some(inner), depth + 1)
                    }
                    None if !line.is_quoted => {
                        self.headers.insert(line.path);
                        true
                    }
                    _ => false,
                };
                if !goes_on {
                    return false;
                }
            } else if let Some((_, guard)) = regex_captures!(r"^#\s*ifndef\s+(\w+)", token.text) {
                let defined = lines.next().and_then(|next| {
                    regex_captures!(r"^#\s*define\s+(\w+)\s*(?:$|/[/*])", next.text)
                });
                if defined.is_none_or(|(_, name)| name != guard) || is_setting(guard) {
                    return false;
                }
            } else if !regex_is_match!(r"^#\s*(pragma\s+once|endif)\b", token.text) {
                return false;
            }
        }
        true
    }
}

/// Whether a macro that looks like a header's guard may be meant for the standard library.
fn is_setting(name: &str) -> bool {
    regex_is_match!(r"^_*(GLIBCXX|LIBCPP|USE_|STDC_|STDCPP_)|_SOURCE$|^NDEBUG$", name)
}

/// The path to give to `-include`. `compiler_with_flags` must have all the flags of the build.
pub fn header(
    headers: &[&str],
    compiler: &NativeCompiler,
    compiler_with_flags: &Launch,
    limits: &Limits,
) -> Result<PathBuf> {
    let mut text = "#include \"prelude.hpp\"\n".to_owned();
    text.extend(headers.iter().map(|header| format!("#include <{header}>\n")));
    let command = format!("{:?}", compiler_with_flags.arguments);
    let key = [&text, &command, &compiler.version, &discover::stamp(&compiler.program)];
    let folder = assets::prepare("cpp-headers", &key.map(String::as_str), |folder| {
        files::save(&folder.join(HEADER), &text)?;
        let room = compiler.sandbox.temporary_folder()?;
        let launch = compiler_with_flags.clone().reading(folder).writing(room.path());
        let launch = launch.args(["-x", "c++-header", "-o", "draft"]).arg(folder.join(HEADER));
        let kept = folder.join(format!("{HEADER}.gch"));
        // Without it the compiler reads the header itself, which is only slower.
        if compiler.sandbox.run(&launch, limits, &Feed::default())?.succeeded()
            && std::fs::copy(room.path().join("draft"), &kept).is_err()
        {
            let _ = std::fs::remove_file(kept);
        }
        Ok(())
    })?;
    Ok(folder.join(HEADER))
}
