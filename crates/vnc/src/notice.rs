//! What the mod paints in place of the game at 0 frames a second.

use runtime::{Picture, Size};

const WORDS: [&str; 5] = [
    "##  ### #  # ##  ### ##  ### #  #  ##    ##  ###  ##  #  ##  #   ### ## ",
    "# # #   ## # # # #   # #  #  ## # #      # #  #  #   # # # # #   #   # #",
    "##  ##  # ## # # ##  ##   #  # ## # #    # #  #   #  ### ##  #   ##  # #",
    "# # #   #  # # # #   # #  #  #  # # #    # #  #    # # # # # #   #   # #",
    "# # ### #  # ##  ### # # ### #  #  ##    ##  ### ##  # # ##  ### ### ## ",
];
const PIXELS_A_DOT: usize = 4;

/// Grey on black, in the middle.
pub fn draw(size: Size) -> Picture {
    let mut picture = Picture::blank(size, vec![[0; 3], [128; 3]]);
    let margin = |side: u16, dots: usize| usize::from(side).saturating_sub(dots * PIXELS_A_DOT) / 2;
    let (left, top) = (margin(size.width, WORDS[0].len()), margin(size.height, WORDS.len()));
    let lines = WORDS.iter().flat_map(|line| [line; PIXELS_A_DOT]);
    for (row, line) in picture.rows_mut().skip(top).zip(lines) {
        for (pixels, dot) in row[left..].chunks_mut(PIXELS_A_DOT).zip(line.bytes()) {
            pixels.fill(u8::from(dot == b'#'));
        }
    }
    picture
}
