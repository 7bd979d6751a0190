// One instruction's lanes, queued on their banks, with a row for each wavefront, as in figures/queue.py.
// Banks that do not fit side by side go on in another *band* below.
/** @import {LaneAccess, Schedule} from "../fast/types.js" */
/** @import {Panel} from "./scene.js" */
import { div, range } from "../common/numbers.js";
import { translate } from "../common/site.js";
import { cause, fullestBank } from "./cause.js";
import { banksText, layoutName } from "./names.js";
import { GUTTER, LEADING, PANEL_WIDTH, Scene, WIDE_PANEL_WIDTH, wrap } from "./scene.js";

/**
 * @typedef {object} QueueOptions
 * @property {string} [name] For the heading. By default it is the layout's.
 * @property {number} [picked] A lane to outline.
 * @property {number} [now] The wavefront that is being served, while the reader plays or steps.
 * @property {number} [maxColumns] In a band.
 * @property {number} [maxRows] Shared between the bands that hold a queue.
 */

export const BEAT = 450; // ms for each wavefront, when they are played

const PHONE_COLUMNS = 8;
const WIDE_COLUMNS = 32;
const MAX_ROWS = 10;
const MIN_ROWS_PER_BAND = 4;

const ROW_HEIGHT = 24;
const ROW_BASELINE = 15;
const ROW_UNDERLINE = 19;
const AXIS_NAME_HEIGHT = 12; // "wavefront" is wider than the gutter, so it has a line of its own
const BAND_GAP = 6;
const MAX_PITCH = 72;
const MIN_PITCH_FOR_NAME = 21; // such as L31
const MIN_PITCH_FOR_SHARED_NAME = 30; // such as L31+
const MIN_PITCH_FOR_SHARED_NUMBER = 26; // such as 31+
const MIN_PITCH_FOR_BANK_RANGE = 32; // such as 62–63
const CAUSE_GAP = 14; // between the queues and a sentence beside them
const MIN_CAUSE_WIDTH = 150;

/** @type {(laneAccess: LaneAccess) => string} */
export const laneColour = ({ collides }) => (collides ? "bad" : "good");

/** @type {(schedule: Schedule, now: number) => string} Says how many lanes are served, and how many wait. */
export function wavefrontText({ laneAccesses, wavefronts }, now) {
  const served = laneAccesses.filter(({ wavefront }) => wavefront === now).length;
  const waiting = laneAccesses.filter(({ wavefront }) => wavefront > now).length;
  return translate("live.wavefront", { number: now + 1, count: wavefronts, served, waiting });
}

/**
 * Draws the queues with their cause, for a phone and for a wide page.
 * @type {(schedule: Schedule, options?: QueueOptions) => Panel}
 */
export function queuePanel(schedule, options = {}) {
  const { wavefronts, ideal, rule, layout } = schedule;
  const colour = wavefronts > ideal ? "bad" : "good";
  const causeText = cause(schedule);
  const name = options.name ?? layoutName(layout);
  const heading = translate(`figure.heading-${colour}`, { name, count: wavefronts, ideal });
  const draw = (/** @type {number} */ width) => new QueueDrawing(schedule, width, options).draw(causeText, colour);
  const fitsPhone = rule.bankRowBytes / rule.unitBytes <= PHONE_COLUMNS;
  return {
    heading,
    alt: translate("figure.queue-alt", { heading, cause: causeText }),
    colour,
    wide: fitsPhone ? undefined : draw(WIDE_PANEL_WIDTH),
    // Drawn on demand, since a wide page does not show it.
    get scene() {
      return draw(PANEL_WIDTH);
    },
  };
}

/**
 * Shortens a long queue to a run from its costliest phase, one row for the rest, and its last wavefront.
 * @param {number[]} wavefronts
 * @param {number} maxRows
 * @param {number} costliestStart
 * @param {number} wanted A wavefront that must be shown. The row for the rest is null unless this is among them.
 */
function shownWavefronts(wavefronts, maxRows, costliestStart, wanted = Infinity) {
  if (wavefronts.length <= maxRows) return wavefronts;
  const earlierCount = wavefronts.filter((wavefront) => wavefront < Math.min(costliestStart, wanted)).length;
  if (wavefronts.length - earlierCount <= maxRows) return wavefronts.slice(-maxRows);
  const stop = earlierCount + maxRows - 2;
  const rest = wavefronts.slice(stop, -1).includes(wanted) ? wanted : null;
  return [...wavefronts.slice(earlierCount, stop), rest, ...wavefronts.slice(-1)];
}

/** @type {(schedule: Schedule) => boolean} Whether some cell is named by a lane of two digits and a plus, as in 30+. */
function hasLongSharedName({ laneAccesses }) {
  /** @type {Map<string, number>} */
  const firstLanes = new Map();
  for (const { wavefront, bank, lane } of laneAccesses) {
    const cell = `${wavefront} ${bank}`;
    const firstLane = firstLanes.get(cell);
    if (firstLane === undefined) firstLanes.set(cell, lane);
    else if (firstLane >= 10) return true;
  }
  return false;
}

/** The bands, drawn from the top down. The scene's height is where the next one goes. */
export class QueueDrawing {
  /**
   * @param {Schedule} schedule
   * @param {number} width
   * @param {QueueOptions} options
   */
  constructor(schedule, width, options) {
    const { rule } = schedule;
    const maxColumns = options.maxColumns ?? (width === PANEL_WIDTH ? PHONE_COLUMNS : WIDE_COLUMNS);
    this.schedule = schedule;
    this.options = options;
    this.scene = new Scene(width);
    this.banksPerColumn = rule.unitBytes / rule.bankBytes;
    this.columns = Math.min(rule.banks / this.banksPerColumn, maxColumns);
    let minPitch = hasLongSharedName(schedule) ? MIN_PITCH_FOR_SHARED_NUMBER : 0;
    if (this.banksPerColumn > 1) minPitch = MIN_PITCH_FOR_BANK_RANGE;
    while (div(width - GUTTER, this.columns) < minPitch) this.columns /= 2;
    this.pitch = Math.min(div(width - GUTTER, this.columns), MAX_PITCH);
  }

  /**
   * Draws every band. The cause goes beside the fullest bank's queue if it fits, or else under them all.
   * @type {(causeText: string, colour: string) => Scene}
   */
  draw(causeText, colour) {
    const { schedule, scene } = this;
    const banksPerBand = this.columns * this.banksPerColumn;
    const busyBands = new Set(schedule.laneAccesses.map(({ bank }) => div(bank, banksPerBand)));
    const maxRows = Math.max(div(this.options.maxRows ?? MAX_ROWS, busyBands.size), MIN_ROWS_PER_BAND);
    const fullestBand = div(fullestBank(schedule), banksPerBand);

    let isCauseWritten = false;
    for (const band of range(schedule.rule.banks / banksPerBand)) {
      const laneAccesses = schedule.laneAccesses.filter(({ bank }) => div(bank, banksPerBand) === band);
      let top = scene.height;
      this.#drawBanks(band, laneAccesses, top);
      if (laneAccesses.length) {
        scene.label(0, top + ROW_HEIGHT + 9, translate("axis.wavefront"), "muted", "start");
        top += AXIS_NAME_HEIGHT;
      }
      // The cause names the fullest band's lanes, so that gets more rows, unless the caller has set a limit.
      const rows = band === fullestBand && !this.options.maxRows ? MAX_ROWS : maxRows;
      const rowCount = this.#drawQueues(laneAccesses, rows, top + ROW_HEIGHT + 2);
      scene.height = top + (rowCount + 1) * ROW_HEIGHT + BAND_GAP;
      if (band !== fullestBand) continue;
      const left = this.#rightOfQueues(laneAccesses) + CAUSE_GAP;
      const width = scene.width - left;
      const height = rowCount * ROW_HEIGHT - 12;
      isCauseWritten = width >= MIN_CAUSE_WIDTH && wrap(causeText, width).length * LEADING <= height;
      if (isCauseWritten) scene.write(left, top + ROW_HEIGHT + 10, causeText, colour);
    }
    if (!isCauseWritten) scene.write(0, scene.height, causeText, colour);
    return scene;
  }

  /** @param {number} bank */
  #leftOf(bank) {
    return GUTTER + ((bank / this.banksPerColumn) % this.columns) * this.pitch;
  }

  /** @param {LaneAccess[]} laneAccesses */
  #rightOfQueues(laneAccesses) {
    return Math.max(...laneAccesses.map(({ bank }) => this.#leftOf(bank))) + this.pitch;
  }

  /** @type {(band: number, laneAccesses: LaneAccess[], top: number) => void} */
  #drawBanks(band, laneAccesses, top) {
    const busyBanks = new Set(laneAccesses.map(({ bank }) => bank));
    this.scene.nameRow(top + ROW_BASELINE, translate("axis.bank"));
    for (const column of range(this.columns, band * this.columns)) {
      const bank = column * this.banksPerColumn;
      const [fill, ink] = busyBanks.has(bank) ? ["ink", "paper"] : ["cell", "muted"];
      const name = banksText(bank, this.banksPerColumn);
      this.scene.cell([this.#leftOf(bank), top, this.pitch - 1, ROW_HEIGHT - 2, fill], name, ink);
    }
  }

  /**
   * Draws a band's wavefronts, with a rule where a phase ends. Returns how many rows that took.
   * @type {(laneAccesses: LaneAccess[], maxRows: number, top: number) => number}
   */
  #drawQueues(laneAccesses, maxRows, top) {
    const { now, picked } = this.options;
    const phaseOf = new Map(laneAccesses.map(({ wavefront, phase }) => [wavefront, phase]));
    const wavefronts = [...phaseOf.keys()].sort((a, b) => a - b);
    const phaseEnds = wavefronts
      .slice(0, -1)
      .filter((wavefront, n) => phaseOf.get(wavefront) !== phaseOf.get(wavefronts[n + 1]));
    const wanted = now ?? laneAccesses.find(({ lane }) => lane === picked)?.wavefront;
    const shown = shownWavefronts(wavefronts, maxRows, this.schedule.costliest[0].wavefront, wanted);

    for (const [row, wavefront] of shown.entries()) {
      const y = top + row * ROW_HEIGHT;
      if (wavefront === null) {
        this.scene.nameRow(y + ROW_BASELINE, "⋮");
        continue;
      }
      const inRow = laneAccesses.filter((laneAccess) => laneAccess.wavefront === wavefront);
      this.#drawWavefront(wavefront, inRow, y);
      const ruleY = y + ROW_HEIGHT - 1.5;
      if (phaseEnds.includes(wavefront)) this.scene.line([0, ruleY, this.#rightOfQueues(laneAccesses), ruleY]);
    }
    return shown.length;
  }

  /** @type {(wavefront: number, laneAccesses: LaneAccess[], top: number) => void} */
  #drawWavefront(wavefront, laneAccesses, top) {
    const { scene, pitch } = this;
    const isBeingServed = wavefront === this.options.now;
    scene.nameRow(top + ROW_BASELINE, wavefront + 1, GUTTER, isBeingServed ? "accent" : "muted");
    if (isBeingServed) scene.line([GUTTER / 2, top + ROW_UNDERLINE, GUTTER - 6, top + ROW_UNDERLINE], "accent", 2);
    for (const bank of new Set(laneAccesses.map((laneAccess) => laneAccess.bank))) {
      const sharing = laneAccesses.filter((laneAccess) => laneAccess.bank === bank);
      const [first] = sharing;
      const left = this.#leftOf(bank);
      const fill = this.#chipColour(first);
      scene.chips.push([left, top, pitch - 1, ROW_HEIGHT - 3, fill, this.#chipName(sharing), `${first.lane}`]);
      scene.addTarget([left, top, pitch, ROW_HEIGHT], first.lane);
      if (sharing.some(({ lane }) => lane === this.options.picked))
        scene.outline([left - 1, top - 1, pitch + 1, ROW_HEIGHT - 1, "accent"], 2.5);
    }
  }

  /** @param {LaneAccess} laneAccess */
  #chipColour(laneAccess) {
    const { now } = this.options;
    if (now === undefined || laneAccess.wavefront > now) return laneColour(laneAccess);
    return laneAccess.wavefront === now ? "accent" : "cell";
  }

  /** @param {LaneAccess[]} sharing The lanes that share a word. A plus stands for all but the first. */
  #chipName(sharing) {
    const isShared = sharing.length > 1;
    const hasRoomForL = this.pitch >= (isShared ? MIN_PITCH_FOR_SHARED_NAME : MIN_PITCH_FOR_NAME);
    return `${hasRoomForL ? "L" : ""}${sharing[0].lane}${isShared ? "+" : ""}`;
  }
}
