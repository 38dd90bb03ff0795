use farm::valley::{ImportSource, Imported, TestAnswer, TestCommand};
use farm::{Command, Contents, FarmerId, Ownership, Start, Tile};

use super::Scene;

const BIND_ID: &str = "76561198000000001";

/// A farm, and a copy of its save in which Grace is the host.
fn farm_with_a_copy(source: ImportSource) -> (Scene, String, FarmerId) {
    let mut scene = Scene::new();
    let owner = scene.world().host.id;
    let source = ImportSource { owner_name: "Grace".into(), ..source };
    scene.test(TestCommand::SeedImportSource(source.into()));
    scene.test(TestCommand::ForceSave);
    let name = scene.copy_save(false);
    (scene, name, owner)
}

impl Scene {
    fn copy_save(&mut self, damage: bool) -> String {
        let source = self.world().save_name.clone();
        let answer = self.test(TestCommand::CopySave { source, damage });
        let TestAnswer::Save { name } = answer else { panic!() };
        name
    }

    fn import(&mut self, name: &str, id: Option<&str>) -> Result<Imported, String> {
        let command = TestCommand::Import { name: name.into(), swap_host_to: id.map(String::from) };
        self.attempt(Command::Test(command)).map(|answer| match answer {
            farm::Answer::Test(TestAnswer::Imported(imported)) => imported,
            other => panic!("{other:?}"),
        })
    }
}

#[test]
fn an_import_as_is_keeps_the_owner_as_host() {
    let (mut scene, name, owner) = farm_with_a_copy(ImportSource::default());
    assert_eq!(scene.import(&name, None), Ok(Imported::AsIs));
    scene.run(Command::Reload);
    let world = scene.world();
    assert_eq!((&world.save_name, world.host.id, &*world.host.name), (&name, owner, "Grace"));
}

#[test]
fn a_swap_demotes_the_owner_and_keeps_the_worlds_progress() {
    let (mut scene, name, owner) = farm_with_a_copy(ImportSource {
        mail_flag: Some("ccPantry".into()),
        event_seen: Some("191393".into()),
        cave_choice: Some(1),
        friendship: Some(("Krobus".into(), 1300)),
        days_played: Some(42),
        spouse: Some("Abigail".into()),
        ..ImportSource::default()
    });
    scene.import(&name, Some(BIND_ID)).unwrap();
    scene.run(Command::Reload);

    let host = &scene.world().host;
    assert_eq!((&*host.name, &host.spouse, host.cave_choice), ("Server", &None, 1));
    assert_eq!((host.days_played, host.friendships["Krobus"]), (42, 1300));
    assert!(host.mail_received.contains("ccPantry") && host.events_seen.contains("191393"));
    let grace = scene.world().farmhands.iter().find(|farmhand| farmhand.id == owner).unwrap();
    assert!(grace.customized && grace.user_id.is_empty() && host.id != owner);
    assert_eq!(grace.spouse.as_deref(), Some("Abigail"));
    assert_eq!(grace.owner().unwrap().id, BIND_ID);
}

#[test]
fn a_swap_moves_the_household_into_a_cabin() {
    let chest = Tile::new(3, 3);
    let (mut scene, name, owner) = farm_with_a_copy(ImportSource {
        chest: Some(chest),
        fridge_item: true,
        cellar_item: true,
        ..ImportSource::default()
    });
    scene.import(&name, Some(BIND_ID)).unwrap();
    scene.run(Command::Reload);

    let cabin = scene.world().cabin_of(owner).unwrap();
    // The chest, and the gift boxes of both houses.
    let moved = Contents { objects: 3, furniture: 9, fridge_items: 1, pets: 1, cellar_objects: 1 };
    assert_eq!((cabin.contents, scene.world().farmhouse), (moved, Contents::default()));
    assert!(scene.world().has_object(&cabin.indoors, chest));
    assert_eq!(scene.farm.free_cabins(), 1);
}

#[test]
fn a_swap_is_finalized_once() {
    let (mut scene, name, owner) = farm_with_a_copy(ImportSource::default());
    scene.import(&name, Some(BIND_ID)).unwrap();

    let saves = scene.farm.saves.values();
    let saves = saves.map(|save| farm::save::decode(&farm::save::encode(save)).unwrap().into());
    let boot = Command::Boot { saves: saves.collect(), active_save: Some(name) };
    scene.farm = farm::Farm::new(farm::Config { seed: 1, ..farm::Config::default() });
    scene.run(boot);
    scene.run(Command::Load(Start::New));
    scene.run(Command::Reload);

    assert_eq!(scene.farm.happenings.finalized_imports, 1);
    assert!(scene.farm.farmer(owner).unwrap().owner().is_some());
    assert!(scene.world().cabin_of(owner).is_some());
}

#[test]
fn a_rebind_and_a_release_after_a_swap_survive_a_reload() {
    let source = ImportSource { farmhand_user_id: Some(BIND_ID.into()), ..ImportSource::default() };
    let (mut scene, name, owner) = farm_with_a_copy(source);
    scene.import(&name, Some(BIND_ID)).unwrap();
    assert!(scene.has_logged("already identifies another farmhand in this save ('(unnamed)')"));
    scene.run(Command::Reload);

    let spare = scene.world().farmhands.iter().find(|slot| !slot.customized).unwrap().id;
    scene.console(&format!("farmhand rebind {spare} {BIND_ID}")).unwrap();
    scene.console(&format!("farmhand release {owner}")).unwrap();
    scene.run(Command::Reload);
    assert_eq!(scene.farm.farmer(owner).unwrap().ownership, Ownership::Released);
    assert!(scene.farm.farmer(spare).unwrap().owner().is_some());
}

#[test]
fn a_refused_import_changes_no_save() {
    let (mut scene, name, _) = farm_with_a_copy(ImportSource::default());
    let (active, damaged) = (scene.world().save_name.clone(), scene.copy_save(true));
    for (name, id, cause) in [
        ("Nowhere_1", None, "Save 'Nowhere_1' not found."),
        (&active, None, "is the currently-loaded save"),
        (&damaged, None, "Restore a backup, then import."),
        (&damaged, Some(BIND_ID), "could not be parsed"),
        (&name, Some("me"), "'me' is not a valid platform id"),
    ] {
        let refusal = scene.import(name, id).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_second_swap_repoints_the_pending_bind() {
    let (mut scene, name, owner) = farm_with_a_copy(ImportSource::default());
    scene.import(&name, Some("1")).unwrap();
    assert_eq!(scene.import(&name, Some("1")), Ok(Imported::Unchanged));
    assert!(scene.import(&name, None).unwrap_err().contains("has a pending host-swap"));
    assert_eq!(scene.import(&name, Some(BIND_ID)), Ok(Imported::Repointed { owner }));
    scene.run(Command::Reload);
    assert_eq!(scene.farm.farmer(owner).unwrap().owner().unwrap().id, BIND_ID);

    let copy = scene.copy_save(false);
    assert!(scene.import(&copy, Some("1")).unwrap_err().contains("the bind is already applied"));
}

#[test]
fn the_saves_command_lists_and_imports() {
    let (mut scene, name, _) = farm_with_a_copy(ImportSource::default());
    let active = scene.world().save_name.clone();
    scene.console("saves").unwrap();
    assert!(
        scene.has_logged(&format!("  * {active}  (active - currently loaded)  Standard, 1 cabins"))
    );
    scene.console(&format!("saves info {name}")).unwrap();
    assert!(scene.has_logged("  Farm Type:  Standard (0)"));
    assert_eq!(scene.console("saves info").unwrap_err(), "Usage: saves info <saveName>");
    assert!(scene.console("saves wipe").unwrap_err().ends_with("Use: saves [info|import|reload]"));
    assert!(scene.console(&format!("saves import {name} --swap-host-to")).is_err());

    scene.console(&format!("saves import {name} --swap-host-to {BIND_ID} --reload")).unwrap();
    assert!(scene.has_logged("former owner 'Grace' → cabin farmhand"));
    assert_eq!((&scene.world().save_name, &*scene.world().host.name), (&name, "Server"));
}

#[test]
fn saves_reload_needs_force_while_somebody_plays() {
    let (mut scene, name, _) = farm_with_a_copy(ImportSource::default());
    scene.import(&name, Some(BIND_ID)).unwrap();
    let ann = scene.join("Ann");
    let refusal = scene.console("saves reload").unwrap_err();
    assert!(refusal.starts_with("Refusing to reload while 1 player(s) are connected: Ann."));

    scene.console("saves reload --force").unwrap();
    let notice = "Server is reloading to apply a save change — reconnect in a moment.";
    assert!(scene.has_heard(ann, notice) && scene.farm.players.is_empty());
    assert_eq!(scene.world().host.name, "Server");
}
