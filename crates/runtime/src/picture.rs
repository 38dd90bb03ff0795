//! What a fake's display shows.

use crate::Env;

/// In pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: u16,
    pub height: u16,
}

impl Size {
    /// That of JunimoServer's images.
    pub const USUAL: Self = Self { width: 1280, height: 720 };

    /// As `DISPLAY_WIDTH` and `DISPLAY_HEIGHT` set it.
    pub fn of_display(env: &Env) -> Self {
        let side = |name| env.parsed(name).filter(|side| (1..=4096).contains(side));
        Self {
            width: side("DISPLAY_WIDTH").unwrap_or(Self::USUAL.width),
            height: side("DISPLAY_HEIGHT").unwrap_or(Self::USUAL.height),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub size: Size,
    pub palette: Vec<[u8; 3]>,
    /// An index into the palette for each pixel, row by row.
    pub pixels: Vec<u8>,
}

impl Picture {
    /// Filled with the palette's first colour.
    pub fn blank(size: Size, palette: Vec<[u8; 3]>) -> Self {
        Self { size, palette, pixels: vec![0; usize::from(size.width) * usize::from(size.height)] }
    }

    pub fn rows(&self) -> std::slice::Chunks<'_, u8> {
        self.pixels.chunks(self.size.width.into())
    }

    pub fn rows_mut(&mut self) -> std::slice::ChunksMut<'_, u8> {
        self.pixels.chunks_mut(self.size.width.into())
    }

    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let Size { width, height } = self.size;
        let mut encoder = png::Encoder::new(&mut file, width.into(), height.into());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.palette.as_flattened());
        encoder.set_compression(png::Compression::Fast);
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(&self.pixels));
        written.expect("the pixels fill the picture");
        file
    }
}
