// Names the points under the pointer, sorts the table, and saves plots. Text from the page is only ever set as text.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const headers = all("th");

// Naming

const MOST_NAMED = 4;
const tip = document.body.appendChild(make("div", { id: "tip", hidden: true }));
const targetsAt = event => document.elementsFromPoint(event.clientX, event.clientY).filter(it => it.dataset.point);

function describe({ dataset }) {
  const cells = [...document.getElementById(`point-${dataset.point}`).cells];
  const [number, config, workload] = cells.map(cell => cell.textContent);
  const figures = cells.slice(1).filter(cell => cell.dataset.value);
  const listed = figures.map(cell => `${headers[cell.cellIndex].textContent}: ${cell.textContent}`).join(" · ");
  const lines = [workload, dataset.note ?? listed].map(textContent => make("div", { textContent }));
  return [make("b", { textContent: `${number}. ${config}` }), ...lines];
}

function name(targets) {
  all(".chosen").forEach(it => it.classList.remove("chosen"));
  tip.hidden = !targets.length;
  const named = targets.slice(0, MOST_NAMED);
  tip.replaceChildren(...named.flatMap(describe));
  if (targets.length > MOST_NAMED) tip.append(make("b", { textContent: `and ${targets.length - MOST_NAMED} more` }));
  const same = named.flatMap(it => (it.dataset.note ? [it] : all(`circle[data-point="${it.dataset.point}"]`)));
  same.forEach(it => it.classList.add("chosen"));
}

addEventListener("pointermove", event => {
  name(event.target.dataset?.point ? targetsAt(event) : []);
  const { clientWidth, clientHeight } = document.documentElement;
  const fitsBelow = event.clientY + 16 + tip.offsetHeight < clientHeight;
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${Math.max(4, event.clientY + (fitsBelow ? 16 : -12 - tip.offsetHeight))}px`;
});
addEventListener("scroll", () => tip.hidden || name([]));
addEventListener("click", ({ target }) => target.dataset?.point && (location.hash = `point-${target.dataset.point}`));

// Sorting

const collator = new Intl.Collator("en", { numeric: true });

function sortBy(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headers.forEach(it => it.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = (a, b) => {
    // Empty cells come last either way.
    if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
    return sign * (a.dataset.value ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent));
  };
  const cells = all("tbody tr").map(row => row.cells[header.cellIndex]);
  document.querySelector("tbody").append(...cells.sort(compare).map(cell => cell.parentNode));
}

for (const header of headers) {
  header.replaceChildren(make("button", { textContent: header.textContent, title: "Sort by this column" }));
  header.addEventListener("click", () => sortBy(header));
}

// Saving

const GAP = 8;

function svgElement(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}

/** The plots as they stand on the page, with the legends beneath, as the text of a file. */
function compose(plots, legends) {
  const frames = plots.map(it => it.getBoundingClientRect());
  const [left, top] = ["left", "top"].map(side => Math.min(...frames.map(it => it[side])));
  const parts = frames.map((it, at) => [plots[at], it.left - left, it.top - top, it.width, it.height]);
  const extent = () => [1, 2].map(at => Math.ceil(Math.max(...parts.map(it => it[at] + it[at + 2]))));
  let x = Infinity;
  let y;
  for (const legend of legends) {
    const [width, height] = [legend.width, legend.height].map(it => it.baseVal.value);
    if (x + width > extent()[0]) [x, y] = [GAP, extent()[1] + GAP / 2];
    parts.push([legend, x, y, width, height]);
    x += width + GAP;
  }
  const [width, height] = extent();
  const file = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  for (const [part, x, y, width] of parts) {
    const transform = `translate(${x} ${y}) scale(${width / part.viewBox.baseVal.width})`;
    file.appendChild(svgElement("g", { transform })).append(...part.firstElementChild.cloneNode(true).children);
  }
  return new XMLSerializer().serializeToString(file);
}

function saveButton(textContent, figure, plots, names) {
  const words = [figure.closest("section").id, figure.querySelector("h3").textContent, ...names].join(" ");
  const download = `${words.match(/[\p{L}\p{N}]+/gu).join("-").slice(0, 100)}.svg`;
  const onclick = () => {
    const href = URL.createObjectURL(new Blob([compose(plots, all(".legend", figure))], { type: "image/svg+xml" }));
    make("a", { href, download }).click();
  };
  return make("button", { className: "save", textContent, onclick });
}

for (const figure of all("figure")) {
  const plots = all(".plot", figure);
  figure.querySelector("figcaption").append(saveButton("Save as SVG", figure, plots, []));
  plots.forEach(plot => plot.after(saveButton("SVG", figure, [plot], [plot.getAttribute("aria-label")])));
}
