// <script src="https://SERVICE/widget.js" data-article="ID" async></script>
// Shows an article's topics and their recommendations where the tag stands, in the page's own font
// and colour. Users' text only ever becomes a text node.
(async () => {
  "use strict";

  const STYLE = `
    :host { display: block; margin: 1.5em 0; line-height: 1.35; overflow-wrap: anywhere; }
    h2 { margin: 0; padding: 0.5em 0; border-top: 2px solid; font-size: 1em; }
    details { border-top: 1px solid rgb(128 128 128 / 0.35); }
    summary { display: flex; align-items: baseline; gap: 0.75em; padding: 0.65em 0; cursor: pointer; }
    summary::-webkit-details-marker { display: none; }
    summary::after { content: "+" / ""; width: 0.7em; flex: none; }
    [open] summary::after { content: "−" / ""; }
    b { flex: 1; font-size: 1.1em; }
    small { display: block; font-size: 0.8em; opacity: 0.75; }
    details > small { margin: -0.4em 0 0.8em; }
    ul { margin: 0 0 1em; padding: 0 0 0 0.9em; border-left: 2px solid rgb(128 128 128 / 0.35); list-style: none; }
    li + li { margin-top: 0.6em; }
    a { color: inherit; text-underline-offset: 0.15em; }`;

  const script = document.currentScript;
  const { article, heading = "What readers are discussing", countLabel = "comments" } = script.dataset;
  const address = (path) => new URL(path, script.src);

  function el(tag, properties, ...children) {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children.flat().filter(Boolean));
    return node;
  }

  function recordClick(topic, target) {
    const body = JSON.stringify({ article, topic, target });
    const headers = { "Content-Type": "application/json" };
    fetch(address("clicks"), { method: "POST", headers, body, keepalive: true }).catch(console.warn);
  }

  function drawTopic(topic, at) {
    const item = ({ id, title, url, terms }) => {
      const link = el("a", { href: url, dir: "auto" }, title || url);
      if (data.public_clicks) link.onclick = link.onauxclick = (event) => void (event.button < 2 && recordClick(topic.id, id));
      return el("li", {}, link, el("small", { dir: "auto" }, terms.join(", ")));
    };
    const linkable = topic.recommendations.filter(({ url }) => /^https?:\/\//i.test(url ?? ""));
    const count = el("small", {}, `${topic.size.toLocaleString()} ${countLabel}`);
    return el(
      "details",
      { open: at === 0 },
      el("summary", { part: "topic" }, el("b", { lang: data.lang, dir: "auto" }, topic.label), count),
      el("small", { lang: data.lang, dir: "auto" }, topic.terms.slice(0, 6).join(" · ")),
      linkable.length > 0 && el("ul", { lang: data.lang, part: "recommendations" }, linkable.map(item)),
    );
  }

  async function load() {
    if (!article) throw new Error("its tag needs data-article");
    const response = await fetch(address(`articles/${encodeURIComponent(article)}/topics`));
    const body = await response.json();
    if (!response.ok) throw new Error(body.detail);
    return body;
  }

  // With nothing to show, the page stays as it was.
  const data = await load().catch((error) => console.warn("spacy_comments widget:", error.message));
  if (!data?.topics.length) return;

  const host = el("section", { className: "spacy-comments", ariaLabel: heading });
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet(); // unlike a style element, any security policy allows it
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  root.append(el("h2", { part: "heading" }, heading), ...data.topics.sort((a, b) => b.size - a.size).map(drawTopic));
  script.after(host);
})();
