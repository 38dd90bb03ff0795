//! When the farm's health is told.

use super::*;

#[test]
fn a_change_is_confirmed_and_a_blip_a_night_or_a_restart_is_not_told() {
    for (rounds, expected) in [
        ("..FFFFFF......", "5:Fail 11:Ok"),
        ("cccccc...", "5:Fail 9:Ok"),
        ("?????...", "5:Unknown 8:Ok"),
        ("..FF............FF...", ""),
        ("..ccccbbbbbbbbbbbb...", ""),
        ("..bbb..bbbbbbbbbbbbbb..bbbbbbbbbbbbbb..", ""),
        // The operator's restart is part of the repair.
        ("FFFFccbbbbbb...", "3:Fail 15:Ok"),
    ] {
        assert_eq!(play(rounds), expected, "{rounds}");
    }
}

#[test]
fn trouble_that_comes_and_goes_is_one_alert() {
    assert_eq!(play("F.F.F.F..F....F....."), "5:Fail 20:Ok");
    assert_eq!(play(&"cb.cc.".repeat(100)), "10:Fail");
    assert_eq!(play(&"FFF...".repeat(100)), "3:Fail 6:Ok 9:Fail 12:Ok 15:Fail");
}

#[test]
fn a_boot_that_does_not_end_is_told_with_its_whole_length() {
    let mut desk = Desk::default();
    assert_eq!(desk.play(&format!("{}...", "b".repeat(60))), "20:Unknown 63:Ok");
    assert!(desk.told[1].text.starts_with("vps has recovered, after 60 min."), "{:?}", desk.told);
}

#[test]
fn an_alert_has_the_cause_the_fix_and_the_cost_and_its_recovery_the_length() {
    let mut desk = Desk::default();
    desk.play("FFFFFFF...");
    let texts: Vec<_> = desk.told.iter().map(|it| it.text.as_str()).collect();
    let alert = "vps is broken: game-loop is off\nFix: Mend it.\n\
        A restart helps, but loses the day since the last save.\nIt began 2 min ago.";
    assert_eq!(texts, [alert, "vps has recovered, after 7 min.\nIt was: game-loop is off"]);
}

#[test]
fn a_host_that_is_down_for_a_week_is_told_once_a_day() {
    let mut desk = Desk::default();
    desk.play(&"?".repeat(7 * DAY));
    assert_eq!(desk.told.len(), 7);
    assert!(desk.told[0].text.contains("the monitor's own connection"));
    assert!(desk.told[6].text.starts_with("Reminder") && desk.told[6].text.ends_with("6 days."));
    desk.play_with("...", |_, it| it.vitals.uptime_seconds = Some(30 * 86_400));
    assert!(desk.told[7].text.contains("only the connection was lost"), "{:?}", desk.told[7]);
}

#[test]
fn another_cause_is_told_once() {
    assert_eq!(play("FFF222222FFF222..."), "3:Fail 6:Fail 18:Ok");
    assert_eq!(play("FFFSSSSSSFFFSSSSS..."), "3:Fail 7:Fail 20:Ok");
    assert_eq!(play("?????FFFFF..."), "5:Unknown 8:Fail 13:Ok");
}

#[test]
fn a_mute_hides_only_what_ends_within_it() {
    for (muted, after, expected) in [
        ("FFFFFF...", "...", ""),
        ("FFFFFF.", "...", ""),
        ("cccccc", "bbb...", ""),
        ("FFFFFF", "FF...", "1:Fail 5:Ok"),
        ("wwwwww", "ww", "1:Warn"),
    ] {
        let mut desk = Desk { is_muted: true, ..Desk::default() };
        assert_eq!(desk.play(muted), "");
        desk.is_muted = false;
        assert_eq!(desk.play(after), expected, "{muted} {after}");
    }
}

#[test]
fn a_ledger_of_format_1_goes_on_where_it_stopped() {
    let ledger = serde_json::from_str(include_str!("ledger-1.json")).unwrap();
    let mut desk = Desk { ledger, now: Timestamp::UNIX_EPOCH + 4 * MINUTE, ..Desk::default() };
    assert_eq!(desk.play("FF..."), "5:Ok");
    assert!(desk.told[0].text.contains("after 6 min"), "{:?}", desk.told);
}

#[test]
fn each_farm_has_its_own_alerts_and_a_lost_host_has_one() {
    let two = |first, second| {
        let other = Reading { key: Some("other".into()), label: "other".into(), ..reading(second) };
        vec![reading(first), other]
    };
    let mut desk = Desk::default();
    let rounds =
        [(two('F', '.'), 3), (two('F', 'F'), 3), (two('.', '.'), 3), (vec![reading('?')], 5)];
    let said = rounds.map(|(readings, count)| {
        (0..count).map(|_| desk.round(readings.clone())).collect::<String>()
    });
    assert_eq!(said, ["Fail", "Fail", "Ok+Ok", "Unknown"]);
}

#[test]
fn a_clock_that_stands_for_ten_minutes_with_players_on_is_a_failure() {
    let with_clock = |clock: fn(usize) -> Option<usize>| {
        Desk::default().play_with(&".".repeat(24), |round, it| {
            it.vitals.server_time = Some(Timestamp::UNIX_EPOCH + round as i32 * MINUTE);
            it.vitals.running_clock = clock(round).map(|it| it.to_string());
        })
    };
    assert_eq!(with_clock(|round| Some(round / 20)), "13:Fail 22:Ok");
    assert_eq!(with_clock(|round| Some(round / 9)), "");
    assert_eq!(with_clock(|round| (round % 9 > 0).then_some(600)), "", "paused in between");
}

#[test]
fn crashes_between_the_rounds_count() {
    let crashing_every = |minutes: usize, rounds: usize| {
        Desk::default().play_with(&".".repeat(rounds), |round, it| {
            it.vitals.server_time = Some(Timestamp::UNIX_EPOCH + round as i32 * MINUTE);
            it.vitals.crashes = Some(7 + (round / minutes) as i64);
        })
    };
    assert_eq!(crashing_every(4, 200), "12:Fail");
    assert_eq!(crashing_every(60, 600), "184:Warn");
    assert_eq!(crashing_every(DAY, 4 * DAY), "");
}
