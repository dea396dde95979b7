//! Keeps the result of a scenario's call. Only javac knows whether a method is void, so the call is
//! compiled as a statement, and the result is taken just before the code would drop it.

use super::class_file::{ClassFile, MemberPattern};
use super::code::{Instruction, InstructionEdit, with_operand};
use super::descriptor::MethodDescriptor;
use super::opcodes as op;

const STEPS: &str = "fairmark/Steps";

/// Adds to `edits`, which has one for each instruction.
pub fn keep_results(
    class: &mut ClassFile,
    instructions: &[Instruction],
    edits: &mut [InstructionEdit],
) {
    let marker = MemberPattern::named(STEPS, "called");
    for (position, window) in instructions.windows(3).enumerate() {
        let copy = match window[1].opcode {
            op::POP => op::DUP,
            op::POP2 => op::DUP2,
            _ => continue,
        };
        let is_marked = class.callee(&window[2]).is_some_and(|next| marker.matches(&next));
        if !is_marked {
            continue;
        }
        // Only a cast can stand between a call and this, as after an array's `clone`.
        let callee = class.callee(&window[0]);
        let returns = callee.map(|callee| MethodDescriptor::read(&callee.descriptor).returns);
        let kind = match returns.as_deref() {
            Some("B" | "S") => "I",
            Some(primitive) if primitive.len() == 1 => primitive,
            _ => "Ljava/lang/Object;",
        };
        let steps = class.add_class(STEPS);
        let keep = class.add_method(steps, "keep", &format!("({kind})V"));
        let before = &mut edits[position + 1].before;
        before.push(copy);
        before.extend(with_operand(op::INVOKESTATIC, keep));
    }
}
