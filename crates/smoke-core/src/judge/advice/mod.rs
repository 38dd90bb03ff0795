//! Fits the commands in a fix to the deployment that was seen, so that they can be pasted.
//!
//! No command holds a mask. Where one would hide a value, the command finds that value when it runs.

mod compose;
#[cfg(test)]
mod tests;

use super::Verdict;
use crate::escape::shell;
use crate::gather::{Container, Deployment, Facts};
use crate::image;
use crate::text::{Text, text};

/// The services' names in upstream's compose file, which the checks use.
const SERVER: &str = "server";
const SIDECAR: &str = "steam-auth";
const SHORT_ID: usize = 12;
/// Only whoever made a lone container knows all that it was made with.
const MAKE_ANEW: &str = "your own docker run command again, on the same volumes";

enum Step {
    Command(Text),
    /// For what has no safe command.
    Words(Text),
}

pub fn fit(mut verdict: Verdict, facts: &Facts) -> Verdict {
    let is_bare = verdict.fix.render(str::to_owned).starts_with("Run: `");
    verdict.fix = verdict.fix.replace_marked(|usual| {
        let steps = match &facts.deployment {
            _ if usual == "smoke backup" => vec![Step::Command(back_up(facts))],
            Some(deployment) if usual.starts_with("docker compose ") => {
                docker(usual, deployment, is_bare)
            }
            _ => vec![Step::Command(Text::own(usual))],
        };
        let mut parts = Vec::new();
        for mut step in steps {
            if let Step::Command(command) = &mut step {
                if facts.may_sudo && facts.machine.is_some() {
                    *command = command.replace_own("docker ", "sudo docker ");
                }
                verdict.commands.push(command.clone());
            }
            let (Step::Command(part) | Step::Words(part)) = step;
            parts.push(part);
        }
        Text::join(parts, ", then ")
    });
    verdict
}

/// `usual` is one or more compose commands. `is_bare` says that no setting is changed before them.
fn docker(usual: &str, deployment: &Deployment, is_bare: bool) -> Vec<Step> {
    let (mut steps, mut entered) = (Vec::new(), None);
    let and = compose::and(&deployment.server);
    for command in usual.split(" && ") {
        let words: Vec<_> = command.split(' ').skip(2).collect();
        let container = match &deployment.sidecar {
            Some(sidecar) if words.contains(&SIDECAR) => Some(sidecar),
            None if words.contains(&SIDECAR) => None,
            _ => Some(&deployment.server),
        };
        let home = container.unwrap_or(&deployment.server);
        let step = match (compose::Project::of(home), container) {
            (Some(project), _) => {
                let command = project.command(&words, container);
                let is_there = entered.replace(&home.working_folder) == Some(&home.working_folder);
                Step::Command(if is_there {
                    command
                } else {
                    Text::join([project.enter(), command], and)
                })
            }
            (None, Some(container)) => lone(&words, container, is_bare),
            (None, None) => Step::Words(text!(
                "your own equivalent of {command}, since no sidecar was found on this host",
                command = Text::own(command)
            )),
        };
        match (steps.last_mut(), step) {
            (Some(Step::Command(first)), Step::Command(next)) => {
                *first = Text::join([first.clone(), next], and);
            }
            (_, step) => steps.push(step),
        }
    }
    steps
}

/// What stands for `docker compose WORDS` without a project.
fn lone(words: &[&str], container: &Container, is_bare: bool) -> Step {
    let name = name_of(container);
    let image = word(&container.image, inspected(container, ".Config.Image"));
    let with = |service: Text| {
        let each = |it: &&str| if is_service(it) { service.clone() } else { Text::own(it) };
        Text::join(words[1..].iter().map(each), " ")
    };
    Step::Command(match words[0] {
        "up" if is_bare && !container.is_running() && container.state != "restarting" => {
            text!("docker start {name}", name)
        }
        "up" => return Step::Words(MAKE_ANEW.into()),
        "pull" => text!("docker pull {image}", image),
        "ps" => "docker ps --all".into(),
        "run" => text!("docker run --volumes-from {name} {rest}", name, rest = with(image)),
        "exec" if words.contains(&"attach-cli") => text!("docker exec -it {it}", it = with(name)),
        verb => text!("docker {verb} {rest}", verb = Text::own(verb), rest = with(name)),
    })
}

fn back_up(facts: &Facts) -> Text {
    let asked = |flag: &str| Text::own(format!("\"$(printf %s 'Your {flag}: ' >&2; head -n 1)\""));
    let mut words: Vec<Text> = vec!["smoke backup".into()];
    if facts.target_flags.is_empty() {
        words.extend(["--target".into(), asked("server, as user@host")]);
    }
    for (flag, value) in &facts.target_flags {
        let is_ours = value == "docker";
        let value = if is_ours { "docker".into() } else { word(value, asked(flag)) };
        words.extend([(*flag).into(), value]);
    }
    if let Some(deployment) = &facts.deployment {
        words.extend(["--container".into(), name_of(&deployment.server)]);
    }
    words.extend(facts.may_sudo.then(|| "--sudo".into()));
    let command = Text::join(words, " ");
    if image::is_inside() {
        // Docker names a container's host after its id.
        let own = Text::own(shell(&std::env::var("HOSTNAME").unwrap_or("smoke".into())));
        text!("docker exec {own} {command} --to {to}", own, command, to = image::BACKUPS)
    } else {
        text!("{command} --to ~/farm-backups", command)
    }
}

fn is_service(word: &str) -> bool {
    [SERVER, SIDECAR].contains(&word)
}

fn word(value: &str, otherwise: Text) -> Text {
    Text::unless_masked(value, shell(value), otherwise)
}

fn name_of(container: &Container) -> Text {
    word(&container.name, Text::own(shell(container.id.get(..SHORT_ID).unwrap_or(&container.id))))
}

/// Asks Docker for a value. It is never empty, since `cd ""` would succeed in the wrong folder.
fn inspected(container: &Container, field: &str) -> Text {
    let (template, name) = (Text::own(format!("'{{{{{field}}}}}'")), name_of(container));
    text!("\"$(docker inspect -f {template} {name} || echo /gone)\"", template, name)
}
