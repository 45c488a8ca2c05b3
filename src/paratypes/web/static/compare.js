// The Compare view: a report for one document, or a table of several with a report for each.
import { createElement } from "./components.js";
import { createDownloadButton, DocumentView, requireDocuments } from "./document-view.js";
import { ViewStore } from "./storage.js";

const peersCheckbox = document.querySelector("#peers");
const peersStore = new ViewStore("compare-peers", (checked) => (peersCheckbox.checked = checked), "compare");
const view = new DocumentView("compare", { createBody, createRenderer, loadExample });

peersCheckbox.onchange = () => {
  peersStore.save(peersCheckbox.checked);
  view.markOutdated();
};

function createBody(sourcesInput, suspectsInput) {
  const { documents: suspects, rejectedFiles } = suspectsInput;
  const peers = peersCheckbox.checked && suspects.length > 1;
  if (!peers) requireDocuments(sourcesInput);
  requireDocuments(suspectsInput);
  // The rejected file was probably meant to replace the other one, whose result would mislead.
  if (suspects.length === 1 && rejectedFiles.length) {
    const errors = rejectedFiles.map((file) => file.error).join("\n");
    throw new Error(`${suspectsInput.label}: ${errors}\nRemove what was not read to check ${suspects[0].name}.`);
  }
  return {
    sources: sourcesInput.documents,
    suspects,
    peers,
    source_errors: sourcesInput.rejectedFiles.map((file) => file.error),
    failures: rejectedFiles.map(({ name, error }) => ({ suspect: name, error })),
  };
}

function createRenderer(output, result, saveResult) {
  const ranking = createElement("div", { className: "ranking" });
  const report = createElement("div", { className: "report", tabIndex: -1 });
  output.append(ranking, report);

  function showReport(row) {
    report.innerHTML = row.html;
    report.prepend(createDownloadButton("Download report", `${row.name}.report.html`, row.report));
    for (const button of ranking.querySelectorAll("th button")) {
      button.ariaCurrent = button.textContent === row.name ? "true" : null;
    }
  }

  function selectRow(row) {
    saveResult({ selectedName: row.name });
    showReport(row);
    report.focus({ preventScroll: true });
    report.scrollIntoView();
  }

  return (row) => {
    if (row.table_page) return ranking.prepend(createDownloadButton("Download table", "table.html", row.table_page));
    if (row.table) insertTableRow(ranking, row, () => selectRow(row));
    if (row.html && (!row.table || row.name === result.selectedName)) showReport(row);
  };
}

/** Merge the one-row table of `row` into `ranking`, by descending share and with failures last. */
function insertTableRow(ranking, row, onclick) {
  const table = createElement("div", { innerHTML: row.table });
  const tableRow = table.querySelector("tbody tr");
  const share = row.share ?? -1;
  tableRow.dataset.share = share;
  if (row.html) {
    const [cell] = tableRow.cells;
    cell.append(createElement("button", { type: "button", className: "link", onclick }, cell.firstElementChild));
  }
  const body = ranking.querySelector("tbody");
  if (!body) return ranking.append(table);
  body.insertBefore(tableRow, [...body.rows].find((other) => Number(other.dataset.share) < share) ?? null);
  const notes = new Set([...ranking.querySelectorAll("p.pt-warning")].map((note) => note.textContent));
  const newNotes = [...table.querySelectorAll("p.pt-warning")].filter((note) => !notes.has(note.textContent));
  ranking.querySelector(".pt-note").before(...newNotes);
}

async function loadExample(sourcesInput, suspectsInput) {
  const fetchFile = async (name) => new File([await (await fetch(`/static/${name}`)).blob()], name);
  const [article, essay] = await Promise.all(["article.txt", "essay.txt"].map(fetchFile));
  sourcesInput.addFiles([article]);
  suspectsInput.addFiles([essay]);
}
