// What every page does, served or exported: fold the contents on a narrow
// screen, and turn pages with the arrow keys.
"use strict";

{
  const contents = document.querySelector(".contents details");
  const wide = matchMedia("(min-width: 62rem)");
  contents.open = wide.matches;
  wide.addEventListener("change", () => (contents.open = wide.matches));

  addEventListener("keydown", (event) => {
    const rel = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    // Anywhere else, the arrows belong to whatever has the focus.
    if (rel && !modified && event.target.matches("body, main")) {
      document.querySelector(`a[rel=${rel}]`)?.click();
    }
  });
}
