//! Jumps of the clock with bots, in CPU time: against the model alone, and with a record against without.

use crate::{
    children::Up,
    client::Client,
    rounds::{Samples, shuffled},
};
use fake_junimo::Stack;
use farm::{Command, Config, Farm, NewGame, Start};
use nix::sys::{
    resource::{UsageWho, getrusage},
    time::TimeValLike,
};
use std::{path::Path, time::Duration};

const ROUNDS: usize = 9;
const MAX_PLAYERS: i32 = 100;

#[derive(Clone, Copy)]
struct Case {
    bots: u32,
    new_games: usize,
    hours: u64,
}

const CASES: [Case; 5] = [
    Case { bots: 8, new_games: 1, hours: 1 },
    Case { bots: 8, new_games: 1, hours: 240 },
    Case { bots: 100, new_games: 1, hours: 12 },
    Case { bots: 8, new_games: 500, hours: 240 },
    Case { bots: 100, new_games: 500, hours: 12 },
];

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let [of_a_stack, of_fakectl] = ["stack", "fakectl"].map(|name| folder.path().join(name));
    for case @ Case { bots, new_games, hours } in CASES {
        let [model, library, library_recording, cli, cli_recording] = shuffled(
            ROUNDS,
            [
                &mut model_alone(case),
                &mut through_the_library(case, None),
                &mut through_the_library(case, Some(&of_a_stack)),
                &mut through_fakectl(case, None),
                &mut through_fakectl(case, Some(&of_fakectl)),
            ],
        );
        println!("  {hours} h with {bots} bots, after {new_games} new game(s)");
        model.show("  the model alone", "ms");
        let show = |door: &str, plain: Samples, recording: Samples| {
            plain.over(&model).show(&format!("  {door}, over the model"), "x");
            recording.over(&plain).show(&format!("  {door}, with a record over without"), "x");
        };
        show("Stack::advance", library, library_recording);
        show("fakectl clock advance", cli, cli_recording);
    }
}

/// Of this process with all its threads, and of the commands that it has waited for.
fn cpu_ms(work: impl FnOnce()) -> f64 {
    let used = || {
        let usages = [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN].map(getrusage);
        let times = usages.map(Result::unwrap).map(|it| it.user_time() + it.system_time());
        (times[0] + times[1]).num_microseconds()
    };
    let before = used();
    work();
    (used() - before) as f64 / 1000.0
}

/// One command for each thing that falls due.
fn model_alone(Case { bots, new_games, hours }: Case) -> impl FnMut() -> f64 {
    let mut farm = Farm::new(Config::default());
    let new_game =
        Command::NewGame(NewGame { max_players: Some(MAX_PLAYERS), ..NewGame::default() });
    let boot = [Command::Boot { saves: Vec::new(), active_save: None }, Command::Load(Start::New)];
    for command in
        boot.into_iter().chain(vec![new_game; new_games]).chain([Command::Bots { count: bots }])
    {
        farm.apply(command).result.unwrap();
    }
    move || {
        let end = farm.clock().now_ms() + hours * 3_600_000;
        cpu_ms(|| {
            while let Some(due) = farm.next_due().filter(|due| *due <= end) {
                std::hint::black_box(
                    farm.apply(Command::Advance { ms: due - farm.clock().now_ms() }),
                );
            }
        })
    }
}

fn make_new_games(server: &str, count: usize) {
    for _ in 0..count {
        let body = format!(r#"{{"maxPlayers":{MAX_PLAYERS}}}"#);
        assert_eq!(Client::new(server).ask("POST /newgame", &body).status, 200);
    }
}

fn through_the_library(case: Case, record: Option<&Path>) -> impl FnMut() -> f64 {
    let stack =
        record.into_iter().fold(Stack::builder(), |it, file| it.record(file)).start().unwrap();
    make_new_games(stack.server_url(), case.new_games);
    stack.bots(case.bots).unwrap();
    move || cpu_ms(|| stack.advance(Duration::from_secs(case.hours * 3600)).unwrap())
}

/// The command and the stack together.
fn through_fakectl(case: Case, record: Option<&Path>) -> impl FnMut() -> f64 {
    let flags = record.map(|file| vec!["--record", file.to_str().unwrap()]);
    let up = Up::start(&flags.unwrap_or_default());
    make_new_games(&up.at.server, case.new_games);
    up.ctl(&["bots", &case.bots.to_string()]);
    move || {
        let before = up.process.cpu_seconds();
        let command = cpu_ms(|| up.ctl(&["clock", "advance", &format!("{}h", case.hours)]));
        command + (up.process.cpu_seconds() - before) * 1000.0
    }
}
