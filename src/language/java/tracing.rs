//! Decides which probes each method gets, and numbers the methods for `driver/Probe.java`.

use super::bytecode::{ClassMember, ProbeConstants, ProbePlacement};
use super::classes::{CompiledClass, MethodId};
use super::types::simple_name;
use serde_json::json;

#[derive(Default)]
pub struct ProbedMethods {
    /// In the order of their numbers.
    pub methods: Vec<ProbedMethod>,
    /// Whether one that should be reported had to go without probes.
    pub may_miss_recursion: bool,
}

pub struct ProbedMethod {
    pub key: String,
    /// Its entry in a reply's `reentered`, left open for its samples. Empty if it is not reported.
    pub description: String,
}

/// Every method is probed, since steps and depth are counted even where recursion is not traced.
pub fn place_probes(
    classes: &mut [CompiledClass],
    is_traced: bool,
    graded: Option<MethodId>,
) -> ProbedMethods {
    let mut probed = ProbedMethods::default();
    for (index, class) in classes.iter_mut().enumerate() {
        let constants = ProbeConstants::declare(&mut class.file);
        let is_reported = is_traced && !class.is_helper();
        for position in 0..class.file.methods.len() {
            let method = &class.file.methods[position];
            let name = class.file.text(method.name);
            let key = format!("{}.{name}{}", class.name(), class.file.text(method.descriptor));
            let description =
                if is_reported { describe(class, method, &key) } else { String::new() };
            // It cannot be re-entered, and only its loops count.
            let is_initialiser = name == "<clinit>" && method.is_static();
            let placement = ProbePlacement {
                number: if is_initialiser { None } else { probed.methods.len().try_into().ok() },
                // Samples tell a helper that only computes a factorial. The graded one is no helper.
                samples: is_reported && graded != Some(MethodId { class: index, method: position }),
            };
            let has_room = constants.place(&mut class.file, position, placement).is_some();
            let is_followed = has_room && placement.number.is_some();
            probed.may_miss_recursion |= is_reported && !is_initialiser && !is_followed;
            probed.methods.push(ProbedMethod { key, description });
        }
    }
    probed
}

fn describe(class: &CompiledClass, method: &ClassMember, key: &str) -> String {
    let name = match class.file.text(method.name).as_ref() {
        "<init>" => format!("new {}", simple_name(&class.file.name())),
        name if name.starts_with("lambda$") => "a lambda".to_owned(),
        name => name.to_owned(),
    };
    let at = class.place(method);
    let discarded = class.file.discards_own_result(method);
    let mut entry =
        json!({ "key": key, "name": name, "at": at, "discarded": discarded }).to_string();
    // The driver adds the samples and the closing brace.
    entry.pop();
    entry
}
