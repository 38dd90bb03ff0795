//! The first exchange of a game that joins by address: Lidgren's discovery, over UDP.
//!
//! A message is a type byte, two bytes of sequence, its payload's length in bits, and the payload.

use crate::server::Server;
use runtime::cite;

const HEAD_BYTES: usize = 5;
const DISCOVERY: u8 = 136;
const DISCOVERY_RESPONSE: u8 = 137;
const SERVER_NAME: &str = "StardewValley";

/// One datagram for each question in `datagram`.
pub fn answer(server: &Server, datagram: &[u8]) -> Vec<Vec<u8>> {
    let questions = count_questions(datagram);
    let game = server.game();
    let listens = game.farm.world().is_some() && game.farm.network().accepts_ip();
    if questions == 0 || !listens || game.ticks.is_frozen() {
        return Vec::new();
    }
    server.process.journal(
        "UDP",
        "discovery",
        200,
        [cite!("server.discovery", "server.discovery-answer")],
    );
    vec![response(&game.farm.config().game_version); questions]
}

fn count_questions(mut rest: &[u8]) -> usize {
    let mut questions = 0;
    while let Some(([kind, _, _, low, high], body)) = rest.split_first_chunk::<HEAD_BYTES>() {
        let length = usize::from(u16::from_le_bytes([*low, *high])).div_ceil(8);
        let Some(after) = body.get(length..) else { break };
        questions += usize::from(*kind == DISCOVERY);
        rest = after;
    }
    questions
}

fn response(version: &str) -> Vec<u8> {
    let mut payload = Vec::new();
    for text in [version, SERVER_NAME] {
        // One byte holds a length of up to 127, which no version reaches.
        let text = &text.as_bytes()[..text.len().min(127)];
        payload.push(text.len() as u8);
        payload.extend(text);
    }
    let [low, high] = (payload.len() as u16 * 8).to_le_bytes();
    [vec![DISCOVERY_RESPONSE, 0, 0, low, high], payload].concat()
}
