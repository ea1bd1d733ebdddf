package main

import (
	"math"

	"github.com/downhill/downhill/affine"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
	"github.com/downhill/downhill/internal/engine/posing"
)

// Each of these is the method of posing.Kernel with its name.
var posingRoutines = []Routine{
	{Name: "sampleVector", Describe: samplePose},
	{Name: "mixVector", Describe: mixPoses},
	{Name: "addScaledVector", Describe: addScaled},
	{Name: "sampleRowsVector", Describe: sampleRows},
	{Name: "localsVector", Describe: boneLocals},
	{Name: "composeVector", Describe: composeBones},
	{Name: "compensateVector", Describe: compensate},
	{Name: "placeUnscaledVector", Describe: placeUnscaled},
	{Name: "placeUnturnedVector", Describe: placeUnturned},
	{Name: "faceVector", Describe: face},
	{Name: "lookVector", Describe: look},
	{Name: "reachVector", Describe: reach},
	{Name: "boxVector", Describe: boxOfPoints},
}

func samplePose() {
	pose, count := Slice[float32]("pose")
	start, _ := Slice[float32]("segment")
	progress, change := Splat(Integer("progress")), start.Add(count).Held()
	For(Int{}, count, Lanes, func(i Int) { pose.Add(i).Store(start.Add(i).Load().Add(change.Add(i).Load().Mul(progress))) })
}

func mixPoses() {
	pose, count := Slice[float32]("pose")
	toward, _ := Slice[float32]("toward")
	how := Pointer[posing.Blend]("how")
	tracked, mask, weight := how.Field("Tracked").Deref(), how.Field("Mask").Deref(), how.Field("Weight").Splat()
	For(Int{}, count, Lanes, func(i Int) {
		pose.Add(i).Store(lerp(pose.Add(i).Load(), toward.Add(i).Load(), tracked.Add(i).Load().Mul(mask.Add(i).Load()).Mul(weight)))
	})
}

func addScaled() {
	sum, count := Slice[float32]("sum")
	values, _ := Slice[float32]("values")
	weight := Splat(Integer("weight"))
	For(Int{}, count, Lanes, func(i Int) { sum.Add(i).Store(sum.Add(i).Load().Add(values.Add(i).Load().Mul(weight))) })
}

func sampleRows() {
	const half = Lanes / 2
	rows, count := Slice[posing.Row]("rows")
	from := Pointer[posing.Segments]("from")
	width, progress := from.Field("Width").Int(), from.Field("progress").Load()
	segment := func(lane int) Ptr {
		return from.Field("tables").At(lane).Deref().Add(from.Field("starts").At(lane).Int()).Held()
	}
	For(Int{}, count, half, func(first Int) {
		// Each vector has four channels of two figures.
		var poses [half]Vec
		for lane := range poses {
			low, high := segment(lane), segment(lane+half)
			change := LoadHalves(low.Add(first.Add(width)), high.Add(first.Add(width)))
			poses[lane] = LoadHalves(low.Add(first), high.Add(first)).Add(change.Mul(progress.Swizzle(lane, lane, lane, lane)))
		}
		to := rows.Add(first).Held()
		for i, row := range Transpose(poses) {
			to.Add(Const(i)).Store(row)
		}
	})
}

// point is an affine.Vec in each lane.
type point struct{ x, y Vec }

// rowPair is two neighbouring rows, such as an axis of posing.Matrices.
type rowPair struct{ x, y Ptr }

func pairOf(p Ptr, x, y string) rowPair { return rowPair{p.Field(x), p.Field(y)} }
func xAxisOf(m Ptr) rowPair             { return pairOf(m, "A", "B") }
func yAxisOf(m Ptr) rowPair             { return pairOf(m, "C", "D") }
func originOf(m Ptr) rowPair            { return pairOf(m, "TX", "TY") }
func headingOf(frame Ptr) rowPair       { return pairOf(frame.Field("Heading"), "X", "Y") }

func (r rowPair) load() point { return point{r.x.Load(), r.y.Load()} }

func (r rowPair) store(p point) {
	r.x.Store(p.x)
	r.y.Store(p.y)
}

func (r rowPair) storeWhere(mask Vec, p point) { r.store(selectPoint(mask, p, r.load())) }

func selectPoint(mask Vec, yes, no point) point {
	return point{Select(mask, yes.x, no.x), Select(mask, yes.y, no.y)}
}

func (p point) add(q point) point { return point{p.x.Add(q.x), p.y.Add(q.y)} }
func (p point) sub(q point) point { return point{p.x.Sub(q.x), p.y.Sub(q.y)} }
func (p point) mul(k Vec) point   { return point{p.x.Mul(k), p.y.Mul(k)} }
func (p point) squared() Vec      { return dot(p.x, p.x, p.y, p.y) }

func (p point) turned(by point) point {
	return point{cross(p.x, by.x, p.y, by.y), dot(p.x, by.y, p.y, by.x)}
}

func (p point) turnedBack(by point) point {
	return point{dot(p.x, by.x, p.y, by.y), cross(p.y, by.x, p.x, by.y)}
}

// through returns p times the linear part that has two axes.
func (p point) through(x, y point) point {
	return point{dot(x.x, p.x, y.x, p.y), dot(x.y, p.x, y.y, p.y)}
}

func (p point) unit() point {
	squared := p.squared()
	return selectPoint(Float(0).Less(squared), p.mul(Float(1).Div(squared.Sqrt())), point{Float(1), Float(0)})
}

func signOf(x Vec) Vec { return Select(x.Less(Float(0)), Float(-1), Float(1)) }

func determinantOf(m Ptr) Vec {
	x, y := xAxisOf(m).load(), yAxisOf(m).load()
	return cross(x.x, y.y, x.y, y.x)
}

func boneLocals() {
	jobs, count := Slice[posing.Local]("jobs")
	Each(jobs, count, func(job Ptr) {
		row := func(name string) Vec { return job.Field(name).Deref().Load() }
		m := job.Field("Matrix").Deref()
		setY := func(sin, cos Vec) {
			yAxisOf(m).store(point{Float(0).Sub(sin.Mul(row("ScaleY"))), cos.Mul(row("ScaleY"))})
		}
		sin, cos := sincos(row("Rotation"))
		xAxisOf(m).store(point{cos, sin}.mul(row("ScaleX")))
		originOf(m).store(point{row("X"), row("Y")})
		setY(sin, cos)
		If(job.Field("Heading").Int().NotZero(), func() {
			pairOf(job.Field("Heading").Deref(), "X", "Y").store(point{cos, sin}.mul(signOf(row("ScaleX"))))
		})
		If(job.Field("Skew").Int().NotZero(), func() { setY(sincos(row("Rotation").Add(row("Skew")))) })
	})
}

func eachProduct(body func(world, parent, local Ptr)) {
	jobs, count := Slice[posing.Product]("jobs")
	Each(jobs, count, func(job Ptr) {
		body(job.Field("World").Deref(), job.Field("Parent").Deref(), job.Field("Local").Deref())
	})
}

func composeBones() {
	eachProduct(func(world, parent, local Ptr) {
		x, y := xAxisOf(parent).load(), yAxisOf(parent).load()
		xAxisOf(world).store(xAxisOf(local).load().through(x, y))
		yAxisOf(world).store(yAxisOf(local).load().through(x, y))
		originOf(world).store(originOf(local).load().through(x, y).add(originOf(parent).load()))
	})
}

func compensate() {
	eachProduct(func(world, parent, local Ptr) {
		det := determinantOf(parent)
		inverse, invertible := Float(1).Div(det), Float(0).Less(det.Abs())
		x, y := xAxisOf(parent).load().mul(inverse), yAxisOf(parent).load().mul(inverse)
		for _, axisOf := range []func(Ptr) rowPair{xAxisOf, yAxisOf} {
			w := axisOf(world).load()
			axisOf(local).storeWhere(invertible, point{cross(y.y, w.x, y.x, w.y), cross(x.x, w.y, x.y, w.x)})
		}
	})
}

func placeOrigin(bone, parent, local Ptr) {
	originOf(bone).store(originOf(local).load().through(xAxisOf(parent).load(), yAxisOf(parent).load()).add(originOf(parent).load()))
}

func placeUnscaled() {
	job := Pointer[posing.Unscaled]("job")
	bone, turner, local := job.Field("Bone").Deref(), job.Field("Turner").Deref(), job.Field("Local").Deref()
	placeOrigin(bone, job.Field("Parent").Deref(), local)
	turn, own := headingOf(turner).load(), pairOf(job.Field("Heading").Deref(), "X", "Y").load()
	mirrored := determinantOf(turner).Less(Float(0))
	turn = selectPoint(mirrored, turn.turnedBack(own).turnedBack(own), turn)
	headingOf(bone).store(own.turned(turn))
	xAxisOf(bone).store(xAxisOf(local).load().turned(turn))
	yAxisOf(bone).store(yAxisOf(local).load().turned(turn).mul(Select(mirrored, job.Field("Mirror").Splat(), Float(1))))
}

func placeUnturned() {
	job := Pointer[posing.Unturned]("job")
	bone, parent, local := job.Field("Bone").Deref(), job.Field("Parent").Deref(), job.Field("Local").Deref()
	turn := headingOf(parent).load()
	isProduct := Splat(job.Field("Product").Int()).GreaterInt(Word(0))
	reversed := job.Field("ParentScaleX").Deref().Load().Less(Float(0)).AndNot(isProduct.AndNot(turn.x.Less(Float(0))))
	turn = selectPoint(reversed, turn.mul(Float(-1)), turn)
	for _, axisOf := range []func(Ptr) rowPair{xAxisOf, yAxisOf} {
		axisOf(bone).store(axisOf(local).load().turnedBack(turn).through(xAxisOf(parent).load(), yAxisOf(parent).load()))
	}
	placeOrigin(bone, parent, local)
}

func face() {
	frame := Pointer[posing.Frame]("frame")
	x, y := xAxisOf(frame).load(), yAxisOf(frame).load()
	headingOf(frame).store(selectPoint(Float(0).Less(x.squared()), x, point{y.y, Float(0).Sub(y.x)}).unit())
}

// constraint returns the job's frames, and the mask of its lanes that have no slack.
func constraint() (job, upper Ptr, target point, tight Vec) {
	job = Pointer[posing.Constraint]("job")
	return job, job.Field("Upper").Deref(), originOf(job.Field("Target").Deref()).load(), job.Field("Slack").Deref().Load().LessOrEqual(Float(0))
}

func turnFrame(mask Vec, frame Ptr, by point) {
	for _, rows := range []rowPair{xAxisOf(frame), yAxisOf(frame), headingOf(frame)} {
		rows.storeWhere(mask, rows.load().turned(by))
	}
}

func lookFrom(origin point, frame Ptr, target point) point {
	return target.sub(origin).unit().turnedBack(headingOf(frame).load())
}

func look() {
	_, upper, target, tight := constraint()
	turnFrame(tight, upper, lookFrom(originOf(upper).load(), upper, target))
}

func reach() {
	job, upper, target, tight := constraint()
	lower, root := job.Field("Lower").Deref(), originOf(upper).load()
	side := signOf(job.Field("Bend").Deref().Load()).Mul(signOf(determinantOf(job.Field("Above").Deref())))
	arm, way := originOf(lower).load().sub(root), target.sub(root)
	along := arm.squared().Sub(xAxisOf(lower).load().mul(job.Field("Length").Splat()).squared()).Add(way.squared())
	across := cross(Float(4).Mul(arm.squared()), way.squared(), along, along).Max(Float(0)).Sqrt()
	turn := way.unit().turned(point{along, Float(0).Sub(across.Mul(side))}.unit()).turnedBack(arm.unit())
	joint := root.add(arm.turned(turn))
	turnFrame(tight, upper, turn)
	turnFrame(tight, lower, lookFrom(joint, lower, target))
	originOf(lower).storeWhere(tight, joint)
}

// boxOfPoints needs four points or more. It returns 0 unless one has a NaN.
func boxOfPoints() {
	const each = Lanes / 2
	box := Pointer[affine.Rect]("box")
	points, count := Slice[affine.Vec]("points")
	inf := Float(float32(math.Inf(1)))
	least, most, unordered := NewVar(inf), NewVar(inf.Neg()), NewVar(Word(0))
	last := count.Sub(Const(each))
	For(Int{}, count, each, func(i Int) {
		v := points.Add(i.Min(last)).Load()
		least.Set(least.Get().Min(v))
		most.Set(most.Get().Max(v))
		unordered.Set(unordered.Get().Or(v.Unequal(v)))
	})
	reduce := func(v Vec, pick func(a, b Vec) Vec) Vec {
		v = pick(v, Halves(v, 1, v, 0))
		return pick(v, v.Swizzle(2, 3, 0, 1))
	}
	box.Field("Min").StoreLanes(reduce(least.Get(), Vec.Min), 0, 2)
	box.Field("Max").StoreLanes(reduce(most.Get(), Vec.Max), 0, 2)
	Return(unordered.Get().Bits())
}
