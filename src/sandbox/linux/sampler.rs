//! Adds up what a sandbox's processes are using. Cgroups would do this exactly, but they need
//! root or a prepared machine, and `/proc` does not.

use super::census::ProcessCensus;
use super::procfs::{self, TaskStat, TaskState};
use super::scratch_mount;
use crate::sandbox::child_handle::Child;
use crate::sandbox::disk::{DiskUsage, folder_size};
use crate::sandbox::launch::Launch;
use crate::sandbox::usage::{InputDemand, ResourceUsage};
use rustix::io::ioctl_fionread;
use std::io::PipeWriter;
use std::path::{Path, PathBuf};

/// Above this much resident memory, libraries and other mapped files are told apart from the rest.
const WORTH_A_CLOSER_LOOK: u64 = 32 << 20;

pub struct Sampler {
    /// No confined descendant can leave the session that the first process leads.
    session: i32,
    census: ProcessCensus,
    /// `None` where the scratch folder is a mount inside the sandbox.
    scratch: Option<PathBuf>,
    /// The way to that mount, once it has been found.
    scratch_mount: Option<PathBuf>,
    output_folder: Option<PathBuf>,
}

impl Sampler {
    pub fn new(child: &Child, launch: &Launch, scratch: Option<&Path>) -> Self {
        Self {
            session: child.id().cast_signed(),
            census: ProcessCensus::new(child.id().cast_signed()),
            scratch: scratch.map(Path::to_owned),
            scratch_mount: None,
            output_folder: launch.output_folder.clone(),
        }
    }

    /// `None` where no process can be seen. Memory is overstated only while it is within `most_bytes`.
    pub fn sample(&mut self, most_bytes: u64) -> Option<ResourceUsage> {
        let processes = procfs::processes_in(self.session);
        let mut usage = ResourceUsage::default();
        for &id in &processes {
            let process = procfs::folder_of(id);
            let Some(stat) = TaskStat::read(&process) else { continue };
            usage.cpu += stat.cpu;
            usage.tasks += stat.threads;
            usage.memory_bytes += if stat.resident_bytes > WORTH_A_CLOSER_LOOK {
                procfs::own_memory(&process)
            } else {
                stat.resident_bytes
            };
        }
        if usage.tasks == 0 {
            return None;
        }
        // The workers of a pool share most of their pages with their parent.
        if usage.memory_bytes > most_bytes {
            let share = |process: PathBuf| {
                procfs::share_of_memory(&process).unwrap_or_else(|| procfs::own_memory(&process))
            };
            usage.memory_bytes = processes.iter().map(|id| share(procfs::folder_of(*id))).sum();
        }
        usage.asleep = all_asleep(&processes);
        usage.scratch = self.disk_usage(&processes);
        Some(usage)
    }

    /// A count no higher than `expected` may include some that have ended.
    pub fn count_processes(&mut self, expected: usize) -> usize {
        self.census.count(expected)
    }

    /// The path by which fairmark can see it.
    pub fn scratch_folder(&mut self) -> Option<&Path> {
        if self.scratch.is_none() && self.scratch_mount.is_none() {
            self.scratch_mount = scratch_mount::find(self.census.processes())
                .or_else(|| scratch_mount::find(&procfs::processes_in(self.session)));
        }
        self.scratch.as_deref().or(self.scratch_mount.as_deref())
    }

    fn disk_usage(&mut self, processes: &[i32]) -> DiskUsage {
        let mut usage = DiskUsage::default();
        if let Some(folder) = &self.output_folder {
            usage += folder_size(folder);
        }
        if let Some(folder) = &self.scratch {
            usage += folder_size(folder);
            for &id in processes {
                usage +=
                    DiskUsage { bytes: procfs::deleted_bytes(&procfs::folder_of(id)), files: 0 };
            }
        } else if let Some(mount) = self.scratch_folder().and_then(scratch_mount::usage) {
            // A mount of the limit's size may be full without passing it, so the two do not add up.
            usage.bytes = usage.bytes.max(mount.bytes);
            usage.files += mount.files;
        }
        usage
    }

    pub fn input_demand(&self, stdin: &PipeWriter) -> InputDemand {
        let (Ok(unread_bytes), Ok(pipe)) = (ioctl_fionread(stdin), rustix::fs::fstat(stdin)) else {
            return InputDemand::Unclear;
        };
        // Until it has taken the last line, a thread may still show the read that was woken by it.
        if unread_bytes > 0 {
            return InputDemand::Busy;
        }
        let processes = procfs::processes_in(self.session);
        let mut threads =
            processes.iter().flat_map(|id| procfs::threads_of(&procfs::folder_of(*id)));
        if threads.any(|thread| procfs::is_reading(&thread, pipe.st_ino)) {
            InputDemand::Waiting
        } else if all_asleep(&processes) {
            InputDemand::Unclear
        } else {
            InputDemand::Busy
        }
    }
}

fn all_asleep(processes: &[i32]) -> bool {
    // The newest is the likeliest to be at work.
    for &id in processes.iter().rev() {
        for thread in procfs::threads_of(&procfs::folder_of(id)) {
            match TaskStat::read(&thread).map(|stat| stat.state) {
                Some(TaskState::Running) => return false,
                // A slow disk is the machine's doing. A wait for a child is as busy as that child is.
                Some(TaskState::Held) if !has_child_among(id, processes) => return false,
                _ => {}
            }
        }
    }
    true
}

fn has_child_among(parent: i32, processes: &[i32]) -> bool {
    let mut stats = processes.iter().filter_map(|id| TaskStat::read(&procfs::folder_of(*id)));
    stats.any(|stat| stat.parent == parent)
}
