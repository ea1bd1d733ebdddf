// Package anim plays keyframes, rigs, constraints and tweens on a scene graph. It knows no file
// format: describe a rig in code, or load one with package dragonbones.
//
// Make an [Animator] with [NewAnimator] and a [Rig] with [NewRig]. [Animator.Spawn] figures of it,
// have them [Animator.Play] clips, and call [Animator.Advance] once a step. A figure is one node, and
// is posed when a camera sees it, with the same bits on every machine. A steady frame allocates
// nothing. Snapshots and [scenegraph.Graph.Clone] carry all of it, and removing a node ends
// whatever animates it.
//
// # How do I…
//
//   - Fade from a walk into a run: [Animator.Play].
//   - Pause, hurry, reverse or scrub: [Animator.SetSpeed], [Animator.Seek].
//   - Wave while walking: [Animator.Layer], [Playback].
//   - Hear a footfall: [Event], [Animator.Events].
//   - Know where a hand is: [Animator.BoneWorld].
//   - Put a sword in a hand: [Animator.Bone], [Animator.Slot], [Animator.SetImage].
//   - Look at, or reach for, any node: [Animator.Aim]. Within a rig: [Constraint].
//   - Move a bone by hand: [Animator.FollowBones].
//   - Play clips on nodes of my own: [Animator.Bind].
//   - Slide a panel in, then fade it: [Animator.Start], [MoveTo], [Sequence], [Together].
//   - Save a game: [Animator.Save], [Animator.Load].
package anim
