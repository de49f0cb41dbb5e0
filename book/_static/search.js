// Sphinx finds the pages. This orders them, shows an excerpt of each, and lands on the words.

// Sphinx takes its weights from here. The book comes before the API, and within each a title that
// holds the whole query comes first, above all if it starts with it.
var Scorer = {
  objNameMatch: 11, objPartialMatch: 6, objPrio: { 0: 15, 1: 5, 2: -5 }, objPrioDefault: 0,
  title: 15, partialTitle: 7, term: 5, partialTerm: 2,
  score([page, title, anchor, , score]) {
    const words = (text) => ` ${splitQuery(text.toLowerCase()).join(" ")} `;
    const at = words(title).indexOf(words(new URLSearchParams(location.search).get("q") ?? ""));
    return score + (at < 0 ? 0 : (anchor ? 100 : 200) + (at ? 0 : 50)) - (page.startsWith("book/api/") ? 1000 : 0);
  },
};

(() => {
  const BLOCKS = "h1, h2, h3, h4, p, pre, dt, li, td, th, summary, div";
  const CHUNK = /(?:\\\(.*?\\\)|\S)+/gs; // What stands between spaces, with a formula kept whole.
  const WORD = /\d+(?:[./]\d+)+|[\p{L}\p{M}\p{N}_]+/gu;
  const parameters = new URLSearchParams(location.search);
  const stems = new Map();

  function stem(word) {
    if (!stems.has(word)) stems.set(word, new Stemmer().stemWord(splitQuery(word.toLowerCase()).join("")));
    return stems.get(word);
  }

  // The places in `root` that hold a word of the query. Part of a word counts, failing a whole one.
  function hitsIn(root, query) {
    const words = [];
    const walker = root.ownerDocument.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      if (node.parentElement.closest("script, style, .headerlink")) continue;
      for (const { 0: word, index } of node.data.matchAll(WORD)) words.push({ node, word, index });
    }
    const terms = new Set(splitQuery(query.toLowerCase()).filter((word) => !stopwords.includes(word)).map(stem));
    for (const term of terms) {
      let found = words.filter(({ word }) => stem(word) === term);
      if (!found.length && term.length > 2) found = words.filter(({ word }) => stem(word).includes(term));
      for (const hit of found) hit.term = term;
    }
    return words.filter((hit) => hit.term);
  }

  // The hits in the first block that holds the most words of the query. Prose beats what is folded.
  function best(hits) {
    const blocks = Map.groupBy(hits, ({ node }) => node.parentElement.closest(BLOCKS));
    const worth = ([block, some]) =>
      new Set(some.map((hit) => hit.term)).size - (block.closest("pre, div.math, details, .dropdown") ? 0.5 : 0);
    return [...blocks].sort((one, other) => worth(other) - worth(one))[0] ?? [];
  }

  function scopeOf(page, { hash }) {
    const target = page.getElementById(decodeURIComponent(hash.slice(1)));
    return target?.closest("section, dl") ?? page.querySelector("article");
  }

  // A formula is marked whole, since MathJax must find its source in one piece.
  function highlight(hits) {
    for (const { node, word, index } of hits.toReversed()) {
      const formula = node.parentElement.closest(".math");
      if (formula) formula.classList.add("highlighted");
      else {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        range.surroundContents(Object.assign(document.createElement("span"), { className: "highlighted" }));
      }
    }
  }

  function excerpt(scope, query) {
    let [block, hits] = best(hitsIn(scope, query));
    if (!block || block.matches("h1, h2, h3, h4, dt")) {
      block = (block?.parentElement ?? scope).querySelector("p") ?? scope;
      hits = [];
    }
    const chunks = block.textContent.replace(/\\\[(.*?)\\\]/gs, "\\($1\\)").match(CHUNK) ?? [];
    const from = Math.max(0, chunks.findIndex((chunk) => chunk.includes(hits[0]?.word)) - 12);
    const shown = chunks.slice(from, from + 36).join(" ");
    const text = (from ? "… " : "") + shown + (from + 36 < chunks.length ? " …" : "");
    const paragraph = Object.assign(document.createElement("p"), { className: "context" });
    for (const [place, piece] of text.split(/(\\\(.*?\\\))/s).entries()) {
      const className = place % 2 ? "math" : "";
      paragraph.append(Object.assign(document.createElement("span"), { className, textContent: piece }));
    }
    highlight(hitsIn(paragraph, query));
    return paragraph;
  }

  // An excerpt costs a whole page, so it waits until its result is in view.
  function describeResults(list, query) {
    const inView = new IntersectionObserver((entries) =>
      entries.filter((entry) => entry.isIntersecting).forEach(async ({ target }) => {
        inView.unobserve(target);
        const link = target.querySelector("a");
        const page = new DOMParser().parseFromString(await (await fetch(link.pathname)).text(), "text/html");
        const paragraph = target.appendChild(excerpt(scopeOf(page, link), query));
        if (paragraph.querySelector(".math")) MathJax.startup.promise.then(() => MathJax.typesetPromise([paragraph]));
      }),
    );
    new MutationObserver(() => {
      for (const link of list.querySelectorAll("li > a:not([href*='?'])")) {
        link.search = new URLSearchParams({ find: query });
        if (location.protocol !== "file:") inView.observe(link.parentElement); // A file cannot fetch.
      }
    }).observe(list, { childList: true, subtree: true });
  }

  function land(query) {
    const [block] = best(hitsIn(scopeOf(document, location), query));
    highlight(hitsIn(document.querySelector("article"), query));
    if (!block || performance.getEntriesByType("navigation")[0].type !== "navigate") return;
    // Formulas and plots change the page's height, so wait for them.
    addEventListener("load", async () => {
      await MathJax.startup.promise;
      for (let fold = block; fold; fold = fold.parentElement) {
        if (fold.matches("details")) fold.open = true;
        if (fold.matches(".toggle-hidden")) fold.querySelector(".admonition-title").click();
      }
      await document.fonts.ready;
      (block.querySelector(".highlighted") ?? block).scrollIntoView({ block: "center", behavior: "instant" });
    });
  }

  // The page is parsed by then, and MathJax has not yet run.
  document.addEventListener("readystatechange", () => {
    const list = document.getElementById("search-results");
    if (list && parameters.get("q")) describeResults(list, parameters.get("q"));
    else if (parameters.get("find")) land(parameters.get("find"));
  }, { once: true });
})();
