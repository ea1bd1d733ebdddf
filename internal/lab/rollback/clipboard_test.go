package rollback

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

func TestAClipboardThatIsNeverPlayedKeepsNothingOfEarlierCopies(t *testing.T) {
	board, clipboard := newShownGame(scenegraph.New(), 0), newShownGame(scenegraph.New(), 0)
	rig, err := anim.NewRig(anim.RigData{Bones: []anim.Bone{{Name: "body"}, {Name: "arm", Parent: "body"}}})
	require.NoError(t, err)
	n := board.g.Add(board.g.Root(), affine.Identity())
	board.loop.Set(n, board.behavior(0))
	board.tags[0].Add(n)
	board.index.Set(n, spatial.Filter{Layer: 1})
	board.scene.SetAlpha(n, 0.5)
	board.animator.Start(anim.MoveTo(n, affine.Vec{X: 1}, 1, anim.Ease{}))
	require.NoError(t, board.animator.Aim(board.animator.Bone(board.animator.Spawn(rig, n), "arm"), n, anim.Aim{}))
	heapAfter := func(copies int) int {
		for range copies {
			clipboard.g.Remove(clipboard.g.CloneFrom(board.g, n, clipboard.g.Root(), nil))
		}
		return liveHeap()
	}
	warm := heapAfter(100)
	require.Less(t, heapAfter(2000), warm+50_000)
	runtime.KeepAlive(clipboard)
	runtime.KeepAlive(board)
}
