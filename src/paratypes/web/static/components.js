// User interface components and DOM helpers shared by the views.

/** The status line, error message and output of a view. Only the latest job updates them. */
export class ResultPanel {
  #abortController = new AbortController();

  constructor(section) {
    this.status = section.querySelector(".status");
    this.error = section.querySelector(".error");
    this.output = section.querySelector(".output");
  }

  /** Abort the previous job, await `job(signal)`, and pass its result to `showResult`. */
  async runJob(statusMessage, job, showResult) {
    this.#resetState();
    const { signal } = this.#abortController;
    this.status.textContent = statusMessage;
    this.status.classList.add("busy");
    this.output.ariaBusy = "true";
    let result;
    try {
      result = await job(signal);
    } catch (error) {
      if (!signal.aborted) this.showError(error.message);
    }
    if (signal.aborted) return;
    this.#resetState();
    showResult(result);
  }

  showError(message) {
    this.clearOutput();
    this.error.textContent = message;
    this.error.hidden = false;
  }

  clearOutput() {
    this.#resetState();
    this.output.replaceChildren();
  }

  #resetState() {
    this.#abortController.abort();
    this.#abortController = new AbortController();
    this.status.textContent = "";
    this.status.classList.remove("busy");
    this.error.hidden = true;
    this.output.ariaBusy = "false";
  }
}

/** Call `handler` when `form` is submitted, by its button or by Ctrl+Enter. */
export function addSubmitHandler(form, handler) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handler();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}

export function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Create a list item with a remove button. */
export function createChip(title, detail, onRemove) {
  const ariaLabel = `Remove ${title} ${detail}`;
  const button = createElement("button", { type: "button", ariaLabel, onclick: onRemove }, "×");
  const label = [createElement("b", {}, title), " ", createElement("bdi", {}, detail)];
  return createElement("li", {}, ...label, button);
}

export async function copyText(text) {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // The Clipboard API does not exist over HTTP on a host other than localhost.
  const setData = (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/plain", text);
  };
  document.addEventListener("copy", setData, { once: true });
  document.execCommand("copy");
}

export function downloadFile(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  createElement("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export const formatCount = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
