// The browser keeps what the server has not confirmed yet. Each page writes a
// draft of its own, so that one tab never replaces another's.
import { browserStore, tabStore } from "./storage.js";

export class Drafts {
  constructor(name, page) {
    this.prefix = `${document.body.dataset.folder}:${name}`;
    this.key = `${this.prefix}:${page}`;
  }

  // keep reports whether the browser stored the edit.
  keep(edit) {
    tabStore.set(this.prefix, this.key);
    return browserStore.set(this.key, edit);
  }

  clear() {
    browserStore.remove(this.key);
  }

  // all returns the drafts of every page, by key. Earlier releases stored one under the bare prefix.
  all() {
    const keys = browserStore.keys().filter((key) => `${key}:`.startsWith(`${this.prefix}:`));
    return new Map(keys.map((key) => [key, browserStore.get(key)]).filter(([, edit]) => typeof edit?.text === "string"));
  }

  // forget removes the drafts that have reached the file.
  forget(isSaved) {
    for (const [key, edit] of this.all()) if (isSaved(edit)) browserStore.remove(key);
  }

  // others returns the drafts of the other pages.
  others() {
    return [...this.all()].filter(([key]) => key !== this.key).map(([, edit]) => edit);
  }

  // adopt makes an earlier page's draft this page's, if there is one: this tab's, or else any.
  adopt() {
    const all = this.all();
    const key = [tabStore.get(this.prefix), ...all.keys()].find((key) => all.has(key));
    if (key && this.keep(all.get(key))) browserStore.remove(key);
    return all.get(key);
  }
}
