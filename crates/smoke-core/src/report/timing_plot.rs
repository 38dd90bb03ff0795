//! When each request was made and how long it took: a row for each route, a bar for each request.

use maud::{Markup, html};

use crate::reach::{Exchange, Service};

pub(super) fn render<'a>(exchanges: impl Iterator<Item = &'a Exchange> + Clone) -> Markup {
    let start = exchanges.clone().map(|it| it.started_ms).min().unwrap_or_default();
    let end = exchanges.clone().map(|it| it.started_ms + it.elapsed_ms).max().unwrap_or_default();
    let percent = |ms: u64| 100.0 * ms as f64 / (end - start).max(1) as f64;
    let mut rows: Vec<(String, Vec<&Exchange>)> = Vec::new();
    for exchange in exchanges {
        let whose = if exchange.service == Service::Steam { "sidecar " } else { "" };
        let name = format!("{whose}{}", exchange.request());
        match rows.iter_mut().find(|(other, _)| *other == name) {
            Some((_, bars)) => bars.push(exchange),
            None => rows.push((name, vec![exchange])),
        }
    }
    html! {
        div.plot {
            @for (name, bars) in &rows {
                span { (name) }
                div.track {
                    @for bar in bars {
                        @let is_good = bar.answer().is_some_and(|answer| answer.status < 400);
                        @let (left, width) = (percent(bar.started_ms - start), percent(bar.elapsed_ms));
                        div.bar.fail[!is_good] style=(format!("left:{left:.1}%;width:{width:.1}%")) {}
                    }
                }
                span.time { (bars.iter().map(|it| it.elapsed_ms).max().unwrap_or_default()) " ms" }
            }
            span {}
            div.axis.quiet { span { (start) " ms into the run" } span { (end) " ms" } }
            span.time.quiet { "slowest" }
        }
    }
}
