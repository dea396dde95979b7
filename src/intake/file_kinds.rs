//! Tells source, media and archives apart by name. A submission is read before its language is
//! known, so "source" means code in any common language, whether or not fairmark can grade it.

use crate::file_name::FileName;
use crate::language::BUILT_IN;

/// Beside those of the built-in languages.
const OTHER_SOURCE: &str = "asm clj cs dart erl ex f90 go hs ipynb jl js kt lisp lua m ml pas php \
                            pl r rb s scala sh sql swift ts zig";
const MEDIA: &str = "pdf doc docx ppt pptx xls xlsx odt odp ods pages key epub png jpg jpeg gif \
                     bmp tif tiff heic webp mp3 wav m4a mp4 mov avi mkv webm";
const PROSE_AND_SETTINGS: &str =
    "txt md rtf htm html csv tsv log xml json toml yml yaml lock cfg ini properties mf url";
const ARCHIVES: &str = "zip tar tgz gz rar 7z bz2 tbz2 xz txz zst zipx";

/// Whether `word` is in a list that has blanks between its words.
pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

fn has_extension_among(list: &str, name: &str) -> bool {
    is_among(list, &FileName::new(name).extension())
}

/// Whether it is named as code in a common language, as `Main.java` and `Main.java.txt` are.
pub fn is_source(name: &str) -> bool {
    let (without_extension, _) = FileName::new(name).split_extension();
    let is_text = FileName::new(name).extension() == "txt";
    let extension = FileName::new(if is_text { without_extension } else { name }).extension();
    is_among(OTHER_SOURCE, &extension)
        || BUILT_IN.iter().any(|spec| spec.extensions.contains(&extension.as_str()))
}

/// Whether it could be code in any language at all.
pub fn may_be_source(name: &str) -> bool {
    let (without_extension, _) = FileName::new(name).split_extension();
    let is_something_else = is_media(name)
        || has_extension_among(PROSE_AND_SETTINGS, name)
        || is_among("readme license makefile", &without_extension.to_lowercase())
        || name.starts_with('.');
    is_source(name) || !is_something_else
}

/// Whether a program might read it, going by its name alone.
pub fn may_be_data(name: &str) -> bool {
    let (without_extension, _) = FileName::new(name).split_extension();
    let is_about_the_work = has_extension_among("md rtf", name)
        || is_among("readme license makefile cargo cmakelists", &without_extension.to_lowercase());
    !(is_about_the_work || is_source(name) || is_media(name) || name.starts_with('.'))
}

pub fn is_media(name: &str) -> bool {
    has_extension_among(MEDIA, name)
}

pub fn is_archive(name: &str) -> bool {
    has_extension_among(ARCHIVES, name)
}

/// `lab` for `lab.zip` or `lab.tar.gz`, and `None` for what is not named as an archive.
pub fn archive_stem(name: &str) -> Option<&str> {
    if !is_archive(name) {
        return None;
    }
    let (stem, _) = FileName::new(name).split_extension();
    let inner = FileName::new(stem);
    Some(if inner.extension() == "tar" { inner.split_extension().0 } else { stem })
}
