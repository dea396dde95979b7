//! Reads `/proc`, whose formats no other file needs to know. A process may end between any two
//! reads, so what cannot be read counts as nothing and is never an error.

use super::child;
use std::fs::{self, DirEntry, File};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

/// The ids of the processes of one session.
pub fn processes_in(session: i32) -> Vec<i32> {
    let mut processes = Vec::new();
    for entry in entries(Path::new("/proc")) {
        let Ok(id) = entry.file_name().to_string_lossy().parse() else { continue };
        // One system call, where reading each `stat` on the machine would take three.
        if child::session_of(id) == session {
            processes.push(id);
        }
    }
    processes
}

pub fn folder_of(process: i32) -> PathBuf {
    format!("/proc/{process}").into()
}

/// The folders of a process's threads.
pub fn threads_of(process: &Path) -> Vec<PathBuf> {
    entries(&process.join("task")).iter().map(DirEntry::path).collect()
}

fn entries(folder: &Path) -> Vec<DirEntry> {
    match fs::read_dir(folder) {
        Ok(entries) => entries.flatten().collect(),
        Err(_) => Vec::new(),
    }
}

/// The id that the kernel gave to the machine's newest process or thread.
pub fn newest_task() -> Option<i32> {
    static FILE: LazyLock<Option<File>> =
        LazyLock::new(|| File::open("/proc/sys/kernel/ns_last_pid").ok());
    let mut digits = [0; 16];
    let length = FILE.as_ref()?.read_at(&mut digits, 0).ok()?;
    str::from_utf8(&digits[..length]).ok()?.trim().parse().ok()
}

#[derive(PartialEq)]
pub enum TaskState {
    /// Or waiting for a core.
    Running,
    /// Waiting for a disk, or for a child of `vfork`.
    Held,
    Asleep,
}

/// What the `stat` file says of a process or a thread.
pub struct TaskStat {
    pub state: TaskState,
    /// The id of its parent process.
    pub parent: i32,
    /// Its own time and that of the children it has waited for.
    pub cpu: Duration,
    pub threads: u32,
    /// Libraries and other mapped files included.
    pub resident_bytes: u64,
}

impl TaskStat {
    // The fields, numbered as proc_pid_stat(5) does.
    const STATE: usize = 3;
    const PARENT: usize = 4;
    const CPU_TICKS: [usize; 4] = [14, 15, 16, 17];
    const THREADS: usize = 20;
    const RESIDENT_PAGES: usize = 24;

    pub fn read(task: &Path) -> Option<Self> {
        // One read gives all the fields that are wanted, where `fs::read` would take six.
        let mut bytes = [0; 512];
        let length = File::open(task.join("stat")).ok()?.read_at(&mut bytes, 0).ok()?;
        // A program chooses its own name, which comes second. It need not be UTF-8 and may hold
        // `) `, so the fields start after the last of those.
        let text = String::from_utf8_lossy(&bytes[..length]);
        let (_, after_name) = text.rsplit_once(") ")?;
        let fields: Vec<&str> = after_name.split(' ').collect();

        let mut ticks = 0;
        for field in Self::CPU_TICKS {
            ticks += Self::number(&fields, field);
        }
        let page_bytes = rustix::param::page_size() as u64;
        Some(Self {
            state: match fields.first() {
                Some(&"R") => TaskState::Running,
                Some(&"D") => TaskState::Held,
                _ => TaskState::Asleep,
            },
            parent: Self::number(&fields, Self::PARENT) as i32,
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            threads: Self::number(&fields, Self::THREADS) as u32,
            resident_bytes: Self::number(&fields, Self::RESIDENT_PAGES) * page_bytes,
        })
    }

    fn number(fields_from_state: &[&str], field: usize) -> u64 {
        let Some(text) = fields_from_state.get(field - Self::STATE) else { return 0 };
        text.parse().unwrap_or(0)
    }
}

/// Whether a thread waits to read its standard input, and that is the pipe with this inode.
pub fn is_reading(thread: &Path, inode: u64) -> bool {
    // The file gives the call's number and then its arguments, of which a read's first is the descriptor.
    let call = fs::read_to_string(thread.join("syscall")).unwrap_or_default();
    // 3 is a 32-bit program's `read`. Here it is `close`, in which no thread waits.
    [libc::SYS_read, libc::SYS_readv, 3]
        .iter()
        .any(|read| call.starts_with(&format!("{read} 0x0 ")))
        && fs::metadata(thread.join("fd/0")).is_ok_and(|stdin| stdin.ino() == inode)
}

/// Bytes of memory that no file backs. Shared and swapped memory count, or they would be free.
pub fn own_memory(process: &Path) -> u64 {
    sum_of_sizes(&process.join("status"), &["RssAnon:", "RssShmem:", "VmSwap:"])
}

/// As [`own_memory`], with each page divided among the processes that share it since a fork. It
/// takes the kernel far longer, and is `None` for a process that is closed to us.
pub fn share_of_memory(process: &Path) -> Option<u64> {
    let fields = ["Pss_Anon:", "Pss_Shmem:", "SwapPss:"];
    Some(sum_of_sizes(&process.join("smaps_rollup"), &fields)).filter(|bytes| *bytes > 0)
}

fn sum_of_sizes(file: &Path, fields: &[&str]) -> u64 {
    let text = fs::read(file).unwrap_or_default();
    let mut kilobytes = 0;
    // Lines such as `RssAnon:    1234 kB`.
    for line in String::from_utf8_lossy(&text).lines() {
        let mut words = line.split_whitespace();
        if words.next().is_some_and(|field| fields.contains(&field))
            && let Some(amount) = words.next()
        {
            kilobytes += amount.parse::<u64>().unwrap_or(0);
        }
    }
    kilobytes << 10
}

/// Files that are deleted but still open take room without showing in any folder.
pub fn deleted_bytes(process: &Path) -> u64 {
    let mut bytes: u64 = 0;
    for descriptor in entries(&process.join("fd")) {
        let Ok(file) = fs::metadata(descriptor.path()) else { continue };
        if file.is_file() && file.nlink() == 0 {
            bytes = bytes.saturating_add(file.len());
        }
    }
    bytes
}
