use farm::link::{Action, ToServer};
use farm::valley::{ReadyCheck, TestCommand};
use farm::{Command, Date, Season, Who};

use super::{Client, Scene, date, place};

impl Scene {
    fn wake_on(&mut self, day: Date) {
        self.test(TestCommand::SetDate(Date::from_total_days(day.total_days() - 1)));
        self.pass_night();
    }

    fn attend(&mut self, client: Client, day: Date, time: i32, location: &str) {
        self.wake_on(day);
        self.run(Command::SetTime { time });
        self.send(client, ToServer::Warp(place(location, 35, 35)));
    }

    fn is_festive(&self) -> bool {
        self.farm.festival_view().is_running
    }
}

#[test]
fn a_festival_day_names_its_place() {
    let mut scene = Scene::new();
    scene.wake_on(date(Season::Winter, 8));
    assert!(scene.farm.is_festival_day());
    assert_eq!(scene.farm.festival_view().location.as_deref(), Some("Forest"));

    scene.test(TestCommand::SetDate(date(Season::Fall, 27)));
    assert_eq!(scene.farm.festival_view().location, None);
    scene.run(Command::SetTime { time: 610 });
    assert_eq!(scene.farm.festival_view().location.as_deref(), Some("Town"));

    scene.test(TestCommand::SetDate(Date { year: 3, ..Date::FIRST }));
    assert!(scene.farm.is_festival_day() && !scene.farm.festival_view().is_today);
    assert_eq!(scene.world().time_of_day, 600);
    scene.test(TestCommand::SetDate(Date::FIRST));
    assert!(!scene.farm.is_festival_day());
}

#[test]
fn a_festival_opens_on_time_and_holds_the_clock() {
    let mut scene = Scene::new();
    let ann = scene.join("Ann");
    scene.attend(ann, date(Season::Spring, 13), 850, "Town");
    assert!(!scene.is_festive());
    assert_ne!(scene.view(ann).me.place.location, "Town");

    scene.run(Command::Advance { ms: 7000 });
    scene.send(ann, ToServer::Warp(place("Town", 35, 35)));
    scene.run(Command::Advance { ms: 60_000 });
    assert!(scene.view(ann).valley.festival.is_running && !scene.farm.is_ready());
    assert_eq!(scene.world().time_of_day, 900);

    scene.act(ann, Action::LeaveFestival).unwrap();
    assert_eq!(scene.world().time_of_day, 2200);
    assert_eq!(scene.view(ann).me.place.location, "Farm");
    scene.send(ann, ToServer::Warp(place("Town", 35, 35)));
    assert!(!scene.is_festive());
    assert_eq!(scene.view(ann).me.place.location, "Town");
}

#[test]
fn a_festival_waits_for_every_player() {
    let mut scene = Scene::new();
    let (ann, ben) = (scene.join("Ann"), scene.join("Ben"));
    scene.attend(ann, date(Season::Fall, 27), 2200, "Town");
    assert_eq!(scene.view(ben).valley.festival.start, ReadyCheck { ready: 1, required: 3 });
    assert_eq!(scene.act(ann, Action::LeaveFestival).unwrap_err(), "Not currently at a festival");

    scene.send(ben, ToServer::Warp(place("Town", 35, 35)));
    scene.act(ann, Action::LeaveFestival).unwrap();
    scene.run(Command::Advance { ms: 6000 });
    assert!(scene.is_festive());
    assert_eq!(scene.farm.festival_view().end, ReadyCheck { ready: 1, required: 3 });

    scene.act(ben, Action::LeaveFestival).unwrap();
    assert!(!scene.is_festive());
    assert_eq!(scene.world().time_of_day, 2400);
}

#[test]
fn an_empty_festival_ends_and_the_next_one_works() {
    let mut scene = Scene::new();
    let ann = scene.join("Ann");
    scene.attend(ann, date(Season::Fall, 27), 2200, "Town");
    scene.send(ann, ToServer::Leave);
    assert!(!scene.is_festive() && scene.has_logged("No players remaining at festival"));

    let ben = scene.join("Ben");
    scene.attend(ben, date(Season::Winter, 8), 900, "Forest");
    assert!(scene.is_festive());
    scene.act(ben, Action::LeaveFestival).unwrap();
    assert!(!scene.is_festive());
}

#[test]
fn the_event_command_skips_the_countdown() {
    let mut scene = Scene::new();
    let ann = scene.join("Ann");
    let event = ToServer::Chat { text: "!event".into() };
    scene.run(Command::GrantAdmin(Who::Id(ann.id)));
    scene.send(ann, event.clone());
    assert!(scene.has_heard(ann, "Must be at festival to start the event."));

    scene.attend(ann, date(Season::Fall, 16), 900, "Town");
    assert!(scene.has_heard(ann, "The Grange Judging will begin in 5 minutes."));
    assert!(scene.has_heard(ann, "Type !event to start now"));
    assert!(!scene.has_logged("Grange display finished"));
    scene.send(ann, event.clone());
    assert!(scene.has_logged("Grange display finished") && scene.is_festive());
    scene.act(ann, Action::LeaveFestival).unwrap();

    scene.attend(ann, date(Season::Winter, 25), 900, "Town");
    scene.send(ann, event);
    assert!(scene.has_heard(ann, "This festival doesn't have a host-started event."));
}

#[test]
fn a_festival_times_out_after_a_warning() {
    let warning = "2 minutes to the exit or everyone will be sent home.";
    for (day, seconds) in [(date(Season::Spring, 13), 300 + 2000), (date(Season::Winter, 25), 2000)]
    {
        let mut scene = Scene::new();
        let ann = scene.join("Ann");
        scene.attend(ann, day, 900, "Town");
        scene.run(Command::Advance { ms: (seconds - 121) * 1000 });
        assert!(!scene.has_heard(ann, warning));
        scene.run(Command::Advance { ms: 120_000 });
        assert!(scene.has_heard(ann, warning) && scene.is_festive());
        scene.run(Command::Advance { ms: 1000 });
        assert!(!scene.is_festive());
    }
}
