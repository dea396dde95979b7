//! Reads the commit at HEAD straight from `.git`. Running git would run the clone's own settings.

use crate::intake::limits::{KEPT_BYTES, MEGABYTE};
use crate::intake::names::printable;
use crate::intake::tree::Node;
use flate2::read::ZlibDecoder;
use jiff::Timestamp;
use std::io::Read;

/// Git itself writes no longer chain of deltas by default.
const LONGEST_CHAIN: usize = 50;
const ID_BYTES: usize = 20;

pub struct Head {
    pub description: String,
    pub time: Option<Timestamp>,
}

pub fn head(git: &Node) -> Option<Head> {
    let head = git.child("HEAD")?.note()?;
    let reference = head.trim().strip_prefix("ref: ");
    let id = reference.map_or(Some(head.clone()), |reference| resolve(git, reference))?;
    let id = id.trim();
    if id.len() < 2 * ID_BYTES || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    let branch =
        reference.map(|name| format!(" on {}", printable(name.trim_start_matches("refs/heads/"))));
    let description = format!("commit {}{}", &id[..7], branch.unwrap_or_default());
    let commit = loose(git, id).or_else(|| packed(git, id));
    Some(Head { description, time: commit.and_then(|commit| committed_at(&commit)) })
}

fn resolve(git: &Node, reference: &str) -> Option<String> {
    git.child(reference).and_then(|file| file.note()).or_else(|| {
        let packed = git.child("packed-refs")?.note()?;
        let mut lines = packed.lines().filter_map(|line| line.split_once(' '));
        lines.find(|(_, name)| *name == reference).map(|(id, _)| id.to_owned())
    })
}

fn committed_at(commit: &[u8]) -> Option<Timestamp> {
    let commit = String::from_utf8_lossy(commit);
    let line = commit.lines().find(|line| line.starts_with("committer "))?;
    Timestamp::from_second(line.rsplit(' ').nth(1)?.parse().ok()?).ok()
}

fn inflate(packed: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    ZlibDecoder::new(packed).take(MEGABYTE).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn loose(git: &Node, id: &str) -> Option<Vec<u8>> {
    inflate(&git.child(&format!("objects/{}/{}", &id[..2], &id[2..]))?.read(MEGABYTE).ok()?)
}

fn packed(git: &Node, id: &str) -> Option<Vec<u8>> {
    let byte = |at: usize| u8::from_str_radix(id.get(2 * at..2 * at + 2)?, 16).ok();
    let id: Vec<_> = (0..ID_BYTES).map(byte).collect::<Option<_>>()?;
    let folder = git.child("objects/pack")?;
    folder.children().ok()?.iter().find_map(|file| {
        let pack = folder.child(&format!("{}.pack", file.name.strip_suffix(".idx")?))?;
        let index = file.read(KEPT_BYTES).ok()?;
        let offset = offset_in(&index, &id)?;
        // Commits come first in a pack, and a delta's base before the delta.
        let mut start = Vec::new();
        let wanted = KEPT_BYTES.min(offset as u64 + MEGABYTE);
        pack.stream(|content| Ok(content.take(wanted).read_to_end(&mut start))).ok()?.ok()?;
        object(&start, &index, offset, LONGEST_CHAIN)
    })
}

/// Looks an object up in a pack index of version 2.
fn offset_in(index: &[u8], id: &[u8]) -> Option<usize> {
    const IDS: usize = 8 + 256 * 4;
    let word = |at: usize| Some(u32::from_be_bytes(*index.get(at..)?.first_chunk()?) as usize);
    let count = word(IDS - 4).filter(|&count| count < index.len() && word(4) == Some(2))?;
    let place = index.get(IDS..)?.chunks(ID_BYTES).take(count).position(|listed| listed == id)?;
    word(IDS + count * (ID_BYTES + 4) + place * 4)
}

fn object(pack: &[u8], index: &[u8], offset: usize, chain: usize) -> Option<Vec<u8>> {
    let mut rest = pack.get(offset..)?;
    let kind = (rest.first()? >> 4) & 7;
    number(&mut rest)?;
    let base = match kind {
        1 => return inflate(rest),
        6 => {
            let (first, later) = number(&mut rest)?.split_first()?;
            let step = |sum: usize, byte: &u8| {
                Some(sum.checked_add(1)?.checked_mul(128)? | usize::from(byte & 127))
            };
            offset.checked_sub(later.iter().try_fold(usize::from(first & 127), step)?)?
        }
        7 => offset_in(index, rest.split_off(..ID_BYTES)?)?,
        _ => return None,
    };
    patch(&object(pack, index, base, chain.checked_sub(1)?)?, &inflate(rest)?)
}

/// Takes the bytes of a number of any length off the front.
fn number<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let last = bytes.iter().position(|byte| byte & 128 == 0)?;
    bytes.split_off(..=last)
}

fn patch(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    number(&mut delta)?;
    number(&mut delta)?;
    let mut result = Vec::new();
    while let Some(&order) = delta.split_off_first().filter(|_| (result.len() as u64) < MEGABYTE) {
        if order & 128 == 0 {
            result.extend(delta.split_off(..usize::from(order))?);
            continue;
        }
        let mut fields = [0; 8];
        for bit in (0..7).filter(|bit| order >> bit & 1 == 1) {
            fields[bit] = *delta.split_off_first()?;
        }
        let fields = u64::from_le_bytes(fields);
        let (start, length) = (fields as u32 as usize, (fields >> 32) as usize);
        result.extend(base.get(start..)?.get(..if length == 0 { 1 << 16 } else { length })?);
    }
    Some(result)
}
