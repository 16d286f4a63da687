// Opens the page in Chromium with an empty cache, and weighs what it loads before its first verdict.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { command, hold, median, printTable, root } from "./tools.mjs";

const ROUNDS = 7;

// Runs in the page. The clock starts at the navigation.
function watchForVerdict() {
  globalThis.verdictAt = new Promise((resolve) => {
    const look = () => {
      if (!document.querySelector(".verdict :is(.tone-error, .tone-warning, .tone-success)")) return;
      requestAnimationFrame(() => resolve(performance.now()));
    };
    new MutationObserver(look).observe(document, { childList: true, subtree: true, attributes: true });
  });
}

/** A visitor's browser is open already. A new window spends some 0.6 s of processor time on its own address bar. */
async function windowHasOpened(browser) {
  const session = await browser.newBrowserCDPSession();
  const spent = async () =>
    (await session.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  for (let before = -1, now = await spent(); now - before > 0.02; [before, now] = [now, await spent()])
    await sleep(200);
  await session.detach();
}

async function visit(browser, address) {
  const context = await browser.newContext();
  const page = await context.newPage();
  await windowHasOpened(browser);
  const loaded = new Set();
  page.on("request", (request) => loaded.add(new URL(request.url()).pathname));
  await page.addInitScript(watchForVerdict);
  await page.goto(address, { waitUntil: "commit" });
  const time = await page.evaluate(() => globalThis.verdictAt);
  const names = [...loaded];
  await context.close();
  return { time, names };
}

export async function benchPage(helmTime) {
  const { chromium } = createRequire(join(root, "site", "package.json"))("@playwright/test");
  const server = spawn(command, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const visits = [];
  try {
    const [address] = String(await once(server.stdout, "data")).match(/http:\S+/);
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
    for (let round = 0; round < ROUNDS; round++) visits.push(await visit(browser, address));
    await browser.close();
  } finally {
    server.kill();
  }
  const size = (pattern) => {
    const names = visits[0].names.filter((name) => pattern.test(name));
    if (!names.length) throw new Error(`the page loaded nothing like ${pattern}`);
    return names.reduce((sum, name) => sum + gzipSync(readFileSync(join(root, "dist", "site", name))).length, 0);
  };
  const times = visits.map(({ time }) => time);
  printTable("From opening the page to its example's verdict", [["ms", ...times.map(Math.round)]]);
  const assets = join(root, "dist", "site", "assets");
  const stored = (pattern) =>
    statSync(
      join(
        assets,
        readdirSync(assets).find((name) => pattern.test(name)),
      ),
    ).size / 1e6;
  printTable("With Brotli, in MB", [
    ["the first wasm", stored(/^engine.*\.wasm\.br$/).toFixed(2)],
    ["the second", stored(/^kustomize.*\.wasm\.br$/).toFixed(2)],
  ]);
  if (helmTime) hold("The page's first verdict, share of Helm's time", median(times) / helmTime, 5);
  hold("The first wasm, gzipped", size(/\.wasm$/) / 1e6, 4.2, " MB");
  hold("The second wasm, gzipped", stored(/\.wasm\.gz$/), 9, " MB");
  hold("The first scripts, gzipped", size(/\.js$/) / 1e3, 300, " KB");
}
