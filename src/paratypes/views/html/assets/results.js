// Linked highlights, tooltips and filters for every result on the page.
(() => {
  const installedFlag = Symbol.for("paratypes");
  if (window[installedFlag]) return; // each notebook output includes a copy of this script
  window[installedFlag] = true;

  const TOOLTIP_GAP_PX = 6;

  const queryAll = (selector, root) => [...root.querySelectorAll(selector)];
  const getKeys = (element) => element.dataset.keys.split(" ");
  const findByKey = (key, root) => queryAll(`[data-keys~="${key}"]`, root);
  const findMatch = (key, comparison) => comparison.querySelector(`[data-match="${key}"]`);
  const findAncestor = (target, selector) => target.closest?.(`.pt ${selector}`);

  let activeElements = [];
  let tooltip = null;

  /** Highlight every span of the change or match at `target`, and show its type's tooltip. */
  function activateHighlights(target) {
    const anchor = findAncestor(target, ":is([data-keys], [data-type])");
    activeElements.forEach((element) => element.classList.remove("pt-active"));
    activeElements = anchor?.dataset.keys
      ? findByKey(getKeys(anchor)[0], anchor.closest("[data-scope]"))
      : [];
    activeElements.forEach((element) => element.classList.add("pt-active"));
    if (tooltip) tooltip.hidden = true;
    if (anchor) showTooltip(anchor);
  }

  function showTooltip(anchor) {
    const typedElement = [anchor, ...activeElements].find((element) => element.dataset.type);
    const type = anchor.dataset.types?.split(" ")[0] ?? typedElement?.dataset.type;
    tooltip = type ? anchor.closest(".pt").querySelector(`[data-tooltip-for="${type}"]`) : null;
    if (!tooltip) return;
    tooltip.hidden = false;
    const anchorRect = anchor.getBoundingClientRect();
    const parentRect = tooltip.offsetParent.getBoundingClientRect();
    // Prefer a position outside the pair, so that the other text's highlight remains visible.
    const pairRect = (anchor.closest(".pt-pair, .pt-text") ?? anchor).getBoundingClientRect();
    const rowRect = (activeElements.find((element) => element.matches("li")) ?? anchor).getBoundingClientRect();
    const positionAbove = (rect) => rect.top - tooltip.offsetHeight - TOOLTIP_GAP_PX;
    const positionBelow = (rect) => rect.bottom + TOOLTIP_GAP_PX;
    const fitsViewport = (top) => top >= 0 && top + tooltip.offsetHeight <= innerHeight;
    const avoidsRow = (top) => top >= rowRect.bottom || top + tooltip.offsetHeight <= rowRect.top;
    const positions = [positionBelow(pairRect), positionBelow(rowRect), positionAbove(pairRect), positionBelow(anchorRect)];
    const top = positions.filter(avoidsRow).find(fitsViewport) ?? positionAbove(rowRect);
    const left = Math.min(anchorRect.left, parentRect.right - tooltip.offsetWidth);
    tooltip.style.top = `${top - parentRect.top}px`;
    tooltip.style.left = `${Math.max(0, left - parentRect.left)}px`;
  }

  /** Expand the match with `key`, and scroll to it in every pane except the clicked document. */
  function selectMatch(comparison, key, clickedElement) {
    queryAll(".pt-selected", comparison).forEach((element) => element.classList.remove("pt-selected"));
    queryAll(".pt-match[open]", comparison).forEach((match) => (match.open = false));
    if (!key) return;
    findMatch(key, comparison).open = true;
    findByKey(key, comparison).forEach((element) => element.classList.add("pt-selected"));
    for (const pane of queryAll(".pt-scroll", comparison)) {
      const [firstElement] = findByKey(key, pane);
      const isMatchList = firstElement?.matches("summary");
      if (!firstElement || (pane.contains(clickedElement) && !isMatchList)) continue;
      const distance = firstElement.getBoundingClientRect().top - pane.getBoundingClientRect().top;
      pane.scrollBy({ top: distance - (isMatchList ? 0 : pane.clientHeight / 4) });
    }
  }

  /** Show the matches whose `kind` and source are checked and, if any type is checked, that contain one. */
  function applyFilters(comparison) {
    const getCheckedValues = (name) =>
      queryAll(`[data-filter=${name}]:checked`, comparison).map((checkbox) => checkbox.value);
    const [matchKinds, types] = [getCheckedValues("kind"), getCheckedValues("type")];
    const hasCheckedType = (slugs = "") => slugs.split(" ").some((type) => types.includes(type));
    const matches = queryAll(".pt-match", comparison);
    const hiddenSources = queryAll("[data-filter=source]:not(:checked)", comparison).map(({ value }) => value);
    for (const element of queryAll("[data-source]", comparison)) {
      element.hidden = hiddenSources.includes(element.dataset.source);
    }
    const visibleKeys = new Set();
    for (const match of matches) {
      const { kind, changeTypes } = match.dataset;
      match.hidden ||= !matchKinds.includes(kind) || (types.length > 0 && !hasCheckedType(changeTypes));
      if (!match.hidden) visibleKeys.add(match.dataset.match);
    }
    for (const element of queryAll("[data-keys^=m]", comparison)) {
      const isExcluded = !getKeys(element).some((key) => visibleKeys.has(key));
      element.classList.toggle("pt-excluded", isExcluded);
      element.classList.toggle("pt-filter-hit", !isExcluded && hasCheckedType(element.dataset.types));
    }
    const countPrefix = visibleKeys.size < matches.length ? `${visibleKeys.size} of ` : "";
    comparison.querySelector(".pt-visible-count").textContent = countPrefix;
  }

  document.addEventListener("pointerover", ({ target }) => activateHighlights(target));
  document.addEventListener("focusin", ({ target }) => activateHighlights(target));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && activateHighlights(document));
  document.addEventListener("change", ({ target }) => {
    if (findAncestor(target, "[data-filter]")) applyFilters(target.closest(".pt"));
  });
  document.addEventListener("click", (event) => {
    const element = findAncestor(event.target, "[data-keys^=m]:not(.pt-excluded)");
    if (!element) return;
    event.preventDefault(); // otherwise a <summary> toggles its <details> a second time
    const comparison = element.closest(".pt");
    // A source passage can belong to several matches. Clicks step through them, then deselect.
    const keys = getKeys(element).filter((key) => !findMatch(key, comparison).hidden);
    const selectedIndex = keys.findIndex((key) => findMatch(key, comparison).open);
    selectMatch(comparison, keys[selectedIndex + 1], element);
  });
})();
