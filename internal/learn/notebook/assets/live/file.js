// Keeps an editor's text and a file in the learner's folder the same.
import { Drafts } from "./drafts.js";
import { request } from "./request.js";

const saveDelay = 400;
// Browsers send 64 KiB in all for a page that has closed, and a page can have two editors.
const maxLeavingBytes = 30_000;
const page = crypto.randomUUID();

export class SyncedFile {
  // What keeps the text from being saved: null, { theirs } for a conflict, or { error }.
  problem = null;
  // Whether the next save must keep a copy of what it replaces.
  copyReplaced = false;
  #queue = Promise.resolve();
  #number = 0;
  // Whether a save was sent whose answer has not come, so that the file may hold either text.
  #unanswered = false;

  // The editor gives its text, takes another with replace, and hears of each new state with show.
  constructor(name, disk, editor) {
    this.path = `api/document/${name}`;
    this.disk = disk;
    this.editor = editor;
    this.drafts = new Drafts(name, page);

    addEventListener("focus", () => this.syncQuietly());
    addEventListener("pageshow", (event) => event.persisted && this.syncQuietly());
    document.addEventListener("visibilitychange", () => this.syncQuietly());
    addEventListener("beforeunload", (event) => this.#safeToLeave || event.preventDefault());
    addEventListener("pagehide", () => this.#leave());
  }

  get unsaved() {
    return this.#unanswered || this.editor.text !== this.disk.text;
  }

  get #edit() {
    return { text: this.editor.text, version: this.disk.version, page, number: this.#number, copyReplaced: this.copyReplaced };
  }

  // restore brings back what an earlier page could not save. The receipt says what the server last did save.
  restore(receipt) {
    this.drafts.forget((edit) => edit.text === this.disk.text || (edit.page === receipt.page && edit.number <= receipt.number));
    const draft = this.drafts.adopt();
    if (!draft) return;
    const version = draft.page === receipt.page && draft.version === receipt.base ? receipt.version : draft.version;
    if (version !== this.disk.version) this.disk = { text: null, version };
    this.copyReplaced = draft.copyReplaced === true;
    this.editor.replace(draft.text);
    this.syncQuietly();
    this.#inTurn(() => this.#copyOtherDrafts()).catch(() => {}); // They stay in the browser.
  }

  // An editor shows one text, so what further tabs could not save is listed beneath it.
  async #copyOtherDrafts() {
    for (const { text } of this.drafts.others().filter(({ text }) => text !== this.editor.text)) {
      await request("POST", `${this.path}/copies`, { text });
      this.drafts.forget((edit) => edit.text === text && text !== this.editor.text);
      this.editor.showSetAside("Text that another tab could not save is kept as a copy.");
    }
  }

  changed() {
    this.#number++;
    this.#keepDraft();
    this.editor.show();
    // Ask at the first key, so that a stopped server is known before the reader can leave.
    if (!this.timer && this.unsaved) this.#load().catch((error) => this.#report({ error }));
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.syncQuietly(), saveDelay);
  }

  // sync saves the editor's changes, or, if it has none, shows what another editor saved.
  sync() {
    clearTimeout(this.timer);
    this.timer = null;
    return this.#inTurn(() => (this.unsaved ? this.#save() : this.#follow()));
  }

  syncQuietly() {
    this.sync().catch(() => {}); // The editor shows the problem.
  }

  // write saves even an unchanged text, which brings back a deleted file.
  write() {
    return this.#inTurn(() => this.#save());
  }

  // keepMine replaces the version that the reader was shown. If the file has changed again, it asks again.
  keepMine() {
    const { theirs } = this.problem;
    return this.#inTurn(() => {
      this.disk = theirs;
      this.copyReplaced = true;
      return this.#save();
    });
  }

  loadTheirs() {
    return this.#inTurn(async () => {
      const disk = await this.#load();
      await this.#keepCopy();
      this.#accept(disk);
    });
  }

  // startOver keeps a copy of the editor's text, and replaces it.
  startOver(text) {
    return this.#inTurn(async () => {
      await this.#keepCopy();
      this.editor.replace(text);
      await this.#save();
    });
  }

  // inTurn keeps requests in order, since each names the version that the last one left.
  #inTurn(task) {
    const result = this.#queue.then(task);
    this.#queue = result.catch((error) => error.status === 409 || this.#report({ error }));
    return result;
  }

  #report(problem) {
    this.problem = problem;
    this.editor.show();
  }

  #keepDraft() {
    if (this.unsaved) this.hasDraft = this.drafts.keep(this.#edit);
    else this.drafts.clear();
  }

  async #load() {
    return withPlainLineEnds(await (await request("GET", this.path)).json());
  }

  async #keepCopy() {
    let text;
    // The reader may type on while the copy is made.
    while (text !== this.editor.text) {
      text = this.editor.text;
      await request("POST", `${this.path}/copies`, { text });
    }
    this.editor.showCopies();
  }

  async #follow() {
    const disk = await this.#load();
    // The editor may hold all that is left of a deleted file.
    if (!this.unsaved && disk.missing && disk.text !== this.editor.text) await this.#keepCopy();
    if (!this.unsaved) this.#accept(disk);
    if (disk.rescued && !disk.missing) this.editor.showRescued();
  }

  #accept(disk) {
    this.disk = disk;
    this.#unanswered = this.copyReplaced = false;
    if (disk.text !== this.editor.text) this.editor.replace(disk.text, { fromOutside: true });
    this.#settled();
  }

  async #save() {
    const edit = this.#edit;
    const wasUnanswered = this.#unanswered;
    this.#unanswered = true;
    try {
      this.disk = withPlainLineEnds(await (await request("PUT", this.path, edit)).json());
    } catch (error) {
      if (error.status) this.#unanswered = wasUnanswered;
      if (error.status === 409) this.#report({ theirs: await this.#load() });
      throw error;
    }
    this.#unanswered = false;
    if (edit.copyReplaced) {
      this.copyReplaced = false;
      this.editor.showCopies();
    }
    this.#settled();
  }

  #settled() {
    this.drafts.forget((edit) => edit.text === this.disk.text);
    this.#keepDraft();
    this.#report(null);
  }

  get #leavingEdit() {
    const edit = { ...this.#edit, leaving: true };
    return new Blob([JSON.stringify(edit)]).size <= maxLeavingBytes ? edit : null;
  }

  // Leaving is safe if the text can still be sent, and a draft stands in should that fail.
  get #safeToLeave() {
    return !this.unsaved || Boolean(!this.problem?.error && this.hasDraft && this.#leavingEdit);
  }

  // A closing page cannot wait its turn. The server puts this edit in order by its number.
  #leave() {
    const edit = this.unsaved && this.#leavingEdit;
    if (edit) request("PUT", this.path, edit, { keepalive: true }).catch(() => {});
  }
}

// The editor holds "\n" alone, whatever the file does.
function withPlainLineEnds(disk) {
  return { ...disk, text: disk.text.replace(/\r\n?/g, "\n") };
}
