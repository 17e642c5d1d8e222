// The table of items. `view` says what it shows, and is what the page's address holds.

const listing = one(".listing");
const table = listing.querySelector("table");
const PAGE = 400;
const view = { q: "", sense: "", show: "", sort: "", entry: "" };
const bodies = new Map();
let shown = [];
let limit = PAGE;

const hasStatus = (...statuses) => (item) => statuses.includes(statusOf(item));
const isCandidate = hasStatus(NO_ROW);
const isOpenToJudge = hasStatus("", "suggested");
const SELECTIONS = new Map([
  ["", ["Entries", (item) => !isCandidate(item) || view.q]],
  ["open", ["Not yet judged", isOpenToJudge]],
  ["new", ["Not in the given list", (item) => item.cells.in_list === "no"]],
  ["suggested", ["Suggested", hasStatus("suggested")]],
  ["rejected", ["Rejected by you", hasStatus("rejected")]],
  ["marked", ["Marked since the run", isMarked]],
  ["unsaved", ["Not yet saved", (item) => marksOf(item).some(isUnsaved)]],
  ["candidates", ["Removed by a rule", (item) => item.rule]],
  ["listed", ["Listed, but removed", (item) => item.rule && item.cells.in_list]],
  ...[...new Set(items.map((item) => item.rule).filter(Boolean))].map((rule) =>
    [`rule ${rule}`, [`Removed by ${rule}`, (item) => item.rule === rule]]),
]);

const openItem = () => byId.get(view.entry);
const isNumeric = (column) => ["total", "connective_rate", "confidence"].includes(column);

// Empty cells come last in either direction.
function sorted(list) {
  const column = view.sort.replace("-", "");
  const sign = view.sort.startsWith("-") ? -1 : 1;
  const key = (item) => (column === "counterparts" ? counterparts(item)[0] ?? "" : cell(item, column));
  const compare = isNumeric(column) ? (a, b) => a - b : new Intl.Collator().compare;
  return list.map((item) => [key(item), item])
    .sort(([a], [b]) => !a - !b || sign * compare(a, b)).map(([, item]) => item);
}

// Choose and order the items. Marking one does not do this, so no row moves under the hand.
function refresh() {
  const query = fold(view.q);
  const [, isSelected] = SELECTIONS.get(view.show) ?? SELECTIONS.get("");
  const current = openItem();
  const matches = query ? items.filter((item) => item === current || relevance(item, query)) : items;
  shown = matches.filter((item) => item === current || (isSelected(item) && (!view.sense || hasSense(item, view.sense))));
  if (view.sort) shown = sorted(shown);
  if (query) {
    const ranks = new Map(shown.map((item) => [item, relevance(item, query)]));
    shown.sort((a, b) => ranks.get(b) - ranks.get(a));
  }
  limit = Math.max(limit, shown.indexOf(current) + 1);
  bodies.clear();
  table.replaceChildren(table.tHead, ...shown.slice(0, limit).map(draw));
  for (const name of ["q", "sense", "show", "sort"]) one(`#${name}`).value = view[name];
  for (const heading of table.querySelectorAll("th[data-key]")) {
    const isSorted = view.sort.replace("-", "") === heading.dataset.key;
    heading.ariaSort = isSorted ? (view.sort.startsWith("-") ? "descending" : "ascending") : null;
  }
  const filtered = query ? matches.length - shown.length : 0;
  one("#filtered").hidden = !filtered;
  one("#filtered span").textContent = `The filters hide ${number(filtered)} ${filtered === 1 ? "match" : "matches"}.`;
  one("#none").hidden = !query || matches.length > 0;
  one("#more").hidden = shown.length <= limit;
  one("#add").textContent = query ? `Add “${tidy(view.q)}”` : "Add an entry";
  showProgress();
}

function showProgress() {
  const judged = items.filter(hasStatus("kept", "added", "rejected")).length;
  const left = items.filter(isOpenToJudge).length;
  Object.assign(one("progress"), { max: judged + left || 1, value: judged });
  one("#progress").textContent = `${number(judged)} judged, ${number(left)} left · ${number(shown.length)} shown`;
  const unsaved = unsavedItems().length;
  const state = unsaved ? ` (${unsaved} unsaved)` : [...marks.keys()].some(isMarked) ? " (all saved)" : "";
  one("#save").textContent = `Save table${state}`;
  one("#save").classList.toggle("main", unsaved > 0);
}

function draw(item) {
  const body = bodies.get(item) ?? element("tbody", { onclick: (event) => onClick(item, event) });
  const isOpen = item === openItem();
  body.replaceChildren(summaryRow(item, isOpen), ...(isOpen ? [detailRow(item)] : []));
  bodies.set(item, body);
  return body;
}

function redraw(item) {
  if (bodies.has(item)) draw(item);
  showProgress();
}

// As `redraw`, but an open form stays as it is.
function update(item) {
  bodies.get(item)?.rows[0].replaceWith(summaryRow(item, item === openItem()));
  showProgress();
}

function reveal(item) {
  const body = bodies.get(item);
  const fitting = listing.offsetHeight < innerHeight ? listing : null;
  for (const part of [body, body?.rows[0], fitting]) part?.scrollIntoView({ block: "nearest" });
}

function focus(item) {
  bodies.get(item)?.querySelector(".headword").focus({ preventScroll: true });
  reveal(item);
}

function record(how) {
  const entry = openItem() && cell(openItem(), "connective");
  try {
    history[how](null, "", address(Object.entries({ ...view, entry }).filter(([, value]) => value)));
  } catch {
    // Firefox and Safari refuse addresses that come as fast as a key repeats.
  }
}

function change(changes, how = "replaceState") {
  Object.assign(view, changes);
  limit = PAGE;
  lastJudged = null;
  say("");
  record(how);
  refresh();
  table.parentElement.scrollTop = 0;
}

function open(item, how = "replaceState", takesFocus = true) {
  const before = openItem();
  view.entry = item?.id ?? "";
  lastJudged = null;
  record(how);
  if (item && !bodies.has(item)) showMore();
  for (const each of new Set([before, item])) redraw(each);
  (takesFocus ? focus : reveal)(item ?? before);
}

function showMore() {
  table.append(...shown.slice(limit, (limit += PAGE)).map(draw));
  one("#more").hidden = shown.length <= limit;
}

function onClick(item, { target }) {
  if (target.matches(".marks button")) {
    const verdict = target.value === "keep" ? "kept" : "rejected";
    judge(item, target.ariaPressed === "true" ? unjudged(item) : verdict);
    bodies.get(item).querySelector(".headword").focus({ preventScroll: true });
  } else if (target.closest(".entry")) open(item === openItem() ? null : item, "pushState");
}

function startListing() {
  const isUseful = ([key, [, selects]]) =>
    ["", "open", "rejected", "marked", "unsaved"].includes(key) || items.some(selects);
  one("#show").append(...[...SELECTIONS].filter(isUseful).map(([key, [name]]) => new Option(name, key)));
  one("#sense").append(...senseOptions());
  for (const heading of table.querySelectorAll("th[data-key]")) {
    const { key, name } = heading.dataset;
    const [first, second] = isNumeric(key) ? [`-${key}`, key] : [key, `-${key}`];
    heading.onclick = () => change({ sort: view.sort === first ? second : first });
    one("#sort").append(...[first, second].map((sort) => new Option(`${name} ${sort === key ? "↑" : "↓"}`, sort)));
  }
  for (const name of ["q", "sense", "show", "sort"]) {
    one(`#${name}`)[name === "q" ? "oninput" : "onchange"] = ({ target }) => change({ [name]: target.value, entry: "" });
  }
  one("#review").onclick = () => {
    change({ q: "", sense: "", show: "open", sort: "confidence", entry: "" }, "pushState");
    open(shown[0]);
  };
  one("#filtered button").onclick = () => {
    change({ sense: "", show: "" });
    one("#q").focus();
  };
  one("#add").onclick = add;
  one("#save").onclick = save;
  one("#more").onclick = showMore;
  one("#q").onkeydown = onSearchKey;
  document.onkeydown = onKey;
}
