//! Places calls to `driver/Probe.java` in a method. As source, the result would read:
//!
//! ```text
//! if (Probe.enter(id)) return 0;
//! try { ...the method, with Probe.step() in each loop... } finally { Probe.leave(id); }
//! ```

use super::class_file::{ClassFile, ClassMember};
use super::code::{
    ExceptionHandler, Instruction, InstructionEdit, MethodCode, MovedOffsets, with_operand,
};
use super::descriptor::MethodDescriptor;
use super::frames::{self, StackMapFrame};
use super::opcodes::{self as op, is_return};
use super::reader::Attribute;
use super::results::keep_results;

/// Room for a copy of a result, or a method's number.
const EXTRA_STACK: u16 = 2;

/// The places of the probes in one class's constant pool.
pub struct ProbeConstants {
    step: u16,
    enter: u16,
    enter_constructor: u16,
    leave: u16,
    resume: u16,
    throwable: u16,
    frame_table: u16,
}

/// The code added to one method.
#[derive(Default)]
struct AddedCode {
    prologue: Vec<u8>,
    /// Where the prologue's jump lands.
    landing: Option<u16>,
    edits: Vec<InstructionEdit>,
    /// A handler for each of `guards`, all of one length.
    epilogue: Vec<u8>,
    guards: Vec<GuardedCode>,
}

/// Old offsets between which `leave` must run whatever is thrown.
struct GuardedCode {
    start: usize,
    /// `None` for the method's end. Only a constructor's call of its parent's ends one sooner.
    parent_call: Option<usize>,
}

impl ProbeConstants {
    pub fn declare(class: &mut ClassFile) -> Self {
        let probe = class.add_class("fairmark/Probe");
        Self {
            step: class.add_method(probe, "step", "()V"),
            enter: class.add_method(probe, "enter", "(I)Z"),
            enter_constructor: class.add_method(probe, "enterConstructor", "(I)V"),
            leave: class.add_method(probe, "leave", "(I)V"),
            resume: class.add_method(probe, "resume", "(I)V"),
            throwable: class.add_class("java/lang/Throwable"),
            frame_table: class.add_text("StackMapTable"),
        }
    }

    /// Calls are followed by `number`; with none, only loops are counted. Gives `None`, and changes
    /// nothing, where the method has no room for probes.
    pub fn place(&self, class: &mut ClassFile, position: usize, number: Option<i16>) -> Option<()> {
        let method = &class.methods[position];
        // An abstract method has no code, and needs no probes.
        let Some(slot) = class.find(&method.attributes, "Code") else { return Some(()) };
        let code = class.code(method)?;
        let instructions = code.instructions()?;
        let mut added = self.added_code(class, method, &instructions, number)?;
        keep_results(class, &instructions, &mut added.edits);
        let (mut probed, moves) = code.edited(&added.prologue, &added.edits, &added.epilogue)?;
        probed.max_stack = probed.max_stack.checked_add(EXTRA_STACK)?;

        let mut all_frames = Vec::from_iter(added.landing.map(StackMapFrame::same));
        probed.attributes = move_tables(class, &code, &moves, &mut all_frames)?;
        // The epilogue starts where the method used to end.
        let old_end = moves.of(code.length())?;
        let mut target = old_end;
        for guard in &added.guards {
            let start = moves.of(guard.start)?;
            let (end, frame) = match guard.parent_call {
                Some(call) => {
                    (moves.of(call)?, StackMapFrame::catching_unbuilt(target, self.throwable))
                }
                None => (old_end, StackMapFrame::catching(target, self.throwable)),
            };
            probed.handlers.push(ExceptionHandler { start, end, target, class: 0 });
            all_frames.push(frame);
            target = target.checked_add((added.epilogue.len() / added.guards.len()) as u16)?;
        }
        let bytes = frames::write(&all_frames)?;
        probed.attributes.push(Attribute { name: self.frame_table, bytes });
        class.methods[position].attributes[slot].bytes = probed.write();
        Some(())
    }

    fn added_code(
        &self,
        class: &ClassFile,
        method: &ClassMember,
        instructions: &[Instruction],
        number: Option<i16>,
    ) -> Option<AddedCode> {
        let edits = instructions.iter().map(|instruction| self.count_loop(instruction)).collect();
        let mut added = AddedCode { edits, ..AddedCode::default() };
        let Some(number) = number else { return Some(added) };
        let leave = call_with(number, self.leave);
        if class.text(method.name) == "<init>" {
            // No handler may cover the call of the parent's constructor, so the method is left for
            // that long. Recursion through the call re-enters the parent's.
            let call = parent_constructor_call(class, instructions)?;
            added.prologue = call_with(number, self.enter_constructor);
            added.edits[call].before.extend(&leave);
            added.edits[call].after = call_with(number, self.resume);
            added.guards = vec![
                GuardedCode { start: 0, parent_call: Some(instructions[call].offset) },
                GuardedCode { start: instructions.get(call + 1)?.offset, parent_call: None },
            ];
        } else {
            let descriptor = MethodDescriptor::read(&class.text(method.descriptor));
            self.add_entry(&mut added, number, &descriptor.returns);
        }
        for (instruction, edit) in instructions.iter().zip(&mut added.edits) {
            if is_return(instruction.opcode) {
                edit.before.extend(&leave);
            }
        }
        added.epilogue = [leave, vec![op::ATHROW]].concat().repeat(added.guards.len());
        Some(added)
    }

    fn count_loop(&self, instruction: &Instruction) -> InstructionEdit {
        let mut edit = InstructionEdit::default();
        if instruction.jumps_back() {
            edit.before.extend(with_operand(op::INVOKESTATIC, self.step));
        }
        edit
    }

    /// `if (Probe.enter(number)) return 0;`
    fn add_entry(&self, added: &mut AddedCode, number: i16, returns: &str) {
        added.prologue = call_with(number, self.enter);
        // Over its own three bytes and the next two.
        added.prologue.extend(with_operand(op::IFEQ, 5));
        added.prologue.extend(returning_default(returns));
        added.landing = Some(added.prologue.len() as u16);
        // The method's own first instruction may have a frame too, and two cannot share a place.
        added.prologue.push(op::NOP);
        added.guards.push(GuardedCode { start: 0, parent_call: None });
    }
}

fn returning_default(descriptor: &str) -> [u8; 2] {
    match descriptor {
        "I" | "S" | "B" | "Z" | "C" => [op::ICONST_0, op::IRETURN],
        "J" => [op::LCONST_0, op::LRETURN],
        "F" => [op::FCONST_0, op::FRETURN],
        "D" => [op::DCONST_0, op::DRETURN],
        "V" => [op::NOP, op::RETURN],
        _ => [op::ACONST_NULL, op::ARETURN],
    }
}

/// Calls a probe whose last parameter is the method's number.
fn call_with(number: i16, probe: u16) -> Vec<u8> {
    [with_operand(op::SIPUSH, number.cast_unsigned()), with_operand(op::INVOKESTATIC, probe)]
        .concat()
}

/// The position of `super(...)` or `this(...)`: the first call of a constructor that no `new` awaits.
fn parent_constructor_call(class: &ClassFile, instructions: &[Instruction]) -> Option<usize> {
    let mut unfinished_objects = 0_usize;
    for (position, instruction) in instructions.iter().enumerate() {
        if instruction.opcode == op::NEW {
            unfinished_objects += 1;
        } else if class.callee(instruction).is_some_and(|callee| callee.name == "<init>") {
            if unfinished_objects == 0 {
                return Some(position);
            }
            unfinished_objects -= 1;
        }
    }
    None
}

/// Gives the tables of lines and variables, and adds the old frames to `all_frames`. Any other
/// table would hold old offsets, and is dropped.
fn move_tables(
    class: &ClassFile,
    old: &MethodCode,
    moves: &MovedOffsets,
    all_frames: &mut Vec<StackMapFrame>,
) -> Option<Vec<Attribute>> {
    let mut tables = Vec::new();
    for table in &old.attributes {
        let bytes = match class.text(table.name).as_ref() {
            "LineNumberTable" => frames::move_lines(&table.bytes, moves)?,
            "LocalVariableTable" => frames::move_variables(&table.bytes, moves)?,
            "StackMapTable" => {
                all_frames.extend(frames::read_moved(&table.bytes, moves)?);
                continue;
            }
            _ => continue,
        };
        tables.push(Attribute { name: table.name, bytes });
    }
    Some(tables)
}
