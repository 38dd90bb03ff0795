//! The words of an expectation, and of how the journal falls short of it.

use super::{
    expected::Expected,
    matchers::{Difference, Outcome, parse},
};
use crate::{
    Call, CallFilter, Journal, Secrets, Service,
    journal::{Entry, Key, path_matches, values_of},
    one_line,
    secrets::Masker,
};
use serde_json::Value;

const NEAREST_SHOWN: usize = 5;
const DIFFERENCES_SHOWN: usize = 20;
/// Comparing two paths takes the product of their lengths.
const MAX_BYTES_COMPARED: usize = 48;
const MAX_BYTES_QUOTED: usize = 200;

/// Only the values that are secret by their name are masked.
impl std::fmt::Display for Expected {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&describe(self, &Secrets::default().masker()))
    }
}

/// For text that is masked already.
fn brief(text: &str) -> String {
    let end = text.floor_char_boundary(MAX_BYTES_QUOTED);
    one_line(&text[..end]) + if end < text.len() { "…" } else { "" }
}

fn parameter(name: &str, value: &str, masker: &Masker) -> String {
    if Masker::hides_parameter(name) { "***".into() } else { masker.body(value, false) }
}

pub(super) fn describe(expected: &Expected, masker: &Masker) -> String {
    let Expected { filter, matchers, .. } = expected;
    let count = match (expected.at_least, expected.at_most) {
        (least, Some(most)) if least == most => format!("exactly {least}"),
        (0, Some(most)) => format!("at most {most}"),
        (least, Some(most)) => format!("{least} to {most}"),
        (least, None) => format!("at least {least}"),
    };
    let (path, query) = filter.target();
    let mark = if query.is_empty() { "" } else { "?" };
    let method = masker.line(filter.method.as_deref().unwrap_or("*"));
    let service = filter.service.map_or("any service", Service::name);
    let target = brief(&format!("{method} {}{mark}{}", masker.line(path), masker.query(query)));
    let mut parts = vec![format!("{count} of {target} to {service}")];
    let mut add = |part: String| parts.push(brief(&part));
    for (name, value) in &matchers.query {
        add(format!("with {}={}", masker.line(name), parameter(name, value, masker)));
    }
    for (name, value) in &matchers.headers {
        add(format!("with {}: {}", masker.name(name), masker.header(name, value.as_bytes())));
    }
    if let Some(body) = &matchers.body_json {
        add(format!("with a body that holds {}", masker.field("", body)));
    }
    parts.extend(matchers.key.map(|key| format!("with a {} key", key.name())));
    parts.extend(filter.status.map(|status| format!("answered {status}")));
    parts.extend(matchers.outcome.map(|outcome| outcome.name().to_owned()));
    parts.join(", ")
}

/// The calls that come closest, the newest first among equals. If calls are `lacking`, the nearest one that does not
/// match is followed by its differences.
pub(super) fn nearest(journal: &Journal, expected: &Expected, lacking: bool) -> String {
    let matchers = expected.all_matchers();
    let since = |after| CallFilter { after, ..CallFilter::default() };
    let mut ranked = journal.pick(&since(expected.filter.after), |entry, seq| {
        Some((likeness(&expected.filter, entry), matchers.distance(entry), seq))
    });
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)).then(b.2.cmp(&a.2)));
    if ranked.is_empty() {
        return "\nno call was made at all".into();
    }
    let masker = journal.secrets.masker();
    let (mut text, mut explains) = (String::from("\nthe nearest calls:"), lacking);
    for &(.., wanted_seq) in ranked.iter().take(NEAREST_SHOWN) {
        let shown = journal.pick(&since(wanted_seq - 1), |entry, seq| {
            let call = (seq == wanted_seq).then(|| Call::of(entry, seq, &masker))?;
            let mut lines = first_line_differences(&expected.filter, entry, &call, &masker);
            let differences = matchers.differences(entry).into_iter().take(DIFFERENCES_SHOWN);
            lines.extend(differences.map(|it| explain(&it, entry, &call, &masker)));
            lines.dedup();
            Some((call, lines))
        });
        for (call, lines) in shown {
            text += &format!("\n  {call}");
            if explains && !lines.is_empty() {
                text.extend(lines.iter().map(|line| format!("\n          {line}")));
                explains = false;
            }
        }
    }
    text
}

/// From 0 to 4: how much of the filter a call satisfies.
fn likeness(filter: &CallFilter, entry: &Entry) -> f64 {
    let agreements = [
        filter.service.is_none_or(|service| service == entry.service),
        filter.method.as_ref().is_none_or(|method| method.eq_ignore_ascii_case(entry.method())),
        filter.status.is_none_or(|status| status == entry.status),
    ];
    let start = |path: &str| path[..path.floor_char_boundary(MAX_BYTES_COMPARED)].to_owned();
    let path = match filter.target().0 {
        path if path_matches(path, entry.path()) => 1.0,
        path => 0.99 * strsim::normalized_levenshtein(&start(path), &start(entry.path())),
    };
    2.5 * path + 0.5 * agreements.iter().filter(|&&agrees| agrees).count() as f64
}

fn differs(field: &str, wanted: &str, got: Option<&str>) -> String {
    let (field, wanted) = (brief(field), brief(wanted));
    match got.map(brief) {
        None => format!("{field}: expected {wanted}, but it is missing"),
        Some(got) if got == wanted => format!("{field}: differs in a part that is masked or cut"),
        Some(got) => format!("{field}: expected {wanted}, got {got}"),
    }
}

fn first_line_differences(
    filter: &CallFilter,
    entry: &Entry,
    call: &Call,
    masker: &Masker,
) -> Vec<String> {
    let service = filter.service.filter(|&service| service != call.service);
    let method = filter.method.as_ref().filter(|it| !it.eq_ignore_ascii_case(entry.method()));
    let path = Some(filter.target().0).filter(|path| !path_matches(path, entry.path()));
    let status = filter.status.filter(|&status| status != call.status);
    let lines = [
        service.map(|service| differs("service", service.name(), Some(call.service.name()))),
        method.map(|method| differs("method", &masker.line(method), Some(&call.method))),
        path.map(|path| differs("path", &masker.line(path), Some(&call.path))),
        status.map(|it| differs("status", &it.to_string(), Some(&call.status.to_string()))),
    ];
    lines.into_iter().flatten().collect()
}

/// What the call had is taken from its masked form.
fn explain(difference: &Difference, entry: &Entry, call: &Call, masker: &Masker) -> String {
    let quoted = |text: &str| Value::from(text).to_string();
    match difference {
        Difference::Query { name, wanted } => {
            let got = values_of(&call.query, name).map(|value| quoted(&value));
            let got = got.reduce(|all, value| format!("{all} and {value}"));
            let field = format!("query {}", masker.line(name));
            differs(&field, &quoted(&parameter(name, wanted, masker)), got.as_deref())
        }
        Difference::Header { name, wanted } => {
            let got = call.request.headers.get(&name.to_ascii_lowercase()).map(|got| quoted(got));
            let wanted = quoted(&masker.header(name, wanted.as_bytes()));
            differs(&format!("header {}", masker.name(name)), &wanted, got.as_deref())
        }
        Difference::Body { place, wanted, .. } => {
            let at_place = |body: &[u8]| {
                let body = parse(body)?;
                let value = place.iter().try_fold(&body, |value, step| match value {
                    Value::Array(items) => items.get(step.parse::<usize>().ok()?),
                    _ => value.get(step),
                });
                value.map(Value::to_string)
            };
            let masked = || at_place(call.request.body.as_bytes()).unwrap_or_else(|| quoted("***"));
            let got = at_place(entry.body()).map(|_| masked());
            let wanted = masker.field(place.last().map_or("", String::as_str), wanted);
            let field = format!("body {}", masker.line(&place.join(".")));
            differs(field.trim_end(), &wanted, got.as_deref())
        }
        Difference::NoJson if call.request.size == 0 => differs("body", "JSON", None),
        Difference::NoJson => differs("body", "JSON", Some(&quoted(&call.request.body))),
        Difference::Outcome(wanted) => {
            let answer = parse(call.response.body.as_bytes());
            let answer = answer.map_or(call.response.body.clone(), |json| json.to_string());
            let got = Outcome::of(entry).map_or("no answer", Outcome::name);
            differs("outcome", wanted.name(), Some(format!("{got} {answer}").trim_end()))
        }
        Difference::Key(wanted) => {
            differs("key", wanted.name(), Some(call.key.map_or("none asked for", Key::name)))
        }
        Difference::Unknown(part) => format!("{part}: not kept whole, so it cannot be compared"),
    }
}
