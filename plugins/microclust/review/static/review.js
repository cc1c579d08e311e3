// Keyboard navigation, selection and verdicts.
// The server renders all HTML: after a mutation, <main> is fetched again and replaced.

const MAX_UNDO_ENTRIES = 50;
const MAX_LABEL_LENGTH = 30;
const POLL_INTERVAL_MS = 3000;
const DOUBLE_CLICK_MS = 600;
const DOUBLE_CLICK_RADIUS_PX = 8;
const VERDICT_TARGET = "[data-cluster], [data-group], [data-author], [data-contact], [data-record]";

const queryOne = (selector, parent = document) => parent.querySelector(selector);
const queryAll = (selector, parent = document) => [...parent.querySelectorAll(selector)];

const { root: rootUrl, user: userName } = document.documentElement.dataset;
const statusElement = queryOne("#status");
const messages = statusElement.dataset;
/** The note and the category. They are rendered only where the user may judge. */
const draftInputs = queryAll("#note, #category");

function showStatus(...parts) {
  statusElement.textContent = statusElement.title = parts.join(" · ");
}

// State that outlives navigation. Its key has the user's name, because a tab outlives a login.

const storageKey = `microclust:${userName}`;
const session = { undoStack: [], failures: [], draft: {}, ...JSON.parse(sessionStorage.getItem(storageKey)) };

function saveSession() {
  session.undoStack = session.undoStack.slice(-MAX_UNDO_ENTRIES);
  for (const input of draftInputs) session.draft[input.id] = input.value;
  sessionStorage.setItem(storageKey, JSON.stringify(session));
  queryOne("#undo")?.toggleAttribute("hidden", !session.undoStack.length);
}

// Cursor and selection

const getNavigableRows = () =>
  queryAll("[data-row]:not(.pending)").filter((row) => !row.closest("details:not([open])"));
const getCurrentRow = () => queryOne("[data-row].current");
const getSelectedRows = () => getNavigableRows().filter((row) => queryOne("input:checked", row));

function setCurrentRow(row, { focus = true, scroll = true } = {}) {
  if (!row) return;
  getCurrentRow()?.classList.remove("current");
  row.classList.add("current");
  history.replaceState({ currentRowId: row.id }, "");
  if (focus) row.focus({ preventScroll: true });
  if (scroll) row.scrollIntoView({ block: "nearest" });
}

function moveCursor(offset) {
  const currentRow = getCurrentRow();
  const navigableRows = getNavigableRows();
  // The current row is pending if it was the last one when it was judged.
  const rows = queryAll("[data-row]").filter((row) => row === currentRow || navigableRows.includes(row));
  setCurrentRow(rows[rows.indexOf(currentRow) + offset]);
}

function setSelected(rows, isSelected) {
  for (const checkbox of rows.flatMap((row) => queryAll("input", row))) checkbox.checked = isSelected;
  updateSelectionCount();
}

function toggleCurrentSelection() {
  const row = getCurrentRow();
  if (row) setSelected([row], !getSelectedRows().includes(row));
}

function toggleAllSelections() {
  const rows = getNavigableRows();
  setSelected(rows, getSelectedRows().length < rows.length);
}

function updateSelectionCount() {
  const toolbar = queryOne("#selection");
  if (!toolbar) return;
  const selectedCount = getSelectedRows().length;
  queryOne("output", toolbar).value = selectedCount;
  toolbar.hidden = selectedCount === 0;
}

function toggleFamily() {
  const details = document.getElementById(`family-${getCurrentRow()?.dataset.family}`);
  if (!details) return;
  details.open = !details.open;
  if (!details.open) setCurrentRow(details.parentElement.previousElementSibling);
}

// Mutation queue

let mutationQueue = Promise.resolve();
let pendingCount = 0;
/** The id of the row that gets the cursor after the next refresh. */
let cursorTargetId = null;
/** The rows that this user has judged since the last refresh. */
const judgedRowIds = new Set();

/**
 * Run mutations one at a time in call order, and refresh the page after the last.
 * A mutation is plain data, so that a failed one can be stored and retried.
 */
function enqueueMutation(mutation) {
  pendingCount += 1;
  document.body.ariaBusy = "true";
  mutationQueue = mutationQueue
    .then(() => MUTATION_HANDLERS[mutation.type](mutation))
    .catch((error) => addFailure(mutation, error))
    .then(() => pendingCount === 1 && refreshMain())
    .catch(() => {
      for (const row of queryAll(".pending")) row.classList.remove("pending");
      showStatus(messages.refreshError);
    })
    .then(() => {
      pendingCount -= 1;
      if (!pendingCount) document.body.ariaBusy = null;
    });
}

/** Defer `navigate` until the queue is empty, because navigation discards unsent mutations. */
function deferNavigation(navigate) {
  if (pendingCount) mutationQueue.then(() => deferNavigation(navigate));
  else navigate();
}

async function postJson(path, body = {}) {
  const response = await fetch(rootUrl + path, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Microclust": "1" },
    body: JSON.stringify(body),
    keepalive: true,
  }).catch(() => null);
  const result = await response?.json().catch(() => null);
  if (response?.ok && result) return result;
  throw new Error(result?.detail ?? messages.networkError, { cause: { ...result, status: response?.status } });
}

/** Replace <main>, preserving the cursor, the selection, expanded families and typed input. */
async function refreshMain() {
  const response = await fetch(location.href);
  if (!response.ok || response.redirected) throw new Error(response.statusText);
  const html = await response.text();
  await markRecentVerdicts();
  // A mutation that was enqueued during the fetches makes this response stale.
  if (pendingCount > 1) return;
  // If another moderator's verdict removed the current row, the next key would judge an unread one.
  const currentRow = getCurrentRow();
  if (currentRow?.querySelector(".recent-verdict") && !judgedRowIds.has(currentRow.id) && !cursorTargetId) return;

  const getIds = (elements) => elements.map((element) => element.id);
  const findElements = (ids) => ids.map((id) => document.getElementById(id)).filter(Boolean);
  const oldRowIds = getIds(queryAll("[data-row]"));
  const cursorIndex = Math.max(oldRowIds.indexOf(currentRow?.id), 0);
  const expandedIds = getIds(queryAll("details[open]"));
  const selectedIds = getIds(getSelectedRows());
  const focusedInput = document.activeElement.closest("input[type=search], .note-field input");

  const newDocument = new DOMParser().parseFromString(html, "text/html");
  const filterForm = queryOne("form.filters");
  if (filterForm) queryOne("form.filters", newDocument)?.replaceWith(filterForm);
  queryOne("main").replaceWith(queryOne("main", newDocument));

  for (const details of findElements(expandedIds)) details.open = true;
  setSelected(findElements(selectedIds), true);
  const rows = getNavigableRows();
  const findRows = (ids) => findElements(ids).filter((row) => rows.includes(row));
  const previousRow = findRows(oldRowIds.slice(0, cursorIndex)).at(-1);
  const [nextRow] = findRows([cursorTargetId, ...oldRowIds.slice(cursorIndex)]);
  setCurrentRow(nextRow ?? rows[rows.indexOf(previousRow) + 1] ?? previousRow);
  cursorTargetId = null;
  judgedRowIds.clear();
  focusedInput?.focus();
}

// Failed mutations stay on the screen until they are retried, dismissed or replaced.

function addFailure(mutation, error) {
  setFailures([...session.failures, { mutation, message: error.message }]);
  for (const id of mutation.rowIds ?? []) document.getElementById(id)?.classList.remove("pending");
  showStatus();
}

function setFailures(failures) {
  session.failures = failures;
  saveSession();
  queryOne("#failures").replaceChildren(
    ...failures.map(({ mutation, message }) => {
      const element = queryOne("#failure-template").content.firstElementChild.cloneNode(true);
      queryOne(".failure-label", element).textContent = [mutation.label, mutation.body?.note].filter(Boolean).join(" · ");
      queryOne(".failure-message", element).textContent = message;
      return element;
    }),
  );
}

/** Remove the failure that contains `button`, and return its mutation. */
function removeFailure(button) {
  const index = queryAll(".failure").indexOf(button.closest(".failure"));
  const { mutation } = session.failures[index];
  setFailures(session.failures.toSpliced(index, 1));
  return mutation;
}

// Other moderators' verdicts

function getSubjects(rows, kind) {
  return rows.filter((row) => kind in row.dataset).map((row) => decodeURIComponent(row.dataset[kind]));
}

/** Return `rows`, followed by the clusters that their groups list. */
const expandGroups = (rows) => [...rows, ...rows.flatMap((row) => queryAll(".members > :not(.pending)", row))];

/** Label the rows that others have judged since <main> was rendered. No row is moved or removed. */
async function markRecentVerdicts() {
  const main = queryOne("main");
  if (!main.dataset.run) return;
  const rows = queryAll("[data-row]", main);
  const params = new URLSearchParams({ run: main.dataset.run, after: main.dataset.lastVerdictId });
  for (const kind of ["cluster", "group", "record"]) {
    for (const subject of getSubjects(rows, kind)) params.append(kind, subject);
  }
  const response = await fetch(`${rootUrl}verdicts/recent?${params}`).catch(() => null);
  // After a failure the labels are stale until the next poll. The server still detects conflicts.
  if (!response?.ok) return;
  const recentVerdicts = await response.json();
  for (const badge of queryAll(".recent-verdict", main)) badge.remove();
  const targets = expandGroups(rows);
  for (const { kind, subject, verdict, message } of recentVerdicts) {
    const row = targets.find((row) => getSubjects([row], kind)[0] === subject);
    const badge = document.createElement("bdi");
    badge.className = `badge recent-verdict ${verdict}`;
    badge.textContent = message;
    if (row) (queryOne(".metadata", row) ?? row).prepend(badge);
  }
}

async function pollRecentVerdicts() {
  try {
    if (!document.hidden && !pendingCount) await markRecentVerdicts();
  } finally {
    setTimeout(pollRecentVerdicts, POLL_INTERVAL_MS);
  }
}

/** Resolve to whether the user chooses to replace the verdict that `message` describes. */
function confirmReplacement(message, label) {
  const dialog = queryOne("#conflict");
  queryOne("h2", dialog).textContent = message;
  queryOne("bdi", dialog).textContent = label;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "replace"), { once: true });
  });
}

// Verdicts

function getLabel(rows) {
  const characters = [...queryOne("[data-label]", rows[0]).textContent.trim()];
  const ellipsis = characters.length > MAX_LABEL_LENGTH ? "…" : "";
  const remainder = rows.length > 1 ? ` +${rows.length - 1}` : "";
  return characters.slice(0, MAX_LABEL_LENGTH).join("") + ellipsis + remainder;
}

function recordVerdict(verdict, elements, isFamilyRequested) {
  const rows = elements.filter((element) => element?.matches(VERDICT_TARGET));
  if (!draftInputs.length || !rows.length) return;
  // A verdict on a group is on exactly the clusters that it lists.
  const includesFamilies = isFamilyRequested && !getSubjects(rows, "group").length;
  const { run, day, lastVerdictId } = queryOne("main").dataset;
  const body = {
    verdict,
    ...Object.fromEntries(draftInputs.map((input) => [input.id, input.value.trim()])),
    clusters: getSubjects(expandGroups(rows), "cluster"),
    includes_families: includesFamilies,
    authors: getSubjects(rows, "author"),
    contacts: getSubjects(rows, "contact"),
    records: getSubjects(rows, "record").map((record) => [run, record]),
    day,
    last_seen_verdict_id: lastVerdictId,
  };
  for (const input of draftInputs) input.value = "";
  saveSession();
  const familyIds = includesFamilies ? getSubjects(rows, "family") : [];
  markRowsPending([...rows, ...getNavigableRows().filter((row) => familyIds.includes(row.dataset.family))]);
  enqueueMutation({ type: "verdict", body, label: getLabel(rows), rowIds: rows.map((row) => row.id) });
}

/** Move the cursor past `judgedRows` optimistically, so the next key need not wait for the server. */
function markRowsPending(judgedRows) {
  setSelected(judgedRows, false);
  for (const row of judgedRows) judgedRowIds.add(row.id);
  const pendingRows = judgedRows.filter((row) => !("keepCursor" in row.dataset));
  for (const row of pendingRows) row.classList.add("pending");
  if (pendingRows.includes(getCurrentRow())) moveCursor(1);
}

/** Judge the selected rows, or the current row if none is selected. */
function recordKeyboardVerdict(verdict, { shiftKey }) {
  const selectedRows = getSelectedRows();
  const currentRows = getNavigableRows().filter((row) => row === getCurrentRow());
  // Test the Shift key and not the letter's case, or Caps Lock would judge whole families.
  recordVerdict(verdict, selectedRows.length ? selectedRows : currentRows, shiftKey);
}

function recordButtonVerdict(verdict, button) {
  if (button.closest("#selection")) return recordVerdict(verdict, getSelectedRows(), false);
  const row = button.closest(VERDICT_TARGET);
  // A family's buttons are outside any row. They name the cluster that the verdict extends from.
  const anchorId = button.closest("[data-anchor]")?.dataset.anchor;
  recordVerdict(verdict, [row ?? document.getElementById(`cluster-${anchorId}`)], !row);
}

async function saveVerdict(mutation) {
  const { body, label, rowIds } = mutation;
  let result;
  try {
    result = await postJson("verdicts", body);
  } catch (error) {
    const conflictingId = error.cause.conflicting_verdict_id;
    if (!conflictingId) throw error;
    if (!(await confirmReplacement(error.message, label))) return showStatus(`${messages.kept} ${label}`);
    return saveVerdict({ ...mutation, body: { ...body, last_seen_verdict_id: conflictingId } });
  }
  session.undoStack.push({ label, rowId: rowIds[0], verdictIds: result.verdict_ids });
  const getSubjectKey = ({ clusters, includes_families, authors, contacts, records } = {}) =>
    JSON.stringify([clusters, includes_families, authors, contacts, records]);
  setFailures(session.failures.filter((failure) => getSubjectKey(failure.mutation.body) !== getSubjectKey(body)));
  showStatus(`${messages[body.verdict]} ${label}`, result.summary);
  if (body.includes_families) showExclusions(result.exclusions_html.trim());
}

function showExclusions(html) {
  queryOne("#exclusions div").innerHTML = html;
  queryOne("#exclusions").hidden = !html;
}

/** Undo `mutation.entry`, which is by default the user's last verdict in this tab. */
async function undoVerdict(mutation) {
  // A failed undo keeps its entry, so a retry undoes the same verdict.
  mutation.entry ??= session.undoStack.pop();
  saveSession();
  if (!mutation.entry) return showStatus(messages.nothingToUndo);
  const { label, rowId, verdictIds, isOwnOnly = true } = mutation.entry;
  mutation.label = `${messages.undoLabel} ${label}`;
  const result = await postJson("verdicts/undo", { verdict_ids: verdictIds, is_own_only: isOwnOnly });
  cursorTargetId = rowId;
  showExclusions("");
  if (result.undone_ids.length) showStatus(`${messages.undone} ${label}`, result.summary);
  else showStatus(`${messages.alreadyUndone} ${label}`);
}

async function publishRun({ runId }) {
  await postJson(`runs/${runId}/publish`);
  location.assign(`${rootUrl}runs/${runId}`);
}

const MUTATION_HANDLERS = { verdict: saveVerdict, undo: undoVerdict, publish: publishRun };

function undoLastVerdict() {
  if (queryOne("#undo")) enqueueMutation({ type: "undo" });
}

// Event handlers

const showHelp = () => queryOne("#help").showModal();

const KEY_HANDLERS = {
  j: () => moveCursor(1),
  k: () => moveCursor(-1),
  s: (event) => recordKeyboardVerdict("spam", event),
  o: (event) => recordKeyboardVerdict("ok", event),
  c: (event) => recordKeyboardVerdict("none", event),
  x: toggleCurrentSelection,
  a: toggleAllSelections,
  n: () => queryOne("#note")?.focus(),
  g: () => queryOne("#category")?.focus(),
  u: undoLastVerdict,
  e: toggleFamily,
  b: () => deferNavigation(() => history.back()),
  "/": () => queryOne("input[type=search]")?.select(),
  "?": showHelp,
  escape: () => setSelected(getNavigableRows(), false),
};

const ACTION_HANDLERS = {
  undo: undoLastVerdict,
  help: showHelp,
  confirm: () => queryOne("#confirm").showModal(),
  retry: (button) => enqueueMutation(removeFailure(button)),
  dismiss: removeFailure,
  "dismiss-exclusions": () => showExclusions(""),
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || queryOne("dialog[open]")) return;
  // Choosing from a <datalist> sends a keydown event without a key.
  const key = event.key?.toLowerCase();
  if (event.target.matches("input:not([type=checkbox]), select")) {
    if (key === "escape" || (key === "enter" && draftInputs.includes(event.target))) {
      event.preventDefault();
      event.target.blur();
      setCurrentRow(getCurrentRow());
    }
  } else if (key === "enter") {
    if (event.target === getCurrentRow()) queryOne("[data-primary-link], td > a", event.target)?.click();
  } else if (Object.hasOwn(KEY_HANDLERS, key)) {
    event.preventDefault();
    // Auto-repeat only moves the cursor, so holding a key cannot record a second verdict.
    if (!event.repeat || key === "j" || key === "k") KEY_HANDLERS[key](event);
  } else {
    queryAll("a[data-key]").find((link) => link.dataset.key === key)?.click();
  }
});

let lastButtonClick = null;

// The first click of a double click can move another row, or another button, under the pointer.
addEventListener(
  "click",
  (event) => {
    // A click that a key generated has no position.
    if (!event.detail) return;
    const isRepeated =
      lastButtonClick &&
      event.timeStamp - lastButtonClick.timeStamp < DOUBLE_CLICK_MS &&
      Math.hypot(event.x - lastButtonClick.x, event.y - lastButtonClick.y) < DOUBLE_CLICK_RADIUS_PX;
    if (isRepeated) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.target.closest("[data-verdict], [data-undo], #undo, .failure button")) {
      lastButtonClick = event;
    }
  },
  { capture: true },
);

addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { verdict, action, undo: verdictId, publish: runId } = button?.dataset ?? {};
  if (verdict) {
    recordButtonVerdict(verdict, button);
  } else if (verdictId) {
    enqueueMutation({ type: "undo", entry: { label: `#${verdictId}`, verdictIds: [verdictId], isOwnOnly: false } });
  } else if (runId) {
    enqueueMutation({ type: "publish", label: messages.publishLabel, runId });
  } else {
    ACTION_HANDLERS[action]?.(button);
  }
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !pendingCount || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  deferNavigation(() => location.assign(link.href));
});

addEventListener("submit", (event) => {
  if (!pendingCount || event.target.method === "dialog") return;
  event.preventDefault();
  deferNavigation(() => event.target.requestSubmit());
});

addEventListener("focusin", ({ target }) => {
  setCurrentRow(target.closest("[data-row]"), { focus: false, scroll: false });
});

addEventListener("change", ({ target }) => {
  if (target.matches("select")) target.form.requestSubmit();
  else updateSelectionCount();
});

addEventListener("beforeunload", (event) => {
  // The request in flight survives unloading, because of `keepalive`. Queued requests do not.
  if (pendingCount > 1) event.preventDefault();
});

// A page restored from the back/forward cache would show stale verdicts.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

addEventListener("input", saveSession);

// In Airflow the page is in an iframe, which receives no key events until it has focus. A click on
// Airflow's link to the open page takes the focus away, and does not reload the iframe.
function restoreFocus({ target }) {
  const link = target.closest("a[href]");
  if (!link || !parent.location.pathname.startsWith(link.pathname)) return;
  window.focus();
  setCurrentRow(getCurrentRow(), { scroll: false });
}

if (window !== parent) {
  parent.addEventListener("click", restoreFocus);
  addEventListener("pagehide", () => parent.removeEventListener("click", restoreFocus));
}

for (const input of draftInputs) input.value = session.draft[input.id] ?? "";
setFailures(session.failures);
window.focus();
setCurrentRow(document.getElementById(history.state?.currentRowId) ?? getNavigableRows()[0], {
  scroll: Boolean(history.state),
});
setTimeout(pollRecentVerdicts, POLL_INTERVAL_MS);
