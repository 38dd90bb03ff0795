use crate::steam::{Conditions, Guard, GuardKind, Steam};
use runtime::{Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "steam-guard",
    values: &["off", "email", "mobile", "unapproved", "email:ABCDE"],
    default: "off",
    parser: Some(|value| {
        parse(value).map(drop).ok_or_else(|| "expected email:CODE or mobile:CODE".into())
    }),
    effect: "A password login needs Steam Guard, and waits at its prompt. With a code after the colon, any other \
             code is wrong. `unapproved`: nobody approves in the app. A saved session is not asked.",
    cites: cite!("switch.steam-guard"),
};

pub fn apply(value: &str, _: &Steam, conditions: &mut Conditions) {
    conditions.guard = parse(value);
}

fn parse(value: &str) -> Option<Guard> {
    let (kind, code) =
        value.split_once(':').map_or((value, None), |(kind, code)| (kind, Some(code)));
    let kind = match kind.to_ascii_lowercase().as_str() {
        "email" => GuardKind::Email,
        "mobile" => GuardKind::Mobile,
        "unapproved" => GuardKind::Unapproved,
        _ => return None,
    };
    (code != Some("")).then(|| Guard { kind, code: code.map(str::to_owned) })
}
