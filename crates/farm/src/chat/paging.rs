//! Long replies come a page at a time.

pub(super) const LINES_PER_PAGE: usize = 8;

/// Separates a command's own arguments from the page that it asks for. The first page named wins.
pub(super) fn split_page<'a>(mut words: &[&'a str]) -> (Vec<&'a str>, usize) {
    let (mut args, mut page) = (Vec::new(), None);
    while let [word, rest @ ..] = words {
        let (number, after) = match (*word, rest) {
            ("--page" | "-p", [number, after @ ..]) => (page_number(number), after),
            _ => (colon_form(word), rest),
        };
        page = page.or(number);
        words = if number.is_some() { after } else { rest };
        args.extend(number.is_none().then_some(*word));
    }
    (args, page.unwrap_or(1))
}

/// One page of a reply. If there are others, a footer says how to ask `command` for the next.
pub(super) fn page_of(lines: Vec<String>, page: usize, command: &str) -> Vec<String> {
    let pages = lines.len().div_ceil(LINES_PER_PAGE);
    if pages <= 1 {
        return lines;
    }
    let page = page.min(pages);
    let footer = if page < pages {
        format!("(page {page}/{pages} — {command} --page {})", page + 1)
    } else {
        format!("(page {page}/{pages})")
    };
    let shown = lines.into_iter().skip((page - 1) * LINES_PER_PAGE).take(LINES_PER_PAGE);
    shown.chain([footer]).collect()
}

fn colon_form(word: &str) -> Option<usize> {
    let (label, number) = word.split_once(':')?;
    page_number(number).filter(|_| label.eq_ignore_ascii_case("page"))
}

fn page_number(text: &str) -> Option<usize> {
    usize::try_from(text.parse::<i32>().ok()?).ok().filter(|page| *page >= 1)
}
