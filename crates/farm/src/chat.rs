//! What players type: who sees it, and which command answers it.

/// The lines of a chat reply, from any mix of `&str` and `String`.
macro_rules! replies {
    ($($line:expr),+) => { vec![$(String::from($line)),+] };
}

mod invocation;
mod layout_commands;
mod layout_editing;
mod login;
mod moderation;
mod paging;
pub(crate) mod secrets;
mod table;
mod text;
mod wallets;
mod web;

use observations::{Cites, cite};

use crate::link::{ChatKind, ChatLine, FromServer};
use crate::outcome::Event;
use crate::parts::Seat;
use crate::quirks::Quirks;
use crate::rules::lobby::LOG_IN_FIRST;
use crate::rules::messages;
use crate::state::Farm;
use crate::world::FarmerId;
use invocation::Invocation;
use text::{after_prefix, words};

const DELIVERY: Cites = cite!("chat.delivery");
const DISPATCH: Cites = cite!("chat.dispatch");
const PAGING: Cites = cite!("chat.paging");
const ADMINS_ONLY: Cites = cite!("chat.admins-only");
const WEB: Cites = cite!("chat.web-format", "chat.web-is-not-echoed");
const LOBBY_GATE: Cites = cite!("login.lobby-limits");

pub(crate) fn hear(farm: &mut Farm, speaker: FarmerId, typed: &str) {
    // The rules see only what a record keeps, so a replay takes the same path.
    let text = secrets::conceal(typed, farm.config.password.as_ref(), farm.is_admin(speaker));
    let line = ChatLine { kind: ChatKind::Public, from: farm.name_of(speaker), text };
    if farm.roster.waits_in_lobby(speaker) && !is_allowed_in_lobby(&line.text) {
        return hold_back(farm, speaker, line);
    }
    farm.cite(DELIVERY);
    messages::show_to_all(farm, &line);
    farm.outbox.emit(Event::Said { from: line.from.clone(), text: line.text.clone() });
    match line.text.strip_prefix('!').filter(|command| !command.is_empty()) {
        Some(command) => run_chat_command(farm, speaker, &words(command)),
        None => farm.outbox.emit(Event::Chat { player_name: line.from, text: line.text }),
    }
}

pub(crate) fn relay_from_web(farm: &mut Farm, author: &str, message: &str) {
    farm.cite(WEB);
    let message = secrets::conceal(message, farm.config.password.as_ref(), false);
    if let Some((from, text)) = web::tidied(author, &message) {
        messages::announce(farm, format!("(Web) {from}: {text}"));
        farm.outbox.emit(Event::Said { from, text });
    }
}

/// The speaker's own chat box shows the line, though the server drops it.
fn hold_back(farm: &mut Farm, speaker: FarmerId, line: ChatLine) {
    farm.cite(LOBBY_GATE);
    if let Some(Seat::Link(connection)) = farm.player(speaker).map(|player| player.seat) {
        farm.outbox.send(connection, FromServer::Chat(line));
    }
    messages::whisper(farm, speaker, LOG_IN_FIRST);
}

fn run_chat_command(farm: &mut Farm, caller: FarmerId, words: &[&str]) {
    farm.cite(DISPATCH);
    let [name, rest @ ..] = words else { return };
    let Some(command) = table::find(name) else { return };
    if !command.is_open_to(farm, caller) {
        farm.cite(ADMINS_ONLY);
        return messages::whisper(farm, caller, "You are not an admin.");
    }
    farm.cite(command.cites);
    let (args, page) = paging::split_page(rest);
    let mut call = Invocation::new(farm, caller, command.cites);
    (command.run)(&mut call, &args);
    let replies = call.into_replies();
    if farm.config.quirks.unpaged_chat {
        farm.cite(Quirks::UNPAGED_CHAT);
        for line in replies {
            messages::whisper(farm, caller, line);
        }
        return;
    }
    if replies.len() > paging::LINES_PER_PAGE {
        farm.cite(PAGING);
    }
    let typed = format!("!{}", [&[*name], args.as_slice()].concat().join(" "));
    for line in paging::page_of(replies, page, &typed) {
        messages::whisper(farm, caller, line);
    }
}

fn is_allowed_in_lobby(text: &str) -> bool {
    ["!login", "!help"].iter().any(|prefix| after_prefix(text.trim_start(), prefix).is_some())
}
