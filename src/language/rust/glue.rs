//! Finds the graded function, and writes the `fairmark_call` that stands beside it and calls it.
//!
//! The compiler infers most of the types, so aliases and every integer width work. It also has the
//! last word on whether the function fits: the call then does not compile.

use super::items::{self, FunctionItem, ParsedFile};
use super::outline;
use crate::language::plan::Plan;
use crate::language::shared::Workspace;
use crate::language::shared::naming::{self, WantedName};
use crate::language::shared::similar_names::Likeness;
use crate::observation::Obstacle;
use crate::results::Location;
use crate::syntax::{children, descendants, line_of};
use crate::value::{Signature, Type};
use std::collections::BTreeSet;
use tree_sitter::Node;

pub struct GradedFunction<'a> {
    /// A position in the workspace.
    pub file: usize,
    pub item: FunctionItem<'a>,
    pub call: String,
    /// What to say if `call` does not compile.
    pub mismatch: Obstacle,
}

/// The student's function beside what the rubric asks of it.
struct CallWriter<'a> {
    parsed: &'a ParsedFile<'a>,
    path: &'a str,
    item: &'a FunctionItem<'a>,
    signature: &'a Signature,
}

impl<'a> GradedFunction<'a> {
    pub fn find(
        plan: &Plan,
        workspace: &Workspace,
        files: &'a [ParsedFile],
    ) -> Result<Self, Obstacle> {
        let Some(signature) = &plan.function else {
            return Err(naming::calls_need_a_function("Rust"));
        };
        let wanted = WantedName::new(&signature.name, &naming::SNAKE_CASE);
        for (file, parsed) in files.iter().enumerate() {
            let Some(item) = wanted.spellings().iter().find_map(|name| parsed.function(name))
            else {
                continue;
            };
            let writer =
                CallWriter { parsed, path: workspace.name_of(file), item: &item, signature };
            let mismatch = writer.mismatch();
            return match writer.call() {
                Some(call) => Ok(Self { file, item, call, mismatch }),
                None => Err(mismatch),
            };
        }
        let defined = files.first().map(outline::functions).unwrap_or_default();
        Err(wanted.missing(plan, workspace.name_of(0), &defined, Likeness::Loose))
    }
}

impl CallWriter<'_> {
    /// `None` if the function plainly cannot fit.
    fn call(&self) -> Option<String> {
        let declared = items::parameters(self.item.node);
        let returns = &self.signature.returns;
        let lacks_result = self.parsed.field(self.item.node, "return_type").is_empty()
            && !matches!(returns, Type::Void | Type::Any);
        if declared.len() != self.signature.parameters.len() || lacks_result {
            return None;
        }
        let mut before = String::new();
        let mut passed = Vec::new();
        let mut after = String::new();
        for (index, (&node, wanted)) in declared.iter().zip(&self.signature.parameters).enumerate()
        {
            let kind = &wanted.kind;
            // `self` has none.
            let written = node.child_by_field_name("type")?;
            let held = self.held_type(written, kind);
            let complaint = format!(
                "{}:{} declares {}, which cannot hold every {kind} that it is given.",
                self.path,
                line_of(node),
                self.parsed.text_of(node),
            );
            let variable = format!("fairmark_{index}");
            before +=
                &format!("let mut {variable}: {held} = fairmark.take({index}, {complaint:?})?; ");
            if written.kind() != "reference_type" {
                passed.push(variable);
            } else if children(written).iter().any(|part| part.kind() == "mutable_specifier") {
                passed.push(format!("&mut {variable}"));
                after += &format!("fairmark.changed({index}, &{variable}, \"{kind}\"); ");
            } else {
                passed.push(format!("&{variable}"));
            }
        }
        let invocation = self.invocation(&passed);
        Some(format!(
            " #[allow(warnings)] pub(crate) fn fairmark_call(fairmark: &mut fairmark_runtime::Call) \
             -> ::std::option::Option<()> {{ {before}fairmark.give({invocation}, \"{returns}\"); {after}\
             ::std::option::Option::Some(()) }} "
        ))
    }

    /// The type of the variable that holds an argument: `_` wherever the compiler can infer it.
    fn held_type(&self, written: Node, kind: &Type) -> String {
        let inner = match written.child_by_field_name("type") {
            Some(referent) if written.kind() == "reference_type" => referent,
            _ => written,
        };
        if self.is_generic(inner) {
            // The student need not have imported `HashMap`.
            owned_type(kind).replace("Hash", "::std::collections::Hash")
        } else if self.parsed.text_of(inner) == "str" {
            "::std::string::String".to_owned()
        } else if inner.kind() == "array_type" && self.parsed.field(inner, "length").is_empty() {
            "::std::vec::Vec<_>".to_owned()
        } else {
            "_".to_owned()
        }
    }

    /// Whether the type has an `impl Trait` or one of the function's type parameters in it.
    fn is_generic(&self, written: Node) -> bool {
        let list = self.item.node.child_by_field_name("type_parameters");
        let generics = list.map(children).unwrap_or_default();
        let names: BTreeSet<_> =
            generics.iter().map(|node| self.parsed.field(*node, "name")).collect();
        descendants(written)
            .any(|part| part.kind() == "abstract_type" || names.contains(self.parsed.text_of(part)))
    }

    fn invocation(&self, arguments: &[String]) -> String {
        let owner = match self.item.owner {
            Some(block) => format!("<{}>", self.parsed.field(block, "type")),
            None => "self".to_owned(),
        };
        let name = self.parsed.field(self.item.node, "name");
        let invocation = format!("{owner}::{name}({})", arguments.join(", "));
        if self.parsed.modifiers(self.item.node).contains("unsafe") {
            return format!("unsafe {{ {invocation} }}");
        }
        invocation
    }

    /// Says how the function differs from what the rubric asks for.
    fn mismatch(&self) -> Obstacle {
        let function = self.item.node;
        let mut parameters = Vec::new();
        for parameter in &self.signature.parameters {
            let kind = match &parameter.kind {
                Type::List(item) => format!("&[{}]", owned_type(item)),
                Type::String => "&str".to_owned(),
                other => owned_type(other),
            };
            parameters.push(format!("{}: {kind}", naming::snake_case(&parameter.name)));
        }
        let name = self.parsed.field(function, "name");
        let mut wanted = format!("like fn {name}({})", parameters.join(", "));
        if self.signature.returns != Type::Void {
            wanted += &format!(" -> {}", owned_type(&self.signature.returns));
        }
        let end = function.child_by_field_name("body").map_or(0, |body| body.start_byte());
        let header = self.parsed.text.get(function.start_byte()..end).unwrap_or_default();
        let header = header.split_whitespace().collect::<Vec<_>>().join(" ");
        naming::mistyped(Location::new(self.path, line_of(function)), &header, &wanted)
    }
}

/// The usual Rust for one of a rubric's types.
fn owned_type(kind: &Type) -> String {
    match kind {
        Type::Void => "()".to_owned(),
        Type::Int | Type::Any => "i32".to_owned(),
        Type::Long => "i64".to_owned(),
        Type::BigInt => "i128".to_owned(),
        Type::Float => "f64".to_owned(),
        Type::Bool | Type::Char => kind.to_string(),
        Type::String => "String".to_owned(),
        Type::List(item) => format!("Vec<{}>", owned_type(item)),
        Type::Set(item) => format!("HashSet<{}>", owned_type(item)),
        Type::Map(key, item) => format!("HashMap<{}, {}>", owned_type(key), owned_type(item)),
        Type::Tuple(parts) => {
            format!("({})", parts.iter().map(owned_type).collect::<Vec<_>>().join(", "))
        }
        Type::Optional(inner) => format!("Option<{}>", owned_type(inner)),
    }
}
