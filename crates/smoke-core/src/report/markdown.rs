//! `summary.md`, for a CI job's summary page.

use super::terminal::details;
use super::{Run, Summary, discrepancies, entries};
use crate::escape::markdown;

pub(super) fn render(summary: &Summary, run: &Run) -> String {
    let mut page = format!("# smoke\n\n{}\n", summary.tally());
    page += &discrepancies::markdown(&run.comparisons);
    for target in &summary.targets {
        let (name, build) = (markdown(&target.target), markdown(&target.build_id));
        let headline = markdown(&target.headline().1);
        page += &format!("\n## {name} ({build})\n\n**{headline}**\n\n");
        page += &super::plays::markdown_table(&target.play_rows());
        page += "| Check | Status | What was seen |\n|---|---|---|\n";
        for check in target.checks.iter().filter(|check| !discrepancies::is_one(check)) {
            let lines = [check.verdict.message.clone()].into_iter().chain(details(&check.verdict));
            let mut lines: Vec<_> = lines.map(|line| markdown(&line)).collect();
            lines.extend(entries::command(check).map(|command| format!("More: `{command}`")));
            let status = check.verdict.status.word();
            page += &format!("| {} | {status} | {} |\n", check.id, lines.join("<br>"));
        }
    }
    page
}
