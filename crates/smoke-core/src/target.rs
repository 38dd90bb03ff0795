//! One target, from the first connection to its verdicts.

use futures_util::future::join_all;

use crate::gather::{self, Machine};
use crate::mask::Judged;
use crate::memory::Present;
use crate::reach::{Address, Budget, Host, STEP_LIMIT, Unreached};
use crate::visit::{Seen, Visit};
use crate::{disposable, look};

/// `kept` is a connection to use in place of a new one. It is given back if the host still answers.
pub async fn check_target(visit: &Visit<'_>, kept: &mut Option<Host>) -> Vec<Judged> {
    let mut address = visit.target.identity();
    visit.emit("connect_started", "connecting");
    let (seen, present) = match &visit.target.address {
        Address::Http(url) => {
            let present = Present { deployments: vec![String::new()], ..Present::default() };
            (vec![look::over_http(visit, url).await], present)
        }
        Address::Docker => {
            let host = kept_or(visit, kept, visit.docker_cli_host(&visit.budget)).await;
            address = host.as_ref().ok().and_then(|it| it.remote.clone()).unwrap_or(address);
            on_host(visit, host, kept).await
        }
        Address::Ssh(ssh) => {
            let host = kept_or(visit, kept, Host::over_ssh(ssh, &visit.budget)).await;
            on_host(visit, host, kept).await
        }
    };
    match seen.iter().find_map(|seen| seen.facts.unreached.as_ref()) {
        Some(Unreached::Disconnected) => visit.emit("host_disconnected", "the host dropped"),
        Some(Unreached::Docker(_) | Unreached::Sudo(_)) => {
            visit.emit("docker_preflight_failed", "no Docker")
        }
        Some(_) => visit.emit("connect_failed", "not reached"),
        None => {}
    }
    visit.assess(seen, &address, &present)
}

async fn kept_or(
    visit: &Visit<'_>,
    kept: &mut Option<Host>,
    connect: impl Future<Output = Result<Host, Unreached>>,
) -> Result<Host, Unreached> {
    if let Some(host) = kept.take()
        && host.still_answers(&visit.budget).await
    {
        return Ok(host);
    }
    connect.await
}

async fn on_host(
    visit: &Visit<'_>,
    host: Result<Host, Unreached>,
    kept: &mut Option<Host>,
) -> (Vec<Seen>, Present) {
    let disposable = visit.shared.options.disposable.as_ref();
    let not_reached = |unreached| {
        let mut seen = visit.nothing_seen(Some(unreached));
        if let Some(wanted) = disposable {
            disposable::note_unplayed(visit, wanted, &mut seen.extras);
        }
        (vec![seen], Present::default())
    };
    let host = match host {
        Ok(host) => host,
        Err(unreached) => return not_reached(unreached),
    };
    if matches!(visit.target.address, Address::Ssh(_)) {
        visit.emit("ssh_preflight", "logged in");
    }
    let budget = visit.budget.with_reserve().with_own_record();
    let (mut all, present) = deployments(visit, &host, &budget).await.unwrap_or_else(not_reached);
    host.end_visit();
    let was_there = disposable.is_none()
        && all.iter().all(|seen| seen.facts.deployment.is_some())
        && host.has_answered_throughout(&budget);
    // Removing a disposable deployment may have outlasted the run's time.
    let last = disposable.map_or(visit.budget.clone(), |_| budget.for_clean_up(STEP_LIMIT));
    // What was read from a host that went away meanwhile would blame the wrong thing.
    if !was_there && !budget.is_interrupted() && !host.still_answers(&last).await {
        for seen in all.iter_mut() {
            seen.facts.unreached = Some(Unreached::Disconnected);
        }
    } else {
        *kept = Some(host);
    }
    (all, present)
}

async fn deployments(
    visit: &Visit<'_>,
    host: &Host,
    budget: &Budget,
) -> Result<(Vec<Seen>, Present), Unreached> {
    let options = visit.shared.options;
    let discover = async {
        match options.disposable {
            Some(_) => gather::discover(&host.engine, &options.choice).await,
            None => gather::discover_to_read(host, &options.choice).await,
        }
    };
    let (machine, found) =
        tokio::join!(budget.step(Machine::read(&host.engine)), budget.step(discover));
    let (machine, (mut found, other_containers)) =
        machine.and_then(|it| Ok((it, found?))).map_err(Unreached::Docker)?;
    visit.emit("docker_preflight", format!("Docker answers; deployments: {}", found.len()));
    let deployments = found.iter().map(|it| it.name.clone()).collect();
    let passed_over = found.extract_if(.., |it| !it.is_chosen(&options.choice));
    let passed_over = passed_over.map(|it| it.name).collect();
    let mut all = if let Some(wanted) = &options.disposable {
        vec![Box::pin(disposable::run(visit, host, wanted, budget)).await]
    } else if found.is_empty() {
        let mut seen = visit.nothing_seen(None);
        (seen.facts.choice, seen.facts.passed_over) = (options.choice.clone(), passed_over);
        vec![seen]
    } else {
        join_all(found.iter().map(|found| look::deployment(visit, host, found, budget))).await
    };
    for seen in &mut all {
        seen.facts.machine.get_or_insert_with(|| machine.clone());
    }
    Ok((all, Present { deployments, other_containers }))
}
