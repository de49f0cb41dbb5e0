// Gives each live example an editor and its buttons. All that is computed comes from worker.js.
(() => {
  const here = document.currentScript.src;
  const address = (path) => new URL(path, here).href;
  const settings = window.schedbookLive;
  const FROM_DISK =
    "A page opened from disk cannot run Python. In the book's folder, run “schedbook serve” " +
    "or “make serve”, and open the address that it prints.";

  let worker = null; // One for the whole page.
  let running = null; // The example that has it.

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function paragraph({ kind, text = "", pictures = [] }) {
    const images = pictures.map(({ src, alt }) => element("img", { src, alt, className: "sb-plot" }));
    return element("p", { className: `sb-live-${kind}` }, text, ...images);
  }

  function plainEditor(place, code) {
    const box = element("textarea", { value: code, spellcheck: false, autocapitalize: "off" });
    box.ariaLabel = "Python code";
    box.rows = code.split("\n").length + 1;
    box.wrap = "off";
    place.replaceChildren(box);
    return {
      read: () => box.value,
      write: (text) => (box.value = text),
      blame(line) {
        const lines = box.value.split("\n");
        const start = lines.slice(0, line - 1).join("\n").length + (line > 1);
        box.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
      },
    };
  }

  function richEditor(place, code) {
    place.replaceChildren();
    const editor = CodeMirror(place, {
      value: code,
      mode: "python",
      theme: "schedbook",
      indentUnit: 4,
      lineNumbers: true,
      lineWrapping: true,
      matchBrackets: true,
      viewportMargin: Infinity,
      screenReaderLabel: "Python code",
      // Tab leaves the editor, as it leaves everything else.
      extraKeys: { Tab: false, "Shift-Tab": false, "Ctrl-/": "toggleComment", "Cmd-/": "toggleComment" },
    });
    const forgive = () =>
      editor.eachLine((line) => void editor.removeLineClass(line, "background", "sb-live-blamed"));
    editor.on("changes", forgive);
    new ResizeObserver(() => editor.refresh()).observe(place);
    return {
      read: () => editor.getValue(),
      write: (text) => editor.setValue(text),
      blame: (line) => editor.addLineClass(line - 1, "background", "sb-live-blamed"),
    };
  }

  class Example {
    constructor(root, makeEditor) {
      const listing = root.querySelector(".highlight-python");
      const place = element("div", { className: "sb-live-editor" });
      const button = (label, onclick) => element("button", { type: "button", onclick }, label);
      this.code = listing.querySelector("pre").textContent.trimEnd();
      this.output = root.querySelector(".sb-live-output");
      this.still = [...this.output.children];
      this.status = element("span", { role: "status" });
      this.runButton = button("Run", () => this.run());
      this.stopButton = button("Stop", () => this.stop());
      const reset = button("Reset", () => this.reset());
      const bar = element("div", { className: "sb-live-bar" }, this.runButton, this.stopButton, reset, this.status);
      listing.replaceWith(place, bar);
      this.editor = makeEditor(place, this.code);
      this.output.ariaLive = "polite";
      const runOnEnter = (event) => {
        if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        event.stopPropagation();
        this.run();
      };
      place.addEventListener("keydown", runOnEnter, { capture: true });
      this.reset();
    }

    run() {
      if (location.protocol === "file:") return this.rest(FROM_DISK);
      running?.stop();
      running = this;
      this.status.textContent = worker ? "Running…" : "Loading Python, about 13 MB…";
      this.stopButton.disabled = false;
      this.output.classList.add("sb-live-stale");
      worker ??= new Worker(address("worker.js"), { type: "module" });
      worker.onmessage = ({ data }) => this.receive(data);
      worker.onerror = () => this.stop("Python could not be started in this browser.");
      worker.postMessage({ code: this.editor.read(), pyodide: address(settings.pyodide) });
    }

    receive(block) {
      if (block.kind === "failed") return this.stop(block.text);
      if (block.kind === "progress") return void (this.status.textContent = block.text);
      if (this.output.classList.contains("sb-live-stale")) this.replaceOutput();
      if (block.kind === "done") return this.rest("Done.");
      if (this.output.children.length >= 200) return this.stop("Stopped: that is too much output.");
      if (block.line) this.editor.blame(block.line);
      this.output.append(paragraph(block));
    }

    stop(reason = "Stopped.") {
      if (running === this) {
        worker.onmessage = null;
        worker.terminate();
        worker = null;
      }
      this.rest(reason);
    }

    reset() {
      this.stop("Edit the code, then press Run or Shift+Enter.");
      if (this.editor.read() !== this.code) this.editor.write(this.code);
      this.replaceOutput(...this.still);
    }

    rest(status) {
      if (running === this) running = null;
      if (document.activeElement === this.stopButton) this.runButton.focus();
      this.stopButton.disabled = true;
      this.status.textContent = status;
    }

    replaceOutput(...paragraphs) {
      this.output.classList.remove("sb-live-stale");
      this.output.replaceChildren(...paragraphs);
    }
  }

  function load(path) {
    return new Promise((onload, onerror) => {
      const tag = path.endsWith(".css")
        ? element("link", { rel: "stylesheet", href: address(path), onload, onerror })
        : element("script", { src: address(path), async: false, onload, onerror });
      document.head.prepend(tag); // Before our own styles, which then win.
    });
  }

  Promise.allSettled(settings.editor.map(load)).then(() => {
    const makeEditor = window.CodeMirror ? richEditor : plainEditor;
    for (const root of document.querySelectorAll(".sb-live")) new Example(root, makeEditor);
  });
})();
