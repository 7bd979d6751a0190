// One instruction's lanes, queued on their banks, as in figures/queue.py.
/** @import {Schedule} from "../fast/types.js" */
/** @import {Panel} from "./scene.js" */
import { div, range } from "../common/numbers.js";
import { translate } from "../common/site.js";
import { cause, fullestBank } from "./cause.js";
import { banksText, layoutName } from "./names.js";
import { GUTTER, LEADING, PANEL, Scene, WIDE, wrap } from "./scene.js";

/**
 * `now` is the wavefront that is being served. The queue has at most `columns` of banks to a band, and `depth` rows.
 * @typedef {{name?: string, picked?: number, now?: number, columns?: number, depth?: number}} Look
 */

export const BEAT = 450; // ms for each pass, when they are played
const [ROW, MOST_ROWS] = [24, 10];

/** @type {(served: Schedule, now: number) => string} */
export function passText({ laneAccesses, wavefronts }, now) {
  const [served, waiting] = [0, 1].map(
    (sign) => laneAccesses.filter((turn) => Math.sign(turn.wavefront - now) === sign).length,
  );
  return translate("live.pass", { number: now + 1, count: wavefronts, served, waiting });
}

/** @type {(served: Schedule, look?: Look) => Panel} */
export function queuePanel(served, look = {}) {
  const { wavefronts: count, ideal, rule, layout } = served;
  const [colour, why] = [count > ideal ? "bad" : "good", cause(served)];
  const heading = translate(`figure.heading-${colour}`, { name: look.name ?? layoutName(layout), count, ideal });
  const draw = (/** @type {number} */ width) => queueScene(served, why, colour, width, look);
  const wide = rule.bankRowBytes / rule.unitBytes > 8 ? draw(WIDE) : undefined;
  const alt = translate("figure.queue-alt", { heading, cause: why });
  return {
    heading,
    alt,
    colour,
    wide,
    get scene() {
      return draw(PANEL);
    },
  };
}

/** @type {(passes: number[], most: number, begins: number, wanted?: number) => (number | null)[]} */
function rowsOf(passes, most, begins, wanted = Infinity) {
  if (passes.length <= most) return passes;
  const start = Math.min(passes.filter((each) => each < Math.min(begins, wanted)).length, passes.length - most);
  const hidden = passes.slice(start + most - 2, -1).includes(wanted);
  return [...passes.slice(start, start + most - 2), hidden ? wanted : null, ...passes.slice(-1)];
}

/** @type {(served: Schedule, why: string, colour: string, width: number, look: Look) => Scene} */
export function queueScene(served, why, colour, width, look) {
  const { picked, now, columns = width === PANEL ? 8 : 32, depth = MOST_ROWS } = look;
  const [{ rule }, scene] = [served, new Scene(width)];
  const span = rule.unitBytes / rule.bankBytes;
  const across = Math.min(rule.banks / span, columns);
  const pitch = Math.min(div(width - GUTTER, across), 72);
  const bandOf = (/** @type {number} */ bank) => div(bank, span * across);
  const leftOf = (/** @type {number} */ bank) => GUTTER + ((bank / span) % across) * pitch;
  const busy = new Set(served.laneAccesses.map(({ bank }) => bank));
  const most = Math.max(div(depth, new Set([...busy].map(bandOf)).size), 4);
  let written = false;
  for (const band of range(rule.banks / span / across)) {
    const [laneAccesses, top] = [served.laneAccesses.filter(({ bank }) => bandOf(bank) === band), scene.height];
    scene.label(GUTTER - 6, top + 15, translate("axis.bank"), "muted", "end");
    for (const bank of range(across, band * across).map((column) => column * span)) {
      const [fill, ink] = busy.has(bank) ? ["ink", "paper"] : ["cell", "muted"];
      scene.cell([leftOf(bank), top, pitch - 1, ROW - 2, fill], banksText(bank, span), ink);
    }
    const passes = [...new Set(laneAccesses.map(({ wavefront }) => wavefront))].sort((a, b) => a - b);
    const wanted = now ?? laneAccesses.find(({ lane }) => lane === picked)?.wavefront;
    const rows = rowsOf(passes, most, served.costliest[0].wavefront, wanted);
    const right = Math.max(GUTTER, ...laneAccesses.map(({ bank }) => leftOf(bank) + pitch));
    const phaseOf = (/** @type {number} */ at) =>
      laneAccesses.find((turn) => turn.wavefront === passes[at])?.phase;
    const ends = passes.slice(0, -1).filter((_, at) => phaseOf(at) !== phaseOf(at + 1));
    for (const [row, wavefront] of rows.entries()) {
      const [y, here] = [top + (row + 1) * ROW + 2, laneAccesses.filter((turn) => turn.wavefront === wavefront)];
      const name = wavefront === null ? "⋮" : translate("axis.pass", { number: wavefront + 1 });
      const played = wavefront === now ? "accent" : Number(wavefront) < Number(now) ? "cell" : null;
      scene.label(GUTTER - 6, y + 15, name, wavefront === now ? "accent" : "muted", "end");
      if (wavefront === now) scene.line([2, y + 19, GUTTER - 6, y + 19], "accent", 2);
      for (const bank of new Set(here.map((turn) => turn.bank))) {
        const [x, sharing] = [leftOf(bank), here.filter((turn) => turn.bank === bank)];
        const [first, more] = [sharing[0], sharing.length > 1 ? "+" : ""];
        const text = `${pitch < (more ? 30 : 21) ? "" : "L"}${first.lane}${more}`;
        const fill = played ?? (first.collides ? "bad" : "good");
        scene.chips.push([x, y, pitch - 1, ROW - 3, fill, text, `${first.lane}`]);
        scene.spot([x, y, pitch, ROW, fill], first.lane);
        if (sharing.some(({ lane }) => lane === picked))
          scene.outline([x - 1, y - 1, pitch + 1, ROW - 1, "accent"], 2.5);
      }
      if (wavefront !== null && ends.includes(wavefront)) scene.line([0, y + 22.5, right, y + 22.5]);
    }
    scene.height = top + (rows.length + 1) * ROW + 6;
    const room = width - right - 14;
    if (band === bandOf(fullestBank(served)) && room >= 150) {
      written = wrap(why, room).length * LEADING <= rows.length * ROW - 12;
      if (written) scene.write(right + 14, top + ROW + 10, why, colour);
    }
  }
  if (!written) scene.write(0, scene.height, why, colour);
  return scene;
}
