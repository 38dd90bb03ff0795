use farm::test_command::{ImportSource, Imported, TestAnswer, TestCommand};
use farm::{Command, Contents, FarmerId, Ownership, Tile};

use crate::table::Table;

const BIND_ID: &str = "76561198000000001";

/// A farm, and a copy of its save in which Grace is the host.
fn farm_with_a_copy(source: ImportSource) -> (Table, String, FarmerId) {
    let mut table = Table::new();
    let owner = table.world().host.id;
    let source = ImportSource { owner_name: "Grace".into(), ..source };
    table.test(TestCommand::SeedImportSource(source.into()));
    table.test(TestCommand::ForceSave);
    let name = table.copy_save(false);
    (table, name, owner)
}

impl Table {
    fn copy_save(&mut self, damage: bool) -> String {
        let source = self.world().save_name.clone();
        let answer = self.test(TestCommand::CopySave { source, damage });
        let TestAnswer::Save { name } = answer else { panic!() };
        name
    }

    fn import(&mut self, name: &str, id: Option<&str>) -> Result<Imported, String> {
        let command = TestCommand::Import { name: name.into(), swap_host_to: id.map(String::from) };
        self.run(Command::Test(command)).map(|answer| match answer {
            farm::Answer::Test(TestAnswer::Imported(imported)) => imported,
            other => panic!("{other:?}"),
        })
    }
}

#[test]
fn an_import_as_is_keeps_the_owner_as_host() {
    let (mut table, name, owner) = farm_with_a_copy(ImportSource::default());
    assert_eq!(table.import(&name, None), Ok(Imported::AsIs));
    table.ok(Command::Reload);
    let world = table.world();
    assert_eq!((&world.save_name, world.host.id, &*world.host.name), (&name, owner, "Grace"));
}

#[test]
fn a_swap_demotes_the_owner_and_keeps_the_worlds_progress() {
    let (mut table, name, owner) = farm_with_a_copy(ImportSource {
        mail_flag: Some("ccPantry".into()),
        event_seen: Some("191393".into()),
        cave_choice: Some(1),
        friendship: Some(("Krobus".into(), 1300)),
        days_played: Some(42),
        spouse: Some("Abigail".into()),
        ..ImportSource::default()
    });
    table.import(&name, Some(BIND_ID)).unwrap();
    table.ok(Command::Reload);

    let host = &table.world().host;
    assert_eq!((&*host.name, &host.spouse, host.cave_choice), ("Server", &None, 1));
    assert_eq!((host.days_played, host.friendships["Krobus"]), (42, 1300));
    assert!(host.mail_received.contains("ccPantry") && host.events_seen.contains("191393"));
    let grace = table.world().farmhands.iter().find(|farmhand| farmhand.id == owner).unwrap();
    assert!(grace.customized && grace.user_id.is_empty() && host.id != owner);
    assert_eq!(grace.spouse.as_deref(), Some("Abigail"));
    assert_eq!(grace.owner().unwrap().id, BIND_ID);
}

#[test]
fn a_swap_moves_the_household_into_a_cabin() {
    let chest = Tile::new(3, 3);
    let (mut table, name, owner) = farm_with_a_copy(ImportSource {
        chest: Some(chest),
        fridge_item: true,
        cellar_item: true,
        ..ImportSource::default()
    });
    table.import(&name, Some(BIND_ID)).unwrap();
    table.ok(Command::Reload);

    let cabin = table.world().cabins.of(owner).unwrap();
    // The chest, and the gift boxes of both houses.
    let moved = Contents { objects: 3, furniture: 9, fridge_items: 1, pets: 1, cellar_objects: 1 };
    assert_eq!((cabin.contents, table.world().farmhouse), (moved, Contents::default()));
    assert!(table.world().objects.is_taken(&cabin.indoors, chest));
    assert_eq!(table.farm.free_cabins(), 1);
}

#[test]
fn a_swap_is_finalized_once() {
    let (mut table, name, owner) = farm_with_a_copy(ImportSource::default());
    table.import(&name, Some(BIND_ID)).unwrap();

    let mut table = table.restarted();
    table.ok(Command::Reload);

    assert_eq!(table.farm.saves().finalized_imports(), 1);
    assert!(table.farm.farmer(owner).unwrap().owner().is_some());
    assert!(table.world().cabins.of(owner).is_some());
}

#[test]
fn a_rebind_and_a_release_after_a_swap_survive_a_reload() {
    let source = ImportSource { farmhand_user_id: Some(BIND_ID.into()), ..ImportSource::default() };
    let (mut table, name, owner) = farm_with_a_copy(source);
    table.import(&name, Some(BIND_ID)).unwrap();
    assert!(table.has_logged("already identifies another farmhand in this save ('(unnamed)')"));
    table.ok(Command::Reload);

    let spare = table.world().farmhands.iter().find(|slot| !slot.customized).unwrap().id;
    table.console(&format!("farmhand rebind {spare} {BIND_ID}")).unwrap();
    table.console(&format!("farmhand release {owner}")).unwrap();
    table.ok(Command::Reload);
    assert_eq!(table.farm.farmer(owner).unwrap().ownership, Ownership::Released);
    assert!(table.farm.farmer(spare).unwrap().owner().is_some());
}

#[test]
fn a_refused_import_changes_no_save() {
    let (mut table, name, _) = farm_with_a_copy(ImportSource::default());
    let (active, damaged) = (table.world().save_name.clone(), table.copy_save(true));
    for (name, id, cause) in [
        ("Nowhere_1", None, "Save 'Nowhere_1' not found."),
        (&active, None, "is the currently-loaded save"),
        (&damaged, None, "Restore a backup, then import."),
        (&damaged, Some(BIND_ID), "could not be parsed"),
        (&name, Some("me"), "'me' is not a valid platform id"),
    ] {
        let before = table.farm.hash();
        let refusal = table.import(name, id).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(table.farm.hash(), before);
    }
}

#[test]
fn a_second_swap_repoints_the_pending_bind() {
    let (mut table, name, owner) = farm_with_a_copy(ImportSource::default());
    table.import(&name, Some("1")).unwrap();
    assert_eq!(table.import(&name, Some("1")), Ok(Imported::Unchanged));
    assert!(table.import(&name, None).unwrap_err().contains("has a pending host-swap"));
    assert_eq!(table.import(&name, Some(BIND_ID)), Ok(Imported::Repointed { owner }));
    table.ok(Command::Reload);
    assert_eq!(table.farm.farmer(owner).unwrap().owner().unwrap().id, BIND_ID);

    let copy = table.copy_save(false);
    assert!(table.import(&copy, Some("1")).unwrap_err().contains("the bind is already applied"));
}

#[test]
fn the_saves_command_lists_and_imports() {
    let (mut table, name, _) = farm_with_a_copy(ImportSource::default());
    let active = table.world().save_name.clone();
    table.console("saves").unwrap();
    assert!(
        table.has_logged(&format!("  * {active}  (active - currently loaded)  Standard, 1 cabins"))
    );
    table.console(&format!("saves info {name}")).unwrap();
    assert!(table.has_logged("  Farm Type:  Standard (0)"));
    assert_eq!(table.console("saves info").unwrap_err(), "Usage: saves info <saveName>");
    assert!(table.console("saves wipe").unwrap_err().ends_with("Use: saves [info|import|reload]"));
    assert!(table.console(&format!("saves import {name} --swap-host-to")).is_err());

    table.console(&format!("saves import {name} --swap-host-to {BIND_ID} --reload")).unwrap();
    assert!(table.has_logged("former owner 'Grace' → cabin farmhand"));
    assert_eq!((&table.world().save_name, &*table.world().host.name), (&name, "Server"));
}

#[test]
fn saves_reload_needs_force_while_somebody_plays() {
    let (mut table, name, _) = farm_with_a_copy(ImportSource::default());
    table.import(&name, Some(BIND_ID)).unwrap();
    let ann = table.new_client("Ann");
    let refusal = table.console("saves reload").unwrap_err();
    assert!(refusal.starts_with("Refusing to reload while 1 player(s) are connected: Ann."));

    table.console("saves reload --force").unwrap();
    let notice = "Server is reloading to apply a save change — reconnect in a moment.";
    assert!(table.has_heard(ann, notice) && table.farm.roster().players().is_empty());
    assert_eq!(table.world().host.name, "Server");
}
