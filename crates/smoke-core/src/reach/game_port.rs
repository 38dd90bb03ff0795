//! The first exchange of a game that joins by address: Lidgren's discovery, over UDP. It makes no
//! connection and takes no slot.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;
use std::time::Duration;

use futures_util::future::select_ok;
use serde::{Deserialize, Serialize};
use tokio::net::UdpSocket;
use url::Url;

use super::dial::resolve;
use super::target::bare_host;
use super::{Failure, FailureKind};

pub const GAME_PORT: u16 = 24642;

/// A message is its type, two bytes of sequence, its payload's length in bits, and the payload.
const QUESTION: [u8; 5] = [0x88, 0, 0, 0, 0];
const ANSWER_TYPE: u8 = 0x89;
const TRIES: u32 = 8;
const RETRY_EVERY: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, PartialEq)]
pub struct JoinAddress {
    pub host: String,
    pub port: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Greeting {
    /// A game of another version stops here.
    pub version: String,
    pub name: String,
    /// What the message holds after the two.
    pub more_bytes: usize,
}

impl JoinAddress {
    /// Asks at each address of the host, until one answers.
    pub async fn ask(&self) -> Result<Greeting, Failure> {
        let addresses = resolve(&self.host, self.port).await?;
        Ok(select_ok(addresses.into_iter().map(|it| Box::pin(ask_at(it)))).await?.0)
    }
}

async fn ask_at(address: SocketAddr) -> Result<Greeting, Failure> {
    let any: IpAddr =
        if address.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((any, 0)).await?;
    socket.connect(address).await?;
    let mut datagram = [0; 1500];
    for _ in 0..TRIES {
        socket.send(&QUESTION).await?;
        if let Ok(length) = tokio::time::timeout(RETRY_EVERY, socket.recv(&mut datagram)).await {
            let unknown = || Failure::new(FailureKind::Malformed, "the answer is not the game's");
            return Greeting::parse(&datagram[..length?]).ok_or_else(unknown);
        }
    }
    let seconds = (RETRY_EVERY * TRIES).as_secs();
    Err(Failure::new(FailureKind::TimedOut, format!("{TRIES} datagrams in {seconds} s, no answer")))
}

impl Greeting {
    fn parse(datagram: &[u8]) -> Option<Self> {
        let &[ANSWER_TYPE, _, _, low, high, ref rest @ ..] = datagram else { return None };
        let mut payload = rest.get(..usize::from(u16::from_le_bytes([low, high])).div_ceil(8))?;
        // A length of 128 or more would take two bytes, and neither string is that long.
        let mut string = || {
            let length = *payload.split_off_first().filter(|length| **length < 128)?;
            String::from_utf8(payload.split_off(..usize::from(length))?.to_vec()).ok()
        };
        Some(Self { version: string()?, name: string()?, more_bytes: payload.len() })
    }
}

impl FromStr for JoinAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        if text.parse::<Ipv6Addr>().is_ok() {
            return Ok(Self { host: text.to_owned(), port: GAME_PORT });
        }
        let is_plain = !text.contains(['/', '@', '?', '#', '%']) && !text.ends_with(':');
        let url = Url::parse(&format!("udp://{text}")).ok().filter(|_| is_plain);
        let address = url.and_then(|url| {
            Some(Self { host: bare_host(&url)?.to_owned(), port: url.port().unwrap_or(GAME_PORT) })
        });
        address.filter(|it| it.port > 0 && !it.host.contains('%')).ok_or(
            "give a host and perhaps a port, as in farm.example, 192.0.2.1:24642 or [2001:db8::1]:24642",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What Lidgren's own library answered.
    const RECORDED: &[u8] = b"\x89\x00\x00\xa8\x00\x061.6.15\x0dStardewValley";

    fn greeting() -> Greeting {
        Greeting { version: "1.6.15".into(), name: "StardewValley".into(), more_bytes: 0 }
    }

    #[test]
    fn the_recorded_answer_is_read_alone_or_twice_but_not_when_cut() {
        assert_eq!(Greeting::parse(RECORDED), Some(greeting()));
        assert_eq!(Greeting::parse(&RECORDED.repeat(2)), Some(greeting()));
        for length in 0..RECORDED.len() {
            assert_eq!(Greeting::parse(&RECORDED[..length]), None);
        }
        assert_eq!(Greeting::parse(&QUESTION), None, "an echo is no answer");
    }

    #[tokio::test]
    async fn the_recorded_question_is_sent_again_when_it_is_lost() {
        let game = UdpSocket::bind("127.0.0.1:0").await.unwrap();
        let address: JoinAddress = game.local_addr().unwrap().to_string().parse().unwrap();
        let answer_the_second = async {
            let mut datagram = [0; 99];
            game.recv_from(&mut datagram).await.unwrap();
            let (length, from) = game.recv_from(&mut datagram).await.unwrap();
            assert_eq!(&datagram[..length], b"\x88\x00\x00\x00\x00");
            game.send_to(RECORDED, from).await.unwrap();
        };
        assert_eq!(tokio::join!(address.ask(), answer_the_second).0.unwrap(), greeting());
    }

    #[test]
    fn an_address_is_a_host_and_perhaps_a_port() {
        let parse = |text: &str| text.parse().map(|it: JoinAddress| (it.host, it.port));
        assert_eq!(parse(" farm.example "), Ok(("farm.example".into(), 24642)));
        assert_eq!(parse("192.0.2.1:80"), Ok(("192.0.2.1".into(), 80)));
        assert_eq!(parse("2001:db8::1"), Ok(("2001:db8::1".into(), 24642)));
        assert_eq!(parse("[::1]:7"), Ok(("::1".into(), 7)));
        for text in ["", ":1", "a:", "a:0", "a:65536", "a:b", "udp://a", "me@a", "a b", "a/b"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
