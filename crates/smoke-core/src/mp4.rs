//! Just enough of MP4 to end a fragmented stream after a whole frame.

const HEADER_BYTES: usize = 8;

/// The part of `stream` that a player can show, which is empty before the first whole frame.
pub fn playable(stream: &[u8]) -> &[u8] {
    let (mut at, mut end) = (0, 0);
    while let Some([a, b, c, d, kind @ ..]) = stream[at..].first_chunk::<HEADER_BYTES>() {
        let size = u32::from_be_bytes([*a, *b, *c, *d]) as usize;
        if size < HEADER_BYTES || size > stream.len() - at || (at == 0 && kind != b"ftyp") {
            break;
        }
        at += size;
        if kind == b"mdat" {
            end = at;
        }
    }
    &stream[..end]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_that_was_cut_anywhere_ends_with_its_last_whole_frame() {
        let (head, frame) = (b"\0\0\0\x08ftyp\0\0\0\x09moov.", b"\0\0\0\x08moof\0\0\0\x0amdat..");
        let stream = [&head[..], frame, frame].concat();
        for length in 0..=stream.len() {
            let frames = length.saturating_sub(head.len()) / frame.len();
            let whole = if frames == 0 { 0 } else { head.len() + frames * frame.len() };
            assert_eq!(playable(&stream[..length]).len(), whole);
        }
        assert!(playable(frame).is_empty() && playable(b"\0\0\0\0ftyp").is_empty());
    }
}
