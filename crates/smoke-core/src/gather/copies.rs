//! The copies of the saves that SMAPI makes, one for each day on which the game starts.

use jiff::civil::Date;

use super::Container;
use super::saves::stat;
use crate::reach::{BODY_LIMIT, Engine, Failure, FailureKind};

pub const COPIES_FOLDER: &str = "/data/game/save-backups";

#[derive(Debug)]
pub struct NewestCopy {
    pub made: Date,
    pub bytes: i64,
}

pub(super) async fn newest(
    engine: &Engine,
    server: &Container,
) -> Result<Option<NewestCopy>, Failure> {
    match stat(engine, server, COPIES_FOLDER.into()).await {
        Err(failure) if failure.kind == FailureKind::NotFound => return Ok(None),
        found => found?,
    };
    // Docker itself lists a folder only by sending all that is in it.
    let listed = engine.exec(&server.id, &["ls", COPIES_FOLDER], None, BODY_LIMIT).await?;
    if listed.exit_code != 0 {
        return Err(Failure::other(listed.complaint("ls")));
    }
    let names = String::from_utf8_lossy(&listed.stdout);
    let dated = |name| Some((str::split_once(name, " - SMAPI ")?.0.parse().ok()?, name));
    let Some((made, name)) = names.lines().filter_map(dated).max() else { return Ok(None) };
    let bytes = stat(engine, server, format!("{COPIES_FOLDER}/{name}")).await?.bytes;
    Ok(Some(NewestCopy { made, bytes }))
}
