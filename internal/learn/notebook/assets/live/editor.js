// An editor whose text is a file in the learner's folder, with what it has to say about that file.
import { differences } from "./differences.js";
import { SyncedFile } from "./file.js";
import { request } from "./request.js";
import { createView, replaceText } from "./view.js";

export class Editor {
  // The texts that were loaded from another editor.
  #outsideTexts = new Set();

  // run is called for Shift+Enter, and onState whenever the text or the file's state may have changed.
  constructor(panel, area, { run, onState }) {
    for (const part of ["saved", "notice", "conflict", "differences", "unsaved", "copies"]) this[part] = panel.querySelector(`.${part}`);
    this.setAside = panel.querySelector(".set-aside");
    this.onState = onState;
    const { name, version, missing, rescued, original } = area.dataset;
    this.original = original;
    this.file = new SyncedFile(name, { text: area.value, version, missing: missing === "true" }, this);
    const save = () => this.file.syncQuietly();
    this.view = createView(area, {
      "Shift-Enter": run, "Ctrl-Enter": run, "Cmd-Enter": run, "Ctrl-S": save, "Cmd-S": save,
      Esc: () => panel.querySelector(".run").focus(),
    });
    this.view.on("focus", save);
    this.view.on("changes", () => this.file.changed());
    this.view.on("inputRead", () => (this.setAside.hidden = true));
    this.view.on("cursorActivity", () => this.#uncoverCursor());
    this.view.on("beforeChange", (_, { origin }) => {
      // This undo takes back another editor's work.
      if (origin === "undo" && this.#outsideTexts.has(this.text)) this.file.copyReplaced = true;
    });

    const onClick = (selector, act) => panel.querySelector(selector).addEventListener("click", () => {
      act()?.then(() => this.view.focus(), () => {}); // A failure is shown as the file's problem.
    });
    onClick("[data-keep=disk]", () => this.file.loadTheirs());
    onClick("[data-keep=editor]", () => this.file.keepMine());
    onClick(".retry", () => this.file.sync());
    onClick(".reset", () => this.#reset());
    this.file.restore(JSON.parse(area.dataset.receipt));
    if (rescued === "true") this.showRescued();
    this.show();
  }

  get text() {
    return this.view.getValue();
  }

  replace(text, { fromOutside = false } = {}) {
    if (fromOutside) this.#outsideTexts.add(text);
    replaceText(this.view, text);
  }

  #reset() {
    if (this.text === this.original) return this.file.write();
    if (confirm("Replace your text with the book's? Yours is kept as a copy.")) return this.file.startOver(this.original);
  }

  show() {
    const { problem, unsaved, disk } = this.file;
    this.hasEdited ||= unsaved;
    this.saved.textContent = problem && unsaved ? "not saved"
      : unsaved ? "edited"
      : disk.missing ? "the file is missing, so this is the book's text"
      : this.hasEdited ? "saved" : "";
    this.saved.classList.toggle("failed", Boolean(problem));

    this.notice.hidden = !problem;
    this.conflict.hidden = !problem?.theirs;
    this.unsaved.hidden = !problem?.error;
    if (problem?.theirs) this.differences.replaceChildren(...differences(this.text, problem.theirs.text));
    if (problem?.error) {
      const cause = problem.error.message.replace(/\.$/, "");
      const whereabouts = this.file.hasDraft ? "This browser holds your text, and saves it when you next open this chapter on this port."
        : "Only this page holds your text: copy it before you leave.";
      const message = unsaved ? `Your text is not saved: ${cause}. ${whereabouts}` : `The file is out of reach: ${cause}.`;
      const element = this.unsaved.querySelector("span");
      // A screen reader would repeat the alert at each key.
      if (element.textContent !== message) element.textContent = message;
    }
    this.#uncoverCursor();
    this.onState();
  }

  showRescued() {
    this.showSetAside("Another editor replaced text that the notebook had saved. That text is kept as a copy.");
  }

  showSetAside(message) {
    this.setAside.textContent = message;
    this.setAside.hidden = false;
    this.showCopies();
  }

  async showCopies() {
    try {
      // The server escapes whatever it puts into this HTML.
      this.copies.innerHTML = await (await request("GET", `${this.file.path}/copies`)).text();
    } catch {
      // The copies are on disk, and the next load of the page lists them.
    }
  }

  // The notice sticks to the bottom of the window, where it could hide what is being typed.
  #uncoverCursor() {
    if (this.notice.hidden || !this.view.hasFocus()) return;
    const { bottom, top } = this.view.cursorCoords(null, "window");
    const covered = bottom - this.notice.getBoundingClientRect().top;
    if (covered > 0 && top < innerHeight) scrollBy(0, covered + (bottom - top));
  }
}
