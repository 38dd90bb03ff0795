//! Sees that the host has the images, and sends it those that it lacks.

use std::time::Duration;

use bollard::query_parameters::{ExportImageOptions, ImportImageOptions, InspectImageOptions};
use futures_util::TryStreamExt;

use crate::options::Disposable;
use crate::reach::Budget;
use crate::reach::{Address, Engine, Failure, FailureKind, Host};
use crate::text::{Text, text};
use crate::visit::Visit;

/// Each image's id on the host.
pub struct Images {
    pub server: String,
    pub client: Option<String>,
    pub steam: Option<String>,
}

pub async fn provide(
    visit: &Visit<'_>,
    host: &Host,
    wanted: &Disposable,
    budget: &Budget,
) -> Result<(Images, Text), Failure> {
    let here = match visit.target.address {
        Address::Ssh(_) => visit.docker_cli_host(budget).await.ok(),
        _ => None,
    };
    let mut sent = 0;
    let mut on_host = async |name: &str| {
        let local = match &here {
            Some(here) => id_of(&here.engine, name, budget).await?.zip(Some(&here.engine)),
            None => None,
        };
        let Some((id, source)) = local else {
            let id = id_of(&host.engine, name, budget).await?;
            return id.ok_or_else(|| Failure::other(format!("there is no image {name}")));
        };
        if let Some(id) = id_of(&host.engine, &id, budget).await? {
            return Ok(id);
        }
        visit.emit("image_transfer_started", format!("sending {name}"));
        let loaded = budget.within(Duration::MAX, send(source, &host.engine, id)).await;
        let event =
            if loaded.is_ok() { "image_transfer_completed" } else { "image_transfer_failed" };
        visit.emit(event, format!("finished with {name}"));
        sent += 1;
        loaded
    };
    let server = on_host(&wanted.server_image).await?;
    let mut if_wanted = async |name: &Option<String>| match name {
        Some(name) => on_host(name).await.map(Some),
        None => Ok(None),
    };
    let (client, steam) =
        (if_wanted(&wanted.client_image).await?, if_wanted(&wanted.steam_image).await?);
    Ok((Images { server, client, steam }, text!("the host has the images; sent: {sent}", sent)))
}

async fn id_of(engine: &Engine, name: &str, budget: &Budget) -> Result<Option<String>, Failure> {
    let inspect = engine.docker.inspect_image(name, None::<InspectImageOptions>);
    match budget.step(async { Ok(inspect.await?) }).await {
        Err(failure) if failure.kind == FailureKind::NotFound => Ok(None),
        inspected => Ok(inspected?.id),
    }
}

/// By id, and so without its tags: a tag that moved would change what the host's own deployment
/// runs after its next `compose up`.
async fn send(source: &Engine, host: &Engine, id: String) -> Result<String, Failure> {
    let archive = source.unbounded()?.export_image(&id, None::<ExportImageOptions>);
    let options = ImportImageOptions { quiet: true, ..Default::default() };
    let said: Vec<_> =
        host.docker.import_image_stream(options, archive, None).try_collect().await?;
    // An engine with another kind of image store gives it another id.
    let lines = said.iter().filter_map(|info| info.stream.as_deref());
    let loaded = lines.filter_map(|line| line.trim().strip_prefix("Loaded image ID: ")).next_back();
    Ok(loaded.map_or(id, str::to_owned))
}
