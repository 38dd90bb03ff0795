//! Reads one deployment through Docker: its containers, files, disk, API and sidecar.

use std::collections::BTreeMap;

use bollard::query_parameters::{ContainerArchiveInfoOptions, InspectImageOptions};
use futures_util::future::{OptionFuture, join, join_all};
use jiff::Timestamp;
use url::Url;

use super::copies::{self, NewestCopy};
use super::views::Health;
use super::{Container, Found, log, read_api};
use crate::budget::Budget;
use crate::reach::{Api, BODY_LIMIT, Engine, Exchange, Failure, Host, Service};
use crate::redact::Redactor;

pub const SAVES_FOLDER: &str = "/config/xdg/config/StardewValley";
pub const SAVE_POINTER: &str =
    "/config/xdg/config/StardewValley/.smapi/mod-data/junimohost.server/junimohost.gameloader.json";
pub const DOWNLOAD_MARKER: &str = "/data/game/.download-manifest-413150";
pub const SETTINGS: &str = "/data/settings/server-settings.json";

pub const SIDECAR_ROUTES: [&str; 2] = ["/health", "/steam/lobby/status"];
const INVITE_FILE: &str = "/tmp/invite-code.txt";
const SERVER_LOG_LINES: usize = 2000;
const SIDECAR_LOG_LINES: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub docker_version: String,
    /// As `uname -m` gives it.
    pub architecture: String,
    pub time: Option<Timestamp>,
    /// How far the host's clock is ahead of this machine's, in seconds.
    pub skew: Option<i64>,
}

impl Machine {
    pub async fn read(engine: &Engine) -> Result<Self, Failure> {
        let info = engine.docker.info().await?;
        let time: Option<Timestamp> = info.system_time.and_then(|time| time.parse().ok());
        Ok(Self {
            docker_version: info.server_version.unwrap_or_default(),
            architecture: info.architecture.unwrap_or_default(),
            time,
            skew: time.map(|time| time.duration_since(Timestamp::now()).as_secs()),
        })
    }
}

#[derive(Debug, Default)]
pub struct Deployment {
    pub name: String,
    pub server: Container,
    pub sidecar: Option<Container>,
    /// As Docker names it: `amd64`, `arm64`.
    pub image_architecture: Option<String>,
    /// The text of each of the files named above, by its usual path.
    pub files: BTreeMap<&'static str, Result<String, Failure>>,
    /// The save that the pointer names, if it names one.
    pub save: Option<Result<SaveFile, Failure>>,
    /// Whether the game has kept the save before that one.
    pub has_previous_save: bool,
    pub newest_copy: Option<Result<Option<NewestCopy>, Failure>>,
    /// When the file that the API takes its invite code from was written.
    pub invite_written: Option<Timestamp>,
    /// The disk under the saves, if the server runs.
    pub disk: Option<Result<Disk, Failure>>,
    /// What became of asking the published port, if there is one and it can be reached from here.
    pub published_port: Option<Result<(), String>>,
}

#[derive(Debug)]
pub struct SaveFile {
    pub bytes: i64,
    pub written: Option<Timestamp>,
}

#[derive(Debug)]
pub struct Disk {
    pub free_kib: u64,
}

impl Deployment {
    pub fn file(&self, path: &str) -> Option<&str> {
        self.files.get(path)?.as_deref().ok()
    }

    /// The name of the save that the next start will load.
    pub fn active_save(&self) -> Option<String> {
        save_name(self.file(SAVE_POINTER)?)
    }

    pub(super) fn mask(&mut self, redactor: &Redactor) {
        let mut containers: Vec<_> = self.sidecar.iter_mut().chain([&mut self.server]).collect();
        containers.iter().for_each(|container| container.learn(redactor));
        self.files.values().flatten().for_each(|text| redactor.learn_json(text));
        containers.iter_mut().for_each(|container| container.mask(redactor));
        self.files.values_mut().flatten().for_each(|text| *text = redactor.mask_json(text));
        let failures = self.save.iter_mut().filter_map(|save| save.as_mut().err());
        let failures = failures
            .chain(self.newest_copy.iter_mut().filter_map(|it| it.as_mut().err()))
            .chain(self.disk.iter_mut().filter_map(|it| it.as_mut().err()));
        for failure in failures.chain(self.files.values_mut().filter_map(|it| it.as_mut().err())) {
            failure.detail = redactor.mask_text(&failure.detail);
        }
    }
}

/// Also gives the exchanges, and the server's API if it is meant to have one.
pub async fn read_deployment(
    host: &Host,
    found: &Found,
    budget: &Budget,
) -> Result<(Deployment, Vec<Exchange>, Option<Api>), Failure> {
    let engine = &host.engine;
    let sidecar = OptionFuture::from(found.sidecar.as_ref().map(|id| inspect(engine, id, budget)));
    let (server, sidecar) = tokio::join!(inspect(engine, &found.server, budget), sidecar);
    let (mut server, mut sidecar) = (server?, sidecar.transpose()?);

    let api = async {
        let (api, published_port) = server_api(host, &server, budget).await;
        (read_api(&api, budget).await, api, published_port)
    };
    let api = OptionFuture::from((server.is_running() && server.is_api_enabled()).then_some(api));
    let disk = server.is_running().then(|| budget.step(disk(engine, &server.id)));
    let image = budget.step(async {
        Ok(engine.docker.inspect_image(&server.image_id, None::<InspectImageOptions>).await?)
    });
    let read_log = |id, lines| budget.step(engine.log(id, lines));
    let sidecar_log = found.sidecar.as_deref().map(|id| read_log(id, SIDECAR_LOG_LINES));
    let stored = async {
        tokio::join!(
            read_files(engine, &server, budget),
            budget.step(copies::newest(engine, &server))
        )
    };
    let (api, of_sidecar, disk, stored, invite, image, server_log, sidecar_log) = tokio::join!(
        api,
        ask_sidecar(engine, &server, budget),
        OptionFuture::from(disk),
        stored,
        budget.step(stat(engine, &server, INVITE_FILE.into())),
        image,
        read_log(&found.server, SERVER_LOG_LINES),
        OptionFuture::from(sidecar_log),
    );

    let ((files, saves), newest_copy) = stored;
    let (save, previous_save) = saves.unzip();
    server.log = server_log.ok().as_deref().map(log::parse);
    if let Some((sidecar, Ok(text))) = sidecar.as_mut().zip(sidecar_log) {
        sidecar.log = Some(log::parse(&text));
    }
    let (mut exchanges, api, published_port) =
        api.map_or((Vec::new(), None, None), |(read, api, port)| (read, Some(api), port));
    exchanges.extend(of_sidecar);
    let deployment = Deployment {
        name: found.name.clone(),
        server,
        sidecar,
        image_architecture: image.ok().and_then(|image| image.architecture),
        files,
        save,
        has_previous_save: previous_save.is_some_and(|it| it.is_ok_and(|file| file.bytes > 0)),
        newest_copy: Some(newest_copy),
        invite_written: invite.ok().and_then(|file| file.written),
        disk,
        published_port,
    };
    Ok((deployment, exchanges, api))
}

pub async fn inspect(engine: &Engine, id: &str, budget: &Budget) -> Result<Container, Failure> {
    let inspected = budget.step(async { Ok(engine.docker.inspect_container(id, None).await?) });
    Ok(Container::of(inspected.await?))
}

/// Uses the published port if a server answers there, and goes inside otherwise. The key is sent
/// only after that, since something else may be listening on the host's port.
pub async fn server_api(
    host: &Host,
    server: &Container,
    budget: &Budget,
) -> (Api, Option<Result<(), String>>) {
    let (key, port) = (server.variable("API_KEY"), server.api_port());
    let mut published_port = None;
    if let Some(port) = server.port(&format!("{port}/tcp"))
        && let Ok(api) =
            budget.step(host.published(Service::Server, port.bound_to, port.published)).await
    {
        match api.get(budget, "/health").await.json::<Health>() {
            Ok(_) => return (api.with_key(key), Some(Ok(()))),
            Err(why) => published_port = Some(Err(why)),
        }
    }
    let api = Api::on_port_inside(Service::Server, port, &host.engine, &server.id);
    (api.with_key(key), published_port)
}

/// Asks from the server's container, by the address that the server itself uses.
async fn ask_sidecar(engine: &Engine, server: &Container, budget: &Budget) -> Vec<Exchange> {
    let url = server.variable("STEAM_AUTH_URL").and_then(|url| Url::parse(url).ok());
    let Some(url) = url.filter(|url| url.scheme().starts_with("http") && server.is_running())
    else {
        return Vec::new();
    };
    let sidecar = Api::inside(Service::Steam, url, engine, &server.id);
    // The sidecar's other routes log in to Steam or give out a secret.
    join_all(SIDECAR_ROUTES.map(|path| sidecar.get(budget, path))).await
}

type Files = BTreeMap<&'static str, Result<String, Failure>>;
type Stat = Result<SaveFile, Failure>;

/// Also looks at the active save, and at the one before it.
async fn read_files(
    engine: &Engine,
    server: &Container,
    budget: &Budget,
) -> (Files, Option<(Stat, Stat)>) {
    let read = async |usual: &'static str| {
        let moved = server.variable("SETTINGS_PATH").filter(|_| usual == SETTINGS);
        let bytes = budget.step(engine.read_file(&server.id, moved.unwrap_or(usual), BODY_LIMIT));
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).replace('\u{feff}', "");
        (usual, bytes.await.map(text))
    };
    let files: Files =
        join_all([DOWNLOAD_MARKER, SETTINGS, SAVE_POINTER].map(read)).await.into_iter().collect();
    let save = files[SAVE_POINTER].as_deref().ok().and_then(save_name).map(|name| {
        let path = format!("{SAVES_FOLDER}/Saves/{name}/{name}");
        let look_at = |path| budget.step(stat(engine, server, path));
        join(look_at(path.clone()), look_at(path + "_old"))
    });
    (files, OptionFuture::from(save).await)
}

pub(super) async fn stat(engine: &Engine, server: &Container, path: String) -> Stat {
    let options = Some(ContainerArchiveInfoOptions { path });
    let stat = engine.docker.get_container_archive_info(&server.id, options).await?;
    let written = stat.modification_time.and_then(|time| time.parse().ok());
    Ok(SaveFile { bytes: stat.size, written })
}

fn save_name(pointer: &str) -> Option<String> {
    #[derive(serde::Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Pointer {
        save_name_to_load: Option<String>,
    }
    serde_json::from_str::<Pointer>(pointer).ok()?.save_name_to_load.filter(|name| !name.is_empty())
}

async fn disk(engine: &Engine, container: &str) -> Result<Disk, Failure> {
    let output = engine.exec(container, &["df", "-Pk", SAVES_FOLDER], None, BODY_LIMIT).await?;
    let table = String::from_utf8_lossy(&output.stdout);
    // A file system's name may hold spaces, so count back from the percentage.
    let mut columns = table.split_whitespace().rev().skip_while(|column| !column.ends_with('%'));
    let free_kib = columns.nth(1).and_then(|free| free.parse().ok());
    free_kib.map(|free_kib| Disk { free_kib }).ok_or_else(|| Failure::other(output.complaint("df")))
}
