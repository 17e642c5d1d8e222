// What a curator does to an item, and taking it back.

const steps = []; // For each action, its item and that item's marks before it.
let lastJudged = null; // What `u` acts on after `y` or `x` has moved on.

const say = (text) => (one("#message").textContent = text);
const quoted = (item) => `“${cell(item, "connective")}”`;

function remember(item) {
  steps.push({ item, before: snapshot(item) });
  lastJudged = null;
  return steps.at(-1).before;
}

// Editing keeps an item that is not yet judged, and leaves a rejected one rejected.
function applyEdit(item, column, value) {
  const isKept = value !== runValue(item, column) && statusOf(item) !== "rejected" && !obstacle(item);
  setCells(item, isKept ? [[column, value], ["status", "kept"]] : [[column, value]]);
  update(item);
}

function edit(item, column, value) {
  remember(item);
  applyEdit(item, column, value);
}

// Why an item cannot become an entry, if it cannot.
function obstacle(item) {
  const word = cell(item, "connective");
  return isEntry(item) ? "" : refusal(word) || clash(item, word, items.filter(isEntry));
}

// The status that an item has without a verdict, also after a run has carried one out.
function unjudged(item) {
  if (!isCurated(item, "status")) return runCell(item, "status");
  return inducedIds.has(item.id) || inducedIds.has(entryId(item.form)) ? "" : "suggested";
}

// Whether the status could be set.
function judge(item, status) {
  const word = cell(item, "connective");
  const fault = ["", "kept"].includes(status) ? obstacle(item) : status === "rejected" && refusal(word);
  if (fault) {
    say(fault);
    return false;
  }
  remember(item);
  if (status === NO_ROW) restore(item, []);
  else setCells(item, [["status", status]]);
  say(`${quoted(item)} is ${["kept", "rejected"].includes(status) ? status : "not judged"}.`);
  if (status === NO_ROW) redraw(item);
  else update(item);
  return true;
}

function takeBack(item) {
  remember(item);
  restore(item, []);
  say(`${quoted(item)} is as the run has it.`);
  redraw(item);
  focus(item);
}

// Undo the last action on an item. If there was none since the page opened, clear its verdict.
function undo(current) {
  const item = lastJudged ?? current;
  const place = steps.findLastIndex((step) => step.item === item);
  if (place >= 0) {
    restore(item, steps.splice(place, 1)[0].before);
    say(`Undone for ${quoted(item)}.`);
  } else if (statusOf(item) === unjudged(item)) say(`There is nothing to undo for ${quoted(item)}.`);
  else if (judge(item, unjudged(item))) steps.pop();
  const earlier = lastJudged && steps.at(-1)?.movedTo === item ? steps.at(-1).item : null;
  open(item);
  lastJudged = earlier;
}

function add() {
  const word = tidy(view.q);
  const known = word && named(word);
  const fault = refusal(word) || (known && isEntry(known) && clash(null, word, [known]));
  if (fault) {
    say(word ? `Not added. ${fault}` : "Type the word first.");
    return one("#q").focus();
  }
  const item = known ?? newItem(word);
  change({ entry: item.id }, "pushState");
  judge(item, "kept");
  focus(item);
}

function save() {
  saveTable();
  say("Saved. Pass the newest download to: discproj run --output RUN --lexicon FILE");
  showProgress();
}
