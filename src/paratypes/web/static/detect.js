// The Detect view.
import { postRequest } from "./client.js";
import { addSubmitHandler, copyText, createElement, downloadFile, formatCount, ResultPanel } from "./components.js";
import { ViewStore } from "./storage.js";

const DEBOUNCE_MS = 500;
const MAX_AUTO_DETECT_LENGTH = 2000; // longer texts must be submitted explicitly
const MAX_LINK_LENGTH = 500_000; // Firefox rejects URLs over about a million characters

const view = document.querySelector("[data-view=detect]");
const panel = new ResultPanel(view);
const textareas = [...view.querySelectorAll("textarea")];
const summaryCheckbox = view.querySelector("#summary");
const exportBar = view.querySelector("#export");
const exportStatus = exportBar.querySelector("p");
let debounceTimer;

const state = {
  pair: { text1: "", text2: "", summary: false },
  /** Whether `pair` is an unedited example, which may be discarded. */
  isExample: false,
  /** The pairs that an example or a link replaced, newest first. */
  earlierPairs: [],
  /** The response of /view/detect for `pair`, or null. */
  result: null,
};
const store = new ViewStore("detect", (savedState) => {
  Object.assign(state, savedState);
  renderInputs();
  if (state.result) showResult(state.result);
  else scheduleDetection();
});

function updateState(fields) {
  store.save(Object.assign(state, fields));
  exportBar.disabled = !state.result;
  exportStatus.textContent = "";
}

function renderInputs() {
  [textareas[0].value, textareas[1].value] = [state.pair.text1, state.pair.text2];
  summaryCheckbox.checked = state.pair.summary;
  view.querySelector("#earlier-pairs").replaceChildren(...state.earlierPairs.map(createPairChip));
}

function createPairChip(pair) {
  const excerpt = (pair.text1.trim() || pair.text2).slice(0, 80);
  const createButton = (properties, label, action) => {
    const onclick = () => {
      action();
      textareas[0].focus();
    };
    return createElement("button", { type: "button", ...properties, onclick }, label);
  };
  const removePair = () => {
    updateState({ earlierPairs: state.earlierPairs.filter((other) => other !== pair) });
    renderInputs();
  };
  return createElement(
    "li",
    {},
    createButton({ className: "link" }, `Restore your text “${excerpt}”`, () => loadPair(pair)),
    createButton({ ariaLabel: `Remove “${excerpt}”` }, "×", removePair),
  );
}

function runDetection() {
  clearTimeout(debounceTimer);
  updateState({ result: null });
  const emptyTextarea = textareas.find((textarea) => !textarea.value.trim());
  if (emptyTextarea) {
    panel.showError(`${emptyTextarea.labels[0].textContent} is empty.`);
    return emptyTextarea.focus();
  }
  const { pair } = state;
  const fetchDetection = (signal) => postRequest("/view/detect", pair, signal);
  panel.runJob("Detecting…", fetchDetection, (result) => pair === state.pair && showResult(result));
}

function showResult(result) {
  updateState({ result });
  panel.output.innerHTML = result.html;
  const verdict = panel.output.querySelector(".pt-verdict b").textContent;
  panel.status.textContent = `${verdict}, ${formatCount(result.detection.changes.length, "change")}`;
}

function scheduleDetection() {
  clearTimeout(debounceTimer);
  if (textareas.every(({ value }) => value.trim() && value.length <= MAX_AUTO_DETECT_LENGTH)) {
    debounceTimer = setTimeout(runDetection, DEBOUNCE_MS);
  } else {
    panel.clearOutput();
  }
}

/** Show and detect `pair`. The user's own pair moves to the list of earlier pairs. */
export async function loadPair(pair, isExample = false) {
  await store.restored;
  const hasOwnText = !state.isExample && (state.pair.text1 + state.pair.text2).trim();
  const earlierPairs = [...(hasOwnText ? [state.pair] : []), ...state.earlierPairs].filter(
    ({ text1, text2 }) => text1 !== pair.text1 || text2 !== pair.text2,
  );
  updateState({ pair, isExample, earlierPairs, result: null });
  renderInputs();
  if (pair.text1.trim() && pair.text2.trim()) runDetection();
  else scheduleDetection();
}

export function loadSharedPair(parameters) {
  const [text1, text2] = ["text1", "text2"].map((name) => parameters.get(name) ?? "");
  return loadPair({ text1, text2, summary: parameters.has("summary") });
}

function createLink() {
  const { text1, text2, summary } = state.pair;
  const parameters = new URLSearchParams({ text1, text2, ...(summary && { summary }) });
  const link = `${location.origin}/#detect?${parameters}`;
  if (link.length > MAX_LINK_LENGTH) throw new Error("The texts are too long for a link. Save a file instead.");
  return link;
}

function formatResult() {
  const readText = (root, selector) => root.querySelector(selector).textContent.replace(/\s+/g, " ").trim();
  const changeLines = [...panel.output.querySelectorAll(".pt-changes li")].map((row, index) => {
    const [name, edit, effect] = [".pt-type b", ".pt-edit", ".pt-effect"].map((selector) => readText(row, selector));
    const label = readText(row, ".pt-effect b");
    return `${index + 1}. ${name}: ${edit} (${effect.replace(label, `${label},`)})`;
  });
  const [label, explanation] = ["b", "span"].map((tag) => readText(panel.output, `.pt-verdict ${tag}`));
  const verdict = label + (explanation.startsWith("that ") ? " " : ": ") + explanation;
  return [verdict, "", `Text 1: ${state.pair.text1}`, `Text 2: ${state.pair.text2}`, "", ...changeLines].join("\n");
}

function addCopyHandler(selector, createText, message) {
  view.querySelector(selector).onclick = async () => {
    try {
      await copyText(createText());
      exportStatus.textContent = message;
    } catch (error) {
      exportStatus.textContent = error.message;
    }
  };
}

addSubmitHandler(view.querySelector("form"), runDetection);
view.addEventListener("input", () => {
  const [text1, text2] = textareas.map((textarea) => textarea.value);
  updateState({ pair: { text1, text2, summary: summaryCheckbox.checked }, isExample: false, result: null });
  scheduleDetection();
});
view.querySelector("#swap").onclick = () => {
  updateState({ pair: { ...state.pair, text1: state.pair.text2, text2: state.pair.text1 } });
  renderInputs();
  runDetection();
};
addCopyHandler("#copy-result", formatResult, "Copied.");
addCopyHandler("#copy-link", createLink, "Copied. The link contains both texts.");
view.querySelector("#save-html").onclick = () => downloadFile("detection.html", state.result.file, "text/html");
view.querySelector("#save-json").onclick = () =>
  downloadFile("detection.json", `${JSON.stringify(state.result.detection)}\n`, "application/json");
