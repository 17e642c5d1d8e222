// What the page lists: the rows of the run's table, the removed candidates, and added words.
// Each item has an id, a form, and the cells of its row in lexicon.tsv.

const NO_ROW = "candidate"; // The status of an item that the table lacks.
const OWN_COLUMNS = DATA.columns.slice(DATA.ownColumnsFrom);
const items = [
  ...DATA.items.map((item) => ({ ...item, id: item.cells.id })),
  ...DATA.candidates.map(
    ([connective, rule, total, translations, isListed, form, counterparts, confidence, entry]) => ({
      id: entryId(form || connective), form: form || connective, edited: [], rule, translations, entry,
      cells: { connective, total: `${total}`, counterparts, confidence, in_list: isListed ? "yes" : "" },
    })),
];
const byId = new Map();
items.forEach(register);
const inducedIds = new Set(DATA.induced.map(entryId));
const usages = new Map(DATA.usages);
const examples = new Map(DATA.examples);

function register(item) {
  while (byId.has(item.id)) item.id = entryId(item.id); // A renamed entry keeps its first form's id.
  byId.set(item.id, item);
}

function newItem(headword, id = entryId(asForm(headword))) {
  const item = { id, form: asForm(headword), edited: [], cells: { connective: headword } };
  items.unshift(item);
  register(item);
  return item;
}

// "but 30 | yet 2" gives [["but", 30], ["yet", 2]]. What a person set has no figures.
const figures = (cell) =>
  cell.split("|").map((each) => each.trim()).filter(Boolean).map((each) => {
    const [, name, figure] = each.match(/^(.*?)(?:\s+(\d[\d.]*))?$/s);
    return [name, figure === undefined ? null : Number(figure)];
  });
const names = (cell) => figures(cell).map(([name]) => name);

// A cell as the run wrote it. The examples and their English are one cell here, parted by a tab.
function runCell({ cells }, column) {
  if (column === "example") return `${cells.example ?? ""}\t${cells.example_english ?? ""}`;
  if (column === "status") return cells.status ?? NO_ROW;
  return Object.hasOwn(cells, column) ? cells[column] : "";
}

// The same as a curator would set it: without figures, and with "kept" for "added".
function runValue(item, column) {
  const text = runCell(item, column);
  if (["senses", "spellings", "counterparts"].includes(column)) return names(text).join(" | ");
  return column === "status" && text === "added" ? "kept" : text;
}

// Whether a curated table set the cell. The run's own estimates change with the corpus.
function isCurated(item, column) {
  if (column === "status") return ["kept", "rejected"].includes(runValue(item, column));
  return item.edited.includes(column) || OWN_COLUMNS.includes(column);
}
