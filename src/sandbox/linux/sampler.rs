//! Reads from `/proc` what a sandbox's processes are using and doing.

use super::super::Launch;
use super::super::meter::Usage;
use super::super::unconfined::folder_size;
use super::{bubblewrap, child};
use std::fs;
use std::io::PipeWriter;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

/// Above this much resident memory, libraries and other mapped files are told apart from the rest.
const WORTH_A_CLOSER_LOOK: u64 = 32 << 20;

pub struct Sampler {
    /// No descendant can leave the session that the first process leads.
    session: i32,
    /// `None` where the scratch folder is a mount inside the sandbox.
    scratch: Option<PathBuf>,
    output_folder: Option<PathBuf>,
    last_cpu: Duration,
}

/// The fields of `/proc/ID/stat` after the name, numbered from the state.
struct Stat(Vec<String>);

impl Stat {
    fn read(task: &Path) -> Option<Self> {
        let bytes = fs::read(task.join("stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        Some(Self(text.rsplit_once(") ")?.1.split(' ').take(22).map(str::to_owned).collect()))
    }

    fn number(&self, field: usize) -> u64 {
        self.0.get(field).and_then(|text| text.parse().ok()).unwrap_or(0)
    }

    fn is_active(&self) -> bool {
        self.0.first().is_some_and(|state| state == "R" || state == "D")
    }

    /// Its own time and that of the children it has waited for.
    fn cpu(&self) -> Duration {
        let ticks: u64 = (11..=14).map(|field| self.number(field)).sum();
        Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
    }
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

    fn processes(&self) -> Vec<PathBuf> {
        let is_ours = |entry: &fs::DirEntry| {
            let id = entry.file_name().to_str().and_then(|name| name.parse().ok());
            id.is_some_and(|id| child::session_of(id) == self.session)
        };
        entries(Path::new("/proc")).filter(is_ours).map(|entry| entry.path()).collect()
    }

    pub fn sample(&mut self) -> Option<Usage> {
        let processes = self.processes();
        let mut usage = Usage::default();
        for process in &processes {
            let Some(stat) = Stat::read(process) else { continue };
            usage.cpu += stat.cpu();
            usage.tasks += stat.number(17) as u32;
            let resident = stat.number(21) * rustix::param::page_size() as u64;
            usage.memory_bytes +=
                if resident > WORTH_A_CLOSER_LOOK { own_memory(process) } else { resident };
        }
        if usage.tasks == 0 {
            return None;
        }
        usage.asleep = usage.cpu == self.last_cpu && all_asleep(&processes);
        self.last_cpu = usage.cpu;
        for folder in self.scratch.iter().chain(&self.output_folder) {
            let (bytes, files) = folder_size(folder);
            usage.scratch_bytes += bytes;
            usage.scratch_files += files;
        }
        if self.scratch.is_some() {
            usage.scratch_bytes +=
                processes.iter().map(|process| deleted_bytes(process)).sum::<u64>();
        } else {
            usage.scratch_files +=
                processes.iter().find_map(|process| mounted_files(process)).unwrap_or(0);
        }
        Some(usage)
    }

    pub fn wants_input(&self, stdin: &PipeWriter) -> Option<bool> {
        if rustix::io::ioctl_fionread(stdin).ok()? > 0 {
            return Some(false);
        }
        let processes = self.processes();
        if threads(&processes).any(|thread| is_reading_stdin(&thread)) {
            return Some(true);
        }
        (!all_asleep(&processes)).then_some(false)
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn threads(processes: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    processes.iter().flat_map(|process| entries(&process.join("task"))).map(|entry| entry.path())
}

fn all_asleep(processes: &[PathBuf]) -> bool {
    !threads(processes).filter_map(|thread| Stat::read(&thread)).any(|stat| stat.is_active())
}

fn is_reading_stdin(thread: &Path) -> bool {
    let call = fs::read_to_string(thread.join("syscall")).unwrap_or_default();
    [libc::SYS_read, libc::SYS_readv].iter().any(|read| call.starts_with(&format!("{read} 0x0 ")))
}

fn own_memory(process: &Path) -> u64 {
    let status = fs::read(process.join("status")).unwrap_or_default();
    let kilobytes = |line: &str| {
        let (name, rest) = line.split_once(':')?;
        let counted = matches!(name, "RssAnon" | "RssShmem" | "VmSwap");
        rest.split_whitespace().next().filter(|_| counted)?.parse::<u64>().ok()
    };
    String::from_utf8_lossy(&status).lines().filter_map(kilobytes).sum::<u64>() << 10
}

/// Files that are deleted but still open take room without showing in the folder.
fn deleted_bytes(process: &Path) -> u64 {
    let open = entries(&process.join("fd")).filter_map(|entry| fs::metadata(entry.path()).ok());
    open.filter(|file| file.is_file() && file.nlink() == 0).map(|file| file.len()).sum()
}

/// How many files the sandbox's scratch mount holds, as seen through a process inside it.
fn mounted_files(process: &Path) -> Option<u64> {
    let root = process.join("root");
    let is_inside = fs::metadata(&root).ok()?.dev() != fs::metadata("/").ok()?.dev();
    let scratch = root.join(bubblewrap::SCRATCH.trim_start_matches('/'));
    let mount = rustix::fs::statvfs(scratch).ok().filter(|_| is_inside)?;
    Some(mount.f_files.saturating_sub(mount.f_ffree))
}
