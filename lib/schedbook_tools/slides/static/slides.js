// Without reveal.js, or with ?notes in the address, a deck stays a scrolling page with its notes.
// With ?print-pdf it is that page without them.
window.MathJax = { chtml: { matchFontHeight: false, scale: 1.1 }, options: { enableMenu: false } };

const asked = new URLSearchParams(location.search);
// The speaker's view holds two more copies of the deck: the present slide, and a preview.
window.isPreview = asked.has("receiver") && !asked.has("postMessageEvents");

// Every copy of the deck shows a slider where it was last moved.
function shareSliders() {
  const copies = new BroadcastChannel(location.pathname);
  const sliders = [...document.querySelectorAll(".sb-slider input")];
  sliders.forEach((slider, place) => {
    slider.addEventListener("input", ({ isTrusted }) => isTrusted && copies.postMessage([place, slider.value]));
    // A slider that kept the focus would take the keys that turn the slides.
    slider.addEventListener("pointerup", () => slider.blur());
    slider.addEventListener("keydown", ({ key }) => key.startsWith("Page") && slider.blur());
  });
  copies.onmessage = ({ data: [place, value] }) => {
    sliders[place].value = value;
    sliders[place].dispatchEvent(new Event("input"));
  };
}

// Running an example is a step of its slide, so that a clicker can do it.
function makeRunsSteps() {
  for (const frame of document.querySelectorAll(".sheet iframe")) {
    frame.after(Object.assign(document.createElement("div"), { className: "fragment run" }));
  }
  const tell = (order) => ({ fragment }) =>
    fragment.matches(".run") && fragment.previousElementSibling.contentWindow.postMessage({ order }, "*");
  if (isPreview) return;
  Reveal.on("fragmentshown", tell("result"));
  Reveal.on("fragmenthidden", tell("code"));
  Reveal.on("slidechanged", () => document.activeElement.matches("iframe") && focus());
}

addEventListener("DOMContentLoaded", () => {
  // A slide keeps its shape on any screen, so it has no use for a phone's plots.
  document.querySelectorAll("picture source").forEach((source) => source.remove());
  const deck = document.getElementById("deck");
  deck.classList.toggle("bare", asked.has("print-pdf"));
  if (!window.Reveal || asked.has("notes") || asked.has("print-pdf")) return;
  deck.className = "reveal";
  const keys = document.createElement("footer");
  keys.innerHTML =
    "Space goes on, S opens the speaker’s view, and Esc shows every slide. " +
    'Print this page, or <a href="?notes">the one with notes</a>.';
  document.querySelector(".sheet").append(keys);
  shareSliders();
  makeRunsSteps();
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
