// An article's page. The address's fragment says what is selected, so Back and bookmarks work.
"use strict";

const SCREEN_MARGIN = 60;
const narrow = matchMedia("(max-width: 56rem)");
const scrolled = { story: 0, discussion: 0 };

/** A narrow screen shows one pane at a time, and each keeps its place. */
function showPane(pane) {
  scrolled[document.body.dataset.pane] = scrollY;
  document.body.dataset.pane = pane;
  for (const button of byId("panes").children) button.ariaPressed = button.dataset.pane === pane;
  if (narrow.matches) scrollTo(0, scrolled[pane]);
}

function reveal(node) {
  const { top, bottom } = node.getBoundingClientRect();
  if (top < SCREEN_MARGIN || bottom > innerHeight - SCREEN_MARGIN) node.scrollIntoView({ block: "center" });
}

/** Show a comment's sentences in the article. */
function locate(commentNode, links) {
  byId("view").querySelector(".comment.current")?.classList.remove("current");
  commentNode.classList.add("current");
  markSentences(links.map((link) => link.sentence));
  showPane("story");
  const { node } = links[0].sentence;
  reveal(node);
  if (narrow.matches) node.focus({ preventScroll: true });
}

function showSelection({ isFirst = false } = {}) {
  const [, kind, value] = location.hash.match(/^#(topic|sentence)=(\d+)$/) ?? [];
  const topic = kind === "topic" ? thread.topics.find(({ id }) => id === Number(value)) : null;
  const sentence = kind === "sentence" ? sentences.get(Number(value)) : null;
  shade(topic);
  markSentences(sentence ? [sentence] : []);
  fill(byId("view"), topic ? topicView(topic) : sentence ? sentenceView(sentence) : overviewView());
  const leading = sentence ?? (topic && answered(topic)[0]?.sentence);
  if (leading && byId("story").offsetHeight) reveal(leading.node);
  const inDiscussion = topic || sentence || location.hash === "#topics" || !hasText;
  showPane(inDiscussion ? "discussion" : "story");
  byId("discussion").scrollTop = 0;
  if (inDiscussion && narrow.matches) scrollTo(0, 0);
  if (!isFirst) byId("view").querySelector("h2").focus({ preventScroll: true });
}

history.scrollRestoration = "manual";
document.body.classList.toggle("textless", !hasText);
drawStory();
showSelection({ isFirst: true });

addEventListener("hashchange", () => showSelection());
addEventListener("keydown", (event) => {
  const current = byId("text").querySelector("[aria-current]");
  if (event.key !== "Escape" || !current || event.target.matches("input")) return;
  showPane("story");
  current.focus();
});
byId("text").addEventListener("click", (event) => {
  if (event.target.closest("a")?.hash === location.hash) showSelection(); // no hashchange follows
});
byId("skip").addEventListener("click", () => {
  showPane("discussion");
  byId("discussion").focus();
});
for (const button of byId("panes").children) button.addEventListener("click", () => showPane(button.dataset.pane));
