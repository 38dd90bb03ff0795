//! Nothing is rendered, so the client's screen shows an empty field under the sky.

use runtime::{Picture, Size};

pub fn draw(size: Size) -> Picture {
    let (sky, grass) = ([0x6c, 0xb4, 0xee], [0x5a, 0xa0, 0x3c]);
    let mut picture = Picture::blank(size, vec![sky, grass]);
    for row in picture.rows_mut().skip(usize::from(size.height / 3)) {
        row.fill(1);
    }
    picture
}
