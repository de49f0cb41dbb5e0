// Without reveal.js, or with ?notes in the address, a deck stays a scrolling page with its notes.
window.MathJax = { chtml: { matchFontHeight: false, scale: 1.1 }, options: { enableMenu: false } };

addEventListener("DOMContentLoaded", () => {
  if (!window.Reveal || new URLSearchParams(location.search).has("notes")) return;
  document.getElementById("deck").className = "reveal";
  const keys = document.createElement("footer");
  keys.innerHTML =
    "Space goes on, S opens the speaker’s view, and Esc shows every slide. " +
    'Print this page, or <a href="?notes">the one with notes</a>.';
  document.querySelector(".sheet").append(keys);
  // A slider that kept the focus would take the keys that turn the slides.
  addEventListener("pointerup", ({ target }) => target.type === "range" && target.blur());
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    controls: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    defaultTiming: 60, // Turns on the pacing clock, which then reads each slide's own timing.
    scrollActivationWidth: null,
    plugins: [RevealNotes],
  });
});
