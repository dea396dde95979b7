//! Decides which probes each method gets, and numbers the methods for `driver/Probe.java`.

use super::bytecode::{ClassMember, MemberPattern, MethodDescriptor, ProbeConstants};
use super::classes::CompiledClass;
use super::scenario::TAKE_STEPS;
use super::types::simple_name;
use crate::error::{Error, Result};
use serde_json::json;

/// These run a task on a thread that knows nothing of the call which asked for it.
const THREAD_POOLS: [MemberPattern; 8] = [
    MemberPattern::any_of("java/util/concurrent/CompletableFuture"),
    MemberPattern::any_of("java/util/concurrent/CountedCompleter"),
    MemberPattern::any_of("java/util/concurrent/Executors"),
    MemberPattern::any_of("java/util/concurrent/ForkJoinPool"),
    MemberPattern::any_of("java/util/concurrent/ForkJoinTask"),
    MemberPattern::any_of("java/util/concurrent/RecursiveAction"),
    MemberPattern::any_of("java/util/concurrent/RecursiveTask"),
    MemberPattern::any_of("java/util/concurrent/ThreadPoolExecutor"),
];

#[derive(Default)]
pub struct ProbedMethods {
    /// In the order of their numbers.
    pub methods: Vec<ProbedMethod>,
    /// Whether one that should be reported had to go without probes, or may run in a pool.
    pub may_miss_recursion: bool,
}

pub struct ProbedMethod {
    pub key: String,
    /// Its entry in a reply's `reentered`. Empty if it is not reported.
    pub description: String,
}

/// Every method is probed, since steps and depth are counted even where recursion is not traced.
pub fn place_probes(classes: &mut [CompiledClass], is_traced: bool) -> Result<ProbedMethods> {
    let mut probed = ProbedMethods::default();
    for class in classes {
        let constants = ProbeConstants::declare(&mut class.file);
        let is_reported = is_traced && class.is_own();
        probed.may_miss_recursion |= is_reported && class.file.uses_any(&THREAD_POOLS);
        for position in 0..class.file.methods.len() {
            let method = &class.file.methods[position];
            let name = class.file.text(method.name);
            // The keys are saved where code that runs for other cases could read them.
            let key = if class.is_scenario() {
                String::new()
            } else {
                format!("{}.{name}{}", class.name(), class.file.text(method.descriptor))
            };
            let takes_steps = name == TAKE_STEPS;
            let description =
                if is_reported { describe(class, method, &key) } else { String::new() };
            // It cannot be re-entered, and only its loops count.
            let runs_once = (name == "<clinit>" || takes_steps) && method.is_static();
            let number = if runs_once { None } else { probed.methods.len().try_into().ok() };
            let has_room = constants.place(&mut class.file, position, number).is_some();
            if takes_steps && !has_room {
                return Err(Error::rubric("a case of a scenario is too long for one Java method"));
            }
            let is_followed = has_room && number.is_some();
            probed.may_miss_recursion |= is_reported && !runs_once && !is_followed;
            probed.methods.push(ProbedMethod { key, description });
        }
    }
    Ok(probed)
}

fn describe(class: &CompiledClass, method: &ClassMember, key: &str) -> String {
    let name = match class.file.text(method.name).as_ref() {
        "<init>" => format!("new {}", simple_name(&class.file.name())),
        name if name.starts_with("lambda$") => "a lambda".to_owned(),
        name => name.to_owned(),
    };
    let takes = MethodDescriptor::read(&class.file.text(method.descriptor)).parameters.len();
    json!({ "key": key, "name": name, "at": class.place(method), "takes": takes }).to_string()
}
