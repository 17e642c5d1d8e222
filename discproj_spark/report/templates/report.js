"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Searching ignores case, accents and the way in which a gap is typed.
const fold = (text) =>
  text.normalize("NFD").toLowerCase().replace(/\p{M}/gu, "").replaceAll("ß", "ss")
    .replaceAll("ς", "σ").replace(/[^\p{L}\p{N}|]+/gu, " ").trim();

// A listing is a table with a <tbody> for each item, a search box and sortable columns.
function enliven(listing) {
  const table = listing.querySelector("table");
  const search = listing.querySelector("[type=search]");
  const onlyMarked = listing.querySelector("[type=checkbox]");
  const items = [...table.tBodies].map((body) => ({
    body, form: fold(body.dataset.form), words: fold(body.dataset.words),
  }));

  function filter() {
    const query = fold(search.value);
    for (const { body, form, words } of items) {
      const found = form.includes(query) || words.includes(query);
      body.hidden = !found || Boolean(onlyMarked?.checked && !("marked" in body.dataset));
    }
    const shown = items.filter(({ body }) => !body.hidden);
    const exact = shown.filter(({ form }) => form === query);
    table.append(...[...new Set([...exact, ...items])].map(({ body }) => body));
    listing.querySelector("output").value = `${shown.length} of ${items.length}`;
    listing.querySelector(".empty").hidden = shown.length > 0;
    table.parentElement.scrollTop = 0;
  }

  function sort(heading) {
    const numeric = heading.classList.contains("number");
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
    const key = ({ body }) => {
      const cell = body.rows[0].cells[heading.cellIndex];
      return cell.dataset.key ?? cell.textContent;
    };
    const compare = numeric ? (a, b) => a - b : new Intl.Collator().compare;
    items.sort((a, b) => compare(key(a), key(b)) * (descending ? -1 : 1));
    for (const other of all("th", table)) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    filter();
  }

  for (const heading of all("th", table)) heading.onclick = () => sort(heading);
  listing.oninput = filter;
  filter();
}

function setOpen(row, open) {
  row.nextElementSibling.hidden = !open;
  row.querySelector("button").setAttribute("aria-expanded", open);
}

function goTo(row) {
  const listing = row.closest(".listing");
  for (const input of all("input", listing)) [input.value, input.checked] = ["", false];
  listing.oninput();
  setOpen(row, true);
  row.scrollIntoView();
  listing.scrollIntoView();
  row.querySelector("button").focus({ preventScroll: true });
}

all(".listing").forEach(enliven);

const entries = new Map(all(".entry").map((row) => [row.cells[0].dataset.key, row]));
for (const row of entries.values()) {
  row.onclick = () => {
    setOpen(row, row.nextElementSibling.hidden);
    row.parentElement.scrollIntoView({ block: "nearest" });
  };
}
for (const mark of all("[data-entry]").filter((mark) => entries.has(mark.dataset.entry))) {
  mark.classList.add("linked");
  mark.onclick = () => goTo(entries.get(mark.dataset.entry));
}

document.querySelector("#system")?.addEventListener("change", ({ target }) => {
  for (const errors of all(".errors")) errors.hidden = errors.dataset.system !== target.value;
});
