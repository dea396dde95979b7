//! Tells a full disk from a student's mistake. A compiler reports both as a failed build, in words
//! that a student's own `#error` could copy, so the disk itself is asked.

use crate::error::{Context, Error, Result};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// A compiler that runs out of room deletes what it half wrote, so some is free again by now.
#[cfg(unix)]
const SPARE_BYTES: u64 = 16 << 20;
#[cfg(unix)]
const SPARE_FILES: u64 = 100;
/// Less than is spare, so that holding it for a moment cannot fail another thread's compiler.
const PROBE_BYTES: u64 = 8 << 20;

/// A fault if `folder` has too little room left to trust a build that failed in it.
pub fn check_room(folder: &Path) -> Result<()> {
    // Otherwise many jobs' probes could together use up room that is ample for each.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);

    let doing = "cannot tell whether the temporary folder has room";
    if has_spare_room(folder).or_fault(doing)? && may_use_room(folder).or_fault(doing)? {
        return Ok(());
    }
    Err(Error::fault("the disk that holds the temporary folder is full"))
}

/// By what is left for ordinary users. Root could dip into a reserve that its guests cannot.
#[cfg(unix)]
fn has_spare_room(folder: &Path) -> io::Result<bool> {
    let disk = rustix::fs::statvfs(folder)?;
    // A total of 0 means no fixed limit, as btrfs says of files.
    let lacks_bytes =
        disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < SPARE_BYTES;
    let lacks_files = disk.f_files > 0 && disk.f_favail < SPARE_FILES;
    Ok(!lacks_bytes && !lacks_files)
}

/// Windows keeps no reserve, so the probe says it all.
#[cfg(not(unix))]
fn has_spare_room(_: &Path) -> io::Result<bool> {
    Ok(true)
}

/// A user's quota does not show in the free space, so this takes some room and gives it back.
fn may_use_room(folder: &Path) -> io::Result<bool> {
    let probed = tempfile::tempfile_in(folder).and_then(reserve);
    let Err(error) = probed else { return Ok(true) };
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Ok(false),
        _ => Err(error),
    }
}

#[cfg(unix)]
fn reserve(mut probe: File) -> io::Result<()> {
    use rustix::fs::{FallocateFlags, fallocate};
    use rustix::io::Errno;
    use rustix::process::{Resource, getrlimit};
    use std::io::Write;

    // A file larger than `ulimit -f` would get fairmark killed.
    let largest_file = getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX);
    // Reserving is charged like writing, but takes next to no time.
    match fallocate(&probe, FallocateFlags::empty(), 0, PROBE_BYTES.min(largest_file)) {
        // NFS before 4.2 cannot reserve. One block sent to it still finds a quota that is spent.
        Err(Errno::NOTSUP) => {
            probe.write_all(&[1; 4096])?;
            probe.sync_data()
        }
        reserved => Ok(reserved?),
    }
}

/// Files on Windows are not sparse unless they ask to be, so a length takes its room.
#[cfg(not(unix))]
fn reserve(probe: File) -> io::Result<()> {
    probe.set_len(PROBE_BYTES)
}

#[cfg(target_os = "linux")]
#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::{Confinement, Sandbox};
    use std::process::Command;
    use std::{env, fs};

    const ON_SMALL_DISK: &str = "FAIRMARK_TEST_ON_SMALL_DISK";
    const DISK_MB: usize = 24;

    /// Runs this test again in a private mount namespace, where the temporary folder is a small disk.
    fn run_again_on_a_small_disk() {
        let small = tempfile::tempdir().unwrap();
        let mut command = Command::new("bwrap");
        command.args(["--dev-bind", "/", "/", "--size", &(DISK_MB << 20).to_string(), "--tmpfs"]);
        command.arg(small.path()).arg(env::current_exe().unwrap());
        command.args(["--exact", "sandbox::room::tests::a_disk_that_is_nearly_full_is_a_fault"]);
        let output = command.env("TMPDIR", small.path()).env(ON_SMALL_DISK, "1").output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && said.contains(" 1 passed"), "{output:?}");
    }

    #[test]
    fn a_disk_that_is_nearly_full_is_a_fault() {
        if env::var_os(ON_SMALL_DISK).is_none() {
            return run_again_on_a_small_disk();
        }
        let sandbox = Sandbox::choose(Some(Confinement::None)).unwrap();
        let folder = sandbox.temporary_folder().unwrap();
        let filler = folder.path().join("filler");
        sandbox.check_room().unwrap();

        // Within the margin, though the probe would fit.
        fs::write(&filler, vec![1; (DISK_MB - 12) << 20]).unwrap();
        let fault = sandbox.check_room().unwrap_err();
        assert_eq!(fault.kind(), crate::error::ErrorKind::Fault);
        assert_eq!(fault.to_string(), "the disk that holds the temporary folder is full");
        assert!(may_use_room(folder.path()).unwrap());

        // The probe alone, which is all that notices a quota.
        fs::write(&filler, vec![1; (DISK_MB - 4) << 20]).unwrap();
        assert!(!may_use_room(folder.path()).unwrap());

        // No probe has kept any room.
        fs::write(&filler, vec![1; (DISK_MB - 17) << 20]).unwrap();
        sandbox.check_room().unwrap();
    }
}
