//! The one door through which the farm changes.

use observations::cite;

use crate::format::{digest, to_json};
use crate::{Answer, Command, Farm, Level, Outcome, Refusal, Seat};

impl Farm {
    pub fn apply(&mut self, command: Command) -> Outcome {
        let sender = match command {
            Command::Link { connection, .. } => Some(connection),
            _ => None,
        };
        let result = self.run(command);
        if result.is_ok() {
            self.settle();
            self.run_until(self.now_ms);
            self.send_changed_views();
        }
        if let Some(connection) = sender {
            self.acknowledge(connection, result.as_ref().err());
        }
        let outbox = std::mem::take(&mut self.outbox);
        Outcome { result, events: outbox.events, cites: outbox.cites }
    }

    /// A digest of the whole state. The same seed and commands give the same one in any process.
    pub fn hash(&self) -> String {
        digest(to_json(self).as_bytes())
    }

    /// What the mod checks on every tick, done here whenever something has happened.
    pub(crate) fn settle(&mut self) {
        self.suffer_loss();
        self.on_settle();
        self.top_up_bots();
        self.send_farmhand_lists();
        self.update_pause();
        self.update_bedtime();
    }

    fn run(&mut self, command: Command) -> Result<Answer, Refusal> {
        match command {
            Command::SettingsFile { text } => self.settings_file = text,
            Command::Boot { saves, active_save } => self.boot(saves, active_save),
            Command::SavesFolder { saves, damage } => self.find_saves(saves, damage),
            Command::Load(start) => return self.load_or_create(&start),
            Command::Unload => self.unload(),
            Command::Advance { ms } => return self.advance(ms),
            Command::Invite(invite) => self.invite = invite,
            Command::Banner { steam_id } => self.print_banner(steam_id),
            Command::SaveFailed { name, cause, kept } => self.save_failed(name, &cause, kept),
            Command::Saving { held } => self.saving = held,
            Command::Link { connection, message } => return self.receive(connection, message),
            Command::LinkClosed { connection } => self.hang_up(connection),
            Command::PlayerJoin { name } => return self.join_by_name(&name, Seat::Scripted),
            Command::PlayerLeave { name } => {
                return self.as_player(name, |farm, id| farm.kick(id, "Left the game"));
            }
            Command::PlayerSay { name, text } => {
                return self.as_player(name, |farm, id| farm.on_chat(id, &text));
            }
            Command::PlayerSleep { name } => return self.as_player(name, Self::go_to_bed),
            Command::Bots { count } => return self.keep_bots(count),
            Command::Console { line } => return self.on_console(&line),
            Command::WebChat { author, text } => self.on_web_chat(&author, &text),
            Command::SetTime { time } => return self.set_time(time),
            Command::SetClockSpeed { multiplier, ms_per_game_minute } => {
                self.set_clock_speed(&multiplier, ms_per_game_minute);
            }
            Command::SetFps { fps } => self.set_fps(fps),
            Command::SetAuthTimeout { seconds } => return self.set_auth_timeout(seconds),
            Command::GrantAdmin(who) => return self.grant_admin(who),
            Command::DeleteFarmhand(who) => return self.delete_farmhand(who),
            Command::NewGame(request) => return self.new_game(request),
            Command::Test(command) => return self.run_test_command(command).map(Answer::Test),
            Command::Reload => return self.reload_by_request(),
            Command::Fault(fault) => self.set_fault(fault),
        }
        Ok(Answer::Done)
    }

    fn set_auth_timeout(&mut self, seconds: i32) -> Result<Answer, Refusal> {
        self.config.password.as_ref().ok_or(Refusal::NoPassword)?;
        let previous = std::mem::replace(&mut self.config.auth_timeout_seconds, seconds);
        let text = format!("[API] Auth timeout changed: {previous}s → {seconds}s");
        self.log(Level::Info, cite!("farm.set-auth-timeout"), text);
        Ok(Answer::Done)
    }
}
