// A scene on the page, as figures/svg.py writes it.
/** @import {Schedule} from "../engine/types.js" */
/** @import {Look} from "./queue.js" */
import { say } from "../engine/basics.js";
import { html, svg } from "../playground/dom.js";
import { queueScene } from "./queue.js";

/** @type {(name: string, schedule: Schedule, look: Look) => HTMLElement} */
export function queuePanel(name, schedule, look) {
  const { width, height, boxes, lines, labels } = queueScene(schedule, look);
  const facts = { name, count: schedule.wavefronts, ideal: schedule.ideal };
  const verdict = facts.count > facts.ideal ? "bad" : "good";
  /** @type {Record<string, string>} By style. */
  const paths = {};
  const draw = (/** @type {string} */ style, /** @type {string} */ d) => (paths[style] = (paths[style] ?? "") + d);
  for (const [x, y, wide, high, role] of boxes)
    draw(`fill:var(--sw-${role})`, `M${x} ${y}h${wide}v${high}h${-wide}z`);
  for (const [points, role] of lines) draw(`stroke:var(--sw-${role})`, `M${points}`);
  const drawing = svg(
    "svg",
    {
      class: "sw-svg",
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": say(`figure.access-alt-${verdict}`, facts),
      style: `min-width:${labels.length && width}px;max-width:${width}px`,
    },
    ...Object.entries(paths).map(([style, d]) => svg("path", { d, style })),
    ...labels.map(([x, y, text, role, anchor]) =>
      svg("text", { x, y, "font-size": 11, "text-anchor": anchor, style: `fill:var(--sw-${role})` }, text),
    ),
  );
  return html(
    "div",
    { class: "sw-panel" },
    html("p", { class: `sw-heading sw-${verdict}` }, say("figure.access-heading", facts)),
    html("div", { class: "sw-scroll", tabindex: 0 }, drawing),
  );
}
