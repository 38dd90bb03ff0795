//! The server's side of a backup. Docker's archive call only reads, and needs no running container.

use bollard::query_parameters::ContainerArchiveInfoOptions;
use futures_util::future::try_join_all;
use junimo_save_file::{INFO_FILE, Slot};

use super::Error;
use super::manifest::{MOD_DATA, SETTINGS_COPY, Stamp};
use super::pack::Packer;
use crate::gather::{Container, Found, Layout, Machine, SAVE_POINTER, inspect, save_name, stat};
use crate::reach::Budget;
use crate::reach::{Engine, Failure, FailureKind};

/// A temporary save that is older than this was left by a crash.
const MAX_SAVING_SECONDS: i64 = 60;

pub struct Origin<'a> {
    /// [`Machine::identity`], where the engine tells it.
    pub host: Option<String>,
    engine: &'a Engine,
    budget: &'a Budget,
    server: Container,
    layout: Layout,
}

/// The files that a night's save touches. Two looks that are equal had no save between them.
#[derive(Default, PartialEq)]
pub struct Look {
    pub name: Option<String>,
    pub save: Option<Stamp>,
    info: Option<Stamp>,
    temporary: [Option<Stamp>; 2],
}

impl<'a> Origin<'a> {
    pub async fn open(
        engine: &'a Engine,
        found: &Found,
        budget: &'a Budget,
    ) -> Result<Self, Error> {
        let server = inspect(engine, &found.server, budget).await?;
        let (layout, machine) =
            tokio::join!(Layout::find(engine, &server, budget), budget.step(Machine::read(engine)));
        Ok(Self { host: machine.ok().map(|it| it.identity), engine, budget, layout, server })
    }

    pub fn is_running(&self) -> bool {
        self.server.is_running()
    }

    pub async fn look(&self) -> Result<Look, Error> {
        let pointer = self.layout.path(SAVE_POINTER);
        let pointer = self.budget.step(self.engine.read_text(&self.server.id, &pointer));
        let Some(name) = if_there(pointer.await)?.as_deref().and_then(save_name) else {
            return Ok(Look::default());
        };
        let stamp = async |file: String| {
            let path = format!("{}/Saves/{name}/{file}", self.layout.saves_folder);
            let file = if_there(self.budget.step(stat(self.engine, &self.server, path)).await)?;
            Ok::<_, Failure>(file.map(|it| Stamp { bytes: it.bytes, written: it.written }))
        };
        let files = [Slot::Main, Slot::Temporary]
            .map(|it| [&name, INFO_FILE].map(|name| it.file_name(name)));
        let stamps = try_join_all(files.into_iter().flatten().map(stamp)).await?;
        let (save, info, temporary) = (stamps[0], stamps[1], [stamps[2], stamps[3]]);
        Ok(Look { name: Some(name), save, info, temporary })
    }

    pub async fn is_saving(&self, look: &Look) -> Result<bool, Error> {
        let written = look.temporary.iter().flatten().filter_map(|it| it.written).max();
        let Some(written) = written.filter(|_| self.is_running()) else { return Ok(false) };
        let now = self.budget.step(Machine::read(self.engine)).await?.time;
        Ok(now.is_none_or(|now| now.duration_since(written).as_secs() < MAX_SAVING_SECONDS))
    }

    /// Also gives the paths of what the server does not have.
    pub async fn copy(&self, mut packer: Packer) -> Result<(Packer, Vec<String>), Error> {
        let Layout { saves_folder, settings, .. } = &self.layout;
        // With `/.` Docker follows a link to the folder.
        let parts = [
            (format!("{saves_folder}/Saves/."), ""),
            (format!("{saves_folder}/.smapi/."), MOD_DATA),
            (self.followed(settings).await?, SETTINGS_COPY),
        ];
        let mut absent = Vec::new();
        for (path, place) in parts {
            match if_there(self.engine.download(&self.server.id, &path, self.budget).await)? {
                Some(archive) => {
                    let add = move |tar| packer.add(tar, place).map(|()| packer);
                    packer = archive.read_with(add).await??;
                }
                None if place.is_empty() => return Err(Error::NoSaves),
                None => absent.push(path.trim_end_matches("/.").to_owned()),
            }
        }
        Ok((packer, absent))
    }

    /// What `path` is a link to, or else itself.
    async fn followed(&self, path: &str) -> Result<String, Failure> {
        let options = Some(ContainerArchiveInfoOptions { path: path.into() });
        let info = self.engine.docker.get_container_archive_info(&self.server.id, options);
        let info = if_there(self.budget.step(async { Ok(info.await?) }).await)?;
        Ok(info.map(|it| it.link_target).filter(|it| !it.is_empty()).unwrap_or(path.into()))
    }
}

fn if_there<T>(found: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match found {
        Err(failure) if failure.kind == FailureKind::NotFound => Ok(None),
        found => found.map(Some),
    }
}
