//! What players type: who sees it, and which command answers it.

mod moderation;
mod paging;
mod secrets;
mod table;
mod wallets;
mod web;

use observations::{Cites, cite};

use crate::link::{ChatKind, ChatLine, FromServer};
use crate::{Event, Farm, FarmerId, Level, Seat};

pub(crate) use secrets::LoggedIn;

const DELIVERY: Cites = cite!("chat.delivery");
const DISPATCH: Cites = cite!("chat.dispatch");
const PAGING: Cites = cite!("chat.paging");
const ADMINS_ONLY: Cites = cite!("chat.admins-only");
const WEB: Cites = cite!("chat.web-format");
const LOBBY_GATE: Cites = cite!("login.lobby-limits");

/// One run of a chat command.
pub(crate) struct Call<'a> {
    pub farm: &'a mut Farm,
    pub caller: FarmerId,
    cites: Cites,
    replies: Vec<String>,
}

impl Call<'_> {
    /// Adds a line to the caller's private answer.
    pub fn reply(&mut self, line: impl Into<String>) {
        self.replies.push(line.into());
    }

    pub fn log(&mut self, level: Level, text: impl Into<String>) {
        self.farm.log(level, self.cites, text);
    }
}

impl Farm {
    pub(crate) fn hear(&mut self, speaker: FarmerId, typed: &str) {
        // The rules see only what a record keeps, so a replay takes the same path.
        let text = secrets::conceal(typed, self.config.password.as_ref());
        let line = ChatLine { kind: ChatKind::Public, from: self.name_of(speaker), text };
        if self.waits_in_lobby(speaker) && !is_allowed_in_lobby(&line.text) {
            return self.hold_back(speaker, line);
        }
        self.cite(DELIVERY);
        self.show_to_all(&line);
        match line.text.strip_prefix('!').filter(|command| !command.is_empty()) {
            Some(command) => self.run_chat_command(speaker, &words(command)),
            None => self.emit(Event::Chat { player_name: line.from, text: line.text }),
        }
    }

    pub(crate) fn relay_from_web(&mut self, author: &str, message: &str) {
        self.cite(WEB);
        let message = secrets::conceal(message, self.config.password.as_ref());
        if let Some(line) = web::line(author, &message) {
            self.announce(line);
        }
    }

    /// The speaker's own chat box shows the line, though the server drops it.
    fn hold_back(&mut self, speaker: FarmerId, line: ChatLine) {
        self.cite(LOBBY_GATE);
        if let Some(Seat::Link(connection)) = self.player(speaker).map(|player| player.seat) {
            self.send(connection, FromServer::Chat(line));
        }
        self.whisper(speaker, crate::lobby::LOG_IN_FIRST);
    }

    fn run_chat_command(&mut self, caller: FarmerId, words: &[&str]) {
        self.cite(DISPATCH);
        let [name, rest @ ..] = words else { return };
        let Some(command) = table::find(name) else { return };
        if !command.is_open_to(self, caller) {
            self.cite(ADMINS_ONLY);
            return self.whisper(caller, "You are not an admin.");
        }
        self.cite(command.cites);
        let (args, page) = paging::split_page(rest);
        let mut call = Call { farm: self, caller, cites: command.cites, replies: Vec::new() };
        (command.run)(&mut call, &args);
        let replies = call.replies;
        if self.config.unpaged_chat {
            self.cite(observations::cite!("build-127.unpaged-chat"));
            return replies.into_iter().for_each(|line| self.whisper(caller, line));
        }
        if replies.len() > paging::LINES_PER_PAGE {
            self.cite(PAGING);
        }
        let typed = format!("!{}", [&[*name], args.as_slice()].concat().join(" "));
        for line in paging::page_of(replies, page, &typed) {
            self.whisper(caller, line);
        }
    }
}

fn is_allowed_in_lobby(text: &str) -> bool {
    ["!login", "!help"].iter().any(|prefix| after_prefix(text.trim_start(), prefix).is_some())
}

/// What follows the prefix, whose letter case is ignored.
fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The game splits at spaces alone, not at other white space.
fn words(text: &str) -> Vec<&str> {
    text.split(' ').filter(|word| !word.is_empty()).collect()
}
