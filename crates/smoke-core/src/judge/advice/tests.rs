use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::judge::{CheckResult, Restart};
use crate::mask::{Mask, Private};

const RESTART: &str = "Run: `docker compose restart server`";
const UPDATE: &str = "Update it: `docker compose pull && docker compose up -d`";
const SIGN_IN: &str = "Sign in: `docker compose run --rm -it steam-auth setup`. Then wait.";

fn container(name: &str, service: &str, folder: Option<&str>) -> Container {
    Container {
        id: "0123456789abcdef".into(),
        name: name.into(),
        image: format!("sdvd/{service}:preview"),
        state: "running".into(),
        project: folder.map(|_| "farm".into()),
        working_folder: folder.map(Into::into),
        service: folder.map(|_| service.into()),
        ..Container::default()
    }
}

fn deployed(folder: Option<&str>) -> Facts {
    let server = container("sdvd-server", "server", folder);
    let sidecar = Some(container("tickets-1", "tickets", folder));
    let deployment = Some(Deployment { server, sidecar, ..Deployment::default() });
    Facts { deployment, ..Facts::default() }
}

fn server(facts: &mut Facts) -> &mut Container {
    &mut facts.deployment.as_mut().unwrap().server
}

/// As a report shows it, where a player is called O'Grady and another Wendeline.
fn shown(fix: impl Into<Text>, facts: &Facts) -> Verdict<String> {
    let mask = Mask::new(Default::default());
    for name in ["O'Grady", "Wendeline"] {
        mask.learn(Private::Name, name);
    }
    let verdict = fit(Verdict::fail("", fix, Restart::Helps), facts);
    let verdict = CheckResult::new("", Ok(verdict)).map_words(|it| mask.text(it)).verdict;
    assert!(verdict.commands.iter().all(|it| verdict.fix.contains(it)), "{verdict:?}");
    verdict
}

/// What a `docker` that notes its folder and its words saw, when `sh` ran `command` twice.
fn pasted(command: &str, inspect_says: &str) -> String {
    let bin = tempfile::tempdir().unwrap();
    let docker = bin.path().join("docker");
    let script = "#!/bin/sh\n[ $1 != inspect ] || exec printenv SAYS\necho \"$PWD: $*\"";
    std::fs::write(&docker, script).unwrap();
    std::fs::set_permissions(&docker, PermissionsExt::from_mode(0o755)).unwrap();
    let mut sh = std::process::Command::new("sh");
    sh.env("PATH", format!("{}:/usr/bin:/bin", bin.path().display()));
    sh.envs((!inspect_says.is_empty()).then_some(("SAYS", inspect_says)));
    let output = sh.args(["-c", &format!("{command}\n{command}")]).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_command_enters_the_projects_folder_and_names_its_service() {
    for (folder, fix, command) in [
        ("/srv/farm", RESTART, "cd /srv/farm && docker compose restart server"),
        ("/home/grower/farm", RESTART, "cd /home/*/farm && docker compose restart server"),
        ("/srv/My Farm", RESTART, "cd '/srv/My Farm' && docker compose -p farm restart server"),
        ("/srv/farm", UPDATE, "cd /srv/farm && docker compose pull && docker compose up -d"),
        ("/srv/farm", SIGN_IN, "cd /srv/farm && docker compose run --rm -it tickets setup"),
        (
            r"C:\Users\Me\farm",
            RESTART,
            r"cd '~\farm' -ErrorAction Stop; docker compose restart server",
        ),
    ] {
        assert_eq!(shown(fix, &deployed(Some(folder))).commands, [command]);
    }
    assert_eq!(shown(RESTART, &Facts::default()).fix, "Run: docker compose restart server");
}

#[test]
fn a_shell_reaches_any_folder_and_no_command_shows_a_name() {
    let parent = tempfile::Builder::new().prefix("advice").tempdir_in("/tmp").unwrap();
    for name in ["it's $(touch x); `id` *!", "O'Grady", "Wendeline", "line\nbreak", "农场"] {
        let folder = parent.path().join(name).join("farm");
        std::fs::create_dir_all(&folder).unwrap();
        let folder = folder.to_str().unwrap();
        let command = shown(RESTART, &deployed(Some(folder))).commands.remove(0);
        assert!(
            !["Grady", "Wendeline", "[name"].iter().any(|it| command.contains(it)),
            "{command}"
        );
        assert_eq!(
            pasted(&command, folder),
            format!("{folder}: compose restart server\n").repeat(2)
        );
    }
    let hidden = shown(RESTART, &deployed(Some("/srv/Wendeline/farm"))).commands.remove(0);
    assert_eq!(pasted(&hidden, ""), "", "without its container, nothing is run in another folder");
}

#[test]
fn only_files_that_compose_would_not_find_are_named() {
    let with = |files: [&str; 2]| {
        let mut facts = deployed(Some("/srv/farm"));
        server(&mut facts).compose_files = files.map(Into::into).into();
        shown(RESTART, &facts).commands.remove(0)
    };
    let usual = with(["/srv/farm/docker-compose.yml", "/srv/farm/docker-compose.override.yml"]);
    assert!(usual.ends_with("docker compose restart server"), "{usual}");
    let own = with(["/srv/farm/compose.yml", "/etc/my ports.yml"]);
    assert!(own.ends_with("compose -f compose.yml -f '/etc/my ports.yml' restart server"), "{own}");
}

#[test]
fn a_lone_container_gets_plain_docker_commands() {
    let mut facts = deployed(None);
    assert_eq!(shown(RESTART, &facts).fix, "Run: docker restart sdvd-server");
    assert_eq!(
        shown(SIGN_IN, &facts).commands,
        ["docker run --volumes-from tickets-1 --rm -it sdvd/tickets:preview setup"]
    );
    let update = shown(UPDATE, &facts);
    assert_eq!(update.commands, ["docker pull sdvd/server:preview"]);
    assert!(update.fix.ends_with(MAKE_ANEW));

    (server(&mut facts).state, server(&mut facts).name) = ("exited".into(), "Wendeline".into());
    assert_eq!(
        shown("Run: `docker compose up -d`", &facts).commands,
        ["docker start 0123456789ab"]
    );
    // A start would not take up the new setting.
    assert!(shown("Set it, then run: `docker compose up -d`", &facts).commands.is_empty());
}

#[test]
fn a_backup_names_its_target_or_asks_for_it() {
    let with = |target: &str| {
        let target_flags = target.parse::<crate::reach::Target>().unwrap().docker_flags();
        shown("`smoke backup`", &Facts { target_flags, ..deployed(None) }).commands.remove(0)
    };
    let rest = "--container sdvd-server --to ~/farm-backups";
    assert_eq!(with("docker"), format!("smoke backup --target docker {rest}"));
    for target in ["ssh://grower@farm.example", "https://farm.example"] {
        let command = with(target).replacen("smoke", "docker", 1);
        let typed = pasted(&format!("echo me@vps | ({command})"), "");
        assert!(!command.contains("example") && typed.contains("--target me@vps --"), "{typed}");
    }
}

#[test]
fn a_host_that_needs_sudo_gets_it_before_each_docker() {
    let facts =
        Facts { may_sudo: true, machine: Some(Default::default()), ..deployed(Some("/srv/farm")) };
    let update = "cd /srv/farm && sudo docker compose pull && sudo docker compose up -d";
    assert_eq!(shown(UPDATE, &facts).commands, [update]);
    let backup = shown("`smoke backup`", &facts).fix;
    assert!(backup.starts_with("smoke backup") && backup.contains(" --sudo "), "{backup}");
}

#[test]
fn the_targets_own_backticks_make_no_command() {
    let fix = text!("Remove {name}", name = String::from("`rm -r /`"));
    assert!(shown(fix, &deployed(None)).commands.is_empty());
}
