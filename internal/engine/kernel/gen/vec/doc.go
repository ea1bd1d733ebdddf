// Package vec turns one description of a loop into assembly for AVX2, NEON and WebAssembly.
//
// A description is a Go function that calls this package. It runs once for each instruction set,
// and each call emits instructions. Go's own loops and conditions unroll; [For], [If] and their
// like are those of the routine.
//
// A [Vec] is eight lanes of 32 bits, which NEON and WebAssembly hold in two registers. An [Int]
// is 64 bits, and a [Ptr] is an address that knows the Go type that lies there. All three are
// immutable: what changes is a [Var]. Nothing is fused or reordered, so each operation gives the
// bits of the Go operator. Unused results are dropped, registers are allocated, and what does not
// fit them goes to the stack. Nothing is checked at run time.
//
// Only the instruction sets' own files know shuffles and encodings.
package vec
