//! Finds a compiler that takes gcc's flags, and builds the driver with it.

use super::watch_report;
use crate::error::Result;
use crate::language::plan::Product;
use crate::language::shared::discover;
use crate::language::shared::embedded::{DriverSources, EmbeddedDriver, UnpackedDriver};
use crate::language::shared::native::NativeCompiler;
use crate::language::spec::Language;
use crate::language::toolchain::{BuildRequest, Toolchain, WarnedBuild};
use crate::sandbox::{Launch, Sandbox};
use include_dir::include_dir;
use std::env::consts::{EXE_SUFFIX, OS};
use std::path::Path;

/// A crash needs its line, even in a call that ends a function. In DWARF 5, some versions of
/// `addr2line` take an included file for the one that includes it.
pub const LINE_FLAGS: [&str; 3] = ["-fno-optimize-sibling-calls", "-gdwarf-4", "-g1"];

pub(super) static DRIVER: DriverSources = DriverSources {
    name: "c",
    files: include_dir!("$CARGO_MANIFEST_DIR/src/language/c_family/driver"),
    extensions: &["c", "h"],
    subfolder: "",
    remedy: "Install the compiler with `sudo apt-get install build-essential`.",
};

/// The toolchain of the first of these programs that is installed.
pub fn find(
    names: &[&str],
    remedy: &str,
    language: &Language,
    sandbox: &Sandbox,
    build_plans: fn(&NativeCompiler, &BuildRequest) -> Result<Vec<WarnedBuild>>,
) -> Result<Box<dyn Toolchain>> {
    let mut program = discover::program(names, remedy)?;
    // ccache's stand-in needs a cache folder, which the sandbox does not have.
    if program.canonicalize().is_ok_and(|real| real.ends_with("ccache")) {
        let paths: Vec<String> = names.iter().map(|name| format!("/usr/bin/{name}")).collect();
        program = discover::program(&paths.iter().map(String::as_str).collect::<Vec<_>>(), remedy)?;
    }
    let banner = discover::ask(&program, &["--version"])?;
    let version = banner.lines().next().unwrap_or_default().to_owned();
    let settings = format!("{version} {:?}", machine_flags(language));
    Ok(Box::new(NativeCompiler {
        driver: EmbeddedDriver::new(&DRIVER, &program, settings),
        program,
        version,
        language: language.clone(),
        sandbox: sandbox.clone(),
        empty_program: "int main(void) { return 0; }\n",
        build_plans,
        read_watched: watch_report::read,
    }))
}

pub(super) fn driver_folder(compiler: &NativeCompiler) -> Result<&Path> {
    let flags = machine_flags(&compiler.language);
    compiler.driver.folder(|driver| compile_driver(compiler, driver, &flags, &flags))
}

/// The flags that the driver must share with the code that it loads.
pub(super) fn machine_flags(language: &Language) -> Vec<&str> {
    let mut flags: Vec<&str> = language.flags.iter().flatten().map(String::as_str).collect();
    flags.retain(|flag| flag.starts_with("-fsanitize=") || ["-m32", "-m64"].contains(flag));
    flags
}

pub(super) fn sanitizes_addresses(flags: &[&str]) -> bool {
    let lists = flags.iter().filter_map(|flag| flag.strip_prefix("-fsanitize="));
    lists.flat_map(|list| list.split(',')).any(|name| name == "address")
}

/// Leaves `runtime.o`, which is linked with each student's code, and the `driver` program.
pub(super) fn compile_driver(
    compiler: &NativeCompiler,
    driver: &UnpackedDriver,
    runtime_flags: &[&str],
    driver_flags: &[&str],
) -> Result<()> {
    let is_sanitized = sanitizes_addresses(driver_flags);
    let launch = in_english(compiler)
        .args(["-x", "c", "-std=gnu11", "-O1"])
        .args(is_sanitized.then_some("-DFAIRMARK_SANITIZED"));
    let runtime = ["-fPIC", "-c", "runtime.c", "-o", "runtime.o"];
    driver.run(launch.clone().args(runtime_flags).args(runtime))?;
    let output = format!("driver{EXE_SUFFIX}");
    let mut launch = launch.args(driver_flags).args(["driver.c", "-o", &output, "-lm"]);
    if OS == "linux" {
        // With the C++ library loaded before it, a case could not hear of its own exceptions.
        // Each shared library also slows every fork. The sanitizer must find it as it starts.
        let libraries = if is_sanitized { "-Wl,--no-as-needed" } else { "-Wl,--as-needed" };
        launch = launch.args(["-ldl", "-pthread", libraries, "-static-libgcc"]);
    }
    driver.run(launch)?;
    Ok(())
}

/// Errors and warnings are recognised by their words.
pub fn in_english(compiler: &NativeCompiler) -> Launch {
    compiler.launch().env("LC_ALL", "C")
}

pub fn link_flags(product: Product) -> &'static [&'static str] {
    match (product, OS) {
        // Low addresses survive a function that was never declared, and so returns `int`.
        (Product::Program, "linux") => &["-fno-pie", "-no-pie", "-pthread"],
        (Product::Program, "macos") => &["-Wl,-stack_size,0x8000000"],
        (Product::Program, "windows") => &["-Wl,--stack,134217728"],
        (Product::Program, _) => &[],
        // The student's own `read` or `index` must win over the C library's.
        (Product::Calls | Product::Scenarios, "linux") => &[
            "-shared",
            "-fPIC",
            "-fno-semantic-interposition",
            "-pthread",
            "-Wl,-Bsymbolic,-z,defs",
        ],
        (Product::Calls | Product::Scenarios, _) => &["-shared", "-fPIC"],
    }
}

/// The linker drops the sections that no step reaches, with any call of a missing function in them.
pub fn dropping_flags() -> &'static [&'static str] {
    match OS {
        "linux" => &["-fvisibility=hidden", "-Wl,--gc-sections"],
        "macos" => &["-fvisibility=hidden", "-Wl,-dead_strip"],
        _ => &[],
    }
}

pub fn driver(driver_folder: &Path) -> Launch {
    Launch::new(driver_folder.join(format!("driver{EXE_SUFFIX}")))
}
