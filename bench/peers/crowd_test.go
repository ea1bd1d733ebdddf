package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/sample"
	"github.com/downhill/downhill/internal/lab/testenv"
)

var randomFiles = flag.Int("files", 45, "random skeletons to compare")

var samplePath = filepath.Join("..", "..", "internal", "lab", "sample", filepath.FromSlash(sample.FigureName))

func TestCrowdsOfRealRigsGiveThePeersAnswers(t *testing.T) {
	p := started(t, "rigs.js")
	for _, path := range usualRigs {
		c, err := walkers(testenv.Cases(t, strings.Split(strings.TrimPrefix(path, "../shared/cases/"), "/")...), 40)
		require.NoError(t, err)
		assert.NoError(t, c.check(p, 70), path)
	}
}

func TestCheckNoticesADifferentCrowd(t *testing.T) {
	p := started(t, "rigs.js")
	c, err := walkers(samplePath, 5)
	require.NoError(t, err)
	require.NoError(t, c.check(p, 0))
	c.Figures[3].Start += 0.02
	assert.ErrorContains(t, c.check(p, 0), "figure 3, from")
}

func TestBadCrowdsAreRefused(t *testing.T) {
	assert.ErrorContains(t, runCrowds(io.Discard, ".", 0, nil), "-figures is 0")
	_, err := walkers("absent.json", 1)
	assert.ErrorIs(t, err, os.ErrNotExist)
}

// checkEverything compares each animation of each armature in each skin, at times all over it and past its end.
func checkEverything(t *testing.T, p *pixi, path string) {
	t.Helper()
	file, c, err := readCast(path)
	require.NoError(t, err)
	for _, armature := range file.Armatures() {
		for _, skin := range armature.Skins {
			for _, a := range armature.Animations {
				c.Armature, c.Skin, c.Animation, c.Figures = armature.Name, skin, a.Name, nil
				for i := range 12 {
					share := (float32(i) + 0.31) / 8.13
					if a.Plays > 1 && i == 11 {
						share += float32(a.Plays)
					}
					c.Figures = append(c.Figures, member{Start: share * a.Duration})
				}
				crowd, err := newCrowd(file, c)
				require.NoError(t, err)
				assert.NoError(t, crowd.check(p, 0), "%s: armature %s, skin %s", path, armature.Name, skin)
			}
		}
	}
}

func TestEveryAnimationOfTheRealRigsGivesThePeersAnswers(t *testing.T) {
	p := started(t, "rigs.js")
	checkEverything(t, p, samplePath)
	answers, err := filepath.Glob(filepath.Join(testenv.Cases(t, "rigs"), "*", "answer.json"))
	require.NoError(t, err)
	require.NotEmpty(t, answers)
	for _, answer := range answers {
		var names struct{ File string }
		text, err := os.ReadFile(answer)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &names))
		checkEverything(t, p, filepath.Join(filepath.Dir(answer), names.File))
	}
}

func TestRandomFilesGiveThePeersAnswers(t *testing.T) {
	p := started(t, "rigs.js")
	files := *randomFiles
	if testing.Short() {
		files = 9
	}
	for seed := range files {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			dir := t.TempDir()
			skeleton, atlas := randomFile(uint64(seed))
			for name, content := range map[string]object{"a_ske.json": skeleton, "a_tex.json": atlas} {
				text, err := json.Marshal(content)
				require.NoError(t, err)
				require.NoError(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
			}
			checkEverything(t, p, filepath.Join(dir, "a_ske.json"))
		})
	}
}
