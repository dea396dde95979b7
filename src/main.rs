//! The `fairmark` command.

fn main() -> std::process::ExitCode {
    fairmark::run_command_line()
}
