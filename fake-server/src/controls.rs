//! What `fakectl` sees of the farm, and does to it.

use crate::{
    game::{Hold, LOBBY_TRACE},
    log::EVENT_PREFIX,
    server::Server,
};
use control::actions::{self, Action};
use farm::{Command, Farm, FarmerId, World};
use runtime::{ClockMode, Controls, Error, Picture, Size};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::time::Duration;

const FROZEN: &str = "the game thread is frozen; set freeze off first";

#[derive(Serialize)]
struct Summary<'a> {
    name: &'a str,
    save: &'a str,
    map: String,
    date: String,
    year: u32,
    season: &'a str,
    day: u32,
    time_of_day: u32,
    paused: bool,
    invite_code: Option<String>,
    max_players: i32,
    cabin_strategy: &'a str,
    bots: u32,
    players: Vec<&'a str>,
    farmhands: Vec<Farmhand<'a>>,
}

#[derive(Serialize)]
struct Farmhand<'a> {
    id: FarmerId,
    name: &'a str,
    online: bool,
    admin: bool,
}

fn summary<'a>(farm: &'a Farm, world: &'a World) -> Summary<'a> {
    let farmhands = world.farmhands.iter().map(|farmer| Farmhand {
        id: farmer.id,
        name: &farmer.name,
        online: farm.player(farmer.id).is_some(),
        admin: farm.is_admin(farmer.id),
    });
    Summary {
        name: &world.farm_name,
        save: &world.save_name,
        map: world.map.key(),
        date: format!("{} {}, year {}", world.date.season.key(), world.date.day, world.date.year),
        year: world.date.year,
        season: world.date.season.key(),
        day: world.date.day,
        time_of_day: world.time_of_day,
        paused: farm.clock().is_paused(),
        invite_code: farm
            .network()
            .invite()
            .steam_code()
            .or_else(|| farm.network().invite().gog_code()),
        max_players: world.max_players,
        cabin_strategy: world.cabin_strategy.name(),
        bots: farm.roster().bots_wanted(),
        players: farm.online().map(|farmer| farmer.name.as_str()).collect(),
        farmhands: farmhands.collect(),
    }
}

impl Controls for Server {
    fn state(&self) -> Map<String, Value> {
        let mut game = self.game();
        // On a real clock this would give an idle farm a new hash at every look.
        if self.clock().mode() == ClockMode::Manual {
            game.catch_up();
        }
        let farm = &game.farm;
        let summary = farm.world().map(|world| summary(farm, world));
        Map::from_iter([("hash".into(), json!(farm.hash())), ("farm".into(), json!(summary))])
    }

    fn draw(&self, size: Size) -> Option<Picture> {
        crate::picture::draw(&self.game().farm, size)
    }

    fn end_jump(&self) {
        self.game().record_passed_time();
    }

    fn max_jump(&self) -> Option<Duration> {
        let game = self.game();
        let is_running = !game.ticks.is_frozen() && !self.clock().is_paused();
        game.farm.max_advance_ms().filter(|_| is_running).map(Duration::from_millis)
    }
}

impl actions::Game for Server {
    fn act(&self, action: Action) -> Result<Vec<String>, Error> {
        let mut game = self.game();
        if game.ticks.is_frozen() {
            return Err(Error::Refused(FROZEN.into()));
        }
        // What follows a console command's name, and what a player says, may be a password.
        let (kind, subject, command) = match action {
            Action::Join { name } => ("JOIN", name.clone(), Command::PlayerJoin { name }),
            Action::Leave { name } => ("LEAVE", name.clone(), Command::PlayerLeave { name }),
            Action::Say { name, text } => ("SAY", name.clone(), Command::PlayerSay { name, text }),
            Action::Bots { count } => ("BOTS", count.to_string(), Command::Bots { count }),
            Action::Console { line } => {
                let name = line.split_whitespace().next().unwrap_or_default().to_owned();
                ("CONSOLE", name, Command::Console { line })
            }
        };
        game.catch_up();
        game.cites.clear();
        let log = &self.process.container().log;
        let (first_line, secrets) = (log.end(), &self.process.shared().secrets);
        game.whispers = Some(Vec::new());
        let result = game.apply(command);
        let whispers = game.whispers.take().into_iter().flatten().map(|line| secrets.mask(&line));
        let status = if result.is_ok() { 200 } else { 409 };
        self.process.journal(kind, &subject, status, game.cites.drain(..));
        result.map_err(|refusal| Error::Refused(secrets.mask(&refusal.to_string())))?;
        let printed = log.of_the_program(first_line).into_iter();
        let is_an_answer =
            |line: &String| !line.starts_with(EVENT_PREFIX) && !line.contains(LOBBY_TRACE);
        Ok(printed.filter(is_an_answer).chain(whispers).collect())
    }

    fn send_everybody_to_bed(&self) -> Result<(), Error> {
        let mut game = self.game();
        if game.is_held_by(Hold::Freeze) {
            return Err(Error::Refused(FROZEN.into()));
        }
        game.catch_up();
        game.cites.clear();
        let result = game.apply(Command::EverybodySleeps);
        let status = if result.is_ok() { 200 } else { 409 };
        self.process.journal("SLEEP", "everybody", status, game.cites.drain(..));
        result.map(drop).map_err(|refusal| Error::Refused(refusal.to_string()))
    }

    fn night_left(&self) -> Option<Duration> {
        let mut game = self.game();
        game.catch_up();
        game.night_left()
    }
}
