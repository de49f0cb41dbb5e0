// A live example on a slide. There is room for its code or for its result, so they take turns.
const output = document.querySelector(".sb-live-output");
const copies = new BroadcastChannel(location.pathname); // On the projector, and in the speaker's view.
const editor = () => document.querySelector(".CodeMirror")?.CodeMirror;
const button = (name) => [...document.querySelectorAll("button")].find((one) => one.textContent === name);
const inEditor = ({ target }) => target.closest?.(".sb-live-editor");
const pictures = () => [...output.querySelectorAll(".sb-live-pictures")];
const showResult = (wanted) => document.body.classList.toggle("result", wanted);

// All the sentences of a result are shown, but only one pair of pictures: at first, the last.
const choose = (place) => pictures().forEach((pair, at, all) => pair.classList.toggle("chosen", pair === all.at(place)));
new MutationObserver(() => choose(-1)).observe(output, { childList: true });

// What the speaker does here is done in the other copies too.
const share = (deed) => copies.postMessage({ code: editor()?.getValue(), ...deed });
copies.onmessage = ({ data: { code, press, pair } }) => {
  if (parent.isPreview) return;
  if (code !== undefined && editor() && code !== editor().getValue()) editor().setValue(code);
  if (press) button(press).click();
  if (pair !== undefined) choose(pair);
};

addEventListener("click", (event) => {
  const press = event.target.closest("button")?.textContent;
  const pair = pictures().indexOf(event.target.closest(".sb-live-pictures"));
  if (press) showResult({ Run: true, Stop: false, Reset: false }[press]); // The fourth button flips.
  if (pair >= 0) choose(pair);
  if (!event.isTrusted || inEditor(event)) return;
  share(pair >= 0 ? { pair } : { press });
  parent.focus(); // The keys turn slides again.
});

// Before the editor hears of them: a clicker's keys are the deck's, even while one types.
addEventListener("keydown", (event) => {
  const method = { PageDown: "next", PageUp: "prev" }[event.key];
  if (method) {
    event.preventDefault();
    event.stopPropagation();
    parent.postMessage(JSON.stringify({ method }), "*");
    parent.focus();
  } else if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) {
    showResult(true);
    share({ press: "Run" });
    parent.focus();
  }
}, { capture: true });
addEventListener("keyup", (event) => inEditor(event) && share({}));

// The deck's step. It runs the code, unless the result is already there.
addEventListener("message", ({ source, data: { order } }) => {
  if (source !== parent || !order) return;
  if (order === "result" && !output.matches(":has(p):not(.sb-live-stale)")) button("Run").click();
  showResult(order === "result");
});
