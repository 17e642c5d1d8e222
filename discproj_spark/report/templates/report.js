// The page's address, and the sections other than the lexicon.

function showEnglish(word, picked) {
  one("#english select").value = word;
  one("#english .card").replaceChildren(...concordance(english.get(word), word, { picked }));
}

// "#entry=weil&q=because" restores the listing, and "#english=but&with=aber" shows a translation.
// An address such as "#scores" is the browser's to follow.
function follow() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  if (english.has(wanted.get("english"))) {
    showEnglish(wanted.get("english"), wanted.get("with"));
    one("#english").scrollIntoView();
  } else if (!location.hash || location.hash.includes("=")) {
    for (const key in view) view[key] = wanted.get(key) ?? "";
    const item = view.entry && (named(view.entry) ?? byId.get(entryId(asForm(view.entry))));
    if (view.entry) Object.assign(view, item ? { entry: item.id } : { entry: "", q: view.entry });
    lastJudged = null;
    refresh();
    if (location.hash) listing.scrollIntoView();
    if (item) focus(item);
  }
}

const overruled = loadMarks();
one("#overruled").hidden = !overruled.length;
one("#overruled").append(overruled.join("; "));
startListing();
if (english.size) {
  const words = [...english.keys()];
  one("#english select").append(...words.toSorted().map((word) => new Option(word, word)));
  one("#english select").onchange = ({ target }) => {
    history.replaceState(null, "", address({ english: target.value }));
    showEnglish(target.value);
  };
  showEnglish(words[0]);
}
refresh();
if (location.hash) follow();
window.onhashchange = follow;
// Another tab has changed the marks, and may show a later run.
window.onstorage = ({ key }) => key === STORAGE && location.reload();

one("#system")?.addEventListener("change", ({ target }) => {
  for (const errors of document.querySelectorAll(".errors")) {
    errors.hidden = errors.dataset.system !== target.value;
  }
});
