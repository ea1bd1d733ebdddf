// Runs cells, checks and experiments, and shows what comes back.
"use strict";

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

class Panel {
  constructor(element) {
    this.element = element;
    for (const part of ["status", "output", "result"]) this[part] = element.querySelector(`.${part}`);
    this.progress = element.querySelector("progress");
    this.runButton = element.querySelector(".run");
    this.stopButton = element.querySelector(".stop");
    this.runButton.addEventListener("click", () => this.run());
    this.stopButton.addEventListener("click", () => this.running?.abort());

    const area = element.querySelector(".source");
    if (area) this.editor = new Editor(element, area, () => void this.run());
    this.settings = {};
    for (const slider of element.querySelectorAll("input[type=range]")) this.addSlider(slider);
    if (element.dataset.number) this.addHints(element.querySelector(".hint"), element.querySelector(".hints"));
  }

  addSlider(slider) {
    const stops = JSON.parse(slider.dataset.stops);
    const show = () => {
      const { value, label } = stops[slider.value];
      this.settings[slider.name] = isNaN(value) ? value : Number(value);
      slider.nextElementSibling.textContent = slider.ariaValueText = label;
    };
    show();
    slider.addEventListener("input", show);
    slider.addEventListener("change", () => {
      // An arrow key that is held down passes many stops.
      clearTimeout(this.settling);
      this.settling = setTimeout(() => this.run(), 200);
    });
  }

  addHints(button, list) {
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
      } catch (error) {
        this.status.textContent = error.message;
      }
    });
  }

  async run() {
    this.running?.abort();
    const running = (this.running = new AbortController());
    this.output.replaceChildren();
    this.output.hidden = true;
    this.progress.removeAttribute("value");
    this.setState("running", "starting");
    let end = { outcome: "failed", status: "the notebook's server stopped" };
    try {
      // A check reads the file. A cell is sent along, and runs even if it cannot be saved.
      if (this.element.dataset.number) await this.editor?.sync();
      const response = await request("POST", this.element.dataset.run, { source: this.editor?.text, ...this.settings }, running.signal);
      for await (const event of events(response)) {
        if (event.outcome) end = event;
        else if (this.running === running) this.show(event);
      }
    } catch (error) {
      end = running.signal.aborted ? { outcome: "stopped", status: "stopped" } : { outcome: "failed", status: error.message };
    }
    if (this.running === running) this.finish(end);
  }

  show(event) {
    if (event.status) this.status.textContent = event.status;
    if (event.progress) this.progress.value = event.progress;
    if (event.output) {
      this.output.hidden = false;
      this.output.append(event.output); // As a text node: output is never markup.
    }
  }

  finish(end) {
    this.running = null;
    // The server escapes whatever it puts into this HTML.
    this.result.innerHTML = end.html ?? "";
    this.setState(end.outcome, end.status);
    if (end.html && this.element.dataset.number) {
      document.querySelector(`[data-chapter="${this.element.dataset.number}"]`).classList.toggle("done", end.outcome === "ok");
    }
    if (this.element.contains(document.activeElement)) this.status.scrollIntoView({ block: "nearest" });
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
