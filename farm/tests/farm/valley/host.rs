use farm::link::ToServer;
use farm::valley::{ImportSource, TestAnswer, TestCommand};
use farm::{Command, Ownership};

use super::Scene;

#[test]
fn the_hosts_house_stays_at_level_zero() {
    let mut scene = Scene::new();
    for line in ["houseupgrade 2", "UpgradeHouse", "thishouseupgrade 2"] {
        assert_eq!(
            scene.test(TestCommand::Debug { line: line.into() }),
            TestAnswer::HostHouseLevel(0)
        );
    }
    let other = Command::Test(TestCommand::Debug { line: "money 5".into() });
    assert!(scene.attempt(other).unwrap_err().contains("only these are modelled"));

    let source = ImportSource { house_upgrade_level: Some(2), ..ImportSource::default() };
    scene.test(TestCommand::SeedImportSource(source.into()));
    scene.test(TestCommand::ForceSave);
    scene.run(Command::Reload);
    assert_eq!(scene.world().host.house_upgrade_level, 0);
    assert!(scene.has_logged("Reset host farmhouse to level 0"));
}

#[test]
fn the_host_is_given_a_pet_once() {
    let mut scene = Scene::new();
    assert!(scene.has_logged("[Automation] Creating pet 'Apples'"));
    scene.pass_night();
    scene.events.clear();
    scene.run(Command::Reload);
    assert!(!scene.has_logged("Creating pet"));
}

#[test]
fn the_qi_plane_passes_in_the_night() {
    let mut scene = Scene::new();
    let ann = scene.join("Ann");
    scene.test(TestCommand::QueueQiPlane);
    assert!(!scene.world().host.mail_received.contains("sawQiPlane"));
    scene.send(ann, ToServer::Sleep);
    assert_eq!(scene.world().date.day, 2);
    assert!(scene.world().host.mail_received.contains("sawQiPlane"));
}

#[test]
fn a_stamped_claim_is_swept_on_load() {
    let mut scene = Scene::new();
    let stamp = TestCommand::StampClaim { with_owner: true };
    let TestAnswer::Claim { farmhand, user_id, .. } = scene.test(stamp.clone()) else { panic!() };
    let slot = scene.farm.farmer(farmhand).unwrap();
    assert!(slot.user_id == user_id && slot.owner().is_some());
    assert!(scene.attempt(Command::Test(stamp)).unwrap_err().starts_with("No uncustomized"));

    scene.pass_night();
    scene.run(Command::Reload);
    let slot = scene.farm.farmer(farmhand).unwrap();
    assert!(slot.user_id.is_empty() && slot.ownership == Ownership::None);
}
