// Panels on the page, as figures/svg.py and templates/figures.html write them.
/** @import {Panel, Scene} from "./scene.js" */
import { html, one, setText, svg } from "../playground/dom.js";
import { glide, placesIn } from "./glide.js";

const paint = (/** @type {string} */ colour) => `var(--sw-${colour})`;

/** @type {(scene: Scene, alt: string, kind: string) => SVGElement} */
function drawn({ width, height, boxes, chips, lines, labels }, alt, kind) {
  const style = `min-width:${width}px;max-width:${width * 1.1}px`;
  const root = svg("svg", {
    class: kind,
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": alt,
    style,
  });
  /** @type {Map<string, SVGElement>} Shapes of one style share a group, which the browser styles once. */
  const groups = new Map();
  const group = (/** @type {string} */ style) =>
    groups.get(style) ??
    /** @type {SVGElement} */ (groups.set(style, root.appendChild(svg("g", { style }))).get(style));
  for (const [x, y, width, height, colour] of boxes)
    group(`fill:${paint(colour)}`).append(svg("rect", { x, y, width, height }));
  for (const [x, y, width, height, colour, text, key] of chips) {
    const shape = svg("rect", { x, y, width, height, rx: 3, fill: "currentColor" });
    const ink = paint(colour === "cell" ? "muted" : "paper");
    group(`color:${paint(colour)};fill:${ink};text-anchor:middle;font-size:11px`).append(
      svg("g", { "data-key": key }, shape, svg("text", { x: x + width / 2, y: y + height / 2 + 4 }, text)),
    );
  }
  for (const [points, colour, weight] of lines)
    group(`fill:none;stroke:${paint(colour)};stroke-width:${weight}`).append(svg("path", { d: `M${points}` }));
  for (const [x, y, text, colour, anchor, size] of labels)
    group(`fill:${paint(colour)};text-anchor:${anchor};font-size:${size}px`).append(svg("text", { x, y }, text));
  return root;
}

/** @type {(holder: HTMLElement, panels: Panel[]) => void} The panels' own elements stay, and so keep the focus. */
export function showPanels(holder, panels) {
  while (holder.children.length > panels.length) holder.lastElementChild?.remove();
  for (const [at, { heading, scene, alt, colour, wide }] of panels.entries()) {
    const node =
      holder.children[at] ??
      holder.appendChild(html("div", {}, html("p"), html("div", { class: "sw-scroll", tabindex: 0 })));
    const [title, frame] = [one(node, "p"), one(node, "div")];
    node.className = wide || scene.width > 336 ? "sw-panel sw-wide" : "sw-panel";
    title.className = `sw-heading sw-${colour}`;
    setText(title, heading);
    const before = placesIn(frame);
    frame.replaceChildren(...(wide ? [drawn(wide, alt, "sw-svg sw-roomy")] : []), drawn(scene, alt, "sw-svg"));
    glide(frame, before);
  }
}
