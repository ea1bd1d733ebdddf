// Runs cells, checks and experiments, and shows what comes back.
import { Editor } from "./editor.js";
import { refreshProgress } from "./progress.js";
import { events, request, serverStopped } from "./request.js";
import { tabStore } from "./storage.js";

class Panel {
  // The last run that ended: its outcome, status, html and output, and the source and sliders that it ran with.
  last = null;
  // What last was when the present run began. Stop brings it back.
  before = null;

  constructor(element) {
    this.element = element;
    this.isExercise = "number" in element.dataset;
    for (const part of ["status", "outdated", "output", "result"]) this[part] = element.querySelector(`.${part}`);
    this.progress = element.querySelector("progress");
    this.runButton = element.querySelector(".run");
    this.stopButton = element.querySelector(".stop");
    this.runButton.addEventListener("click", () => this.run());
    this.stopButton.addEventListener("click", () => this.running?.abort());

    // The tab remembers results, so that turning the page does not lose them. The path holds the server's token.
    this.storageKey = new URL(".", location).pathname + element.id;
    const remembered = tabStore.get(this.storageKey);
    this.settings = {};
    this.sliders = [...element.querySelectorAll("input[type=range]")];
    this.sliders.forEach((slider, i) => this.addSlider(slider, remembered?.sliders[i] ?? slider.value));

    const area = element.querySelector(".source");
    if (area) this.editor = new Editor(element, area, { run: () => void this.run(), onState: () => this.editorChanged() });
    if (this.isExercise) {
      this.addHints(element.querySelector(".hint"), element.querySelector(".hints"), element.querySelector(".no-hint"));
      element.addEventListener("status", () => this.markOutdated());
    }
    if (remembered) this.showEnd(remembered);
  }

  addSlider(slider, position) {
    const stops = JSON.parse(slider.dataset.stops);
    const show = () => {
      const { value, label } = stops[slider.value];
      this.settings[slider.name] = isNaN(value) ? value : Number(value);
      slider.nextElementSibling.textContent = slider.ariaValueText = label;
    };
    slider.value = position;
    show();
    slider.addEventListener("input", show);
    slider.addEventListener("change", () => {
      // An arrow key that is held down passes many stops.
      clearTimeout(this.settling);
      this.settling = setTimeout(() => this.run(), 200);
    });
  }

  addHints(button, list, problem) {
    const label = () => {
      const left = button.dataset.hints - list.children.length;
      button.textContent = left ? `Hint (${left})` : "No more hints";
      button.ariaDisabled = !left;
    };
    label();
    button.addEventListener("click", async () => {
      try {
        list.innerHTML = await (await request("POST", `api/hint/${this.element.dataset.number}`, {})).text();
        label();
        problem.hidden = true;
      } catch (error) {
        problem.textContent = `No hint: ${error.message}.`;
        problem.hidden = false;
        problem.scrollIntoView({ block: "nearest" });
      }
    });
  }

  editorChanged() {
    const file = this.editor?.file;
    if (!file) return; // The editor is still starting.
    if (this.last?.blocked && !file.problem) this.showEnd(null);
    if (this.isExercise && !file.unsaved) refreshProgress();
    this.markOutdated();
  }

  // markOutdated says when the results are no longer those of the code.
  markOutdated() {
    const solved = this.isExercise && this.last?.outcome === "ok";
    const edited = this.last?.source !== undefined && this.last.source !== this.editor?.text;
    // Results say nothing about the book's text that replaced theirs, nor does a failure about an answer that has passed since.
    const startedOver = edited && this.editor.text === this.editor.original;
    const passedSince = this.last?.outcome === "failed" && this.element.dataset.status === "done" && (edited || this.last.progress !== "done");
    if (startedOver || passedSince) {
      tabStore.remove(this.storageKey);
      return this.showEnd(null);
    }
    const outdated = edited || (solved && this.element.dataset.status !== "done");
    this.outdated.textContent = !outdated ? ""
      : !this.isExercise ? "edited since this run"
      : solved ? "edited since it passed: check it again" : "edited since this check";
    this.element.classList.toggle("unsolved", solved && outdated);
    if (this.isExercise) this.element.querySelector(".exercise-status").textContent = this.element.dataset.status;
  }

  async run() {
    if (!this.running) this.before = this.last;
    this.running?.abort();
    const running = (this.running = new AbortController());
    this.last = null;
    this.markOutdated();
    this.showOutput("");
    this.progress.removeAttribute("value");
    this.setState("running", "starting");
    // Stop must not wait for a server that does not answer.
    const stopped = new Promise((resolve) => running.signal.addEventListener("abort", () => resolve(null)));
    const end = await Promise.race([stopped, this.carryOut(running)]);
    if (this.running !== running) return;
    this.running = null;
    if (end) {
      this.showEnd({ ...end, output: this.output.textContent, progress: this.element.dataset.status });
      // Only a run that the server finished is worth showing again.
      if (!end.sliders || !tabStore.set(this.storageKey, this.last)) tabStore.remove(this.storageKey);
    } else {
      this.showStopped();
    }
    if (this.element.contains(document.activeElement)) this.status.scrollIntoView({ block: "nearest" });
  }

  async carryOut(running) {
    const end = await this.readFile() ?? await this.send(running);
    // The server brings back a deleted file to check it.
    if (this.isExercise && !end.blocked) await Promise.allSettled([this.editor?.file.sync(), refreshProgress()]);
    return end;
  }

  // showStopped brings back the results of the run before, beneath anything that this one printed.
  showStopped() {
    const printed = this.output.textContent;
    this.showEnd(this.before);
    const earlier = this.last?.html?.trim() || (!printed && this.last?.output);
    if (printed) this.showOutput(printed);
    this.setState("stopped", earlier ? "stopped: the results are those of the run before" : "stopped");
  }

  // readFile brings the editor and its file together. It returns the end of the run, if that cannot go on.
  async readFile() {
    const unreadable = this.element.querySelector(".unreadable");
    if (unreadable) return { outcome: "failed", status: "the file cannot be read: mend it, and reload this page" };
    try {
      await this.editor?.file.sync();
    } catch {
      // A check reads the file. A cell is sent along, and runs even if it cannot be saved.
      if (this.isExercise) return { outcome: "failed", status: "not checked: see the message above", blocked: true };
    }
  }

  // send asks the server for a run, shows it as it goes, and returns its end.
  async send(running) {
    const inputs = { source: this.editor?.text, sliders: this.sliders.map((slider) => slider.value) };
    try {
      const response = await request("POST", this.element.dataset.run, { source: inputs.source, ...this.settings }, { signal: running.signal });
      for await (const event of events(response)) {
        if (event.outcome) return { ...event, ...inputs };
        if (this.running === running) this.showEvent(event);
      }
      throw serverStopped("stopped during this run");
    } catch (error) {
      return { outcome: "failed", status: error.message };
    }
  }

  showEvent(event) {
    if (event.status) this.status.textContent = event.status;
    if (event.progress) this.progress.value = event.progress;
    if (event.output) {
      this.output.hidden = false;
      this.output.append(event.output); // As a text node: output is never markup.
    }
  }

  showOutput(text) {
    this.output.textContent = text;
    this.output.hidden = !text;
  }

  showEnd(end) {
    this.last = end;
    if (end?.output !== this.output.textContent) this.showOutput(end?.output ?? "");
    // The server escapes whatever it puts into this HTML.
    this.result.innerHTML = end?.html ?? "";
    this.setState(end?.outcome ?? "idle", end?.status ?? "");
    this.markOutdated();
  }

  setState(state, status) {
    this.element.dataset.state = state;
    this.status.textContent = status;
    this.progress.hidden = state !== "running";
    if (document.activeElement === this.stopButton) this.runButton.focus();
    this.stopButton.disabled = state !== "running";
  }
}

document.querySelectorAll("[data-run]").forEach((element) => new Panel(element));
