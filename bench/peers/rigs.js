// Plays a crowd in the DragonBones runtime for PixiJS. It reads one JSON request
// a line, and answers each with one JSON line; crowd.go holds the other side.
import { createInterface } from "node:readline";

// PixiJS looks for a browser as it loads, though its scene graph needs none.
globalThis.navigator ??= { userAgent: "" };
const { Container, Texture, TextureSource, updateRenderGroupTransforms } = await import("pixi.js");
const { PixiFactory } = await import("pixi-dragonbones-runtime");

const factory = new PixiFactory(null, false);
let root, figures = [];

function load({ Skeleton, Atlases, Armature, Skin, Animation, Loop, Figures }) {
  for (const figure of figures) figure.dispose();
  PixiFactory.advanceTime(0);
  factory.clear(false);
  factory.parseDragonBonesData(Skeleton, "file");
  for (const atlas of Atlases) {
    const source = new TextureSource({ width: atlas.width ?? 4096, height: atlas.height ?? 4096 });
    factory.parseTextureAtlasData(atlas, new Texture({ source }), "file");
  }
  root = new Container({ isRenderGroup: true });
  figures = Figures.map(({ Position, Start }) => {
    const figure = root.addChild(factory.buildArmatureDisplay(Armature, "file", Skin));
    figure.position.set(Position.X, Position.Y);
    figure.animation.gotoAndPlayByTime(Animation, Loop ? Start : 0, Loop ? 0 : -1);
    figure.armature.advanceTime(Loop ? 0 : Start);
    return figure;
  });
  return figures.length;
}

// It returns the mean times of the runtime, which poses bones, sprites and meshes, and of
// PixiJS's transform pass, which takes the sprites to the world before they are drawn.
function run({ Frames, Step }) {
  let runtime = 0n, transforms = 0n;
  for (let i = 0; i < Frames; i++) {
    const start = process.hrtime.bigint();
    PixiFactory.advanceTime(Step);
    const posed = process.hrtime.bigint();
    updateRenderGroupTransforms(root.renderGroup, true);
    runtime += posed - start;
    transforms += process.hrtime.bigint() - posed;
  }
  return { Runtime: Number(runtime) / Frames, Transforms: Number(transforms) / Frames };
}

function poses() {
  return figures.map(({ armature, x, y }) => {
    const inWorld = ({ a, b, c, d, tx, ty }) => [a, b, c, d, tx + x, ty + y];
    return {
      bones: armature.getBones().map((bone) => ({ name: bone.name, matrix: inWorld(bone.globalTransformMatrix) })),
      slots: armature.getSlots().flatMap((slot) => describe(slot, inWorld)),
    };
  });
}

function describe(slot, inWorld) {
  const { name, childArmature, _textureData: image, _geometryData: mesh, _colorTransform: tint } = slot;
  if (childArmature) return [{ name, armature: childArmature.name, matrix: inWorld(slot.globalTransformMatrix) }];
  if (!image || !slot.display) return [];
  const [a, b, c, d, tx, ty] = inWorld(mesh?.weight ? { a: 1, b: 0, c: 0, d: 1, tx: 0, ty: 0 } : slot.globalTransformMatrix);
  const own = mesh ? slot.display.vertices : corners(slot, image);
  const points = [];
  for (let i = 0; i < own.length; i += 2) points.push(a * own[i] + c * own[i + 1] + tx, b * own[i] + d * own[i + 1] + ty);
  const color = [tint.redMultiplier, tint.greenMultiplier, tint.blueMultiplier, slot.display.alpha];
  return [{ name, image: image.name, points, color }];
}

function corners({ _pivotX: x, _pivotY: y }, { region, rotated, parent: { scale } }) {
  const width = scale * (rotated ? region.height : region.width);
  const height = scale * (rotated ? region.width : region.height);
  return [-x, -y, width - x, -y, width - x, height - y, -x, height - y];
}

const calls = { load, run, poses };
for await (const line of createInterface({ input: process.stdin })) {
  const { Call, Argument } = JSON.parse(line);
  console.log(JSON.stringify(calls[Call](Argument)));
}
