// The slider, Back and the downloads in Firefox, which chromedp cannot drive. firefox_test.go gives it a node and a folder.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import puppeteer from "puppeteer-core";

const { FIREFOX: executablePath, NODE_URL: url, DOWNLOADS: folder } = process.env;
/** How long a step may take. Only a failing test uses it up. */
const patience = 90_000;
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath,
  timeout: 2 * patience,
  extraPrefsFirefox: {
    "browser.download.folderList": 2,
    "browser.download.dir": folder,
    // Neither a panel nor a tab with the saved picture may come in front of the page.
    "browser.download.alwaysOpenPanel": false,
    "browser.download.viewableInternally.enabledTypes": "",
    "network.dns.disabled": true,
    "ui.prefersReducedMotion": 1,
  },
});
after(() => browser.close());
const page = await browser.newPage();
page.setDefaultTimeout(patience);
await page.setViewport({ width: 1100, height: 1000 });

/** Asks until the answer matches. @type {(ask: () => Promise<string>, wanted: RegExp) => Promise<void>} */
async function until(ask, wanted) {
  const deadline = Date.now() + patience;
  let got = "";
  while (!wanted.test((got = await ask().catch(String))) && Date.now() < deadline) await pause(20);
  assert.match(got, wanted);
}

/** @type {(selector: string, wanted: RegExp) => Promise<void>} */
const shows = (selector, wanted) => until(() => page.$eval(selector, (found) => (found.checkVisibility() ? found.innerText : "")), wanted);

/** @param {RegExp} wanted */
const address = (wanted) => until(() => page.evaluate(() => location.search), wanted);

test("a drag, a key and a run of Play are each one step for Back", async () => {
  await page.goto(url);
  await shows("#last-year", /2011/);
  const { x, y, width, height } = await (await page.$("#year")).boundingBox();
  await page.mouse.move(x + width - 5, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 5, y + height / 2, { steps: 6 });
  await page.mouse.up();
  await shows("#title", /2009/);
  await page.keyboard.press("ArrowRight");
  await shows("#title", /2010/);
  await page.click("#play");
  await shows("#title", /2011/);
  await shows("#play", /Play/);
  await page.click("#bars [data-key=CHN]");
  await shows("#country-summary", /ranks 2nd/);

  for (const step of [/^\?year=2011$/, /^\?year=2010$/, /^\?year=2009$/, /^$/]) {
    await page.evaluate(() => history.back());
    await address(step);
  }
  assert.equal(await page.$("dialog[open]"), null);
});

test("each download is saved", async () => {
  /** @type {(button: string, name: string, wanted: RegExp) => Promise<void>} */
  const saves = async (button, name, wanted) => {
    await page.locator(button).click();
    await until(() => readFile(`${folder}/${name}`, "utf8"), wanted);
  };
  await page.goto(`${url}/?year=2010`);
  await saves("#download", "gdp-ranking-2010.csv", /2,CHN,China/);
  await saves("#download-picture", "gdp-ranking-2010.svg", /<svg.*China/s);
  await page.goto(`${url}/?country=CHN&compare=JPN`);
  await saves("#download-lines", "gdp-CHN-JPN.svg", /China and Japan, 2009 to 2011.*<line/s);
});
