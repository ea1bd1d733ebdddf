// Package grow changes the length of slices.
package grow

import "slices"

// Exactly returns s with length and capacity n, filled up with zeros. It copies whenever
// the length changes, so shrinking gives memory back.
func Exactly[T any](s []T, n int) []T {
	if len(s) == n && s != nil {
		return s
	}
	resized := make([]T, n)
	copy(resized, s)
	return resized
}

// Filled is [Exactly] with another value than zero.
func Filled[T any](s []T, n int, fill T) []T {
	resized := Exactly(s, n)
	for i := len(s); i < n; i++ {
		resized[i] = fill
	}
	return resized
}

// AtLeast returns s with zeros appended until its length is n or more, in amortised
// constant time for each.
func AtLeast[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	longer := slices.Grow(s, n-len(s))
	longer = longer[:cap(longer)]
	clear(longer[len(s):])
	return longer
}

// Scratch returns a slice of length n with any contents, in the memory of s if that is
// enough. New memory has so much to spare that a length which wavers will not outgrow it.
func Scratch[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/2+16)
	}
	return s[:n]
}

// Copy makes *dst a copy of src, in its own memory if that is enough. New memory is as large
// as that of src, so it lasts as long.
func Copy[S ~[]T, T any](dst *S, src S) {
	if len(src) > cap(*dst) {
		*dst = make(S, 0, cap(src))
	} else if len(src) < len(*dst) {
		clear((*dst)[len(src):])
	}
	*dst = append((*dst)[:0], src...)
}

// Overwrite copies src to the start of dst, and zeroes what follows up to used.
func Overwrite[T any](dst, src []T, used int) {
	clear(dst[copy(dst, src):max(used, len(src))])
}
