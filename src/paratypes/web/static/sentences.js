// The Rewrite view's output: the rewritten text, and the alternatives of one sentence.
import { createElement } from "./components.js";
import { findBrokenFreeze, getChoiceText, getShownChoice, ORIGINAL } from "./draft.js";

const view = document.querySelector("[data-view=rewrite]");
const paragraph = view.querySelector("#rewritten");
const alternatives = view.querySelector("#alternatives");
const [previousButton, nextButton] = view.querySelectorAll(".sentence-bar [data-step]");
const restoreButton = view.querySelector("#restore");
const fragmentsByResult = new WeakMap();
let activeIndex = 0;
let shownResult;

function getFragment(result) {
  if (!fragmentsByResult.has(result)) {
    fragmentsByResult.set(result, createElement("template", { innerHTML: result.html }).content);
  }
  return fragmentsByResult.get(result);
}

/** Show the run of `draft`. Its buttons call `onChoose(sentence, choice)`. */
export function renderSentences(draft, isRunning, onChoose) {
  const { text, run, sentences } = draft;
  view.querySelector(".rewrites").hidden = !sentences.length;
  const failures = sentences.length ? run.failures : [];
  view.querySelector("#failures").replaceChildren(...failures.map((message) => createElement("p", {}, message)));
  if (!sentences.length) return;
  const activeSentence = sentences.find(({ index }) => index >= activeIndex) ?? sentences.at(-1);
  const activateSentence = (sentence) => {
    activeIndex = sentence.index;
    renderSentences(draft, isRunning, onChoose);
  };

  const hadFocus = paragraph.contains(document.activeElement);
  const nodes = sentences.flatMap((sentence, position) => {
    const element = createSentenceElement(draft, sentence);
    element.ariaPressed = sentence === activeSentence;
    element.tabIndex = sentence === activeSentence ? 0 : -1;
    element.onclick = () => getSelection().isCollapsed && activateSentence(sentence);
    return [text.slice(sentences[position - 1]?.span[1] ?? 0, sentence.span[0]), element];
  });
  paragraph.replaceChildren(...nodes, text.slice(sentences.at(-1).span[1]));
  if (hadFocus) paragraph.querySelector("[aria-pressed=true]").focus();

  const position = sentences.indexOf(activeSentence);
  const moveBy = (step) => activateSentence(sentences.at((position + step) % sentences.length));
  for (const button of [previousButton, nextButton]) {
    button.hidden = sentences.length === 1;
    button.onclick = () => moveBy(Number(button.dataset.step));
  }
  paragraph.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (event.altKey || event.metaKey || !(step || ["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    if (step) moveBy(step);
    else alternatives.querySelector("button")?.focus();
  };
  view.querySelector("#sentence-title").textContent =
    sentences.length > 1 ? `Sentence ${position + 1} of ${sentences.length}` : "Alternatives";
  view.querySelector("#original").textContent = getChoiceText(draft, activeSentence, ORIGINAL);
  renderAlternatives(draft, activeSentence, isRunning, onChoose);
}

export function activateFirstSentence() {
  activeIndex = 0;
}

function createSentenceElement(draft, sentence) {
  const result = draft.run.results[sentence.index];
  const choice = getShownChoice(draft, sentence);
  const element = createElement("span", { role: "button", className: "sentence" });
  element.dataset.scope = "";
  element.classList.toggle("pending", !result);
  element.classList.toggle("accepted", choice !== ORIGINAL && sentence.choice !== null);
  if (choice === ORIGINAL) element.append(getChoiceText(draft, sentence, choice));
  else element.append(...getFragment(result).querySelectorAll(".pt-text")[choice].cloneNode(true).childNodes);
  return element;
}

function renderAlternatives(draft, sentence, isRunning, onChoose) {
  const result = draft.run.results[sentence.index];
  if (!result) {
    const message = isRunning ? "Rewriting this sentence…" : "Rewriting stopped before this sentence.";
    alternatives.replaceChildren(createElement("p", { className: "empty" }, message));
  } else if (result !== shownResult) {
    alternatives.replaceChildren(getFragment(result).cloneNode(true));
    for (const heading of alternatives.querySelectorAll(".pt-candidate .pt-rank")) {
      heading.append(createElement("button", { type: "button" }));
    }
  }
  shownResult = result;

  // `aria-disabled` keeps the keyboard focus on a button that has just been pressed.
  const configureButton = (button, choice, label, isCurrent) => {
    const frozenPhrase = findBrokenFreeze(draft, sentence, choice);
    button.textContent = frozenPhrase ? `Changes the frozen “${frozenPhrase}”` : label;
    button.ariaDisabled = isCurrent || Boolean(frozenPhrase);
    button.onclick = isCurrent || frozenPhrase ? null : () => onChoose(sentence, choice);
  };
  configureButton(restoreButton, ORIGINAL, "Restore original", getShownChoice(draft, sentence) === ORIGINAL);
  alternatives.querySelectorAll("button").forEach((button, choice) => {
    const isAccepted = sentence.choice === choice;
    configureButton(button, choice, isAccepted ? "Accepted" : "Accept", isAccepted);
    button.ariaLabel = `${button.textContent} rewrite ${choice + 1}`;
  });
}
