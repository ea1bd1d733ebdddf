package dragonbones_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/pose"
	"github.com/downhill/downhill/internal/lab/testenv"
)

func TestRealRigsTakeTheReferenceRuntimesPoses(t *testing.T) {
	answers, err := filepath.Glob(filepath.Join(testenv.Cases(t, "rigs"), "*", "answer.json"))
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(answers), 14)
	for _, path := range answers {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			var answer struct {
				File, Atlas string
				Poses       []pose.Pose
			}
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(text, &answer))
			require.NotEmpty(t, answer.Poses)

			file, err := dragonbones.LoadFile(filepath.Join(dir, answer.File))
			require.NoError(t, err)
			require.Len(t, file.Atlases(), 1)
			assert.Equal(t, filepath.Join(dir, answer.Atlas), file.Atlases()[0].Path)
			for _, want := range answer.Poses {
				got := poseOf(t, file, want.Armature, want.Animation, want.Time)
				assert.NoError(t, got.Compare(want), "%s, %g s into %s", want.Armature, want.Time, want.Animation)
			}
		})
	}
}
