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
