//! Adds up what a sandbox's processes are using. Cgroups would do this exactly, but they need
//! root or a prepared machine, and `/proc` does not.

use super::procfs::{self, TaskStat};
use super::scratch_mount;
use crate::sandbox::disk::{DiskUsage, folder_size};
use crate::sandbox::launch::Launch;
use crate::sandbox::usage::{InputDemand, ResourceUsage};
use std::io::PipeWriter;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

/// Above this much resident memory, libraries and other mapped files are told apart from the rest.
const WORTH_A_CLOSER_LOOK: u64 = 32 << 20;

pub struct Sampler {
    /// No confined descendant can leave the session that the first process leads.
    session: i32,
    /// `None` where the scratch folder is a mount inside the sandbox.
    scratch: Option<PathBuf>,
    output_folder: Option<PathBuf>,
    last_cpu: Duration,
}

impl Sampler {
    pub fn new(child: &Child, launch: &Launch, scratch: Option<&Path>) -> Self {
        Self {
            session: child.id().cast_signed(),
            scratch: scratch.map(Path::to_owned),
            output_folder: launch.output_folder.clone(),
            last_cpu: Duration::ZERO,
        }
    }

    /// `None` where no process can be seen.
    pub fn sample(&mut self) -> Option<ResourceUsage> {
        let processes = procfs::processes_in(self.session);
        let mut usage = ResourceUsage::default();
        for process in &processes {
            let Some(stat) = TaskStat::read(process) else { continue };
            usage.cpu += stat.cpu;
            usage.tasks += stat.threads;
            usage.memory_bytes += if stat.resident_bytes > WORTH_A_CLOSER_LOOK {
                procfs::own_memory(process)
            } else {
                stat.resident_bytes
            };
        }
        if usage.tasks == 0 {
            return None;
        }
        // A tick in which it also worked is charged as processor time, and must not count twice.
        usage.asleep = usage.cpu == self.last_cpu && all_asleep(&procfs::threads_of(&processes));
        self.last_cpu = usage.cpu;
        usage.scratch = self.disk_usage(&processes);
        Some(usage)
    }

    fn disk_usage(&self, processes: &[PathBuf]) -> DiskUsage {
        let mut usage = DiskUsage::default();
        if let Some(folder) = &self.output_folder {
            usage += folder_size(folder);
        }
        if let Some(folder) = &self.scratch {
            usage += folder_size(folder);
            for process in processes {
                usage += DiskUsage { bytes: procfs::deleted_bytes(process), files: 0 };
            }
        } else if let Some(files) = scratch_mount::file_count(processes) {
            usage += DiskUsage { bytes: 0, files };
        }
        usage
    }

    pub fn input_demand(&self, stdin: &PipeWriter) -> InputDemand {
        // Until it has taken the last line, a thread may still show the read that was woken by it.
        match rustix::io::ioctl_fionread(stdin) {
            Ok(0) => {}
            Ok(_unread_bytes) => return InputDemand::Busy,
            Err(_) => return InputDemand::Unclear,
        }
        let processes = procfs::processes_in(self.session);
        let threads = procfs::threads_of(&processes);
        if threads.iter().any(|thread| procfs::is_reading_stdin(thread)) {
            InputDemand::Waiting
        } else if all_asleep(&threads) {
            InputDemand::Unclear
        } else {
            InputDemand::Busy
        }
    }
}

fn all_asleep(threads: &[PathBuf]) -> bool {
    for thread in threads {
        if TaskStat::read(thread).is_some_and(|stat| stat.is_active) {
            return false;
        }
    }
    true
}
