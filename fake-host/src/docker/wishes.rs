//! The body of a call that creates a container. Clients send `null` for what they leave out.

use super::call::Refusal;
use crate::{
    machine::{Image, Machine, absolute},
    project::{Aliases, CommandLine, Labels, Mapping, Mount, RestartPolicy, Spec, is_name},
};
use serde::{Deserialize, de::IgnoredAny};
use std::collections::BTreeMap;

/// By `8080/tcp`.
type ByPort<T> = BTreeMap<String, T>;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Wishes {
    image: Option<String>,
    cmd: Option<Words>,
    entrypoint: Option<Words>,
    env: Option<Vec<String>>,
    labels: Option<Labels>,
    hostname: Option<String>,
    working_dir: Option<String>,
    tty: Option<bool>,
    open_stdin: Option<bool>,
    stop_timeout: Option<i32>,
    exposed_ports: Option<ByPort<IgnoredAny>>,
    volumes: Option<BTreeMap<String, IgnoredAny>>,
    host_config: Option<HostConfig>,
    networking_config: Option<NetworkingConfig>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Words {
    One(String),
    Many(Vec<String>),
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct HostConfig {
    binds: Option<Vec<String>>,
    mounts: Option<Vec<MountWish>>,
    port_bindings: Option<ByPort<Option<Vec<Binding>>>>,
    network_mode: Option<String>,
    restart_policy: Option<RestartPolicy>,
    cap_add: Option<Vec<String>>,
    memory: Option<u64>,
    auto_remove: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct MountWish {
    #[serde(rename = "Type")]
    kind: String,
    source: Option<String>,
    target: String,
    read_only: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Binding {
    host_ip: Option<String>,
    host_port: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct NetworkingConfig {
    endpoints_config: Option<BTreeMap<String, Option<Endpoint>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Endpoint {
    aliases: Option<Vec<String>>,
}

pub(super) fn aliases_of(endpoint: Option<Endpoint>) -> Vec<String> {
    endpoint.and_then(|endpoint| endpoint.aliases).unwrap_or_default()
}

impl Words {
    fn into_list(self) -> Vec<String> {
        match self {
            Self::One(word) => vec![word],
            Self::Many(words) => words,
        }
    }
}

/// An entrypoint that is given drops the image's arguments too, unless it is the image's own.
fn command_line(image: &Image, entrypoint: Option<Words>, cmd: Option<Words>) -> CommandLine {
    let given = |words: Option<Words>| {
        words.map(Words::into_list).filter(|words| words.iter().any(|word| !word.is_empty()))
    };
    let own = image.command();
    match given(entrypoint).filter(|words| Some(words) != own.entrypoint.as_ref()) {
        None => CommandLine { arguments: given(cmd).unwrap_or(own.arguments), ..own },
        entrypoint => CommandLine { entrypoint, arguments: given(cmd).unwrap_or_default() },
    }
}

fn mount(machine: &Machine, source: &str, target: &str, read_only: bool) -> Result<Mount, Refusal> {
    let invalid = |cause| {
        Refusal::bad_request(format!("invalid volume specification: '{source}:{target}': {cause}"))
    };
    if !target.starts_with('/') {
        return Err(invalid("mount path must be absolute"));
    }
    let target = absolute("/", target);
    let mount = match source {
        "" => Mount::anonymous(machine.new_id(), &target),
        _ if source.starts_with('/') => Mount::bind(absolute("/", source), &target),
        _ if is_name(source) => Mount::volume(source.into(), &target),
        _ => return Err(invalid("invalid characters for a local volume name")),
    };
    Ok(if read_only { mount.read_only() } else { mount })
}

impl HostConfig {
    fn mounts(&self, machine: &Machine) -> Result<Vec<Mount>, Refusal> {
        let binds = self.binds.iter().flatten().map(|bind| {
            let (source, rest) = bind.split_once(':').unwrap_or(("", bind));
            let (target, options) = rest.split_once(':').unwrap_or((rest, ""));
            mount(machine, source, target, options.split(',').any(|option| option == "ro"))
        });
        let mounts = self.mounts.iter().flatten().map(|wish| {
            if !["bind", "volume"].contains(&wish.kind.as_str()) {
                return Err(Refusal::not_modelled(format_args!("a mount of type {:?}", wish.kind)));
            }
            let source = wish.source.as_deref().unwrap_or_default();
            mount(machine, source, &wish.target, wish.read_only == Some(true))
        });
        binds.chain(mounts).collect()
    }

    fn mappings(&self, exposed: ByPort<IgnoredAny>) -> Result<Vec<Mapping>, Refusal> {
        let number = |text: &str| {
            let invalid = |_| Refusal::bad_request(format!("invalid port specification: {text:?}"));
            text.parse::<u16>().map_err(invalid)
        };
        let exposed = exposed.keys().map(|port| (port, None));
        let bound = self.port_bindings.iter().flatten();
        let bound = bound.map(|(port, bindings)| (port, bindings.iter().flatten().next()));
        let mut mappings = BTreeMap::new();
        for (port, binding) in exposed.chain(bound) {
            let (inside, protocol) = port.split_once('/').unwrap_or((port, "tcp"));
            let mut mapping = Mapping::new(number(inside)?, protocol, None);
            if let Some(Binding { host_ip, host_port }) = binding {
                let chosen = host_port.as_deref().filter(|port| !["", "0"].contains(port));
                mapping.published = Some(chosen.map_or(Ok(mapping.inside), number)?);
                mapping.host_ip = host_ip.clone().unwrap_or_default();
            }
            mappings.insert((mapping.inside, protocol), mapping);
        }
        Ok(mappings.into_values().collect())
    }
}

impl Wishes {
    pub fn image(&self) -> &str {
        self.image.as_deref().unwrap_or_default()
    }

    pub fn into_spec(
        self,
        machine: &Machine,
        image: &Image,
        tag: String,
    ) -> Result<(Spec, Aliases), Refusal> {
        let command = command_line(image, self.entrypoint, self.cmd);
        let host = self.host_config.unwrap_or_default();
        let removes_itself = host.auto_remove == Some(true);
        if image.kind.is_toolbox() {
            if self.working_dir.is_some_and(|folder| !["", "/"].contains(&folder.as_str())) {
                return Err(Refusal::not_modelled(format_args!("{} with --workdir", image.name)));
            }
        } else if command.words() != image.command().words() {
            let own = image.command().words().join(" ");
            return Err(Refusal::not_modelled(format_args!(
                "{} with a command other than `{own}`",
                image.name
            )));
        } else if removes_itself {
            return Err(Refusal::not_modelled("a container that removes itself (--rm)"));
        }
        let mut mounts = host.mounts(machine)?;
        for target in self.volumes.unwrap_or_default().keys() {
            if !mounts.iter().any(|mount| mount.destination == absolute("/", target)) {
                mounts.push(mount(machine, "", target, false)?);
            }
        }
        let ports = host.mappings(self.exposed_ports.unwrap_or_default())?;
        let network = |name: String| match name.as_str() {
            "" | "default" => "bridge".into(),
            _ => machine.network_called(&name).unwrap_or(name),
        };
        let network_mode = network(host.network_mode.unwrap_or_default());
        let endpoints = self.networking_config.and_then(|config| config.endpoints_config);
        let endpoints = endpoints.into_iter().flatten();
        let mut aliases: Aliases =
            endpoints.map(|(name, it)| (network(name), aliases_of(it))).collect();
        aliases.entry(network_mode.clone()).or_default();
        let env = self.env.iter().flatten().filter_map(|entry| entry.split_once('='));
        let spec = Spec {
            is_preset: false,
            tag: Some(tag),
            command: Some(command),
            removes_itself,
            env: env.map(|(name, value)| (name.into(), value.into())).collect(),
            labels: self.labels.unwrap_or_default(),
            mounts,
            ports,
            network_mode,
            hostname: self.hostname.filter(|name| !name.is_empty()),
            tty: self.tty == Some(true),
            open_stdin: self.open_stdin == Some(true),
            restart_policy: host.restart_policy.unwrap_or_default(),
            cap_add: host.cap_add,
            memory: host.memory.unwrap_or_default(),
            stop_timeout: self.stop_timeout,
        };
        Ok((spec, aliases))
    }
}
