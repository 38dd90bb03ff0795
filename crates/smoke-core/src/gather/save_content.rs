//! Opens one file of a save, unless an earlier run has already opened it as it is now.

use std::time::Duration;

use jiff::Timestamp;
use junimo_save_file::{Date, Error, Save, read_save};
use serde::{Deserialize, Serialize};

use super::{Container, SaveFile};
use crate::reach::Budget;
use crate::reach::{Engine, FailureKind};
use crate::state::{Record, StateDir};

pub(super) const MAX_FETCH_TIME: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Whole(SavedFarm),
    /// With the cause, which reads on from the file's name.
    Damaged(String),
    Missing,
    /// As in format 1 of the fakes' saves.
    Json,
    /// Nothing is known of the file, for this reason.
    Unread(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedFarm {
    pub id: u64,
    pub name: String,
    pub date: Date,
    /// Their names, to mask when the API cannot list them.
    #[serde(default)]
    pub farmhands: Vec<String>,
}

impl From<Result<Save, Error>> for Content {
    fn from(read: Result<Save, Error>) -> Self {
        match read {
            Ok(save) => {
                let farmhands = save.farmhands.into_iter().map(|it| it.name).collect();
                Self::Whole(SavedFarm {
                    id: save.id,
                    name: save.farm_name,
                    date: save.date,
                    farmhands,
                })
            }
            Err(Error::Json) => Self::Json,
            // The game has none of these limits.
            Err(
                why @ (Error::Io(_)
                | Error::TooDeep
                | Error::TooLarge
                | Error::TextTooLong
                | Error::ValueTooLong
                | Error::TooManyFarmhands),
            ) => Self::Unread(format!("it {why}")),
            Err(why) => Self::Damaged(why.to_string()),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Opened {
    stamp: Stamp,
    content: Content,
}

impl Record for Opened {
    const FOLDER: &str = "saves";
    const FORMAT: u32 = 1;
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp {
    bytes: i64,
    written: Timestamp,
    /// A power cut can fill a file with zeros and leave its size and time, so each start counts.
    started: Option<Timestamp>,
    container: String,
}

/// What it takes to read a server's saves.
#[derive(Clone, Copy)]
pub struct SaveReader<'a> {
    pub engine: &'a Engine,
    pub budget: &'a Budget,
    /// Where results are remembered, if they are.
    pub state: Option<&'a StateDir>,
}

impl SaveReader<'_> {
    pub(super) async fn open(self, server: &Container, path: &str, file: &SaveFile) -> Content {
        let key = format!("{} {path}", server.name);
        let stamp = file.written.map(|written| Stamp {
            bytes: file.bytes,
            written,
            started: server.started_at,
            container: server.id.clone(),
        });
        if let Some(Ok(earlier)) = self.state.and_then(|state| state.load::<Opened>(&key))
            && Some(earlier.stamp) == stamp
        {
            return earlier.content;
        }
        let fetch = self.engine.stream_file(&server.id, path, self.budget, |file| read_save(file));
        let content = match self.budget.within(MAX_FETCH_TIME, fetch).await {
            Ok(read) => Content::from(read),
            Err(failure) if failure.kind == FailureKind::NotFound => return Content::Missing,
            Err(failure) => Content::Unread(failure.to_string()),
        };
        if let Some((state, stamp)) = self.state.zip(stamp)
            && !matches!(content, Content::Unread(_))
        {
            // If this fails, the next run only fetches the file again.
            let _ = state.store(&key, &Opened { stamp, content: content.clone() });
        }
        content
    }
}
