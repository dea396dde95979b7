//! The big-endian numbers and tables that class files are made of.

/// The bytes that are still to be read.
pub struct ByteReader<'a>(pub &'a [u8]);

/// Named bytes, which belong to a class, a member or some code.
#[derive(Clone)]
pub struct Attribute {
    pub name: u16,
    pub bytes: Vec<u8>,
}

impl<'a> ByteReader<'a> {
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.take(2)?.try_into().ok().map(u16::from_be_bytes)
    }

    pub fn numbers<const N: usize>(&mut self) -> Option<[u16; N]> {
        let mut numbers = [0; N];
        for number in &mut numbers {
            *number = self.u16()?;
        }
        Some(numbers)
    }

    pub fn i32(&mut self) -> Option<i32> {
        self.take(4)?.try_into().ok().map(i32::from_be_bytes)
    }

    /// Bytes that follow their own length.
    pub fn block(&mut self) -> Option<&'a [u8]> {
        let length = self.i32()?;
        self.take(usize::try_from(length).ok()?)
    }

    /// Items that follow their own count.
    pub fn table<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.u16()?).map(|_| item(self)).collect()
    }

    pub fn attributes(&mut self) -> Option<Vec<Attribute>> {
        self.table(|reader| {
            Some(Attribute { name: reader.u16()?, bytes: reader.block()?.to_vec() })
        })
    }
}

pub fn put(out: &mut Vec<u8>, numbers: &[u16]) {
    for number in numbers {
        out.extend(number.to_be_bytes());
    }
}

pub fn put_block(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend((bytes.len() as u32).to_be_bytes());
    out.extend(bytes);
}

pub fn put_attributes(out: &mut Vec<u8>, attributes: &[Attribute]) {
    put(out, &[attributes.len() as u16]);
    for attribute in attributes {
        put(out, &[attribute.name]);
        put_block(out, &attribute.bytes);
    }
}
