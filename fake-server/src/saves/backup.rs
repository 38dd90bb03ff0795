//! SMAPI's Save Backup mod: at a launch, one zip of all saves for each day.

use super::{Saves, saves_folder};
use crate::{GAME_DIR, SAVES_DIR, SMAPI_VERSION};
use jiff::{Timestamp, tz::TimeZone};
use std::io::{self, Cursor, Write};
use zip::{DateTime, ZipWriter, write::SimpleFileOptions};

const MAX_BACKUPS: usize = 10;
/// A zip ends with its comment. Only a zip with this one is ever deleted.
const COMMENT: &str = "Fake Junimo";

impl Saves {
    /// Gives the zip's path, if one was made.
    pub fn back_up(&self, now: Timestamp) -> io::Result<Option<String>> {
        let (folder, day) = (format!("{GAME_DIR}/save-backups"), now.strftime("%Y-%m-%d"));
        let game = &self.game_version;
        let path = format!("{folder}/{day} - SMAPI {SMAPI_VERSION} with Stardew Valley {game}.zip");
        let mut names = self.files.list(&saves_folder());
        names.retain(|name| name.rsplit('_').next().is_some_and(|id| id.parse::<u64>().is_ok()));
        names.retain(|name| self.exists(name));
        // Somebody else's saves are copied nowhere.
        let is_foreign = self.files.locate(SAVES_DIR).0.is_foreign();
        if names.is_empty() || is_foreign || self.files.exists(&path) {
            return Ok(None);
        }
        self.files.write(&path, self.zip(&names, now)?)?;
        for name in self.files.list(&folder).iter().rev().skip(MAX_BACKUPS) {
            let old = format!("{folder}/{name}");
            if self.files.read(&old).is_ok_and(|zip| zip.ends_with(COMMENT.as_bytes())) {
                self.files.remove(&old)?;
            }
        }
        Ok(Some(path))
    }

    fn zip(&self, names: &[String], now: Timestamp) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.set_comment(COMMENT)?;
        for name in names {
            let folder = format!("{}/{name}", saves_folder());
            for file in self.files.list(&folder) {
                let path = format!("{folder}/{file}");
                let content = match self.files.read(&path) {
                    Err(error) if error.kind() == io::ErrorKind::IsADirectory => continue,
                    content => content?,
                };
                let options = SimpleFileOptions::default()
                    .compression_level(Some(1))
                    .last_modified_time(zip_time(self.files.modified(&path).unwrap_or(now)));
                zip.start_file(format!("{name}/{file}"), options)?;
                zip.write_all(&content)?;
            }
        }
        Ok(zip.finish()?.into_inner())
    }
}

fn zip_time(time: Timestamp) -> DateTime {
    let time = time.to_zoned_datetime(TimeZone::UTC);
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(i8::unsigned_abs);
    DateTime::from_date_and_time(time.year().unsigned_abs(), month, day, hour, minute, second)
        .unwrap_or_default()
}
