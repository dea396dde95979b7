//! The bundled assignments, drivers and templates are embedded as whole folders, so a new file in one must trigger a rebuild.

fn main() {
    for folder in ["cases", "reference", "starter", "src"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
