// What is wrong with the page at its present width, in words. Any browser can run this.
async () => {
  await MathJax.startup.promise;
  await new Promise(requestAnimationFrame); // A plot changes its layout with the next frame.
  await document.fonts.ready;
  const faults = [];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const blame = (fault, culprits) => faults.push(...culprits.map((one) => `${fault}: ${one.alt ?? one.textContent}`));
  const root = document.documentElement;
  const article = document.querySelector("article") ?? document.querySelector("main");

  if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
  // MathJax shows an unknown command in red, and any other mistake as an error node.
  blame("bad math", all("mjx-merror, mjx-mtext[style*=red]"));
  blame("a broken image", all("img").filter((image) => image.complete && image.currentSrc && !image.naturalWidth));

  const formulas = all("span.math mjx-container");
  blame("a scrollbar in a line", formulas.filter((one) => one.offsetHeight > one.clientHeight));
  // Only on a phone may a formula be longer than its line, and need a swipe.
  if (innerWidth > 576) blame("a formula cut short", formulas.filter((one) => one.firstChild.offsetWidth > one.offsetWidth + 2));

  const prose = document.createTreeWalker(article, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    node.matches?.("pre, code, mjx-container, script, dt.sig") ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT);
  let text = "";
  while (prose.nextNode()) text += prose.currentNode.data ?? "";
  const markup = /```|:::|\{(?:prf:|cite|glue|ref|doc|exercise|solution)|\\[(\[a-z]|\$\S*\$/g;
  faults.push(...(text.match(markup) ?? []).map((found) => `raw markup: ${found}`));

  // Matplotlib draws letters 100 units high and scales them. A live example's pictures name a size.
  for (const plot of all("img.sb-plot").filter((image) => image.offsetWidth)) {
    const source = [...plot.parentElement.querySelectorAll(":scope > source")].find(({ media }) => matchMedia(media).matches);
    const svg = await (await fetch(source?.srcset ?? plot.src)).text();
    const sizes = [...svg.matchAll(/scale\(([\d.]+) -\1\)|font-size="([\d.]+)"/g)]
      .map(([, scale, size]) => (scale ? 100 * scale : Number(size)))
      .sort((one, other) => one - other);
    const pixels = (sizes[sizes.length >> 1] * plot.offsetWidth) / svg.match(/viewBox="0 0 ([\d.]+)/)[1];
    if (pixels < 8.5) blame(`most of a plot's text is ${pixels.toFixed(1)} pixels`, [plot]);
  }
  return faults;
}
