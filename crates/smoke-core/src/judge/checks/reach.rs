//! Is there anything to look at?

use crate::gather::{Facts, Via};
use crate::judge::Restart::DoesNotHelp;
use crate::judge::{Judged, Verdict};
use crate::reach::{Failure, FailureKind, SshRefusal, SudoRefusal, Unreached};
use crate::text::{Text, quote, text};

pub fn reach(facts: &Facts) -> Judged {
    Ok(match (&facts.unreached, facts.via) {
        (Some(Unreached::Connection(failure)), via) => no_connection(failure, via),
        (Some(Unreached::Ssh(refusal, said)), _) => ssh_refused(*refusal).evidence([said]),
        (Some(Unreached::Disconnected), _) => Verdict::fail(
            "host_disconnected: the host stopped answering in the middle of the run",
            "See whether the host is up and its network is sound, then run smoke again.",
            DoesNotHelp,
        ),
        (_, Via::Http) => Verdict::pass("the address answers"),
        (_, Via::Ssh) => Verdict::pass("logged in over SSH, to a known host key"),
        (_, Via::Docker) => return Err("no connection of smoke's own is needed".into()),
    })
}

fn no_connection(failure: &Failure, via: Via) -> Verdict {
    let (cause, fix) = match (failure.kind, via) {
        (FailureKind::Interrupted, _) => ("the run was interrupted", "Run smoke again."),
        (FailureKind::Unresolved, _) => {
            ("the host's name does not resolve", "Check the spelling of the target, and your DNS.")
        }
        (FailureKind::Tls, _) => (
            "the TLS handshake failed",
            "Renew the certificate, or name your own authority in SSL_CERT_FILE. The server itself speaks only http://.",
        ),
        (FailureKind::TimedOut, _) => (
            "no answer: the host is asleep, overloaded or behind a firewall",
            "Wake or start the host in your provider's console, and check its firewall.",
        ),
        (FailureKind::Refused, Via::Http) => (
            "nothing listens on that port: the server is stopped, still booting or waiting for its game files, or the port is wrong",
            "Check the port against API_PORT. With --target ssh://user@host, smoke can tell which.",
        ),
        (FailureKind::Refused, _) => (
            "the host refuses SSH connections: sshd is down, or on another port",
            "Check the port. From your provider's console, run: `sudo systemctl start ssh`",
        ),
        (FailureKind::Closed, Via::Http) => (
            "the port accepts and then closes: it is published, but nothing listens behind it",
            "The mod has not loaded, or API_PORT is not 8080. With --target ssh://user@host, smoke can tell which.",
        ),
        (_, Via::Http) => ("the connection failed", "Try the address with curl from here."),
        _ => ("the SSH connection failed", "Try the same host with: ssh -v user@host"),
    };
    Verdict::fail(cause, fix, DoesNotHelp).evidence([failure])
}

fn ssh_refused(refusal: SshRefusal) -> Verdict {
    let (cause, fix) = match refusal {
        SshRefusal::UnknownHostKey => (
            "the host key is not known",
            "Connect once with ssh and compare the fingerprint with your provider's, or pass --known-hosts FILE.",
        ),
        SshRefusal::ChangedHostKey => (
            "the host key has changed or was revoked: this may not be your host",
            "Only if you reinstalled the host, forget the old key with: ssh-keygen -R HOST",
        ),
        SshRefusal::Login => (
            "the SSH login was refused",
            "Check the user, and pass --identity FILE or load the key with ssh-add. For a password, run smoke at a terminal.",
        ),
        SshRefusal::Password => (
            "the SSH login was refused: the password or passphrase was wrong, or was not typed",
            "Check the user, and start smoke again. To need no typing, pass --identity FILE or load the key with ssh-add.",
        ),
        SshRefusal::LockedKey => (
            "the SSH login was refused: the key is locked with a passphrase, which smoke asks for only at a terminal",
            "Unlock it for your agent with: ssh-add FILE. If it is there already, check the user.",
        ),
        SshRefusal::UnreadableKey => (
            "the SSH login was refused: the key that was given is not a private key that ssh can read",
            "Give the whole private key, and not its .pub file. Export a PuTTY key in OpenSSH's format first.",
        ),
        SshRefusal::UnprotectedKey => (
            "the SSH login was refused: ssh ignores a key whose file others can read",
            "Run: chmod 600 FILE",
        ),
        SshRefusal::NoProgram => ("there is no ssh program here", "Install the OpenSSH client."),
    };
    Verdict::fail(cause, fix, DoesNotHelp)
}

fn sudo_refused(refusal: SudoRefusal) -> Verdict {
    const JOIN_GROUP: &str = "Have the host's administrator add this user to the group docker, or log in as another user.";
    let (cause, fix) = match refusal {
        SudoRefusal::NeedsPassword => (
            "sudo wants a password, and none was typed",
            "Run smoke at a terminal. Or, to need no typing, on the host run: sudo usermod -aG docker $USER, and log in again.",
        ),
        SudoRefusal::WrongPassword => (
            "sudo refused the password",
            "Start smoke again, and type this user's password on that host.",
        ),
        SudoRefusal::NotAllowed => ("sudo does not let this user run docker", JOIN_GROUP),
        SudoRefusal::NeedsTerminal => {
            ("sudo is set to requiretty, and a terminal cannot carry Docker's data", JOIN_GROUP)
        }
        SudoRefusal::NoProgram => {
            ("this user has no right to the Docker socket, and the host has no sudo", JOIN_GROUP)
        }
    };
    Verdict::fail(cause, fix, DoesNotHelp)
}

pub fn docker(facts: &Facts) -> Judged {
    if let Some(Unreached::Sudo(refusal)) = facts.unreached {
        return Ok(sudo_refused(refusal));
    }
    let Some(Unreached::Docker(failure)) = &facts.unreached else {
        let machine = facts.machine.as_ref().ok_or("needs a docker or ssh:// target")?;
        let (version, architecture) = (&machine.docker_version, &machine.architecture);
        let engine = if machine.is_podman { "Podman" } else { "Docker" };
        let seen = text!("{engine} {version} on {architecture}", engine, version, architecture);
        return Ok(Verdict::pass(seen));
    };
    let (cause, fix) = match (failure.kind, facts.via) {
        (FailureKind::TimedOut, _) => {
            ("Docker does not answer", "On the host, run: `sudo systemctl status docker`")
        }
        (FailureKind::Denied, _) => (
            "this user has no right to the Docker socket",
            "If this user runs docker with sudo, give smoke the flag --sudo. Or on the host, run: sudo usermod -aG docker $USER, and log in again.",
        ),
        (FailureKind::Interrupted, _) => ("the run was interrupted", "Run smoke again."),
        (FailureKind::NoProgram, _) => (
            "Docker is not installed on this host: its socket cannot be opened, and there is no docker command",
            "Check the host. If the socket is elsewhere, put its path after the host in the target.",
        ),
        (FailureKind::Refused | FailureKind::NotFound, Via::Ssh) => (
            "Docker is not running on the host",
            "There, run: `sudo systemctl start docker`. For rootless Docker, put the socket's path after the host in the target.",
        ),
        (FailureKind::Refused | FailureKind::NotFound, _) => {
            ("Docker is not running", "Run: `sudo systemctl start docker`, or check DOCKER_HOST.")
        }
        (_, Via::Ssh) => (
            "Docker gives no usable answer over SSH",
            "Try: ssh user@host docker ps. The user needs either a shell or sshd's AllowStreamLocalForwarding.",
        ),
        _ => ("Docker gives no usable answer", "Try: docker ps, and check DOCKER_HOST."),
    };
    Ok(Verdict::fail(cause, fix, DoesNotHelp).evidence([failure]))
}

pub fn deployment(facts: &Facts) -> Judged {
    if facts.machine.is_some() && facts.deployment.is_none() {
        return Ok(not_found(facts));
    }
    let found = facts.deployment()?;
    let sidecar = found.sidecar.as_ref().map_or("no sidecar".into(), |it| quote(&it.name));
    Ok(Verdict::pass(text!("found {server} and {sidecar}", server = &found.server.name, sidecar)))
}

fn not_found(facts: &Facts) -> Verdict {
    let cause = match (&facts.choice.container, &facts.choice.deployment) {
        (Some(name), _) => text!("no container called {name} was found on this host", name),
        (_, Some(name)) => text!("no JunimoServer deployment called {name} was found", name),
        _ => "no JunimoServer container was found on this host".into(),
    };
    if facts.passed_over.is_empty() {
        let fix = "Check the host. In the server's folder, run: `docker compose up -d`. If the server runs, name it as docker ps does, with --container NAME.";
        return Verdict::fail(cause, fix, DoesNotHelp);
    }
    let names = Text::join(&facts.passed_over, ", ");
    let cause = text!("{cause}; its deployments are: {names}", cause, names);
    Verdict::fail(cause, "Give one of those to --deployment, or leave the flag out.", DoesNotHelp)
}
