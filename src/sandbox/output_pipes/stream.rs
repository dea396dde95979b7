//! Which of its two outputs a process wrote to.

#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}
