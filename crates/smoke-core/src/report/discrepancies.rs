//! What `smoke diff` found. Each discrepancy is a failed check, and together they lead the page and
//! the Markdown summary.

use maud::{Markup, PreEscaped, html};

use super::entries;
use crate::escape;
use crate::judge::{CheckResult, Extra, Outcome, Status, Verdict};
use crate::mask::Checked;

/// Starts the id of each discrepancy's check.
const PREFIX: &str = "diff: ";
/// Of each table. GitHub takes 65,536 characters in a comment.
const MAX_ROWS: usize = 50;
const COLUMNS: [&str; 4] = ["Where", "What", "The fake", "The target"];

/// Of one deployment. All its text is masked, printable and short.
pub struct Comparison {
    pub target: String,
    pub profile: String,
    pub note: Option<String>,
    /// Why there is no verdict.
    pub obstacle: Option<String>,
    pub compared: usize,
    pub changed: Vec<Difference>,
    pub flaky: Vec<Difference>,
    /// Each cause, with the requests that it kept from being checked.
    pub unchecked: Vec<(String, Vec<String>)>,
}

pub struct Difference {
    pub request: String,
    pub place: String,
    pub kind: String,
    /// `None` where that side lacks it.
    pub fake: Option<String>,
    pub real: Option<String>,
    pub behaviours: Vec<String>,
}

impl std::fmt::Display for Difference {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { request, place, kind, fake, real, behaviours } = self;
        let side = |(name, value): (_, &Option<_>)| Some(format!("{name} {}", value.as_ref()?));
        let sides: Vec<_> = [("fake", fake), ("real", real)].into_iter().filter_map(side).collect();
        write!(out, "{request} at {place}: {kind}; {}", sides.join(", "))?;
        if behaviours.is_empty() { Ok(()) } else { write!(out, " [{}]", behaviours.join(", ")) }
    }
}

impl Comparison {
    pub fn add_checks_to(&self, checked: &mut Checked) {
        let check = |id: &str, verdict: Verdict| {
            CheckResult::new(id, Ok(verdict)).map_words(|text| text.render(str::to_owned))
        };
        let with_status = |status, mut verdict: Verdict| {
            verdict.status = status;
            verdict
        };
        for it @ Difference { request, place, kind, .. } in &self.changed {
            let fix = "If the target is right, smoke accept makes the fake follow it.";
            let verdict = with_status(Status::Fail, Verdict::warn(it.to_string(), fix));
            let verdict = verdict.evidence([format!("compared with {}", self.profile)]);
            checked.checks.push(check(&format!("{PREFIX}{request} at {place}: {kind}"), verdict));
        }
        let (status, words) = self.headline();
        if status == Status::Fail {
            checked.outcome = checked.outcome.max(Outcome::Failed);
            return;
        }
        if status == Status::Skip {
            checked.outcome = checked.outcome.max(Outcome::Unknown);
        }
        checked.checks.push(check(&Extra::Diff.id(), with_status(status, Verdict::pass(words))));
    }

    fn headline(&self) -> (Status, String) {
        let Self { profile, compared, .. } = self;
        match (self.changed.len(), &self.obstacle) {
            (0, Some(why)) => (Status::Skip, format!("No verdict: {why}")),
            (0, None) => (
                Status::Pass,
                format!("No discrepancy in {compared} answers compared with {profile}"),
            ),
            (1, _) => (Status::Fail, format!("1 discrepancy with the fake of {profile}")),
            (count, _) => {
                (Status::Fail, format!("{count} discrepancies with the fake of {profile}"))
            }
        }
    }

    /// Each with its heading, its first rows, and a word on the others.
    fn tables(&self) -> impl Iterator<Item = (Option<&str>, &[Difference], Option<String>)> {
        let tables = [(None, &self.changed), (Some("In some answers only"), &self.flaky)];
        tables.into_iter().filter(|(_, rows)| !rows.is_empty()).map(|(heading, rows)| {
            let (shown, more) = rows.split_at(rows.len().min(MAX_ROWS));
            let more = (!more.is_empty()).then(|| format!("{} more are in diff.json.", more.len()));
            (heading, shown, more)
        })
    }
}

pub(super) fn is_one(check: &CheckResult<String>) -> bool {
    check.id.starts_with(PREFIX)
}

pub(super) fn html(comparisons: &[Comparison]) -> Markup {
    let side = |class: &str, value: &Option<String>| match value {
        Some(value) => html! { td.(class) { code { (value) } } },
        None => html! { td.quiet { "absent" } },
    };
    html! {
        @if !comparisons.is_empty() { style { (PreEscaped(include_str!("discrepancies.css"))) } }
        @for comparison in comparisons {
            @let (status, headline) = comparison.headline();
            section.discrepancies {
                h2 { (comparison.target) " " span.quiet { (entries::link(&Extra::Diff.id(), "against its fake")) } }
                p.headline.(status.word()) { (headline) "." }
                @if let Some(note) = &comparison.note { p.quiet { (note) } }
                @for (heading, rows, more) in comparison.tables() {
                    @if let Some(heading) = heading { h3 { (heading) } }
                    table {
                        thead { tr { @for column in COLUMNS { th scope="col" { (column) } } } }
                        tbody {
                            @for it in rows {
                                tr {
                                    th scope="row" { (it.request) br; code { (it.place) } }
                                    td { (it.kind) br; small.quiet { (it.behaviours.join(", ")) } }
                                    (side("fake", &it.fake))
                                    (side("real", &it.real))
                                }
                            }
                        }
                    }
                    @if let Some(more) = more { p.quiet { (more) } }
                }
                @if !comparison.unchecked.is_empty() {
                    details {
                        summary { "Not compared" }
                        dl.checks {
                            @for (why, requests) in &comparison.unchecked {
                                div { dt { (requests.join(", ")) } dd { (why) } }
                            }
                        }
                    }
                }
            }
        }
    }
}

pub(super) fn markdown(comparisons: &[Comparison]) -> String {
    let text = escape::markdown;
    let side = |value: &Option<String>| value.as_deref().map_or("*absent*".into(), text);
    let mut page = String::new();
    for comparison in comparisons {
        let (target, headline) = (text(&comparison.target), text(&comparison.headline().1));
        page += &format!("\n## {target} against its fake\n\n**{headline}.**\n");
        if !comparison.changed.is_empty() {
            page += "\nMore: `smoke explain diff`\n";
        }
        page.extend(comparison.note.iter().map(|note| format!("\n{}\n", text(note))));
        for (heading, rows, more) in comparison.tables() {
            page.extend(heading.map(|heading| format!("\n### {heading}\n")));
            page += &format!("\n| {} |\n|---|---|---|---|\n", COLUMNS.join(" | "));
            for Difference { request, place, kind, fake, real, .. } in rows {
                let cells =
                    [text(&format!("{request} at {place}")), text(kind), side(fake), side(real)];
                page += &format!("| {} |\n", cells.join(" | "));
            }
            page.extend(more.map(|more| format!("\n{more}\n")));
        }
    }
    page
}
