// The behavior that Compare and Diff share: two inputs, a cancellable job and its saved result.
import { streamRequest } from "./client.js";
import { addSubmitHandler, createElement, downloadFile } from "./components.js";
import { DocumentInput } from "./document-input.js";
import { ViewStore } from "./storage.js";

const SAVE_INTERVAL_MS = 5000;

/**
 * `createBody(...inputs)` returns the request or throws. `createRenderer(output, result, save)`
 * returns a function that shows one row. A result stays until the next job's first row arrives.
 */
export class DocumentView {
  #options;
  #elements;
  #store;
  #result = null;
  #abortController = null;
  #inputVersion = 0;

  constructor(name, options) {
    const root = document.querySelector(`[data-view=${name}]`);
    const classNames = ["primary", "cancel", "status", "progress", "examples", "error", "notice", "output"];
    this.#elements = Object.fromEntries(classNames.map((key) => [key, root.querySelector(`.${key}`)]));
    this.#options = { ...options, path: `/view/${name}` };
    this.inputs = [...root.querySelectorAll(".document-input")].map((element) => new DocumentInput(element));
    const restoreResult = (result) => {
      result.rows.forEach(this.#startResult(result));
      this.#renderState();
    };
    this.#store = new ViewStore(`${name}-result`, restoreResult, name);

    for (const input of this.inputs) {
      input.addEventListener("change", () => this.markOutdated());
      input.addEventListener("upload", ({ detail: { status = "", errors = [] } }) => {
        if (!this.#abortController) this.#showStatus(status, Boolean(status));
        if (errors.length) this.#showError(errors.join("\n"));
      });
      input.ready.then(() => this.#renderState());
    }
    addSubmitHandler(root.querySelector("form"), () => this.#runJob());
    this.#elements.cancel.onclick = () => this.#abortController.abort();
    this.#elements.examples.querySelector("button").onclick = async () => {
      this.#elements.primary.focus();
      try {
        await options.loadExample(...this.inputs);
      } catch (error) {
        return this.#showError(error.message);
      }
      this.#runJob();
    };
  }

  markOutdated() {
    this.#inputVersion++;
    this.#showError("");
    if (this.#result && !this.#result.isOutdated) this.#updateResult({ isOutdated: true });
    this.#renderState();
  }

  async #runJob() {
    this.#abortController?.abort();
    const controller = (this.#abortController = new AbortController());
    this.#showError("");
    this.#showStatus("Working…", true);
    this.#renderState();
    let status = "The result is ready.";
    try {
      await Promise.all(this.inputs.map((input) => input.ready));
      await this.#receiveRows(this.#options.createBody(...this.inputs), controller.signal);
    } catch (error) {
      status = controller.signal.aborted ? "Cancelled." : "";
      if (!controller.signal.aborted) this.#showError(error.message);
    }
    if (controller !== this.#abortController) return;
    this.#abortController = null;
    if (document.activeElement === this.#elements.cancel) this.#elements.primary.focus();
    this.#showStatus(status, false);
    this.#renderState();
  }

  async #receiveRows(body, signal) {
    const inputVersion = this.#inputVersion;
    const result = { rows: [], isComplete: false };
    let renderRow;
    let saveTime = -Infinity;
    try {
      for await (const row of streamRequest(this.#options.path, body, signal)) {
        if (row.progress) {
          this.#showProgress(row.progress);
          continue;
        }
        if (!renderRow) {
          result.isOutdated = inputVersion !== this.#inputVersion;
          renderRow = this.#startResult(result);
        }
        result.rows.push(row);
        renderRow(row);
        if (performance.now() - saveTime > SAVE_INTERVAL_MS) {
          this.#updateResult();
          saveTime = performance.now();
        }
        if (result.rows.length === 1) this.#revealOutput();
      }
      result.isComplete = true;
    } finally {
      if (this.#result === result) this.#updateResult();
    }
  }

  /** Scroll to the result, unless the user has resumed typing. */
  #revealOutput() {
    this.#renderState();
    if (!document.activeElement.matches("textarea") || !this.#result.isOutdated) {
      this.#elements.primary.parentElement.scrollIntoView();
    }
  }

  #startResult(result) {
    this.#result = result;
    this.#elements.output.replaceChildren();
    return this.#options.createRenderer(this.#elements.output, result, (fields) => this.#updateResult(fields));
  }

  #updateResult(fields) {
    this.#store.save(Object.assign(this.#result, fields));
  }

  #renderState() {
    const { cancel, progress, examples, notice } = this.#elements;
    const isRunning = Boolean(this.#abortController);
    cancel.hidden = !isRunning;
    if (!isRunning) progress.hidden = true;
    examples.hidden = !this.inputs.every((input) => input.isEmpty); // it would replace the user's input
    const isIncomplete = this.#result && !this.#result.isComplete && !isRunning;
    notice.textContent = [
      this.#result?.isOutdated ? "The input has changed since this result." : "",
      isIncomplete ? "This run was stopped, so documents may be missing from the result." : "",
    ].join(" ").trim();
    notice.hidden = !notice.textContent;
  }

  /** The counts are outside the live region, so that a screen reader announces only the stage. */
  #showProgress({ stage, completed, total }) {
    const { progress } = this.#elements;
    this.#showStatus(`${stage}…`, true);
    Object.assign(progress.firstElementChild, { max: total, value: completed });
    progress.lastElementChild.textContent = `${completed.toLocaleString("en")} of ${total.toLocaleString("en")}`;
    progress.hidden = false;
  }

  #showStatus(message, isBusy) {
    const { status } = this.#elements;
    if (status.textContent !== message) status.textContent = message;
    status.classList.toggle("busy", isBusy);
  }

  #showError(message) {
    Object.assign(this.#elements.error, { textContent: message, hidden: !message });
  }
}

/** Throw an error that names `input` if it has no readable document, and focus it. */
export function requireDocuments(input) {
  if (input.documents.length) return;
  input.focus();
  const errors = input.rejectedFiles.map((file) => file.error);
  throw new Error(`${input.label}: ${errors.join("\n") || "paste a text or choose a file."}`);
}

export function createDownloadButton(label, fileName, html) {
  const onclick = () => downloadFile(fileName, html, "text/html");
  return createElement("p", { className: "downloads" }, createElement("button", { type: "button", onclick }, label));
}
