//! The kinds of value that several switches take.

use runtime::switch::Phrase;

const UNITS: [(&str, u128); 3] = [("G", 1 << 30), ("M", 1 << 20), ("K", 1 << 10)];

pub fn parse_tag(tag: &str) -> Result<String, String> {
    let is_allowed = |letter: u8| letter.is_ascii_alphanumeric() || b"_.-".contains(&letter);
    if !(1..=128).contains(&tag.len()) || !tag.bytes().all(is_allowed) {
        return Err("a tag is up to 128 letters, digits, dots, dashes and underscores".into());
    }
    Ok(tag.into())
}

/// Reads a size such as `300M`, in powers of 1024.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let text = text.to_ascii_uppercase();
    let bytes = UNITS.into_iter().find_map(|(unit, size)| {
        u64::try_from(u128::from(text.strip_suffix(unit)?.parse::<u32>().ok()?) * size).ok()
    });
    bytes.ok_or_else(|| "expected a whole number and K, M or G".into())
}

/// Rounds down to whole kibibytes.
pub fn print_size(bytes: u64) -> Phrase {
    Phrase::new(Phrase::amount((bytes >> 10 << 10).into(), &UNITS, "K"))
}

#[cfg(test)]
mod tests {
    use crate::switches::{ClockSkew, DECLARED};
    use runtime::switch::Declaration;

    #[test]
    fn a_parameter_that_makes_no_sense_is_refused_with_examples() {
        for switch in DECLARED {
            for value in ["", "99999999999999999999G!", "-\u{1b}[2J", "after:-1"] {
                let refusal = switch.read(value).unwrap_err().to_string();
                assert!(refusal.contains(switch.default), "{refusal}");
            }
        }
        assert_eq!(super::parse_size("300m"), Ok(300 << 20));
        assert!(Declaration::of::<ClockSkew>().read("behind:9000years").is_err());
    }
}
