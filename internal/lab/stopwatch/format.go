package stopwatch

import "fmt"

// Format writes nanoseconds with three significant digits and a fitting unit.
func Format(ns float64) string {
	units := []string{"ns", "µs", "ms", "s"}
	for ns >= 999.5 && len(units) > 1 {
		ns, units = ns/1000, units[1:]
	}
	decimals := 0
	switch {
	case ns < 9.995:
		decimals = 2
	case ns < 99.95:
		decimals = 1
	}
	return fmt.Sprintf("%.*f %s", decimals, ns, units[0])
}
