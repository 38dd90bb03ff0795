//! Looks at the save that the pointer names, and looks again if anything is amiss.

use std::time::Duration;

use futures_util::future::OptionFuture;
use junimo_save_file::{Date, Season, Slot};

use super::saves::{DOWNLOAD_MARKER, Files, Pointer, SAVE_POINTER, Stat, read_text, stat};
use super::views::{self, Status};
use super::{Container, Content, Deployment, Layout, SETTINGS, SaveFile, SaveLog, SaveReader};
use crate::reach::{Exchange, FailureKind};

/// The game moves its files within milliseconds, and a copy in progress grows.
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

#[derive(Debug, Default)]
pub struct Saves {
    /// The save that the pointer names, if it names one.
    pub active: Option<Stat>,
    /// What that file holds.
    pub content: Option<Content>,
    /// Whether the game has kept the save before that one.
    pub has_previous: bool,
    /// The file that the game writes first, and then renames.
    pub temporary: Option<SaveFile>,
    /// The rest is known only after a second look.
    pub is_changing: bool,
    pub has_folder: bool,
    /// The first of the game's fallbacks that is not known to fail, if the main file does.
    pub fallback: Option<(Slot, Content)>,
    /// The log names another save than the pointer as loaded, and that one exists.
    pub has_other_loaded: bool,
}

impl views::Date {
    /// As a save gives it. `None` for a season that the game does not have.
    pub fn saved(&self) -> Option<Date> {
        Some(Date { year: self.year, season: Season::named(&self.season)?, day: self.day })
    }
}

/// The server's files, and the save that its pointer names.
pub(super) async fn read(
    reader: SaveReader<'_>,
    server: &Container,
    layout: &Layout,
) -> (Files, Saves) {
    let read = |usual| read_text(reader, server, layout.path(usual));
    let saves = async {
        let pointer = read(SAVE_POINTER).await;
        let saves = match Pointer::of(&pointer) {
            Pointer::To(name) => SavesFolder { reader, server, layout }.look(&name, None).await,
            _ => Saves::default(),
        };
        (pointer, saves)
    };
    let ((pointer, saves), marker, settings) =
        tokio::join!(saves, read(DOWNLOAD_MARKER), read(SETTINGS));
    ([(SAVE_POINTER, pointer), (DOWNLOAD_MARKER, marker), (SETTINGS, settings)].into(), saves)
}

/// One server's `Saves`.
pub(super) struct SavesFolder<'a> {
    pub reader: SaveReader<'a>,
    pub server: &'a Container,
    pub layout: &'a Layout,
}

impl SavesFolder<'_> {
    pub async fn look(&self, name: &str, earlier: Option<&Saves>) -> Saves {
        let main = async {
            let file = self.stat(self.file(name, Slot::Main)).await;
            let earlier = earlier.filter(|it| is_same(it.active.as_ref(), &file));
            let content = match earlier.and_then(|it| it.content.clone()) {
                Some(content) => content,
                None => self.open(name, Slot::Main, &file).await,
            };
            (file, content)
        };
        let ((active, content), previous, temporary) = tokio::join!(
            main,
            self.stat(self.file(name, Slot::Old)),
            self.stat(self.file(name, Slot::Temporary))
        );
        Saves {
            is_changing: earlier.is_some_and(|it| !is_same(it.active.as_ref(), &active)),
            active: Some(active),
            content: Some(content),
            has_previous: previous.is_ok_and(|file| file.bytes > 0),
            temporary: temporary.ok(),
            ..Saves::default()
        }
    }

    async fn fallback(&self, name: &str) -> Option<(Slot, Content)> {
        for &slot in &Slot::ORDER[1..] {
            let content = self.open(name, slot, &self.stat(self.file(name, slot)).await).await;
            if !matches!(content, Content::Damaged(_) | Content::Missing) {
                return Some((slot, content));
            }
        }
        None
    }

    fn folder(&self, name: &str) -> String {
        self.layout.save_folder(name)
    }

    fn file(&self, name: &str, slot: Slot) -> String {
        self.layout.save_file(name, slot)
    }

    async fn stat(&self, path: String) -> Stat {
        self.reader.budget.step(stat(self.reader.engine, self.server, path)).await
    }

    async fn open(&self, name: &str, slot: Slot, file: &Stat) -> Content {
        match file {
            Ok(file) => self.reader.open(self.server, &self.file(name, slot), file).await,
            Err(failure) if failure.kind == FailureKind::NotFound => Content::Missing,
            Err(failure) => Content::Unread(failure.to_string()),
        }
    }
}

fn is_same(earlier: Option<&Stat>, now: &Stat) -> bool {
    earlier.is_some_and(|earlier| earlier.as_ref().ok() == now.as_ref().ok())
}

/// The first look ran beside the API's answers, and may have met a save in progress. This one
/// comes after them, so a save that is still older than their date is really behind.
pub(super) async fn confirm(
    reader: SaveReader<'_>,
    deployment: &mut Deployment,
    exchanges: &[Exchange],
) {
    if deployment.layout.is_guessed {
        return;
    }
    let status = exchanges.iter().find(|it| it.path == "/status");
    let status = status.and_then(|it| it.json::<Status>().ok()).filter(|it| it.is_online);
    let loaded = SaveLog::of(&deployment.server).name.map(str::to_owned);
    let is_in_order = match &deployment.saves.content {
        Some(Content::Whole(farm)) => {
            status.is_none_or(|it| it.world.date.saved() == Some(farm.date))
        }
        Some(Content::Json | Content::Unread(_)) => true,
        Some(Content::Damaged(_) | Content::Missing) => false,
        None => status.is_none(),
    };
    let is_other = loaded.is_some() && loaded != deployment.active_save();
    if (is_in_order && !is_other) || reader.budget.pause(BETWEEN_LOOKS).await.is_err() {
        return;
    }

    let Deployment { server, layout, files, saves, .. } = deployment;
    let pointer = read_text(reader, server, layout.path(SAVE_POINTER)).await;
    let Pointer::To(name) = Pointer::of(files.entry(SAVE_POINTER).insert_entry(pointer).get())
    else {
        *saves = Saves::default();
        return;
    };
    let folder = SavesFolder { reader, server, layout };
    let other = loaded.filter(|loaded| *loaded != name).map(|it| folder.stat(folder.folder(&it)));
    let (now, own, other) = tokio::join!(
        folder.look(&name, Some(saves)),
        folder.stat(folder.folder(&name)),
        OptionFuture::from(other)
    );
    let is_broken = matches!(now.content, Some(Content::Damaged(_) | Content::Missing));
    let fallback = if is_broken { folder.fallback(&name).await } else { None };
    *saves = Saves {
        has_folder: fallback.is_some() || !own.is_err_and(|it| it.kind == FailureKind::NotFound),
        has_other_loaded: other.is_some_and(|it| it.is_ok()),
        fallback,
        ..now
    };
}
