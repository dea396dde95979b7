//! A student may paste a provided class into a file of their own. The course's takes its place.

use super::syntax::SYNTAX;
use crate::language::source::Source;
use crate::syntax::{children, text_of};
use std::collections::BTreeSet;

/// The source with these top-level classes cut out, and each line where it was.
pub fn without_classes(source: &Source, names: &BTreeSet<String>) -> Option<Source> {
    let tree = SYNTAX.parse(&source.text)?;
    let (mut text, mut copied) = (String::new(), 0);
    for class in children(tree.root_node()) {
        let name = class.child_by_field_name("name").map(|name| text_of(name, &source.text));
        if name.is_some_and(|name| names.contains(name)) && !class.has_error() {
            text += source.text.get(copied..class.start_byte())?;
            text.extend(text_of(class, &source.text).matches('\n'));
            copied = class.end_byte();
        }
    }
    text += source.text.get(copied..)?;
    (copied > 0).then(|| Source { text, ..source.clone() })
}
