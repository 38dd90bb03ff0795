//! What smoke makes of preview.140's own signals, with nothing but its API to go by.

use crate::support::{Rig, Via, each, sample};

#[test]
fn smoke_reads_the_signals_of_preview_140_over_http() {
    const AT_BOOT: bool = true;
    let cases = [
        ("steam-token", "30d", AT_BOOT, "pass"),
        ("steam-token", "3d", AT_BOOT, "warn steam-login: expires soon"),
        ("steam-token", "expired", AT_BOOT, "fail steam-login: not logged in"),
        ("slow-boot", "6m stage=game", AT_BOOT, "warn boot: still booting: starting"),
        ("boot-hang", "mods", AT_BOOT, "warn boot: still booting: starting"),
        ("steam", "off", AT_BOOT, "fail invite-code: cannot reach Steam"),
        ("steam", "off", !AT_BOOT, "warn invite-code: not yet for Steam"),
        ("galaxy", "off", !AT_BOOT, "warn invite-code: no invite code while"),
        ("galaxy", "no-library", AT_BOOT, "fail invite-code: no GOG Galaxy lobby"),
        ("stale-lobby", "galaxy", !AT_BOOT, "warn invite-code: may not work"),
        ("stale-lobby", "steam", !AT_BOOT, "warn invite-code: not yet for Steam"),
    ];
    each(&cases, |&(switch, value, at_boot, expected)| {
        let later = sample().build("1.5.0-preview.140_1.6.15");
        let rig = Rig::start(if at_boot { later.set(switch, value) } else { later });
        if !at_boot {
            rig.set(switch, value);
        }
        // Past the time in which a missing lobby may still be on its way.
        rig.wait(130);
        rig.smoke(Via::Http).compare(expected).map_err(|why| format!("{switch} {value}: {why}"))
    });
}
