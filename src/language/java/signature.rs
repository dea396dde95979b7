//! Finds the method that the rubric means, or says how the nearest one differs.

use super::bytecode::{ClassMember, MemberPattern, MethodDescriptor};
use super::classes::{CompiledClass, MethodId};
use super::naming::CONVENTIONS;
use super::types::{self, readable, simple_name, usual_type};
use crate::graph;
use crate::language::plan::Plan;
use crate::language::shared::naming::WantedName;
use crate::language::shared::similar_names::Likeness;
use crate::observation::{Obstacle, ObstacleKind, Remedy};
use crate::value::Signature;
use std::collections::HashMap;

/// From this release `main` need be neither static nor take arguments.
const FREE_FORM_MAIN: u32 = 25;

/// The methods that could be meant.
struct MethodSearch<'a> {
    classes: &'a [CompiledClass<'a>],
    /// The class that the rubric names, and those of the submission that it inherits from. Empty
    /// if the rubric names none, or there is none of that name.
    lineage: Vec<usize>,
    /// The lineage's, then the rest of the target file's, then the helpers'.
    methods: Vec<JavaMethod<'a>>,
}

struct JavaMethod<'a> {
    id: MethodId,
    class: &'a CompiledClass<'a>,
    member: &'a ClassMember,
    name: String,
    descriptor: MethodDescriptor,
}

pub fn find_function(classes: &[CompiledClass], plan: &Plan) -> Result<MethodId, Obstacle> {
    let Some(signature) = &plan.function else {
        return Err(Obstacle::new(ObstacleKind::NotFound, "The rubric names no function."));
    };
    let wanted = WantedName::new(&signature.name, &CONVENTIONS);
    let usual: Vec<_> = signature.parameters.iter().map(|given| usual_type(&given.kind)).collect();
    let search = MethodSearch::new(classes, &plan.modules);
    let callable = search.methods.iter().filter(|method| {
        wanted.accepts(&method.name)
            && (method.member.is_static() || method.class.is_implicit())
            && method.fits(signature)
            && search.is_in_right_class(method)
    });
    // Of `f(long)` and `f(int)`, the one with the rubric's very types.
    if let Some(method) = callable.min_by_key(|method| method.parameter_types() != usual) {
        return Ok(method.id);
    }

    let asked = format!(
        "static {} {}({})",
        usual_type(&signature.returns),
        wanted.styled,
        usual.join(", ")
    );
    let Some(nearest) = search.nearest(&wanted, signature, plan) else {
        let message = format!("{} has no method {asked}.", search.target_file());
        return Err(Obstacle::new(ObstacleKind::NotFound, message));
    };
    let (difference, remedy) = if !wanted.accepts(&nearest.name) {
        let difference = format!("is named {}, not {}", nearest.name, wanted.styled);
        (difference, Some(wanted.renaming(&nearest.name)))
    } else if !search.is_in_right_class(nearest) {
        let found = simple_name(&nearest.class.file.name()).to_owned();
        let difference = format!("is in class {found}, not {}", plan.modules.join(" or "));
        (difference, plan.modules.first().cloned().map(|wanted| Remedy::Rename { found, wanted }))
    } else if !nearest.fits(signature) {
        ("has other types".to_owned(), None)
    } else {
        ("is not static".to_owned(), Some(Remedy::Detach { name: nearest.name.clone() }))
    };
    Err(nearest.near_miss(&format!("{difference}. It must be {asked}"), remedy))
}

pub fn find_main(
    classes: &[CompiledClass],
    plan: &Plan,
    release: u32,
) -> Result<MethodId, Obstacle> {
    let search = MethodSearch::new(classes, &plan.modules);
    let mains: Vec<&JavaMethod> = (search.methods.iter())
        .filter(|method| method.name.eq_ignore_ascii_case("main") && search.serves_target(method))
        .collect();
    let startable = mains.iter().filter(|main| main.can_start_program(release));
    if let Some(main) = startable.min_by_key(|main| !main.takes_command_line()) {
        return Ok(main.id);
    }
    match mains.first() {
        Some(other) => Err(other.near_miss(
            "cannot start a program. It must be public static void main(String[] args)",
            other.remedy_as_main(),
        )),
        None => {
            let message = format!("{} has no main method.", search.target_file());
            Err(Obstacle::new(ObstacleKind::NoMain, message))
        }
    }
}

impl<'a> MethodSearch<'a> {
    fn new(classes: &'a [CompiledClass<'a>], modules: &[String]) -> Self {
        let lineage = lineage(classes, modules);
        let mut order: Vec<usize> = (0..classes.len()).collect();
        order.retain(|index| {
            classes[*index].is_in_target || classes[*index].is_helper() || lineage.contains(index)
        });
        order.sort_by_key(|index| (!lineage.contains(index), !classes[*index].is_in_target));
        let mut methods = Vec::new();
        for index in order {
            let class = &classes[index];
            for (position, member) in class.file.methods.iter().enumerate() {
                let name = class.file.text(member.name).into_owned();
                // Constructors and initialisers have names such as `<init>`.
                if !member.is_synthetic() && !name.starts_with('<') {
                    let id = MethodId { class: index, method: position };
                    let descriptor = MethodDescriptor::read(&class.file.text(member.descriptor));
                    methods.push(JavaMethod { id, class, member, name, descriptor });
                }
            }
        }
        Self { classes, lineage, methods }
    }

    fn is_in_right_class(&self, method: &JavaMethod) -> bool {
        self.lineage.is_empty()
            || self.lineage.contains(&method.id.class)
            || method.class.is_helper()
    }

    /// Where the file holds several problems, another class's `main` serves only if it uses this one.
    fn serves_target(&self, main: &JavaMethod) -> bool {
        if self.lineage.contains(&main.id.class) {
            return true;
        }
        let uses_lineage = self.lineage.iter().any(|class| {
            let name = self.classes[*class].file.name();
            main.class.file.uses_any(&[MemberPattern::any_of(&name)])
        });
        main.class.is_in_target && (self.lineage.is_empty() || uses_lineage)
    }

    /// The student's method that has the name, or else a like name, or else the types.
    fn nearest(
        &self,
        wanted: &WantedName,
        signature: &Signature,
        plan: &Plan,
    ) -> Option<&JavaMethod<'a>> {
        let mut own: Vec<&JavaMethod> = self.methods.iter().collect();
        own.retain(|method| method.class.is_own() && method.name != "main");
        let named = own.iter().filter(|method| wanted.accepts(&method.name));
        if let Some(method) = named.min_by_key(|method| !method.fits(signature)) {
            return Some(method);
        }
        own.retain(|method| !plan.is_for_other_cases(&method.name));
        let names: Vec<&str> = own.iter().map(|method| method.name.as_str()).collect();
        match Likeness::Loose.closest(&wanted.styled, &names) {
            Some(name) => own.into_iter().find(|method| method.name == name),
            None => own.into_iter().find(|method| method.fits(signature)),
        }
    }

    fn target_file(&self) -> String {
        let class = self.classes.iter().find(|class| class.is_in_target);
        class.and_then(CompiledClass::shown_path).map_or("The submission".to_owned(), String::from)
    }
}

fn lineage(classes: &[CompiledClass], modules: &[String]) -> Vec<usize> {
    let mut named = Vec::new();
    for (index, class) in classes.iter().enumerate() {
        let name = class.file.name();
        if class.is_in_target && modules.iter().any(|module| module == simple_name(&name)) {
            named.push(index);
        }
    }
    let by_name: HashMap<_, _> = classes.iter().map(|class| class.file.name()).zip(0..).collect();
    let lineage =
        graph::reachable(named, |child| by_name.get(&classes[*child].file.parent_name()).copied());
    Vec::from_iter(lineage)
}

impl JavaMethod<'_> {
    fn fits(&self, signature: &Signature) -> bool {
        let MethodDescriptor { parameters, returns } = &self.descriptor;
        let mut pairs = parameters.iter().zip(&signature.parameters);
        parameters.len() == signature.parameters.len()
            && pairs.all(|(java, wanted)| types::takes(java, &wanted.kind))
            && types::gives(returns, &signature.returns)
    }

    fn takes_command_line(&self) -> bool {
        self.descriptor.parameters == ["[Ljava/lang/String;"]
    }

    fn can_start_program(&self, release: u32) -> bool {
        let has_right_form = if release >= FREE_FORM_MAIN {
            self.takes_command_line() || self.descriptor.parameters.is_empty()
        } else {
            self.takes_command_line() && self.member.is_static()
        };
        self.name == "main" && has_right_form
    }

    fn remedy_as_main(&self) -> Option<Remedy> {
        if self.name != "main" {
            return Some(Remedy::Rename { found: self.name.clone(), wanted: "main".to_owned() });
        }
        self.takes_command_line().then(|| Remedy::Detach { name: self.name.clone() })
    }

    fn parameter_types(&self) -> Vec<String> {
        self.descriptor.parameters.iter().map(|parameter| readable(parameter)).collect()
    }

    /// `complaint` continues a sentence that opens with the method and its place.
    fn near_miss(&self, complaint: &str, remedy: Option<Remedy>) -> Obstacle {
        let at = self.class.place(self.member);
        let place = at.as_ref().map(|at| format!(" ({at})")).unwrap_or_default();
        let returns = readable(&self.descriptor.returns);
        let parameters = self.parameter_types().join(", ");
        let message = format!("{returns} {}({parameters}){place} {complaint}.", self.name);
        Obstacle {
            at: Vec::from_iter(at),
            remedy: remedy.map(Box::new),
            ..Obstacle::new(ObstacleKind::NearMiss, message)
        }
    }
}
