//! Compares a save's elements with the fake's. The game writes hundreds more, so the question is
//! whether it writes those that the fake does, and with the same kind of value.

use junimo_save_file::{Holds, Outline};
use observations::conformance::Rules;
use serde_json::{Value, json};

use super::finding::{Finding, Kind};
use smoke_core::reach::Failure;

pub const REQUEST: &str = "SAVE elements";

pub fn compare(
    rules: &Rules,
    fake: &Outline,
    real: Option<&Result<Outline, Failure>>,
) -> Result<Vec<Finding>, String> {
    let real = real.ok_or(
        "no save was read; that takes smoke diff with a docker or ssh:// target that has one",
    )?;
    let real = real.as_ref().map_err(Failure::to_string)?;
    if !real.game_version.is_empty() && real.game_version < fake.game_version {
        return Err("an older game wrote the save; the next night rewrites it".into());
    }
    let names = |requests: &[String], fields: &[String], name: &str| {
        requests.iter().any(|it| it == REQUEST) && fields.iter().any(|it| it == name)
    };
    let finding = |(path, &holds): (&String, &Holds)| {
        let (parent, name) = path.rsplit_once('/')?;
        let Some(&real_holds) = real.elements.get(path) else {
            let is_due = (parent.is_empty() || real.elements.contains_key(parent))
                && !rules.optionals.iter().any(|it| names(&it.requests, &it.fields, name));
            return is_due.then(|| Finding::open(path, Kind::Removed, json!(holds), Value::Null));
        };
        let is_any_text = rules.masks.iter().any(|it| names(&it.requests, &it.fields, name));
        let conforms = match (holds, real_holds) {
            (Holds::Nothing, _) | (_, Holds::Nothing) => true,
            (Holds::Elements, _) | (_, Holds::Elements) => holds == real_holds,
            _ => holds == real_holds || holds == Holds::Text || is_any_text,
        };
        (!conforms).then(|| Finding::open(path, Kind::Type, json!(holds), json!(real_holds)))
    };
    Ok(fake.elements.iter().filter_map(finding).collect())
}
