//! Loaded into `rustc` where the sandbox lets no file move between folders. `rustc` writes a library
//! in a folder of its own and then renames it, so this copies where it may not rename.

use std::ffi::{c_char, c_int, CStr, OsStr};
use std::fs;
use std::os::unix::ffi::OsStrExt;

const WORKING_FOLDER: c_int = -100;

extern "C" {
    fn renameat(from_in: c_int, from: *const c_char, to_in: c_int, to: *const c_char) -> c_int;
}

/// # Safety
/// As for the C library's `rename`: both are strings that end in a zero.
#[no_mangle]
pub unsafe extern "C" fn rename(from: *const c_char, to: *const c_char) -> c_int {
    if renameat(WORKING_FOLDER, from, WORKING_FOLDER, to) == 0 {
        return 0;
    }
    let [from, to] = [from, to].map(|path| OsStr::from_bytes(CStr::from_ptr(path).to_bytes()));
    fs::copy(from, to).and_then(|_| fs::remove_file(from)).map_or(-1, |()| 0)
}
