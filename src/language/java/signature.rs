//! Finds the method that the rubric means, or says how the nearest one differs.

use super::bundle::{Class, MethodId};
use super::bytecode::{Member, STATIC, SYNTHETIC, split_descriptor};
use super::naming;
use crate::language::plan::Plan;
use crate::observation::{Obstacle, ObstacleKind};
use crate::text::{closest, fold};
use crate::value::{Signature, Type};

/// From this release `main` need be neither static nor take arguments.
const FREE_FORM_MAIN: u32 = 25;

struct Method<'a> {
    id: MethodId,
    class: &'a Class<'a>,
    member: &'a Member,
    name: String,
    parameters: Vec<String>,
    returns: String,
}

pub fn simple_name(class: &str) -> &str {
    class.trim_end_matches(';').rsplit(['/', '$']).next().unwrap_or(class)
}

/// The class that the rubric names, then those of the submission that it inherits from.
fn lineage(classes: &[Class], target: &Plan) -> Vec<usize> {
    let is_named = |class: &Class| {
        class.is_in_target
            && target.modules.iter().any(|module| module == simple_name(&class.file.name()))
    };
    let parent = |child: &usize| {
        classes.iter().position(|class| class.file.name() == classes[*child].file.parent_name())
    };
    let named = (0..classes.len()).filter(|class| is_named(&classes[*class]));
    named.flat_map(|class| std::iter::successors(Some(class), parent)).collect()
}

/// The methods that could be meant: the named class's, then the rest of its file's, then helpers'.
fn methods<'a>(classes: &'a [Class], lineage: &[usize]) -> Vec<Method<'a>> {
    let mut order: Vec<_> = classes.iter().enumerate().collect();
    order.retain(|(index, class)| {
        class.is_in_target || class.path.is_none() || lineage.contains(index)
    });
    order.sort_by_key(|(index, class)| (!lineage.contains(index), !class.is_in_target));
    let mut found = Vec::new();
    for (index, class) in order {
        for (position, member) in class.file.methods.iter().enumerate() {
            let (name, descriptor) =
                (class.file.text(member.name).into_owned(), class.file.text(member.descriptor));
            let (parameters, returns) = split_descriptor(&descriptor);
            if member.access & SYNTHETIC == 0 && !name.starts_with('<') {
                let parameters = parameters.into_iter().map(str::to_owned).collect();
                found.push(Method {
                    id: (index, position),
                    class,
                    member,
                    name,
                    parameters,
                    returns: returns.to_owned(),
                });
            }
        }
    }
    found
}

pub fn find_function(classes: &[Class], target: &Plan) -> Result<MethodId, Obstacle> {
    let Some(wanted) = &target.function else {
        return Err(Obstacle::new(ObstacleKind::NotFound, "The rubric names no function."));
    };
    let name = naming::camel_case(&wanted.name);
    let lineage = lineage(classes, target);
    let methods = methods(classes, &lineage);
    let is_placed = |method: &Method| {
        lineage.is_empty() || lineage.contains(&method.id.0) || method.class.path.is_none()
    };
    let is_named = |method: &&Method| method.name == name || method.name == wanted.name;
    let callable = methods
        .iter()
        .filter(is_named)
        .filter(|method| method.is_static() && method.fits(wanted) && is_placed(method));
    let kinds = || wanted.parameters.iter().map(|parameter| java_type(&parameter.kind));
    if let Some(method) =
        callable.min_by_key(|method| !method.parameters.iter().map(|p| readable(p)).eq(kinds()))
    {
        return Ok(method.id);
    }

    let asked = format!(
        "static {} {name}({})",
        java_type(&wanted.returns),
        kinds().collect::<Vec<_>>().join(", ")
    );
    let own =
        || methods.iter().filter(|method| method.class.path.is_some() && method.name != "main");
    let similar = closest(&name, own().map(|method| method.name.as_str()));
    let nearest = (own().filter(is_named).min_by_key(|method| !method.fits(wanted)))
        .or_else(|| own().find(|method| fold(&method.name) == fold(&name)))
        .or_else(|| own().find(|method| Some(method.name.as_str()) == similar))
        .or_else(|| own().find(|method| method.fits(wanted)));
    let Some(nearest) = nearest else {
        return Err(Obstacle::new(
            ObstacleKind::NotFound,
            format!("{} has no method {asked}.", target_file(classes)),
        ));
    };
    let difference = if !is_named(&nearest) {
        format!("is named {}, not {name}", nearest.name)
    } else if !is_placed(nearest) {
        format!(
            "is in class {}, not {}",
            simple_name(&nearest.class.file.name()),
            target.modules.join(" or ")
        )
    } else if !nearest.fits(wanted) {
        "has other types".to_owned()
    } else {
        "is not static".to_owned()
    };
    Err(nearest.obstacle(ObstacleKind::NearMiss, &format!("{difference}. It must be {asked}")))
}

pub fn find_main(classes: &[Class], target: &Plan, release: u32) -> Result<MethodId, Obstacle> {
    let lineage = lineage(classes, target);
    let methods = methods(classes, &lineage);
    // Where the file holds several problems, another class's main serves only if it uses this one.
    let serves = |method: &&Method| {
        let uses = |own: &usize| method.class.file.uses_any(&[(&classes[*own].file.name(), "")]);
        lineage.contains(&method.id.0)
            || (method.class.is_in_target && (lineage.is_empty() || lineage.iter().any(uses)))
    };
    let mains =
        || methods.iter().filter(|method| method.name.eq_ignore_ascii_case("main")).filter(serves);
    let takes_arguments = |method: &Method| method.parameters == ["[Ljava/lang/String;"];
    let starts = |method: &&Method| {
        let is_free_form =
            release >= FREE_FORM_MAIN && (takes_arguments(method) || method.parameters.is_empty());
        method.name == "main" && (is_free_form || (method.is_static() && takes_arguments(method)))
    };
    match (mains().filter(starts).min_by_key(|method| !takes_arguments(method)), mains().next()) {
        (Some(main), _) => Ok(main.id),
        (None, Some(other)) => Err(other.obstacle(
            ObstacleKind::NearMiss,
            "cannot start a program. It must be public static void main(String[] args)",
        )),
        (None, None) => Err(Obstacle::new(
            ObstacleKind::NoMain,
            format!("{} has no main method.", target_file(classes)),
        )),
    }
}

fn target_file(classes: &[Class]) -> String {
    let path = classes.iter().find(|class| class.is_in_target).and_then(|class| class.path.clone());
    path.unwrap_or_else(|| "The submission".to_owned())
}

impl Method<'_> {
    fn is_static(&self) -> bool {
        self.member.access & STATIC != 0
    }

    fn fits(&self, wanted: &Signature) -> bool {
        self.parameters.len() == wanted.parameters.len()
            && self
                .parameters
                .iter()
                .zip(&wanted.parameters)
                .all(|(java, wanted)| takes(java, &wanted.kind))
            && gives(&self.returns, &wanted.returns)
    }

    fn obstacle(&self, kind: ObstacleKind, complaint: &str) -> Obstacle {
        let at = self.class.place(self.member);
        let place = at.as_ref().map(|at| format!(" ({at})")).unwrap_or_default();
        let parameters: Vec<_> =
            self.parameters.iter().map(|parameter| readable(parameter)).collect();
        let message = format!(
            "{} {}({}){place} {complaint}.",
            readable(&self.returns),
            self.name,
            parameters.join(", ")
        );
        Obstacle { kind, message, at: Vec::from_iter(at) }
    }
}

/// Whether a parameter of this Java type can hold every value of the rubric's.
fn takes(java: &str, kind: &Type) -> bool {
    let name = readable(java);
    let is = |names: &[&str]| {
        names.contains(&name.as_str()) || matches!(name.as_str(), "Object" | "Comparable")
    };
    let sequences =
        ["List", "ArrayList", "LinkedList", "Collection", "Iterable", "Queue", "Deque", "Stack"];
    match kind {
        Type::Any | Type::Void => true,
        Type::Bool => is(&["boolean", "Boolean"]),
        Type::Int => is(&["int", "Integer"]) || takes(java, &Type::Long),
        Type::Long => is(&["long", "Long", "BigInteger"]),
        Type::BigInt => is(&["BigInteger"]),
        Type::Float => is(&["double", "Double", "float", "Float"]),
        Type::Char => is(&["char", "Character"]),
        Type::String => is(&["String", "CharSequence"]),
        Type::List(item) => {
            java.strip_prefix('[').map_or_else(|| is(&sequences), |java| takes(java, item))
        }
        Type::Tuple(items) => java
            .strip_prefix('[')
            .map_or_else(|| is(&sequences), |java| items.iter().all(|item| takes(java, item))),
        Type::Set(_) => is(&[
            "Set",
            "HashSet",
            "LinkedHashSet",
            "TreeSet",
            "SortedSet",
            "Collection",
            "Iterable",
        ]),
        Type::Map(..) => is(&["Map", "HashMap", "LinkedHashMap", "TreeMap", "SortedMap"]),
        Type::Optional(inner) => is(&["Optional"]) || (java.len() > 1 && takes(java, inner)),
    }
}

/// A result is judged by its value, so any type that could hold a right one will do.
fn gives(java: &str, kind: &Type) -> bool {
    match kind {
        Type::Int | Type::Long | Type::BigInt | Type::Float => {
            takes(java, &Type::Int) || takes(java, &Type::Float)
        }
        Type::List(item) if java.starts_with('[') => gives(&java[1..], item),
        Type::Tuple(_) => java.len() > 1,
        Type::Optional(inner) => takes(java, kind) || gives(java, inner),
        _ => takes(java, kind),
    }
}

/// `char[]` for the descriptor `[C`.
fn readable(descriptor: &str) -> String {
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

fn java_type(kind: &Type) -> String {
    match kind {
        Type::Any => "Object".to_owned(),
        Type::Bool => "boolean".to_owned(),
        Type::BigInt => "BigInteger".to_owned(),
        Type::Float => "double".to_owned(),
        Type::String => "String".to_owned(),
        Type::List(item) => format!("{}[]", java_type(item)),
        Type::Tuple(_) => "List".to_owned(),
        Type::Set(_) => "Set".to_owned(),
        Type::Map(..) => "Map".to_owned(),
        Type::Optional(inner) => java_type(inner),
        Type::Void | Type::Int | Type::Long | Type::Char => kind.to_string(),
    }
}
