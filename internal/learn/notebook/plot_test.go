package notebook

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachReasonForLeavingOutPointsIsOneSentence(t *testing.T) {
	lines := []string{`plot "0" 1 NaN`, `plot "0" 2 NaN`, `plot "0" +Inf 1`, `plot "0" 0 1`, `plot "0" 1 1e+99`}
	for curve := range 7 {
		lines = append(lines, fmt.Sprintf(`plot "%d" 1 2`, curve))
	}
	var plot cellPlot
	for _, line := range append(lines, `axes "size (log scale)" "time"`) {
		require.True(t, plot.read(line+"\n"), line)
	}
	result := plot.report()
	assert.Len(t, result.Chart.Curves, 6)
	assert.Equal(t, []string{
		`The point (1, NaN) of "0" and 1 more are not drawn: y is NaN, which is not a number.`,
		`The point (+Inf, 1) of "0" is not drawn: x is infinite.`,
		`The point (0, 1) of "0" is not drawn: x is 0 or less, which has no place on a log scale.`,
		`The point (1, 1e+99) of "0" is not drawn: the size of y is not between 1e-30 and 1e+30.`,
		`The point (1, 2) of "6" is not drawn: a plot holds at most 6 curves.`,
	}, result.Notes)
}
