//! A method's instructions, and the insertion of more among them.

use super::reader::{Attribute, Reader, put, put_attributes, put_block};

pub const POP: u8 = 87;
pub const POP2: u8 = 88;
pub const INVOKE_VIRTUAL: u8 = 182;
pub const INVOKE_SPECIAL: u8 = 183;
pub const INVOKE_STATIC: u8 = 184;
const INVOKE_INTERFACE: u8 = 185;
const TABLE_SWITCH: u8 = 170;
const LOOKUP_SWITCH: u8 = 171;
const WIDE: u8 = 196;
const INCREMENT: u8 = 132;

pub struct Code {
    pub max_stack: u16,
    max_locals: u16,
    bytes: Vec<u8>,
    /// Start, end, handler and caught class.
    pub handlers: Vec<[u16; 4]>,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub offset: usize,
    pub opcode: u8,
    /// Without a switch's padding.
    operands: &'a [u8],
}

/// What becomes of one instruction. Jumps to it land on `before`.
#[derive(Default)]
pub struct Edit {
    pub before: Vec<u8>,
    pub instead: Option<[u8; 3]>,
    pub after: Vec<u8>,
}

/// The new offset of each old instruction, and of the old end.
pub struct Moves(Vec<Option<u16>>);

impl Moves {
    pub fn of(&self, offset: impl TryInto<usize>) -> Option<u16> {
        *self.0.get(offset.try_into().ok()?)?
    }
}

fn padding(offset: usize) -> usize {
    3 - offset % 4
}

fn operand_length(opcode: u8, mut operands: Reader) -> Option<usize> {
    Some(match opcode {
        16 | 18 | 21..=25 | 54..=58 | 169 | 188 => 1,
        17 | 19 | 20 | INCREMENT | 153..=168 | 178..=184 | 187 | 189 | 192 | 193 | 198 | 199 => 2,
        197 => 3,
        185 | 186 | 200 | 201 => 4,
        WIDE => {
            if operands.u8()? == INCREMENT {
                5
            } else {
                3
            }
        }
        TABLE_SWITCH => {
            let [_, low, high] = [operands.i32()?, operands.i32()?, operands.i32()?].map(i64::from);
            12 + 4 * usize::try_from(high - low + 1).ok()?
        }
        LOOKUP_SWITCH => 8 + 8 * usize::try_from(operands.i32().and(operands.i32())?).ok()?,
        0..=201 => 0,
        _ => return None,
    })
}

impl Instruction<'_> {
    pub fn callee(&self) -> Option<u16> {
        Reader(self.operands)
            .u16()
            .filter(|_| (INVOKE_VIRTUAL..=INVOKE_INTERFACE).contains(&self.opcode))
    }

    fn is_switch(&self) -> bool {
        matches!(self.opcode, TABLE_SWITCH | LOOKUP_SWITCH)
    }

    /// Where in the operands each jump distance lies, and its width.
    fn jumps(&self) -> Vec<(usize, usize)> {
        let cases = |step| {
            [0].into_iter()
                .chain((12..self.operands.len()).step_by(step))
                .map(|at| (at, 4))
                .collect()
        };
        match self.opcode {
            153..=168 | 198 | 199 => vec![(0, 2)],
            200 | 201 => vec![(0, 4)],
            TABLE_SWITCH => cases(4),
            LOOKUP_SWITCH => cases(8),
            _ => Vec::new(),
        }
    }

    fn distance(&self, (at, width): (usize, usize)) -> Option<i32> {
        let mut reader = Reader(self.operands.get(at..)?);
        if width == 2 {
            reader.u16().map(|distance| distance.cast_signed().into())
        } else {
            reader.i32()
        }
    }

    /// Every loop has such an instruction.
    pub fn jumps_back(&self) -> bool {
        self.jumps()
            .into_iter()
            .any(|jump| self.distance(jump).is_some_and(|distance| distance <= 0))
    }

    fn write(&self, out: &mut Vec<u8>, moves: &Moves) -> Option<()> {
        let here = out.len();
        out.push(self.opcode);
        out.resize(out.len() + if self.is_switch() { padding(here) } else { 0 }, 0);
        let start = out.len();
        out.extend(self.operands);
        for (at, width) in self.jumps() {
            let target = moves.of(self.offset as i64 + i64::from(self.distance((at, width))?))?;
            let distance = i32::from(target) - here as i32;
            if width == 2 {
                i16::try_from(distance).ok()?;
            }
            out.get_mut(start + at..start + at + width)?
                .copy_from_slice(&distance.to_be_bytes()[4 - width..]);
        }
        Some(())
    }
}

impl Code {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        Some(Self {
            max_stack: reader.u16()?,
            max_locals: reader.u16()?,
            bytes: reader.block()?.to_vec(),
            handlers: reader.table(|row| Some([row.u16()?, row.u16()?, row.u16()?, row.u16()?]))?,
            attributes: reader.attributes()?,
        })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut out = [self.max_stack.to_be_bytes(), self.max_locals.to_be_bytes()].concat();
        put_block(&mut out, &self.bytes);
        put(&mut out, self.handlers.len() as u16);
        self.handlers.iter().flatten().for_each(|number| put(&mut out, *number));
        put_attributes(&mut out, &self.attributes);
        out
    }

    pub fn length(&self) -> usize {
        self.bytes.len()
    }

    pub fn instructions(&self) -> Option<Vec<Instruction<'_>>> {
        let (mut reader, mut found) = (Reader(&self.bytes), Vec::new());
        while let Some(opcode) = reader.u8() {
            let offset = self.bytes.len() - reader.0.len() - 1;
            if matches!(opcode, TABLE_SWITCH | LOOKUP_SWITCH) {
                reader.take(padding(offset))?;
            }
            let operands = reader.take(operand_length(opcode, Reader(reader.0))?)?;
            found.push(Instruction { offset, opcode, operands });
        }
        Some(found)
    }

    /// The code with one edit for each instruction. Attributes are left for the caller to move.
    /// `None` also where it would outgrow a method or a jump.
    pub fn edited(
        &self,
        prologue: &[u8],
        edits: &[Edit],
        epilogue: &[u8],
    ) -> Option<(Self, Moves)> {
        let instructions = self.instructions()?;
        let (mut moves, mut next) = (Moves(vec![None; self.bytes.len() + 1]), prologue.len());
        for (instruction, edit) in instructions.iter().zip(edits) {
            moves.0[instruction.offset] = Some(next.try_into().ok()?);
            next += edit.before.len();
            next += if instruction.is_switch() { padding(next) } else { 0 };
            next += 1 + instruction.operands.len() + edit.after.len();
        }
        moves.0[self.bytes.len()] = Some(next.try_into().ok()?);

        let mut bytes = prologue.to_vec();
        for (instruction, edit) in instructions.iter().zip(edits) {
            bytes.extend(&edit.before);
            match edit.instead {
                Some(other) => bytes.extend(other),
                None => instruction.write(&mut bytes, &moves)?,
            }
            bytes.extend(&edit.after);
        }
        bytes.extend(epilogue);
        u16::try_from(bytes.len()).ok()?;
        let moved = |&[start, end, handler, class]: &[u16; 4]| {
            Some([moves.of(start)?, moves.of(end)?, moves.of(handler)?, class])
        };
        let handlers = self.handlers.iter().map(moved).collect::<Option<_>>()?;
        Some((Self { bytes, handlers, attributes: Vec::new(), ..*self }, moves))
    }
}
