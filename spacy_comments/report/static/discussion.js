// The three views beside the article: all topics, one topic, and one sentence.
"use strict";

const TOWARDS = hasText ? "the sentence answered" : "the comment replied to";
const CLOUD_IN_BLOCK = 8;

function overviewView() {
  if (!comments.length) return [el("h2", { tabindex: -1 }, "No comments yet")];
  return [
    el("h2", { tabindex: -1 }, "What readers are discussing"),
    thread.topics.length
      ? el("ol.topics", null, thread.topics.toSorted((a, b) => b.size - a.size).map(topicBlock))
      : el("p.quiet", null, "No topic stands out in these comments."),
    commentList(`All ${counted(comments.length, "comment")}`, comments.map(asEntry), TOWARDS),
  ];
}

function topicBlock(topic) {
  const block = el(
    "a.topic",
    { href: `#topic=${topic.id}`, "--share": topic.size / comments.length },
    el("span.share", null, el("b", null, percent(topic.size, comments.length)), counted(topic.size, "comment")),
    el("span.label", null, el("span.headline", userText, topic.label), missedTag(topic)),
    cloud(topic.cloud.slice(0, CLOUD_IN_BLOCK)),
  );
  return el("li", null, block);
}

const missedTag = (topic) => topic.covered === false && el("span.tag.missed", null, "Not in the article");

function cloud(terms) {
  const term = ({ text, weight, entity }) => [el(entity ? "b" : "span", { "--weight": weight }, text), " "];
  return el("span.cloud", userText, terms.map(term));
}

const backLink = () => el("a.back", { href: "#topics" }, "← All topics and comments");

function jumpTo(section, label) {
  function onclick() {
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  }
  return el("button", { onclick }, label);
}

function topicView(topic) {
  const own = commentsOn(topic);
  const all = commentList(`All ${counted(own.length, "comment")} on this topic`, own.map(asEntry), TOWARDS);
  const next = readNext("Read next on this topic", topic.recommendations);
  const chosen = topic.representatives.map((id) => commentsById.get(id)).filter((comment) => comment && !comment.deleted);
  return [
    backLink(),
    el("h2", { ...userText, tabindex: -1 }, topic.label),
    el(
      "p.facts",
      null,
      `${percent(topic.size, comments.length)} of the discussion`,
      jumpTo(all, counted(topic.size, "comment")),
      next && jumpTo(next, "Read next"),
      missedTag(topic),
    ),
    cloud(topic.cloud),
    balance(own, TOWARDS),
    timeline(topic.timeline),
    chosen.length > 0 &&
      el("section.chosen", null, el("h3", null, "Representative comments"), el("ul.comments", null, chosen.map((comment) => drawComment(comment)))),
    next,
    all,
  ];
}

function sentenceView(sentence) {
  return [
    backLink(),
    el("h2.quoted", { ...userText, tabindex: -1 }, sentence.text),
    balance(sentence.links, "this sentence"),
    commentList(`${counted(sentence.links.length, "comment")} on this sentence`, sentence.links, "this sentence"),
  ];
}

function balance(items, towards) {
  const counts = tally(items);
  const present = ["agree", "neutral", "unclear", "disagree"].filter((stance) => counts[stance]);
  if (!present.length) return null;
  return el(
    "figure.balance",
    null,
    el("p.quiet", null, `Stance towards ${towards}`),
    el("div.split", null, present.map((stance) => el(`i.${stance}`, { "--count": counts[stance] }))),
    el("figcaption", null, present.map((stance) => stanceMark(stance, `${number(counts[stance])} ${stance}`))),
  );
}

/** Bars stand at their times, so that a silence shows as a gap. */
function timeline(periods) {
  if (periods.length < 2) return null;
  const starts = periods.map(([start]) => Date.parse(start));
  const step = starts.slice(1).reduce((least, start, at) => Math.min(least, start - starts[at]), Infinity);
  const span = starts.at(-1) + step - starts[0];
  const label = step < 23 * 3600 * 1000 ? moment : day;
  const [peakStart, peak] = periods.reduce((best, period) => (period[1] > best[1] ? period : best));
  const bar = ([start, count], at) =>
    el("i", {
      title: `${label(start)}: ${counted(count, "comment")}`,
      "--left": (starts[at] - starts[0]) / span,
      "--width": step / span,
      "--height": count / peak,
    });
  return el(
    "section.timeline",
    null,
    el("h3", null, label === moment ? "Over time (UTC)" : "Over time"),
    el("p.quiet", null, `Busiest from ${label(peakStart)}, with ${counted(peak, "comment")}`),
    el("div.bars", { "aria-hidden": true }, periods.map(bar)),
    el("p.axis.quiet", null, [periods[0], periods.at(-1)].map(([start]) => el("span", null, label(start)))),
  );
}
