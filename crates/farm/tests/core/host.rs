use farm::link::ToServer;
use farm::test_command::{ImportSource, TestAnswer, TestCommand};
use farm::{Command, Ownership};

use crate::table::Table;

#[test]
fn the_hosts_house_stays_at_level_zero() {
    let mut table = Table::new();
    for line in ["houseupgrade 2", "UpgradeHouse", "thishouseupgrade 2"] {
        assert_eq!(
            table.test(TestCommand::Debug { line: line.into() }),
            TestAnswer::HostHouseLevel(0)
        );
    }
    let other = Command::Test(TestCommand::Debug { line: "money 5".into() });
    assert!(table.run(other).unwrap_err().contains("only these are modelled"));

    let source = ImportSource { house_upgrade_level: Some(2), ..ImportSource::default() };
    table.test(TestCommand::SeedImportSource(source.into()));
    table.test(TestCommand::ForceSave);
    table.ok(Command::Reload);
    assert_eq!(table.world().host.house_upgrade_level, 0);
    assert!(table.has_logged("Reset host farmhouse to level 0"));
}

#[test]
fn the_host_is_given_a_pet_once() {
    let mut table = Table::new();
    assert!(table.has_logged("[Automation] Creating pet 'Apples'"));
    table.pass_night();
    table.events.clear();
    table.ok(Command::Reload);
    assert!(!table.has_logged("Creating pet"));
}

#[test]
fn the_qi_plane_passes_in_the_night() {
    let mut table = Table::new();
    let ann = table.new_client("Ann");
    table.test(TestCommand::QueueQiPlane);
    assert!(!table.world().host.mail_received.contains("sawQiPlane"));
    table.tell(ann, ToServer::Sleep);
    table.advance(1000);
    assert_eq!(table.world().date.day, 2);
    assert!(table.world().host.mail_received.contains("sawQiPlane"));
}

#[test]
fn a_stamped_claim_is_swept_on_load() {
    let mut table = Table::new();
    let stamp = TestCommand::StampClaim { with_owner: true };
    let TestAnswer::Claim { farmhand, user_id, .. } = table.test(stamp.clone()) else { panic!() };
    let slot = table.farm.farmer(farmhand).unwrap();
    assert!(slot.user_id == user_id && slot.owner().is_some());
    assert!(table.run(Command::Test(stamp)).unwrap_err().starts_with("No uncustomized"));

    table.pass_night();
    table.ok(Command::Reload);
    let slot = table.farm.farmer(farmhand).unwrap();
    assert!(slot.user_id.is_empty() && slot.ownership == Ownership::None);
}
