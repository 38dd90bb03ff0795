//! Turns Docker's tar streams into one zip. No name from the host ever becomes a path here.

use std::cell::Cell;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Write};

use jiff::{Timestamp, tz::TimeZone};
use tar::{Entry, EntryType};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Error;
use super::manifest::{MANIFEST, Manifest, SERVER_DATA, SETTINGS_COPY};

const MAX_ENTRIES: usize = 10_000;
const MAX_BYTES: u64 = 2 << 30;
/// Of the headers of one entry, which the tar reader holds in memory.
const MAX_HEADER_BYTES: u64 = 64 << 10;
const MAX_NAME_BYTES: usize = 1024;
const TAR_BLOCK: u64 = 512;

pub struct Packer {
    zip: ZipWriter<File>,
    /// Of each file so far, by its name in the zip.
    sizes: HashMap<String, u64>,
    entries: usize,
    bytes: u64,
    left_out: Vec<String>,
}

/// Reads no more than it was last allowed to.
struct Rationed<'a, R>(R, &'a Cell<u64>);

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(reader, allowed) = self;
        if allowed.get() == 0 {
            return Err(io::Error::other("an entry's header is too long"));
        }
        let length = reader.take(allowed.get()).read(buffer)?;
        allowed.set(allowed.get() - length as u64);
        Ok(length)
    }
}

impl Packer {
    pub fn new(file: File) -> Self {
        let zip = ZipWriter::new(file);
        Self { zip, sizes: HashMap::new(), entries: 0, bytes: 0, left_out: Vec::new() }
    }

    /// Adds the file or folder that `tar` holds, under the name `place`. An empty one is the root.
    pub fn add(&mut self, tar: impl Read, place: &str) -> Result<(), Error> {
        let allowed = Cell::new(MAX_HEADER_BYTES);
        let mut archive = tar::Archive::new(Rationed(tar, &allowed));
        for entry in archive.entries().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            self.entries += 1;
            if self.entries > MAX_ENTRIES {
                return Err(Error::Refused(format!("there are over {MAX_ENTRIES} files to copy")));
            }
            self.count(entry.size())?;
            allowed.set(entry.size() + MAX_HEADER_BYTES);
            self.add_entry(entry, place)?;
            allowed.set(MAX_HEADER_BYTES);
        }
        // A tar ends with two empty blocks. The reader has taken one, and is content with none.
        let end = io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(unreadable)?;
        if end < TAR_BLOCK { Err(Error::Changed) } else { Ok(()) }
    }

    /// Also gives the names of what a zip cannot hold.
    pub fn finish(mut self, manifest: &Manifest) -> io::Result<Vec<String>> {
        self.zip.start_file(MANIFEST, options(manifest.made))?;
        self.zip.write_all(&serde_json::to_vec_pretty(manifest)?)?;
        self.zip.finish()?.sync_all()?;
        Ok(self.left_out)
    }

    fn count(&mut self, bytes: u64) -> Result<(), Error> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MAX_BYTES {
            return Err(Error::Refused(format!("there are over {} GiB to copy", MAX_BYTES >> 30)));
        }
        Ok(())
    }

    fn add_entry(&mut self, mut entry: Entry<impl Read>, place: &str) -> Result<(), Error> {
        let name = name_in_zip(&entry.path_bytes(), place)?;
        let kind = entry.header().entry_type();
        // Left by somebody who unzipped an earlier backup into Saves.
        let is_in_the_way = place.is_empty() && name.split('/').next() == Some(SERVER_DATA);
        if kind.is_dir() || is_in_the_way {
            return copy(&mut entry, &mut io::sink());
        }
        if self.sizes.contains_key(&name) || name.is_empty() {
            return Err(Error::Refused(format!("Docker's archive lists \"{name}\" twice")));
        }
        let is_portable = !name.contains(|it: char| it.is_control() || "\\\u{fffd}".contains(it));
        if is_portable && kind == EntryType::Regular {
            let written = entry.header().mtime().ok().and_then(|it| i64::try_from(it).ok());
            let written = written.and_then(|it| Timestamp::from_second(it).ok());
            self.zip.start_file(&name, options(written.unwrap_or_default())).map_err(unwritable)?;
            self.sizes.insert(name, entry.size());
            return copy(&mut entry, &mut self.zip);
        }
        if is_portable && kind == EntryType::Link {
            let first = name_in_zip(&entry.link_name_bytes().unwrap_or_default(), place)?;
            if let Some(&size) = self.sizes.get(&first) {
                self.count(size)?;
                self.zip.deep_copy_file(&first, &name).map_err(unwritable)?;
                self.sizes.insert(name, size);
                return copy(&mut entry, &mut io::sink());
            }
        }
        self.left_out.push(name);
        copy(&mut entry, &mut io::sink())
    }
}

/// A folder is asked for by its contents, with `/.`. The one lone file takes the name of its place.
fn name_in_zip(path: &[u8], place: &str) -> Result<String, Error> {
    if path.len() > MAX_NAME_BYTES {
        return Err(Error::Refused(format!("a file's name is over {MAX_NAME_BYTES} bytes long")));
    }
    let path = String::from_utf8_lossy(path);
    if path.starts_with('/') || path.split('/').any(|part| part == "..") {
        return Err(Error::Refused(format!("a path leaves the folder that was asked for: {path}")));
    }
    let parts =
        [place].into_iter().chain(path.split('/').skip(usize::from(place == SETTINGS_COPY)));
    Ok(parts.filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/"))
}

/// Unlike `io::copy`, tells the host's faults from those of this machine's disk.
fn copy(entry: &mut Entry<impl Read>, to: &mut impl Write) -> Result<(), Error> {
    let (mut left, mut buffer) = (entry.size(), vec![0; 64 << 10]);
    while left > 0 {
        let length = entry.read(&mut buffer).map_err(unreadable)?;
        if length == 0 {
            // Docker ends its archive when a file shrinks under it.
            return Err(Error::Changed);
        }
        to.write_all(&buffer[..length]).map_err(unwritable)?;
        left -= length as u64;
    }
    Ok(())
}

fn options(written: Timestamp) -> SimpleFileOptions {
    let at = written.to_zoned_datetime(TimeZone::UTC);
    let [month, day, hour, minute, second] =
        [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(i8::unsigned_abs);
    let year = at.year().unsigned_abs();
    let time = zip::DateTime::from_date_and_time(year, month, day, hour, minute, second);
    SimpleFileOptions::default().last_modified_time(time.unwrap_or_default())
}

fn unreadable(error: io::Error) -> Error {
    Error::Refused(format!("Docker's archive cannot be read: {error}"))
}

fn unwritable(error: impl Into<io::Error>) -> Error {
    Error::Disk(error.into())
}

#[cfg(test)]
mod tests;
