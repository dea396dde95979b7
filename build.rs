//! The bundled assignments are embedded whole, so a new file in one must trigger a rebuild.

fn main() {
    for folder in ["cases", "reference", "starter", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
