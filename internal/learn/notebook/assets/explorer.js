// Replaces the picture of a tree beside its array with one that moves.
"use strict";

function explore(picture) {
  // Name, parent, length of the bone that leads to it, its turn in degrees, and how far a click swings it; in pre-order.
  // The swings are such that no set of them takes a joint out of the picture or onto another.
  const joints = [
    ["hips", -1, 0, -90, 14], ["chest", 0, 62, 0, 14], ["head", 1, 40, 0, -24],
    ["left elbow", 1, 50, -115, 22], ["left hand", 3, 44, 45, 28],
    ["right elbow", 1, 50, 115, -22], ["right hand", 5, 44, -45, -24], ["torch", 6, 32, -55, 35],
    ["left knee", 0, 56, -152, 20], ["left foot", 8, 52, -20, 24],
    ["right knee", 0, 56, 152, -20], ["right foot", 10, 52, 20, -24],
  ].map(([name, parent, length, turn, fullSwing]) => ({ name, parent, length, turn, fullSwing, size: 1, swing: 0 }));
  for (let i = joints.length - 1; i > 0; i--) joints[joints[i].parent].size += joints[i].size;

  const fill = (element, attributes, children) => {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  };
  const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
  const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  const status = html("p", { role: "status" }, "Nothing has moved, so no slot is stale.");
  joints.forEach((joint, slot) => {
    joint.bone = svg("line", {});
    joint.ghost = svg("circle", { class: "ghost", r: 0 });
    joint.dot = svg("g", { class: "joint" }, svg("title", {}, joint.name), svg("circle", { r: 12 }), svg("text", { dy: 4 }, slot));
    joint.place = html("td", {});
    joint.row = html("tr", {}, html("td", {}, slot), html("th", { scope: "row" }, html("button", { type: "button" }, joint.name)),
      html("td", {}, joint.parent < 0 ? "–" : joint.parent), html("td", {}, joint.size), joint.place);
    joint.depth = joint.parent < 0 ? 0 : joints[joint.parent].depth + 1;
    joint.row.querySelector("button").style.marginLeft = `${joint.depth * 0.55}em`;
    for (const element of [joint.dot, joint.row]) element.addEventListener("click", () => move(slot));
  });

  // recompute is the whole lesson: one loop over one slice.
  function recompute(start, end) {
    for (const joint of joints.slice(start, end)) {
      const above = joints[joint.parent] ?? { x: joint.swing, y: 0, angle: 0 };
      joint.angle = above.angle + joint.turn + (joint.parent < 0 ? 0 : joint.swing);
      joint.x = above.x + joint.length * Math.cos((joint.angle * Math.PI) / 180);
      joint.y = above.y + joint.length * Math.sin((joint.angle * Math.PI) / 180);
      fill(joint.bone, { x1: above.x, y1: above.y, x2: joint.x, y2: joint.y }, []);
      joint.dot.setAttribute("transform", `translate(${joint.x} ${joint.y})`);
      joint.place.textContent = `${Math.round(joint.x)}, ${Math.round(joint.y)}`;
    }
  }

  function move(start) {
    const moved = joints[start];
    const end = start + moved.size;
    joints.forEach((joint, slot) => {
      const stale = start <= slot && slot < end;
      fill(joint.ghost, { cx: joint.x, cy: joint.y, r: stale ? 11 : 0 }, []);
      for (const element of [joint.bone, joint.dot, joint.row]) element.classList.toggle("stale", stale);
    });
    moved.swing = moved.fullSwing - moved.swing;
    recompute(start, end);
    status.textContent = `The ${moved.name} moved, so world[${start}:${end}] is stale: ${moved.size} of ${joints.length} slots, side by side.`;
  }

  recompute(0, joints.length);
  const header = ["slot", "joint", "parent", "size", "world"].map((name) => html("th", { scope: "col" }, name));
  picture.closest("p").replaceWith(html("section", { class: "panel explorer", "aria-label": "A tree beside its array" },
    html("header", {}, "Click a joint, or its row, to move it."),
    svg("svg", { viewBox: "-120 -155 282 280", "aria-hidden": "true" }, ...["ghost", "bone", "dot"].flatMap((part) => joints.map((joint) => joint[part]))),
    html("div", { class: "scroll" }, html("table", {}, html("thead", {}, html("tr", {}, ...header)), html("tbody", {}, ...joints.map((joint) => joint.row)))),
    status));
}

document.querySelectorAll('img[src$="tree-and-array.svg"]').forEach(explore);
