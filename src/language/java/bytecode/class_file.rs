//! A class's constants, fields and methods.

use super::code::{Instruction, MethodCode};
use super::reader::{Attribute, ByteReader, put, put_attributes};
use std::borrow::Cow;

// Access flags.
const STATIC: u16 = 0x0008;
const FINAL: u16 = 0x0010;
const INTERFACE: u16 = 0x0200;
const SYNTHETIC: u16 = 0x1000;
const ENUM: u16 = 0x4000;

// The tags of constants.
const UTF8: u8 = 1;
const INTEGER: u8 = 3;
const FLOAT: u8 = 4;
const LONG: u8 = 5;
const DOUBLE: u8 = 6;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const FIELD: u8 = 9;
const METHOD: u8 = 10;
const INTERFACE_METHOD: u8 = 11;
const NAME_AND_TYPE: u8 = 12;
const METHOD_HANDLE: u8 = 15;
const METHOD_TYPE: u8 = 16;
const DYNAMIC: u8 = 17;
const INVOKE_DYNAMIC: u8 = 18;
const MODULE: u8 = 19;
const PACKAGE: u8 = 20;

pub struct ClassFile {
    magic_and_version: Vec<u8>,
    /// Each with its tag. Place 0, and the place after a long or a double, is empty.
    constants: Vec<Vec<u8>>,
    access: u16,
    this: u16,
    parent: u16,
    interfaces: Vec<u16>,
    fields: Vec<ClassMember>,
    pub methods: Vec<ClassMember>,
    attributes: Vec<Attribute>,
}

/// A field or a method. Its name and descriptor are constants.
pub struct ClassMember {
    access: u16,
    pub name: u16,
    pub descriptor: u16,
    pub(super) attributes: Vec<Attribute>,
}

/// A field or method that the class uses, in itself or in another.
#[derive(PartialEq)]
pub(super) struct MemberReference<'a> {
    pub class: Cow<'a, str>,
    pub name: Cow<'a, str>,
    pub descriptor: Cow<'a, str>,
}

/// Some members of a class, whose name has `/` between its parts.
pub struct MemberPattern<'a> {
    class: &'a str,
    name: Option<&'a str>,
}

impl ClassMember {
    pub fn is_static(&self) -> bool {
        self.access & STATIC != 0
    }

    /// Whether the compiler made it up, as it does for a lambda.
    pub fn is_synthetic(&self) -> bool {
        self.access & SYNTHETIC != 0
    }
}

impl<'a> MemberPattern<'a> {
    pub const fn named(class: &'a str, name: &'a str) -> Self {
        Self { class, name: Some(name) }
    }

    pub const fn any_of(class: &'a str) -> Self {
        Self { class, name: None }
    }

    pub(super) fn matches(&self, member: &MemberReference) -> bool {
        member.class == self.class && self.name.is_none_or(|name| member.name == name)
    }
}

/// With its tag.
fn read_constant<'a>(reader: &mut ByteReader<'a>) -> Option<&'a [u8]> {
    let length = match *reader.0.first()? {
        UTF8 => 3 + usize::from(ByteReader(reader.0.get(1..)?).u16()?),
        CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => 3,
        METHOD_HANDLE => 4,
        INTEGER | FLOAT | FIELD..=NAME_AND_TYPE | DYNAMIC | INVOKE_DYNAMIC => 5,
        LONG | DOUBLE => 9,
        _ => return None,
    };
    reader.take(length)
}

fn write_constant(tag: u8, links: &[u16], text: &str) -> Vec<u8> {
    let mut constant = vec![tag];
    put(&mut constant, links);
    constant.extend(text.as_bytes());
    constant
}

fn read_member(reader: &mut ByteReader) -> Option<ClassMember> {
    Some(ClassMember {
        access: reader.u16()?,
        name: reader.u16()?,
        descriptor: reader.u16()?,
        attributes: reader.attributes()?,
    })
}

impl ClassFile {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut reader = ByteReader(bytes);
        let magic_and_version = reader.take(8)?.to_vec();
        let count = usize::from(reader.u16()?);
        let mut constants = vec![Vec::new()];
        while constants.len() < count {
            let constant = read_constant(&mut reader)?;
            constants.push(constant.to_vec());
            if matches!(constant, [LONG | DOUBLE, ..]) {
                constants.push(Vec::new());
            }
        }
        Some(Self {
            magic_and_version,
            constants,
            access: reader.u16()?,
            this: reader.u16()?,
            parent: reader.u16()?,
            interfaces: reader.table(ByteReader::u16)?,
            fields: reader.table(read_member)?,
            methods: reader.table(read_member)?,
            attributes: reader.attributes()?,
        })
    }

    /// `None` if it has too many constants.
    pub fn write(&self) -> Option<Vec<u8>> {
        let mut out = self.magic_and_version.clone();
        put(&mut out, &[self.constants.len().try_into().ok()?]);
        out.extend(self.constants.iter().flatten());
        put(&mut out, &[self.access, self.this, self.parent, self.interfaces.len() as u16]);
        put(&mut out, &self.interfaces);
        for members in [&self.fields, &self.methods] {
            put(&mut out, &[members.len() as u16]);
            for member in members {
                put(&mut out, &[member.access, member.name, member.descriptor]);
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
        let mut reader = ByteReader(self.constant(index).get(1..).unwrap_or_default());
        [reader.u16().unwrap_or(0), reader.u16().unwrap_or(0)]
    }

    /// With `/` between its parts.
    pub fn name(&self) -> Cow<'_, str> {
        self.class_name(self.this)
    }

    pub fn parent_name(&self) -> Cow<'_, str> {
        self.class_name(self.parent)
    }

    pub(super) fn set_parent(&mut self, class: u16) {
        self.parent = class;
    }

    pub(super) fn class_name(&self, class: u16) -> Cow<'_, str> {
        self.text(self.links(class)[0])
    }

    /// Every class that its code can make the JVM load.
    pub fn named_classes(&self) -> Vec<String> {
        let places = 0..self.constants.len() as u16;
        let classes = places.filter(|index| matches!(self.constant(*index), [CLASS, ..]));
        classes.map(|class| self.class_name(class).into_owned()).collect()
    }

    fn reference(&self, index: u16) -> Option<MemberReference<'_>> {
        if !matches!(self.constant(index), [FIELD | METHOD | INTERFACE_METHOD, ..]) {
            return None;
        }
        let [class, name_and_type] = self.links(index);
        let [name, descriptor] = self.links(name_and_type);
        Some(MemberReference {
            class: self.class_name(class),
            name: self.text(name),
            descriptor: self.text(descriptor),
        })
    }

    /// The method that an instruction calls, if it calls one.
    pub(super) fn callee(&self, instruction: &Instruction) -> Option<MemberReference<'_>> {
        self.reference(instruction.callee()?)
    }

    pub fn uses_any(&self, patterns: &[MemberPattern]) -> bool {
        let mut used = (0..self.constants.len() as u16).filter_map(|index| self.reference(index));
        used.any(|member| patterns.iter().any(|pattern| pattern.matches(&member)))
    }

    fn add(&mut self, tag: u8, links: &[u16], text: &str) -> u16 {
        // A pool that has outgrown its numbers is caught by `write`.
        self.constants.push(write_constant(tag, links, text));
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

    /// Sends every use of a static method or constructor to the one of the same name in another
    /// class, and says whether there was any.
    pub(super) fn redirect(&mut self, from: &str, method: &str, to: &str) -> bool {
        let pattern = MemberPattern::named(from, method);
        let mut is_used = false;
        for index in 0..self.constants.len() as u16 {
            if self.reference(index).is_some_and(|member| pattern.matches(&member)) {
                let links = [self.add_class(to), self.links(index)[1]];
                self.constants[usize::from(index)] = write_constant(METHOD, &links, "");
                is_used = true;
            }
        }
        is_used
    }

    /// In descriptors too.
    pub(super) fn rename_class(&mut self, from: &str, to: &str) {
        for constant in &mut self.constants {
            if let [UTF8, _, _, text @ ..] = constant.as_slice()
                && let Ok(text) = str::from_utf8(text)
                && text.contains(from)
            {
                let text = text.replace(from, to);
                *constant = write_constant(UTF8, &[text.len() as u16], &text);
            }
        }
    }

    /// The position of the attribute with this name.
    pub(super) fn find(&self, attributes: &[Attribute], name: &str) -> Option<usize> {
        attributes.iter().position(|attribute| self.text(attribute.name) == name)
    }

    pub(super) fn code(&self, method: &ClassMember) -> Option<MethodCode> {
        MethodCode::read(&method.attributes[self.find(&method.attributes, "Code")?].bytes)
    }

    pub fn first_line(&self, method: &ClassMember) -> Option<u32> {
        let code = self.code(method)?;
        let table = &code.attributes[self.find(&code.attributes, "LineNumberTable")?];
        let rows = ByteReader(&table.bytes).table(ByteReader::numbers)?;
        rows.into_iter().map(|[_start, line]| u32::from(line)).min()
    }

    /// Whether it is static, and not a constant that the compiler has worked out.
    fn is_variable(&self, field: &ClassMember) -> bool {
        field.is_static() && self.find(&field.attributes, "ConstantValue").is_none()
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
                // Only a real initialiser may set a final field.
                self.fields[field].access &= !FINAL;
            }
        }
    }
}
