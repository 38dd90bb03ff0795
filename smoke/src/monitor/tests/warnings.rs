//! When warnings and backups are told.

use super::*;

#[test]
fn a_lasting_warning_is_told_and_repeated_daily_and_a_short_one_is_not() {
    assert_eq!(play("..wwww............wwww..."), "");
    assert_eq!(play(&format!("{}...", "w".repeat(2 * DAY))), "5:Warn 1445:Warn 2883:Ok");
}

#[test]
fn a_warning_that_comes_true_ends_with_its_failure() {
    assert_eq!(play("wwwwwDDD......"), "5:Warn 8:Fail 11:Ok");
}

#[test]
fn what_a_fault_leaves_behind_is_named_in_its_recovery() {
    let mut desk = Desk::default();
    assert_eq!(desk.play("DDDwwwwwwwwww......"), "3:Fail 6:Ok");
    assert!(desk.told[1].text.ends_with("A warning is left: disk-space is off\nFix: Mend it."));
    assert_eq!(desk.play("wwwww..."), "5:Warn 8:Ok");
}

#[test]
fn a_damaged_backup_is_told_at_once_and_stays_so_until_a_whole_one() {
    let backup = |round, it: &mut Reading| {
        it.backup = match round {
            2 => Sign::Bad(vec![finding("backup-damaged", Kind::Failure)], Proof::Final),
            2000 => Sign::Good,
            _ => Sign::Unseen,
        }
    };
    assert_eq!(Desk::default().play_with(&".".repeat(2010), backup), "2:Fail 1442:Fail 2000:Ok");

    let mut desk = Desk { is_muted: true, ..Desk::default() };
    assert_eq!(desk.play_with(&".".repeat(50), backup), "");
    desk.is_muted = false;
    assert_eq!(desk.play(".."), "1:Fail");
}
