// The Rewrite view: its state, its requests to the server and its controls.
import { streamRequest } from "./client.js";
import { addSubmitHandler, copyText, formatCount, ResultPanel } from "./components.js";
import {
  acceptAll, addRequests, applyChoice, attachRun, createDraft, editText, FREEZE_TYPE, isFreeze, ORIGINAL,
} from "./draft.js";
import { findSelectedOccurrences, getSelectedSpan, renderEditor, textarea } from "./editor.js";
import { canMove, createHistory, moveHistory, pushState } from "./history.js";
import { activateFirstSentence, renderSentences } from "./sentences.js";
import { convertToCodePoints, convertToCodeUnits } from "./spans.js";
import { ViewStore } from "./storage.js";

const LOADING_MESSAGE = "Loading the rewriting model. The first download can take a few minutes…";
const TYPING_PAUSE_MS = 1000; // a longer pause starts a new undo step

const view = document.querySelector("[data-view=rewrite]");
const form = view.querySelector("form");
const panel = new ResultPanel(view);
const styleInputs = [...view.querySelectorAll("[name=style]")];
const [undoButton, redoButton, stopButton] = ["#undo", "#redo", "#stop"].map((id) => view.querySelector(id));

const state = {
  history: createHistory(createDraft()),
  /** The strength or goal. */
  style: "medium",
  /** Whether `style` also applies when there are change requests. */
  combinesStyle: false,
  seed: 0,
};
const store = new ViewStore("rewrite", (savedState) => updateState(savedState));
/** The run whose rows are arriving, or null. */
let activeRun = null;
let typing = { key: null, inputType: null, time: 0 };

const getDraft = () => state.history.states[state.history.index];
const hasChangeRequests = () => !getDraft().requests.every(isFreeze);

function updateState(fields = {}) {
  store.save(Object.assign(state, fields));
  renderView();
}

function setDraft(draft, mergeKey) {
  updateState({ history: pushState(state.history, draft, mergeKey) });
}

function renderView() {
  const draft = getDraft();
  renderEditor(draft, (removedRequests) => {
    setDraft({ ...draft, requests: draft.requests.filter((request) => !removedRequests.includes(request)) });
    textarea.focus();
  });
  renderSentences(draft, draft.run === activeRun, (sentence, choice) => {
    setDraft(applyChoice(draft, sentence, choice));
    showStatus(choice === ORIGINAL ? "Restored the sentence." : "Accepted into your text.");
  });
  const checkedValue = hasChangeRequests() && !state.combinesStyle ? "" : state.style;
  for (const input of styleInputs) input.checked = input.value === checkedValue;
  view.querySelector("#only-requests").hidden = !hasChangeRequests();
  undoButton.ariaDisabled = !canMove(state.history, -1);
  redoButton.ariaDisabled = !canMove(state.history, 1);
  stopButton.hidden = !activeRun;
  const { states, index, mergeKey } = state.history;
  view.querySelector("#example-note").hidden = !(mergeKey === "example" && states[index - 1].text);
}

function showStatus(message) {
  if (!activeRun) panel.status.textContent = message;
}

function createRequestBody() {
  const { text, requests } = getDraft();
  const selection = getSelectedSpan();
  const types = (selection ? requests.filter(isFreeze) : requests).map(({ type, span }) => {
    return { type, span: span && convertToCodePoints(text, span) };
  });
  const { value, dataset } = styleInputs.find((input) => (selection ? input.value === state.style : input.checked));
  const style = value && { [dataset.option]: value };
  return { text, types, selection: selection && convertToCodePoints(text, selection), seed: state.seed++, ...style };
}

/** Request rewrites. With `mergeKey`, they join that undo step. */
async function runGeneration(mergeKey) {
  if (!getDraft().text.trim()) {
    panel.showError("Your text is empty.");
    return textarea.focus();
  }
  const body = createRequestBody();
  const run = { text: body.text, spans: [], results: [], failures: [] };
  activeRun = run;
  renderView();
  await panel.runJob(
    "Rewriting…",
    (signal) => receiveRows(run, body, mergeKey, signal),
    () => {
      const rewrittenCount = run.results.filter(({ texts }) => texts.length).length;
      panel.status.textContent = `${rewrittenCount} of ${formatCount(run.spans.length, "sentence")} rewritten`;
    },
  );
  if (activeRun === run) activeRun = null;
  renderView();
}

async function receiveRows(run, body, mergeKey, signal) {
  for await (const row of streamRequest("/view/generate", body, signal)) {
    if (row.spans) {
      run.spans = convertToCodeUnits(run.text, row.spans);
      activateFirstSentence();
      setDraft(attachRun(getDraft(), run), mergeKey);
      panel.status.scrollIntoView({ block: "nearest" });
      showLoadingStatus(run, signal);
    } else if (row.texts) {
      run.results.push(row);
      panel.status.textContent = `Rewriting… ${run.results.length} of ${run.spans.length}`;
    } else {
      run.failures = row.failures;
    }
    updateState();
  }
}

async function showLoadingStatus(run, signal) {
  // Errors are ignored here, because the concurrent generation request reports them.
  const health = await fetch("/health", { signal }).then((response) => response.json()).catch(() => null);
  const isWaiting = !signal.aborted && !run.results.length;
  if (health && health.generator !== "ready" && isWaiting) panel.status.textContent = LOADING_MESSAGE;
}

function requestChanges(type, spans) {
  textarea.selectionStart = textarea.selectionEnd;
  if (!hasChangeRequests()) state.combinesStyle = false;
  setDraft(addRequests(getDraft(), spans.map((span) => ({ type, span }))));
  if (type === FREEZE_TYPE) textarea.focus(); // the pressed button is now disabled or hidden
}

function handleInput({ inputType, timeStamp }) {
  const isTyping = /^(insertText|insertCompositionText|deleteContent)/.test(inputType);
  const continuesStep = isTyping && inputType === typing.inputType && timeStamp - typing.time < TYPING_PAUSE_MS;
  typing = { key: continuesStep ? typing.key : `typing ${timeStamp}`, inputType, time: timeStamp };
  const previousDraft = getDraft();
  setDraft(editText(previousDraft, textarea.value, textarea.selectionEnd), typing.key);
  if (getDraft().requests.length < previousDraft.requests.length) {
    showStatus("This edit removed a freeze or a request. Undo restores it.");
  } else if (!getDraft().sentences.length) {
    showStatus("");
  }
}

function moveInHistory(stepCount) {
  if (!canMove(state.history, stepCount)) return;
  updateState({ history: moveHistory(state.history, stepCount) });
  showStatus("");
}

export async function loadDraft(text, type) {
  await store.restored;
  state.combinesStyle = false;
  setDraft(createDraft(text, type ? [{ type, span: null }] : []), "example");
  textarea.selectionStart = textarea.selectionEnd;
  runGeneration("example");
}

addSubmitHandler(form, runGeneration);
textarea.addEventListener("input", handleInput);
// The browser's own history lacks accepted rewrites, so its menu commands and keys are redirected.
textarea.addEventListener("beforeinput", (event) => {
  const stepCount = { historyUndo: -1, historyRedo: 1 }[event.inputType];
  if (!stepCount) return;
  event.preventDefault();
  moveInHistory(stepCount);
});
document.addEventListener("keydown", (event) => {
  if (view.hidden || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  const stepCount = { z: event.shiftKey ? 1 : -1, y: event.ctrlKey && 1 }[event.key.toLowerCase()];
  if (!stepCount) return;
  event.preventDefault();
  moveInHistory(stepCount);
});
for (const input of styleInputs) {
  input.onchange = () => updateState({ style: input.value || state.style, combinesStyle: Boolean(input.value) });
}
for (const button of view.querySelectorAll(".types button, #freeze")) {
  button.onclick = () => requestChanges(button.value, [getSelectedSpan()]);
}
view.querySelector("#freeze-all").onclick = () => requestChanges(FREEZE_TYPE, findSelectedOccurrences());
undoButton.onclick = () => moveInHistory(-1);
redoButton.onclick = () => moveInHistory(1);
stopButton.onclick = () => {
  panel.clearOutput();
  panel.status.textContent = "Stopped.";
  textarea.focus();
};
view.querySelector("#accept-all").onclick = () => {
  setDraft(acceptAll(getDraft()));
  showStatus("Accepted into your text.");
};
view.querySelector("#copy-rewrite").onclick = () =>
  copyText(acceptAll(getDraft()).text).then(
    () => showStatus("Copied."),
    (error) => showStatus(error.message),
  );
renderView();
