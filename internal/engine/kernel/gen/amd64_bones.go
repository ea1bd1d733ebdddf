package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/posing"
)

// The pairs of rows in a posing.Frame, of which posing.Matrices has the first three.
const (
	xAxis = 2 * rowSize * iota
	yAxis
	origin
	heading
)

// planar is one affine.Vec for each figure.
type planar struct{ x, y vector }

func loadPlanar(at Mem) planar { return planar{avx2.load(at), avx2.load(at.Offset(rowSize))} }

func (v planar) store(at Mem) {
	VMOVUPS(v.x, at)
	VMOVUPS(v.y, at.Offset(rowSize))
}

func (v planar) storeWhere(mask reg.Register, at Mem) {
	avx2.storeWhere(mask, v.x, at)
	avx2.storeWhere(mask, v.y, at.Offset(rowSize))
}

func (v planar) add(w planar) planar { return planar{avx2.add(v.x, w.x), avx2.add(v.y, w.y)} }
func (v planar) sub(w planar) planar { return planar{avx2.sub(v.x, w.x), avx2.sub(v.y, w.y)} }
func (v planar) mul(k Op) planar     { return planar{avx2.mul(v.x, k), avx2.mul(v.y, k)} }
func (v planar) squared() vector     { return avx2.dot(v.x, v.x, v.y, v.y) }

func (v planar) where(mask reg.Register, otherwise planar) planar {
	return planar{avx2.choose(mask, v.x, otherwise.x), avx2.choose(mask, v.y, otherwise.y)}
}

func (v planar) turned(by planar) planar {
	return planar{cross(v.x, by.x, v.y, by.y), avx2.dot(v.x, by.y, v.y, by.x)}
}

func (v planar) turnedBack(by planar) planar {
	return planar{avx2.dot(v.x, by.x, v.y, by.y), cross(v.y, by.x, v.x, by.y)}
}

// through returns where the axes x and y put v.
func (v planar) through(x, y planar) planar { return x.mul(v.x).add(y.mul(v.y)) }

func (v planar) unit() planar {
	squared := v.squared()
	return v.mul(inverse(squareRoot(squared))).where(positive(squared), planar{avx2.load(splat(1)), zero()})
}

func cross(a vector, b Op, c vector, d Op) vector { return avx2.sub(avx2.mul(a, b), avx2.mul(c, d)) }

func zero() vector                   { return avx2.load(splat(0)) }
func positive(v Op) reg.Register     { return avx2.compare(zero(), less, v) }
func negative(v vector) reg.Register { return avx2.compare(v, less, splat(0)) }
func signOf(v vector) vector         { return avx2.choose(negative(v), splat(-1), avx2.load(splat(1))) }
func inverse(v vector) vector        { return avx2.apply(VDIVPS, avx2.load(splat(1)), v) }

func squareRoot(v vector) vector {
	root := YMM()
	VSQRTPS(v, root)
	return root
}

func determinant(m Mem) vector {
	x := loadPlanar(m)
	return cross(x.x, m.Offset(yAxis+rowSize), x.y, m.Offset(yAxis))
}

// eachJob emits a function that is a loop over a slice of T.
func eachJob[T any](name string, body func(field func(string) Mem)) {
	TEXT(name, NOSPLIT, "func(jobs []byte)")
	job, left := baseOf("jobs"), Load(Param("jobs").Len(), GP64())
	JMP(LabelRef("more"))
	Label("job")
	body(fieldsOf[T](job))
	ADDQ(U8(unsafe.Sizeof(*new(T))), job)
	Label("more")
	SUBQ(U8(1), left)
	JGE(LabelRef("job"))
}

// oneJob begins a function that takes a pointer to a T.
func oneJob[T any](name string) (field func(string) Mem) {
	TEXT(name, NOSPLIT, "func(job *byte)")
	return fieldsOf[T](Load(Param("job"), GP64()))
}

func unlessNil(field Mem, label string, body func(Mem)) {
	at := pointerAt(field)
	TESTQ(at.Base, at.Base)
	JEQ(LabelRef(label))
	body(at)
	Label(label)
}

func localsAVX2() {
	eachJob[posing.Local]("localsAVX2", func(field func(string) Mem) {
		x, math := avx2, x86Arithmetic{avx2}
		row := func(name string) vector { return x.load(pointerAt(field(name))) }
		direction := func(angle vector) planar {
			sin, cos := sincos(math, Op(angle))
			return planar{math.inRegister(cos), math.inRegister(sin)}
		}
		m, rotation := pointerAt(field("Matrix")), row("Rotation")
		planar{row("X"), row("Y")}.store(m.Offset(origin))
		turn, scaleX := direction(rotation), row("ScaleX")
		turn.mul(scaleX).store(m.Offset(xAxis))
		unlessNil(field("Heading"), "no_heading", func(at Mem) { turn.mul(signOf(scaleX)).store(at) })
		unlessNil(field("Skew"), "no_skew", func(skew Mem) {
			skewed := direction(x.add(rotation, skew))
			VMOVAPS(skewed.x, turn.x)
			VMOVAPS(skewed.y, turn.y)
		})
		scaled := turn.mul(row("ScaleY"))
		planar{x.sub(zero(), scaled.y), scaled.x}.store(m.Offset(yAxis))
	})
}

func composeBonesAVX2() {
	eachJob[posing.Product]("composeAVX2", func(field func(string) Mem) {
		world, parent, local := pointerAt(field("World")), pointerAt(field("Parent")), pointerAt(field("Local"))
		x, y := loadPlanar(parent.Offset(xAxis)), loadPlanar(parent.Offset(yAxis))
		for _, axis := range []int{xAxis, yAxis} {
			loadPlanar(local.Offset(axis)).through(x, y).store(world.Offset(axis))
		}
		loadPlanar(local.Offset(origin)).through(x, y).add(loadPlanar(parent.Offset(origin))).store(world.Offset(origin))
	})
}

func compensateAVX2() {
	const orderedAndUnequal = 0x0c
	eachJob[posing.Product]("compensateAVX2", func(field func(string) Mem) {
		world, parent, local := pointerAt(field("World")), pointerAt(field("Parent")), pointerAt(field("Local"))
		det := determinant(parent)
		regular, factor := avx2.compare(det, orderedAndUnequal, splat(0)), inverse(det)
		x, y := loadPlanar(parent.Offset(xAxis)).mul(factor), loadPlanar(parent.Offset(yAxis)).mul(factor)
		for _, axis := range []int{xAxis, yAxis} {
			w := loadPlanar(world.Offset(axis))
			planar{cross(y.y, w.x, y.x, w.y), cross(x.x, w.y, x.y, w.x)}.storeWhere(regular, local.Offset(axis))
		}
	})
}

func placeUnscaledAVX2() {
	field := oneJob[posing.Unscaled]("placeUnscaledAVX2")
	bone, parent, turner, local := pointerAt(field("Bone")), pointerAt(field("Parent")), pointerAt(field("Turner")), pointerAt(field("Local"))
	offset := loadPlanar(local.Offset(origin)).through(loadPlanar(parent.Offset(xAxis)), loadPlanar(parent.Offset(yAxis)))
	offset.add(loadPlanar(parent.Offset(origin))).store(bone.Offset(origin))

	turn, own, mirrored := loadPlanar(turner.Offset(heading)), loadPlanar(pointerAt(field("Heading"))), negative(determinant(turner))
	turn = turn.turnedBack(own).turnedBack(own).where(mirrored, turn)
	own.turned(turn).store(bone.Offset(heading))
	loadPlanar(local.Offset(xAxis)).turned(turn).store(bone.Offset(xAxis))
	mirror := avx2.choose(mirrored, broadcast(field("Mirror")), avx2.load(splat(1)))
	loadPlanar(local.Offset(yAxis)).turned(turn).mul(mirror).store(bone.Offset(yAxis))
}

func faceAVX2() {
	frame := oneJob[posing.Frame]("faceAVX2")("Matrices")
	x, y := loadPlanar(frame.Offset(xAxis)), loadPlanar(frame.Offset(yAxis))
	x.where(positive(x.squared()), planar{y.y, avx2.sub(zero(), y.x)}).unit().store(frame.Offset(heading))
}

func turnWhere(mask reg.Register, frame Mem, by planar) {
	for _, axis := range []int{xAxis, yAxis, heading} {
		loadPlanar(frame.Offset(axis)).turned(by).storeWhere(mask, frame.Offset(axis))
	}
}

func lookWhere(mask reg.Register, frame, target Mem) {
	way := loadPlanar(target.Offset(origin)).sub(loadPlanar(frame.Offset(origin)))
	turnWhere(mask, frame, way.unit().turnedBack(loadPlanar(frame.Offset(heading))))
}

func withoutSlack(field func(string) Mem) reg.Register {
	return avx2.compare(avx2.load(pointerAt(field("Slack"))), lessOrEqual, splat(0))
}

func lookAVX2() {
	field := oneJob[posing.Constraint]("lookAVX2")
	lookWhere(withoutSlack(field), pointerAt(field("Upper")), pointerAt(field("Target")))
}

func reachAVX2() {
	x, field := avx2, oneJob[posing.Constraint]("reachAVX2")
	upper, lower, target := pointerAt(field("Upper")), pointerAt(field("Lower")), pointerAt(field("Target"))
	fromRoot := func(frame Mem) planar { return loadPlanar(frame.Offset(origin)).sub(loadPlanar(upper.Offset(origin))) }
	arm, way := fromRoot(lower), fromRoot(target)
	armSquared, waySquared := arm.squared(), way.squared()
	along := x.add(x.sub(armSquared, loadPlanar(lower.Offset(xAxis)).mul(broadcast(field("Length"))).squared()), waySquared)
	across := cross(x.mul(armSquared, splat(4)), waySquared, along, along)
	across = x.choose(positive(across), squareRoot(across), zero())
	side := x.mul(signOf(x.load(pointerAt(field("Bend")))), signOf(determinant(pointerAt(field("Above")))))
	bend := planar{along, x.sub(zero(), x.mul(across, side))}.unit()
	turn, mask := way.unit().turned(bend).turnedBack(arm.unit()), withoutSlack(field)

	loadPlanar(upper.Offset(origin)).add(arm.turned(turn)).storeWhere(mask, lower.Offset(origin))
	turnWhere(mask, upper, turn)
	lookWhere(mask, lower, target)
}
