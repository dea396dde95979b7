//! How every process of a run is to be confined. It is plain data, so that the files that act on
//! it need nothing from `Sandbox`, which calls them.

use super::confinement::Confinement;
use super::workspace::SandboxWorkspace;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone)]
pub struct SandboxPolicy {
    pub confinement: Confinement,
    /// Whether root hands each process to a guest: a user id that owns nothing.
    pub uses_guests: bool,
    /// Whether a guest may make namespaces, and so can start bubblewrap itself, which is quicker.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub guests_make_namespaces: bool,
    /// Whether bubblewrap is asked to size the scratch folder, which it cannot do before 0.7.0.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub sizes_scratch: bool,
    /// Whether to fail where a process would otherwise run as root.
    pub refuses_root: bool,
    /// Real paths that are kept out of reach even where they lie inside a readable folder.
    pub secrets: Vec<PathBuf>,
    pub workspace: Arc<SandboxWorkspace>,
}
