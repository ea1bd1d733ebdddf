// What every page does, served or exported: fold the contents on a narrow
// screen, and turn pages with the arrow keys.
"use strict";

{
  const contents = document.querySelector(".contents details");
  const wide = matchMedia("(min-width: 62rem)");
  contents.open = wide.matches;
  wide.addEventListener("change", () => (contents.open = wide.matches));

  // A click on a chart or a figure leaves the focus on the page, but the arrows are not meant for it.
  let inBlock = false;
  const note = ({ target }) => (inBlock = Boolean(target.closest?.(".panel, figure, table, img")));
  addEventListener("pointerdown", note, { capture: true });
  addEventListener("focusin", (event) => event.target.matches?.("main") || note(event));

  addEventListener("keydown", (event) => {
    const rel = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const running = document.querySelector("[data-state=running]");
    // Anywhere else, the arrows belong to whatever has the focus.
    if (rel && !modified && !inBlock && !running && event.target.matches("body, main")) {
      document.querySelector(`a[rel=${rel}]`)?.click();
    }
  });
}
