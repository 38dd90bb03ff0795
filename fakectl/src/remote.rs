//! The commands that talk to a running stack.

use crate::{
    cli::{Clock, OnOff, Player, Remote, Scope},
    clock,
    failure::Failure,
    journal,
    output::{self, Output},
};
use control::{Client, actions::Action, reset::Reset, stdio, views::*};
use fake_junimo::Farm;
use runtime::Error;
use serde_json::Value;
use std::time::Duration;
use tokio::io::AsyncReadExt;

const MAX_EXIT: Duration = Duration::from_secs(2);

pub async fn run(command: Remote, client: &Client, output: Output) -> Result<(), Failure> {
    let set = async |name: &str, value: String, Scope { only, lasting }: Scope| {
        let switched = client.set(name, &SetSwitch { value, only, lasting }).await?;
        output.show(&switched, |Switched { name, value, .. }| format!("{name} is {value}"));
        for conflict in &switched.conflicts {
            stdio::eprint(format!("conflict: {conflict}"));
        }
        Ok::<_, Failure>(())
    };
    let act = async |action: Action| {
        output.show(&client.post("/actions", &action).await?, |Lines { lines }| lines.join("\n"));
        Ok::<_, Failure>(())
    };
    match command {
        Remote::Steam(OnOff { value, scope }) => set("steam", value, scope).await?,
        Remote::Sleep(OnOff { value, scope }) => set("sleep", value, scope).await?,
        Remote::DiskFull(OnOff { value, scope }) => set("disk-full", value, scope).await?,
        Remote::Freeze(OnOff { value, scope }) => set("freeze", value, scope).await?,
        Remote::Sshd(OnOff { value, scope }) => set("sshd", value, scope).await?,
        Remote::Boot { value, scope } => set("boot", value, scope).await?,
        Remote::Set { name, mut value, scope, wire } => {
            let given = [("route", wire.route), ("count", wire.count), ("chance", wire.chance)];
            value.extend(
                given.into_iter().filter_map(|(name, given)| Some(format!("{name}={}", given?))),
            );
            set(&name, value.join(" "), scope).await?;
        }
        Remote::Player(Player::Join { name }) => act(Action::Join { name }).await?,
        Remote::Player(Player::Leave { name }) => act(Action::Leave { name }).await?,
        Remote::Player(Player::Say { name, text }) => {
            act(Action::Say { name, text: text.join(" ") }).await?
        }
        Remote::Bots { count } => act(Action::Bots { count }).await?,
        Remote::Console { line } => act(Action::Console { line: line.join(" ") }).await?,
        Remote::Calls(args) => journal::calls(client, args, output).await?,
        Remote::Verify(args) => journal::verify(client, args, output).await?,
        Remote::Chat => journal::chat(client, output).await?,
        Remote::Stub(command) => crate::stub::run(command, client, output).await?,
        Remote::Down => down(client, output).await?,
        Remote::Faults { name } => faults(client, name, output).await?,
        Remote::State => _ = output.show(&client.get("/state", &()).await?, describe_state),
        Remote::Reset { farm, date } => {
            let farm = farm.map(|farm| Farm::from(farm.as_str()).choice()).transpose()?;
            let state: Value = client.post("/reset", &Reset { farm, date }).await?;
            output.show(&state, |_| "back at the start".into());
        }
        Remote::Clock(Clock::NextDay { days }) => clock::next_day(days, client, output).await?,
        Remote::Clock(Clock::Advance { duration }) => {
            clock::advance(duration, client, output).await?
        }
        Remote::Clock(Clock::Stop) => clock::stop(client, output).await?,
        Remote::Logs { service } => {
            output.show(&client.get("/logs", &[("service", service)]).await?, |Lines { lines }| {
                lines.join("\n")
            });
        }
        Remote::Why { method, path } => {
            let routes: Vec<Why> =
                client.get("/why", &[("method", method), ("path", path)]).await?;
            let describe = |Why { service, method, path, summary, behaviours }: &Why| {
                format!("{service}: {method} {path}: {summary}\n{}", output::grounds(behaviours))
            };
            output.show(&routes, |routes| routes.iter().map(describe).collect());
        }
    }
    Ok(())
}

/// Returns once the stack's process has let go of its ports.
async fn down(client: &Client, output: Output) -> Result<(), Failure> {
    let witness = client.connect().await;
    let stopping = client.post("/down", &()).await;
    if let Ok(mut witness) = witness {
        tokio::time::timeout(MAX_EXIT, witness.read_u8()).await.ok();
    }
    output.show(&stopping?, |Stopping { pid }| format!("stopped the stack of process {pid}"));
    Ok(())
}

async fn faults(client: &Client, name: Option<String>, output: Output) -> Result<(), Failure> {
    let mut switches: Vec<SwitchView> = client.get("/switches", &()).await?;
    if let Some(name) = &name {
        let names =
            switches.iter().map(|switch| switch.name.as_str()).collect::<Vec<_>>().join(", ");
        switches.retain(|switch| switch.name.eq_ignore_ascii_case(name));
        if switches.is_empty() {
            return Err(
                Error::Usage(format!("unknown switch {name:?}; the switches are {names}")).into()
            );
        }
    }
    let describe = |switch: &SwitchView| {
        let mark = if switch.current == switch.default { ' ' } else { '*' };
        let more = if switch.takes_parameters { " | ..." } else { "" };
        let evidence =
            if name.is_some() { output::grounds(&switch.evidence) } else { String::new() };
        let SwitchView { name, current, values, effect, group, kind, hides, .. } = switch;
        let hides =
            if hides.is_empty() { String::new() } else { format!("; hides {}", hides.join(", ")) };
        format!(
            "{mark} {name} = {current}   ({}{more})\n      {effect}\n      [{group}; {kind}{hides}]\n{evidence}",
            values.join(" | ")
        )
    };
    output.show(&switches, |switches| switches.iter().map(describe).collect());
    Ok(())
}

/// Of the many switches, the text names only those that are flipped.
fn describe_state(state: &Value) -> String {
    let mut state = state.clone();
    if let Some(state) = state.as_object_mut() {
        state.shift_remove("switches");
    }
    output::outline(&state, 0)
}
