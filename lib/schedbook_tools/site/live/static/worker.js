// Python lives here, off the page's thread, so that the page can end a run that never would.

async function start(pyodideAddress) {
  const { loadPyodide } = await import(`${pyodideAddress}pyodide.mjs`);
  const library = await fetch("schedbook.zip", { cache: "no-cache" });
  const pyodide = await loadPyodide({ indexURL: pyodideAddress });
  pyodide.unpackArchive(await library.arrayBuffer(), "zip");
  return pyodide.runPython(`
import json
from schedbook.playground import screen

lambda code, post: screen.run(code, lambda block: post(json.dumps(block)))`);
}

let python;

onmessage = async ({ data }) => {
  let failure = `Python could not be loaded from ${data.pyodide}`;
  try {
    python ??= await start(data.pyodide);
    failure = "Python broke down, and will start afresh";
    postMessage({ kind: "progress", text: "Running…" });
    python(data.code, (block) => postMessage(JSON.parse(block)));
    postMessage({ kind: "done" });
  } catch (error) {
    postMessage({ kind: "failed", text: `${failure}. ${error.message}` });
  }
};
