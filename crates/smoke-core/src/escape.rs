//! Keeps a server's text as text, wherever it is shown.

/// Without control characters, which a terminal would obey and XML forbids, and without the marks
/// that reverse the direction of text.
pub fn printable(text: &str) -> String {
    let safe = |letter: char| match letter {
        '\n' | '\r' | '\t' => ' ',
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ if letter.is_control() => '\u{fffd}',
        _ => letter,
    };
    text.chars().map(safe).collect()
}

/// For HTML and XML, in text and in double-quoted attributes.
pub fn markup(text: &str) -> String {
    maud::html! { (text) }.into_string()
}

pub fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if "\\`*_[]<>|&#!~@$".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    // These would become links by themselves.
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

/// One word for a POSIX shell.
pub fn shell(text: &str) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "/._-:@".contains(it);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// One part of a path, which cannot lead anywhere else.
pub fn file_name(text: &str) -> String {
    let safe = |it: char| if it.is_ascii_alphanumeric() || "._-".contains(it) { it } else { '_' };
    text.chars().take(80).map(safe).collect::<String>().replace("..", "__")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_text_is_inert_in_each_place() {
        assert_eq!(printable("a\x1b[2J\nb\u{202e}"), "a\u{fffd}[2J b\u{fffd}");
        assert_eq!(markup(r#"<b a="&">"#), "&lt;b a=&quot;&amp;&quot;&gt;");
        assert_eq!(markdown("![x](http://a)|<b>"), r"\!\[x\](http\://a)\|\<b\>");
        assert_eq!(file_name("../../etc/x y"), "______etc_x_y");
    }
}
