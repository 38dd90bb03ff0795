//! What one SSH connection may do: log in with the stack's key, and reach the fakes and Docker.

use crate::{
    USER,
    docker::{self, Link},
    machine::{Access, Machine, Unreachable},
};
use runtime::{cite, http::RouteDoc};
use russh::{
    Channel, ChannelId, ChannelOpenFailure,
    keys::PublicKey,
    server::{Auth, ChannelOpenHandle, Handler, Msg, PublicKeyOffer, Session, VerifiedPublicKey},
};
use std::{
    collections::HashMap,
    sync::{Arc, atomic::Ordering},
};

const DOCKER_SOCKETS: [&str; 2] = ["/var/run/docker.sock", "/run/docker.sock"];
const ADMINISTRATIVELY_PROHIBITED: u32 = 1;
const COMMAND_NOT_FOUND: u32 = 127;
const ONLY_DIAL_STDIO: &str =
    "fake-host: not modelled: over SSH the only command is `docker system dial-stdio`\n";

const LOGIN: RouteDoc = route("login", "Logs in with the stack's key.", cite!("host.ssh-login"));
const TCP: RouteDoc =
    route("direct-tcpip", "Forwards to a port of one of the fakes.", cite!("host.ssh-forward"));
const SOCKET: RouteDoc =
    route("direct-streamlocal", "Forwards to Docker's socket.", cite!("host.ssh-docker"));
const DIAL_STDIO: RouteDoc =
    route("dial-stdio", "Runs `docker system dial-stdio`.", cite!("host.ssh-docker"));

const fn route(path: &'static str, summary: &'static str, cites: runtime::Cites) -> RouteDoc {
    RouteDoc::new("SSH", path, summary, cites, ())
}

pub(crate) fn routes() -> [RouteDoc; 4] {
    [LOGIN, TCP, SOCKET, DIAL_STDIO]
}

fn journal(machine: &Machine, route: &RouteDoc, status: u16) {
    machine.journal(route.method, route.path, status, route.cites);
}

fn not_modelled(what: &str) -> ChannelOpenFailure {
    let reason = format!("not modelled: fake-host forwards only to {what}");
    ChannelOpenFailure::Other { code: ADMINISTRATIVELY_PROHIBITED, reason }
}

/// The Docker CLI adds `--host` when its URL has a path.
fn is_dial_stdio(command: &[u8]) -> bool {
    let command = String::from_utf8_lossy(command);
    let words = command.split_whitespace().map(|word| word.trim_matches(['\'', '"']));
    let is_ours = |host: &str| {
        host.strip_prefix("unix://").is_some_and(|socket| DOCKER_SOCKETS.contains(&socket))
    };
    match words.collect::<Vec<_>>()[..] {
        ["docker", "system", "dial-stdio"] => true,
        ["docker", "--host" | "-H", host, "system", "dial-stdio"] => is_ours(host),
        ["docker", flag, "system", "dial-stdio"] => {
            flag.strip_prefix("--host=").is_some_and(is_ours)
        }
        _ => false,
    }
}

pub(super) struct Caller {
    machine: Arc<Machine>,
    channels_opened: u32,
    /// Those that have not yet said what to run.
    sessions: HashMap<ChannelId, Channel<Msg>>,
}

impl Caller {
    pub fn new(machine: Arc<Machine>) -> Self {
        Self { machine, channels_opened: 0, sessions: HashMap::new() }
    }

    fn judge(&self, user: &str, key: &PublicKey) -> Auth {
        let sshd = &self.machine.sshd;
        let is_known = user == USER && key.key_data() == sshd.keys.user.key_data();
        if is_known && !sshd.refuses_the_key.load(Ordering::Relaxed) {
            return Auth::Accept;
        }
        journal(&self.machine, &LOGIN, 401);
        Auth::reject()
    }

    fn count_channel(&mut self) -> Result<(), russh::Error> {
        self.channels_opened = self.channels_opened.saturating_add(1);
        match *self.machine.sshd.channel_allowance.lock() {
            Some(allowance) if self.channels_opened > allowance => Err(russh::Error::HUP),
            _ => Ok(()),
        }
    }

    fn forbids(&self, forward: &RouteDoc) -> bool {
        let is_forbidden = self.machine.sshd.forbids_forwarding.load(Ordering::Relaxed);
        if is_forbidden {
            self.machine.journal("SSH", forward.path, 403, cite!("host.ssh-forwarding-off"));
        }
        is_forbidden
    }

    /// Connects a session to Docker, or ends it with a message and an exit status.
    fn run(
        &mut self,
        id: ChannelId,
        session: &mut Session,
        verdict: Result<(), (&'static str, u32)>,
    ) -> Result<(), russh::Error> {
        let Some(channel) = self.sessions.remove(&id) else { return session.channel_failure(id) };
        let machine = self.machine.clone();
        self.machine.process.spawn(async move {
            let (mut input, output) = channel.split();
            match verdict {
                Ok(()) => {
                    docker::serve(&machine, input.make_reader(), output.make_writer(), Link::Ssh)
                        .await
                }
                Err((message, _)) => drop(output.extended_data_bytes(1, message).await),
            }
            output.exit_status(verdict.err().map_or(0, |(_, status)| status)).await.ok();
            output.close().await.ok();
        });
        session.channel_success(id)
    }

    fn refuse(
        &mut self,
        id: ChannelId,
        session: &mut Session,
        kind: &str,
    ) -> Result<(), russh::Error> {
        self.machine.journal("SSH", kind, 501, cite!("host.not-modelled"));
        self.run(id, session, Err((ONLY_DIAL_STDIO, COMMAND_NOT_FOUND)))
    }
}

impl Handler for Caller {
    type Error = russh::Error;

    async fn auth_publickey_offered(
        &mut self,
        user: &str,
        offer: PublicKeyOffer<'_>,
    ) -> Result<Auth, Self::Error> {
        Ok(self.judge(user, offer.public_key))
    }

    async fn auth_publickey(
        &mut self,
        user: &str,
        key: VerifiedPublicKey<'_>,
    ) -> Result<Auth, Self::Error> {
        Ok(self.judge(user, key.public_key))
    }

    async fn auth_succeeded(&mut self, _: &mut Session) -> Result<(), Self::Error> {
        journal(&self.machine, &LOGIN, 200);
        Ok(())
    }

    async fn channel_open_direct_tcpip(
        &mut self,
        channel: Channel<Msg>,
        host: &str,
        port: u32,
        _: &str,
        _: u32,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Self::Error> {
        self.count_channel()?;
        if self.forbids(&TCP) {
            reply.reject(ChannelOpenFailure::AdministrativelyProhibited).await;
            return Ok(());
        }
        let (machine, host) = (self.machine.clone(), host.to_owned());
        self.machine.process.spawn(async move {
            match machine.dial_from_host(&host, port.try_into().unwrap_or(0)).await {
                Ok(mut target) => {
                    journal(&machine, &TCP, 200);
                    reply.accept().await;
                    tokio::io::copy_bidirectional(&mut channel.into_stream(), &mut target)
                        .await
                        .ok();
                }
                Err(Unreachable::Refused) => {
                    journal(&machine, &TCP, 502);
                    reply.reject(ChannelOpenFailure::ConnectFailed).await;
                }
                Err(Unreachable::UnknownHost | Unreachable::UnknownPort) => {
                    journal(&machine, &TCP, 403);
                    reply.reject(not_modelled("the ports of the stack's own services")).await;
                }
            }
        });
        Ok(())
    }

    async fn channel_open_direct_streamlocal(
        &mut self,
        channel: Channel<Msg>,
        path: &str,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Self::Error> {
        self.count_channel()?;
        let machine = self.machine.clone();
        if self.forbids(&SOCKET) {
            reply.reject(ChannelOpenFailure::ConnectFailed).await;
        } else if !DOCKER_SOCKETS.contains(&path) {
            journal(&machine, &SOCKET, 403);
            reply.reject(not_modelled(DOCKER_SOCKETS[0])).await;
        } else if machine.daemon.access() != Access::Open {
            journal(&machine, &SOCKET, 502);
            reply.reject(ChannelOpenFailure::ConnectFailed).await;
        } else {
            journal(&machine, &SOCKET, 200);
            reply.accept().await;
            self.machine.process.spawn(async move {
                let (input, output) = tokio::io::split(channel.into_stream());
                docker::serve(&machine, input, output, Link::Ssh).await;
            });
        }
        Ok(())
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Self::Error> {
        self.count_channel()?;
        self.sessions.insert(channel.id(), channel);
        reply.accept().await;
        Ok(())
    }

    async fn channel_close(&mut self, id: ChannelId, _: &mut Session) -> Result<(), Self::Error> {
        self.sessions.remove(&id);
        Ok(())
    }

    async fn exec_request(
        &mut self,
        id: ChannelId,
        command: &[u8],
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        if !is_dial_stdio(command) {
            return self.refuse(id, session, "exec");
        }
        let complaint = self.machine.daemon.access().complaint();
        journal(&self.machine, &DIAL_STDIO, if complaint.is_some() { 502 } else { 200 });
        self.run(id, session, complaint.map_or(Ok(()), |complaint| Err((complaint, 1))))
    }

    async fn shell_request(
        &mut self,
        id: ChannelId,
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        self.refuse(id, session, "shell")
    }

    async fn subsystem_request(
        &mut self,
        id: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        self.refuse(id, session, "subsystem")
    }
}
