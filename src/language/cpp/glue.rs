//! Writes the C++ that makes the arguments, calls the student's function and reports its result.
//! `runtime/calls.hpp` has what it uses.

use super::declarations::{CppFunction, CppResult};
use super::files::CppFiles;
use super::roles::CppRole;
use super::types::{self, NumberNames, shape};
use crate::value::{Signature, Type};
use lazy_regex::regex;
use std::collections::BTreeSet;

/// Each is two templates for the compiler to read.
const MOST_ENUMERATORS: usize = 500;

pub struct CppCall<'a> {
    pub signature: &'a Signature,
    pub function: &'a CppFunction,
    pub roles: Vec<CppRole>,
    /// Tells its names from those of the other calls in the library.
    pub number: usize,
}

impl CppCall<'_> {
    /// With the types that the function itself takes. It must be no template, and have no overload
    /// with as many parameters.
    pub fn with_own_types(&self) -> String {
        let number = self.number;
        let names: Vec<_> =
            (0..self.function.parameters.len()).map(|at| format!("P{at}")).collect();
        let classes: String = names.iter().map(|name| format!(", class {name}")).collect();
        let names = names.join(", ");
        let types = format!("decltype(fairmark_types_{number}(&{}))", self.callee());
        format!(
            "template <class R{classes}> fairmark::Types<{names}> fairmark_types_{number}(R (*)({names}));\n{}",
            self.definition(|at, _| format!("fairmark::ParameterAt<{at}, {types}>::type"))
        )
    }

    /// With the types that a caller would have, so that the compiler chooses among overloads or
    /// fills in a template.
    pub fn with_natural_types(&self, numbers: NumberNames) -> String {
        let definition = self.definition(|at, role| match role {
            CppRole::Argument(index) if self.function.parameters[at].is_pointer => {
                types::natural_pointer(&self.signature.parameters[index].kind, numbers)
            }
            CppRole::Argument(index) => {
                types::natural(&self.signature.parameters[index].kind, numbers)
            }
            CppRole::Length { .. } => "int".to_owned(),
            CppRole::Output => format!("{} &", types::natural(self.output_type(at), numbers)),
        });
        let classes =
            regex!(r"std::(\w+)").captures_iter(&definition).map(|found| found.extract().1);
        let headers = classes.map(|[class]| if class == "pair" { "utility" } else { class });
        let lines: BTreeSet<_> = headers.map(|header| format!("#include <{header}>\n")).collect();
        lines.into_iter().collect::<String>() + &definition
    }

    fn output_type(&self, at: usize) -> &Type {
        let earlier = self.roles[..at].iter().filter(|role| **role == CppRole::Output).count();
        match &self.signature.returns {
            _ if self.function.result == CppResult::Pointer => &Type::Int,
            Type::Tuple(parts) => parts.get(earlier).unwrap_or(&Type::Int),
            other => other,
        }
    }

    fn callee(&self) -> String {
        let owners = self.function.owners.iter().map(|owner| format!("::{owner}"));
        format!("{}::{}", owners.collect::<String>(), self.function.name)
    }

    fn definition(&self, type_of: impl Fn(usize, CppRole) -> String) -> String {
        let (mut made, mut passed, mut after) = (String::new(), Vec::new(), Vec::new());
        for (at, &role) in self.roles.iter().enumerate() {
            let (kind, name) = (type_of(at, role), format!("fairmark_{at}"));
            let given = |index: usize| format!("fairmark_given->items[{index}]");
            made += &match role {
                CppRole::Argument(index) => {
                    after.push(format!("{name}.put_again();"));
                    let shape = shape(&self.signature.parameters[index].kind);
                    format!("fairmark::Argument<{shape}, {kind}> {name}({});\n", given(index))
                }
                CppRole::Length { index, depth } => {
                    format!("fairmark::Length<{kind}> {name}({}, {depth});\n", given(index))
                }
                CppRole::Output => format!("fairmark::Output<{kind}> {name};\n"),
            };
            passed.push(format!("{name}.passed()"));
        }
        let report = self.report(&format!("{}({})", self.callee(), passed.join(", ")));
        format!(
            "static void fairmark_case_{}(const fairmark_json *fairmark_given) {{\n{made}{report}\n\
             if (!fairmark::open_arguments()) return;\n{} fairmark::put(\"]\");\n}}\n",
            self.number,
            after.join(" fairmark::put(\",\"); ")
        )
    }

    fn report(&self, call: &str) -> String {
        let outputs = (0..self.roles.len()).filter(|at| self.roles[*at] == CppRole::Output);
        let outputs: Vec<usize> = outputs.collect();
        let put =
            |value: &str, kind: &Type| format!("fairmark::put_result({value}, {}());", shape(kind));
        let parts =
            outputs.iter().map(|at| put(&format!("fairmark_{at}.value"), self.output_type(*at)));
        let parts = parts.collect::<Vec<_>>().join(" fairmark::put(\",\"); ");
        let open = "fairmark::open_value();";
        match (&self.signature.returns, &outputs[..]) {
            (Type::Void, _) => format!("(void){call};"),
            (Type::Any, _) => format!("({call}, fairmark_result());"),
            (kind, []) => format!("{open} {}", put(call, kind)),
            (_, [count]) if self.function.result == CppResult::Pointer => format!(
                "{open} auto fairmark_items = {call}; \
                 fairmark::put_counted(fairmark_items, fairmark_{count}.value);"
            ),
            (Type::Tuple(_), _) => {
                format!(
                    r#"{call}; {open} fairmark::put("{{\"tuple\":["); {parts} fairmark::put("]}}");"#
                )
            }
            _ => format!("{call}; {open} {parts}"),
        }
    }
}

/// What comes between the student's code and any that reports a value.
pub fn opening(files: &CppFiles) -> String {
    let macros: BTreeSet<_> = files.declared.iter().flat_map(|declared| &declared.macros).collect();
    let names: BTreeSet<_> =
        files.declared.iter().flat_map(|declared| &declared.enumerators).collect();
    let (mut tests, mut asking) = (String::new(), String::new());
    for name in names.difference(&macros).filter(|name| !name.is_empty()).take(MOST_ENUMERATORS) {
        tests += &format!("FAIRMARK_CONSTANT({name})\n");
        asking += &format!("fairmark_is_{name}(fairmark_value, &fairmark_value) ? \"{name}\" :\n");
    }
    format!(
        "#include \"late.hpp\"\n{tests}template <class fairmark_type> \
         const char *fairmark_name_of(fairmark_type fairmark_value) {{ return {asking} nullptr; }}\n"
    )
}

/// Defines the function by which the runtime starts the cases with these numbers.
pub fn closing(numbers: impl Iterator<Item = usize>) -> String {
    let cases =
        numbers.map(|it| format!("case {it}: return fairmark_case_{it}(fairmark_given);\n"));
    format!(
        "void fairmark_run(fairmark_whole fairmark_number, const fairmark_json *fairmark_given) {{\n\
         switch (fairmark_number) {{\n{}}}\n}}\n",
        cases.collect::<String>()
    )
}
