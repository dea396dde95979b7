//! Which Java types can carry a rubric's. A Java type is given by its descriptor, such as `[I`.

use crate::value::Type;

const SEQUENCES: [&str; 8] =
    ["List", "ArrayList", "LinkedList", "Collection", "Iterable", "Queue", "Deque", "Stack"];
const SETS: [&str; 7] =
    ["Set", "HashSet", "LinkedHashSet", "TreeSet", "SortedSet", "Collection", "Iterable"];
const MAPS: [&str; 5] = ["Map", "HashMap", "LinkedHashMap", "TreeMap", "SortedMap"];
/// What a type parameter is erased to.
const ANYTHING: [&str; 2] = ["Object", "Comparable"];

/// `Inner` for `lab/Outer$Inner`.
pub fn simple_name(class: &str) -> &str {
    class.trim_end_matches(';').rsplit(['/', '$']).next().unwrap_or(class)
}

/// Whether a parameter of this Java type can hold every value of the rubric's.
pub fn takes(java: &str, kind: &Type) -> bool {
    let name = readable(java);
    let is = |names: &[&str]| names.contains(&name.as_str()) || ANYTHING.contains(&name.as_str());
    match kind {
        Type::Any | Type::Void => true,
        Type::Bool => is(&["boolean", "Boolean"]),
        Type::Int => is(&["int", "Integer"]) || takes(java, &Type::Long),
        Type::Long => is(&["long", "Long", "BigInteger"]),
        Type::BigInt => is(&["BigInteger"]),
        Type::Float => is(&["double", "Double", "float", "Float"]),
        Type::Char => is(&["char", "Character"]),
        Type::String => is(&["String", "CharSequence"]),
        Type::List(item) => match java.strip_prefix('[') {
            Some(element) => takes(element, item),
            None => is(&SEQUENCES),
        },
        Type::Tuple(parts) => match java.strip_prefix('[') {
            Some(element) => parts.iter().all(|part| takes(element, part)),
            None => is(&SEQUENCES),
        },
        Type::Set(_) => is(&SETS),
        Type::Map(..) => is(&MAPS),
        Type::Optional(inner) => is(&["Optional"]) || (is_reference(java) && takes(java, inner)),
    }
}

/// A primitive's descriptor is one letter.
fn is_reference(java: &str) -> bool {
    java.len() > 1
}

/// A result is judged by its value, so any type that could hold a right one will do.
pub fn gives(java: &str, kind: &Type) -> bool {
    match kind {
        Type::Int | Type::Long | Type::BigInt | Type::Float => {
            takes(java, &Type::Int) || takes(java, &Type::Float)
        }
        Type::List(item) if java.starts_with('[') => gives(&java[1..], item),
        Type::Tuple(_) => is_reference(java),
        Type::Optional(inner) => takes(java, kind) || gives(java, inner),
        _ => takes(java, kind),
    }
}

/// `char[]` for the descriptor `[C`.
pub fn readable(descriptor: &str) -> String {
    let item = descriptor.trim_start_matches('[');
    let name = match item {
        "Z" => "boolean",
        "B" => "byte",
        "C" => "char",
        "S" => "short",
        "I" => "int",
        "J" => "long",
        "F" => "float",
        "D" => "double",
        "V" => "void",
        class => simple_name(class.strip_prefix('L').unwrap_or(class)),
    };
    format!("{name}{}", "[]".repeat(descriptor.len() - item.len()))
}

/// The usual Java for one of a rubric's types.
pub fn usual_type(kind: &Type) -> String {
    match kind {
        Type::Any => "Object".to_owned(),
        Type::Bool => "boolean".to_owned(),
        Type::BigInt => "BigInteger".to_owned(),
        Type::Float => "double".to_owned(),
        Type::String => "String".to_owned(),
        Type::List(item) => format!("{}[]", usual_type(item)),
        Type::Tuple(_) => "List".to_owned(),
        Type::Set(_) => "Set".to_owned(),
        Type::Map(..) => "Map".to_owned(),
        Type::Optional(inner) => usual_type(inner),
        Type::Void | Type::Int | Type::Long | Type::Char => kind.to_string(),
    }
}
