// Route the URL fragment to a view, and load examples into their views.
import "./compare.js";
import { loadPair, loadSharedPair } from "./detect.js";
import { loadDraft } from "./rewrite.js";
import "./diff.js";

const views = [...document.querySelectorAll("[data-view]")];
/** The browser cannot restore these itself, because all views share one document. */
const scrollOffsets = history.state?.scrollOffsets ?? {};
const focusedElements = new Map();
let activeView = null;

function showActiveView() {
  const [name, query] = location.hash.slice(1).split("?");
  activeView = views.find((view) => view.dataset.view === name) ?? views[0];
  for (const view of views) view.hidden = view !== activeView;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${activeView.dataset.view}` ? "page" : null;
  }
  document.title = `${activeView.ariaLabel} · paratypes`;
  scrollTo(0, scrollOffsets[activeView.dataset.view] ?? 0);
  if (name === "detect" && query) {
    history.replaceState(null, "", "#detect"); // otherwise a reload would load the link again
    loadSharedPair(new URLSearchParams(query));
  }
}

history.scrollRestoration = "manual";
addEventListener("hashchange", () => {
  scrollOffsets[activeView.dataset.view] = scrollY;
  showActiveView();
  activeView.querySelector("h1").focus({ preventScroll: true });
  focusedElements.get(activeView)?.focus({ preventScroll: true });
});
addEventListener("scrollend", () => {
  scrollOffsets[activeView.dataset.view] = scrollY;
  history.replaceState({ scrollOffsets }, "");
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { text1, text2, text, type } = button?.dataset ?? {};
  if (!text1 && !text) return;
  const viewName = text1 ? "detect" : "rewrite";
  if (viewName !== activeView.dataset.view) {
    focusedElements.set(activeView, button);
    scrollOffsets[viewName] = 0;
    location.hash = viewName;
  }
  if (text1) loadPair({ text1, text2, summary: false }, true);
  else loadDraft(text, type);
});

// By default, dropping a file outside a drop zone navigates to it and discards the input.
for (const eventType of ["dragover", "drop"]) {
  addEventListener(eventType, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}

showActiveView();
