//! Reads one deployment through Docker: its containers, files, disk, API and sidecar.

use bollard::query_parameters::InspectImageOptions;
use futures_util::future::{OptionFuture, join_all};
use jiff::Timestamp;
use url::Url;

use super::copies::{self, NewestCopy};
use super::saves::{self, Disk, Files, stat};
use super::server_api::{self, PublishedPort};
use super::{Container, Found, Layout, Log, SaveReader, Saves, discover, save_folder};
use crate::reach::Budget;
use crate::reach::{Api, Engine, Exchange, Failure, Host, Service};
use crate::state::StateDir;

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
    pub published_port: PublishedPort,
}

/// Also gives the exchanges, and the server's API if it is meant to have one.
pub async fn read_deployment(
    host: &Host,
    found: &Found,
    callers_key: Option<&str>,
    state: Option<&StateDir>,
    budget: &Budget,
) -> Result<(Deployment, Vec<Exchange>, Option<Api>), Failure> {
    let engine = &host.engine;
    let container = async |id: &str| match found.container(id) {
        Some(container) => Ok(container),
        None => inspect(engine, id, budget).await,
    };
    let sidecar = OptionFuture::from(found.sidecar.as_deref().map(container));
    let (server, sidecar) = tokio::join!(container(&found.server), sidecar);
    let (mut server, mut sidecar) = (server?, sidecar.transpose()?);

    let has_api = server.is_running() && server.is_api_enabled();
    let api = has_api.then(|| server_api::open(host, &server, callers_key, budget));
    let image = budget.step(async {
        Ok(engine.docker.inspect_image(&server.image_id, None::<InspectImageOptions>).await?)
    });
    let sidecar_log = sidecar.as_ref().map(|sidecar| Log::read(engine, sidecar, budget));
    let reader = SaveReader { engine, budget, state };
    let stored = async {
        let layout = Layout::find(engine, &server, budget).await;
        let disk = server.is_running().then(|| budget.step(saves::disk(engine, &server, &layout)));
        let stored = tokio::join!(
            super::save_folder::read(reader, &server, &layout),
            copies::newest(engine, &server, budget),
            OptionFuture::from(disk),
        );
        (layout, stored)
    };
    let (api, of_sidecar, stored, invite, image, server_log, sidecar_log) = tokio::join!(
        OptionFuture::from(api),
        ask_sidecar(engine, &server, budget),
        stored,
        budget.step(stat(engine, &server, INVITE_FILE.into())),
        image,
        Log::read(engine, &server, budget),
        OptionFuture::from(sidecar_log),
    );

    let (layout, ((mut files, saves), newest_copy, disk)) = stored;
    if layout.is_guessed {
        for failure in files.values_mut().filter_map(|file| file.as_mut().err()) {
            *failure = Failure::other("it is not known where this image keeps its files");
        }
    }
    server.log = server_log;
    if let Some((sidecar, log)) = sidecar.as_mut().zip(sidecar_log) {
        sidecar.log = log;
    }
    let (mut exchanges, api, published_port) =
        api.map_or((Vec::new(), None, None), |it| (it.exchanges, Some(it.api), it.published_port));
    // From a secret or from the caller, it stands for the variable, and is masked like it.
    if let Some(key) = api.as_ref().and_then(Api::key)
        && server.variable("API_KEY").is_none()
    {
        server.env.insert("API_KEY".into(), key.into());
    }
    exchanges.extend(of_sidecar);
    let mut deployment = Deployment {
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
    save_folder::confirm(reader, &mut deployment, &exchanges).await;
    Ok((deployment, exchanges, api))
}

pub async fn inspect(engine: &Engine, id: &str, budget: &Budget) -> Result<Container, Failure> {
    Ok(Container::of(budget.step(discover::inspect(engine, id)).await?))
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
