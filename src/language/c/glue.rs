//! Writes the C function that takes the arguments from the driver, calls the student's function
//! and hands back its result. `driver/fairmark.h` declares what it uses.

use super::binding::{Binding, ParameterRole, ResultPlace};
use super::preprocessed::CompiledFunction;
use super::types::{Declared, ValueClass};
use std::collections::BTreeSet;

const HOST: &str = "fairmark_host->fairmark";

/// Each variable has the student's own name for it, since one may be the size of another.
/// With `is_inspected`, an array gets no room to spare unless the function may be meant to grow it.
pub fn call(function: &CompiledFunction, binding: &Binding, is_inspected: bool) -> String {
    let mut variables = String::new();
    for (declared, role) in function.parameters.iter().zip(&binding.roles) {
        variables +=
            &variable(declared, *role, is_inspected && !may_grow(declared, *role, binding));
    }
    let name = &function.name;
    format!(
        "#pragma GCC system_header\n{}\
         void fairmark_call(const struct fairmark_host *fairmark_host) {{\n\
         __typeof__(&{name}) fairmark_function = &{name};\n{variables}{}\n}}\n",
        undefine_types(function),
        call_and_report(function, &binding.result)
    )
}

/// The types have been through the preprocessor once. Under `#define double long double`, a second
/// time would make `long long double`.
fn undefine_types(function: &CompiledFunction) -> String {
    let mut words = BTreeSet::new();
    for declared in function.types() {
        words.extend(declared.base.split(' '));
    }
    words.iter().map(|word| format!("#undef {word}\n")).collect()
}

/// Text may be appended to, and an array with no length may be expected to end in a zero.
fn may_grow(declared: &Declared, role: ParameterRole, binding: &Binding) -> bool {
    let ParameterRole::Argument { index, class } = role else { return true };
    if class == ValueClass::Character {
        return !declared.written.trim_start().starts_with("const");
    }
    !binding.roles.contains(&ParameterRole::Length { index, depth: 1 })
}

fn variable(declared: &Declared, role: ParameterRole, is_exact: bool) -> String {
    let Declared { name, base, depth, row, .. } = declared;
    let value = match role {
        ParameterRole::Length { index, depth } => format!("{HOST}_length({index}, {depth})"),
        ParameterRole::Output => format!("{HOST}_room(sizeof *{name})"),
        ParameterRole::Capacity => "1 << 20".to_owned(),
        ParameterRole::Argument { index, class } => {
            let stride = if row.is_some() { format!("sizeof *{name}") } else { "0".to_owned() };
            let read = if *depth == 0 { format!("*({base} *)") } else { String::new() };
            let (class, is_exact) = (class.letter(), u8::from(is_exact));
            format!(
                "{read}{HOST}_argument({index}, {depth}, sizeof({base}), '{class}', {stride}, {is_exact})"
            )
        }
    };
    match row {
        Some(size) => format!("{base} (*{name})[{size}] = {value};\n"),
        None => format!("{base} {}{name} = {value};\n", "*".repeat(*depth)),
    }
}

fn call_and_report(function: &CompiledFunction, place: &ResultPlace) -> String {
    let names: Vec<&str> = function.parameters.iter().map(|given| given.name.as_str()).collect();
    let call = format!("fairmark_function({}); ", names.join(", "));
    let Declared { base, depth, .. } = &function.result;
    let kept = format!("{base} {}fairmark_result = {call}", "*".repeat(*depth));
    match place {
        ResultPlace::Nowhere => call,
        ResultPlace::Returned { class } => kept + &report_scalar("&fairmark_result", *class),
        ResultPlace::ReturnedArray { class, length_at } => {
            let count = length_at.map_or("-1".to_owned(), |at| format!("*{}", names[at]));
            kept + &report_array("fairmark_result", &count, *class)
        }
        ResultPlace::WrittenArray { class, at } => {
            kept + &report_array(names[*at], "fairmark_result", *class)
        }
        ResultPlace::WrittenString { at } => {
            call + &report_scalar(&format!("&{}", names[*at]), ValueClass::Text)
        }
        ResultPlace::WrittenParts { classes, at } => {
            let mut code = call;
            for (name, class) in names[*at..].iter().zip(classes) {
                code += &report_scalar(name, *class);
            }
            code
        }
    }
}

fn report_scalar(pointer: &str, class: ValueClass) -> String {
    format!("{HOST}_scalar({pointer}, sizeof *{pointer}, '{}');", class.letter())
}

fn report_array(items: &str, count: &str, class: ValueClass) -> String {
    format!("{HOST}_array({items}, {count}, sizeof *{items}, '{}');", class.letter())
}
