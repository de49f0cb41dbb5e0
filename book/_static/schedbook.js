// Sphinx's search takes its weights from here. A title that holds the whole query comes first.
var Scorer = {
  objNameMatch: 11, objPartialMatch: 6, objPrio: { 0: 15, 1: 5, 2: -5 }, objPrioDefault: 0,
  title: 15, partialTitle: 7, term: 5, partialTerm: 2,
  score([, title, anchor, , score]) {
    const words = (text) => ` ${text.toLowerCase().match(/[\p{L}\d]+(\.\d+)?/gu)?.join(" ")} `;
    const query = words(new URLSearchParams(location.search).get("q") ?? "");
    return score + (words(title).includes(query) ? (anchor ? 100 : 200) : 0);
  },
};

// A plot opens larger, for small screens.
function enlarge({ target }) {
  if (!target.matches?.("article img.sb-plot")) return;
  const dialog = Object.assign(document.createElement("dialog"), { className: "sb-large" });
  const close = Object.assign(document.createElement("button"), { textContent: "Close" });
  dialog.append(close, Object.assign(new Image(), { src: target.currentSrc, alt: target.alt }));
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}
document.addEventListener("click", enlarge);
