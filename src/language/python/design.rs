//! What a Python class declares of its design, and what its library is known to inherit.

use crate::syntax::{
    ClassForm, DeclaredField, FactReader, FieldAccess, LibraryInterface, ScopeKind, children,
};
use tree_sitter::Node;

/// As `collections.abc` has them.
pub const INTERFACES: &[LibraryInterface] = &[
    LibraryInterface::structural("Iterable", &["__iter__"]),
    LibraryInterface::structural("Iterator", &["__iter__", "__next__"]),
    LibraryInterface::structural("Sized", &["__len__"]),
    LibraryInterface::structural("Container", &["__contains__"]),
    LibraryInterface::structural("Collection", &["__len__", "__iter__", "__contains__"]),
    LibraryInterface::structural("Callable", &["__call__"]),
    LibraryInterface::structural("Hashable", &["__hash__"]),
];

const RECORDS: [&str; 8] =
    ["NamedTuple", "namedtuple", "TypedDict", "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"];

pub fn library_bases(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "object" | "ABC" | "Generic" | "Protocol" | "BaseException" | "Enum" => &[],
        "Iterable" | "Sized" | "Container" | "Callable" | "Hashable" => &[],
        "Iterator" => &["Iterable"],
        "Collection" => &["Sized", "Iterable", "Container"],
        "Sequence" | "Set" | "Mapping" => &["Collection"],
        "MutableSequence" | "tuple" | "str" => &["Sequence"],
        "MutableSet" | "frozenset" => &["Set"],
        "MutableMapping" => &["Mapping"],
        "list" => &["MutableSequence"],
        "set" => &["MutableSet"],
        "dict" => &["MutableMapping"],
        "Exception" => &["BaseException"],
        "ValueError" | "TypeError" | "RuntimeError" | "LookupError" | "ArithmeticError"
        | "BufferError" | "OSError" => &["Exception"],
        "KeyError" | "IndexError" => &["LookupError"],
        _ => return None,
    })
}

/// The class is the current scope. `is_local` says that it is inside a function.
pub fn note_class<'t>(reader: &mut FactReader<'t>, node: Node<'t>, is_local: bool) {
    let mut form = ClassForm::Concrete;
    for base in node.child_by_field_name("superclasses").map(children).unwrap_or_default() {
        if base.kind() != "keyword_argument" {
            reader.note_base(reader.text(base));
        } else if reader.field(base, "value").ends_with("ABCMeta") {
            form = ClassForm::Abstract;
            reader.note_base("ABC");
        }
    }
    let class = reader.current();
    for base in class.design.bases.iter().filter_map(|path| path.last()) {
        form = match base.as_str() {
            "ABC" => ClassForm::Abstract,
            "Protocol" => ClassForm::Structural,
            name if RECORDS.contains(&name) => ClassForm::Record,
            _ => form,
        };
    }
    class.design.form = form;
    class.design.is_private = is_local || class.name.starts_with('_');
}

/// The decorated class or function is the current scope.
pub fn note_decorators<'t>(reader: &mut FactReader<'t>, node: Node<'t>) {
    let name = reader.current().name.clone();
    for decorator in children(node).into_iter().filter(|part| part.kind() == "decorator") {
        let written = reader.text(decorator).replace(' ', "");
        if written.contains("dataclass(") && written.contains("frozen=True") {
            reader.current().design.form = ClassForm::Record;
        } else if written.starts_with("@property") || written.contains(".setter") {
            reader.note_field(&name, FieldAccess::Property, decorator);
        }
    }
}

/// In a class's body that sets a name, or in a method that sets a member of `self`.
pub fn note_assignment<'t>(reader: &mut FactReader<'t>, node: Node<'t>, left: Node<'t>) {
    let is_in_class = reader.current().kind == ScopeKind::Class;
    let value = reader.field(node, "right");
    // `append = push` gives a method a second name.
    let is_name = node.child_by_field_name("right").is_some_and(|it| it.kind() == "identifier");
    let is_alias = is_in_class && is_name && !DeclaredField::is_named_as_constant(value);
    let is_several = matches!(left.kind(), "pattern_list" | "tuple_pattern" | "list_pattern");
    for target in if is_several { children(left) } else { vec![left] } {
        let name = match target.kind() {
            "identifier" if is_in_class && !value.starts_with("lambda") => reader.text(target),
            "attribute" if reader.field(target, "object") == "self" => {
                reader.field(target, "attribute")
            }
            _ => continue,
        };
        let access = if value.starts_with("property(") {
            FieldAccess::Property
        } else if name.starts_with('_') {
            FieldAccess::Private
        } else {
            FieldAccess::Unguarded
        };
        if !DeclaredField::is_named_as_constant(name) && !is_alias {
            reader.note_field(name, access, target);
        }
    }
}

/// The function is the current scope. Python calls a special method without its being named.
pub fn note_function(reader: &mut FactReader) {
    let name = &reader.current().name;
    let Some(word) = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__")) else {
        return;
    };
    let signs = signs_of(word).or_else(|| signs_of(word.strip_prefix(['r', 'i'])?));
    reader.imply(signs.unwrap_or_default());
}

fn signs_of(special_method: &str) -> Option<&'static [&'static str]> {
    Some(match special_method {
        "str" | "repr" | "format" => &["str", "repr", "print", "format", "{"],
        "len" => &["len"],
        "bool" => &["bool", "if", "while", "not"],
        "iter" | "next" => {
            &["for", "iter", "next", "list", "tuple", "set", "sorted", "sum", "min", "max"]
        }
        "reversed" => &["reversed"],
        "contains" => &["in"],
        "getitem" | "setitem" => &["["],
        "delitem" => &["del"],
        "call" => &["("],
        "enter" | "exit" => &["with"],
        "hash" => &["hash", "set"],
        "eq" | "ne" => &["==", "!="],
        "lt" | "gt" => &["<", ">", "sort", "sorted", "min", "max"],
        "le" | "ge" => &["<=", ">="],
        "add" => &["+", "+=", "sum"],
        "sub" | "neg" => &["-", "-="],
        "mul" => &["*", "*="],
        "truediv" => &["/", "/="],
        "floordiv" => &["//", "//="],
        "mod" => &["%", "%="],
        "pow" => &["**", "pow"],
        "matmul" => &["@"],
        "and" => &["&", "&="],
        "or" => &["|", "|="],
        "xor" => &["^", "^="],
        "invert" => &["~"],
        "abs" => &["abs"],
        "int" => &["int"],
        "float" => &["float"],
        _ => return None,
    })
}
