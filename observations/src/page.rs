//! The docs page that lists the ledger.

use crate::{Evidence, Grade, Ledger};

/// Markdown: the behaviours by grade with the guesses first, then the recorded cases that are not followed.
pub fn render(ledger: &Ledger) -> String {
    let of_grade = |grade| ledger.behaviours().filter(move |behaviour| behaviour.grade() == grade);
    let mut page = String::from(
        "# Behaviours\n\nGenerated from `observations/behaviours` by `BLESS=1 cargo test -p junimo-observations`. \
         Each behaviour stands under the grade of its best evidence; [Evidence](evidence.md) defines the grades.\n\n\
         | Grade | Behaviours |\n|---|---|\n",
    );
    for grade in Grade::ALL {
        page += &format!("| `{grade}` | {} |\n", of_grade(grade).count());
    }
    for grade in Grade::ALL.into_iter().filter(|&grade| of_grade(grade).next().is_some()) {
        page += &format!("\n## {grade}\n\n| Id | Behaviour | Evidence |\n|---|---|---|\n");
        for behaviour in of_grade(grade) {
            let evidence: Vec<_> = behaviour.evidence.iter().map(describe).collect();
            page += &format!(
                "| `{}` | {} | {} |\n",
                behaviour.id,
                cell(&behaviour.says),
                evidence.join("<br>")
            );
        }
    }
    page += "\n## Recorded cases that the fakes do not follow\n\n| Cases | Reason |\n|---|---|\n";
    for deviation in ledger.deviations() {
        page +=
            &format!("| `{}` | {} |\n", deviation.cases.join("`<br>`"), cell(&deviation.reason));
    }
    page
}

fn describe(evidence: &Evidence) -> String {
    let Evidence { grade, build, date, source, probe } = evidence;
    let probe =
        probe.as_ref().map(|probe| format!(" To settle: {}", cell(probe))).unwrap_or_default();
    format!("{grade}, `{build}`, {date}: {}{probe}", cell(source))
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('\n', " ")
}
