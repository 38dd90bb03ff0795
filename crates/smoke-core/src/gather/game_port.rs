//! Decides where to ask the game's port, and keeps what came of it.

use url::Url;

use super::Found;
use crate::reach::Budget;
use crate::reach::{Failure, GAME_PORT, Greeting, Host, JoinAddress, bare_host, is_loopback};

#[derive(Debug)]
pub struct GamePort {
    /// By `--join-address`. Otherwise smoke inferred the address.
    pub is_given: bool,
    pub port: u16,
    /// The question passed no firewall.
    pub is_local: bool,
    pub answer: Result<Greeting, Failure>,
}

/// `--lan` and `--join-address`.
#[derive(Clone, Copy)]
pub struct Joining<'a> {
    pub lan: bool,
    pub address: Option<&'a JoinAddress>,
}

impl Joining<'_> {
    /// For a target of which only the host's name is known.
    pub async fn ask_at(self, url: &Url, budget: &Budget) -> Option<GamePort> {
        let inferred =
            async { Some(JoinAddress { host: bare_host(url)?.to_owned(), port: GAME_PORT }) };
        self.ask(inferred, budget).await
    }

    pub async fn ask_on(self, host: &Host, found: &Found, budget: &Budget) -> Option<GamePort> {
        let inferred = async {
            let server = found.container(&found.server).filter(|it| it.is_running())?;
            let binding = server.game_port();
            let port = binding.map(|it| it.published);
            let port = port.or((server.network_mode == "host").then_some(GAME_PORT))?;
            let host = host.address(binding.and_then(|it| it.bound_to), budget).await?;
            Some(JoinAddress { host, port })
        };
        self.ask(inferred, budget).await
    }

    async fn ask(
        self,
        inferred: impl Future<Output = Option<JoinAddress>>,
        budget: &Budget,
    ) -> Option<GamePort> {
        let address = match self.address {
            Some(given) => given.clone(),
            None if self.lan => inferred.await?,
            None => return None,
        };
        let answer = budget.step(address.ask()).await;
        // A question that the run itself cut short says nothing about the game.
        let is_cut_short = answer.is_err() && (budget.left().is_zero() || budget.is_interrupted());
        let is_given = self.address.is_some();
        (!is_cut_short).then_some(GamePort {
            is_given,
            port: address.port,
            is_local: is_loopback(&address.host),
            answer,
        })
    }
}
