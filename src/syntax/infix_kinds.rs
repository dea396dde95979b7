//! The names that grammars give to the nodes that `audit` changes.

/// What a grammar with infix operators calls the nodes that are mutated.
pub struct InfixKinds {
    /// Nodes whose unnamed child is an operator.
    pub operations: &'static [&'static str],
    pub negations: &'static [&'static str],
    /// Nodes with a `condition` field. Loops are left out, since theirs would only hang.
    pub conditionals: &'static [&'static str],
    pub empty_statement: &'static str,
    /// What a method returns before it has been written.
    pub blank_values: &'static [&'static str],
}

impl InfixKinds {
    pub const BRACES: Self = Self {
        operations: &["binary_expression", "assignment_expression", "update_expression"],
        negations: &["unary_expression"],
        conditionals: &["if_statement"],
        empty_statement: ";",
        blank_values: &["0"],
    };
}
