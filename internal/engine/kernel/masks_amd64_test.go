//go:build !purego

package kernel

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAVX512IsLeftOutBeforeMacOS12Point2(t *testing.T) {
	for release, want := range map[string]bool{
		"19.6.0": false, "20.6.0": false, "21.1.0": false, "21.2.0": false, "": false, "21": false, "next": false,
		"21.3.0": true, "21.10.0": true, "22.0.0": true, "100.1": true,
	} {
		assert.Equal(t, want, keepsMasks(release, true), release)
	}
	assert.True(t, keepsMasks("", false))
}
