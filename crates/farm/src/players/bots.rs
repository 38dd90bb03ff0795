//! Seeded bots, which join, chat, walk about, sleep and leave.

use super::roles::user_id;
use super::scripted::usual_transport;
use crate::link::Transport;
use crate::{Answer, FARM, Farm, FarmerId, Place, Refusal, Seat, Tile};

const MAX_BOTS: u32 = 100;
/// More bots have a farmhand than play at once, so that who is online changes.
const SPARE_BOTS: u32 = 2;
const BEDTIME: u32 = 2200;
const CROPS: [&str; 8] = ["Parsnip", "Melon", "Pumpkin", "Radish", "Yam", "Kale", "Beet", "Corn"];
const LINES: [&str; 6] = [
    "Morning, all",
    "I'll water the crops",
    "Who has spare wood?",
    "Off to the mines",
    "The chickens are fed",
    "Meet at the shipping bin",
];

fn bot_name(number: u32) -> String {
    let (round, crop) = (number as usize / CROPS.len(), CROPS[number as usize % CROPS.len()]);
    if round == 0 { format!("{crop}Bot") } else { format!("{crop}Bot{}", round + 1) }
}

impl Farm {
    pub(crate) fn keep_bots(&mut self, count: u32) -> Result<Answer, Refusal> {
        let others = self.players.len() - self.bots().count();
        let limit = usize::try_from(self.loaded()?.max_players).unwrap_or(0);
        let room = limit.saturating_sub(others).min(MAX_BOTS as usize);
        if count as usize > room {
            return Err(Refusal::other(format!("The farm has room for {room} bot(s)")));
        }
        self.bots_wanted = count;
        for (id, _) in self.bots().skip(count as usize).collect::<Vec<_>>() {
            self.leave(id);
        }
        Ok(Answer::Done)
    }

    pub(crate) fn top_up_bots(&mut self) {
        for _ in self.bots().count()..self.bots_wanted as usize {
            if !self.is_ready() || self.is_full() {
                return;
            }
            let cast = (0..self.bots_wanted + SPARE_BOTS).map(bot_name);
            let rested: Vec<String> = cast.filter(|name| self.can_bot_join(name)).collect();
            if rested.is_empty() {
                return;
            }
            let name = &rested[self.rng.below(rested.len() as u64) as usize];
            let seat = self.next_bot_seat();
            if self.join_by_name(name, seat).is_err() {
                return;
            }
        }
    }

    pub(crate) fn next_bot_turn(&self) -> Option<u64> {
        self.bots().map(|(_, at)| at).min()
    }

    pub(crate) fn take_bot_turn(&mut self) {
        let Some((id, _)) = self.bots().min_by_key(|(_, at)| *at) else { return };
        let seat = self.next_bot_seat();
        let is_late = self.world.as_ref().is_some_and(|world| world.time_of_day >= BEDTIME);
        let Some(bot) = self.player_mut(id) else { return };
        bot.seat = seat;
        if is_late {
            return self.go_to_bed(id);
        }
        match self.rng.below(100) {
            0..2 => self.leave(id),
            2..30 => {
                let line = LINES[self.rng.below(LINES.len() as u64) as usize];
                self.on_chat(id, line);
            }
            _ => {
                let tile = Tile::new(10 + self.rng.below(60) as i32, 34 + self.rng.below(8) as i32);
                self.warp(id, Place::new(FARM, tile));
            }
        }
    }

    /// Each bot's farmhand, and when it acts next.
    fn bots(&self) -> impl Iterator<Item = (FarmerId, u64)> {
        self.players.iter().filter_map(|player| match player.seat {
            Seat::Bot { acts_at_ms } => Some((player.id, acts_at_ms)),
            Seat::Link(_) | Seat::Scripted => None,
        })
    }

    fn next_bot_seat(&mut self) -> Seat {
        Seat::Bot { acts_at_ms: self.now_ms + 5_000 + self.rng.below(40_000) }
    }

    fn can_bot_join(&self, name: &str) -> bool {
        let Some(world) = &self.world else { return false };
        match world.farmhands.iter().find(|farmhand| farmhand.name == name) {
            Some(bot) => {
                self.player(bot.id).is_none()
                    && !self.is_banned(&user_id(bot.id, &usual_transport(bot)))
            }
            None => {
                self.unreserved_slot(&Transport::Lan).is_some() || world.next_cabin_tile().is_some()
            }
        }
    }
}
