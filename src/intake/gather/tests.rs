//! Seeded properties: no archive makes intake panic, or yields a path that could climb out.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::io::{Cursor, Write};

type RawFiles = Vec<(Vec<u8>, Vec<u8>)>;

fn zip(files: &RawFiles) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        let options = zip::write::SimpleFileOptions::default();
        if zip.start_file(String::from_utf8_lossy(path), options).is_ok() {
            zip.write_all(content).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Names go straight into the headers, past the tar crate's own checks.
fn tar(files: &RawFiles) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, content) in files {
        let (mut header, length) = (tar::Header::new_gnu(), path.len().min(100));
        header.as_old_mut().name[..length].copy_from_slice(&path[..length]);
        header.set_size(content.len() as u64);
        header.set_cksum();
        tar.append(&header, content.as_slice()).unwrap();
    }
    tar.into_inner().unwrap()
}

fn tar_gz(files: &RawFiles) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tar(files)).unwrap();
    gzip.finish().unwrap()
}

const PACKERS: [fn(&RawFiles) -> Vec<u8>; 3] = [zip, tar, tar_gz];

fn read(archive: &[u8]) -> Work {
    let file = tempfile::Builder::new().suffix(".zip").tempfile().unwrap();
    std::fs::write(&file, archive).unwrap();
    crate::intake::read_submission(file.path()).unwrap()
}

fn contents(work: Work) -> Option<RawFiles> {
    let Work::Handed(submission) = work else { return None };
    Some(submission.files.into_iter().map(|file| (file.path.into_bytes(), file.bytes)).collect())
}

fn odd_files() -> impl Strategy<Value = RawFiles> {
    let parts = [
        "a", "A", "b.py", "/", "/", "\\", ".", "..", "C:", " ", "ë", "\0", "\n", "\x1b", "bin",
        "x.zip",
    ];
    let part = prop_oneof![
        9 => prop::sample::select(parts.to_vec()).prop_map(|part| part.as_bytes().to_vec()),
        1 => prop::collection::vec(any::<u8>(), 1..4),
    ];
    let path = prop::collection::vec(part, 0..7).prop_map(|parts| parts.concat());
    prop::collection::vec((path, prop::collection::vec(any::<u8>(), 0..4)), 1..5)
}

/// The only reason for refusing one of [`odd_files`]. A tar file ends a name at its first zero.
fn may_climb(path: &[u8]) -> bool {
    lazy_regex::regex!(r"^([A-Za-z]:)?[/\\]|(^|[/\\])\.\.([/\\\x00]|$)")
        .is_match(&String::from_utf8_lossy(path))
}

fn plain_files() -> impl Strategy<Value = RawFiles> {
    let files =
        prop::collection::btree_map("([a-cA-C ë]x/){0,3}[a-cA-C]\\.py", "[a-z]{0,40}", 1..6);
    files.prop_map(|files| {
        files.into_iter().map(|(path, text)| (path.into(), text.into())).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), cases: 300, ..Default::default() })]

    #[test]
    fn paths_are_relative_distinct_and_printable(
        odd in odd_files(),
        mut ordinary in plain_files(),
        packer in 0..3usize,
    ) {
        // In a folder of their own, where no odd name can displace them.
        for (path, _) in &mut ordinary {
            path.splice(..0, *b"work/");
        }
        let work = read(&PACKERS[packer](&[odd.clone(), ordinary.clone()].concat()));
        if let Work::Refused(why) = &work {
            prop_assert!(why.contains("climbs out"), "{why}");
            prop_assert!(odd.iter().any(|(path, _)| may_climb(path)), "{why}");
            return Ok(());
        }
        let kept = contents(work).unwrap_or_default();
        for file in &ordinary {
            prop_assert!(kept.contains(file), "{} was lost", String::from_utf8_lossy(&file.0));
        }
        prop_assert!(kept.is_sorted_by(|a, b| a.0 < b.0));
        for (path, _) in kept {
            let path = String::from_utf8(path).unwrap();
            prop_assert!(path.split('/').all(|part| !matches!(part, "" | "." | "..")), "{path}");
            prop_assert!(!path.contains('\\') && !path.contains(char::is_control), "{path:?}");
        }
    }

    #[test]
    fn a_path_that_climbs_is_always_refused(
        mut files in plain_files(),
        path in r"(\.\.[/\\]|[/\\]|C:[/\\]|a[/\\]\.\.[/\\]\.\.[/\\]|(bin|\.git|\.idea)/\.\./\.\./)x\.py",
        packer in 0..3usize,
    ) {
        files.push((path.into(), b"x".into()));
        prop_assert!(matches!(read(&PACKERS[packer](&files)), Work::Refused(why) if why.contains("climbs out")));
    }

    #[test]
    fn every_file_comes_out_whatever_the_order(files in plain_files().prop_shuffle(), packer in 0..3usize) {
        let mut sorted = files.clone();
        sorted.sort();
        prop_assert_eq!(contents(read(&PACKERS[packer](&files))), Some(sorted));
    }

    #[test]
    fn damage_never_passes_for_a_students_code(
        files in plain_files(),
        packer in prop::sample::select(vec![0, 2]),
        at: prop::sample::Index,
        flip in 1..=255u8,
        is_cut: bool,
    ) {
        let mut archive = PACKERS[packer](&files);
        let at = at.index(archive.len());
        archive[at] ^= flip;
        archive.truncate(if is_cut { at } else { archive.len() });
        for (_, content) in contents(read(&archive)).unwrap_or_default() {
            prop_assert!(files.iter().any(|(_, original)| *original == content));
        }
    }
}
