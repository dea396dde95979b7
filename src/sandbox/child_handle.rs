//! A process that fairmark has started, and can wait for.

#[cfg(target_os = "linux")]
pub use linux::Child;
#[cfg(not(target_os = "linux"))]
pub use std::process::Child;

#[cfg(target_os = "linux")]
mod linux {
    use rustix::process::{Pid, WaitOptions, waitpid};
    use std::io;
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;

    /// As `std::process::Child`, which only `Command` can make.
    pub struct Child {
        id: Pid,
        /// Kept, since the id may be someone else's once it has been waited for.
        status: Option<ExitStatus>,
    }

    impl Child {
        pub fn new(id: Pid) -> Self {
            Self { id, status: None }
        }

        pub fn id(&self) -> u32 {
            self.id.as_raw_pid().cast_unsigned()
        }

        pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
            self.reap(WaitOptions::NOHANG)
        }

        pub fn wait(&mut self) -> io::Result<Option<ExitStatus>> {
            self.reap(WaitOptions::empty())
        }

        fn reap(&mut self, options: WaitOptions) -> io::Result<Option<ExitStatus>> {
            if self.status.is_none() {
                let ended = rustix::io::retry_on_intr(|| waitpid(Some(self.id), options))?;
                self.status = ended.map(|(_, status)| ExitStatus::from_raw(status.as_raw()));
            }
            Ok(self.status)
        }
    }
}
