//! What the targets that drive a farm share.

use farm::{Command, Config, Farm, Start};

pub fn booted(start: Start, settings: Option<&str>) -> Farm {
    let mut farm = Farm::new(Config::default());
    farm.apply(Command::SettingsFile { text: settings.map(str::to_owned) });
    farm.apply(Command::Boot { saves: vec![], active_save: None });
    farm.apply(Command::Load(start));
    farm.apply(Command::PlayerJoin { name: "Alice".into() });
    farm
}

/// Whatever was read must also be fit to play on.
pub fn play_a_night(mut farm: Farm) {
    farm.apply(Command::PlayerSleep { name: "Alice".into() });
    farm.apply(Command::Advance { ms: 10_000 });
    farm.apply(Command::Reload);
}
