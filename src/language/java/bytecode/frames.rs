//! Moves the tables that describe code by its offsets: stack frames, lines and variable names.

use super::code::Moves;
use super::reader::{Reader, put};

const ONE_ON_STACK: u8 = 247;
const SAME: u8 = 251;
const FULL: u8 = 255;
const OBJECT: u8 = 7;
const UNINITIALISED: u8 = 8;

/// The types of the variables and the stack at a place that is jumped to.
pub struct Frame {
    offset: u16,
    /// Always a kind that spells out its distance from the frame before.
    kind: u8,
    types: Vec<u8>,
}

impl Frame {
    /// As at the frame before, or at the method's start.
    pub fn same(offset: u16) -> Self {
        Self { offset, kind: SAME, types: Vec::new() }
    }

    /// For a handler that uses no variable, and so fits every place that can throw.
    pub fn catching(offset: u16, class: u16) -> Self {
        let [high, low] = class.to_be_bytes();
        Self { offset, kind: FULL, types: vec![0, 0, 0, 1, OBJECT, high, low] }
    }
}

pub fn read_moved(table: &[u8], moves: &Moves) -> Option<Vec<Frame>> {
    let mut earliest = 0;
    Reader(table).table(|reader| {
        let (kind, distance) = match reader.u8()? {
            short @ 0..=63 => (SAME, u16::from(short)),
            short @ 64..=127 => (ONE_ON_STACK, u16::from(short - 64)),
            long @ ONE_ON_STACK..=FULL => (long, reader.u16()?),
            _ => return None,
        };
        let offset = earliest + usize::from(distance);
        earliest = offset + 1;
        let mut types = Vec::new();
        for _ in 0..if kind == FULL { 2 } else { 1 } {
            let count = match kind {
                FULL => reader.u16().inspect(|count| put(&mut types, *count))?,
                ONE_ON_STACK => 1,
                _ => kind.saturating_sub(SAME).into(),
            };
            (0..count).try_for_each(|_| copy_type(reader, &mut types, moves))?;
        }
        Some(Frame { offset: moves.of(offset)?, kind, types })
    })
}

fn copy_type(reader: &mut Reader, out: &mut Vec<u8>, moves: &Moves) -> Option<()> {
    let tag = reader.u8()?;
    out.push(tag);
    match tag {
        OBJECT => put(out, reader.u16()?),
        UNINITIALISED => put(out, moves.of(reader.u16()?)?),
        _ => {}
    }
    Some(())
}

pub fn write(frames: &[Frame]) -> Option<Vec<u8>> {
    let (mut out, mut earliest) = (Vec::new(), 0);
    put(&mut out, frames.len().try_into().ok()?);
    for frame in frames {
        out.push(frame.kind);
        put(&mut out, frame.offset.checked_sub(earliest)?);
        out.extend(&frame.types);
        earliest = frame.offset.checked_add(1)?;
    }
    Some(out)
}

/// The prologue takes the method's first line.
pub fn move_lines(table: &[u8], moves: &Moves) -> Option<Vec<u8>> {
    move_rows(table, |row| {
        let start = row.u16()?;
        Some(vec![if start == 0 { 0 } else { moves.of(start)? }, row.u16()?])
    })
}

/// These let a NullPointerException name the variable.
pub fn move_variables(table: &[u8], moves: &Moves) -> Option<Vec<u8>> {
    move_rows(table, |row| {
        let (start, length) = (row.u16()?, row.u16()?);
        let (start, end) = (moves.of(start)?, moves.of(start.checked_add(length)?)?);
        Some(vec![start, end - start, row.u16()?, row.u16()?, row.u16()?])
    })
}

fn move_rows(table: &[u8], row: impl FnMut(&mut Reader) -> Option<Vec<u16>>) -> Option<Vec<u8>> {
    let rows = Reader(table).table(row)?;
    Some(
        [rows.len() as u16]
            .into_iter()
            .chain(rows.into_iter().flatten())
            .flat_map(u16::to_be_bytes)
            .collect(),
    )
}
