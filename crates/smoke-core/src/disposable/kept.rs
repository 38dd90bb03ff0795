//! `--keep-failed`: how to look at a deployment that was kept, and how to remove it.

use std::time::Duration;

use super::containers::{Rig, Side};
use super::vnc;
use crate::judge::Verdict;
use crate::reach::Budget;
use crate::text::Text;

/// After this, a later run takes it for abandoned.
pub const LIFETIME: Duration = Duration::from_secs(24 * 3600);

pub async fn verdict(rig: &Rig<'_>, budget: &Budget) -> Verdict {
    let (docker, ours) =
        (rig.docker_command(), format!("--filter label={}", rig.maker.owner.label()));
    let mut steps = vec![
        ("List it".to_owned(), format!("{docker} ps -a {ours}")),
        ("Read the server's log".into(), format!("{docker} logs {}", rig.maker.name("server"))),
    ];
    for side in Side::BOTH {
        if let Ok(port) = vnc::port(rig, side, budget).await {
            let address = vnc::address(rig, port);
            let words = format!("Watch the {} at {address}, with the password from", side.name());
            steps.push((words, vnc::password_command(rig, side)));
        }
    }
    // By its label, so that a second paste finds nothing and says nothing.
    let removals = [("ps -a", "rm -fv"), ("volume ls", "volume rm"), ("network ls", "network rm")]
        .map(|(list, remove)| format!("{docker} {list} -q {ours} | xargs -r {docker} {remove}"));
    steps.push(("Remove it".into(), removals.join("; ")));

    let fix: Vec<_> = steps.iter().map(|(words, command)| format!("{words} ({command})")).collect();
    let name = &rig.maker.owner.name;
    let cause = format!("{name} has failed, and was kept. After 24 hours, the next run removes it");
    let mut verdict = Verdict::warn(Text::own(cause), Text::own(fix.join(". ") + "."));
    verdict.commands = steps.iter().map(|(_, command)| Text::own(command)).collect();
    verdict
}
