// A field that takes pasted text and files, and saves both in the browser.
import { postRequest } from "./client.js";
import { createChip, formatCount } from "./components.js";
import { ViewStore } from "./storage.js";

/**
 * With `multiple`, the pasted text is one more document. Otherwise a file hides it until removed.
 * A rejected file stays in the list with its `error`. Dispatches `change` and `upload` events.
 */
export class DocumentInput extends EventTarget {
  #root;
  #textarea;
  #fileInput;
  #chooseButton;
  #textStore;
  #fileStore;
  #files = new Map();

  constructor(root) {
    super();
    this.#root = root;
    this.#textarea = root.querySelector("textarea");
    this.#fileInput = root.querySelector("input");
    this.#chooseButton = root.querySelector(".choose");
    const viewName = root.closest("[data-view]").dataset.view;
    const restoreFiles = (files) => {
      this.#files = files;
      this.#renderFiles();
    };
    // Separate records, so that a keystroke does not write the files again.
    this.#textStore = new ViewStore(`${root.id}-text`, (text) => (this.#textarea.value = text), viewName);
    this.#fileStore = new ViewStore(`${root.id}-files`, restoreFiles, viewName);
    /** Resolves when the saved state and every file added so far have been read. */
    this.ready = Promise.all([this.#textStore.restored, this.#fileStore.restored]);

    this.#textarea.oninput = () => this.#commitText();
    this.#chooseButton.onclick = () => this.#fileInput.click();
    root.querySelector(".remove-all").onclick = () => this.#removeFiles([...this.#files.keys()]);
    this.#fileInput.onchange = () => {
      this.addFiles([...this.#fileInput.files]);
      this.#fileInput.value = "";
    };
    root.ondragover = () => root.classList.add("drag-over");
    root.ondragleave = () => root.classList.remove("drag-over");
    root.ondrop = ({ dataTransfer }) => {
      root.classList.remove("drag-over");
      this.addFiles([...dataTransfer.files]);
    };
  }

  get label() {
    return this.#textarea.labels[0].textContent;
  }

  get documents() {
    const text = this.#textarea.value;
    const pasted = text.trim() && !this.#textarea.hidden ? [{ name: this.#root.dataset.name, text }] : [];
    return [...pasted, ...this.#files.values().filter((file) => !file.error)];
  }

  get rejectedFiles() {
    return [...this.#files.values().filter((file) => file.error)];
  }

  get isEmpty() {
    return !this.#files.size && !this.#textarea.value;
  }

  focus() {
    (this.#textarea.hidden ? this.#chooseButton : this.#textarea).focus();
  }

  setText(text) {
    this.#textarea.value = text;
    this.#commitText();
  }

  addFiles(files) {
    if (!files.length) return;
    this.ready = this.ready.then(async () => {
      if (files.length > 1 && !this.#fileInput.multiple) {
        return this.#dispatchUpload({ errors: [`${this.label} takes one file, not ${files.length}.`] });
      }
      const errors = [];
      for (const [index, file] of files.entries()) {
        this.#dispatchUpload({ status: `Reading file ${index + 1} of ${files.length}…` });
        const entry = await this.#uploadFile(file).catch(({ message }) => ({ name: file.name, error: message }));
        if (entry.error) errors.push(entry.error);
        if (!this.#fileInput.multiple) this.#files.clear();
        const name = this.#getUniqueName(entry);
        this.#files.set(name, { ...entry, name });
      }
      this.#commitFiles();
      this.#dispatchUpload({ errors });
    });
  }

  #dispatchUpload(detail) {
    this.dispatchEvent(new CustomEvent("upload", { detail }));
  }

  async #uploadFile(file) {
    const maxBytes = Number(this.#root.dataset.maxBytes);
    if (file.size > maxBytes) {
      throw new Error(`${file.name} exceeds the limit of ${formatCount(maxBytes, "byte")}`);
    }
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read; if it is a directory, drop its files instead`);
    });
    const parsed = await postRequest(`/api/read?name=${encodeURIComponent(file.name)}`, new Blob([bytes]));
    return { ...parsed, wordCount: parsed.text.match(/\S+/g)?.length ?? 0 };
  }

  /** Append a number to `name` if a document with different text already has that name. */
  #getUniqueName({ name, text }, copyNumber = 1) {
    const candidateName = copyNumber === 1 ? name : `${name} (${copyNumber})`;
    const hasConflict = (this.#files.get(candidateName)?.text ?? text) !== text;
    return hasConflict ? this.#getUniqueName({ name, text }, copyNumber + 1) : candidateName;
  }

  #removeFiles(names) {
    for (const name of names) this.#files.delete(name);
    this.#commitFiles();
    this.#chooseButton.focus();
  }

  #commitText() {
    this.#textStore.save(this.#textarea.value);
    this.dispatchEvent(new Event("change"));
  }

  #commitFiles() {
    this.#fileStore.save(this.#files);
    this.#renderFiles();
    this.dispatchEvent(new Event("change"));
  }

  #renderFiles() {
    this.#textarea.hidden = !this.#fileInput.multiple && this.#files.size > 0;
    const suffix = this.#textarea.hidden && this.#textarea.value ? ", instead of the pasted text" : "";
    const chips = this.#files.values().map(({ name, wordCount, error }) => {
      const detail = error ? "not read" : formatCount(wordCount, "word") + suffix;
      const chip = createChip(name, detail, () => this.#removeFiles([name]));
      return Object.assign(chip, error && { className: "rejected", title: error });
    });
    this.#root.querySelector(".chips").replaceChildren(...chips);
    this.#root.querySelector(".remove-all").hidden = this.#files.size < 2;
  }
}
