//! Seeded bots, which join, chat, walk about, sleep and leave.

use crate::chat;
use crate::link::Transport;
use crate::outcome::{Answer, Refusal};
use crate::parts::Seat;
use crate::rules::{joining, leaving, movement, night, picking, roles, scripted};
use crate::state::Farm;
use crate::world::{FARM, Place, Tile};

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

pub(crate) fn keep(farm: &mut Farm, count: u32) -> Result<Answer, Refusal> {
    let others = farm.roster.players().len() - farm.roster.bots().count();
    let limit = usize::try_from(farm.loaded()?.max_players).unwrap_or(0);
    let room = limit.saturating_sub(others).min(MAX_BOTS as usize);
    if count as usize > room {
        return Err(Refusal::other(format!("The farm has room for {room} bot(s)")));
    }
    farm.roster.want_bots(count);
    for (id, _) in farm.roster.bots().skip(count as usize).collect::<Vec<_>>() {
        leaving::leave(farm, id);
    }
    Ok(Answer::Done)
}

pub(crate) fn top_up(farm: &mut Farm) {
    for _ in farm.roster.bots().count()..farm.roster.bots_wanted() as usize {
        if !farm.is_ready() || joining::is_full(farm) {
            return;
        }
        let cast = (0..farm.roster.bots_wanted() + SPARE_BOTS).map(bot_name);
        let rested: Vec<String> = cast.filter(|name| can_join(farm, name)).collect();
        if rested.is_empty() {
            return;
        }
        let name = &rested[farm.rng.below(rested.len() as u64) as usize];
        let seat = next_seat(farm);
        if scripted::join_by_name(farm, name, seat).is_err() {
            return;
        }
    }
}

pub(crate) fn take_turn(farm: &mut Farm) {
    let Some((id, _)) = farm.roster.bots().min_by_key(|(_, at)| *at) else { return };
    let seat = next_seat(farm);
    let is_late = farm.world.as_ref().is_some_and(|world| world.time_of_day >= BEDTIME);
    farm.roster.reseat(id, seat);
    if is_late {
        return night::go_to_bed(farm, id);
    }
    match farm.rng.below(100) {
        0..2 => leaving::leave(farm, id),
        2..30 => {
            let line = LINES[farm.rng.below(LINES.len() as u64) as usize];
            chat::hear(farm, id, line);
        }
        _ => {
            let tile = Tile::new(10 + farm.rng.below(60) as i32, 34 + farm.rng.below(8) as i32);
            movement::warp(farm, id, Place::new(FARM, tile));
        }
    }
}

fn next_seat(farm: &mut Farm) -> Seat {
    Seat::Bot { acts_at_ms: farm.clock.now_ms() + 5_000 + farm.rng.below(40_000) }
}

fn can_join(farm: &Farm, name: &str) -> bool {
    let Some(world) = &farm.world else { return false };
    match world.farmhands.iter().find(|farmhand| farmhand.name == name) {
        Some(bot) => {
            farm.player(bot.id).is_none()
                && !roles::is_banned(farm, &roles::user_id(bot.id, &scripted::usual_transport(bot)))
        }
        None => {
            picking::unreserved_slot(farm, &Transport::Lan).is_some()
                || world.cabins.next_tile(world.cabin_strategy).is_some()
        }
    }
}
