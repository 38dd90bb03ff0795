//! The value of `Content-Length`, which would otherwise cost each answer an allocation.

use hyper::header::HeaderValue;

/// Each number below 10,000, in four digits.
static DIGITS: [[u8; 4]; 10_000] = {
    let (mut all, mut number) = ([[0; 4]; 10_000], 0);
    const fn digit(number: usize) -> u8 {
        b'0' + (number % 10) as u8
    }
    while number < all.len() {
        all[number] =
            [digit(number / 1000), digit(number / 100), digit(number / 10), digit(number)];
        number += 1;
    }
    all
};

pub fn length_header(length: usize) -> HeaderValue {
    let Some(digits) = DIGITS.get(length) else { return length.into() };
    let zeros = 3 - length.checked_ilog10().unwrap_or(0) as usize;
    HeaderValue::from_static(str::from_utf8(&digits[zeros..]).expect("digits are ASCII"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_length_reads_as_its_number() {
        for length in 0..10_100 {
            assert_eq!(super::length_header(length), length.to_string());
        }
    }
}
