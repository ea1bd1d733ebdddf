package art

import "math"

// TileSize is the side of a tile.
const TileSize = 48

const ink, shade, white, cream = 0x33304aff, 0x1c3b4a38, 0xffffffff, 0xfff3dcff

// Tiles holds the sand, the grass and the dark grass. Each has a tile for each set of corners
// that it covers: 1 is the top left, 2 the top right, 4 the bottom left and 8 the bottom right.
var Tiles = func() (tiles [3][16]Sprite) {
	for corners := 1; corners < 16; corners++ {
		s := patch(corners)
		for level, coats := range [][]coat{
			{fill(0x74d3d6b0, s.grown(11)), fill(0xf2fffcff, s.grown(4)), fill(0xe3c58cff, s.grown(1)), fill(0xf7e5b0ff, s.grown(-3))},
			{fill(0x6fb45eff, s.grown(2)), fill(0x98d571ff, s)},
			{fill(0x86c968ff, s)},
		} {
			tiles[level][corners] = sprite(0, 0, TileSize, TileSize, coats...)
		}
	}
	return tiles
}()

// patch is ground that covers some corners of a tile, and joins that of the next tile.
func patch(corners int) shape {
	at := func(bit int) float64 { return float64(corners >> bit & 1) }
	return func(x, y float64) float64 {
		u, v := (x/TileSize+smooth(x/TileSize))/2, (y/TileSize+smooth(y/TileSize))/2
		cover := (at(0)*(1-u)+at(1)*u)*(1-v) + (at(2)*(1-u)+at(3)*u)*v
		return 40*(0.45-cover) + 1.2*(math.Sin(x*2*math.Pi/TileSize)+math.Sin(y*2*math.Pi/TileSize))
	}
}

// The island and what lies on it. What stands has its origin on the ground.
var (
	Trees = [...]Sprite{tree(0x2f8a5bff, 0x48a862ff, 0x72c46cff), tree(0x2a7a66ff, 0x379670ff, 0x5bb47cff), tree(0xd9759bff, 0xf29bb5ff, 0xffc6d2ff)}
	Cloud = sprite(-130, -60, 130, 60, blurred(0xffffff88, 3, box(-120, 6, 120, 50, 22), disc(-52, 4, 36), disc(4, -10, 44), disc(58, 10, 30)))
	Crate = sprite(-24, -40, 24, 10, fill(shade, oval(0, 1, 23, 8)), fill(ink, box(-19, -38, 19, 5, 5)), fill(0xb9773fff, box(-17, -36, 17, 3, 3)),
		fill(0xe8b26aff, box(-17, -36, 17, -24, 3)), fill(0xd89a55ff, box(-14, -21, 14, 0, 1).outline(4), stroke(-13, -1, 2, 13, -20, 2)))
	Camp = sprite(-130, -130, 130, 130, fill(0xfffbe828, disc(0, 0, 120)), fill(0xfffbe8a0, disc(0, 0, 120).outline(3)),
		fill(0x6fb45eff, clearing.grown(2)), fill(0xcfa574ff, clearing), fill(0xb98e60ff, oval(-34, -34, 6, 3), oval(44, 26, 7, 3), oval(8, 46, 4, 2)),
		fill(0x565a72ff, oval(0, 0, 23, 14).outline(8)), fill(0x8489a4ff, oval(0, -2, 23, 14).outline(6)),
		fill(0x7a4a35ff, stroke(-12, 4, 3, 12, -4, 3), stroke(-12, -4, 3, 12, 4, 3)))
	Flame  = sprite(-14, -38, 14, 6, fill(0xff7a3cff, stroke(0, -8, 11, 1, -34, 1)), fill(0xffd45eff, stroke(0, -5, 6.5, -1, -21, 1)))
	Glow   = sprite(-40, -40, 40, 40, blurred(0xff9a3a60, 48, disc(0, 0, 15)))
	Wave   = sprite(-24, -6, 24, 6, fill(0xffffff50, stroke(-20, -2, 1.5, 6, -2, 1.5), stroke(-2, 3, 1.5, 20, 3, 1.5)))
	Plants = [...]Sprite{
		flower(white), flower(0xffd9e6ff),
		sprite(-9, -12, 9, 3, fill(0x66b05aff, stroke(-3, 0, 1.4, -7, -7, 0.6), stroke(0, 0, 1.4, 0, -10, 0.6), stroke(3, 0, 1.4, 7, -7, 0.6))),
		sprite(-9, -12, 9, 3, fill(0xb9e68aff, stroke(-2, 0, 1.3, -4, -7, 0.6), stroke(2, 0, 1.3, 4, -9, 0.6))),
	}
)

var clearing = union(oval(0, 2, 80, 56), oval(-38, 24, 50, 38), oval(30, -22, 46, 38))

func tree(dark, middle, light uint32) Sprite {
	crown := union(disc(0, -86, 27), disc(-24, -64, 22), disc(24, -64, 22), disc(0, -56, 24))
	trunk := stroke(0, -4, 7, 0, -40, 5)
	return sprite(-50, -116, 50, 16, fill(shade, oval(0, 0, 40, 14)), fill(ink, trunk.grown(1.5)), fill(0x96623fff, trunk),
		fill(ink, crown.grown(1.5)), fill(dark, crown), fill(middle, crown.within(crown.moved(-4, -11))),
		fill(light, disc(-8, -94, 12), disc(-28, -70, 9), disc(7, -84, 5), disc(20, -72, 6)))
}

func flower(petals uint32) Sprite {
	return sprite(-7, -7, 7, 7, fill(petals, disc(-3, 0, 2.4), disc(3, 0, 2.4), disc(0, -3, 2.4), disc(0, 3, 2.4)), fill(0xffc94aff, disc(0, 0, 1.9)))
}

// The parts of the figures, which look to the right. Each has its origin at its joint.
var (
	Shadow = sprite(-15, -6, 15, 6, fill(shade, oval(0, 0, 14, 5)))
	Foot   = inked(-6, -5, 8, 5, 0x8a5a44ff, oval(1, 0, 4.2, 2.8))
	Stalk  = inked(-11, -19, 11, 3, cream, box(-8, -17, 8, 0, 6),
		fill(ink, oval(-1, -7, 1.3, 2), oval(5, -7, 1.3, 2)), fill(0xff9d8a90, disc(-4.5, -4, 1.8)))
	Caps = [...]Sprite{mushroomCap(0xf0564fff), mushroomCap(0xf5a03cff), mushroomCap(0x9d72e0ff)}

	Cape = inked(-22, -6, 8, 28, 0xe8484fff, stroke(0, 0, 4, -8, 15, 9))
	Robe = inked(-15, -28, 15, 6, 0x4173e0ff, stroke(0, -19, 6, 0, -8, 11), fill(0xffd45eff, box(-10, -11, 10, -8, 1)))
	Head = inked(-14, -24, 14, 4, 0xffdcb8ff, oval(0, -10, 12, 11),
		fill(ink, oval(1, -8, 1.6, 2.5), oval(8, -8, 1.6, 2.5)), fill(0xff9d8aa0, disc(-3.5, -4, 2.4)))
	Hat = inked(-22, -32, 22, 8, 0x4173e0ff, union(oval(0, 0, 19, 5), stroke(0, -5, 9.5, -7, -27, 2)),
		fill(0xffd45eff, box(-10, -8, 9.5, -4, 1.5), disc(-2, -15, 1.8)))
	Arm   = inked(-6, -6, 20, 6, 0x5b8bf0ff, stroke(0, 0, 3.5, 11, 0, 4), fill(0xffdcb8ff, disc(13, 0, 3)))
	Wand  = inked(-10, -9, 36, 9, 0xb9773fff, union(stroke(-6, 0, 1.8, 24, 0, 1.8), disc(27, 0, 6)), fill(0xffd45eff, disc(27, 0, 6)), fill(white, disc(26, -2, 2)))
	Spark = sprite(-34, -10, 10, 10, blurred(0xffc93cd0, 5, stroke(0, 0, 6.5, -30, 0, 1)), fill(white, stroke(0, 0, 4, -14, 0, 1)))
	Puff  = sprite(-26, -26, 26, 26, fill(white, disc(0, 0, 12).outline(4), disc(-18, -9, 5), disc(18, -10, 4), disc(0, -20, 4), disc(-12, 15, 4), disc(14, 14, 5)))
	Sight = sprite(-12, -12, 12, 12, fill(ink, disc(0, 0, 8).outline(4.5)), fill(white, disc(0, 0, 8).outline(2), disc(0, 0, 1.5)))
)

func inked(left, top, right, bottom float32, color uint32, s shape, details ...coat) Sprite {
	return sprite(left, top, right, bottom, append([]coat{fill(ink, s.grown(1.4)), fill(color, s)}, details...)...)
}

func mushroomCap(color uint32) Sprite {
	dome := union(oval(0, 0, 14, 14).within(box(-20, -20, 20, -1, 0)), oval(0, -1, 14.5, 4))
	return inked(-17, -17, 17, 6, color, dome, fill(0x00000022, dome.within(oval(0, 3, 20, 4.5))),
		fill(cream, disc(-6, -7, 3), disc(4, -9.5, 2.2), disc(8.5, -4, 2)))
}

// The HUD's boxes, which are stretched from their middles, and the minimap's mark.
var (
	Panel  = sprite(0, 0, 24, 24, fill(0x2b3049ff, box(0, 0, 24, 24, 10)))
	Button = sprite(0, 0, 24, 32, fill(0xb07a22ff, box(0, 4, 24, 32, 10)), fill(0xf2bb45ff, box(0, 0, 24, 28, 10)))
	Bar    = sprite(0, 0, 14, 12, fill(white, box(0, 0, 14, 12, 6)))
	Dot    = sprite(-2, -2, 2, 2, fill(white, disc(0, 0, 1.8)))
)
