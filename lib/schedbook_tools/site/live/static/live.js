// Gives each live example an editor and its buttons. All that is computed comes from worker.js.
(() => {
  const here = document.currentScript.src;
  const address = (path) => new URL(path, here).href;
  const settings = window.schedbookLive;
  const FROM_DISK =
    "A page opened from disk cannot run Python. In the book's folder, run “schedbook serve” " +
    "or “make serve”, and open the address that it prints.";
  const INVITATION = "Edit the code, then press Run or Shift+Enter.";
  const CHANGED = "The code has changed. Press Run or Shift+Enter.";
  const FAILED = "The code stopped at an error. Mend it, and press Run.";
  const FLOODED = "Stopped: that is too much output. Look for a loop that never ends.";

  // How many seconds of silence bring a hint, and how many end the wait.
  const PATIENCE = {
    loading: {
      hint: [20, "Still loading Python, about 13 MB…"],
      end: [180, "Python has not arrived in three minutes. Check your connection, and press Run again."],
    },
    running: {
      hint: [10, "Still running. If a loop in the code never ends, press Stop and mend it."],
      end: [60, "Stopped after a minute with no result. Look for a loop that never ends, or make the example smaller. Then press Run."],
    },
  };

  // One Python for the whole page. Only ending its worker can interrupt it, and then it must load
  // again. So a new run waits for the last, unless that has gone silent.
  const python = {
    worker: null,
    phase: "absent", // Or "loading", "running" or "idle".
    owner: null, // The example that was run last, until it rests.
    queued: null, // Its code, until the worker is free for it.
    silent: false,
    timers: [],

    run(example, code) {
      if (this.owner !== example) this.owner?.rest("Stopped, to run another example.");
      if (this.phase === "running" && this.silent) this.end();
      this.owner = example;
      this.queued = code;
      if (this.phase === "idle") return this.send();
      if (this.phase === "running") return example.say("Waiting for the last run to end…");
      example.say("Loading Python, about 13 MB…");
      if (this.phase === "loading") return;
      this.worker = new Worker(address("worker.js"), { type: "module" });
      this.worker.onmessage = ({ data }) => this.receive(data);
      this.worker.onerror = () => this.owner?.stop("Python could not be started. Check your connection, or try a newer browser.");
      this.worker.postMessage({ pyodide: address(settings.pyodide) });
      this.enter("loading");
    },

    send() {
      this.worker.postMessage({ code: this.queued });
      this.queued = null;
      this.owner.say("Running…");
      this.enter("running");
    },

    receive(block) {
      if (block.kind === "failed") return this.owner.stop(block.text);
      this.enter(block.kind === "ready" ? "idle" : "running");
      if (this.queued === null) this.owner.receive(block);
      else if (block.kind === "ready") this.send();
    },

    enter(phase) {
      Object.assign(this, { phase, silent: false });
      this.timers.forEach(clearTimeout);
      if (!PATIENCE[phase]) return;
      const after = ([seconds, text], act) => setTimeout(act, 1000 * seconds, text);
      const hint = (text) => {
        this.silent = true;
        if (phase === "running" && this.queued !== null) this.run(this.owner, this.queued);
        else this.owner.say(text);
      };
      this.timers = [after(PATIENCE[phase].hint, hint), after(PATIENCE[phase].end, (text) => this.owner.stop(text))];
    },

    end() {
      this.worker.onmessage = this.worker.onerror = null;
      this.worker.terminate();
      this.enter("absent");
    },
  };

  // A browser may forbid storage, or have none left. The example then works without it.
  function stored(act) {
    try {
      return act(localStorage);
    } catch {
      return null;
    }
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function paragraph({ kind, text = "", pictures = [] }) {
    const images = pictures.map(({ src, alt }) => element("img", { src, alt, className: "sb-plot" }));
    return element("p", { className: `sb-live-${kind}` }, text, ...images);
  }

  function plainEditor(place, code, oninput) {
    const box = element("textarea", { value: code, spellcheck: false, autocapitalize: "off", oninput });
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

  function richEditor(place, code, oninput) {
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
    editor.on("changes", oninput);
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
      this.key = `schedbook-live ${location.pathname} ${root.id}`;
      this.output = root.querySelector(".sb-live-output");
      this.still = [...this.output.children];
      this.status = element("span", { role: "status" });
      this.runButton = button("Run", () => this.run());
      this.stopButton = button("Stop", () => this.stop());
      const reset = button("Reset", () => this.reset());
      const bar = element("div", { className: "sb-live-bar" }, this.runButton, this.stopButton, reset, this.status);
      listing.replaceWith(place, bar);
      this.editor = makeEditor(place, stored((store) => store.getItem(this.key)) ?? this.code, () => this.edited());
      this.output.ariaLive = "polite";
      const runOnEnter = (event) => {
        if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        event.stopPropagation();
        this.run();
      };
      place.addEventListener("keydown", runOnEnter, { capture: true });
      this.rest(INVITATION);
      this.shows(this.code);
      if (this.editor.read() !== this.code) this.say("This is your edit. Press Run, or Reset for the original.");
    }

    run() {
      if (location.protocol === "file:") return this.rest(FROM_DISK);
      if (python.owner === this && this.sent === this.editor.read()) return;
      this.sent = this.editor.read();
      this.failed = this.stopButton.disabled = false;
      this.shows(null);
      python.run(this, this.sent);
    }

    receive(block) {
      if (block.kind === "progress") return this.say(block.text);
      if (this.shown === null) {
        this.output.replaceChildren();
        this.shows(this.sent);
      }
      const current = this.sent === this.editor.read();
      if (block.kind === "ready") return this.rest(!current ? CHANGED : this.failed ? FAILED : "Done.");
      if (this.output.children.length >= 200) return this.stop(FLOODED);
      this.failed ||= block.kind === "error";
      if (block.line && current) this.editor.blame(block.line);
      this.output.append(paragraph(block));
    }

    edited() {
      const code = this.editor.read();
      stored((store) => (code === this.code ? store.removeItem(this.key) : store.setItem(this.key, code)));
      this.shows(this.shown);
      if (python.owner !== this) this.say(code === this.shown ? INVITATION : CHANGED);
    }

    // Note which code the output came from, and mark the output unless that is the editor's.
    shows(code) {
      this.shown = code;
      this.output.classList.toggle("sb-live-stale", code !== this.editor.read());
    }

    stop(reason = "Stopped.") {
      if (python.owner === this) python.end();
      this.rest(reason);
    }

    reset() {
      this.stop();
      this.output.replaceChildren(...this.still);
      this.shown = this.code;
      this.editor.write(this.code);
      this.edited();
    }

    rest(status) {
      if (python.owner === this) python.owner = null;
      if (document.activeElement === this.stopButton) this.runButton.focus();
      this.stopButton.disabled = true;
      this.say(status);
    }

    say(status) {
      this.status.textContent = status;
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
