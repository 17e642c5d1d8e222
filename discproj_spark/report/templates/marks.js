// The curator's marks, and the table that they give.
//
// A mark sets one cell of one item. Beside its `value` it holds `base`, the run's value when it was
// last seen, and `saved`, the values that went into saved tables. After a rerun, these tell whether
// the mark is carried out, still to be carried out, or overruled by another table.

const STORAGE = `discproj marks ${DATA.lang} ${location.pathname}`;
const marks = new Map(); // item → column → mark

const marksOf = (item) => [...(marks.get(item)?.values() ?? [])];
const isPending = ({ value, base }) => value !== base;
const isUnsaved = ({ value, base, saved }) => value !== (saved.at(-1) ?? base);
const isMarked = (item) => marksOf(item).some(isPending);
const unsavedItems = () => [...marks.keys()].filter((item) => marksOf(item).some(isUnsaved));

function cell(item, column) {
  const mark = marks.get(item)?.get(column);
  return mark && isPending(mark) ? mark.value : runCell(item, column);
}
const statusOf = (item) => cell(item, "status");
const isEntry = (item) => ["", "kept", "added"].includes(statusOf(item));
const isEdited = (item, column) => item.edited.includes(column) || cell(item, column) !== runCell(item, column);

function putMark(item, mark) {
  if (!marks.has(item)) marks.set(item, new Map());
  marks.get(item).set(mark.column, { ...mark, base: runValue(item, mark.column) });
  // A mark that was saved and then taken back stays: the saved table must be overruled.
  if (mark.value === runValue(item, mark.column) && !mark.saved.length) marks.get(item).delete(mark.column);
  searchIndex.delete(item);
}

// `changes` are pairs of a column and its value.
function setCells(item, changes) {
  for (const [column, value] of changes) {
    putMark(item, { column, value, saved: marks.get(item)?.get(column)?.saved ?? [] });
  }
  storeMarks();
}

const snapshot = (item) => marksOf(item).map(({ column, value }) => [column, value]);
const restore = (item, changes) =>
  setCells(item, [...marksOf(item).map(({ column, base }) => [column, base]), ...changes]);

function withStorage(use) {
  try {
    return use(window.localStorage);
  } catch {
    one("#unstored").hidden = false;
    window.onbeforeunload = () => unsavedItems().length > 0 || undefined;
  }
}

function storeMarks() {
  const stored = [...marks.keys()].filter((item) => marksOf(item).length)
    .map((item) => ({ id: item.id, word: runCell(item, "connective"), marks: marksOf(item) }));
  withStorage((storage) => storage.setItem(STORAGE, JSON.stringify(stored)));
}

// "holds", "done" or "overruled".
function fate(item, mark) {
  const { column, value, base, saved } = mark;
  const now = runValue(item, column);
  const followsSave = saved.length > 0 && isUnsaved(mark);
  if (followsSave && (now === base || isCurated(item, column) || saved.includes(now))) return "holds";
  const isEstimated = value === "" && column !== "status" && !isCurated(item, column);
  const isDropped = value === "suggested" && now === NO_ROW; // Only induced words are suggested.
  if (now === value || ((isEstimated || isDropped) && !isUnsaved(mark))) return "done";
  if (now === base || saved.includes(now)) return "holds";
  if (!isCurated(item, column)) return isPending(mark) ? "holds" : "done";
  return isUnsaved(mark) ? "overruled" : "done";
}

// Gives the unsaved marks that the run's table overrules, in words.
function loadMarks() {
  const overruled = [];
  for (const { id, word, marks } of withStorage((storage) => JSON.parse(storage.getItem(STORAGE))) ?? []) {
    const known = byId.get(id) ?? named(word);
    const isMerged = known && known.id !== id && known.form !== asForm(word);
    const item = known ?? { edited: [], cells: { connective: word } };
    const fateOf = (mark) => (isMerged ? (isUnsaved(mark) ? "overruled" : "done") : fate(item, mark));
    const holding = marks.filter((mark) => fateOf(mark) === "holds");
    if (runCell(item, "status") !== NO_ROW || holding.some(({ column }) => column === "status")) {
      const owner = known ?? newItem(word, id);
      for (const mark of holding) putMark(owner, mark);
    }
    for (const { column, value } of marks.filter((mark) => fateOf(mark) === "overruled")) {
      overruled.push(`${word} (${column}: ${value || "empty"})`);
    }
  }
  storeMarks();
  return overruled;
}

// As `escape_cell` does for lexicon.tsv: no spreadsheet may split a cell, or take it for a formula.
function escapeCell(text) {
  const plain = text.replace(/[\s\p{Cc}]+/gu, " ").trim().replace(/^(?='*[=+\-@])/, "'");
  return /[",;]/.test(plain) ? `"${plain.replaceAll('"', '""')}"` : plain;
}

// A suggestion comes back by itself, unless a curator has written in it.
function isSaved(item) {
  if (statusOf(item) !== "suggested") return statusOf(item) !== NO_ROW;
  return isMarked(item) || item.edited.length > 0 || OWN_COLUMNS.some((column) => cell(item, column));
}

function savedCell(item, column) {
  if (column === "id") return item.id;
  if (column === "example") return cell(item, "example").split("\t")[0];
  if (column === "example_english") return cell(item, "example").split("\t")[1];
  // A candidate's figures would count as the curator's edits, since it has no checksums.
  const isFigure = runCell(item, "status") === NO_ROW && column !== "connective" && !isEdited(item, column);
  return isFigure ? "" : cell(item, column);
}

function saveTable() {
  const saved = items.filter(isSaved).sort((a, b) => ("status" in b.cells) - ("status" in a.cells));
  const marked = saved.flatMap(marksOf).filter(isPending).map(({ column }) => column);
  const columns = [...new Set([...DATA.columns, ...marked])];
  const rows = [columns, ...saved.map((item) => columns.map((column) => savedCell(item, column)))];
  const text = rows.map((row) => `${row.map(escapeCell).join("\t")}\n`).join("");
  const file = new Blob(["\ufeff", text], { type: "text/tab-separated-values" });
  element("a", { href: URL.createObjectURL(file), download: `curated-${DATA.lang}.tsv` }).click();
  for (const mark of [...marks.keys()].flatMap(marksOf).filter(isUnsaved)) mark.saved.push(mark.value);
  storeMarks();
}
