// The collection's front page.
"use strict";

const LEADERS = 4;
const PAGE_SIZE = 50;
const PRIOR_COMMENTS = 20; // keeps one dissenter among two comments from topping the list

const articles = pageData.map((row) => {
  const topics = row.topics.map(([id, label, size, covered]) => ({ id, label, size, missed: covered === false }));
  topics.sort((a, b) => b.size - a.size);
  return { ...row, topics, missed: topics.filter((topic) => topic.missed), href: `articles/${row.page}` };
});

const SORT_KEYS = {
  title: (article) => (article.sortTitle ??= folded(article.title)),
  published: (article) => article.published ?? "",
  comments: (article) => article.comments,
  disputed: (article) => article.disagree / (article.comments + PRIOR_COMMENTS),
  topics: (article) => article.topics.length,
  missed: (article) => sum(article.missed, (topic) => topic.size),
};

function sorted(items, key, descending = true) {
  const keyed = items.map((item) => [key(item), item]);
  keyed.sort(([a], [b]) => (descending ? -1 : 1) * ((a > b) - (a < b)));
  return keyed.map(([, item]) => item);
}

const leaders = (items, key) => sorted(items.filter(key), key).slice(0, LEADERS);
const headline = (article, href, text) => el("a.headline", { href, lang: article.lang, dir: "auto" }, text);
const topicHref = (article, topic) => `${article.href}#topic=${topic.id}`;

function drawLeaders() {
  const column = (heading, items) =>
    items.length > 0 && el("section", null, el("h2", null, heading), el("ol", null, items.map((item) => el("li", null, item))));
  const discussed = leaders(articles, SORT_KEYS.comments).map((article) => [
    headline(article, article.href, article.title),
    el("p.quiet", null, counted(article.comments, "comment"), article.topics.length > 0 && [", led by ", el("bdi", null, `“${article.topics[0].label}”`)]),
  ]);
  const disputed = leaders(articles, (article) => article.disputed?.[2]).slice(0, LEADERS - 1).map((article) => {
    const [start, text, against] = article.disputed;
    return [
      el("a.sentence", { href: `${article.href}#sentence=${start}`, lang: article.lang, dir: "auto" }, `“${text}”`),
      el("p.quiet", null, stanceMark("disagree", `${number(against)} against`), " in ", el("cite", { dir: "auto" }, article.title)),
    ];
  });
  const gaps = articles.flatMap((article) => article.missed.map((topic) => ({ article, topic })));
  const missed = leaders(gaps, ({ topic }) => topic.size).map(({ article, topic }) => [
    headline(article, topicHref(article, topic), topic.label),
    el("p.quiet", null, counted(topic.size, "comment"), " under ", el("cite", { dir: "auto" }, article.title)),
  ]);
  fill(byId("leaders"), column("Most discussed", discussed), column("Most disputed sentences", disputed), column("What the articles missed", missed));
}

function topicLinks(article, topics) {
  const link = (topic) => el("a", { href: topicHref(article, topic), dir: "auto" }, topic.label);
  return topics.length > 0 && el("ul", { lang: article.lang }, topics.map((topic) => el("li", null, link(topic))));
}

function drawRow(article) {
  const { agree, disagree, comments } = article;
  const side = (stance, count) => stanceMark(stance, number(count), el("span.unseen", null, ` ${stance}`));
  return el(
    "tr",
    null,
    el("td.title", null, headline(article, article.href, article.title)),
    el("td.published", null, article.published && day(article.published)),
    el("td.volume", { "--share": comments / mostComments }, number(comments), el("span.unit", null, comments === 1 ? " comment" : " comments")),
    el("td.sides", null, agree + disagree > 0 && [side("agree", agree), side("disagree", disagree)]),
    el("td.topics", null, topicLinks(article, article.topics)),
    el("td.gaps", null, topicLinks(article, article.missed)),
  );
}

const mostComments = articles.reduce((most, article) => Math.max(most, article.comments), 1);
const sortButtons = document.querySelectorAll("[data-sort]");
let order = { name: null };

function sortBy(name) {
  const descending = name === order.name ? !order.descending : name !== "title";
  order = { name, descending, articles: sorted(articles, SORT_KEYS[name], descending) };
  for (const button of sortButtons) {
    button.parentElement.ariaSort = button.dataset.sort !== name ? null : descending ? "descending" : "ascending";
  }
  drawRows();
}

function drawRows() {
  const query = byId("search").value;
  const matches = matcher(query);
  const words = (article) => (article.words ??= folded([article.title, ...article.topics.map((topic) => topic.label)].join(" ")));
  const shown = query ? order.articles.filter((article) => matches(words(article))) : order.articles;
  byId("count").textContent = query ? `${number(shown.length)} of ${counted(articles.length, "article")}` : "";
  fill(byId("more"), paged(byId("rows"), shown, drawRow, PAGE_SIZE));
}

function drawTotals() {
  const dates = articles.map((article) => article.published).filter(Boolean).sort();
  const totals = [
    counted(sum(articles, (article) => article.comments), "comment"),
    counted(articles.length, "article"),
    counted(sum(articles, (article) => article.topics.length), "topic"),
  ];
  if (dates.length) totals.push([...new Set([dates[0], dates.at(-1)].map(day))].join(" to "));
  fill(byId("totals"), totals.map((total) => el("span", null, total)));
}

drawTotals();
drawLeaders();
sortBy("comments");
byId("search").addEventListener("input", drawRows);
for (const button of sortButtons) button.addEventListener("click", () => sortBy(button.dataset.sort));
