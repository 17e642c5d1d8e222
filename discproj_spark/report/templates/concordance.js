// A connective's translations beside its example pairs. Picking a translation shows its own pairs.

const FIRST_EXAMPLES = 12;
const FIRST_TRANSLATIONS = 7;
// The keys of `usages` and `examples`, by the headwords of each side.
const [english, tagged] = ["source ", "target "].map((side) =>
  new Map(DATA.usages.filter(([key]) => key.startsWith(side)).map(([key, { connective }]) => [connective, key])));

function command(word, lang, translation) {
  const quoted = (text) => (/^[\p{L}\p{M}]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
  const options = `--lang ${lang}${translation ? ` --counterpart ${quoted(translation)}` : ""} --limit 0`;
  const rest = word.startsWith("-") ? `${options} -- ${quoted(word)}` : `${quoted(word)} ${options}`;
  return element("code", {}, `discproj examples RUN ${rest}`);
}

function examplePair([translation, pairId, sense, target, source], action) {
  const marked = (pieces) => pieces.map((piece, place) => (place % 2 ? element("mark", {}, piece) : piece));
  return element(`li.${colour(sense)}`, {},
    element("p", { lang: DATA.lang, dir: "auto" }, marked(target)),
    element("p", {}, marked(source)),
    element("small", {}, [translation.startsWith("(") && translation, shortSense(sense), pairId].filter(Boolean).join(" · "),
      action?.(target.join(""), source.join(""))));
}

// The link to a translation's own counts. These differ where only one side's tagger accepts a pair.
function otherSide(key, word, translation) {
  const isEnglish = key.startsWith("source ");
  const other = usages.get((isEnglish ? tagged : english).get(translation));
  const times = new Map(Object.entries(other?.counterparts ?? {})).get(word) ?? 0;
  const href = address(isEnglish ? { entry: translation } : { english: translation, with: word });
  const differs = times !== usages.get(key).counterparts[translation];
  return (other || isEnglish) && element("small", {}, "See ", element("a", { href }, translation),
    differs ? `. It counts ${number(times)} such pairs, since each word counts only the occurrences that its own tagger accepts.` : ".");
}

// `key` is a side and a form. `links` stand in for the translations of a word that is never tagged.
// `action` makes a control for each pair, and `absence` says why there is no pair.
function concordance(key, word, { picked = "", links = [], action, absence = "" }) {
  const usage = usages.get(key);
  const lang = key.startsWith("source ") ? "en" : DATA.lang;
  const connectives = usage ? Object.entries(usage.counterparts) : links;
  const otherwise = Object.entries(usage?.otherwise ?? {});
  const counts = new Map([...connectives, ...otherwise]);
  const total = usage?.total ?? links.reduce((sum, [, times]) => sum + times, 0);
  const sentences = element("div.sentences");

  function pick(translation) {
    picked = counts.has(translation) ? translation : "";
    for (const each of translations.querySelectorAll("button")) each.ariaPressed = each.value === picked;
    const all = examples.get(key) ?? [];
    const pairs = picked ? all.filter(([label]) => label === picked) : all.slice(0, FIRST_EXAMPLES);
    const isConnective = usage && connectives.some(([name]) => name === picked);
    sentences.replaceChildren(
      element("ol.pairs", { tabindex: 0, "aria-label": "Examples" }, pairs.map((pair) => examplePair(pair, action))),
      element("div", {},
        element("small.command", {},
          usage ? [`${pairs.length} of ${number(counts.get(picked) ?? total)} shown. For all: `, command(word, lang, picked)]
            : absence || ["It is never tagged. For all its word links, sure or not: ", command(word, lang)]),
        isConnective && otherSide(key, word, picked)));
  }

  const line = ([name, times]) =>
    element("button.figures", { value: name, onclick: () => pick(name === picked ? "" : name) },
      element(name.startsWith("(") ? "span.quiet" : "span.words", {}, name),
      element("span.quiet", {}, percent(times / total)), bar([usage?.sense, times / total]),
      element("span", {}, number(times)));
  const rare = connectives.slice(FIRST_TRANSLATIONS);
  const translations = element("div.translations", {},
    counts.size > 0 && element("h4", {}, usage ? `Translations of its ${number(total)} tagged uses` : "English, by sure word links"),
    connectives.slice(0, FIRST_TRANSLATIONS).map(line),
    rare.length > 0 && element("details", rare.some(([name]) => name === picked) ? { open: "" } : {},
      element("summary", {}, `${rare.length} more`), element("div", {}, rare.map(line))),
    otherwise.map(line),
    counts.size > 1 && element("small", {}, "Click one for its examples."));
  pick(picked);
  return [translations, sentences];
}
