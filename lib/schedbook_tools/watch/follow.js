// Reloads a draft's page when its sources change, and shows what is wrong with it.
(() => {
  if (window !== top) return;
  const [version, problems] = JSON.parse(document.currentScript.dataset.state);
  const banner = Object.assign(document.createElement("pre"), { id: "sb-notices", role: "alert", hidden: true });
  banner.style.cssText =
    "position:fixed;z-index:9999;inset:auto 0 0;margin:0;padding:.8em 1.2em;max-height:40vh;overflow:auto;" +
    "border:0;border-radius:0;white-space:pre-wrap;font:14px/1.5 monospace;color:#fff;background:#7a1f1f";
  document.body.append(banner);

  // The browser would restore the position before the formulas have their final heights.
  const place = sessionStorage.getItem(`scroll ${location.pathname}`);
  sessionStorage.removeItem(`scroll ${location.pathname}`);
  if (place) {
    const restore = () => scrollTo({ top: Number(place), behavior: "instant" });
    restore();
    addEventListener("load", () => Promise.resolve(window.MathJax?.startup?.promise).then(restore));
  }

  async function follow() {
    const [latest, notices] = await fetch("/.state")
      .then((answer) => answer.json())
      .catch(() => [version, ["The watch is starting again, or has ended."]]);
    if (latest !== version) {
      sessionStorage.setItem(`scroll ${location.pathname}`, scrollY);
      return location.reload();
    }
    const text = [...notices, ...problems].join("\n");
    if (banner.textContent !== text) banner.textContent = text;
    banner.hidden = !text;
    setTimeout(follow, 150);
  }
  follow();
})();
