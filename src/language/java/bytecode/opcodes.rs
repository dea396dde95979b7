//! The JVM's instructions that are read or written, by the names in chapter 6 of its specification.

use super::reader::ByteReader;

pub const NOP: u8 = 0;
pub const ACONST_NULL: u8 = 1;
pub const ICONST_0: u8 = 3;
pub const LCONST_0: u8 = 9;
pub const FCONST_0: u8 = 11;
pub const DCONST_0: u8 = 14;
const BIPUSH: u8 = 16;
pub const SIPUSH: u8 = 17;
const LDC: u8 = 18;
const LDC_W: u8 = 19;
const LDC2_W: u8 = 20;
const ILOAD: u8 = 21;
const ALOAD: u8 = 25;
const ISTORE: u8 = 54;
const ASTORE: u8 = 58;
pub const POP: u8 = 87;
pub const POP2: u8 = 88;
pub const DUP: u8 = 89;
pub const DUP2: u8 = 92;
const IINC: u8 = 132;
pub const IFEQ: u8 = 153;
pub const JSR: u8 = 168;
const RET: u8 = 169;
pub const TABLESWITCH: u8 = 170;
pub const LOOKUPSWITCH: u8 = 171;
pub const IRETURN: u8 = 172;
pub const LRETURN: u8 = 173;
pub const FRETURN: u8 = 174;
pub const DRETURN: u8 = 175;
pub const ARETURN: u8 = 176;
pub const RETURN: u8 = 177;
const GETSTATIC: u8 = 178;
pub const INVOKEVIRTUAL: u8 = 182;
pub const INVOKESTATIC: u8 = 184;
pub const INVOKEINTERFACE: u8 = 185;
const INVOKEDYNAMIC: u8 = 186;
pub const NEW: u8 = 187;
const NEWARRAY: u8 = 188;
const ANEWARRAY: u8 = 189;
pub const ATHROW: u8 = 191;
const CHECKCAST: u8 = 192;
const INSTANCEOF: u8 = 193;
const WIDE: u8 = 196;
const MULTIANEWARRAY: u8 = 197;
pub const IFNULL: u8 = 198;
pub const IFNONNULL: u8 = 199;
pub const GOTO_W: u8 = 200;
pub const JSR_W: u8 = 201;

/// `operands` starts after a switch's padding.
pub fn operand_length(opcode: u8, mut operands: ByteReader) -> Option<usize> {
    Some(match opcode {
        BIPUSH | LDC | ILOAD..=ALOAD | ISTORE..=ASTORE | RET | NEWARRAY => 1,
        SIPUSH | LDC_W | LDC2_W | IINC | IFEQ..=JSR | GETSTATIC..=INVOKESTATIC => 2,
        NEW | ANEWARRAY | CHECKCAST | INSTANCEOF | IFNULL | IFNONNULL => 2,
        MULTIANEWARRAY => 3,
        INVOKEINTERFACE | INVOKEDYNAMIC | GOTO_W | JSR_W => 4,
        WIDE if operands.u8()? == IINC => 5,
        WIDE => 3,
        TABLESWITCH => {
            let _default = operands.i32()?;
            let low = i64::from(operands.i32()?);
            let high = i64::from(operands.i32()?);
            12 + 4 * usize::try_from(high - low + 1).ok()?
        }
        LOOKUPSWITCH => {
            let _default = operands.i32()?;
            8 + 8 * usize::try_from(operands.i32()?).ok()?
        }
        _ if opcode <= JSR_W => 0,
        _ => return None,
    })
}

pub fn is_switch(opcode: u8) -> bool {
    matches!(opcode, TABLESWITCH | LOOKUPSWITCH)
}

pub fn is_return(opcode: u8) -> bool {
    matches!(opcode, IRETURN..=RETURN)
}
