// Finding items by a word of either language, or by a sense.

// The English words of an item: the curator's, or those that it was tagged with, or its word links.
function counterparts(item) {
  const found = Object.keys(usages.get(`target ${item.form}`)?.counterparts ?? {});
  return found.length && !isEdited(item, "counterparts") ? found : names(cell(item, "counterparts"));
}

// A keyboard without umlauts gives "waehrend".
const typings = (text) => [fold(text), fold(text.normalize("NFD").replace(/(?<=[aou])\u0308/gi, "e"))];

const searchIndex = new Map();
function indexOf(item) {
  if (!searchIndex.has(item)) {
    const spellings = [cell(item, "connective"), ...names(cell(item, "spellings"))];
    const words = statusOf(item) === NO_ROW ? [] : [...counterparts(item), ...names(cell(item, "counterparts"))];
    searchIndex.set(item, {
      forms: spellings.flatMap(variants).map(asForm),
      spellings: spellings.flatMap(typings),
      english: words.map((word) => ` ${fold(word)} `),
      senses: names(cell(item, "senses")).map((sense) => ` ${fold(sense)}`),
    });
  }
  return searchIndex.get(item);
}

// The item that has this headword or spelling. An entry goes before a rejected row or a candidate.
function named(word, among = items) {
  const forms = variants(word).map(asForm);
  const found = among.filter((item) => indexOf(item).forms.some((form) => forms.includes(form)));
  return found.find(isEntry) ?? found[0];
}

// Why `item` cannot have this word, if one of `rivals` has it.
function clash(item, word, rivals) {
  const other = named(word, rivals.filter((each) => each !== item));
  if (!other) return "";
  const headword = cell(other, "connective");
  if (asForm(headword) !== asForm(word)) return `“${word}” is a spelling of “${headword}”.`;
  return isEntry(other) ? `“${headword}” is an entry already.` : `“${headword}” has a row already: keep that one.`;
}

// 0 for no match, and the more the better. A sense's name must be begun with four letters.
function relevance(item, query) {
  const { spellings, english, senses } = indexOf(item);
  if (spellings.includes(query)) return statusOf(item) === NO_ROW ? 3 : 4;
  const isFound =
    spellings.some((each) => each.includes(query)) ||
    english.some((each) => each.includes(` ${query} `)) ||
    (query.length > 3 && senses.some((each) => each.includes(` ${query}`)));
  return isFound ? (statusOf(item) === NO_ROW ? 1 : 2) : 0;
}

const hasSense = (item, sense) =>
  names(cell(item, "senses")).some((each) => `${each}.`.startsWith(`${sense}.`));
