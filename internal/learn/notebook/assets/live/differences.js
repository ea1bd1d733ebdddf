// How two versions of a text differ, line by line.
import { diffArrays } from "../jsdiff/jsdiff.js";

// runs returns the stretches of lines that are kept, removed or added, in order.
function runs(before, after) {
  const [old, now] = [before.split("\n"), after.split("\n")];
  // Comparing long texts that have little in common would freeze the page.
  return diffArrays(old, now, { maxEditLength: 1000 }) ?? [{ removed: true, value: old }, { added: true, value: now }];
}

// lineMapping returns a function that says where a line of before is in after.
export function lineMapping(before, after) {
  const all = runs(before, after);
  return (line) => {
    let [from, to] = [0, 0];
    for (const [i, { added, removed, value }] of all.entries()) {
      if (!added && line < from + value.length) {
        // A rewritten line keeps its place among those that replace it.
        const room = !removed ? value.length : all[i + 1]?.added ? all[i + 1].value.length : 1;
        return to + Math.min(line - from, room - 1);
      }
      if (!added) from += value.length;
      if (!removed) to += value.length;
    }
    return to;
  };
}

// differences returns an element for each line that only one of the versions has, with its number there.
export function differences(mine, theirs) {
  const rows = [];
  const next = { here: 1, file: 1 };
  for (const { added, removed, value } of runs(mine, theirs)) {
    if (added || removed) {
      const side = added ? "file" : "here";
      for (const [i, line] of value.entries()) {
        const row = document.createElement(added ? "ins" : "del");
        row.dataset.place = `${side} ${next[side] + i}`;
        row.textContent = line;
        rows.push(row);
      }
    }
    if (!added) next.here += value.length;
    if (!removed) next.file += value.length;
  }
  return rows;
}
