//! Waits on a process's two output pipes at once, in the way that each system allows.

#[cfg(unix)]
mod by_polling;
#[cfg(any(test, not(unix)))]
mod by_threads;
mod stream;

#[cfg(unix)]
pub use by_polling::OutputPipes;
#[cfg(not(unix))]
pub use by_threads::OutputPipes;
pub use stream::Stream;
