//! Has the sidecar download the game, once for all of a host's deployments.

use std::time::Duration;

use runtime::OWNERSHIP_MARKER;

use super::plan::{GAME_FOLDER, Maker, Plan};
use crate::options::Disposable;
use crate::reach::{Budget, Failure};
use crate::text::Text;

/// The sidecar, with its account and the volume of the game's files.
pub fn sidecar(maker: &Maker<'_>, image: &str, wanted: &Disposable) -> Plan {
    Plan {
        image: image.into(),
        env: wanted.steam_account.iter().map(|(name, value)| format!("{name}={value}")).collect(),
        binds: vec![maker.game()],
        files: vec![(format!("{GAME_FOLDER}/{OWNERSHIP_MARKER}"), String::new())],
        ..Plan::default()
    }
}

/// Gives the volume's name.
pub async fn download(
    maker: &Maker<'_>,
    image: &str,
    wanted: &Disposable,
    budget: &Budget,
) -> Result<(String, Text), Failure> {
    let download = async {
        let _login = maker.visit.shared.steam_login.lock().await;
        maker.make_network_and_volumes(&["game"]).await?;
        maker.visit.emit("wait", "downloading the game");
        let plan = Plan { command: Some(vec!["download".into()]), ..sidecar(maker, image, wanted) };
        maker.run_to_its_end("download", plan, budget).await
    };
    budget.within(Duration::MAX, download).await?;
    Ok((maker.name("game"), "the sidecar downloaded the game".into()))
}
