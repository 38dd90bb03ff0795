//! The chat play: a command, and a line each way between a player and a bot.

use super::client::Client;
use super::wait::MENU_LIMIT;
use crate::reach::{Api, Failure};
use crate::text::Text;

const FROM_THE_FARM: &str = "hello from the farm";
const FROM_OUTSIDE: &str = "hello from outside";

pub async fn play(client: &Client<'_>, server: &Api) -> Result<Text, Failure> {
    let budget = client.budget;
    let on_ws = |it: Failure| Failure::new(it.kind, format!("on /ws: {it}"));
    client.say("!help").await?;
    // The player's own line has no colon there.
    client.hears("!help:").await?;
    let Some(mut relay) = budget.step(server.chat_relay()).await.map_err(on_ws)? else {
        return Ok("the server answered !help; /ws is out of reach, and was not tried".into());
    };
    client.say(FROM_THE_FARM).await?;
    budget.within(MENU_LIMIT, relay.hear(FROM_THE_FARM)).await.map_err(on_ws)?;
    budget.step(relay.say("Bot", FROM_OUTSIDE)).await.map_err(on_ws)?;
    client.hears(FROM_OUTSIDE).await?;
    relay.close().await;
    Ok("the server answered !help, and a line went each way between the game and /ws".into())
}
