//! Reads an uploaded tar. All of it is read before anything is written, so a refused one changes nothing.

use bytes::Bytes;
use flate2::read::MultiGzDecoder;
use std::io::{self, Read};
use tar::{Archive, EntryType};

/// Of the upload, and of the tar once it is decompressed.
pub(super) const MAX_UPLOAD_BYTES: usize = 256 << 20;
const MAX_ENTRIES: usize = 10_000;
const MAX_PATH_BYTES: usize = 1024;

#[derive(Debug, PartialEq)]
pub(super) enum Flaw {
    Broken(String),
    /// This path leads out of the folder.
    Escapes(String),
    /// More than this.
    TooLarge(String),
    NotModelled(String),
}

impl From<io::Error> for Flaw {
    fn from(error: io::Error) -> Self {
        Self::Broken(error.to_string())
    }
}

pub(super) fn too_many_bytes() -> Flaw {
    Flaw::TooLarge(format!("{} MiB", MAX_UPLOAD_BYTES >> 20))
}

fn decompressed(upload: Bytes) -> Result<Bytes, Flaw> {
    match &upload[..] {
        [0x1f, 0x8b, 0x08, ..] => {
            let mut tar = Vec::new();
            MultiGzDecoder::new(&upload[..])
                .take(MAX_UPLOAD_BYTES as u64 + 1)
                .read_to_end(&mut tar)?;
            if tar.len() > MAX_UPLOAD_BYTES { Err(too_many_bytes()) } else { Ok(tar.into()) }
        }
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..]
        | [0xfd, b'7', b'z', b'X', b'Z', ..]
        | [0x28, 0xb5, 0x2f, 0xfd, ..] => {
            Err(Flaw::NotModelled("a tar that is compressed other than by gzip".into()))
        }
        _ => Ok(upload),
    }
}

/// Without dots and empty parts. As in Docker, an absolute name counts from the folder too.
fn clean(name: &str) -> Result<String, Flaw> {
    let mut parts = Vec::new();
    for part in name.split('/').filter(|part| !["", "."].contains(part)) {
        if part != ".." {
            parts.push(part);
        } else if parts.pop().is_none() {
            return Err(Flaw::Escapes(name.into()));
        }
    }
    Ok(parts.join("/"))
}

/// Each path, relative to the folder, with a file's content or with `None` for a folder.
pub(super) fn unpack(upload: Bytes) -> Result<Vec<(String, Option<Bytes>)>, Flaw> {
    let (tar, mut unpacked) = (decompressed(upload)?, Vec::new());
    for entry in Archive::new(&tar[..]).entries()? {
        // The library's own complaint would repeat the upload's bytes.
        let entry = entry.map_err(|_| Flaw::Broken("archive/tar: invalid tar header".into()))?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        if name.len() > MAX_PATH_BYTES {
            return Err(Flaw::TooLarge(format!("{MAX_PATH_BYTES} bytes in a path")));
        }
        if unpacked.len() == MAX_ENTRIES {
            return Err(Flaw::TooLarge(format!("{MAX_ENTRIES} files and folders")));
        }
        let content = match entry.header().entry_type() {
            EntryType::XGlobalHeader => continue,
            EntryType::Directory => None,
            EntryType::Regular if name.ends_with('/') => None,
            EntryType::Regular | EntryType::Continuous => {
                let rest = tar.get(entry.raw_file_position() as usize..).unwrap_or_default();
                let content = rest.get(..entry.size() as usize);
                let content = content.ok_or_else(|| Flaw::Broken("unexpected EOF".into()))?;
                // A copy, so that one small file does not keep the whole upload in memory.
                Some(Bytes::copy_from_slice(content))
            }
            _ => {
                return Err(Flaw::NotModelled(format!(
                    "{name:?}, which is no plain file or folder"
                )));
            }
        };
        unpacked.push((clean(&name)?, content));
    }
    Ok(unpacked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_inside_its_folder() {
        for (name, cleaned) in [("./a//b/", "a/b"), ("/etc/a", "etc/a"), ("a/../b", "b"), (".", "")]
        {
            assert_eq!(clean(name), Ok(cleaned.into()));
        }
        for name in ["..", "../a", "a/../../a", "/../a"] {
            assert_eq!(clean(name), Err(Flaw::Escapes(name.into())));
        }
    }
}
