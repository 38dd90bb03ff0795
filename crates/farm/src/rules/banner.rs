//! The start-up banner.

use observations::cite;

use crate::outcome::{Level, mask};
use crate::state::Farm;

pub(crate) fn print(farm: &mut Farm, steam_id: Option<u64>) {
    if farm.network.is_banner_printed() {
        return;
    }
    farm.network.note_banner();
    let lines = lines(farm, steam_id);
    let longest = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    let width = longest.next_multiple_of(2);
    let border = "*".repeat(width + 10);
    let framed = lines.iter().map(|line| format!("*    {line:width$}    *"));
    for line in [border.clone()].into_iter().chain(framed).chain([border]) {
        farm.log(Level::Info, cite!("farm.banner"), line);
    }
}

fn lines(farm: &Farm, steam_id: Option<u64>) -> Vec<String> {
    let steam = steam_id.map_or_else(
        || "⏳ Steam SDR: initializing...".to_owned(),
        |id| format!("✓ Steam SDR: {}", mask(&id.to_string())),
    );
    let invite = match (&farm.network.invite().code, steam_id) {
        (Some(code), Some(_)) => {
            let base = mask(&code.chars().skip(1).collect::<String>());
            format!("Invite Code (Steam): S{base}\nInvite Code (GOG):   G{base}")
        }
        (Some(code), None) => format!("Invite Code: {}", mask(code)),
        (None, _) => "Invite Code: n/a".to_owned(),
    };
    let text = format!(
        "\nJunimoServer {}\n\n✓ Local:   127.0.0.1\nх Network: n/a\n\n{steam}\n\
         ✓ Galaxy P2P: enabled\n\n{invite}\n",
        farm.config.server_version
    );
    text.split('\n').map(String::from).collect()
}
