// Python lives here, off the page's thread, so that the page can end a run that never would.

async function download(address) {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${address} answered ${response.status}`);
  return response.arrayBuffer();
}

async function start(from) {
  // Pyodide waits for ever when one of its two large files fails, so see them arrive first.
  const files = ["schedbook.zip", `${from}pyodide.asm.wasm`, `${from}python_stdlib.zip`];
  const [library] = await Promise.all(files.map(download));
  const { loadPyodide } = await import(`${from}pyodide.mjs`);
  const pyodide = await loadPyodide({ indexURL: from });
  pyodide.unpackArchive(library, "zip");
  return pyodide.runPython(`
import json
from schedbook.playground import screen

lambda code, post: screen.run(code, lambda block: post(json.dumps(block)))`);
}

let python;

// The first message says where Python is, and each later one holds code. Each ends in "ready".
onmessage = async ({ data }) => {
  try {
    if (python) python(data.code, (block) => postMessage(JSON.parse(block)));
    else python = await start(data.pyodide);
    postMessage({ kind: "ready" });
  } catch (error) {
    const text = python
      ? "Python broke down. Make the example smaller, and press Run to start afresh."
      : `Python could not be loaded from ${data.pyodide}. Check your connection, and press Run again.`;
    postMessage({ kind: "failed", text: `${text} (${error.message})` });
  }
};
