//! What holds after any sequence of commands and faults.

use std::collections::BTreeSet;

use farm::link::{Action, ToServer, Transport};
use farm::settings::CabinStrategy;
use farm::test_command::TestCommand;
use farm::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::records::record;
use crate::table::*;

const LIMIT: i32 = 3;
const POT: Tile = Tile::new(40, 20);

/// A command, or a recipe for one that needs to see the farm.
#[derive(Clone, Debug)]
enum Move {
    Plain(Command),
    Pick { connection: u64, transport: Transport, nth: usize },
    FailSave,
}

fn name() -> impl Strategy<Value = String> {
    select(&["Alice", "Zoë", "Ann", "Ben", ""][..]).prop_map(String::from)
}

fn chat() -> impl Strategy<Value = String> {
    let lines = [
        "hello",
        "!login turnip",
        "!login turnip",
        "!login beet",
        "!cabin",
        "!cabin reset",
        "!kick Ann",
        "!ban Ben",
        "!admin Ann",
        "!lobby create hall",
        "!lobby save",
        "!event",
    ];
    select(lines.to_vec()).prop_map(String::from)
}

fn action() -> impl Strategy<Value = Action> {
    select(vec![
        Action::PlacePot { at: Place::new(FARM, POT), clear_obstacles: false },
        Action::PlantCrop { at: Place::new(FARM, POT), item_id: "474".into() },
        Action::EngageToNpc { npc: "Leah".into(), days_until_wedding: 1 },
        Action::LeaveFestival,
    ])
}

fn test_command() -> impl Strategy<Value = TestCommand> {
    select(vec![
        TestCommand::SetDate(Date { day: 13, ..Date::FIRST }),
        TestCommand::SetDate(Date { year: i32::MAX as u32, ..Date::FIRST }),
        TestCommand::StampClaim { with_owner: true },
        TestCommand::StampLobbyHome { villager: "Leah".into() },
        TestCommand::ForceSave,
    ])
}

fn link_message() -> impl Strategy<Value = ToServer> {
    prop_oneof![
        name().prop_map(|name| ToServer::Customize { name, favorite_thing: "Tea".into() }),
        chat().prop_map(|text| ToServer::Chat { text }),
        (0..80, 0..65).prop_map(|(x, y)| ToServer::Warp(Place::new(FARM, Tile::new(x, y)))),
        select(&["Town", FARM][..]).prop_map(|name| ToServer::Warp(Place::new(name, POT))),
        action().prop_map(ToServer::Act),
        Just(ToServer::Sleep),
        Just(ToServer::Leave),
    ]
}

fn operator_command() -> impl Strategy<Value = Command> {
    let lines =
        ["farmhand release Alice", "farmhand rebind Zoë 42", "cabins add", "host-auto", "nonsense"];
    prop_oneof![
        select(lines.to_vec()).prop_map(|line| Command::Console { line: line.into() }),
        name().prop_map(|name| Command::GrantAdmin(Who::Name(name))),
        name().prop_map(|name| Command::DeleteFarmhand(Who::Name(name))),
        (500..2700).prop_map(|time| Command::SetTime { time }),
        (0..5u32).prop_map(|count| Command::Bots { count }),
        select(CabinStrategy::ALL).prop_map(|strategy| {
            Command::NewGame(NewGame { cabin_strategy: Some(strategy), ..NewGame::default() })
        }),
        select(vec![Command::Reload, Command::Unload, Command::Load(Start::New)]),
        any::<bool>().prop_map(|held| Command::Saving { held }),
    ]
}

fn any_move() -> impl Strategy<Value = Move> {
    let transport =
        select(vec![Transport::Lan, ALICE_ON_STEAM, STRANGER, Transport::Galaxy { id: 42 }]);
    let plain = prop_oneof![
        3 => (0..4u64, link_message()).prop_map(|(connection, message)| Command::Link { connection, message }),
        1 => (0..4u64).prop_map(|connection| Command::LinkClosed { connection }),
        2 => name().prop_map(|name| Command::PlayerJoin { name }),
        1 => name().prop_map(|name| Command::PlayerLeave { name }),
        2 => (name(), chat()).prop_map(|(name, text)| Command::PlayerSay { name, text }),
        2 => select(vec![500, 40_000, DAY_MS]).prop_map(|ms| Command::Advance { ms }),
        4 => operator_command(),
        1 => test_command().prop_map(Command::Test),
    ];
    prop_oneof![
        15 => plain.prop_map(Move::Plain),
        4 => (0..4u64, transport, 0..8usize)
            .prop_map(|(connection, transport, nth)| Move::Pick { connection, transport, nth }),
        1 => Just(Move::FailSave),
    ]
}

fn commands_for(next: Move, farm: &Farm) -> Vec<Command> {
    match next {
        Move::Plain(command) => vec![command],
        Move::Pick { connection, transport, nth } => {
            let slots = farm.world().into_iter().flat_map(|world| &world.farmhands);
            let farmhand = slots.cycle().nth(nth).map_or(0, |farmhand| farmhand.id);
            let messages = [hello(transport), ToServer::Select { farmhand }];
            messages.map(|message| Command::Link { connection, message }).to_vec()
        }
        Move::FailSave => {
            let name = farm.saves().active().map(String::from).unwrap_or_default();
            vec![Command::SaveFailed { name, cause: "disk full".into(), kept: None }]
        }
    }
}

#[derive(Clone, Debug)]
struct Game {
    config: Config,
    moves: Vec<Move>,
}

fn games() -> impl Strategy<Value = Game> {
    (any::<u64>(), select(&["", "turnip"][..]), prop::collection::vec(any_move(), 1..40)).prop_map(
        |(seed, password, moves)| Game {
            config: Config { seed, password: Password::new(password), ..Config::default() },
            moves,
        },
    )
}

impl Game {
    /// Plays it, showing `check` each step, and gives the farm and the commands.
    fn play(&self, mut check: impl FnMut(&Farm, &Outcome, &Farm)) -> (Farm, Vec<Command>) {
        let mut commands = boot(Start::sample(), |settings| settings.server.max_players = LIMIT);
        let mut farm = Table::of(self.config.clone(), commands.clone()).farm;
        for next in &self.moves {
            for command in commands_for(next.clone(), &farm) {
                let before = farm.clone();
                let outcome = farm.apply(command.clone());
                check(&before, &outcome, &farm);
                commands.push(command);
            }
        }
        (farm, commands)
    }
}

fn all_differ<T: Ord>(mut values: impl Iterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    values.all(|value| seen.insert(value))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(32, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_refused_command_changes_nothing(game in games()) {
        game.play(|before, outcome, after| {
            if let Err(refusal) = &outcome.result {
                assert_eq!(before.hash(), after.hash(), "{refusal}");
                assert!(!outcome.events.iter().any(|event| matches!(event, Event::Save { .. })));
            }
        });
    }

    #[test]
    fn no_farmhand_has_two_owners(game in games()) {
        game.play(|before, _, after| {
            assert!(all_differ(after.roster().players().iter().map(|player| player.id)));
            for player in after.roster().players().iter().filter(|player| before.player(player.id).is_none()) {
                let owner = before.farmer(player.id).and_then(Farmer::owner);
                assert!(owner.is_none() || owner == player.transport.identity().as_ref());
            }
            let Some(world) = after.world() else { return };
            let mut owners: Vec<FarmerId> = world.cabins.iter().filter_map(|cabin| cabin.owner).collect();
            assert!(all_differ(owners.iter()));
            owners.retain(|id| world.farmer(*id).is_some());
            assert_eq!(owners.len(), world.farmhands.len());
        });
    }

    #[test]
    fn the_player_limit_holds(game in games()) {
        game.play(|_, _, after| assert!(after.roster().players().len() <= LIMIT as usize));
    }

    #[test]
    fn saving_then_loading_gives_the_same_farm(game in games()) {
        let (farm, _) = game.play(|_, _, _| {});
        for world in farm.world().into_iter().chain(farm.saves().worlds().values().map(|save| &**save)) {
            prop_assert_eq!(&save::decode(&save::encode(world)).unwrap(), world);
        }
        if let Some(saved) = farm.saves().active().and_then(|name| farm.saves().worlds().get(name)) {
            let lasting = |world: &World| {
                let characters = world.farmhands.iter().filter(|farmhand| farmhand.customized);
                let characters = characters.map(|it| (it.id, it.name.clone(), it.ownership.clone()));
                let rules = (world.admins.clone(), world.bans.clone(), world.cabins.placed().clone());
                (world.date, characters.collect::<Vec<_>>(), rules)
            };
            let again = Table { farm: farm.clone(), events: vec![] }.restarted();
            prop_assert_eq!(lasting(again.world()), lasting(saved));
        }
    }

    #[test]
    fn a_restart_draws_no_stored_id_and_takes_no_stored_name(game in games()) {
        let (farm, _) = game.play(|_, _, _| {});
        let ids = |world: &World| world.farmers().map(|farmer| farmer.id).collect::<Vec<_>>();
        let mut again = Table { farm: farm.clone(), events: vec![] }.restarted();
        for name in ["Cid", "Dot", "Eve"] {
            again.run(Command::PlayerJoin { name: name.into() }).ok();
            again.run(Command::PlayerLeave { name: name.into() }).ok();
        }
        prop_assert!(all_differ(ids(again.world()).into_iter()));
        again.ok(Command::NewGame(NewGame::default()));
        prop_assert!(!farm.saves().worlds().contains_key(&again.world().save_name));
        let stored = farm.saves().worlds().values().flat_map(|save| ids(save));
        prop_assert!(all_differ(stored.chain(ids(again.world()))));
    }

    #[test]
    fn replay_gives_the_same_hash(game in games()) {
        let (farm, commands) = game.play(|_, _, _| {});
        let (text, _) = record(&game.config, &commands);
        prop_assert_eq!(farm::record::replay(text.as_bytes(), false).unwrap().hash, farm.hash());
    }

    #[test]
    fn time_may_pass_in_any_pieces(game in games(), first in 0..DAY_MS) {
        let (mut whole, _) = game.play(|_, _, _| {});
        let mut pieces = whole.clone();
        whole.apply(Command::Advance { ms: DAY_MS });
        pieces.apply(Command::Advance { ms: first });
        pieces.apply(Command::Advance { ms: DAY_MS - first });
        prop_assert_eq!(whole.hash(), pieces.hash());
    }
}
