//! The changes that the `/test/*` routes make.

use observations::cite;

use super::{crops, host, import, storage, test_setup};
use crate::calendar::{DAY_START, DAYS_PER_SEASON, Date};
use crate::outcome::{Level, Refusal};
use crate::save::is_bare_save_name;
use crate::state::Farm;
use crate::test_command::{TestAnswer, TestCommand};

pub(crate) fn run(farm: &mut Farm, command: TestCommand) -> Result<TestAnswer, Refusal> {
    match command {
        TestCommand::SetDate(date) => jump_to(farm, date),
        TestCommand::QueueQiPlane => {
            farm.host.queue_qi_plane();
            let text = "Queued overnight farm event 'qiplane' for the next night via test API";
            farm.log(Level::Info, cite!("night.qi-plane"), text);
            Ok(TestAnswer::Done)
        }
        TestCommand::EditCrop(edit) => crops::edit(farm, &edit).map(TestAnswer::Crop),
        TestCommand::Debug { line } => {
            host::debug_as_host(farm, &line).map(TestAnswer::HostHouseLevel)
        }
        TestCommand::SetIpConnections { enabled } => {
            farm.network.set_accepts_ip(enabled);
            Ok(TestAnswer::Done)
        }
        TestCommand::StampClaim { with_owner } => test_setup::stamp_claim(farm, with_owner),
        TestCommand::StampLobbyHome { villager } => test_setup::stamp_lobby_home(farm, &villager),
        TestCommand::SeedImportSource(source) => test_setup::seed_import_source(farm, *source),
        TestCommand::ForceSave => {
            let refusal = "Not in a loaded master game (gameMode=0, IsMasterGame=True)";
            let name = farm.loaded().map_err(|_| Refusal::other(refusal))?.save_name.clone();
            storage::save_now(farm);
            Ok(TestAnswer::Save { name })
        }
        TestCommand::CopySave { source, damage } => {
            copy_save(farm, &source, damage).map(|name| TestAnswer::Save { name })
        }
        TestCommand::Import { name, swap_host_to } => {
            import::import_save(farm, &name, swap_host_to.as_deref()).map(TestAnswer::Imported)
        }
    }
}

fn jump_to(farm: &mut Farm, date: Date) -> Result<TestAnswer, Refusal> {
    if !(1..=DAYS_PER_SEASON).contains(&date.day) || date.year == 0 {
        return Err(Refusal::other("A date needs a day from 1 to 28 and a year from 1"));
    }
    let world = farm.loaded_mut()?;
    (world.date, world.time_of_day) = (date, DAY_START);
    farm.clock.restart_step();
    farm.festivals.forget_place();
    let Date { year, season, day } = date;
    let text = format!("Date set to {season:?} {day}, year {year} via test API");
    farm.log(Level::Info, cite!("test-routes.set-date"), text);
    Ok(TestAnswer::Done)
}

/// Copies a save under a new game id. Unlike the mod, it never replaces an earlier copy.
fn copy_save(farm: &mut Farm, source: &str, damage: bool) -> Result<String, Refusal> {
    if !is_bare_save_name(source) {
        let cause = format!("Invalid source save name '{source}' (Parameter 'sourceName')");
        return Err(Refusal::Other(cause));
    }
    if !farm.saves.has_folder(source) {
        return Err(Refusal::other(format!("Source save '{source}' not found")));
    }
    let mut copy = farm.saves.main_file(source).map_err(Refusal::other)?.clone();
    copy.odd_game_id = None;
    let (farm_name, game_id) = source.rsplit_once('_').unwrap_or((source, ""));
    let mut game_id: u64 = game_id.parse().unwrap_or(1_000_000_000);
    while farm.saves.has_folder(&copy.save_name) || import::is_loaded_save(farm, &copy.save_name) {
        game_id = game_id.wrapping_add(1 + farm.rng.below(1_000_000));
        copy.save_name = format!("{farm_name}_{game_id}");
    }
    let name = copy.save_name.clone();
    copy.host_swap.take_pending();
    if damage {
        farm.saves.spoil(name.clone());
    } else {
        storage::store_save(farm, copy);
    }
    Ok(name)
}
