// An editor whose text is a file in the learner's folder.
"use strict";

// request calls the notebook's server, and throws its reason when it refuses.
async function request(method, path, body, signal) {
  let response;
  try {
    response = await fetch(path, { method, signal, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  } catch (error) {
    throw signal?.aborted ? error : new Error('no answer: is "downhill learn serve" still running?');
  }
  if (!response.ok) throw Object.assign(new Error((await response.text()).trim()), { status: response.status });
  return response;
}

class Editor {
  constructor(panel, area, run) {
    this.path = `api/document/${area.dataset.name}`;
    this.draftKey = `${document.body.dataset.folder}:${area.dataset.name}`;
    this.disk = { text: area.value, version: area.dataset.version };
    this.label = panel.querySelector(".saved");
    this.conflict = panel.querySelector(".conflict");
    this.queue = Promise.resolve();

    this.view = CodeMirror.fromTextArea(area, {
      mode: "go", lineNumbers: true, indentWithTabs: true, indentUnit: 4, tabSize: 4, matchBrackets: true,
      viewportMargin: Infinity, screenReaderLabel: `${area.ariaLabel}. Tab indents; press Escape to leave the editor.`,
      extraKeys: {
        "Shift-Enter": run, "Ctrl-Enter": run, "Cmd-Enter": run, "Shift-Tab": "indentLess",
        "Ctrl-S": () => this.saveQuietly(), "Cmd-S": () => this.saveQuietly(),
        Esc: () => panel.querySelector(".run").focus(),
      },
    });
    const narrow = matchMedia("(max-width: 40rem)");
    const fit = () => {
      this.view.setOption("lineWrapping", narrow.matches);
      for (const option of ["tabSize", "indentUnit"]) this.view.setOption(option, narrow.matches ? 2 : 4);
    };
    fit();
    narrow.addEventListener("change", fit);
    this.view.on("change", () => this.changed());
    this.restoreDraft();

    panel.querySelector(".reset").addEventListener("click", () => {
      if (this.text === area.dataset.original || !confirm("Replace your text with the book's? Undo brings it back until you leave this page.")) return;
      this.view.setValue(area.dataset.original);
      this.view.focus();
    });
    for (const button of this.conflict.querySelectorAll("button")) {
      button.addEventListener("click", () => this.resolve(button.dataset.keep).catch((error) => this.failed(error)));
    }
    addEventListener("focus", () => this.follow().catch(() => {}));
  }

  get text() {
    return this.view.getValue();
  }

  // The browser keeps what the server has not got yet, so a reload loses no keystroke.
  keepDraft() {
    try {
      if (this.text === this.disk.text) localStorage.removeItem(this.draftKey);
      else localStorage.setItem(this.draftKey, JSON.stringify({ text: this.text, version: this.disk.version }));
    } catch {
      // Storage is full or forbidden; the file is still saved a moment later.
    }
  }

  restoreDraft() {
    let draft;
    try {
      draft = JSON.parse(localStorage.getItem(this.draftKey));
    } catch {
      return;
    }
    if (typeof draft?.text !== "string" || draft.text === this.text) return this.keepDraft();
    this.disk.version = draft.version;
    this.view.setValue(draft.text);
  }

  changed() {
    this.keepDraft();
    this.label.textContent = "edited";
    this.label.classList.remove("failed");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.saveQuietly(), 400);
  }

  // inTurn keeps requests in order, since each names the version that the last one left.
  inTurn(task) {
    const result = this.queue.then(task);
    this.queue = result.catch(() => {});
    return result;
  }

  save() {
    clearTimeout(this.timer);
    return this.inTurn(async () => {
      try {
        this.disk = await (await request("PUT", this.path, { text: this.text, version: this.disk.version })).json();
      } catch (error) {
        this.failed(error);
        throw error;
      }
      this.keepDraft();
      this.conflict.hidden = true;
      this.label.classList.remove("failed");
      if (this.text === this.disk.text) this.label.textContent = "saved";
    });
  }

  saveQuietly() {
    this.save().catch(() => {}); // The label says what went wrong.
  }

  failed(error) {
    this.conflict.hidden = error.status !== 409;
    this.label.textContent = `not saved: ${error.message}`;
    this.label.classList.add("failed");
  }

  async load() {
    const disk = await (await request("GET", this.path)).json();
    return { text: disk.text.replace(/\r\n?/g, "\n"), version: disk.version };
  }

  // follow shows what another editor saved, unless there are unsaved edits here.
  follow() {
    return this.inTurn(async () => {
      const disk = await this.load();
      if (this.text !== this.disk.text || disk.version === this.disk.version) return;
      this.disk = disk;
      this.view.setValue(disk.text);
    });
  }

  // sync leaves the editor and the file with the same text.
  async sync() {
    await this.follow();
    if (this.text !== this.disk.text) await this.save();
  }

  async resolve(keep) {
    this.disk = await this.load();
    if (keep === "disk") this.view.setValue(this.disk.text);
    await this.save();
    this.view.focus();
  }
}
