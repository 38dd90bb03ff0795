//! The copies of the saves that SMAPI makes, one for each day on which the game starts.

use futures_util::future::OptionFuture;
use jiff::civil::Date;

use super::Container;
use super::saves::stat;
use crate::reach::{BODY_LIMIT, Budget, Engine, Failure, FailureKind, Printed};

pub const COPIES_FOLDER: &str = "/data/game/save-backups";

#[derive(Debug)]
pub struct NewestCopy {
    pub made: Date,
    pub bytes: i64,
}

pub(super) async fn newest(
    engine: &Engine,
    server: &Container,
    budget: &Budget,
) -> Result<Option<NewestCopy>, Failure> {
    // Docker itself lists a folder only by sending all that is in it.
    let list = engine.output_of(&server.id, &["ls", COPIES_FOLDER], None, BODY_LIMIT);
    let folder = stat(engine, server, COPIES_FOLDER.into());
    let (folder, printed) = tokio::join!(budget.step(folder), budget.step(list));
    match folder {
        Err(failure) if failure.kind == FailureKind::NotFound => return Ok(None),
        found => found?,
    };
    budget.step(newest_listed(engine, server, printed?)).await
}

async fn newest_listed(
    engine: &Engine,
    server: &Container,
    printed: Printed,
) -> Result<Option<NewestCopy>, Failure> {
    let names = String::from_utf8_lossy(&printed.stdout).into_owned();
    let dated = |name| Some((str::split_once(name, " - SMAPI ")?.0.parse().ok()?, name));
    let newest = names.lines().filter_map(dated).max().map(async |(made, name)| {
        let bytes = stat(engine, server, format!("{COPIES_FOLDER}/{name}")).await?.bytes;
        Ok(NewestCopy { made, bytes })
    });
    let (listed, newest) = tokio::join!(engine.wait_for_exit(printed), OptionFuture::from(newest));
    let listed = listed?;
    if listed.exit_code != 0 {
        return Err(Failure::other(listed.complaint("ls")));
    }
    newest.transpose()
}
