//! Places calls to `driver/Probe.java` in a method. As source, the result would read:
//!
//! ```text
//! if (Probe.enter(id)) return 0;
//! try { ...the method, with Probe.step() in each loop... } finally { Probe.leave(id); }
//! ```

use super::class_file::{ClassFile, ClassMember};
use super::code::{ExceptionHandler, Instruction, InstructionEdit, MethodCode, MovedOffsets};
use super::descriptor::MethodDescriptor;
use super::frames::{self, StackMapFrame};
use super::opcodes::{self as op, is_return};
use super::reader::Attribute;

/// Room for a copy of a long, and a method's number.
const EXTRA_STACK: u16 = 4;
const BOXED_NUMBERS: [&str; 5] = [
    "Ljava/math/BigInteger;",
    "Ljava/math/BigDecimal;",
    "Ljava/lang/Long;",
    "Ljava/lang/Integer;",
    "Ljava/lang/Double;",
];

#[derive(Clone, Copy)]
pub struct ProbePlacement {
    /// The number by which its calls are followed; `None` to count only its loops.
    pub number: Option<i16>,
    /// Whether to report numeric arguments and results.
    pub samples: bool,
}

/// The places of the probes in one class's constant pool.
pub struct ProbeConstants {
    step: u16,
    enter: u16,
    enter_constructor: u16,
    leave: u16,
    argument: SamplingProbe,
    result: SamplingProbe,
    exit: u16,
    seed: u16,
    seeded_random: u16,
    throwable: u16,
    frame_table: u16,
}

/// The two overloads of a probe that takes a number.
#[derive(Clone, Copy)]
struct SamplingProbe {
    for_double: u16,
    for_boxed: u16,
}

/// The opcodes that handle one type.
struct TypedOpcodes {
    load: u8,
    zero: u8,
    give_back: u8,
    /// Whether it takes two slots.
    is_wide: bool,
}

/// The code added to one method.
#[derive(Default)]
struct AddedCode {
    prologue: Vec<u8>,
    /// Where the prologue's jump lands.
    landing: Option<u16>,
    edits: Vec<InstructionEdit>,
    epilogue: Vec<u8>,
    /// The old offset from which `leave` must run whatever is thrown.
    guarded_from: Option<usize>,
}

impl ProbeConstants {
    pub fn declare(class: &mut ClassFile) -> Self {
        let probe = class.add_class("fairmark/Probe");
        let random = class.add_class("java/util/Random");
        class.redirect("java/lang/System", "exit", probe);
        class.redirect("java/lang/Math", "random", probe);
        Self {
            argument: SamplingProbe::declare(class, probe, "argument"),
            result: SamplingProbe::declare(class, probe, "result"),
            step: class.add_method(probe, "step", "()V"),
            enter: class.add_method(probe, "enter", "(I)Z"),
            enter_constructor: class.add_method(probe, "enterConstructor", "(I)V"),
            leave: class.add_method(probe, "leave", "(I)V"),
            exit: class.add_method(probe, "exit", "(Ljava/lang/Runtime;I)V"),
            seed: class.add_method(probe, "seed", "()J"),
            seeded_random: class.add_method(random, "<init>", "(J)V"),
            throwable: class.add_class("java/lang/Throwable"),
            frame_table: class.add_text("StackMapTable"),
        }
    }

    /// Gives `None`, and changes nothing, where the method has no room for probes.
    pub fn place(
        &self,
        class: &mut ClassFile,
        position: usize,
        placement: ProbePlacement,
    ) -> Option<()> {
        let method = &class.methods[position];
        // An abstract method has no code, and needs no probes.
        let Some(slot) = class.find(&method.attributes, "Code") else { return Some(()) };
        let code = class.code(method)?;
        let added = self.added_code(class, method, &code.instructions()?, placement)?;
        let (mut probed, moves) = code.edited(&added.prologue, &added.edits, &added.epilogue)?;
        probed.max_stack = probed.max_stack.checked_add(EXTRA_STACK)?;

        let mut all_frames = Vec::from_iter(added.landing.map(StackMapFrame::same));
        probed.attributes = move_tables(class, &code, &moves, &mut all_frames)?;
        if let Some(start) = added.guarded_from {
            // The handler is the epilogue, which starts where the method used to end.
            let end = moves.of(code.length())?;
            let start = moves.of(start)?;
            probed.handlers.push(ExceptionHandler { start, end, target: end, class: 0 });
            all_frames.push(StackMapFrame::catching(end, self.throwable));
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
        placement: ProbePlacement,
    ) -> Option<AddedCode> {
        let edits = instructions.iter().map(|instruction| self.edit(class, instruction)).collect();
        let mut added = AddedCode { edits, ..AddedCode::default() };
        let Some(number) = placement.number else { return Some(added) };
        let mut before_return = Vec::new();
        if class.text(method.name) == "<init>" {
            // Nothing may be caught before a constructor has called its parent's, so it is
            // followed from there.
            let parent_call = parent_constructor_call(class, instructions)?;
            added.edits[parent_call].after = call_with(number, self.enter_constructor);
            added.guarded_from = Some(instructions.get(parent_call + 1)?.offset);
        } else {
            let descriptor = MethodDescriptor::read(&class.text(method.descriptor));
            let returns = TypedOpcodes::of(&descriptor.returns);
            self.add_entry(&mut added, number, &returns);
            if placement.samples
                && let Some(report) = self.result.call(&descriptor.returns, number)
            {
                added.prologue.extend(self.report_arguments(method, &descriptor, number));
                before_return.push(if returns.is_wide { op::DUP2 } else { op::DUP });
                before_return.extend(report);
            }
        }
        before_return.extend(call_with(number, self.leave));
        for (instruction, edit) in instructions.iter().zip(&mut added.edits) {
            if is_return(instruction.opcode) {
                edit.before.extend(&before_return);
            }
        }
        added.epilogue = call_with(number, self.leave);
        added.epilogue.push(op::ATHROW);
        Some(added)
    }

    /// Counts loops, catches exits and seeds random numbers.
    fn edit(&self, class: &ClassFile, instruction: &Instruction) -> InstructionEdit {
        let mut edit = InstructionEdit::default();
        if instruction.jumps_back() {
            edit.before.extend(with_operand(op::INVOKESTATIC, self.step));
        }
        let Some(callee) = class.callee(instruction) else { return edit };
        match (&*callee.class, &*callee.name, &*callee.descriptor) {
            ("java/lang/Runtime", "exit" | "halt", _) => {
                edit.instead = Some(with_operand(op::INVOKESTATIC, self.exit));
            }
            // `new Random()` becomes `new Random(Probe.seed())`.
            ("java/util/Random", "<init>", "()V") => {
                edit.before.extend(with_operand(op::INVOKESTATIC, self.seed));
                edit.instead = Some(with_operand(op::INVOKESPECIAL, self.seeded_random));
            }
            _ => {}
        }
        edit
    }

    /// `if (Probe.enter(number)) return 0;`
    fn add_entry(&self, added: &mut AddedCode, number: i16, returns: &TypedOpcodes) {
        added.prologue = call_with(number, self.enter);
        // Over its own three bytes and the next two.
        added.prologue.extend(with_operand(op::IFEQ, 5));
        added.prologue.extend([returns.zero, returns.give_back]);
        added.landing = Some(added.prologue.len() as u16);
        // The method's own first instruction may have a frame too, and two cannot share a place.
        added.prologue.push(op::NOP);
        added.guarded_from = Some(0);
    }

    fn report_arguments(
        &self,
        method: &ClassMember,
        descriptor: &MethodDescriptor,
        number: i16,
    ) -> Vec<u8> {
        let mut code = Vec::new();
        // An instance method has `this` in slot 0.
        let mut slot = u8::from(!method.is_static());
        for parameter in &descriptor.parameters {
            let typed = TypedOpcodes::of(parameter);
            if let Some(report) = self.argument.call(parameter, number) {
                code.extend([typed.load, slot]);
                code.extend(report);
            }
            slot = slot.saturating_add(if typed.is_wide { 2 } else { 1 });
        }
        code
    }
}

impl SamplingProbe {
    fn declare(class: &mut ClassFile, probe: u16, name: &str) -> Self {
        Self {
            for_double: class.add_method(probe, name, "(DI)V"),
            for_boxed: class.add_method(probe, name, "(Ljava/lang/Number;I)V"),
        }
    }

    /// Code that passes it the value on top of the stack, if that type is a number.
    fn call(self, descriptor: &str, number: i16) -> Option<Vec<u8>> {
        let (conversion, overload) = match descriptor {
            "I" | "S" | "B" => (op::I2D, self.for_double),
            "J" => (op::L2D, self.for_double),
            "F" => (op::F2D, self.for_double),
            "D" => (op::NOP, self.for_double),
            class if BOXED_NUMBERS.contains(&class) => (op::NOP, self.for_boxed),
            _ => return None,
        };
        Some([vec![conversion], call_with(number, overload)].concat())
    }
}

impl TypedOpcodes {
    fn of(descriptor: &str) -> Self {
        let [load, zero, give_back] = match descriptor {
            "I" | "S" | "B" | "Z" | "C" => [op::ILOAD, op::ICONST_0, op::IRETURN],
            "J" => [op::LLOAD, op::LCONST_0, op::LRETURN],
            "F" => [op::FLOAD, op::FCONST_0, op::FRETURN],
            "D" => [op::DLOAD, op::DCONST_0, op::DRETURN],
            "V" => [op::NOP, op::NOP, op::RETURN],
            _ => [op::ALOAD, op::ACONST_NULL, op::ARETURN],
        };
        Self { load, zero, give_back, is_wide: matches!(descriptor, "J" | "D") }
    }
}

fn with_operand(opcode: u8, operand: u16) -> [u8; 3] {
    let [high, low] = operand.to_be_bytes();
    [opcode, high, low]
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
