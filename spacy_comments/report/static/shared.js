// What both kinds of page use. These are classic scripts, since modules do not load from file://.
// Users' text only ever becomes a text node: nothing in the report parses a string as HTML.
"use strict";

const byId = (id) => document.getElementById(id);
const pageData = JSON.parse(byId("data").textContent);

const STANCES = {
  agree: { sign: "▲", name: "Agree", verb: "Agrees", to: "with" },
  disagree: { sign: "▼", name: "Disagree", verb: "Disagrees", to: "with" },
  neutral: { sign: "●", name: "Neutral", verb: "Neutral", to: "on" },
  unclear: { sign: "○", name: "Unclear", verb: "Stance unclear", to: "on" },
};

/** An element from "tag.class.class". Children that are null or false are left out. */
function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) node.append(child);
  return node;
}

const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const percent = (part, whole) => (part && part * 100 < whole ? "<1%" : `${Math.round((100 * part) / whole)}%`);

/** For search: without case or accents. */
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function matcher(query) {
  const words = folded(query).split(/\s+/);
  return (foldedText) => words.every((word) => foldedText.includes(word));
}

const dayFormat = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** Dates are shown as the source wrote them, whatever the viewer's time zone. */
function day(iso) {
  const date = new Date(iso.slice(0, 10));
  return isNaN(date) ? iso : dayFormat.format(date);
}

const moment = (iso) => (iso.length > 15 ? `${day(iso)}, ${iso.slice(11, 16)}` : day(iso));

/** A link to another site, or null unless the address is http(s). */
function outsideLink(address) {
  if (!/^https?:\/\//i.test(address ?? "") || !URL.canParse(address)) return null;
  const url = new URL(address);
  return el("a.outside", { href: url.href, rel: "noreferrer" }, url.hostname.replace(/^www\./, ""), " ↗");
}

function stanceMark(stance, ...label) {
  return el(`span.stance.${stance}`, null, el("span.sign", { "aria-hidden": true }, STANCES[stance].sign), label);
}

/** Draws a long list a page at a time. Gives the button that adds the next page. */
function paged(container, items, draw, pageSize) {
  let shown = 0;
  const more = el("button.more", { onclick: () => addPage()[0].querySelector("a, button")?.focus() });
  function addPage() {
    const nodes = items.slice(shown, shown + pageSize).map(draw);
    container.append(...nodes);
    shown += nodes.length;
    more.hidden = shown === items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    return nodes;
  }
  container.replaceChildren();
  addPage();
  return more;
}
