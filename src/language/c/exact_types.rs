//! Asks the compiler what a function's types are, where they are not in C's own words.
//!
//! The question is a function with the same parameters, added to the preprocessed file. It has the
//! compiler compare each type with those that a value can have, and write the answers into the
//! assembly. Nothing is run.

use super::commands::{CCommands, StandardFlags};
use super::preprocessed::{CompiledFunction, Preprocessed};
use super::types::{Declared, Scalar, scalar};
use crate::error::Result;
use crate::text;
use lazy_regex::regex;
use std::collections::BTreeMap;

/// A type to compare with, and what to call one that is compatible with it. The first counts.
const BASES: [(&str, &str); 17] = [
    ("void", "void"),
    ("_Bool", "_Bool"),
    ("char", "char"),
    ("signed char", "signed char"),
    ("unsigned char", "unsigned char"),
    ("short", "short"),
    ("unsigned short", "unsigned short"),
    ("int", "int"),
    // Any enumeration may be compatible with `unsigned`, but not with another enumeration. Its
    // constants are `int`s, and so is a -1 that is returned as one.
    ("enum fairmark_unsigned", "unsigned"),
    ("unsigned", "int"),
    ("long", "long"),
    ("unsigned long", "unsigned long"),
    ("long long", "long long"),
    ("unsigned long long", "unsigned long long"),
    ("float", "float"),
    ("double", "double"),
    ("long double", "long double"),
];
/// What `__builtin_classify_type` gives for a pointer.
const POINTER_CLASS: u8 = 5;

/// The compiler's answers about one type. Each of the first four is a place in [`BASES`], from 1.
struct TypeFacts {
    itself: usize,
    pointee: usize,
    /// Of what its pointee points to.
    second_pointee: usize,
    /// Of the items of the array that it points to.
    item: usize,
    is_pointer: bool,
    /// The size of that array.
    row_bytes: usize,
}

/// The functions with the types that the compiler gives them. `None` if it refuses the file.
pub fn resolve(
    functions: &[&CompiledFunction],
    unit: &Preprocessed,
    commands: &CCommands,
    standard: StandardFlags,
) -> Result<Option<Vec<CompiledFunction>>> {
    let mut resolved: Vec<CompiledFunction> = functions.iter().copied().cloned().collect();
    if functions.iter().flat_map(|function| function.types()).all(|it| it.scalar != Scalar::Other) {
        return Ok(Some(resolved));
    }
    let mut source = unit.output.clone();
    source.extend(b"\nenum fairmark_unsigned { fairmark_large = 1 << 30 };\n");
    for (index, function) in functions.iter().enumerate() {
        source.extend(question(function, index).bytes());
    }
    let Some(assembly) = commands.assembly_of(&source, standard)? else { return Ok(None) };
    let answers = read_answers(&text::from_output(&assembly));
    for (index, function) in resolved.iter_mut().enumerate() {
        for (at, declared) in
            function.parameters.iter_mut().chain([&mut function.result]).enumerate()
        {
            let Some(facts) = answers.get(&(index, at)) else { return Ok(None) };
            facts.apply_to(declared);
        }
    }
    Ok(Some(resolved))
}

fn question(function: &CompiledFunction, index: usize) -> String {
    let parameters = &function.parameters;
    let written: Vec<&str> = parameters.iter().map(|it| it.written.as_str()).collect();
    let names: Vec<&str> = parameters.iter().map(|it| it.name.as_str()).collect();
    // A parameter may have the function's own name.
    let call = format!("((fairmark_function_{index} *)0)({})", names.join(", "));
    let mut body = String::new();
    for (at, (value, declared)) in
        names.into_iter().chain([&*call]).zip(function.types()).enumerate()
    {
        body += &ask_about(value, declared, &format!("{index} {at}"));
    }
    format!(
        "typedef __typeof__({}) fairmark_function_{index};\nvoid fairmark_types_{index}({}) {{\n{body}}}\n",
        function.name,
        written.join(", ")
    )
}

/// A block that writes `@fairmark-type`, the `label` and the fields of [`TypeFacts`].
fn ask_about(value: &str, declared: &Declared, label: &str) -> String {
    let is_pointer = format!("__builtin_classify_type(*(fairmark_value *)0) == {POINTER_CLASS}");
    let item = place_in_bases("fairmark_pointee", &["@[]"]);
    // A row whose size is written out may have a variable one.
    let row_bytes = match declared.row {
        Some(_) => "0".to_owned(),
        None => format!("sizeof *__builtin_choose_expr({item}, (fairmark_pointee *)0, (char *)0)"),
    };
    let facts = [
        place_in_bases("fairmark_itself", &["@"]),
        place_in_bases("fairmark_pointee", &["@"]),
        place_in_bases("fairmark_pointee", &["@ *", "const @ *"]),
        item,
        is_pointer.clone(),
        row_bytes,
    ];
    format!(
        "{{ typedef __typeof__({value}) fairmark_itself;\n\
         typedef __typeof__(*__builtin_choose_expr(__builtin_types_compatible_p(fairmark_itself, void), \
         (char *)0, (fairmark_itself *)0)) fairmark_value;\n\
         typedef __typeof__(*__builtin_choose_expr({is_pointer}, *(fairmark_value *)0, \
         (struct fairmark_nothing *)0)) fairmark_pointee;\n\
         __asm__(\".ascii \\\"@fairmark-type {label} %0 %1 %2 %3 %4 %5\\\"\" : : {}); }}\n",
        facts.map(|fact| format!("\"i\"({fact})")).join(", ")
    )
}

/// A constant: the place of the first base that makes one of the `forms` compatible with the type
/// `name` when it is put for the `@`, or 0.
fn place_in_bases(name: &str, forms: &[&str]) -> String {
    let mut choice = String::new();
    for (place, (base, _)) in (1..).zip(BASES) {
        // There is no array of `void`.
        for form in forms.iter().filter(|form| base != "void" || !form.contains('[')) {
            let other = form.replace('@', base);
            choice += &format!("__builtin_types_compatible_p({name}, {other}) ? {place} : ");
        }
    }
    format!("({choice}0)")
}

/// By the function's index and the type's.
fn read_answers(assembly: &str) -> BTreeMap<(usize, usize), TypeFacts> {
    let mut answers = BTreeMap::new();
    for line in regex!(r#"@fairmark-type [^"\n]*"#).find_iter(assembly) {
        // An assembler may want a `$` or a `#` before a number.
        let numbers = regex!("[0-9]+").find_iter(line.as_str());
        let numbers: Vec<usize> = numbers.filter_map(|it| it.as_str().parse().ok()).collect();
        if let [index, at, itself, pointee, second_pointee, item, pointer, row_bytes] = numbers[..]
        {
            let is_pointer = pointer == 1;
            let facts = TypeFacts { itself, pointee, second_pointee, item, is_pointer, row_bytes };
            answers.insert((index, at), facts);
        }
    }
    answers
}

impl TypeFacts {
    fn apply_to(&self, declared: &mut Declared) {
        let readings =
            [(self.itself, 0), (self.pointee, 1), (self.second_pointee, 2), (self.item, 2)];
        let known = readings
            .iter()
            .find_map(|(place, depth)| Some((BASES.get(place.checked_sub(1)?)?.1, *depth)));
        let row = declared.row.take();
        let Some((base, depth)) = known else {
            declared.scalar = Scalar::Other;
            declared.depth = usize::from(self.is_pointer);
            return;
        };
        (declared.base, declared.scalar, declared.depth) = (base.to_owned(), scalar(base), depth);
        if self.item > 0 {
            declared.row = row.or_else(|| Some(format!("{} / sizeof({base})", self.row_bytes)));
        }
    }
}
