// Package dragonbones reads the JSON that DragonBones and LoongBones export, in
// formats 4.5 to 5.6, into rigs for package anim.
//
//   - Read a skeleton and the atlas beside it: [LoadFile], [LoadFS] for embedded files, or [Load].
//   - Get a rig to spawn: [File.Rig], or [File.RigWithSkin].
//   - Learn the names of animations, bones and skins: [File.Armature], [File.Armatures].
//   - Get the pictures to draw with: [File.Atlases], [Atlas.Picture]; [WithFirstTexture] to number them yourself.
//   - Learn what was left out: [File.Warnings].
//
// The loader opens nothing outside the file's own folder, and refuses a file that
// passes the limits in docs/dragonbones.md, so it is fit for files from anywhere.
package dragonbones
