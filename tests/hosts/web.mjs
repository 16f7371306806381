// Drops captures on the example page in headless Chromium: node web.mjs web/index.html [SHOT.png]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";

const fixtures = fileURLToPath(new URL("../../fixtures", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "halftexel-"));
const browser = spawn(process.env.CHROMIUM ?? "chromium", [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
  "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
  `--user-data-dir=${folder}/profile`, ...process.getuid?.() === 0 ? ["--no-sandbox"] : [],
], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
setTimeout(() => browser.kill(), 240_000).unref();

// The DevTools protocol: JSON messages, each ended by a NUL.
const waiting = new Map();
let received = "";
let sessionId;
browser.stdio[4].setEncoding("utf8").on("data", text => {
  const messages = (received + text).split("\0");
  received = messages.pop();
  for (const message of messages.map(one => JSON.parse(one)))
    waiting.get(message.id)?.(message);
});

async function send(method, params = {}) {
  const id = waiting.size + 1;
  const answer = new Promise(resolve => waiting.set(id, resolve));
  browser.stdio[3].write(JSON.stringify({ id, method, params, sessionId }) + "\0");
  const { result, error } = await answer;
  assert(!error, `${method}: ${error?.message}`);
  return result;
}

async function evaluate(expression) {
  return (await send("Runtime.evaluate", { expression, returnByValue: true })).result.value;
}

async function until(expression) {
  while (await evaluate(expression) !== true)
    await sleep(50);
}

async function drop(path) {
  await evaluate("again.disabled = true; fault.textContent = ''");
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await send("Input.dispatchDragEvent", { type, x: 200, y: 300, data });
  await until("!again.disabled || fault.textContent !== ''");
  const pixels = await evaluate(
    "canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.join()");
  return {
    pixels: Buffer.from(pixels.split(",").map(Number)),
    progress: await evaluate("progress.textContent"),
    fault: await evaluate("fault.textContent"),
  };
}

try {
  const { targetId } = await send("Target.createTarget", { url: pathToFileURL(process.argv[2]).href });
  ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
  await until("document.readyState === 'complete' && typeof openFile === 'function'");

  const scanout = join(fixtures, "vi/000-plain-bits16-aa-always");
  const want = gunzipSync(readFileSync(`${scanout}.rgba.gz`));
  const plain = gunzipSync(readFileSync(`${scanout}.rdp.gz`));
  const zipped = await drop(`${scanout}.rdp.gz`);
  assert.equal(zipped.fault, "");
  assert(zipped.pixels.equals(want), "the picture of a gzipped capture");

  const scene = await drop(join(fixtures, "scenes/2d-sprites-xlu.task.gz"));
  assert.equal(scene.fault, "");
  assert.match(scene.progress, /^Frame [1-9]/);
  assert(new Set(new Uint32Array(new Uint8Array(scene.pixels).buffer)).size > 100, "a task's picture");
  if (process.argv[3])
    writeFileSync(process.argv[3], (await send("Page.captureScreenshot")).data, "base64");

  writeFileSync(join(folder, "text.rdp"), "This is no capture at all.");
  assert.match((await drop(join(folder, "text.rdp"))).fault, /capture/);

  writeFileSync(join(folder, "plain.rdp"), plain);
  assert((await drop(join(folder, "plain.rdp"))).pixels.equals(want), "the picture after a bad file");
  console.log("PASS: the page plays what is dropped on it");
} finally {
  sessionId = undefined;
  send("Browser.close");
  await once(browser, "exit");
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}
