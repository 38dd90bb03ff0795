//! A map of the farm, in place of the game's own rendering.

use farm::{Cabin, CabinRole, FARM, Farm, Tile, World};
use runtime::{Picture, Size};

/// The standard farm's size in tiles.
const MAP: (u32, u32) = (80, 65);
const FARMHOUSE: Tile = Tile::new(59, 12);
const DUSK: u32 = 1800;
/// The white panel in the top left corner of a test server's screen, in pixels.
const TEST_OVERLAY: (usize, usize) = (340, 84);

#[derive(Clone, Copy)]
enum Paint {
    /// After the ground, which a blank picture is filled with.
    Wall = 1,
    Roof,
    FreeRoof,
    Farmer,
    Overlay,
}

struct Canvas(Picture);

impl Canvas {
    /// In tiles. What lies off the map is left out.
    fn fill(&mut self, corner: Tile, (wide, high): (i32, i32), paint: Paint) {
        let scale = |tile: i32, tiles: u32, pixels: u16| {
            (u32::try_from(tile).unwrap_or(0).min(tiles) * u32::from(pixels) / tiles) as usize
        };
        let [left, right] =
            [corner.x, corner.x.saturating_add(wide)].map(|x| scale(x, MAP.0, self.0.size.width));
        let [top, bottom] =
            [corner.y, corner.y.saturating_add(high)].map(|y| scale(y, MAP.1, self.0.size.height));
        for row in self.0.rows_mut().take(bottom).skip(top) {
            row[left..right].fill(paint as u8);
        }
    }

    fn house(&mut self, corner: Tile, wide: i32, roof: Paint) {
        self.fill(corner, (wide, 4), Paint::Wall);
        self.fill(corner, (wide, 2), roof);
    }

    fn overlay(&mut self) {
        let (wide, high) = TEST_OVERLAY;
        for row in self.0.rows_mut().take(high) {
            for pixel in row.iter_mut().take(wide) {
                *pixel = Paint::Overlay as u8;
            }
        }
    }

    fn draw(&mut self, farm: &Farm, world: &World) {
        self.house(FARMHOUSE, 9, Paint::Roof);
        let mut shelf = (0..).map(|place| Tile::new(2 + place % 12 * 6, 58 - place / 12 * 6));
        for cabin in world.cabins.iter().filter(|cabin| cabin.role() == CabinRole::Player) {
            // Hidden cabins stand off the map, so they are lined up along its foot.
            let corner =
                if cabin.is_in_stack() { shelf.next().unwrap_or_default() } else { cabin.tile };
            self.house(corner, 5, roof(world, cabin));
            if farm.online().any(|farmer| farmer.place.location == cabin.indoors) {
                self.fill(
                    Tile::new(corner.x.saturating_add(2), corner.y.saturating_add(2)),
                    (1, 2),
                    Paint::Farmer,
                );
            }
        }
        for farmer in farm.online().filter(|farmer| farmer.place.location == FARM) {
            self.fill(farmer.place.tile, (1, 2), Paint::Farmer);
        }
    }
}

fn roof(world: &World, cabin: &Cabin) -> Paint {
    match cabin.owner.and_then(|id| world.farmer(id)) {
        Some(owner) if owner.customized => Paint::Roof,
        _ => Paint::FreeRoof,
    }
}

/// The ground, and then in the order of [`Paint`], up to the overlay.
fn palette(world: &World) -> [[u8; 3]; 5] {
    let grounds = [[106, 176, 76], [72, 150, 52], [196, 132, 58], [226, 234, 242]];
    let colours = [
        grounds[world.date.season as usize],
        [222, 190, 140],
        [170, 56, 44],
        [130, 130, 130],
        [40, 70, 190],
    ];
    let darkness = u8::from(world.time_of_day >= DUSK);
    colours.map(|colour| colour.map(|channel| channel >> darkness))
}

/// `None` while rendering is off.
pub fn draw(farm: &Farm, size: Size) -> Option<Picture> {
    if farm.host().fps() == 0 {
        return None;
    }
    let colours = farm.world().map_or([[0; 3]; 5], palette);
    let mut canvas = Canvas(Picture::blank(size, [colours.as_slice(), &[[255; 3]]].concat()));
    if let Some(world) = farm.world() {
        canvas.draw(farm, world);
    }
    if farm.config().test_mode {
        canvas.overlay();
    }
    Some(canvas.0)
}

/// Black while rendering is off.
pub fn png(farm: &Farm, size: Size) -> Vec<u8> {
    draw(farm, size).unwrap_or_else(|| Picture::blank(size, vec![[0; 3]])).png()
}
