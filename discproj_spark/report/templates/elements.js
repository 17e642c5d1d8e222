// Small pieces of the page. Text enters it only as text nodes.

const one = (selector) => document.querySelector(selector);

// element("p.quiet", { title: "…", onclick }, "text", child). Empty children are left out.
function element(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  made.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) made.addEventListener(key.slice(2), value);
    else made.setAttribute(key, value);
  }
  made.append(...children.flat(2).filter(Boolean));
  return made;
}

const number = (value) => (value === "" ? "" : Number(value).toLocaleString("en"));
const percent = (share) => (share === "" || share === null ? "" : `${Math.round(100 * share)}%`);
const address = (keys) => `#${new URLSearchParams(keys)}`;
const colour = (sense) => (DATA.senses.includes(sense) ? sense.split(".")[0].toLowerCase() : "");
// "Reason" says more than "Cause", but "Arg2-as-denier" less than "Concession".
const shortSense = (sense) => (sense ?? "").split(".").findLast((level) => !/^Arg\d/.test(level));
const longSense = (sense) => sense.replace(/^[^.]*\./, "");

// Each part is a sense and its share. Senses without shares get equal widths.
const bar = (...parts) =>
  element("span.bar", {}, parts.map(([sense, share]) =>
    element(`i.${colour(sense)}`, { style: `width:${percent(share ?? 1 / parts.length)}` })));

function senseOptions() {
  const indent = (sense) => "\u00a0".repeat(4 * (sense.split(".").length - 1));
  return DATA.senses.map((sense) => new Option(indent(sense) + sense.split(".").at(-1), sense));
}
