"use strict";
// Only the rows in view exist in the document, so a long trace costs what a short one does.
// Text from the trace enters the page through element() alone, as text nodes.

const PHASES = ["main", "nextTick", "microtask", "timers", "pending", "poll", "check", "close"];
const ROW = 28; // Lengths are in pixels.
const SPARE_ROWS = 10;
const TRACK = 6;
const MOST_TRACKS = 4;
const CHIP_MARGIN = 10;
const CHIP_WIDTH = { least: 56, leastForLabels: 150, most: 320 };
const UNUSED_LANE = 58;
const LEADING_COLUMNS = 2;

const byId = (id) => document.getElementById(id);
const [scroller, overview, details, search] = ["scroller", "overview", "details", "search"].map(byId);
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const greatest = (items, measure) => items.reduce((most, item) => Math.max(most, measure(item)), 0);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const nameOf = (call) => call.label || call.kind;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function inPhase(lane, node) {
  node.style.setProperty("--phase", `var(--${lane.phase})`);
  return node;
}

// The trace

const trace = JSON.parse(byId("data").textContent);
const lanes = PHASES.map((phase, index) => ({ phase, index, calls: [], trackEnds: [] }));
const calls = trace.rows.map(([serial, iteration, causeSerial, phase, time, took, label, kind, site, method], index) => {
  const lane = lanes[PHASES.indexOf(phase)];
  return { index, serial, iteration, causeSerial, lane, time, took, label, kind, site, method, effects: [] };
});
const bySerial = new Map(calls.map((call) => [call.serial, call]));
for (const call of calls) {
  call.lane.calls.push(call);
  call.cause = bySerial.get(call.causeSerial);
  call.cause?.effects.push(call);
}
const causes = calls.filter((call) => call.effects.length > 0);
const longestRun = greatest(calls, (call) => Number(call.took) || 0);

// A cause's arrows share one trunk, which runs down the side of its lane on the track that came free first.
for (const cause of causes) {
  const ends = cause.lane.trackEnds;
  const free = ends.findIndex((end) => end <= cause.index);
  cause.track = free >= 0 ? free : ends.length < MOST_TRACKS ? ends.length : ends.indexOf(Math.min(...ends));
  ends[cause.track] = Math.max(ends[cause.track] ?? 0, cause.effects.at(-1).index);
}

// What the reader is looking at

let hovered;
let selected;
let lit = new Set();
let found = new Set();

function relight() {
  const pointed = selected ?? hovered;
  lit = new Set(pointed?.effects);
  for (let call = pointed; call; call = call.cause) lit.add(call);
  draw();
}

function select(call) {
  selected = call;
  const top = call.index * ROW;
  if (top < scroller.scrollTop || top + 2 * ROW > scroller.scrollTop + scroller.clientHeight) {
    scroller.scrollTop = top - scroller.clientHeight / 2;
  }
  relight();
}

// Layout

function textWidth(texts) {
  const pen = overview.getContext("2d");
  pen.font = getComputedStyle(document.body).font;
  return Math.ceil(greatest([...new Set(texts)], (text) => pen.measureText(text).width)) + 18;
}

function layOut() {
  byId("side").hidden = (calls.length + 1) * ROW <= scroller.clientHeight;
  byId("sheet").style.height = `${calls.length * ROW}px`;
  const last = calls.slice(-1);
  const leading = [textWidth(["000", ...last.map((call) => call.serial)]), textWidth(["iter.", ...last.map((call) => call.iteration)])];
  const trailing = [
    textWidth(["at ms.", ...last.map((call) => call.time)]),
    textWidth(["took ms..", longestRun.toFixed(3)]),
    Math.min(300, textWidth(["scheduled by..", ...calls.map((call) => `${call.kind}  ${call.site}`)])),
  ];
  fitLanes(scroller.clientWidth - sum(leading) - sum(trailing));
  let left = sum(leading);
  for (const lane of lanes) {
    lane.left = left;
    left += lane.width;
  }
  const columns = [...leading, ...lanes.map((lane) => lane.width), ...trailing];
  byId("sheet").style.minWidth = `${sum(columns)}px`;
  columns.pop();
  document.body.style.setProperty("--columns", `${columns.join("px ")}px minmax(${trailing.at(-1)}px, 1fr)`);
  document.body.style.setProperty("--row", `${ROW}px`);
  paintOverview();
  draw();
}

/** Gives each lane room for its longest name, then trims the widest until all fit. Labels win over the side columns. */
function fitLanes(room) {
  for (const lane of lanes) {
    lane.gutter = 14 + lane.trackEnds.length * TRACK;
    lane.wanted = textWidth(lane.calls.map(nameOf));
    lane.needed = clamp(textWidth(lane.calls.map((call) => call.label)), CHIP_WIDTH.least, CHIP_WIDTH.leastForLabels);
  }
  for (let limit = CHIP_WIDTH.most; limit >= CHIP_WIDTH.least; limit -= 4) {
    for (const lane of lanes) {
      const chip = clamp(lane.wanted, lane.needed, limit);
      lane.width = lane.calls.length === 0 ? UNUSED_LANE : lane.gutter + chip + CHIP_MARGIN;
    }
    if (sum(lanes.map((lane) => lane.width)) <= room) return;
  }
}

// Drawing

function draw() {
  const first = Math.max(0, Math.floor(scroller.scrollTop / ROW) - SPARE_ROWS);
  const end = Math.min(calls.length, Math.ceil((scroller.scrollTop + scroller.clientHeight) / ROW) + SPARE_ROWS);
  byId("rows").style.top = byId("graph").style.top = `${first * ROW}px`;
  byId("rows").replaceChildren(...calls.slice(first, end).map(row));
  byId("graph").style.height = `${(end - first) * ROW}px`;
  byId("graph").replaceChildren(dividers((end - first) * ROW), ...arrows(first, end));
  byId("window").style.top = `${(100 * scroller.scrollTop) / scroller.scrollHeight}%`;
  byId("window").style.height = `${(100 * scroller.clientHeight) / scroller.scrollHeight}%`;
}

function row(call) {
  const turns = call.iteration !== calls[call.index - 1]?.iteration;
  const chip = inPhase(call.lane, element("span", call.label ? "chip" : "chip unlabelled", nameOf(call)));
  chip.style.gridColumn = LEADING_COLUMNS + call.lane.index + 1;
  chip.style.setProperty("--gutter", `${call.lane.gutter}px`);
  const time = element("span", "number", call.time);
  time.style.gridColumn = LEADING_COLUMNS + lanes.length + 1;
  const took = element("span", "number took", call.took);
  took.style.setProperty("--share", `${(100 * Number(call.took)) / longestRun || 0}%`);
  const node = element(
    "div",
    "row",
    element("span", "number", call.serial),
    element("span", "number", turns || call.index === Math.ceil(scroller.scrollTop / ROW) ? call.iteration : ""),
    chip,
    time,
    took,
    element("span", "", `${call.kind}  `, element("span", "note", call.site)),
  );
  node.classList.toggle("turn", turns);
  node.classList.toggle("pointed", call === hovered || call === selected);
  node.classList.toggle("found", found.has(call));
  node.classList.toggle("dim", lit.size > 0 && !lit.has(call));
  return node;
}

function path(className, steps) {
  const node = document.createElementNS(byId("graph").namespaceURI, "path");
  node.setAttribute("class", className);
  node.setAttribute("d", steps);
  return node;
}

function dividers(height) {
  const edges = [...lanes.map((lane) => lane.left), lanes.at(-1).left + lanes.at(-1).width];
  return path("divider", edges.map((x) => `M${x + 0.5} 0V${height}`).join(""));
}

/** One path for each colour and emphasis. Thousands of trunks may pass through the view, so equal ones are merged. */
function arrows(first, end) {
  const middle = (call) => (clamp(call.index, first - 1, end) - first + 0.5) * ROW;
  const strokes = lanes.map(() => ({ passing: new Set(), plain: new Set(), lit: new Set() }));
  for (const cause of causes) {
    if (cause.index >= end) break;
    for (const effect of cause.effects) {
      if (effect.index < first) continue;
      const passes = cause.index < first && effect.index >= end;
      const emphasis = lit.has(cause) && lit.has(effect) ? "lit" : passes ? "passing" : "plain";
      strokes[cause.lane.index][emphasis].add(arrow(cause, middle(cause), effect, middle(effect)));
    }
  }
  byId("graph").classList.toggle("dim", lit.size > 0);
  return ["passing", "plain", "lit"].flatMap((emphasis) =>
    lanes.map((lane) => inPhase(lane, path(`arrow ${emphasis}`, [...strokes[lane.index][emphasis]].join("")))),
  );
}

/** Out of the cause's lower left, down its trunk, and along the effect's row, where no other chip can be. */
function arrow(cause, fromY, effect, toY) {
  const start = cause.lane.left + cause.lane.gutter;
  const trunk = start - 14 - cause.track * TRACK;
  const way = effect.lane.index >= cause.lane.index ? 1 : -1;
  const tip = effect.lane.left + (way > 0 ? effect.lane.gutter : effect.lane.width - CHIP_MARGIN) - way;
  const y = toY - 2;
  const out = `M${start} ${fromY + 6}H${trunk + 4}q-4 0 -4 4V${y - 4}`;
  return `${out}q0 4 ${4 * way} 4H${tip}m${-5 * way} -3.5L${tip} ${y}l${-5 * way} 3.5`;
}

function paintOverview() {
  const [width, height] = [overview.clientWidth, overview.clientHeight];
  overview.width = width * devicePixelRatio;
  overview.height = height * devicePixelRatio;
  const pen = overview.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const [across, down] = [width / (lanes.length + 1), height / calls.length];
  const mark = (column, colour, marked) => {
    pen.fillStyle = getComputedStyle(document.body).getPropertyValue(colour);
    for (const call of marked) pen.fillRect(column * across + 1, call.index * down, across - 2, Math.max(1, down - 1));
  };
  for (const lane of lanes) mark(lane.index, `--${lane.phase}`, lane.calls);
  mark(lanes.length, "--ink", found);
}

function showDetails(call, y) {
  details.hidden = !call;
  if (!call) return;
  const mention = (other) => `#${other.serial} ${nameOf(other).slice(0, 40)}`;
  const effects = call.effects.slice(0, 4).map(mention);
  if (call.effects.length > 4) effects.push(`and ${(call.effects.length - 4).toLocaleString("en")} more`);
  const unknownCause = call.causeSerial ? `#${call.causeSerial}, not kept` : "none: scheduled from outside the loop's callbacks";
  const facts = [
    ["Phase", `${call.lane.phase}, iteration ${call.iteration}`],
    ["Began", `${call.time} ms`],
    ["Took", call.took === "running" ? "still running" : `${call.took} ms`],
    ["Scheduled by", call.site ? `${call.kind} at ${call.site}` : call.kind],
    ["In method", call.method],
    ["Cause", call.cause ? mention(call.cause) : unknownCause],
    ["Effects", effects.join("\n")],
  ].filter(([, value]) => value);
  inPhase(call.lane, details).replaceChildren(
    element("strong", "", `#${call.serial} ${nameOf(call)}`),
    element("dl", "", ...facts.flatMap(([term, value]) => [element("dt", "", term), element("dd", "", value)])),
  );
  const fitsBelow = y + 18 + details.offsetHeight < innerHeight;
  // Over the side columns, which it repeats, rather than over the arrows.
  const pastLanes = byId("sheet").getBoundingClientRect().left + lanes.at(-1).left + lanes.at(-1).width;
  details.style.left = `${clamp(pastLanes + 8, 0, innerWidth - details.offsetWidth - 8)}px`;
  details.style.top = `${Math.max(0, fitsBelow ? y + 18 : y - 18 - details.offsetHeight)}px`;
}

// Input

const callAt = (event) => calls[Math.floor((event.clientY - byId("sheet").getBoundingClientRect().top) / ROW)];

function hover(call, y) {
  showDetails(call, y);
  if (call === hovered) return;
  hovered = call;
  relight();
}

function find() {
  const query = search.value.trim().toLowerCase();
  const matches = /^#\d+$/.test(query)
    ? (call) => `#${call.serial}` === query
    : (call) => `${call.label}\n${call.kind}\n${call.site}`.toLowerCase().includes(query);
  found = new Set(query ? calls.filter(matches) : []);
  selected = undefined;
  byId("matches").textContent = query ? "nothing found" : "";
  paintOverview();
  relight();
  stepThroughFound(1);
}

function stepThroughFound(step) {
  const list = [...found];
  if (list.length === 0) return;
  const next = found.has(selected) ? (list.indexOf(selected) + step + list.length) % list.length : 0;
  byId("matches").textContent = `${next + 1} of ${list.length}`;
  select(list[next]);
}

function navigate(event) {
  const from = selected ?? hovered;
  const targets = {
    ArrowUp: from && calls[from.index - 1],
    ArrowDown: calls[from ? from.index + 1 : Math.ceil(scroller.scrollTop / ROW)],
    ArrowLeft: from?.cause,
    ArrowRight: from?.effects[0],
  };
  const target = targets[event.key];
  if (target) {
    event.preventDefault();
    hovered = undefined;
    select(target);
    showDetails(target, byId("sheet").getBoundingClientRect().top + (target.index + 0.5) * ROW);
  } else if (event.key === "Escape") {
    selected = hovered = undefined;
    showDetails();
    relight();
  }
}

function dragOverview(event) {
  if (event.buttons !== 1) return;
  overview.setPointerCapture(event.pointerId);
  scroller.scrollTop = (event.offsetY / overview.clientHeight) * scroller.scrollHeight - scroller.clientHeight / 2;
}

byId("sheet").onmousemove = (event) => hover(callAt(event), event.clientY);
byId("sheet").onmouseleave = scroller.onwheel = () => hover();
byId("sheet").onclick = (event) => {
  selected = callAt(event) === selected ? undefined : callAt(event);
  relight();
};
scroller.onscroll = draw;
scroller.onkeydown = navigate;
overview.onpointerdown = overview.onpointermove = dragOverview;
search.oninput = find;
search.onkeydown = (event) => event.key === "Enter" && stepThroughFound(event.shiftKey ? -1 : 1);
onresize = matchMedia("(prefers-color-scheme: dark)").onchange = layOut;

if (trace.loop) document.title = byId("title").textContent = `Trace of loop "${trace.loop}"`;
byId("summary").textContent =
  count(calls.length, "callback") + (trace.dropped > 0 ? `, after ${count(trace.dropped, "earlier one")} not kept` : "");
byId("headings").append(
  ...["#", "iter"].map((text) => element("span", "number", text)),
  ...lanes.map((lane) => inPhase(lane, element("span", lane.calls.length > 0 ? "lane" : "lane unused", lane.phase))),
  ...["at ms", "took ms"].map((text) => element("span", "number", text)),
  element("span", "", "scheduled by"),
);
layOut();
scroller.focus();
