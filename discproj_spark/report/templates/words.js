// Headwords: when two are the same, which ones a run refuses, and their ids.

// As `as_form`: case, spacing and the way in which a gap is typed make no other word.
const tidy = (text) =>
  text.normalize("NFC").replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, "").replace(/[’ʼ´]/g, "'")
    .split(/…|\.(?: ?\.){2,}/).map((part) => part.replace(/\s+/g, " ").trim()).filter(Boolean).join(" … ");
const asForm = (text) =>
  tidy(text).toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ").replaceAll("i\u0307", "i")
    .replace(/ ?(['-]) ?(?!…)/g, "$1").replace(/ ?([.,]) ?/g, "$1 ").replace(/ (?=['.,-])/g, "").trim();

// "so(,) dass" stands for two spellings.
const variants = (text) => [text.replace(/\(([^()]*)\)/g, "$1"), text.replace(/\([^()]*\)/g, "")];

// A search also ignores accents and punctuation.
const fold = (text) =>
  asForm(text).normalize("NFD").replace(/\p{M}/gu, "").replace(/[^\p{L}\p{N}]+/gu, " ").trim();

// Why the reader of the saved table would refuse or skip a word, if it would.
function refusal(word) {
  const times = (mark) => word.split(mark).length - 1;
  if (!variants(word).every(fold)) return "A connective needs letters.";
  if (/[?|;\ufffd]|^#|^```/.test(word)) return "A connective cannot hold ? | or ; or start with #.";
  if (times(" ") >= 12 || times(",") > 2) return "A connective has at most 12 words and 2 commas.";
  return "";
}

// As `entry_id`: the CRC-32 of an entry's first form.
function entryId(form) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(form)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return `c${(~crc >>> 0).toString(16).padStart(8, "0")}`;
}
