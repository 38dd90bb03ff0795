//! Reads one deployment through Docker: its containers, files, disk, API and sidecar.

use bollard::query_parameters::InspectImageOptions;
use futures_util::future::{OptionFuture, join_all};
use jiff::Timestamp;
use url::Url;

use super::copies::{self, NewestCopy};
use super::saves::{self, Disk, Files, Saves, stat};
use super::views::Health;
use super::{Container, Found, Layout, Log, read_api};
use crate::budget::Budget;
use crate::reach::{Api, Engine, Exchange, Failure, Host, Service};
use crate::redact::Redactor;

pub const SIDECAR_ROUTES: [&str; 2] = ["/health", "/steam/lobby/status"];
const INVITE_FILE: &str = "/tmp/invite-code.txt";

#[derive(Debug, Default)]
pub struct Deployment {
    pub name: String,
    pub server: Container,
    pub sidecar: Option<Container>,
    /// As Docker names it: `amd64`, `arm64`.
    pub image_architecture: Option<String>,
    /// Where this server keeps its files.
    pub layout: Layout,
    pub files: Files,
    pub saves: Saves,
    pub newest_copy: Option<Result<Option<NewestCopy>, Failure>>,
    /// When the file that the API takes its invite code from was written.
    pub invite_written: Option<Timestamp>,
    /// The disk under the saves, if the server runs.
    pub disk: Option<Result<Disk, Failure>>,
    /// What became of asking the published port, if there is one and it can be reached from here.
    pub published_port: Option<Result<(), String>>,
}

impl Deployment {
    pub(super) fn mask(&mut self, redactor: &Redactor) {
        let mut containers: Vec<_> = self.sidecar.iter_mut().chain([&mut self.server]).collect();
        containers.iter().for_each(|container| container.learn(redactor));
        self.files.values().flatten().for_each(|text| redactor.learn_json(text));
        containers.iter_mut().for_each(|container| container.mask(redactor));
        self.files.values_mut().flatten().for_each(|text| *text = redactor.mask_json(text));
        let failures = self.saves.active.iter_mut().filter_map(|save| save.as_mut().err());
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
    let layout = Layout::of(&server);

    let api = async {
        let (api, published_port) = server_api(host, &server, budget).await;
        (read_api(&api, budget).await, api, published_port)
    };
    let api = OptionFuture::from((server.is_running() && server.is_api_enabled()).then_some(api));
    let disk = server.is_running().then(|| budget.step(saves::disk(engine, &server, &layout)));
    let image = budget.step(async {
        Ok(engine.docker.inspect_image(&server.image_id, None::<InspectImageOptions>).await?)
    });
    let sidecar_log = sidecar.as_ref().map(|sidecar| Log::read(engine, sidecar, budget));
    let stored = async {
        tokio::join!(
            saves::read(engine, &server, &layout, budget),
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
        Log::read(engine, &server, budget),
        OptionFuture::from(sidecar_log),
    );

    let ((files, saves), newest_copy) = stored;
    server.log = server_log;
    if let Some((sidecar, log)) = sidecar.as_mut().zip(sidecar_log) {
        sidecar.log = log;
    }
    let (mut exchanges, api, published_port) =
        api.map_or((Vec::new(), None, None), |(read, api, port)| (read, Some(api), port));
    exchanges.extend(of_sidecar);
    let deployment = Deployment {
        name: found.name.clone(),
        server,
        sidecar,
        image_architecture: image.ok().and_then(|image| image.architecture),
        layout,
        files,
        saves,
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
