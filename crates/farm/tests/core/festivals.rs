use farm::link::{Action, ReadyCheck, ToServer};
use farm::test_command::TestCommand;
use farm::{Command, Date, Season, Who};

use crate::client::{Client, date, place};
use crate::table::Table;

impl Table {
    fn wake_on(&mut self, day: Date) {
        self.test(TestCommand::SetDate(Date::from_total_days(day.total_days() - 1)));
        self.pass_night();
    }

    fn attend(&mut self, client: Client, day: Date, time: i32, location: &str) {
        self.wake_on(day);
        self.ok(Command::SetTime { time });
        self.tell(client, ToServer::Warp(place(location, 35, 35)));
    }

    fn is_festive(&self) -> bool {
        self.farm.festival_view().is_running
    }
}

#[test]
fn a_festival_day_names_its_place() {
    let mut table = Table::new();
    table.wake_on(date(Season::Winter, 8));
    assert!(table.farm.is_festival_day());
    assert_eq!(table.farm.festival_view().location.as_deref(), Some("Forest"));

    table.test(TestCommand::SetDate(date(Season::Fall, 27)));
    assert_eq!(table.farm.festival_view().location, None);
    table.ok(Command::SetTime { time: 610 });
    assert_eq!(table.farm.festival_view().location.as_deref(), Some("Town"));

    table.test(TestCommand::SetDate(Date { year: 3, ..Date::FIRST }));
    assert!(table.farm.is_festival_day() && !table.farm.festival_view().is_today);
    assert_eq!(table.world().time_of_day, 600);
    table.test(TestCommand::SetDate(Date::FIRST));
    assert!(!table.farm.is_festival_day());
}

#[test]
fn a_festival_opens_on_time_and_holds_the_clock() {
    let mut table = Table::new();
    let ann = table.new_client("Ann");
    table.attend(ann, date(Season::Spring, 13), 850, "Town");
    assert!(!table.is_festive());
    assert_ne!(table.seen_by(ann).me.place.location, "Town");

    table.advance(7000);
    table.tell(ann, ToServer::Warp(place("Town", 35, 35)));
    table.advance(60_000);
    assert!(table.seen_by(ann).festival.is_running && !table.farm.is_ready());
    assert_eq!(table.world().time_of_day, 900);

    table.act(ann, Action::LeaveFestival).unwrap();
    assert_eq!(table.world().time_of_day, 2200);
    assert_eq!(table.seen_by(ann).me.place.location, "Farm");
    table.tell(ann, ToServer::Warp(place("Town", 35, 35)));
    assert!(!table.is_festive());
    assert_eq!(table.seen_by(ann).me.place.location, "Town");
}

#[test]
fn a_festival_waits_for_every_player() {
    let mut table = Table::new();
    let (ann, ben) = (table.new_client("Ann"), table.new_client("Ben"));
    table.attend(ann, date(Season::Fall, 27), 2200, "Town");
    assert_eq!(table.seen_by(ben).festival.start, ReadyCheck { ready: 1, required: 3 });
    assert_eq!(table.act(ann, Action::LeaveFestival).unwrap_err(), "Not currently at a festival");

    table.tell(ben, ToServer::Warp(place("Town", 35, 35)));
    table.act(ann, Action::LeaveFestival).unwrap();
    table.advance(6000);
    assert!(table.is_festive());
    assert_eq!(table.farm.festival_view().end, ReadyCheck { ready: 1, required: 3 });

    table.act(ben, Action::LeaveFestival).unwrap();
    assert!(!table.is_festive());
    assert_eq!(table.world().time_of_day, 2400);
}

#[test]
fn an_empty_festival_ends_and_the_next_one_works() {
    let mut table = Table::new();
    let ann = table.new_client("Ann");
    table.attend(ann, date(Season::Fall, 27), 2200, "Town");
    table.tell(ann, ToServer::Leave);
    assert!(!table.is_festive() && table.has_logged("No players remaining at festival"));

    let ben = table.new_client("Ben");
    table.attend(ben, date(Season::Winter, 8), 900, "Forest");
    assert!(table.is_festive());
    table.act(ben, Action::LeaveFestival).unwrap();
    assert!(!table.is_festive());
}

#[test]
fn the_event_command_skips_the_countdown() {
    let mut table = Table::new();
    let ann = table.new_client("Ann");
    let event = ToServer::Chat { text: "!event".into() };
    table.ok(Command::GrantAdmin(Who::Id(ann.id)));
    table.tell(ann, event.clone());
    assert!(table.has_heard(ann, "Must be at festival to start the event."));

    table.attend(ann, date(Season::Fall, 16), 900, "Town");
    assert!(table.has_heard(ann, "The Grange Judging will begin in 5 minutes."));
    assert!(table.has_heard(ann, "Type !event to start now"));
    assert!(!table.has_logged("Grange display finished"));
    table.tell(ann, event.clone());
    assert!(table.has_logged("Grange display finished") && table.is_festive());
    table.act(ann, Action::LeaveFestival).unwrap();

    table.attend(ann, date(Season::Winter, 25), 900, "Town");
    table.tell(ann, event);
    assert!(table.has_heard(ann, "This festival doesn't have a host-started event."));
}

#[test]
fn a_festival_times_out_after_a_warning() {
    let warning = "2 minutes to the exit or everyone will be sent home.";
    for (day, seconds) in [(date(Season::Spring, 13), 300 + 2000), (date(Season::Winter, 25), 2000)]
    {
        let mut table = Table::new();
        let ann = table.new_client("Ann");
        table.attend(ann, day, 900, "Town");
        table.advance((seconds - 121) * 1000);
        assert!(!table.has_heard(ann, warning));
        table.advance(120_000);
        assert!(table.has_heard(ann, warning) && table.is_festive());
        table.advance(1000);
        assert!(!table.is_festive());
    }
}
