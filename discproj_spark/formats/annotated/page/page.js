// A connective is a <mark> for each part. The first part has its data, and takes the focus.
const byId = (id) => document.getElementById(id);
const boxes = [...document.querySelectorAll("#classes input")];
const connectives = [];
const connectiveOf = new Map();
let chosen = null;

function collect() {
  for (const article of document.querySelectorAll("article")) {
    const atOffset = new Map();
    for (const mark of article.querySelectorAll("mark")) {
      if (!atOffset.has(mark.dataset.at)) {
        const level1 = mark.dataset.sense.split(".")[0];
        const box = boxes.find((each) => each.value === level1) ?? boxes.at(-1);
        const connective = { index: connectives.length, article, box, data: mark.dataset, marks: [] };
        connectives.push(connective);
        atOffset.set(mark.dataset.at, connective);
      }
      const connective = atOffset.get(mark.dataset.at);
      connective.marks.push(mark);
      connectiveOf.set(mark, connective);
      mark.className = connective.box.value;
      mark.title = connective.data.sense;
    }
  }
}

// Offsets count code points, and the DOM counts UTF-16 units.
function position(article, offset) {
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data } = walker.currentNode;
    for (let unit = 0; unit < data.length; unit += data.codePointAt(unit) > 0xffff ? 2 : 1) {
      if (offset-- === 0) return [walker.currentNode, unit];
    }
  }
  return [article, article.childNodes.length];
}

function rangeOf(article, [start, end]) {
  const range = new Range();
  range.setStart(...position(article, start));
  range.setEnd(...position(article, end));
  return range;
}

function choose(connective) {
  chosen?.marks.forEach((mark) => mark.classList.remove("chosen"));
  CSS.highlights?.clear();
  chosen = connective;
  byId("hint").hidden = Boolean(chosen);
  byId("details").hidden = !chosen;
  if (!chosen) return;
  const { article, box, data, marks } = chosen;
  marks.forEach((mark) => mark.classList.add("chosen"));
  byId("details").className = box.value;
  byId("sense").textContent = data.sense.replaceAll(".", " › ") || "no sense";
  byId("probability").textContent = `probability ${data.p}`;
  const show = (id, parts) =>
    Object.assign(byId(id), { textContent: parts.join(" … "), lang: article.lang, dir: article.dir });
  show("words", marks.map((mark) => mark.textContent));
  JSON.parse(data.args).forEach((spans, index) => {
    const ranges = spans.map((span) => rangeOf(article, span));
    show(`arg${index + 1}`, ranges);
    CSS.highlights?.set(`arg${index + 1}`, new Highlight(...ranges));
  });
}

function step(by) {
  let index = chosen ? chosen.index + by : by > 0 ? 0 : connectives.length - 1;
  while (connectives[index] && !connectives[index].box.checked) index += by;
  connectives[index]?.marks[0].focus();
}

function applyBox(box) {
  for (const { marks } of connectives.filter((each) => each.box === box)) {
    marks.forEach((mark) => mark.classList.toggle("off", !box.checked));
    marks[0].tabIndex = box.checked ? 0 : -1;
  }
  if (chosen && !chosen.box.checked) choose(null);
}

collect();
for (const box of boxes) {
  const count = connectives.filter((each) => each.box === box).length;
  box.parentElement.querySelector("small").textContent = count.toLocaleString("en");
  if (count) box.parentElement.hidden = false;
  box.autocomplete = "off";
  box.addEventListener("change", () => applyBox(box));
}
if (!connectives.length) byId("hint").textContent = "No connective was found.";

const main = document.querySelector("main");
main.addEventListener("focusin", ({ target }) => {
  if (!connectiveOf.has(target)) return;
  choose(connectiveOf.get(target));
  if (target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest" });
});
main.addEventListener("click", ({ target }) => {
  const connective = connectiveOf.get(target);
  connective?.marks[0].focus({ preventScroll: true });
  if (connective) target.scrollIntoView({ block: "nearest" });
});
byId("previous").addEventListener("click", () => step(-1));
byId("next").addEventListener("click", () => step(1));
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // On a keyboard for another script, the keys in the places of N and P serve.
  const key = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
  if (key === "KeyN") step(1);
  if (key === "KeyP") step(-1);
  if (key === "Escape") {
    document.activeElement.blur();
    choose(null);
  }
});
