//! The plays of `--disposable`: which there are, which a filter selects, and where each is played.

/// In the order in which one deployment plays them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Play {
    Boot,
    Join,
    Chat,
    Night,
    Restart,
    PasswordLobby,
}

use Play::{Boot, Chat, Join, Night, PasswordLobby, Restart};

const CHECK_PREFIX: &str = "disposable-";

impl Play {
    pub const ALL: [Self; 6] = [Boot, Join, Chat, Night, Restart, PasswordLobby];

    pub fn name(self) -> &'static str {
        match self {
            Boot => "boot",
            Join => "join",
            Chat => "chat",
            Night => "night",
            Restart => "restart",
            PasswordLobby => "password-lobby",
        }
    }

    /// The id of the check that holds its result.
    pub fn check(self) -> String {
        format!("{CHECK_PREFIX}{}", self.name())
    }

    /// What must have happened on its deployment, and then the play itself.
    pub fn steps(self) -> &'static [Self] {
        match self {
            Boot => &[Boot],
            Join => &[Boot, Join],
            Chat => &[Boot, Join, Chat],
            Night => &[Boot, Join, Night],
            Restart => &[Boot, Join, Night, Restart],
            PasswordLobby => &[Boot, PasswordLobby],
        }
    }

    pub fn needs_a_client(self) -> bool {
        self != Boot
    }

    fn matches(self, pattern: &str) -> bool {
        let pattern = pattern.to_lowercase().replace([' ', '_'], "-");
        self.name().contains(pattern.strip_prefix(CHECK_PREFIX).unwrap_or(&pattern))
    }
}

#[derive(Debug, PartialEq)]
pub struct Selection<'a> {
    pub plays: Vec<Play>,
    /// The filter's patterns that match no play, though others do.
    pub unmatched: Vec<&'a str>,
}

/// As in upstream's harness, a pattern is any part of a name, and a blank filter selects all.
pub fn select(filter: &str, has_client: bool) -> Result<Selection<'_>, String> {
    if filter.trim().is_empty() {
        let plays = Play::ALL.into_iter().filter(|it| has_client || !it.needs_a_client());
        return Ok(Selection { plays: plays.collect(), unmatched: Vec::new() });
    }
    let mut patterns: Vec<_> = filter.split(['|', ',']).map(str::trim).collect();
    patterns.retain(|pattern| !pattern.is_empty());
    let plays = Play::ALL.into_iter().filter(|play| patterns.iter().any(|it| play.matches(it)));
    let plays: Vec<_> = plays.collect();
    if plays.is_empty() {
        return Err(matches_none(filter));
    }
    if let Some(play) = plays.iter().find(|play| play.needs_a_client() && !has_client) {
        return Err(format!("with --from, the play {} needs --client-image", play.name()));
    }
    patterns.retain(|pattern| !plays.iter().any(|play| play.matches(pattern)));
    Ok(Selection { plays, unmatched: patterns })
}

pub fn matches_none(pattern: &str) -> String {
    let names = Play::ALL.map(Play::name).join(", ");
    format!("--filter: \"{:.80}\" matches no play. The plays are: {names}", pattern.trim())
}

/// What one host plays.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Share {
    /// The plays of each deployment. The usual checks look at the first.
    pub deployments: Vec<Vec<Play>>,
    /// How many of them may run side by side.
    pub slots: usize,
    /// Whether its first deployment gets the sidecar, if there is one. Steam allows one login.
    pub has_sidecar: bool,
}

/// Gives each play to one host. `slots` has a number for each host, and so has the result a share.
pub fn spread(plays: &[Play], slots: &[usize]) -> Vec<Share> {
    // Every host's first slot comes before any host's second.
    let hosts_with = |round| (0..slots.len()).filter(move |host| slots[*host] > round);
    let free: Vec<usize> = (0..Play::ALL.len()).flat_map(hosts_with).collect();
    let mut shares: Vec<_> =
        slots.iter().map(|&slots| Share { slots, ..Share::default() }).collect();
    for (plays, host) in deployments(plays, free.len()).into_iter().zip(free.iter().cycle()) {
        shares[*host].deployments.push(plays);
    }
    if let Some(first) = shares.first_mut() {
        first.has_sidecar = true;
    }
    shares
}

/// The lobby needs a server with a password. A restart would have to play a night of its own, so
/// those two stay together.
fn deployments(plays: &[Play], slots: usize) -> Vec<Vec<Play>> {
    let wanted = |group: &[Play]| {
        let group: Vec<_> = group.iter().copied().filter(|it| plays.contains(it)).collect();
        (!group.is_empty()).then_some(group)
    };
    let lobby = wanted(&[PasswordLobby]);
    let count = slots.saturating_sub(usize::from(lobby.is_some())).max(1);
    let groups: [&[Play]; 4] = [&[Boot], &[Join], &[Chat], &[Night, Restart]];
    let mut all = vec![Vec::new(); count];
    for (index, group) in groups.into_iter().filter_map(wanted).enumerate() {
        all[index % count].extend(group);
    }
    all.retain(|plays| !plays.is_empty());
    all.extend(lobby);
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_selects_by_any_part_of_a_name() {
        let plays = |filter| select(filter, true).unwrap().plays;
        assert_eq!(plays(" "), Play::ALL);
        assert_eq!(plays("Night| CHAT ,"), [Chat, Night]);
        assert_eq!(plays("password lobby|disposable-boot"), [Boot, PasswordLobby]);
        assert_eq!(select("join|nigth", true).unwrap().unmatched, ["nigth"]);
        for filter in ["nigth", "|", "*", "disposable"] {
            assert!(select(filter, true).unwrap_err().contains("are: boot, join,"), "{filter}");
        }
        assert!(matches_none(&"x".repeat(9000)).len() < 200);
    }

    #[test]
    fn without_a_client_only_the_boot_is_played() {
        assert_eq!(select("", false).unwrap().plays, [Boot]);
        assert!(select("boot|night", false).unwrap_err().contains("night needs --client-image"));
    }

    #[test]
    fn plays_share_a_server_only_where_slots_are_short() {
        let on_hosts = |slots: &[usize]| -> Vec<_> {
            spread(&Play::ALL, slots).into_iter().map(|share| share.deployments).collect()
        };
        let (evening, lobby) = (vec![Boot, Join, Chat, Night, Restart], vec![PasswordLobby]);
        assert_eq!(on_hosts(&[1]), [[evening.clone(), lobby.clone()]]);
        assert_eq!(on_hosts(&[1, 1]), [[evening], [lobby.clone()]]);
        let first = vec![vec![Boot], vec![Chat], vec![Night, Restart], lobby];
        assert_eq!(on_hosts(&[usize::MAX, 1]), [first, vec![vec![Join]]]);
    }

    #[test]
    fn each_selected_play_is_played_once_and_the_lobby_alone() {
        for chosen in 1..1 << Play::ALL.len() {
            let plays = Play::ALL.into_iter().filter(|play| chosen >> *play as u8 & 1 == 1);
            let plays: Vec<_> = plays.collect();
            for slots in [&[1][..], &[2], &[3, 1], &[1, 1, 1], &[9, 9]] {
                let shares = spread(&plays, slots);
                assert!(shares[0].has_sidecar && !shares[0].deployments.is_empty());
                let all: Vec<_> = shares.into_iter().flat_map(|it| it.deployments).collect();
                assert!(all.iter().all(|it| it.len() == 1 || !it.contains(&PasswordLobby)));
                assert!(all.iter().all(|it| it.is_sorted()));
                let mut played = all.concat();
                played.sort();
                assert_eq!(played, plays);
            }
        }
    }
}
