//! A function that is declared and never defined would keep every test from being linked. Each gets a
//! stand-in that ends the test which calls it, and says why.

use lazy_regex::{regex, regex_captures, regex_is_match};
use std::collections::BTreeMap;

/// Has the linker give names as object files spell them.
pub const RAW_NAMES: &str = "COLLECT_NO_DEMANGLE";
const MARK: &str = "fairmark: never defined: ";

pub fn undefined_in(printed: &str) -> Vec<&str> {
    let found =
        regex!(r"(?m)undefined reference to [`'](.+?)'(?: follow)?$").captures_iter(printed);
    found.map(|found| found.extract::<1>().1[0]).collect()
}

/// Source for the stand-ins. `None` unless each name is a function's, since a made-up variable could
/// pass a test. `raw` has the same names in the same order, and `code` is all that was compiled.
pub fn stand_ins(readable: &[&str], raw: &[&str], code: &str) -> Option<String> {
    let names: BTreeMap<&&str, &&str> = raw.iter().zip(readable).collect();
    let is_function = |name: &str| {
        let is_called =
            || code.contains(&format!("{name}(")) || code.contains(&format!("{name} ("));
        !regex_is_match!(r#"^(?:main$|testing::|Catch::|vtable|typeinfo)|["\\]"#, name)
            && (regex_is_match!(r"\)[ const&]*$", name) || is_called())
    };
    let are_plain = raw.iter().all(|name| regex_is_match!(r"^\w+$", name));
    if raw.len() != readable.len() || !are_plain || !readable.iter().all(|name| is_function(name)) {
        return None;
    }
    let mut source = "\n#include <stdio.h>\n#include <stdlib.h>\n".to_owned();
    for (number, (raw, name)) in names.into_iter().enumerate() {
        let function = format!("void never_defined_{number}(void)");
        source += &format!("{function} __asm__(\"{raw}\");\n");
        source += &format!("{function} {{ fputs(\"\\n{MARK}{name}\\n\", stderr); _Exit(1); }}\n");
    }
    Some(source)
}

/// The function whose stand-in ended a run, in full and by its bare name.
pub fn called_in(stderr: &str) -> Option<(String, &str)> {
    let name = stderr.trim_end().rsplit('\n').next()?.strip_prefix(MARK)?;
    let (_, bare) =
        regex_captures!(r"(~?\w+|operator\W+?)(?:\[abi:\w+\])?(?:<.*>)?(?:\(|$)", name)?;
    let string = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >";
    Some((name.replace(string, "std::string").replace("[abi:cxx11]", ""), bare))
}
