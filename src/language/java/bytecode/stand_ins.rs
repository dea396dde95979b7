//! Sends a class's exits and random numbers to the driver's classes that stand in for the library's.
//! No instruction moves, so this serves a course's jars and methods that have no room for probes.

use super::class_file::{ClassFile, MemberPattern};
use super::code::{Instruction, with_operand};
use super::opcodes as op;

const PROBE: &str = "fairmark/Probe";
const CHANCE: &str = "fairmark/Chance";
const RANDOM: &str = "fairmark/ScriptedRandom";
const SECURE_RANDOM: &str = "fairmark/ScriptedSecureRandom";

/// A class and its static method, and the class whose method of that name stands in.
const STATIC_METHODS: [(&str, &str, &str); 9] = [
    ("java/lang/System", "exit", PROBE),
    ("java/lang/System", "currentTimeMillis", CHANCE),
    ("java/lang/System", "nanoTime", CHANCE),
    ("java/lang/Math", "random", CHANCE),
    ("java/lang/StrictMath", "random", CHANCE),
    ("java/util/Collections", "shuffle", CHANCE),
    ("java/util/random/RandomGenerator", "getDefault", CHANCE),
    ("java/util/random/RandomGenerator", "of", CHANCE),
    ("java/security/SecureRandom", "getInstanceStrong", SECURE_RANDOM),
];

/// The library takes these as arguments, so a subclass is made wherever one of them would be.
const EXTENDED: [(&str, &str); 2] =
    [("java/util/Random", RANDOM), ("java/security/SecureRandom", SECURE_RANDOM)];

/// These are final, and no other class of the library names them.
const REPLACED: [(&str, &str); 2] = [
    ("java/util/concurrent/ThreadLocalRandom", RANDOM),
    ("java/util/SplittableRandom", "fairmark/ScriptedSplittableRandom"),
];

pub fn use_stand_ins(class: &mut ClassFile) {
    for (owner, method, stand_in) in STATIC_METHODS {
        class.redirect(owner, method, stand_in);
    }
    for (original, stand_in) in REPLACED {
        class.rename_class(original, stand_in);
    }
    for (original, stand_in) in EXTENDED {
        if !class.redirect(original, "<init>", stand_in) {
            continue;
        }
        let subclass = class.add_class(stand_in);
        if class.parent_name() == original {
            class.set_parent(subclass);
        }
        replace_instructions(class, with_operand(op::NEW, subclass), |class, instruction| {
            instruction.created().is_some_and(|made| class.class_name(made) == original)
        });
    }
    let exits = ["exit", "halt"].map(|name| MemberPattern::named("java/lang/Runtime", name));
    if class.uses_any(&exits) {
        let probe = class.add_class(PROBE);
        let exit = class.add_method(probe, "exit", "(Ljava/lang/Runtime;I)V");
        replace_instructions(class, with_operand(op::INVOKESTATIC, exit), |class, instruction| {
            class.callee(instruction).is_some_and(|it| exits.iter().any(|exit| exit.matches(&it)))
        });
    }
}

/// For a suite, whose reflection must find the student's classes in any package.
pub fn find_classes_anywhere(class: &mut ClassFile) {
    class.redirect("java/lang/Class", "forName", "fairmark/SuiteCalls");
}

/// Each that `is_replaced` must be three bytes long.
fn replace_instructions(
    class: &mut ClassFile,
    new: [u8; 3],
    is_replaced: impl Fn(&ClassFile, &Instruction) -> bool,
) {
    for position in 0..class.methods.len() {
        let method = &class.methods[position];
        let Some(slot) = class.find(&method.attributes, "Code") else { continue };
        let Some(mut code) = class.code(method) else { continue };
        let instructions = code.instructions().unwrap_or_default();
        let replaced = instructions.iter().filter(|instruction| is_replaced(class, instruction));
        for offset in replaced.map(|instruction| instruction.offset).collect::<Vec<_>>() {
            code.overwrite(offset, new);
        }
        class.methods[position].attributes[slot].bytes = code.write();
    }
}
