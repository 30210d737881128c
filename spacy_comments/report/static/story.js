// The article's text, shaded by how many comments answer each sentence.
"use strict";

const SHADES = 4;

function drawStory() {
  const linked = comments.filter((comment) => comment.links.length).length;
  const source = outsideLink(thread.url);
  fill(byId("dateline"), thread.published && el("span", null, day(thread.published)), source);
  fill(
    byId("standfirst"),
    comments.length ? counted(comments.length, "comment") : "No comments yet",
    thread.topics.length > 0 && ` on ${counted(thread.topics.length, "topic")}`,
    ".",
    linked > 0 && ` ${number(linked)} ${linked === 1 ? "answers" : "answer"} a sentence of the article.`,
    linked > 0 && " Select a shaded sentence to read what was said.",
    thread.other_language && " The comments seem to be in another language than the one analysed, so they have no stance.",
    !hasText && " The article’s text was not supplied, so no comment is linked to a sentence.",
  );
  fill(byId("text"), paragraphs());
  fill(byId("next"), readNext("Read next", thread.recommendations));
}

function paragraphs() {
  const { text } = thread;
  const breaks = /\n\s*\n/.test(text.trim()) ? /\n\s*\n/g : /\n/g;
  const pending = [...sentences.values()].sort((a, b) => b.from - a.from);
  const nodes = [];
  let parts = [];
  let at = 0;
  for (const { index: end, 0: gap } of [...text.matchAll(breaks), { index: text.length, 0: "" }]) {
    while (pending.at(-1)?.from < end) {
      const sentence = pending.pop();
      parts.push(text.slice(at, sentence.from), drawSentence(sentence));
      at = sentence.to;
    }
    if (at > end) continue; // the break is inside a sentence
    if (parts.length || text.slice(at, end).trim()) nodes.push(el("p", { dir: "auto" }, parts, text.slice(at, end)));
    parts = [];
    at = end + gap.length;
  }
  nodes.forEach((node, index) => node.classList.toggle("crosshead", isCrosshead(node, nodes[index + 1])));
  return nodes;
}

/** Plain text marks no headings: take a short, unpunctuated line before a full paragraph as one. */
const isCrosshead = (node, next) => /^\p{Lu}.{2,60}[\p{L}\p{N}]$/u.test(node.textContent) && next?.textContent.length > 120;

function drawSentence(sentence) {
  sentence.badge = el("span.badge", { lang: "en", role: "img" });
  sentence.node = el(
    "a.sentence",
    { href: `#sentence=${sentence.start}`, draggable: false },
    el("span.words", null, sentence.text),
    sentence.badge,
  );
  return sentence.node;
}

/** Shade by all comments, or by one topic's. */
function shade(topic) {
  const ranked = answered(topic);
  for (const { node, badge } of sentences.values()) {
    node.dataset.shade = 0;
    badge.hidden = true;
  }
  for (const { sentence, links } of ranked) {
    const counts = tally(links);
    const sides = ["agree", "disagree"].filter((stance) => counts[stance]);
    const label = [counted(links.length, "comment"), ...sides.map((side) => `${counts[side]} ${side}`)].join(", ");
    sentence.node.dataset.shade = Math.ceil((SHADES * links.length) / Math.max(ranked[0].links.length, SHADES));
    fill(sentence.badge, el("b", null, number(links.length)), sides.map((side) => stanceMark(side, number(counts[side]))));
    Object.assign(sentence.badge, { hidden: false, ariaLabel: label, title: label });
  }
  drawKey(topic);
}

function drawKey(topic) {
  byId("key").hidden = !sentences.size;
  const swatches = Array.from({ length: SHADES }, (_, at) => el("i", { "data-shade": at + 1 }));
  const hasStances = comments.some((comment) => comment.stance);
  fill(
    byId("key"),
    el("span.scale", null, "Fewer", el("span.swatches", null, swatches), "more comments"),
    topic && el("span", null, "on ", el("b", userText, topic.label)),
    hasStances && [stanceMark("agree", "agree"), stanceMark("disagree", "disagree")],
  );
}

/** Outline these sentences, and no others. */
function markSentences(chosen) {
  for (const node of byId("text").querySelectorAll("[aria-current]")) node.ariaCurrent = null;
  for (const sentence of chosen) sentence.node.ariaCurrent = "true";
}

function readNext(heading, recommendations) {
  const item = ({ id, title, url, terms }) =>
    el(
      "li",
      null,
      el("a.headline", { href: pages.get(id), dir: "auto" }, title || id),
      el("p.quiet", null, terms.length > 0 && el("span", null, "Also about ", el("bdi", null, terms.join(", "))), outsideLink(url)),
    );
  return recommendations.length > 0 && el("section.next", null, el("h3", null, heading), el("ul", null, recommendations.map(item)));
}
