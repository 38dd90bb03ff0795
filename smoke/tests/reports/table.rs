use std::collections::BTreeMap;
use std::sync::Mutex;

use fake_junimo::ClockMode;
use serde::Deserialize;
use smoke_core::judge::Status;

use crate::support::{Rig, Via, each, sample};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Report {
    pub id: String,
    pub url: String,
    pub story: String,
    /// Switches that are set before anything boots.
    pub start: Vec<String>,
    /// A scenario's lines, after which smoke runs.
    pub play: Vec<String>,
    /// The shipped scenario that tells the whole story.
    pub scenario: Option<String>,
    /// smoke's verdicts, as `Checks::compare` takes them.
    pub ssh: Option<String>,
    pub http: Option<String>,
    /// What a healthy server does too. normal.rs shows it.
    pub normal: Option<String>,
    /// Why no outsider could see it.
    pub unseen: Option<String>,
    /// A good run comes first.
    pub baseline: bool,
    env: Vec<String>,
    farm: Option<String>,
    real_clock: bool,
}

pub fn reports() -> Vec<Report> {
    #[derive(Deserialize)]
    struct Table {
        report: Vec<Report>,
    }
    toml::from_str::<Table>(include_str!("reports.toml")).unwrap().report
}

fn rig(report: &Report) -> Rig {
    let mut builder = sample();
    if report.real_clock {
        builder = builder.clock(ClockMode::Real);
    }
    let variables = report.env.iter().map(|pair| pair.split_once('=').unwrap());
    builder = variables.clone().fold(builder, |builder, (name, value)| builder.env(name, value));
    builder = report.start.iter().fold(builder, |builder, it| builder.apply(it.parse().unwrap()));
    let mut rig = match &report.farm {
        Some(farm) => Rig::on_farm(farm, builder),
        None => Rig::start(builder),
    };
    rig.key = variables.clone().find(|(name, _)| *name == "API_KEY").map(|(_, key)| key.into());
    rig
}

/// What is left of a diagnosis when the log cannot be read.
#[derive(Clone, Copy, PartialEq)]
pub enum WithoutLog {
    Stands,
    /// Something still fails or warns, but the cause is not named.
    Unnamed,
    Unseen,
}

fn compare(report: &Report, rig: &Rig, via: Via, expected: Option<&str>) -> Result<(), String> {
    let outcome = rig.smoke(via).compare(expected.unwrap_or("pass"));
    outcome.map_err(|difference| format!("{} over {via:?}: {difference}", report.id))
}

fn play(report: &Report) -> Result<Rig, String> {
    let rig = rig(report);
    if report.baseline {
        compare(report, &rig, Via::Ssh, None).and(compare(report, &rig, Via::Http, None))?;
    }
    match report.normal {
        Some(_) => crate::normal::show(&report.id, &rig),
        None => rig.stack.play(&report.play.join("\n")).unwrap(),
    }
    Ok(rig)
}

fn reproduce(report: &Report) -> Result<Option<WithoutLog>, String> {
    let rig = play(report)?;
    compare(report, &rig, Via::Ssh, report.ssh.as_deref())?;
    compare(report, &rig, Via::Http, report.http.as_deref())?;
    // A run that only warned has become the baseline.
    let rig = if report.baseline { play(report)? } else { rig };
    Ok(report.ssh.as_ref().map(|diagnosis| {
        rig.set("docker-drop", "/logs");
        let checks = rig.smoke(Via::Ssh);
        assert!(checks.get("log-errors").is(Status::Skip), "{}: the log was read", report.id);
        if checks.compare(diagnosis).is_ok() {
            WithoutLog::Stands
        } else if checks.compare("pass").is_ok() {
            WithoutLog::Unseen
        } else {
            WithoutLog::Unnamed
        }
    }))
}

#[test]
fn each_report_is_reproduced_and_diagnosed() {
    let Some(_) = e2e::tool("ssh") else { return };
    let mut reports = reports();
    reports.retain(|report| report.unseen.is_none());
    assert!(reports.len() >= 45);
    let diagnosed = Mutex::new(BTreeMap::new());
    each(&reports, |report| {
        let without_log = reproduce(report)?;
        diagnosed.lock().unwrap().extend(without_log.map(|it| (report.id.clone(), it)));
        Ok(())
    });
    crate::page::assert_the_docs_say(&diagnosed.into_inner().unwrap());
}

#[test]
fn each_of_the_53_reports_has_one_row_of_one_sort() {
    let reports = reports();
    assert_eq!(reports.len(), 53);
    assert!(reports.is_sorted_by(|a, b| a.id < b.id));
    for report in reports {
        let sorts = [&report.ssh, &report.normal, &report.unseen];
        assert_eq!(sorts.into_iter().flatten().count(), 1, "{}", report.id);
        assert_eq!(report.ssh.is_some(), report.http.is_some(), "{}", report.id);
        assert_ne!(report.ssh.as_deref(), Some("pass"), "{}", report.id);
        if let Some(name) = &report.scenario {
            control::scenario::Shipped::named(name).unwrap();
        }
    }
}
