package main

import (
	"flag"
	"fmt"
	"math"
	"os"
	"reflect"
	"regexp"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

func generateAMD64(path string) error {
	ConstraintExpr("!purego")
	for _, x := range []isa{avx512, avx2} {
		x.compose("compose", false)
		x.bound()
	}
	avx2.compose("shift", true)
	composeTwinsAVX512()
	setInBulkAVX2("setSinglesAVX2", 1)
	setInBulkAVX2("setPairsAVX2", 2)
	outlineAVX2()
	copyLanesAVX2()
	checksumAVX2()
	quadsOfRunsAVX2()
	quadsOfSlotsAVX2()
	blendAVX2()
	encloseAVX2()
	overlapAVX2()
	listDrawnAVX2()
	return writeAMD64(path)
}

// writeAMD64 writes the functions that were emitted.
func writeAMD64(path string) error {
	if err := flag.Set("out", path); err != nil {
		return err
	}
	Generate()
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// avo hands out the upper sixteen registers to any function that runs short.
	for _, function := range strings.Split(string(text), "\nTEXT ") {
		if name, _, _ := strings.Cut(function, "("); strings.HasSuffix(name, "AVX2") && upperRegister.MatchString(function) {
			return fmt.Errorf("%s needs more registers than AVX2 has", name)
		}
	}
	return nil
}

var upperRegister = regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|[ZK]\d+)\b`)

// isa is a vector instruction set. A tile takes one or two of its vectors, called parts.
type isa struct {
	name  string
	lanes int
}

var (
	avx512 = isa{"AVX512", 16}
	avx2   = isa{"AVX2", 8}
)

type vector = reg.VecVirtual

func (x isa) parts() int { return kernel.Lanes / x.lanes }

func (x isa) vector() vector {
	if x == avx512 {
		return ZMM()
	}
	return YMM()
}

// column addresses one part of a tile's column.
func (x isa) column(tile reg.Register, column, part int) Mem {
	return Mem{Base: tile, Disp: column*columnSize + part*x.lanes*4}
}

func (x isa) load(from Op) vector {
	v := x.vector()
	VMOVUPS(from, v)
	return v
}

func (x isa) apply(instruction func(...Op), a vector, b Op) vector {
	v := x.vector()
	instruction(b, a, v)
	return v
}

func (x isa) add(a vector, b Op) vector { return x.apply(VADDPS, a, b) }
func (x isa) sub(a vector, b Op) vector { return x.apply(VSUBPS, a, b) }
func (x isa) mul(a vector, b Op) vector { return x.apply(VMULPS, a, b) }

// dot returns a·b + c·d, with no fusing.
func (x isa) dot(a vector, b Op, c vector, d Op) vector { return x.add(x.mul(a, b), x.mul(c, d)) }

func (x isa) shiftLeft(a vector, n int) vector {
	v := x.vector()
	VPSLLD(U8(n), a, v)
	return v
}

// signMask returns the mask of the lanes whose top bit is set.
func (x isa) signMask(a vector) reg.Register {
	if x == avx2 {
		return a
	}
	k := K()
	VPMOVD2M(a, k)
	return k
}

// The predicates of VCMPPS, both false for NaN.
const (
	less        = 0x11
	lessOrEqual = 0x12
)

func (x isa) compare(a vector, predicate uint8, b Op) reg.Register {
	var mask reg.Register = K()
	if x == avx2 {
		mask = YMM()
	}
	VCMPPS(U8(predicate), b, a, mask)
	return mask
}

func (x isa) both(a, b reg.Register) reg.Register {
	if x == avx2 {
		mask := YMM()
		VANDPS(a, b, mask)
		return mask
	}
	mask := K()
	KANDW(a, b, mask)
	return mask
}

func (x isa) choose(mask reg.Register, yes Op, no vector) vector {
	v := x.vector()
	if x == avx2 {
		VBLENDVPS(mask, yes, no, v)
	} else {
		// Not VBLENDMPS: avo takes its result for an input, and runs out of registers.
		VMOVAPS(no, v)
		VMOVUPS(yes, mask, v)
	}
	return v
}

// flagBit returns a vector whose top bits are one flag of a part's lanes.
func (x isa) flagBit(flags reg.Register, part int, flag kernel.Flags) vector {
	v := x.vector()
	VPMOVZXBD(Mem{Base: flags, Disp: part * x.lanes}, v)
	return x.shiftLeft(v, toSignBit(flag))
}

var constants = map[[kernel.Lanes]uint32]Mem{}

// words returns the address of a constant vector.
func words(values [kernel.Lanes]uint32) Mem {
	if at, ok := constants[values]; ok {
		return at
	}
	at := GLOBL(fmt.Sprintf("constant%d", len(constants)), RODATA|NOPTR)
	for i := 0; i < len(values); i += 2 {
		DATA(4*i, U64(uint64(values[i+1])<<32|uint64(values[i])))
	}
	constants[values] = at
	return at
}

func byLane(value func(lane int) uint32) Mem {
	var values [kernel.Lanes]uint32
	for lane := range values {
		values[lane] = value(lane)
	}
	return words(values)
}

func splatBits(bits uint32) Mem { return byLane(func(int) uint32 { return bits }) }
func splat(value float32) Mem   { return splatBits(math.Float32bits(value)) }

// element returns the address of element index of the slice at offset field of columns.
func element(columns reg.Register, field int, index reg.Register, size int) reg.GPVirtual {
	p := GP64()
	IMUL3Q(U32(size), index, p)
	ADDQ(Mem{Base: columns, Disp: field}, p)
	return p
}

// eachTile emits a loop over the tiles of the parameter "spans".
func eachTile(body func(tile reg.Register)) {
	span, tile := Load(Param("spans").Base(), GP64()), GP64()
	left := AllocLocal(8)
	MOVQ(Load(Param("spans").Len(), GP64()), left)
	JMP(LabelRef("more_spans"))

	Label("span")
	MOVQ(Mem{Base: span}, tile)
	Label("tile")
	body(tile)
	INCQ(tile)
	CMPQ(tile, Mem{Base: span, Disp: 8})
	JLT(LabelRef("tile"))
	ADDQ(U8(spanSize), span)

	Label("more_spans")
	SUBQ(U8(1), left)
	JGE(LabelRef("span"))
	VZEROUPPER()
}

// alignedLocal points a register at new room on the stack, which begins a cache line.
func alignedLocal(size int, to reg.Register) {
	LEAQ(AllocLocal(size+columnSize).Offset(columnSize-1), to)
	ANDQ(I8(-columnSize), to)
}

// bytesOf returns the address of a constant vector of 32 bytes.
func bytesOf(value func(i int) int) Mem {
	return byLane(func(lane int) (word uint32) {
		for i := range 4 {
			word |= uint32(uint8(value((4*lane+i)%32))) << (8 * i)
		}
		return word
	})
}

// fieldsOf returns what addresses the fields of the struct at a register, by their names.
func fieldsOf[T any](base reg.Register) func(name string) Mem {
	return func(name string) Mem {
		field, ok := reflect.TypeFor[T]().FieldByName(name)
		if !ok {
			panic("there is no field " + name)
		}
		return Mem{Base: base, Disp: int(field.Offset)}
	}
}
