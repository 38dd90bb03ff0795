//! What `--target` can name.

use std::path::PathBuf;
use std::str::FromStr;

use url::Url;

pub const DOCKER_SOCKET: &str = "/var/run/docker.sock";

#[derive(Clone)]
pub struct Target {
    /// The `id` of an entry of `SDVD_DOCKER_HOSTS`.
    pub id: Option<String>,
    pub address: Address,
}

#[derive(Clone)]
pub enum Address {
    Http(Url),
    Docker,
    Ssh(SshTarget),
}

#[derive(Clone)]
pub struct SshTarget {
    pub user: Option<String>,
    pub host: String,
    pub port: Option<u16>,
    pub key: Option<SshKey>,
    pub known_hosts: Option<PathBuf>,
    pub socket: String,
    pub may_sudo: bool,
}

impl SshTarget {
    /// As in `me@vps:2200`. Private.
    pub(super) fn login(&self) -> String {
        let user = self.user.as_ref().map(|user| format!("{user}@")).unwrap_or_default();
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        format!("{user}{}{port}", self.host)
    }
}

#[derive(Clone)]
pub enum SshKey {
    File(PathBuf),
    Inline(String),
}

#[derive(clap::Args, Default)]
pub struct SshFiles {
    /// The private key for SSH
    #[arg(long, value_name = "FILE")]
    pub identity: Option<PathBuf>,
    /// The file that holds the hosts' keys, in place of ~/.ssh/known_hosts
    #[arg(long, value_name = "FILE")]
    pub known_hosts: Option<PathBuf>,
    /// Run docker with sudo where its socket is closed to the user
    #[arg(long = "sudo")]
    pub may_sudo: bool,
}

impl Target {
    pub fn use_files(&mut self, files: &SshFiles) {
        if let Address::Ssh(ssh) = &mut self.address {
            ssh.key = ssh.key.take().or(files.identity.clone().map(SshKey::File));
            ssh.known_hosts = files.known_hosts.clone();
            ssh.may_sudo = files.may_sudo;
        }
    }

    /// The same for every run against this target, and private.
    pub fn identity(&self) -> String {
        match &self.address {
            Address::Http(url) => url.as_str().trim_end_matches('/').to_owned(),
            Address::Docker => "docker".to_owned(),
            Address::Ssh(ssh) => {
                let socket = if ssh.socket == DOCKER_SOCKET { "" } else { &ssh.socket };
                format!("ssh://{}:{}{socket}", ssh.host, ssh.port.unwrap_or(22))
            }
        }
    }

    /// The flags that name this target, with their values. None for a bare API.
    pub fn docker_flags(&self) -> Vec<(&'static str, String)> {
        let ssh = match &self.address {
            Address::Http(_) => return Vec::new(),
            Address::Docker => return vec![("--target", "docker".into())],
            Address::Ssh(ssh) => ssh,
        };
        // In a URL, the mask would take the user for a credential, even under `--reveal`.
        let user = ssh.user.as_ref().map_or("ssh://".into(), |it| it.replace('@', "%40") + "@");
        let host =
            if ssh.host.contains(':') { format!("[{}]", ssh.host) } else { ssh.host.clone() };
        let port = ssh.port.map(|port| format!(":{port}")).unwrap_or_default();
        let socket = if ssh.socket == DOCKER_SOCKET { "" } else { &ssh.socket };
        let mut flags = vec![("--target", format!("{user}{host}{port}{socket}"))];
        if let Some(SshKey::File(key)) = &ssh.key {
            flags.push(("--identity", key.display().to_string()));
        }
        flags.extend(ssh.known_hosts.iter().map(|it| ("--known-hosts", it.display().to_string())));
        flags
    }

    /// The host's address and user, which no report may show.
    pub fn private_names(&self) -> impl Iterator<Item = &str> {
        let host = self.private_host().filter(|host| self.public_id() != Some(host));
        let user = match &self.address {
            Address::Ssh(ssh) => ssh.user.as_deref(),
            _ => None,
        };
        host.into_iter().chain(user)
    }

    /// An id may repeat an SSH alias, which leads nobody to the host, but not an address.
    fn public_id(&self) -> Option<&str> {
        let address = self.private_host().filter(|host| host.contains(['.', ':']));
        self.id.as_deref().filter(|id| address.is_none_or(|address| !id.contains(address)))
    }

    /// The host's name or address, unless it is this machine's loopback.
    pub fn private_host(&self) -> Option<&str> {
        let host = match &self.address {
            Address::Http(url) => bare_host(url)?,
            Address::Docker => return None,
            Address::Ssh(ssh) => &ssh.host,
        };
        (!is_loopback(host)).then_some(host)
    }

    /// A name that is safe to paste. `position` counts the run's targets from 1.
    pub fn label(&self, position: usize) -> String {
        match (self.public_id(), self.private_host(), &self.address) {
            (Some(id), ..) => id.to_owned(),
            (_, Some(_), Address::Http(url)) => format!("{}://host-{position}", url.scheme()),
            (_, Some(_), _) => format!("ssh://host-{position}"),
            (_, None, Address::Http(url)) => url.origin().ascii_serialization(),
            (_, None, Address::Ssh(ssh)) => {
                format!("ssh://{}:{}", ssh.host, ssh.port.unwrap_or(22))
            }
            (_, None, Address::Docker) => "docker".to_owned(),
        }
    }
}

pub fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|ip| ip.is_loopback())
}

/// The host without the brackets of an IPv6 address.
pub fn bare_host(url: &Url) -> Option<&str> {
    Some(url.host_str()?.trim_matches(['[', ']'])).filter(|host| !host.is_empty())
}

impl FromStr for Target {
    type Err = String;

    // Errors never quote the text: it may hold a password.
    fn from_str(text: &str) -> Result<Self, String> {
        const FORMS: &str =
            "a target is http://host:port, https://host/prefix, docker or ssh://user@host[:port]";
        if text.trim().eq_ignore_ascii_case("docker") {
            return Ok(Self { id: None, address: Address::Docker });
        }
        let text = match text.trim() {
            url if url.contains("://") => url.to_owned(),
            login if login.contains('@') => format!("ssh://{login}"),
            _ => return Err(FORMS.into()),
        };
        let url = Url::parse(&text).map_err(|error| format!("{error}; {FORMS}"))?;
        let host = bare_host(&url).ok_or(FORMS)?;
        if url.password().is_some() || url.query().is_some() {
            return Err("a target holds no password or query; put the key in API_KEY, and a proxy's login in SMOKE_PROXY_LOGIN".into());
        }
        let address = match url.scheme() {
            "http" | "https" if url.username().is_empty() => Address::Http(url.clone()),
            "ssh" if !host.starts_with('-') && !url.username().starts_with('-') => {
                let socket = Some(url.path()).filter(|path| path.len() > 1);
                Address::Ssh(SshTarget {
                    user: Some(url.username().replace("%40", "@")).filter(|user| !user.is_empty()),
                    host: host.to_owned(),
                    port: url.port(),
                    key: None,
                    known_hosts: None,
                    socket: socket.unwrap_or(DOCKER_SOCKET).to_owned(),
                    may_sudo: false,
                })
            }
            _ => return Err(FORMS.into()),
        };
        Ok(Self { id: None, address })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_hide_every_host_but_loopback() {
        let label = |text: &str| text.parse::<Target>().unwrap().label(2);
        assert_eq!(label("https://farm.example/api/"), "https://host-2");
        assert_eq!(label("ssh://me@[2001:db8::1]:2200"), "ssh://host-2");
        assert_eq!(label("http://127.0.0.1:8080/private"), "http://127.0.0.1:8080");
        assert_eq!(label("Docker"), "docker");
        let named = |id: &str, text: &str| Target { id: Some(id.into()), ..text.parse().unwrap() };
        assert_eq!(named("farm.example", "ssh://farm.example").label(1), "ssh://host-1");
        assert_eq!(named("vps", "ssh://vps").label(1), "vps");
    }

    #[test]
    fn a_login_as_ssh_takes_it_is_an_ssh_target() {
        let Address::Ssh(ssh) = "me@vps:2200".parse::<Target>().unwrap().address else { panic!() };
        assert_eq!((ssh.user.as_deref(), &*ssh.host, ssh.port), (Some("me"), "vps", Some(2200)));
        for text in ["-oProxyCommand=x@vps", "me:pw@vps", "me@"] {
            assert!(text.parse::<Target>().is_err(), "{text}");
        }
    }

    #[test]
    fn options_passwords_and_other_schemes_are_refused() {
        for text in ["ssh://-oProxyCommand=x", "ssh://me:pw@vps", "ftp://vps", "vps:8080", ""] {
            assert!(text.parse::<Target>().is_err(), "{text}");
        }
    }
}
