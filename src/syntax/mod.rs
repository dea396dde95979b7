//! What syntax trees say, in terms that all languages share: who defines, uses, imports and loops
//! over what, where the comments are, and what small mistakes could be made.
//!
//! Nothing here knows a particular grammar. Each language's folder fills in a [`Syntax`].

mod budget;
mod design;
mod facts;
mod grammar;
mod index;
mod infix_kinds;
mod landmarks;
pub mod lexemes;
mod lexing;
mod member_slips;
pub mod mutation;
mod names;
mod parsing;
mod passages;
mod phrases;
mod program;
mod reader;
pub mod remedies;
mod tables;
mod tokens;
mod tree;

pub use budget::{ParseBudget, ParseLimit};
pub use design::{ClassForm, DeclaredField, FieldAccess};
pub use facts::{Facts, Import, NameUse, Scope, ScopeKind};
pub use grammar::Syntax;
pub use index::ScopeId;
pub use landmarks::{FlowRules, Landmark, LandmarkKind};
pub use lexing::read_lexemes;
pub use member_slips::{alike_fields, infix_member_slips, other_fields};
pub use names::{LibraryInterface, NameRules};
pub use passages::{Passage, PassageKind, PassageRules, passages_by_line};
pub use phrases::{Phrases, TypedName, WrittenName};
pub use program::{Leads, MOST_LOOKUPS, Meaning, Program, UnparsedFile};
pub use reader::{FactReader, split_path};
pub use tree::{children, descendants, is_deeper_than, line_of, text_of};
