//! The control API's description of itself.

use runtime::{Deployment, switch::Declaration};
use serde_json::{Value, json};

/// All but the switches, which differ from stack to stack.
pub(super) const TEMPLATE: &str = include_str!("openapi.json");

pub(super) fn document(deployment: &Deployment) -> String {
    let mut document: Value = serde_json::from_str(TEMPLATE).expect("the template is valid");
    document["components"]["schemas"]["SwitchName"]["oneOf"] =
        deployment.switches().into_iter().map(describe).collect();
    format!("{document:#}")
}

fn describe(switch: &Declaration) -> Value {
    let lead = if switch.takes_parameters { "For example" } else { "Its values are" };
    let description = format!("{} {lead}: {}.", switch.effect, switch.values().join(", "));
    json!({ "const": switch.name, "description": description })
}
