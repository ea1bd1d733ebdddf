// CodeMirror, as the notebook sets it up.
import { lineMapping } from "./differences.js";

export function createView(area, keys) {
  const view = CodeMirror.fromTextArea(area, {
    mode: "go", lineNumbers: true, indentWithTabs: true, indentUnit: 4, tabSize: 4, matchBrackets: true, viewportMargin: Infinity,
    screenReaderLabel: `${area.ariaLabel}. Once you edit, Tab indents; press Escape to leave the editor.`,
    extraKeys: { "Shift-Tab": "indentLess", ...keys },
  });
  wrapOnNarrowScreens(view);
  letTabPass(view);
  return view;
}

function wrapOnNarrowScreens(view) {
  const narrow = matchMedia("(max-width: 40rem)");
  const fit = () => {
    view.setOption("lineWrapping", narrow.matches);
    for (const option of ["tabSize", "indentUnit"]) view.setOption(option, narrow.matches ? 2 : 4);
  };
  fit();
  narrow.addEventListener("change", fit);
}

// A reader who arrives by Tab may be on the way to something else. Tab moves
// on until they click in the editor or press another key there.
function letTabPass(view) {
  let passing = false;
  addEventListener("keydown", (event) => {
    if (event.target !== view.getInputField()) passing = event.key === "Tab";
    else if (event.key === "Tab") event.codemirrorIgnore = passing;
    else if (!["Shift", "Control", "Alt", "Meta"].includes(event.key)) passing = false;
  }, { capture: true });
  addEventListener("pointerdown", () => (passing = false), { capture: true });
}

// replaceText changes the whole text as one step to undo. The cursor stays with the line that it was on.
export function replaceText(view, text) {
  const newLine = lineMapping(view.getValue(), text);
  const moved = ({ line, ch }) => ({ line: newLine(line), ch });
  const selections = view.listSelections().map(({ anchor, head }) => ({ anchor: moved(anchor), head: moved(head) }));
  view.operation(() => {
    view.replaceRange(text, { line: 0, ch: 0 }, { line: view.lastLine() });
    view.setSelections(selections, null, { scroll: false });
  });
}
