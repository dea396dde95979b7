//! A method's types, as a class file spells them: `([CI)V` for `void f(char[], int)`.

pub struct MethodDescriptor {
    pub parameters: Vec<String>,
    pub returns: String,
}

impl MethodDescriptor {
    pub fn read(descriptor: &str) -> Self {
        let (mut rest, returns) =
            descriptor.trim_start_matches('(').split_once(')').unwrap_or_default();
        let mut parameters = Vec::new();
        while let Some((parameter, after)) = rest.split_at_checked(first_type_length(rest)) {
            parameters.push(parameter.to_owned());
            rest = after;
        }
        Self { parameters, returns: returns.to_owned() }
    }
}

/// A `[` for each dimension, and then one letter or `Lclass/Name;`. It is never 0.
fn first_type_length(types: &str) -> usize {
    let item = types.trim_start_matches('[');
    let item_length = match item.find(';') {
        Some(end) if item.starts_with('L') => end + 1,
        _ => 1,
    };
    types.len() - item.len() + item_length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_told_apart() {
        let read = MethodDescriptor::read("(I[[Ljava/lang/Long;J[C)Lx/Y;");
        assert_eq!(read.parameters, ["I", "[[Ljava/lang/Long;", "J", "[C"]);
        assert_eq!(read.returns, "Lx/Y;");
        assert!(MethodDescriptor::read("()V").parameters.is_empty());
    }
}
