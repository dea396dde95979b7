//! The C that is written for a submission: the call of its function, and probes for recursion.

use super::binding::{Answer, Binding, Role};
use super::scan::{Function, Scan};
use super::types::{Aliases, Declared, Scalar};
use crate::language::shared::Edits;
use serde_json::json;

/// As in `fairmark.h`.
const MOST_ARGUMENTS: usize = 8;
const HOST: &str = "fairmark_host->fairmark";

/// A function that takes the arguments from the driver, calls `name` and hands back the result.
///
/// Each variable has the student's own name for it, since one may be the size of another.
pub fn call(name: &str, parameters: &[Declared], result: &Declared, binding: &Binding) -> String {
    let variables =
        parameters.iter().zip(&binding.roles).map(|(declared, role)| variable(declared, *role));
    let names: Vec<&str> = parameters.iter().map(|declared| declared.name.as_str()).collect();
    let call = format!("fairmark_function({})", names.join(", "));
    let kept = format!("{} {}fairmark_result = {call};", result.base, "*".repeat(result.depth));
    let scalar =
        |place: &str, class| format!("{HOST}_scalar({place}, sizeof *{place}, '{class}');");
    let array = |items: &str, count: &str, class| {
        format!("{HOST}_array({items}, {count}, sizeof *{items}, '{class}');")
    };
    let ending = match &binding.answer {
        Answer::Nothing => format!("{call};"),
        Answer::Returned { class } => kept + &scalar("&fairmark_result", class),
        Answer::ReturnedArray { class, length } => {
            let count = length.map_or("-1".to_owned(), |at| format!("*{}", names[at]));
            kept + &array("fairmark_result", &count, class)
        }
        Answer::WrittenArray { class, at } => kept + &array(names[*at], "fairmark_result", class),
        Answer::WrittenString { at } => {
            format!("{call}; {}", scalar(&format!("&{}", names[*at]), &'s'))
        }
        Answer::WrittenParts(parts) => {
            let parts = parts.iter().map(|(at, class)| scalar(names[*at], class));
            format!("{call}; {}", parts.collect::<String>())
        }
    };
    format!(
        "#pragma GCC system_header\n\
         void fairmark_call(const struct fairmark_host *fairmark_host) {{\n\
         __typeof__(&{name}) fairmark_function = &{name};\n{}{ending}\n}}\n",
        variables.collect::<String>()
    )
}

fn variable(declared: &Declared, role: Role) -> String {
    let Declared { name, base, depth, row, .. } = declared;
    let stars = "*".repeat(*depth);
    let value = match role {
        Role::Length { index, depth } => format!("{HOST}_length({index}, {depth})"),
        Role::Room => format!("{HOST}_room(sizeof *{name})"),
        Role::Capacity => "1 << 20".to_owned(),
        Role::Argument { index, class } => {
            let stride = if row.is_some() { format!("sizeof *{name}") } else { "0".to_owned() };
            let read = if *depth == 0 { format!("*({base} *)") } else { String::new() };
            format!("{read}{HOST}_argument({index}, {depth}, sizeof({base}), '{class}', {stride})")
        }
    };
    match row {
        Some(size) => format!("{base} (*{name})[{size}] = {value};\n"),
        None => format!("{base} {stars}{name} = {value};\n"),
    }
}

/// Whether counting calls in and out would be misled, by threads or by jumps between functions.
pub fn defeats_probes(scan: &Scan) -> bool {
    let leaps = ["pthread_create", "thrd_create", "longjmp", "siglongjmp", "swapcontext"];
    leaps.iter().any(|name| scan.called.contains(name))
}

/// `file` is the student's name for it, and `number` its place in the plan.
pub fn probe(edits: &mut Edits, function: &Function, aliases: &Aliases, file: &str, number: usize) {
    let Some(open) = function.body.first() else { return };
    let parameters = function.parameters.iter().map(|words| Declared::parameter(words, aliases));
    let numbers: Vec<_> = parameters.filter(Declared::is_number).take(MOST_ARGUMENTS).collect();
    let arguments: String = numbers.iter().map(|number| format!("{}, ", number.name)).collect();
    let result = Declared::result(&function.returns, aliases);
    // The result passes through one of these, so it must come out as it went in.
    let field = match result.scalar {
        _ if result.depth > 0 || result.base.to_lowercase().contains("bool") => None,
        Scalar::Signed | Scalar::Unsigned => Some("integer"),
        Scalar::Real if !result.base.contains("long") => Some("real"),
        _ => None,
    };
    let default = match (result.scalar, result.depth) {
        (Scalar::Void, 0) => String::new(),
        (Scalar::Other, 0) => format!("({}){{0}}", result.base),
        _ => "0".to_owned(),
    };
    let name = literal(&json!(function.name.text).to_string());
    let at = literal(&json!({ "file": file, "line": function.line }).to_string());
    edits.insert(
        open.end(),
        format!(
            " static struct fairmark_probe fairmark_probe = {{\"<{number}:{}>\", {name}, {at}, {}, {}}}; \
             struct fairmark_frame fairmark_frame __attribute__((__cleanup__(fairmark_leave))) = \
             {{&fairmark_probe}}; \
             if (fairmark_enter(&fairmark_probe, (fairmark_number[]){{{arguments}0}})) return {default}; ",
            function.name.start,
            numbers.len(),
            u8::from(field.is_some()),
        ),
    );
    for pair in function.body.windows(2).filter(|pair| pair[0].text == "return") {
        if let Some(field) = field.filter(|_| pair[1].text != ";") {
            edits.insert(pair[0].end(), format!(" fairmark_frame.fairmark_{field} ="));
        }
    }
}

/// A C string that holds exactly these bytes.
fn literal(text: &str) -> String {
    format!("\"{}\"", text.bytes().map(|byte| format!("\\{byte:03o}")).collect::<String>())
}
