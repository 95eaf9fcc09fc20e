// Measures the map while a player holds a key down in a small world and a huge one. It is no test.
//   SANDBOXCTL=$(which sandboxctl) CHROMIUM=$(which chromium) node browser/measure.js
import { Site, closeBrowser, see } from "./harness.js";
import { YARD } from "./yard.js";

const SECONDS = 30;

/** Every cell is filled but for one tunnel. A TOML file's 16 MiB hold six rows too few for the largest. */
function world(side) {
  const pattern = (y) => (y === side / 2 ? "...." : y % 3 ? "###L" : "L#LL");
  const rows = Array.from({ length: Math.min(side, 4090) }, (_, y) => pattern(y).repeat(side / 4));
  return { "yard/world.toml": `spawn = [128, ${side / 2}]\nlegend = { L = "log", "#" = "rock" }\nmap = """\n${rows.join("\n")}\n"""` };
}

for (const side of [512, 4096]) {
  const site = new Site();
  site.write({ ...YARD, ...world(side) });
  await site.start(["--pack", "yard", "--tick-rate", "20"]);
  const page = await site.openAs("ada", { reducedMotion: "no-preference", viewport: { width: 1280, height: 760 } });
  await see(page, "Leave");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.keyboard.down("ArrowRight");
  const { gaps, views } = await page.evaluate(async (seconds) => {
    const times = [];
    performance.clearResourceTimings();
    performance.setResourceTimingBufferSize(10_000);
    while (!(times.at(-1) - times[0] > seconds * 1000)) times.push(await new Promise(requestAnimationFrame));
    return {
      gaps: times.slice(1).map((time, i) => time - times[i]).sort((a, b) => a - b),
      views: performance.getEntriesByType("resource").filter(({ name }) => name.includes("/view?")).map((view) => view.decodedBodySize),
    };
  }, SECONDS);
  const { metrics } = await devtools.send("Performance.getMetrics");
  console.log(side, {
    framesPerSecond: gaps.length / SECONDS,
    percentile99Ms: gaps[Math.floor(gaps.length * 0.99)],
    mainThreadMsPerFrame: (1000 * metrics.find(({ name }) => name === "TaskDuration").value) / gaps.length,
    viewBytes: views,
    ended: await page.getByText(/^at \d/).textContent(),
  });
  await site.close();
}
await closeBrowser();
