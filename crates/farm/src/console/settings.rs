//! `settings show`, `newgame` and `verbose`.

use super::invocation::{Console, ConsoleResult};
use super::validate;
use super::validate::farm_type_label;
use crate::outcome::Level;
use crate::rules::storage;
use crate::settings::{Settings, dotnet_bool};
use crate::state::Farm;

pub(super) fn run(console: &mut Console, args: &[&str]) -> ConsoleResult {
    let [subcommand, args @ ..] = args else {
        console.list_subcommands();
        return Ok(());
    };
    match subcommand.to_lowercase().as_str() {
        "show" => {
            for line in configuration(console.farm) {
                console.info(line);
            }
        }
        "newgame" if args.contains(&"--confirm") => {
            storage::set_active_save(console.farm, None);
            console.info("Active save cleared. A new game will be created on next restart.");
        }
        "newgame" => preview_new_game(console),
        "validate" => validate::run(console),
        "verbose" => verbose(console, args.first().copied())?,
        _ => {
            let text = format!("Unknown subcommand: {subcommand}. Run 'settings' for help.");
            return console.refuse(Level::Warn, text);
        }
    }
    Ok(())
}

fn configuration(farm: &Farm) -> Vec<String> {
    let Settings { game, server } = farm.settings.current();
    let monsters = game.monsters_at_night().map_or("auto", dotnet_bool);
    let seed = game.random_seed.map(|seed| seed.to_string()).unwrap_or_default();
    let history = match farm.saves.loaded_strategy() {
        previous if previous == server.cabin_strategy => "matches persisted".into(),
        previous => format!("was {previous}"),
    };
    vec![
        "Current Configuration (server-settings.json)".into(),
        "  -- Game creation settings (immutable after game created) --".into(),
        format!("  FarmName             = {}", game.farm_name()),
        format!("  FarmType             = {}", farm_type_label(&game.farm_type)),
        format!("  ProfitMargin         = {}", game.profit_margin),
        format!("  StartingCabins       = {}", game.starting_cabins),
        format!("  SpawnMonstersAtNight = {monsters}"),
        format!("  RemixBundles = {}", dotnet_bool(game.remix_bundles)),
        format!("  RemixMines = {}", dotnet_bool(game.remix_mines)),
        format!("  CommunityCenterYear1 = {}", dotnet_bool(game.community_center_year1)),
        format!("  CabinLayoutNearby = {}", dotnet_bool(game.cabin_layout_nearby)),
        format!("  UseLegacyRandom = {}", dotnet_bool(game.use_legacy_random)),
        format!("  RandomSeed = {seed}"),
        format!("  PetBreed = {}", game.pet_breed),
        format!("  PetName = {}", game.pet_name),
        format!("  MushroomCave = {}", dotnet_bool(game.mushroom_cave)),
        format!("  BuyJoja = {}", dotnet_bool(game.buy_joja)),
        "  -- Runtime settings (applied on every startup) --".into(),
        format!("  MaxPlayers           = {}", server.max_players),
        format!("  CabinStrategy        = {}, {history}", server.cabin_strategy),
        format!("  SeparateWallets      = {}", dotnet_bool(server.separate_wallets)),
        format!("  ExistingCabinBehavior = {}", server.existing_cabin_behavior),
        format!("  VerboseLogging       = {}", dotnet_bool(server.verbose_logging)),
    ]
}

fn preview_new_game(console: &mut Console) {
    let Settings { game, server } = console.farm.settings.current();
    let preview = [
        "New Game Preview (from server-settings.json):".into(),
        format!("  Farm Name:        {}", game.farm_name()),
        format!("  Farm Type:        {}", farm_type_label(&game.farm_type)),
        format!("  Max Players:      {}", server.max_players),
        format!("  Cabin Strategy:   {}", server.cabin_strategy),
        format!("  Separate Wallets: {}", dotnet_bool(server.separate_wallets)),
        format!("  Profit Margin:    {}", game.profit_margin),
        format!("  Starting Cabins:  {}", game.starting_cabins),
        String::new(),
    ];
    for line in preview {
        console.info(line);
    }
    console.warn("  WARNING: This will replace the current active save reference!");
    console.info("  Run 'settings newgame --confirm' to proceed.");
}

fn verbose(console: &mut Console, word: Option<&str>) -> ConsoleResult {
    let Some(word) = word else {
        let current = dotnet_bool(console.farm.settings.current().server.verbose_logging);
        console.info(format!("VerboseLogging = {current}"));
        console.info("Usage: settings verbose [on|off]");
        return Ok(());
    };
    let is_on = match word.to_lowercase().as_str() {
        "on" | "true" | "1" => true,
        "off" | "false" | "0" => false,
        _ => {
            return console
                .refuse(Level::Warn, format!("Invalid value: {word}. Use 'on' or 'off'."));
        }
    };
    console.farm.settings.set_verbose_logging(is_on, &mut console.farm.outbox);
    // The command also overrides the `VERBOSE_LOGGING` that the process started with.
    console.farm.config.verbose_logging = Some(is_on);

    console.info(format!("VerboseLogging set to {} (saved to config)", dotnet_bool(is_on)));
    Ok(())
}
