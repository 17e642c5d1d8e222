// The form under an open item. What is typed is a mark at once, so leaving a field changes nothing.

const oneLine = (text) => text.replace(/\s+/g, " ").trim();
const toggled = (list, value) => (list.includes(value) ? list.filter((each) => each !== value) : [...list, value]);

// An item's examples, as pairs of a sentence and its English.
function examplesOf(item) {
  const [own, english] = cell(item, "example").split("\t").map((text) => text.split(" | "));
  return own.map((text, place) => [text, english[place] ?? ""]).filter(([text]) => text);
}

// A pair without English goes last, so that the two cells stay in step.
function examplesCell(pairs) {
  const sorted = pairs.filter(([text]) => text).sort((a, b) => !a[1] - !b[1]);
  return [0, 1].map((side) => sorted.map((pair) => pair[side]).filter(Boolean).join(" | ")).join("\t");
}

// Copies a pair of the corpus into the entry, unless the page has shortened it.
function exampleButton(item, form, texts) {
  const pair = texts.map(oneLine);
  const onclick = () => {
    edit(item, "example", examplesCell([...examplesOf(item).filter(([text]) => text !== pair[0]), pair]));
    form.replaceChildren(...fields(item, form));
    say(`“${cell(item, "connective")}” has ${examplesOf(item).length} in its list of examples.`);
  };
  return !/ … |\|/.test(texts.join("")) && element("button.link", { onclick }, "Add to the entry's examples");
}

function editor(item) {
  const form = element("div.editor");
  form.append(...fields(item, form));
  return form;
}

// `read` gives the cell's value for a text, and `check` what is wrong with that text.
function textField(item, column, label, text, { read = oneLine, check = () => "", lang = DATA.lang } = {}) {
  let before = null; // The item's marks before this typing began.
  const problem = element("span.problem", { role: "alert" });
  const oninput = () => {
    before ??= remember(item);
    restore(item, before);
    const fault = check(input.value);
    problem.textContent = fault && `Not stored. ${fault}`;
    input.ariaInvalid = Boolean(fault);
    if (fault) update(item);
    else applyEdit(item, column, read(input.value));
  };
  const onkeydown = (event) => {
    const { key, isComposing } = event;
    if (isComposing || !(key === "Escape" || (key === "Enter" && !problem.textContent))) return;
    event.preventDefault(); // Enter would go on to press the button that gets the focus.
    if (key === "Escape" && before) restore(item, steps.pop().before);
    redraw(item);
    focus(item);
  };
  const input = element("input", { name: column, value: text, lang, dir: "auto", oninput, onkeydown, onfocus: () => (before = null) });
  return element("label.field.wide", {}, label, input, problem);
}

// Arrow keys and letters change a closed list's value as they pass, so they choose nothing.
function senseList(onChoice) {
  let isBrowsing = false;
  const list = element("select", {
    "aria-label": "Add a sense",
    onpointerdown: () => (isBrowsing = false),
    onblur: () => (list.value = ""),
    onchange: () => !isBrowsing && list.value && onChoice(list.value),
    onkeydown: (event) => {
      isBrowsing = !([" ", "F4", "Enter"].includes(event.key) || event.altKey);
      if (event.key === "Enter" && list.value) {
        event.preventDefault();
        onChoice(list.value);
      }
    },
  }, new Option("Add a sense", ""), senseOptions());
  return list;
}

function fields(item, form) {
  const listed = (column) => names(cell(item, column));
  const asList = (text) => text.split(/[|;]/).map(tidy).filter(Boolean);
  const listField = (column, label, options) =>
    textField(item, column, label, listed(column).join(" | "), { read: (text) => asList(text).join(" | "), ...options });
  const group = (label, ...controls) =>
    element("div.field", { role: "group", "aria-label": label }, label, element("div.chips", {}, controls));
  // Sets a cell, draws the form again, and leaves the focus on a button, where the keys work.
  const choose = (column, value, name) => {
    edit(item, column, value);
    form.replaceChildren(...fields(item, form));
    const buttons = [...form.querySelectorAll(`button[name=${column}]`)];
    const next = buttons.find((button) => button.value === name) ?? buttons.at(-1);
    if (next) next.focus();
    else focus(item);
  };
  const chip = (column, name, text, isPressed, value) =>
    element(`button.${colour(name)}`, {
      name: column, value: name, title: name, "aria-pressed": isPressed, onclick: () => choose(column, value, name),
    }, text);

  const classes = listed("syntax");
  const senses = listed("senses");
  const ambiguous = cell(item, "ambiguous");
  const pairs = [...examplesOf(item), ["", ""]];
  const exampleField = (pair, side) =>
    textField(item, "example", ["Example", "Its English"][side], pair[side], {
      lang: [DATA.lang, "en"][side],
      check: (text) => (text.includes("|") ? "An example cannot hold |." : ""),
      read: (text) => {
        pair[side] = oneLine(text);
        return examplesCell(pairs);
      },
    });
  const exampleRows = pairs.map((pair) => element("div.line", {}, exampleField(pair, 0), exampleField(pair, 1)));
  exampleRows.at(-1).hidden = true;
  const addExample = ({ target }) => {
    exampleRows.at(-1).hidden = false;
    exampleRows.at(-1).querySelector("input").focus();
    target.disabled = true;
  };

  return [
    element("div.line", {},
      textField(item, "connective", "Headword", cell(item, "connective"), {
        read: tidy,
        check: (text) => refusal(tidy(text)) || clash(item, tidy(text), items.filter((each) => statusOf(each) !== NO_ROW)),
      }),
      listField("spellings", "Spellings, with | between them", {
        check: (text) => asList(text).map((word) => refusal(word) || clash(item, word, items.filter(isEntry))).find(Boolean) ?? "",
      }),
      listField("counterparts", "English counterparts, with | between them", { lang: "en" })),
    element("div.line", {},
      group("Senses",
        senses.map((sense) => chip("senses", sense, `${longSense(sense)} ✕`, true, toggled(senses, sense).join(" | "))),
        senseList((sense) => choose("senses", [...new Set([...senses, sense])].join(" | "), sense)))),
    element("div.line", {},
      group(classes.length > 1 ? `Classes, mainly ${classes[0]}` : "Classes",
        DATA.classes.map((name) => chip("syntax", name, name, classes.includes(name), toggled(classes, name).join(" | ")))),
      group("Other uses", [["yes", "ambiguous"], ["no", "always a connective"]].map(([value, text]) =>
        chip("ambiguous", value, text, ambiguous === value, ambiguous === value ? "" : value)))),
    ...exampleRows,
    element("div.line", {},
      (OWN_COLUMNS.some((column) => /^notes?$/i.test(column)) ? OWN_COLUMNS : [...OWN_COLUMNS, "note"])
        .map((column) => textField(item, column, column, cell(item, column), { lang: "" })),
      element("button.action", { onclick: addExample }, "Write an example"),
      element("button.action", { onclick: () => takeBack(item) }, "Undo my marks")),
  ];
}
