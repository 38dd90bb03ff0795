//! `settings validate`.

use observations::cite;

use super::invocation::Console;
use crate::outcome::Level;
use crate::settings::{CabinStrategy, FarmType, Settings};
use crate::world::{CabinRole, World};

/// The level decides the verdict: info passes, a warning passes with a remark, an error fails.
type Check = (Level, String);

pub(super) fn run(console: &mut Console) {
    console.farm.cite(cite!("console.validate"));
    let Settings { game, server } = console.farm.settings.current();
    let (players, margin) = (server.max_players, game.profit_margin);
    let mut checks = vec![
        farm_type(&game.farm_type),
        range(format!("MaxPlayers={players}"), (1..=100).contains(&players), "1..100"),
        range(format!("ProfitMargin={margin}"), (0.25..=1.0).contains(&margin), "0.25..1.0"),
    ];
    let is_loaded = console.farm.world.is_some();
    match &console.farm.world {
        Some(world) => {
            checks.push((Level::Info, format!("Active save '{}' is loaded", world.save_name)));
            checks.push(cabins(world));
        }
        None => checks.push((Level::Warn, "No game currently loaded".into())),
    }
    // A missing game is only a warning, yet it does not count as passed.
    let failed = checks.iter().filter(|(level, _)| *level == Level::Error).count();
    let (passed, total) = (checks.len() - failed - usize::from(!is_loaded), checks.len());
    console.info("Running validation...");
    for (level, text) in checks {
        let verdict = match level {
            Level::Error => "FAIL",
            Level::Warn => "WARN",
            _ => "PASS",
        };
        console.log(level, format!("  [{verdict}] {text}"));
    }
    console.info(format!("  {passed}/{total} checks passed."));
}

fn farm_type(farm_type: &FarmType) -> Check {
    match farm_type {
        FarmType::Index(index @ (..0 | 8..)) => (
            Level::Warn,
            format!(
                "FarmType={index} is not a built-in farm (0-7); will use Standard. \
                 Use a mod farm's Id string instead."
            ),
        ),
        _ => (Level::Info, format!("FarmType={}", farm_type_label(farm_type))),
    }
}

fn range(setting: String, is_inside: bool, bounds: &str) -> Check {
    let (level, place) = if is_inside { (Level::Info, "in") } else { (Level::Error, "out of") };
    (level, format!("{setting} {place} range [{bounds}]"))
}

fn cabins(world: &World) -> Check {
    let total = world.cabins.len();
    let hidden = world.cabins.iter().filter(|cabin| cabin.is_in_stack()).count();
    let lobbies = world.cabins.iter().filter(|cabin| cabin.role() != CabinRole::Player).count();
    let visible = total - hidden - lobbies;
    let note = if lobbies > 0 { format!(", {lobbies} lobby/editing") } else { String::new() };
    match world.cabin_strategy {
        CabinStrategy::None if hidden == 0 => (
            Level::Info,
            format!("{total} cabins, {visible} visible{note} (consistent with None strategy)"),
        ),
        CabinStrategy::None => (
            Level::Warn,
            format!("{total} cabins ({hidden} hidden, {visible} visible), may need migration"),
        ),
        stacking => (
            Level::Info,
            format!(
                "{total} cabins ({hidden} hidden, {visible} visible{note}, strategy: {stacking})"
            ),
        ),
    }
}

pub(super) fn farm_type_label(farm_type: &FarmType) -> String {
    match farm_type {
        FarmType::Index(index) => format!("{index} - {}", farm_type.display_name()),
        FarmType::Id(_) => farm_type.display_name(),
    }
}
