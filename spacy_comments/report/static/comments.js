// Comments, and the searchable list of them.
"use strict";

const PAGE_SIZE = 30;
const FOLD_LENGTH = 520;

/** The comment's text, with its quotations marked and the sentence behind `link` underlined. */
function commentText(comment, link) {
  const { text } = comment;
  const offset = offsetsIn(text);
  const quotes = (comment.quotes ?? []).map((range) => range.map(offset));
  const own = link ? [link.comment_start, link.comment_end].map(offset) : [0, 0];
  const showOwn = own[1] - own[0] < text.trim().length;
  const cuts = [...new Set([0, text.length, ...own, ...quotes.flat()])].sort((a, b) => a - b);
  let quote = 0;
  const parts = cuts.slice(0, -1).map((from, at) => {
    const part = text.slice(from, cuts[at + 1]);
    while (quotes[quote]?.[1] <= from) quote++;
    if (quotes[quote]?.[0] <= from) return el("mark", { title: "Quoted" }, part);
    return showOwn && own[0] <= from && from < own[1] ? el("span.own", null, part) : part;
  });
  return el("p.said", userText, parts);
}

function foldable(node, length) {
  if (length <= FOLD_LENGTH) return node;
  node.classList.add("folded");
  const toggle = el("button.unfold", { "aria-expanded": false }, "Read more");
  toggle.addEventListener("click", () => {
    const isFolded = node.classList.toggle("folded");
    Object.assign(toggle, { ariaExpanded: !isFolded, textContent: isFolded ? "Read more" : "Read less" });
  });
  return [node, toggle];
}

function replyContext(comment) {
  const parent = commentsById.get(comment.parent_id);
  if (!parent) return null;
  const name = parent.deleted ? "a deleted comment" : el("bdi", null, parent.author || "a comment");
  const stance = comment.replyStance;
  const label = el("span", null, "Reply to ", name, stance && stanceMark(stance, STANCES[stance].verb));
  if (parent.deleted) return el("p.reply", null, label);
  const details = el("details.reply", null, el("summary", null, label));
  details.addEventListener("toggle", () => details.append(commentText(parent)), { once: true });
  return details;
}

function linkButton(link, isCurrent) {
  const words = STANCES[link.stance];
  return el(
    "button.answers",
    { onclick: (event) => locate(event.currentTarget.closest(".comment"), [link]) },
    words ? stanceMark(link.stance, `${words.verb} ${words.to}`) : el("span.stance", null, "Answers"),
    el("span.excerpt", isCurrent ? null : userText, isCurrent ? "this sentence" : `“${link.sentence.text}”`),
    link.quote && el("span.tag", null, "quoted"),
  );
}

/** `link` is given where the list is of one sentence's comments. */
function drawComment(comment, link) {
  const links = link ? [link] : comment.links;
  const node = el(
    "li.comment",
    null,
    el(
      "p.byline",
      null,
      el("bdi.author", null, comment.author || "A reader"),
      comment.created && el("time", { datetime: comment.created }, moment(comment.created)),
      Boolean(comment.votes) && el("span", null, counted(comment.votes, "vote")),
    ),
    replyContext(comment),
    foldable(commentText(comment, link), comment.text.length),
    links.map((each) => linkButton(each, each === link)),
  );
  if (links.length) {
    node.classList.add("linked");
    node.addEventListener("click", (event) => {
      if (!event.target.closest("button, details") && getSelection().isCollapsed) locate(node, links);
    });
  }
  return node;
}

const time = (comment) => (comment.time ??= Date.parse(comment.created) || 0);
const ORDERS = [
  { name: "Most votes", needs: "votes", compare: (a, b) => (b.votes ?? 0) - (a.votes ?? 0) },
  { name: "Oldest first", needs: "created", compare: (a, b) => time(a) - time(b) },
  { name: "Newest first", needs: "created", compare: (a, b) => time(b) - time(a) },
].filter(({ needs }) => comments.some((comment) => comment[needs]));

/** `entries` are a sentence's links, or comments as given by `asEntry`. */
function commentList(heading, entries, towards) {
  const list = el("ul.comments");
  const [status, footer] = [el("p.quiet.status", { role: "status" }), el("div")];
  const search = el("input", { type: "search", placeholder: "Search comments", "aria-label": "Search comments", oninput: update });
  const order = el("select", { "aria-label": "Order", onchange: update }, ORDERS.map(({ name }) => el("option", null, name)));
  const filters = stanceFilters(entries, towards, update);

  function update() {
    const stance = filters?.querySelector(":checked").value;
    const matches = matcher(search.value);
    const isFound = (comment) => matches((comment.folded ??= folded(`${comment.text} ${comment.author ?? ""}`)));
    const shown = entries.filter((entry) => (!stance || entry.stance === stance) && (!search.value || isFound(entry.comment)));
    if (ORDERS.length) shown.sort((a, b) => ORDERS[order.selectedIndex].compare(a.comment, b.comment));
    status.textContent = shown.length < entries.length ? `${number(shown.length)} of ${counted(entries.length, "comment")}` : "";
    fill(footer, paged(list, shown, (entry) => drawComment(entry.comment, entry.sentence && entry), PAGE_SIZE));
  }

  update();
  const tools = entries.length > 1 && [el("div.tools", null, search, ORDERS.length > 0 && order), filters];
  return el("section.all", null, el("h3", null, heading), tools, status, list, footer);
}

const asEntry = (comment) => ({ comment, stance: comment.stance });

function stanceFilters(entries, towards, onchange) {
  const counts = tally(entries);
  const present = Object.keys(STANCES).filter((stance) => counts[stance]);
  if (!present.length) return null;
  const choice = (value, label, count) =>
    el("label", null, el("input", { type: "radio", name: "stance", value, checked: value ? null : "" }), label, el("span.quiet", null, number(count)));
  return el(
    "fieldset.filters",
    { onchange },
    el("legend", null, `Stance towards ${towards}`),
    choice("", "All", entries.length),
    present.map((stance) => choice(stance, stanceMark(stance, STANCES[stance].name), counts[stance])),
  );
}
