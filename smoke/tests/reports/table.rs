use fake_junimo::ClockMode;
use serde::Deserialize;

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
    builder = report.start.iter().fold(builder, |builder, it| builder.setting(it.parse().unwrap()));
    let mut rig = match &report.farm {
        Some(farm) => Rig::on_farm(farm, builder),
        None => Rig::start(builder),
    };
    rig.key = variables.clone().find(|(name, _)| *name == "API_KEY").map(|(_, key)| key.into());
    rig
}

fn reproduce(report: &Report) -> Result<(), String> {
    let rig = rig(report);
    let compare = |via, expected: Option<&str>| {
        let outcome = rig.smoke(via).compare(expected.unwrap_or("pass"));
        outcome.map_err(|difference| format!("{} over {via:?}: {difference}", report.id))
    };
    if report.baseline {
        compare(Via::Ssh, None).and(compare(Via::Http, None))?;
    }
    match report.normal {
        Some(_) => crate::normal::show(&report.id, &rig),
        None => rig.stack.play(&report.play.join("\n")).unwrap(),
    }
    compare(Via::Ssh, report.ssh.as_deref()).and(compare(Via::Http, report.http.as_deref()))
}

#[test]
fn each_report_is_reproduced_and_diagnosed() {
    let mut reports = reports();
    reports.retain(|report| report.unseen.is_none());
    assert!(reports.len() >= 45);
    each(&reports, reproduce);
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
            fake_kit::scenario::Shipped::named(name).unwrap();
        }
    }
}
