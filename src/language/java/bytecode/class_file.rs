//! A class's constants, fields and methods.

use super::code::{self, Code};
use super::reader::{Attribute, Reader, put, put_attributes};
use std::borrow::Cow;

pub const STATIC: u16 = 0x0008;
const FINAL: u16 = 0x0010;
const INTERFACE: u16 = 0x0200;
pub const SYNTHETIC: u16 = 0x1000;
const ENUM: u16 = 0x4000;

const UTF8: u8 = 1;
const CLASS: u8 = 7;
const FIELD: u8 = 9;
const METHOD: u8 = 10;
const INTERFACE_METHOD: u8 = 11;
const NAME_AND_TYPE: u8 = 12;

pub struct ClassFile {
    magic_and_version: Vec<u8>,
    /// Each with its tag. Place 0, and the place after a long or a double, is empty.
    constants: Vec<Vec<u8>>,
    access: u16,
    this: u16,
    parent: u16,
    interfaces: Vec<u16>,
    fields: Vec<Member>,
    pub methods: Vec<Member>,
    attributes: Vec<Attribute>,
}

pub struct Member {
    pub access: u16,
    pub name: u16,
    pub descriptor: u16,
    pub(super) attributes: Vec<Attribute>,
}

/// A field's or method's class, name and descriptor.
pub type Reference<'a> = [Cow<'a, str>; 3];

fn read_constant<'a>(reader: &mut Reader<'a>) -> Option<&'a [u8]> {
    let length = match reader.0.first()? {
        &UTF8 => 3 + usize::from(Reader(reader.0.get(1..)?).u16()?),
        7 | 8 | 16 | 19 | 20 => 3,
        15 => 4,
        3 | 4 | 9..=12 | 17 | 18 => 5,
        5 | 6 => 9,
        _ => return None,
    };
    reader.take(length)
}

fn read_member(reader: &mut Reader) -> Option<Member> {
    Some(Member {
        access: reader.u16()?,
        name: reader.u16()?,
        descriptor: reader.u16()?,
        attributes: reader.attributes()?,
    })
}

impl ClassFile {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        let magic_and_version = reader.take(8)?.to_vec();
        let (count, mut constants) = (usize::from(reader.u16()?), vec![Vec::new()]);
        while constants.len() < count {
            let constant = read_constant(&mut reader)?;
            constants.push(constant.to_vec());
            constants.extend(matches!(constant, [5 | 6, ..]).then(Vec::new));
        }
        Some(Self {
            magic_and_version,
            constants,
            access: reader.u16()?,
            this: reader.u16()?,
            parent: reader.u16()?,
            interfaces: reader.table(Reader::u16)?,
            fields: reader.table(read_member)?,
            methods: reader.table(read_member)?,
            attributes: reader.attributes()?,
        })
    }

    pub fn write(&self) -> Option<Vec<u8>> {
        let mut out = self.magic_and_version.clone();
        put(&mut out, self.constants.len().try_into().ok()?);
        out.extend(self.constants.iter().flatten());
        let header = [self.access, self.this, self.parent, self.interfaces.len() as u16];
        header.iter().chain(&self.interfaces).for_each(|number| put(&mut out, *number));
        for members in [&self.fields, &self.methods] {
            put(&mut out, members.len() as u16);
            for member in members {
                [member.access, member.name, member.descriptor]
                    .into_iter()
                    .for_each(|number| put(&mut out, number));
                put_attributes(&mut out, &member.attributes);
            }
        }
        put_attributes(&mut out, &self.attributes);
        Some(out)
    }

    fn constant(&self, index: u16) -> &[u8] {
        self.constants.get(usize::from(index)).map_or(&[], Vec::as_slice)
    }

    pub fn text(&self, index: u16) -> Cow<'_, str> {
        String::from_utf8_lossy(self.constant(index).get(3..).unwrap_or_default())
    }

    /// The places that a constant points to.
    fn links(&self, index: u16) -> [u16; 2] {
        let mut reader = Reader(self.constant(index).get(1..).unwrap_or_default());
        [reader.u16().unwrap_or(0), reader.u16().unwrap_or(0)]
    }

    /// With `/` between its parts.
    pub fn name(&self) -> Cow<'_, str> {
        self.text(self.links(self.this)[0])
    }

    pub fn parent_name(&self) -> Cow<'_, str> {
        self.text(self.links(self.parent)[0])
    }

    pub(super) fn reference(&self, index: u16) -> Option<Reference<'_>> {
        matches!(self.constant(index), [FIELD | METHOD | INTERFACE_METHOD, ..]).then(|| {
            let [class, name_and_type] = self.links(index);
            let [name, descriptor] = self.links(name_and_type);
            [self.links(class)[0], name, descriptor].map(|index| self.text(index))
        })
    }

    fn references(&self) -> impl Iterator<Item = (u16, Reference<'_>)> {
        (0..self.constants.len() as u16).filter_map(|index| Some((index, self.reference(index)?)))
    }

    /// Whether it uses any of these members. An empty name stands for all of a class's.
    pub fn uses_any(&self, members: &[(&str, &str)]) -> bool {
        self.references().any(|(_, [class, name, _])| {
            members
                .iter()
                .any(|(listed, member)| class == *listed && (member.is_empty() || name == *member))
        })
    }

    fn add(&mut self, tag: u8, links: &[u16], text: &str) -> u16 {
        let mut constant = vec![tag];
        links.iter().for_each(|link| put(&mut constant, *link));
        constant.extend(text.as_bytes());
        // A pool that has outgrown its numbers is caught by `write`.
        self.constants.push(constant);
        (self.constants.len() - 1) as u16
    }

    pub(super) fn add_text(&mut self, text: &str) -> u16 {
        self.add(UTF8, &[text.len() as u16], text)
    }

    pub(super) fn add_class(&mut self, name: &str) -> u16 {
        let name = self.add_text(name);
        self.add(CLASS, &[name], "")
    }

    pub(super) fn add_method(&mut self, class: u16, name: &str, descriptor: &str) -> u16 {
        let parts = [self.add_text(name), self.add_text(descriptor)];
        let name_and_type = self.add(NAME_AND_TYPE, &parts, "");
        self.add(METHOD, &[class, name_and_type], "")
    }

    /// Sends every use of a static method to the one of the same name in another class.
    pub(super) fn redirect(&mut self, from: &str, method: &str, to: u16) {
        let uses =
            self.references().filter(|(_, [class, name, _])| class == from && name == method);
        for index in uses.map(|(index, _)| usize::from(index)).collect::<Vec<_>>() {
            self.constants[index].splice(1..3, to.to_be_bytes());
        }
    }

    pub(super) fn find(&self, attributes: &[Attribute], name: &str) -> Option<usize> {
        attributes.iter().position(|attribute| self.text(attribute.name) == name)
    }

    pub(super) fn code(&self, method: &Member) -> Option<Code> {
        Code::read(&method.attributes[self.find(&method.attributes, "Code")?].bytes)
    }

    pub fn first_line(&self, method: &Member) -> Option<u32> {
        let code = self.code(method)?;
        let table = &code.attributes[self.find(&code.attributes, "LineNumberTable")?];
        Reader(&table.bytes).table(|row| row.u16().and(row.u16()))?.into_iter().min().map(u32::from)
    }

    /// Whether a method calls itself, and each time drops the result at once.
    pub fn discards_own_result(&self, method: &Member) -> bool {
        let Some(code) = self.code(method) else { return false };
        let own = Some([self.name(), self.text(method.name), self.text(method.descriptor)]);
        let instructions = code.instructions().unwrap_or_default();
        let calls = instructions
            .windows(2)
            .filter(|pair| pair[0].callee().and_then(|index| self.reference(index)) == own);
        let drops: Vec<bool> =
            calls.map(|pair| matches!(pair[1].opcode, code::POP | code::POP2)).collect();
        !drops.is_empty() && drops.iter().all(|drops| *drops)
    }

    fn is_variable(&self, field: &Member) -> bool {
        field.access & STATIC != 0 && self.find(&field.attributes, "ConstantValue").is_none()
    }

    fn initialiser(&self) -> Option<usize> {
        self.methods.iter().position(|method| self.text(method.name) == "<clinit>")
    }

    pub fn has_static_state(&self) -> bool {
        self.initialiser().is_some() || self.fields.iter().any(|field| self.is_variable(field))
    }

    pub fn is_plain_class(&self) -> bool {
        self.access & (INTERFACE | ENUM) == 0
    }

    /// Makes the static initialiser an ordinary method, which the driver calls before each case.
    pub fn make_resettable(&mut self) {
        if let Some(initialiser) = self.initialiser() {
            self.methods[initialiser].name = self.add_text("fairmark$initialise");
        }
        for field in 0..self.fields.len() {
            if self.is_variable(&self.fields[field]) {
                self.fields[field].access &= !FINAL;
            }
        }
    }
}
