// An item's row, and what opens under it.

function tags(item) {
  const status = statusOf(item);
  const isAdded = status === "added" || (isEntry(item) && runCell(item, "status") === NO_ROW);
  const hasEdits = item.edited.length || marksOf(item).some((mark) => isPending(mark) && mark.column !== "status");
  return [
    isAdded ? "added" : hasEdits && "edited",
    status === "suggested" && "suggested",
    status === "" && item.cells.in_list === "no" && "new",
    status === NO_ROW && ["no entry", item.rule].filter(Boolean).join(": "),
    status === NO_ROW && item.cells.in_list && "listed",
  ].filter(Boolean);
}

function summaryRow(item, isOpen) {
  const status = statusOf(item);
  const senses = figures(cell(item, "senses"));
  const button = (name, sign, isPressed) =>
    element(`button.${name}`, { value: name, "aria-label": name, title: name, "aria-pressed": isPressed, tabindex: -1 }, sign);
  return element("tr.entry", { "data-status": status },
    element("td", {},
      element("button.headword", { "aria-expanded": isOpen, lang: DATA.lang }, cell(item, "connective")),
      tags(item).map((tag) => [" ", element("span.tag", {}, tag)])),
    element("td.quiet.optional", {}, names(cell(item, "syntax")).join(", ")),
    element("td.sense.minor", {}, senses.length > 0 && [bar(...senses), " ", shortSense(senses[0][0])]),
    element("td.words", {}, counterparts(item).slice(0, 3).join(", ")),
    element("td.number.total", {}, number(runCell(item, "total"))),
    element("td.number.optional", {}, percent(runCell(item, "connective_rate"))),
    element("td.number.optional.confidence", {}, percent(runCell(item, "confidence"))),
    element("td.marks", {},
      button("keep", "✓", status === "kept" || status === "added"),
      button("reject", "✕", status === "rejected")));
}

function detailRow(item) {
  const form = editor(item);
  const total = runCell(item, "total");
  const links = figures(runCell(item, "counterparts")).filter(([, times]) => times);
  let absence = "";
  if (!("total" in item.cells)) absence = "The next run finds its examples and its figures.";
  else if (!Number(total)) absence = "It does not occur in the corpus.";
  else if (!links.length) absence = "It is never tagged, and has no sure link to an English connective.";
  const [translations, sentences] = concordance(`target ${item.form}`, runCell(item, "connective"), {
    links, absence, action: (...texts) => exampleButton(item, form, texts),
  });
  return element("tr.detail", {}, element("td", { colspan: 8 }, element("div.concordance", {},
    item.rule && reason(item), element("aside", {}, senseShares(item), translations), sentences, form)));
}

function reason({ rule, entry, translations, cells }) {
  const other = entry && named(entry);
  return element("p.notice", {},
    `The rule ${rule} removed this candidate${DATA.rules[rule] ? `: it ${DATA.rules[rule]}` : ""}. `,
    other && ["See ", element("a.words", { href: address({ entry }) }, cell(other, "connective")), ". "],
    `${number(translations)} of its ${number(cells.total)} occurrences translate an English connective`,
    cells.confidence && `, and its confidence is ${percent(cells.confidence)}`,
    ". Keep it to make it an entry.");
}

function senseShares(item) {
  const senses = figures(runCell(item, "senses")).filter(([, share]) => share !== null).slice(0, 5);
  const { position, aligned, mean_dice: dice } = item.cells;
  return element("div.shares", {},
    senses.length > 0 && element("h4", {}, "Senses"),
    senses.map(([sense, share]) => element("p.figures", {},
      element("span", { title: sense }, longSense(sense)), bar([sense, share]), element("span", {}, percent(share)))),
    element("small", {}, position && `Mostly ${position}. `,
      Number(aligned) > 0 && `Aligned ${number(aligned)} times, mean Dice ${Number(dice).toFixed(2)}.`));
}
