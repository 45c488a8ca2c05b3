// The Rewrite view's text editor, with its highlights and its list of requests.
import { createChip, formatCount } from "./components.js";
import { isFreeze } from "./draft.js";
import { alignSpan, computeEdit, findOccurrences } from "./spans.js";

const view = document.querySelector("[data-view=rewrite]");
const backdrop = view.querySelector(".backdrop");
const freezeAllButton = view.querySelector("#freeze-all");
export const textarea = view.querySelector("#draft");

/** Return the selected words' span, or null. */
export const getSelectedSpan = () => alignSpan(textarea.value, [textarea.selectionStart, textarea.selectionEnd]);

export function findSelectedOccurrences() {
  const span = getSelectedSpan();
  return span ? findOccurrences(textarea.value, textarea.value.slice(...span)) : [];
}

/** Show `draft`. A chip's button calls `removeRequests` with the requests that it represents. */
export function renderEditor({ text, requests }, removeRequests) {
  if (textarea.value !== text) {
    const { newEnd } = computeEdit(textarea.value, text);
    textarea.value = text;
    textarea.setSelectionRange(newEnd, newEnd);
  }
  backdrop.textContent = `${text}\n`;
  setHighlight("frozen", requests.filter(isFreeze));
  setHighlight("requested", requests.filter((request) => !isFreeze(request)));
  renderSelection();

  const describeSpan = (span) => (span ? `“${text.slice(...span)}”` : "anywhere");
  const groups = Map.groupBy(requests, ({ type, span }) => type + describeSpan(span).toLowerCase());
  const chips = [...groups.values()].map((group) => {
    const [{ type, span }] = group;
    const title = view.querySelector(`.types [value="${type}"] b`)?.textContent ?? "frozen";
    const detail = describeSpan(span) + (group.length > 1 ? ` (${group.length})` : "");
    return createChip(title, detail, () => removeRequests(group));
  });
  const list = view.querySelector("#requests");
  // The list is a live region, so rebuilding it would announce it again on every keystroke.
  const oldChips = [...list.children];
  if (`${chips.map((chip) => chip.textContent)}` !== `${oldChips.map((chip) => chip.textContent)}`) {
    list.replaceChildren(...chips);
  } else {
    oldChips.forEach((chip, index) => (chip.lastChild.onclick = chips[index].lastChild.onclick));
  }
}

function renderSelection() {
  const span = getSelectedSpan();
  const occurrenceCount = findSelectedOccurrences().length;
  view.querySelector("#target").textContent = span ? `Change “${textarea.value.slice(...span)}”` : "Change anywhere";
  view.querySelector(".primary").textContent = span ? "Rewrite selection" : "Rewrite";
  view.querySelector("#freeze").disabled = !span;
  freezeAllButton.hidden = occurrenceCount < 2;
  freezeAllButton.textContent = `Freeze all ${formatCount(occurrenceCount, "occurrence")}`;
  setHighlight("selected", [{ span }]); // a textarea hides its selection when it loses focus
}

function setHighlight(name, requests) {
  const node = backdrop.firstChild;
  const ranges = requests
    .filter(({ span }) => span)
    .map(({ span: [startOffset, endOffset] }) => {
      return new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset });
    });
  CSS.highlights?.set(name, new Highlight(...ranges));
}

document.addEventListener("selectionchange", renderSelection);
