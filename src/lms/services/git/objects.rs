//! Reads one commit from a clone's loose objects or packs. Every size and chain of deltas in there
//! is the student's to choose, so each is limited, and a commit past a limit simply has no time.

use crate::intake::{FileNode, KEPT_BYTES, MEGABYTE};
use flate2::read::ZlibDecoder;
use gix_hash::ObjectId;
use gix_object::CommitRefIter;
use gix_pack::data::decode::{entry, header};
use jiff::Timestamp;
use std::io::Read;
use std::path::PathBuf;

const COMMIT_BYTES: u64 = MEGABYTE;
/// For resolving deltas, which takes room for two commits and the deltas between them.
const WORKING_BYTES: usize = 4 * MEGABYTE as usize;
/// Of all of a clone's packs and their indexes together.
const PACK_BYTES: u64 = 2 * KEPT_BYTES;
/// Git itself writes no longer chain of deltas by default.
const LONGEST_CHAIN: u32 = 50;

type PackIndex = gix_pack::index::File<Vec<u8>>;
type PackData = gix_pack::data::File<Vec<u8>>;

/// `git` is the `.git` folder.
pub fn commit_time(git: &FileNode, id: ObjectId) -> Option<Timestamp> {
    let commit = loose_commit(git, id).or_else(|| packed_commit(git, id))?;
    let committer = CommitRefIter::from_bytes(&commit, id.kind()).committer().ok()?;
    Timestamp::from_second(committer.time().ok()?.seconds).ok()
}

fn loose_commit(git: &FileNode, id: ObjectId) -> Option<Vec<u8>> {
    let hex = id.to_string();
    let file = git.child(&format!("objects/{}/{}", &hex[..2], &hex[2..]))?;
    let compressed = file.read(COMMIT_BYTES).ok()?;
    let mut object = Vec::new();
    ZlibDecoder::new(compressed.as_slice()).take(COMMIT_BYTES).read_to_end(&mut object).ok()?;
    let (_kind, _size, header_length) = gix_object::decode::loose_header(&object).ok()?;
    Some(object.get(header_length..)?.to_vec())
}

fn packed_commit(git: &FileNode, id: ObjectId) -> Option<Vec<u8>> {
    let folder = git.child("objects/pack")?;
    let mut allowance = PACK_BYTES;
    for index_file in folder.children().ok()? {
        if let Some(stem) = index_file.name.strip_suffix(".idx")
            && let Some(pack_file) = folder.child(&format!("{stem}.pack"))
            && let Some(commit) = commit_in_pack(&index_file, &pack_file, id, &mut allowance)
        {
            return Some(commit);
        }
    }
    None
}

/// What is read is taken from `allowance`.
fn commit_in_pack(
    index_file: &FileNode,
    pack_file: &FileNode,
    id: ObjectId,
    allowance: &mut u64,
) -> Option<Vec<u8>> {
    *allowance = allowance.checked_sub(index_file.size())?;
    let index_bytes = index_file.read(KEPT_BYTES).ok()?;
    // gix wants a path only for its messages.
    let index = PackIndex::from_data(index_bytes, PathBuf::new(), id.kind()).ok()?;
    let offset = index.pack_offset_at_index(index.lookup(id)?);
    // Commits come first in a pack, and a delta's base before the delta. So the start is enough,
    // even where a student has committed gigabytes of data.
    let wanted = offset.saturating_add(COMMIT_BYTES).min(KEPT_BYTES).min(pack_file.size());
    *allowance = allowance.checked_sub(wanted)?;
    let pack = PackData::from_data(pack_file.read_start(wanted).ok()?, PathBuf::new(), id.kind());
    decode(&index, &pack.ok()?.with_alloc_limit_bytes(Some(WORKING_BYTES)), offset)
}

fn decode(index: &PackIndex, pack: &PackData, offset: u64) -> Option<Vec<u8>> {
    let packed = pack.entry(offset).ok()?;
    let mut inflate = gix_zlib::Inflate::default();
    // gix limits memory but not time, so the chain is measured before it is applied.
    let shape = pack.decode_header(packed.clone(), &mut inflate, &|base| {
        Ok(find_entry(index, pack, base).map(header::ResolvedBase::InPack))
    });
    if shape.ok()?.num_deltas > LONGEST_CHAIN {
        return None;
    }
    let mut commit = Vec::new();
    let outcome = pack.decode_entry(
        packed,
        &mut commit,
        &mut inflate,
        &|base, _| Ok(find_entry(index, pack, base).map(entry::ResolvedBase::InPack)),
        &mut gix_pack::cache::Never,
    );
    if outcome.ok()?.kind.is_commit() { Some(commit) } else { None }
}

fn find_entry(
    index: &PackIndex,
    pack: &PackData,
    id: &gix_hash::oid,
) -> Option<gix_pack::data::Entry> {
    pack.entry(index.pack_offset_at_index(index.lookup(id)?)).ok()
}
