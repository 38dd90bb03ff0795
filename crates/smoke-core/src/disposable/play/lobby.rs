//! The password lobby's play: only the right password lets a new player onto the farm.

use serde::Deserialize;

use super::wait::{MENU_LIMIT, until};
use super::{Farmer, Stage, earlier, server};
use crate::disposable::pictures::Pictures;
use crate::reach::{Api, Budget, Failure};
use crate::text::Text;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Auth {
    enabled: bool,
    pending_count: u32,
}

pub async fn play(stage: &Stage<'_>, pictures: &mut Pictures<'_>) -> Result<Text, Failure> {
    let (api, budget) = (earlier(&stage.server), stage.budget);
    has_waiting(api, 0, budget).await?;
    let Farmer { client, id } = stage.enter(pictures).await?;
    let lobby = client.farmer().await?.location;
    has_waiting(api, 1, budget).await?;

    client.say("!login not-the-password").await?;
    client.hears("Wrong password").await?;
    if client.farmer().await?.location != lobby {
        return Err(Failure::other("the farmer left the lobby without the password"));
    }
    has_waiting(api, 1, budget).await?;
    pictures.checkpoint("refused").await;

    client.say(&format!("!login {}", stage.rig.secrets.lobby)).await?;
    client.leaves(&lobby).await?;
    has_waiting(api, 0, budget).await?;
    server::lists(api, id, budget).await?;
    Ok("a new player waited in the lobby, was refused a wrong password, and was let in by the right one".into())
}

async fn has_waiting(server: &Api, count: u32, budget: &Budget) -> Result<(), Failure> {
    until(budget, MENU_LIMIT, async || match server.get(budget, "/auth").await.json() {
        Ok(Auth { enabled: false, .. }) => {
            Err(Failure::other("SERVER_PASSWORD is set, yet /auth says that there is none"))
        }
        Ok(Auth { pending_count, .. }) if pending_count != count => {
            Ok(Err(format!("/auth counts {pending_count} in the lobby, and not {count}")))
        }
        auth => Ok(auth.map(drop)),
    })
    .await
}
