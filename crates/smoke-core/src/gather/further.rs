//! What `diff` reads of a deployment beside its API: the settings file's age, the save's elements
//! and the test client. All of it only reads.

use junimo_save_file::{Outline, Slot, read_outline};

use super::save_content::MAX_FETCH_TIME;
use super::saves::stat;
use super::{Container, Deployment, SETTINGS, probes};
use crate::reach::{Api, Budget, Engine, Failure, Host, Probe, Service};

const CLIENT_PORT: u16 = 5123;

#[derive(Debug, Default)]
pub struct Further {
    /// The settings file is older than the server's start, so the server has read it as it is.
    pub are_settings_in_use: bool,
    /// Of the save that the pointer names, if it names one.
    pub save: Option<Result<Outline, Failure>>,
}

impl Further {
    pub async fn read(engine: &Engine, deployment: &Deployment, budget: &Budget) -> Self {
        let Deployment { server, layout, .. } = deployment;
        let settings = budget.step(stat(engine, server, layout.path(SETTINGS)));
        let save = async {
            let name = deployment.active_save()?;
            let path = layout.save_file(&name, Slot::Main);
            let fetch = engine.stream_file(&server.id, &path, budget, |file| read_outline(file));
            let read = budget.within(MAX_FETCH_TIME, fetch).await;
            Some(read.and_then(|it| it.map_err(|why| Failure::other(format!("the save {why}")))))
        };
        let (settings, save) = tokio::join!(settings, save);
        let times = settings.ok().and_then(|file| file.written).zip(server.started_at);
        Self { are_settings_in_use: times.is_some_and(|(written, start)| written <= start), save }
    }
}

/// Through its published port if that answers, and from inside otherwise.
pub async fn ask_client(host: &Host, client: &Container, budget: &Budget) -> Vec<Probe> {
    let port = client.variable("JUNIMO_TEST_PORT").and_then(|port| port.parse().ok());
    let port = port.unwrap_or(CLIENT_PORT);
    if let Some(port) = client.port(&format!("{port}/tcp"))
        && let Ok(api) =
            budget.step(host.published(Service::Client, port.bound_to, port.published)).await
        && api.get(budget, "/ping").await.outcome.is_ok()
    {
        return probes::ask_client(&api, budget).await;
    }
    let inside = Api::on_port_inside(Service::Client, port, &host.engine, &client.id);
    probes::ask_client(&inside, budget).await
}
