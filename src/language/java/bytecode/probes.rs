//! Places calls to `driver/Probe.java` in a method. As source, the result would read:
//!
//! ```text
//! if (Probe.enter(id)) return 0;
//! try { ...the method, with Probe.step() in each loop... } finally { Probe.leave(id); }
//! ```

use super::code::{Code, Edit, INVOKE_SPECIAL, INVOKE_STATIC, Instruction, Moves};
use super::frames::{self, Frame};
use super::reader::Attribute;
use super::{ClassFile, STATIC, split_descriptor};

const NOTHING: u8 = 0;
const PUSH_SHORT: u8 = 17;
const DUPLICATE: u8 = 89;
const DUPLICATE_WIDE: u8 = 92;
const IF_ZERO: u8 = 153;
const RETURNS: std::ops::RangeInclusive<u8> = 172..=177;
const NEW: u8 = 187;
const THROW: u8 = 191;
/// Room for a copy of a long, and a function's number.
const EXTRA_STACK: u16 = 4;
const NUMBERS: [&str; 5] = [
    "Ljava/math/BigInteger;",
    "Ljava/math/BigDecimal;",
    "Ljava/lang/Long;",
    "Ljava/lang/Integer;",
    "Ljava/lang/Double;",
];

#[derive(Clone, Copy)]
pub struct Placement {
    /// The number by which its calls are followed; `None` to count only its loops.
    pub function: Option<i16>,
    /// Whether to report numeric arguments and results.
    pub samples: bool,
}

/// The places of the probes in one class's constant pool.
pub struct Probes {
    step: u16,
    enter: u16,
    enter_constructor: u16,
    leave: u16,
    /// For a double, and for a boxed number.
    argument: [u16; 2],
    result: [u16; 2],
    exit: u16,
    seed: u16,
    seeded_random: u16,
    throwable: u16,
    frame_table: u16,
}

/// The opcodes that handle a type.
struct Opcodes {
    load: u8,
    zero: u8,
    give_back: u8,
    is_wide: bool,
    /// How a number reaches a probe: a conversion, and which of the two probes.
    sampling: Option<(u8, usize)>,
}

fn opcodes(descriptor: &str) -> Opcodes {
    let (load, zero, give_back, sampling) = match descriptor {
        "I" | "S" | "B" => (21, 3, 172, Some((135, 0))),
        "Z" | "C" => (21, 3, 172, None),
        "J" => (22, 9, 173, Some((138, 0))),
        "F" => (23, 11, 174, Some((141, 0))),
        "D" => (24, 14, 175, Some((NOTHING, 0))),
        "V" => (NOTHING, NOTHING, 177, None),
        class => (25, 1, 176, NUMBERS.contains(&class).then_some((NOTHING, 1))),
    };
    Opcodes { load, zero, give_back, is_wide: matches!(descriptor, "J" | "D"), sampling }
}

fn with_operand(opcode: u8, operand: u16) -> [u8; 3] {
    let [high, low] = operand.to_be_bytes();
    [opcode, high, low]
}

fn call_with(function: i16, probe: u16) -> Vec<u8> {
    [with_operand(PUSH_SHORT, function.cast_unsigned()), with_operand(INVOKE_STATIC, probe)]
        .concat()
}

/// Passes the value on top of the stack to one of a pair of probes.
fn sample(kind: &Opcodes, function: i16, probes: [u16; 2]) -> Option<Vec<u8>> {
    let (conversion, which) = kind.sampling?;
    Some([vec![conversion], call_with(function, probes[which])].concat())
}

/// The code added to one method.
#[derive(Default)]
struct Additions {
    prologue: Vec<u8>,
    /// Where the prologue's jump lands.
    landing: Option<u16>,
    edits: Vec<Edit>,
    epilogue: Vec<u8>,
    /// The old offset from which `leave` must run whatever is thrown.
    guarded_from: Option<usize>,
}

impl Probes {
    pub fn declare(class: &mut ClassFile) -> Self {
        let (probe, random) =
            (class.add_class("fairmark/Probe"), class.add_class("java/util/Random"));
        class.redirect("java/lang/System", "exit", probe);
        class.redirect("java/lang/Math", "random", probe);
        let mut pair = |name| {
            ["(DI)V", "(Ljava/lang/Number;I)V"]
                .map(|descriptor| class.add_method(probe, name, descriptor))
        };
        Self {
            argument: pair("argument"),
            result: pair("result"),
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
        placement: Placement,
    ) -> Option<()> {
        let method = &class.methods[position];
        let Some(slot) = class.find(&method.attributes, "Code") else { return Some(()) };
        let code = class.code(method)?;
        let instructions = code.instructions()?;
        let edits = instructions.iter().map(|instruction| self.edit(class, instruction)).collect();
        let mut additions = Additions { edits, ..Additions::default() };
        if let Some(function) = placement.function {
            if class.text(method.name) == "<init>" {
                self.follow_constructor(class, &instructions, function, &mut additions)?;
            } else {
                let first_slot = u8::from(method.access & STATIC == 0);
                self.follow_method(
                    &class.text(method.descriptor),
                    first_slot,
                    placement.samples,
                    function,
                    &instructions,
                    &mut additions,
                );
            }
            let exits = instructions
                .iter()
                .zip(&mut additions.edits)
                .filter(|(last, _)| RETURNS.contains(&last.opcode));
            exits.for_each(|(_, edit)| edit.before.extend(call_with(function, self.leave)));
            additions.epilogue = [call_with(function, self.leave), vec![THROW]].concat();
        }

        let (mut probed, moves) =
            code.edited(&additions.prologue, &additions.edits, &additions.epilogue)?;
        probed.max_stack = probed.max_stack.checked_add(EXTRA_STACK)?;
        let end = moves.of(code.length())?;
        if let Some(start) = additions.guarded_from {
            probed.handlers.push([moves.of(start)?, end, end, 0]);
        }
        let last_frame = additions.guarded_from.map(|_| Frame::catching(end, self.throwable));
        probed.attributes =
            self.tables(class, &code, &moves, additions.landing.map(Frame::same), last_frame)?;
        class.methods[position].attributes[slot].bytes = probed.write();
        Some(())
    }

    /// Counts loops, catches exits and seeds random numbers.
    fn edit(&self, class: &ClassFile, instruction: &Instruction) -> Edit {
        let callee = instruction.callee().and_then(|index| class.reference(index));
        let (before, instead) =
            match callee.as_ref().map(|callee| callee.each_ref().map(AsRef::as_ref)) {
                Some(["java/lang/Runtime", "exit" | "halt", _]) => {
                    (None, Some(with_operand(INVOKE_STATIC, self.exit)))
                }
                Some(["java/util/Random", "<init>", "()V"]) => {
                    (Some(self.seed), Some(with_operand(INVOKE_SPECIAL, self.seeded_random)))
                }
                _ => (instruction.jumps_back().then_some(self.step), None),
            };
        let before =
            before.map(|probe| with_operand(INVOKE_STATIC, probe).to_vec()).unwrap_or_default();
        Edit { before, instead, after: Vec::new() }
    }

    fn follow_method(
        &self,
        descriptor: &str,
        first_slot: u8,
        samples: bool,
        function: i16,
        instructions: &[Instruction],
        additions: &mut Additions,
    ) {
        let (parameters, returns) = split_descriptor(descriptor);
        let returns = opcodes(returns);
        let mut prologue = call_with(function, self.enter);
        prologue.extend(with_operand(IF_ZERO, 5));
        prologue.extend([returns.zero, returns.give_back]);
        additions.landing = Some(prologue.len() as u16);
        // The method's own first instruction may have a frame too, and two cannot share a place.
        prologue.push(NOTHING);

        if let Some(report) = sample(&returns, function, self.result).filter(|_| samples) {
            let mut slot = first_slot;
            for kind in parameters.into_iter().map(opcodes) {
                if let Some(report) = sample(&kind, function, self.argument) {
                    prologue.extend([kind.load, slot].into_iter().chain(report));
                }
                slot = slot.saturating_add(1 + u8::from(kind.is_wide));
            }
            let copy = if returns.is_wide { DUPLICATE_WIDE } else { DUPLICATE };
            let exits = instructions
                .iter()
                .zip(&mut additions.edits)
                .filter(|(last, _)| RETURNS.contains(&last.opcode));
            exits.for_each(|(_, edit)| edit.before = [&[copy][..], &report].concat());
        }
        (additions.prologue, additions.guarded_from) = (prologue, Some(0));
    }

    /// Nothing may be caught before a constructor has called its parent's, so it is followed from
    /// there.
    fn follow_constructor(
        &self,
        class: &ClassFile,
        instructions: &[Instruction],
        function: i16,
        additions: &mut Additions,
    ) -> Option<()> {
        let mut unfinished = 0;
        let parent_call = instructions.iter().position(|instruction| {
            let callee = instruction.callee().and_then(|index| class.reference(index));
            unfinished += i32::from(instruction.opcode == NEW)
                - i32::from(callee.is_some_and(|[_, name, _]| name == "<init>"));
            unfinished < 0
        })?;
        additions.edits[parent_call].after = call_with(function, self.enter_constructor);
        additions.guarded_from = Some(instructions.get(parent_call + 1)?.offset);
        Some(())
    }

    fn tables(
        &self,
        class: &ClassFile,
        old: &Code,
        moves: &Moves,
        first: Option<Frame>,
        last: Option<Frame>,
    ) -> Option<Vec<Attribute>> {
        let (mut tables, mut all_frames) = (Vec::new(), Vec::from_iter(first));
        for Attribute { name, bytes } in &old.attributes {
            match class.text(*name).as_ref() {
                "StackMapTable" => all_frames.extend(frames::read_moved(bytes, moves)?),
                "LineNumberTable" => {
                    tables.push(Attribute { name: *name, bytes: frames::move_lines(bytes, moves)? })
                }
                "LocalVariableTable" => tables
                    .push(Attribute { name: *name, bytes: frames::move_variables(bytes, moves)? }),
                _ => {}
            }
        }
        all_frames.extend(last);
        tables.push(Attribute { name: self.frame_table, bytes: frames::write(&all_frames)? });
        Some(tables)
    }
}
