//! Moves the tables that describe code by its offsets: stack frames, lines and variable names.

use super::code::MovedOffsets;
use super::reader::{ByteReader, put};

// The kinds of frame that spell out their distance from the one before. Those between `SAME` and
// `FULL` add variables, and those just below `SAME` drop some.
const ONE_ON_STACK: u8 = 247;
const SAME: u8 = 251;
const FULL: u8 = 255;

const UNINITIALISED_THIS: u8 = 6;
// The tags of the two types that have a number after them.
const OBJECT: u8 = 7;
const UNINITIALISED: u8 = 8;

/// The types of the variables and the stack at a place that is jumped to.
pub struct StackMapFrame {
    offset: u16,
    /// Never a short kind, which holds a distance that may no longer fit in it.
    kind: u8,
    types: Vec<u8>,
}

impl StackMapFrame {
    /// As at the frame before, or at the method's start.
    pub fn same(offset: u16) -> Self {
        Self { offset, kind: SAME, types: Vec::new() }
    }

    /// For a handler that uses no variable, and so fits every place that can throw.
    pub fn catching(offset: u16, class: u16) -> Self {
        Self::of_handler(offset, &[], class)
    }

    /// The same, in a constructor that has not yet called its parent's.
    pub fn catching_unbuilt(offset: u16, class: u16) -> Self {
        Self::of_handler(offset, &[UNINITIALISED_THIS], class)
    }

    fn of_handler(offset: u16, variables: &[u8], class: u16) -> Self {
        let mut types = Vec::new();
        put(&mut types, &[variables.len() as u16]);
        types.extend(variables);
        // One object is on the stack.
        put(&mut types, &[1]);
        types.push(OBJECT);
        put(&mut types, &[class]);
        Self { offset, kind: FULL, types }
    }
}

pub fn read_moved(table: &[u8], moves: &MovedOffsets) -> Option<Vec<StackMapFrame>> {
    // A distance counts from just after the frame before.
    let mut earliest = 0;
    ByteReader(table).table(|reader| {
        let (kind, distance) = match reader.u8()? {
            short @ 0..=63 => (SAME, u16::from(short)),
            short @ 64..=127 => (ONE_ON_STACK, u16::from(short - 64)),
            long @ ONE_ON_STACK..=FULL => (long, reader.u16()?),
            _ => return None,
        };
        let offset = earliest + usize::from(distance);
        earliest = offset + 1;
        let types = read_types(kind, reader, moves)?;
        Some(StackMapFrame { offset: moves.of(offset)?, kind, types })
    })
}

fn read_types(kind: u8, reader: &mut ByteReader, moves: &MovedOffsets) -> Option<Vec<u8>> {
    let mut types = Vec::new();
    match kind {
        FULL => {
            // The variables, and then the stack.
            for _ in 0..2 {
                let count = reader.u16()?;
                put(&mut types, &[count]);
                copy_types(count, reader, &mut types, moves)?;
            }
        }
        ONE_ON_STACK => copy_types(1, reader, &mut types, moves)?,
        _ => copy_types(kind.saturating_sub(SAME).into(), reader, &mut types, moves)?,
    }
    Some(types)
}

fn copy_types(
    count: u16,
    reader: &mut ByteReader,
    out: &mut Vec<u8>,
    moves: &MovedOffsets,
) -> Option<()> {
    for _ in 0..count {
        let tag = reader.u8()?;
        out.push(tag);
        match tag {
            OBJECT => put(out, &[reader.u16()?]),
            // It is known by the offset of the `new` that made it.
            UNINITIALISED => put(out, &[moves.of(reader.u16()?)?]),
            _ => {}
        }
    }
    Some(())
}

pub fn write(frames: &[StackMapFrame]) -> Option<Vec<u8>> {
    let mut out = Vec::new();
    put(&mut out, &[frames.len().try_into().ok()?]);
    let mut earliest = 0;
    for frame in frames {
        out.push(frame.kind);
        put(&mut out, &[frame.offset.checked_sub(earliest)?]);
        out.extend(&frame.types);
        earliest = frame.offset.checked_add(1)?;
    }
    Some(out)
}

pub fn move_lines(table: &[u8], moves: &MovedOffsets) -> Option<Vec<u8>> {
    let rows = ByteReader(table).table(ByteReader::numbers)?;
    let mut out = Vec::new();
    put(&mut out, &[rows.len() as u16]);
    for [start, line] in rows {
        // The prologue takes the method's first line.
        let start = if start == 0 { 0 } else { moves.of(start)? };
        put(&mut out, &[start, line]);
    }
    Some(out)
}

/// These let a NullPointerException name the variable.
pub fn move_variables(table: &[u8], moves: &MovedOffsets) -> Option<Vec<u8>> {
    let rows = ByteReader(table).table(ByteReader::numbers)?;
    let mut out = Vec::new();
    put(&mut out, &[rows.len() as u16]);
    for [start, length, name, descriptor, slot] in rows {
        let end = moves.of(start.checked_add(length)?)?;
        let start = moves.of(start)?;
        put(&mut out, &[start, end - start, name, descriptor, slot]);
    }
    Some(out)
}
