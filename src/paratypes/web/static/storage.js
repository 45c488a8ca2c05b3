// Persist each view's state in this browser. IndexedDB is used because documents and reports can
// exceed the 5 MB quota of localStorage.

const STORE_NAME = "views";

const warning = document.querySelector("#storage-warning");
const clearButton = document.querySelector("#clear-storage");
const clearChannel = new BroadcastChannel("paratypes-clear");
const saveChannel = new BroadcastChannel("paratypes-save");
const stores = [];
/** The views that another tab has saved since this tab did. */
const staleViews = new Set();
let isCleared = false;

const database = new Promise((resolve, reject) => {
  const request = indexedDB.open("paratypes");
  request.onupgradeneeded = () => request.result.createObjectStore(STORE_NAME);
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** Commit the request that `createRequest(objectStore)` returns, and return its result. */
async function runTransaction(mode, createRequest) {
  const transaction = (await database).transaction(STORE_NAME, mode);
  const request = createRequest(transaction.objectStore(STORE_NAME));
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

function showWarning() {
  warning.hidden = false;
}

/** One record of a view's saved state: any value that `structuredClone` accepts. */
export class ViewStore {
  #key;
  #viewName;
  #state;
  #isRestoring = false;

  /** Call `restoreState(state)` asynchronously if `key` has a state, unless `save` runs first. */
  constructor(key, restoreState, viewName = key) {
    this.#key = key;
    this.#viewName = viewName;
    stores.push(this);
    /** Resolves after the state is restored, or if there is none. */
    this.restored = runTransaction("readonly", (store) => store.get(key))
      .catch(showWarning)
      .then((state) => {
        if (state === undefined || this.#state !== undefined) return;
        this.#isRestoring = true;
        try {
          restoreState((this.#state = state));
        } finally {
          this.#isRestoring = false;
        }
      });
  }

  save(state) {
    this.#state = state;
    // A job that ends in a background tab must not overwrite newer work.
    const isSuperseded = staleViews.has(this.#viewName) && !document.hasFocus();
    if (isCleared || isSuperseded || this.#isRestoring) return;
    // Replace all records of a stale view, so that a result is never paired with another tab's input.
    const wasStale = staleViews.delete(this.#viewName);
    const records = wasStale ? stores.filter((other) => other.#viewName === this.#viewName) : [this];
    const putRecords = (store) => records.map((record) => store.put(record.#state, record.#key)).at(-1);
    runTransaction("readwrite", putRecords).catch(showWarning);
    saveChannel.postMessage(this.#viewName);
  }
}

/** Reload without a shared link's texts, which resets every view. */
function resetPage() {
  isCleared = true;
  history.replaceState(null, "", location.hash.split("?")[0] || "/");
  location.reload();
}

saveChannel.onmessage = ({ data: viewName }) => staleViews.add(viewName);
clearChannel.onmessage = resetPage;
clearButton.hidden = false;
clearButton.onclick = async () => {
  if (!confirm("Delete the texts and results of every view from this browser?")) return;
  isCleared = true;
  await runTransaction("readwrite", (store) => store.clear()).catch(showWarning);
  clearChannel.postMessage(null);
  resetPage();
};
