// The article's data, indexed for drawing.
"use strict";

const thread = pageData.thread;
const pages = new Map(pageData.pages);
const commentsById = new Map(thread.comments.map((comment) => [comment.id, comment]));
const comments = thread.comments.filter((comment) => !comment.deleted);
const hasText = thread.text.trim() !== "";
const userText = { lang: thread.lang, dir: "auto" };

/** Offsets in the data count code points, and JavaScript's count UTF-16 units. */
function offsetsIn(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (offset) => offset;
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return (offset) => units[offset];
}

/** The label to show: null if it was not computed, and "unclear" unless the model is confident. */
const shownStance = (stance, confident) => (stance ? (confident ? stance : "unclear") : null);

/** The answered sentences, by their start, each with its comments' links to it. */
const sentences = new Map();
const articleOffset = offsetsIn(thread.text);
for (const comment of comments) {
  comment.links ??= [];
  for (const link of comment.links) {
    if (!sentences.has(link.start)) {
      const [from, to] = [link.start, link.end].map(articleOffset);
      sentences.set(link.start, { start: link.start, from, to, text: thread.text.slice(from, to), links: [] });
    }
    link.comment = comment;
    link.sentence = sentences.get(link.start);
    link.stance = shownStance(link.stance, link.stance_confident);
    link.sentence.links.push(link);
  }
  comment.replyStance = shownStance(comment.reply_stance, comment.reply_stance_confident);
  comment.stance = hasText ? comment.links[0]?.stance : comment.replyStance;
}

/** How many of some comments or links take each stance. */
function tally(items) {
  const counts = { agree: 0, disagree: 0, neutral: 0, unclear: 0 };
  for (const { stance } of items) if (stance) counts[stance]++;
  return counts;
}

const commentsOn = (topic) => comments.filter((comment) => comment.topic === topic.id);

/** The sentences that a topic's comments answer (or any comments), most answered first. */
function answered(topic) {
  return [...sentences.values()]
    .map((sentence) => ({ sentence, links: sentence.links.filter((link) => !topic || link.comment.topic === topic.id) }))
    .filter(({ links }) => links.length)
    .sort((a, b) => b.links.length - a.links.length || a.sentence.start - b.sentence.start);
}
