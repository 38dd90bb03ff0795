//! The one door through which the farm changes.

use crate::command::Command;
use crate::link::{ConnectionId, FromServer, ToServer};
use crate::outcome::{Answer, Outcome, Refusal};
use crate::parts::Seat;
use crate::rules::{
    actions, banner, boot, cabins, faults, host, joining, leaving, loading, lobby, new_game, night,
    picking, roles, scripted, storage, test_routes, views,
};
use crate::state::Farm;
use crate::{bots, chat, console, time};

impl Farm {
    /// The only way to change a farm.
    pub fn apply(&mut self, command: Command) -> Outcome {
        let sender = match command {
            Command::Link { connection, .. } => Some(connection),
            _ => None,
        };
        let result = run(self, command);
        if result.is_ok() {
            time::update(self);
            time::run_until(self, self.clock.now_ms());
            views::send_changed(self);
        }
        if let Some(connection) = sender {
            acknowledge(self, connection, result.as_ref().err());
        }
        self.outbox.finish(result)
    }
}

fn run(farm: &mut Farm, command: Command) -> Result<Answer, Refusal> {
    match command {
        Command::SettingsFile { text } => farm.settings.set_file(text),
        Command::Boot { saves, active_save } => boot::boot(farm, saves, active_save),
        Command::SavesFolder { saves, damage } => storage::find_saves(farm, saves, damage),
        Command::Load(start) => return boot::load_or_create(farm, &start),
        Command::Unload => loading::unload(farm),
        Command::Advance { ms } => return time::advance(farm, ms),
        Command::Invite(invite) => farm.network.set_invite(invite),
        Command::Banner { steam_id } => banner::print(farm, steam_id),
        Command::SaveFailed { name, cause, kept } => storage::save_failed(farm, name, &cause, kept),
        Command::Saving { held } => farm.saves.set_saving(held),
        Command::Link { connection, message } => return receive(farm, connection, message),
        Command::LinkClosed { connection } => leaving::hang_up(farm, connection),
        Command::PlayerJoin { name } => return scripted::join_by_name(farm, &name, Seat::Scripted),
        Command::PlayerLeave { name } => {
            return scripted::as_player(farm, name, |farm, id| {
                leaving::kick(farm, id, "Left the game")
            });
        }
        Command::PlayerSay { name, text } => {
            return scripted::as_player(farm, name, |farm, id| chat::hear(farm, id, &text));
        }
        Command::PlayerSleep { name } => return scripted::as_player(farm, name, night::go_to_bed),
        Command::EverybodySleeps => return scripted::send_everybody_to_bed(farm),
        Command::Bots { count } => return bots::keep(farm, count),
        Command::Console { line } => return console::run_line(farm, &line),
        Command::WebChat { author, text } => chat::relay_from_web(farm, &author, &text),
        Command::SetTime { time } => return time::set_time(farm, time),
        Command::SetClockSpeed { multiplier, ms_per_game_minute } => {
            time::set_clock_speed(farm, &multiplier, ms_per_game_minute);
        }
        Command::SetFps { fps } => host::set_fps(farm, fps),
        Command::SetAuthTimeout { seconds } => return lobby::set_auth_timeout(farm, seconds),
        Command::GrantAdmin(who) => return roles::grant_admin(farm, who),
        Command::DeleteFarmhand(who) => return cabins::delete_farmhand(farm, who),
        Command::NewGame(request) => return new_game::create_by_request(farm, request),
        Command::Test(command) => return test_routes::run(farm, command).map(Answer::Test),
        Command::Reload => return loading::reload_by_request(farm),
        Command::Fault(fault) => faults::set(farm, fault),
    }
    Ok(Answer::Done)
}

fn receive(
    farm: &mut Farm,
    connection: ConnectionId,
    message: ToServer,
) -> Result<Answer, Refusal> {
    let is_calling = farm.roster.caller(connection).is_some();
    match (message, farm.roster.player_on(connection)) {
        (ToServer::Leave, _) => leaving::hang_up(farm, connection),
        (ToServer::Hello { transport, invite_code }, None) if !is_calling => {
            picking::hello(farm, connection, transport, invite_code.as_deref())?;
        }
        (ToServer::Select { farmhand }, None) => picking::select(farm, connection, farmhand)?,
        (ToServer::Hello { .. }, _) | (ToServer::Select { .. }, Some(_)) => {
            return Err(Refusal::other("Already connected"));
        }
        (_, None) => return Err(Refusal::other("Not in a game world")),
        (ToServer::Customize { name, .. }, Some(id)) => joining::make_character(farm, id, &name)?,
        (ToServer::Chat { text }, Some(id)) => chat::hear(farm, id, &text),
        (ToServer::Warp(to), Some(id)) => actions::walk(farm, id, to)?,
        (ToServer::Sleep, Some(id)) => night::go_to_bed(farm, id),
        (ToServer::Act(action), Some(id)) => return actions::act(farm, id, action),
    }
    Ok(Answer::Done)
}

/// Ends the answer to a message: `Done` on a connection that lives on, or else its close.
fn acknowledge(farm: &mut Farm, connection: ConnectionId, refusal: Option<&Refusal>) {
    let refusal = refusal.map(Refusal::to_string);
    if farm.roster.caller(connection).is_some() || farm.roster.player_on(connection).is_some() {
        farm.outbox.send(connection, FromServer::Done { refusal });
    } else if !farm.outbox.disconnects(connection) {
        let reason = refusal.unwrap_or_else(|| "Left the game".to_owned());
        farm.outbox.send(connection, FromServer::Disconnected { reason });
    }
}
