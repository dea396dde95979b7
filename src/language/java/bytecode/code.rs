//! A method's instructions, and the insertion of more among them.

use super::opcodes::{
    GOTO_W, IFEQ, IFNONNULL, IFNULL, INVOKEINTERFACE, INVOKEVIRTUAL, JSR, JSR_W, LOOKUPSWITCH, NEW,
    TABLESWITCH, is_switch, operand_length,
};
use super::reader::{Attribute, ByteReader, put, put_attributes, put_block};

/// A method's `Code` attribute.
pub struct MethodCode {
    pub max_stack: u16,
    max_locals: u16,
    bytes: Vec<u8>,
    pub handlers: Vec<ExceptionHandler>,
    pub attributes: Vec<Attribute>,
}

/// Sends what is thrown between two offsets to a third.
pub struct ExceptionHandler {
    pub start: u16,
    pub end: u16,
    pub target: u16,
    /// A constant, or 0 to catch anything.
    pub class: u16,
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub offset: usize,
    pub opcode: u8,
    /// Without a switch's padding.
    operands: &'a [u8],
}

/// Where in an instruction's operands the distance of a jump lies.
#[derive(Clone, Copy)]
struct JumpOperand {
    at: usize,
    width: usize,
}

/// What becomes of one instruction. Jumps to it land on `before`.
#[derive(Default)]
pub struct InstructionEdit {
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

/// The new offset of each old instruction, and of the old end.
pub struct MovedOffsets(Vec<Option<u16>>);

impl MovedOffsets {
    pub fn of(&self, offset: impl TryInto<usize>) -> Option<u16> {
        *self.0.get(offset.try_into().ok()?)?
    }
}

pub fn with_operand(opcode: u8, operand: u16) -> [u8; 3] {
    let [high, low] = operand.to_be_bytes();
    [opcode, high, low]
}

/// A switch's operands start at a multiple of four.
fn padding(opcode: u8, offset: usize) -> usize {
    if is_switch(opcode) { 3 - offset % 4 } else { 0 }
}

impl Instruction<'_> {
    /// The constant that names the method which it calls.
    pub fn callee(&self) -> Option<u16> {
        match self.opcode {
            INVOKEVIRTUAL..=INVOKEINTERFACE => ByteReader(self.operands).u16(),
            _ => None,
        }
    }

    /// The constant that names the class which it makes an object of.
    pub fn created(&self) -> Option<u16> {
        ByteReader(self.operands).u16().filter(|_| self.opcode == NEW)
    }

    fn jumps(&self) -> Vec<JumpOperand> {
        let case_length = match self.opcode {
            IFEQ..=JSR | IFNULL | IFNONNULL => return vec![JumpOperand { at: 0, width: 2 }],
            GOTO_W | JSR_W => return vec![JumpOperand { at: 0, width: 4 }],
            TABLESWITCH => 4,
            LOOKUPSWITCH => 8,
            _ => return Vec::new(),
        };
        // In both kinds of switch the default comes first, and the first case's jump is at 12.
        let mut jumps = vec![JumpOperand { at: 0, width: 4 }];
        for at in (12..self.operands.len()).step_by(case_length) {
            jumps.push(JumpOperand { at, width: 4 });
        }
        jumps
    }

    fn distance(&self, jump: JumpOperand) -> Option<i32> {
        let mut reader = ByteReader(self.operands.get(jump.at..)?);
        if jump.width == 2 { Some(reader.u16()?.cast_signed().into()) } else { reader.i32() }
    }

    /// Every loop has such an instruction.
    pub fn jumps_back(&self) -> bool {
        self.jumps().into_iter().filter_map(|jump| self.distance(jump)).any(|bytes| bytes <= 0)
    }

    fn write(&self, out: &mut Vec<u8>, moves: &MovedOffsets) -> Option<()> {
        let here = out.len();
        out.push(self.opcode);
        out.resize(out.len() + padding(self.opcode, here), 0);
        let operands_at = out.len();
        out.extend(self.operands);
        for jump in self.jumps() {
            let target = moves.of(self.offset as i64 + i64::from(self.distance(jump)?))?;
            let distance = i32::from(target) - here as i32;
            if jump.width == 2 && i16::try_from(distance).is_err() {
                return None;
            }
            let start = operands_at + jump.at;
            let field = out.get_mut(start..start + jump.width)?;
            field.copy_from_slice(&distance.to_be_bytes()[4 - jump.width..]);
        }
        Some(())
    }
}

impl MethodCode {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut reader = ByteReader(bytes);
        Some(Self {
            max_stack: reader.u16()?,
            max_locals: reader.u16()?,
            bytes: reader.block()?.to_vec(),
            handlers: reader.table(read_handler)?,
            attributes: reader.attributes()?,
        })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut out = Vec::new();
        put(&mut out, &[self.max_stack, self.max_locals]);
        put_block(&mut out, &self.bytes);
        put(&mut out, &[self.handlers.len() as u16]);
        for handler in &self.handlers {
            put(&mut out, &[handler.start, handler.end, handler.target, handler.class]);
        }
        put_attributes(&mut out, &self.attributes);
        out
    }

    pub fn overwrite(&mut self, offset: usize, instruction: [u8; 3]) {
        if let Some(old) = self.bytes.get_mut(offset..offset + instruction.len()) {
            old.copy_from_slice(&instruction);
        }
    }

    pub fn length(&self) -> usize {
        self.bytes.len()
    }

    pub fn instructions(&self) -> Option<Vec<Instruction<'_>>> {
        let mut reader = ByteReader(&self.bytes);
        let mut found = Vec::new();
        while let Some(opcode) = reader.u8() {
            let offset = self.bytes.len() - reader.0.len() - 1;
            reader.take(padding(opcode, offset))?;
            let operands = reader.take(operand_length(opcode, ByteReader(reader.0))?)?;
            found.push(Instruction { offset, opcode, operands });
        }
        Some(found)
    }

    /// The code with one edit for each instruction. Attributes are left for the caller to move.
    /// `None` also where it would outgrow a method or a jump.
    pub fn edited(
        &self,
        prologue: &[u8],
        edits: &[InstructionEdit],
        epilogue: &[u8],
    ) -> Option<(Self, MovedOffsets)> {
        let instructions = self.instructions()?;
        // Every new offset must be known before a forward jump can be written.
        let mut moves = MovedOffsets(vec![None; self.bytes.len() + 1]);
        let mut next = prologue.len();
        for (instruction, edit) in instructions.iter().zip(edits) {
            moves.0[instruction.offset] = Some(next.try_into().ok()?);
            next += edit.before.len();
            next += padding(instruction.opcode, next);
            next += 1 + instruction.operands.len() + edit.after.len();
        }
        moves.0[self.bytes.len()] = Some(next.try_into().ok()?);

        let mut bytes = prologue.to_vec();
        for (instruction, edit) in instructions.iter().zip(edits) {
            bytes.extend(&edit.before);
            instruction.write(&mut bytes, &moves)?;
            bytes.extend(&edit.after);
        }
        bytes.extend(epilogue);
        if bytes.len() > usize::from(u16::MAX) {
            return None;
        }
        let mut handlers = Vec::new();
        for old in &self.handlers {
            handlers.push(ExceptionHandler {
                start: moves.of(old.start)?,
                end: moves.of(old.end)?,
                target: moves.of(old.target)?,
                class: old.class,
            });
        }
        Some((Self { bytes, handlers, attributes: Vec::new(), ..*self }, moves))
    }
}

fn read_handler(row: &mut ByteReader) -> Option<ExceptionHandler> {
    let [start, end, target, class] = row.numbers()?;
    Some(ExceptionHandler { start, end, target, class })
}
