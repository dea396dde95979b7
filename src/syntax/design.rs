//! What a class's declaration says of its design: its fields, and what it inherits from.

#[derive(Debug, Default)]
pub struct ClassDesign {
    pub form: ClassForm,
    /// Other files cannot name it, as with a private nested class.
    pub is_private: bool,
    /// Neither constants nor methods are among them.
    pub fields: Vec<DeclaredField>,
    /// The path of each class, interface or trait that it inherits from, without type arguments.
    pub bases: Vec<Vec<String>>,
    /// The methods that it declares with no body, where those have no scopes.
    pub promised: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ClassForm {
    /// More members for a class that is declared elsewhere, as in an `impl`.
    #[default]
    Extension,
    Concrete,
    /// It is there to be inherited from, as an interface is.
    Abstract,
    /// Any class that has its methods implements it, without saying so.
    Structural,
    /// A record or an enumeration, whose parts are meant to be seen.
    Record,
}

#[derive(Debug, Clone)]
pub struct DeclaredField {
    pub name: String,
    pub access: FieldAccess,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldAccess {
    Private,
    Protected,
    /// Code outside the class and its subclasses can use it.
    Open,
    /// Open, in a language where a property could stand in its place.
    Unguarded,
    /// No field, but a property that an assignment goes through.
    Property,
}

impl DeclaredField {
    /// Whether a name is in capitals, as a constant's is.
    pub fn is_named_as_constant(name: &str) -> bool {
        name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
    }
}
