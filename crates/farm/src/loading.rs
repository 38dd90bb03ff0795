//! Booting, loading a save, and leaving it.

use std::collections::BTreeMap;
use std::sync::Arc;

use observations::cite;
use serde_json::json;

use crate::calendar::DAY_START;
use crate::settings::CabinStrategy;
use crate::{Answer, Event, Farm, Level, Refusal, Start, World, mask};

impl Farm {
    pub(crate) fn boot(&mut self, saves: Vec<Arc<World>>, active_save: Option<String>) {
        self.find_saves(saves, BTreeMap::new());
        self.active_save = active_save;
        self.on_read_settings();
        self.log_password_protection();
    }

    pub(crate) fn load_or_create(&mut self, start: &Start) -> Result<Answer, Refusal> {
        if self.world.is_some() {
            return Err(Refusal::other("A farm is already loaded"));
        }
        self.cite(cite!("farm.boot-loads-active-save"));
        match (self.active_folder().filter(|_| !self.config.force_new_game), start) {
            (Some(name), _) => self.load(&name, self.saves.get(&name).cloned(), None),
            (None, Start::New) => self.create_from_settings(),
            (None, Start::File(file)) => self.create_from_file(file),
            (None, Start::Save(save)) => {
                let save = self.adopt_save(save);
                self.load(&save.save_name.clone(), Some(Arc::new(save)), None);
            }
        }
        Ok(Answer::Done)
    }

    pub(crate) fn reload_by_request(&mut self) -> Result<Answer, Refusal> {
        self.require_empty("reload")?;
        self.active_folder().ok_or(Refusal::NoSave)?;
        self.log(Level::Info, cite!("farm.reload"), "[API] World reload requested");
        self.reload()
    }

    /// Drops everybody and the unsaved day, reads the settings again, and loads the active save.
    pub(crate) fn reload(&mut self) -> Result<Answer, Refusal> {
        let name = self.active_folder().ok_or(Refusal::NoSave)?;
        // The mod remembers the last strategy apart from any save, and migrates from that one.
        let strategy = self.world.as_ref().map(|world| world.cabin_strategy);
        let save = self.saves.get(&name).cloned();
        self.return_to_title();
        self.log(Level::Info, cite!("farm.reload"), "Reloading current world from API request");
        self.on_read_settings();
        self.load(&name, save, strategy);
        Ok(Answer::Done)
    }

    pub(crate) fn require_empty(&mut self, action: &'static str) -> Result<(), Refusal> {
        self.cite(cite!("farm.replace-needs-empty-server"));
        match self.players.len() {
            0 => Ok(()),
            count => Err(Refusal::ClientsConnected { action, count }),
        }
    }

    pub(crate) fn return_to_title(&mut self) {
        if self.world.is_some() {
            self.log(
                Level::Info,
                cite!("farm.reload"),
                "Returning to title for new game creation.",
            );
        }
        self.unload();
    }

    pub(crate) fn unload(&mut self) {
        if self.world.is_none() {
            return;
        }
        self.drop_everybody("The host has closed the game");
        self.on_world_unloading();
        self.world = None;
        self.host_automation = false;
        self.paused = false;
        self.forget_night();
    }

    pub(crate) fn set_active_save(&mut self, name: Option<String>) {
        if let Some(name) = &name {
            let text = format!("Save set to load: {name}");
            self.log(Level::Info, cite!("farm.boot-loads-active-save"), text);
        }
        self.active_save.clone_from(&name);
        if !self.is_true_farm_set_aside() {
            self.emit(Event::ActiveSave { name });
        }
    }

    pub fn is_active_save_unreadable(&self) -> bool {
        self.world.is_none() && self.active_folder().is_some_and(|it| !self.saves.contains_key(&it))
    }

    /// The mod asks only whether the folder exists.
    fn active_folder(&self) -> Option<String> {
        self.active_save.clone().filter(|name| self.has_save_folder(name))
    }

    /// Without a file that can be read, the game stays unloaded and says nothing.
    fn load(&mut self, name: &str, save: Option<Arc<World>>, strategy: Option<CabinStrategy>) {
        let text = format!("Loading Save: {name}");
        self.log(Level::Info, cite!("farm.boot-loads-active-save", "farm.saves-at-night"), text);
        let Some(mut world) = save.map(Arc::unwrap_or_clone) else {
            return self.cite(cite!("saves.fallback"));
        };
        if self.save_damage.contains_key(name) {
            let text =
                format!("Save file {name} was corrupted; auto-recovered it from the backup.");
            let cites = cite!("saves.fallback");
            self.cite(cites);
            self.emit(Event::GameLog { level: Level::Warn, text, cites });
        }
        world.cabin_strategy = strategy.unwrap_or(world.cabin_strategy);
        world.time_of_day = DAY_START;
        world.max_players = self.settings.server.max_players;
        world.host.wake_up_at_home();
        self.world = Some(world);
        self.on_world_loading();
        self.migrate_cabins(self.settings.server.cabin_strategy);
        self.sweep_cabins_into_stack();
        self.sweep_abandoned_claims();
        self.skip_host_cutscenes();
        self.start_hosting();
    }

    /// The host is spared the early events, whose dialogues nobody would click away.
    pub(crate) fn skip_host_cutscenes(&mut self) {
        self.cite(cite!("farm.host-skips-cutscenes"));
        let Some(world) = &mut self.world else { return };
        let host = &mut world.host;
        host.events_seen.extend(["739330", "980559", "611439"].map(String::from));
        host.mail_received.insert("ccDoorUnlock".to_owned());
        if host.events_seen.insert("65".to_owned()) {
            host.cave_choice = if self.settings.game.mushroom_cave { 2 } else { 1 };
        }
    }

    pub(crate) fn start_hosting(&mut self) {
        let cites = cite!("farm.hosting-lines");
        self.ensure_free_cabins(1);
        self.clock_elapsed_ms = 0;
        self.host_automation = true;
        self.paused = true;
        self.log(Level::Info, cites, "Host automation: Enabled");
        self.ip_connections = self.settings.server.allow_ip_connections;
        if self.ip_connections {
            self.log(Level::Info, cites, "IP connections enabled (AllowIpConnections=true)");
            let warning = "Warning: IP clients carry no platform identity - farmhands they create \
                           stay in the shared LAN pool and can't be ownership-locked.";
            self.log(Level::Warn, cites, warning);
        } else {
            let text = "IP connections disabled (default). Players must use invite codes to join.";
            self.log(Level::Debug, cites, text);
        }
        self.on_world_loaded();
        self.reach_phase("save_loaded");
        self.emit(Event::WorldLoaded);
        self.on_day_started();
        if !std::mem::replace(&mut self.has_hosted, true) {
            self.reach_phase("world_ready");
        }
        self.log_health_check();
    }

    /// Loading takes the fake no time.
    fn reach_phase(&mut self, phase: &str) {
        self.diagnostic(
            "mod_phase",
            json!({ "phase": phase, "phaseMs": 0, "bootMs": self.now_ms }),
        );
    }

    pub(crate) fn print_banner(&mut self, steam_id: Option<u64>) {
        if std::mem::replace(&mut self.banner_printed, true) {
            return;
        }
        let lines = self.banner_lines(steam_id);
        let longest = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        let width = longest.next_multiple_of(2);
        let border = "*".repeat(width + 10);
        let framed = lines.iter().map(|line| format!("*    {line:width$}    *"));
        for line in [border.clone()].into_iter().chain(framed).chain([border]) {
            self.log(Level::Info, cite!("farm.banner"), line);
        }
    }

    fn banner_lines(&self, steam_id: Option<u64>) -> Vec<String> {
        let steam = steam_id.map_or_else(
            || "⏳ Steam SDR: initializing...".to_owned(),
            |id| format!("✓ Steam SDR: {}", mask(&id.to_string())),
        );
        let invite = match (&self.invite.code, steam_id) {
            (Some(code), Some(_)) => {
                let base = mask(&code.chars().skip(1).collect::<String>());
                format!("Invite Code (Steam): S{base}\nInvite Code (GOG):   G{base}")
            }
            (Some(code), None) => format!("Invite Code: {}", mask(code)),
            (None, _) => "Invite Code: n/a".to_owned(),
        };
        let text = format!(
            "\nJunimoServer {}\n\n✓ Local:   127.0.0.1\nх Network: n/a\n\n{steam}\n\
             ✓ Galaxy P2P: enabled\n\n{invite}\n",
            self.config.server_version
        );
        text.split('\n').map(String::from).collect()
    }
}
