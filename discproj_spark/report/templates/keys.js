// The keyboard. Letters are shortcuts only where nothing can be typed.

function onSearchKey(event) {
  if (event.isComposing) return;
  if (event.key === "Enter") {
    // The focus stays here, lest the next word be taken for shortcuts.
    open(shown[0], "pushState", false);
    event.target.select();
  } else if (event.key === "ArrowDown" || event.key === "Escape") open(openItem() ?? shown[0]);
  else return;
  event.preventDefault();
}

// On a Cyrillic or Greek layout, a key goes by the Latin letter at its place.
function letter({ key, code }) {
  return /^[^\x20-\x7e]$/u.test(key) ? code.replace("Key", "").toLowerCase() : key.toLowerCase();
}

function onKey(event) {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input")) return;
  const current = [...bodies].find(([, body]) => body.contains(target))?.[0] ?? openItem();
  const { top, bottom } = listing.getBoundingClientRect();
  const isInSight = top < innerHeight && bottom > one("nav").offsetHeight;
  const step = (by) => open(shown[shown.indexOf(current) + by] ?? current);
  const key = letter(event);
  if (key === "escape" && listing.contains(target)) focus(current ?? shown[0]);
  else if (target.matches("select")) return;
  else if (key === "/") {
    one("#q").focus();
    one("#q").select();
  } else if (!isInSight || (event.repeat && key !== "j" && key !== "k")) return;
  else if (key === "s") save();
  else if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else if (!current) return;
  else if (key === "y" || key === "x") {
    if (!judge(current, key === "y" ? "kept" : "rejected")) return;
    step(1);
    steps.at(-1).movedTo = openItem();
    lastJudged = current;
  } else if (key === "u") undo(current);
  else if (key === "e") {
    open(current);
    const input = bodies.get(current).querySelector("input");
    input.focus();
    input.setSelectionRange(input.value.length, input.value.length);
  } else return;
  event.preventDefault();
}
