//! The ways in which languages differ over what a name refers to.

/// A language starts from [`NameRules::PLAIN`] and states where it differs.
pub struct NameRules {
    /// Methods are not values: a variable can share one's name, none can be passed or renamed, and
    /// two of one name are overloads. Otherwise a second definition replaces the first.
    pub methods_are_apart: bool,
    /// A method can name its class's members with no `self` before them.
    pub methods_see_members: bool,
    /// A top-level name is known in the other files without an import.
    pub files_share_names: bool,
    /// A variable has its value only once its line has run, so `max = max(xs)` calls the library.
    pub assigns_in_order: bool,
    /// A library can be used by its full name, with no import.
    pub libraries_need_no_import: bool,
    /// What a method calls its own object or class.
    pub self_words: &'static [&'static str],
    /// What a path calls the files above it.
    pub root_words: &'static [&'static str],
    /// The stem of a file that stands for its folder.
    pub folder_module: Option<&'static str>,
    /// Cuts up a function's name from a rubric as this language's paths are.
    pub split_function: fn(&str) -> Vec<String>,
    /// The same for a library's name.
    pub split_library: fn(&str) -> Vec<String>,
    /// Whether a path is, or lies within, a library.
    pub is_in_library: fn(path: &[String], library: &[String]) -> bool,
    /// Its facts give each class's design, for the rules `private-fields` and `implements`.
    pub has_classes: bool,
    /// All that a well-known class of its library inherits from. `None` if that is not known.
    pub library_bases: fn(&str) -> Option<&'static [&'static str]>,
    pub library_interfaces: &'static [LibraryInterface],
    /// Whether the methods that run unnamed are followed from a graded function by their signs.
    /// From a scenario they always are. A language that was released without this must stay so,
    /// or marks would change.
    pub follows_signs_from_functions: bool,
}

/// A well-known interface of a language's library.
pub struct LibraryInterface {
    pub name: &'static str,
    /// What a class must have to implement it.
    pub methods: &'static [&'static str],
    /// Having them is enough.
    pub is_structural: bool,
}

impl LibraryInterface {
    pub const fn declared(name: &'static str, methods: &'static [&'static str]) -> Self {
        Self { name, methods, is_structural: false }
    }

    pub const fn structural(name: &'static str, methods: &'static [&'static str]) -> Self {
        Self { name, methods, is_structural: true }
    }
}

impl NameRules {
    pub const PLAIN: Self = Self {
        methods_are_apart: false,
        methods_see_members: false,
        files_share_names: false,
        assigns_in_order: false,
        libraries_need_no_import: false,
        self_words: &[],
        root_words: &[],
        folder_module: None,
        split_function: split_dotted,
        split_library: split_dotted,
        is_in_library: <[String]>::starts_with,
        has_classes: false,
        library_bases: |_| None,
        library_interfaces: &[],
        follows_signs_from_functions: true,
    };

    /// For a language in which a rubric may leave out the start, as `HashMap` does of
    /// `std::collections::HashMap`.
    pub fn contains_library(path: &[String], library: &[String]) -> bool {
        path.windows(library.len().max(1)).any(|run| run == library)
    }
}

/// The names in `Math.pow()`, `cmp::max`, `println!` or `java.util.*`.
pub fn split_dotted(name: &str) -> Vec<String> {
    let parts = name.trim_end_matches("()").trim_end_matches('!').split(['.', ':', '*']);
    parts.filter(|part| !part.is_empty()).map(str::to_owned).collect()
}
