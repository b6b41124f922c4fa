"use strict";
// Steps count from 1; step 0 is the first state. A model's text only ever goes
// into text nodes.
const byId = id => document.getElementById(id);
const trace = JSON.parse(byId("trace").textContent);
const sources = new Map(Object.entries(trace.sources));
const stepCount = trace.steps.length;
const stepAt = n => trace.steps[n - 1];
const wakerOf = n => stepAt(n)?.swallows ?? stepAt(n)?.wokenBy;
const rowOf = n => byId("step-" + n);
const isFolded = n => Boolean(rowOf(n)?.closest("details:not([open])"));
const folds = [...document.querySelectorAll("#steps details")];
const laneCount = byId("lanes").children.length;
// A column has room for the longest name of a variable that changes.
const narrowestColumn = trace.steps.flatMap(step => step.changes ?? [])
  .reduce((width, {name}) => Math.max(width, 50 + 7.3 * name.length), 250);
let current = 0;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function centreIn(pane, child) {
  pane.scrollTop = child.offsetTop - (pane.clientHeight - child.offsetHeight) / 2;
}

// The source.

const token = new RegExp([
  /(\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?: .*|\/?$))/,
  /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)/,
  /\b(break|case|const|continue|default|defer|do|else|for|func|goto|if|import|package|range|return|static|struct|switch|type|var|void|while)\b/,
].map(part => part.source).join("|"), "g");
const listings = new Map();

function sourceLine(code) {
  const line = element("li", "");
  let done = 0;
  for (const match of code.matchAll(token)) {
    const kind = match[1] ? "comment" : match[2] ? "string" : "keyword";
    line.append(code.slice(done, match.index), element("span", kind, match[0]));
    done = match.index + match[0].length;
  }
  line.append(code.slice(done));
  return line;
}

function showSource(file, line, mirrors) {
  const pane = byId("source");
  byId("file").textContent = file ? `${file}:${line}` : "Source";
  byId("mirrors").textContent = mirrors ? "mirrors " + mirrors : "";
  pane.querySelector(".current")?.classList.remove("current");
  if (!sources.has(file)) {
    pane.replaceChildren(element("p", "", file ? "The trace does not hold this file." : "Choose a step to see its line."));
    return;
  }
  if (!listings.has(file)) {
    const listing = element("ol", "");
    for (const code of sources.get(file)) listing.append(sourceLine(code));
    listings.set(file, listing);
  }
  if (pane.firstChild !== listings.get(file)) pane.replaceChildren(listings.get(file));
  const row = listings.get(file).children[line - 1];
  if (row) {
    row.classList.add("current");
    centreIn(pane, row);
  }
}

// The variables.

const variables = trace.variables.map(({name, value}) => {
  const row = element("tr", "", element("td", "", name), element("td", ""));
  byId("variables").append(row);
  return {name, initial: value, row, shown: null};
});

function showVariables(n) {
  const values = new Map();
  for (const step of trace.steps.slice(0, n)) {
    for (const change of step.changes ?? []) values.set(change.name, change.to);
  }
  const before = new Map((stepAt(n)?.changes ?? []).map(change => [change.name, change.from]));
  for (const variable of variables) {
    const {name, row} = variable;
    const value = values.get(name) ?? variable.initial;
    const changed = before.has(name);
    row.className = changed ? "changed" : values.has(name) ? "touched" : "";
    if (changed) row.lastChild.replaceChildren(element("del", "", before.get(name)), value);
    else if (variable.shown !== value) row.lastChild.replaceChildren(value);
    variable.shown = changed ? null : value;
  }
  byId("moment").textContent = n ? "after step " + n : "at the start";
  const firstChanged = byId("variables").querySelector(".changed:not([hidden])");
  if (firstChanged) centreIn(byId("state"), firstChanged);
}

byId("filter").addEventListener("input", event => {
  const wanted = event.target.value.toLowerCase();
  for (const {name, row} of variables) row.hidden = !name.toLowerCase().includes(wanted);
});

byId("filter").addEventListener("keydown", event => {
  if (event.key === "Enter" || event.key === "Escape") event.target.blur();
});

// The arrows: across from the waker to the sleeper's lane, and down that lane.

function shape(tag, attributes) {
  const made = document.createElementNS(byId("arrows").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function drawArrows() {
  const origin = byId("steps").getBoundingClientRect();
  const compact = byId("run").classList.contains("compact");
  const dotOf = n => {
    const dot = getComputedStyle(rowOf(n), "::before");
    return {x: parseFloat(dot.left) + 5, y: rowOf(n).getBoundingClientRect().top - origin.top + parseFloat(dot.top) + 5};
  };
  const arrows = document.createDocumentFragment();
  for (let n = 1; n <= stepCount; n++) {
    const waker = wakerOf(n);
    if (!waker || isFolded(n) || isFolded(waker)) continue;
    const from = dotOf(waker), to = dotOf(n);
    if (!compact && to.x > from.x) from.x = rowOf(waker).lastChild.getBoundingClientRect().right - origin.left;
    const arrow = shape("g", {class: rowOf(waker).classList[1], "data-from": waker, "data-to": n});
    arrow.classList.toggle("lost", Boolean(stepAt(n).swallows));
    const way = `M${from.x} ${from.y}H${to.x}V${to.y - 14}`;
    arrow.append(
      shape("path", {class: "wake", d: way}),
      shape("path", {class: "grip", d: way}),
      shape("path", {class: "tip", d: `M${to.x} ${to.y - 5}l-6 -11h12z`}));
    arrows.append(arrow);
  }
  byId("arrows").replaceChildren(arrows);
  markArrows();
}

function markArrows() {
  for (const arrow of byId("arrows").children) {
    arrow.classList.toggle("current", [arrow.dataset.from, arrow.dataset.to].includes(String(current)));
  }
}

// On a small screen the head scrolls away with the steps, and the source is shown on request.
const small = matchMedia("(max-width: 800px), (max-height: 560px)");
const header = document.querySelector("header");

function showPanes(shown) {
  document.body.classList.toggle("panes", shown);
  byId("panes").setAttribute("aria-pressed", shown);
}

function chooseLayout() {
  const holder = small.matches ? byId("run") : document.body;
  if (header.parentNode !== holder) holder.prepend(header);
  byId("run").classList.toggle("compact", (byId("run").offsetWidth - 100) / laneCount < narrowestColumn);
}

// Stepping.

function show(n, block = "nearest") {
  rowOf(current)?.classList.remove("current");
  current = n;
  if (isFolded(n)) rowOf(n).closest("details").open = true;
  rowOf(n)?.classList.add("current");
  if (n) rowOf(n).scrollIntoView({block});
  else byId("run").scrollTop = 0;
  const inCycle = trace.cycle && n >= trace.cycle;
  byId("counter").textContent = n ? `Step ${n} of ${stepCount}${inCycle ? ", in the cycle" : ""}` : "The first state";
  byId("first").disabled = byId("previous").disabled = n === 0;
  byId("branch")?.setAttribute("value", n); // the explorer's
  showSource(stepAt(n)?.file, stepAt(n)?.line, stepAt(n)?.mirrors);
  showVariables(n);
  markArrows();
}

// Browsers refuse to change the address as fast as a held key repeats.
let addressTimer;
function go(n, block) {
  show(n, block);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", "#step-" + current), 120);
}

// A jump, unlike stepping, is an entry in the history, so that Back undoes it.
function jump(n) {
  clearTimeout(addressTimer);
  history.replaceState(null, "", "#step-" + current);
  if (n !== current) history.pushState(null, "", "#step-" + n);
  show(n, "center");
}

function seek(direction, wanted = () => true) {
  for (let n = current + direction; n >= 0 && n <= stepCount; n += direction) {
    if (!isFolded(n) && wanted(n)) {
      go(n);
      return true;
    }
  }
  return false;
}

function toEnd() {
  go(stepCount);
  byId("ending").scrollIntoView({block: "nearest"});
}

function unfoldAll(open) {
  byId("unfold").checked = open;
  for (const fold of folds) fold.open = open;
  if (isFolded(current)) seek(1);
  else rowOf(current)?.scrollIntoView({block: "nearest"});
}

const next = () => seek(1) || toEnd();
const previous = () => seek(-1);
const sameProcess = n => stepAt(n) && stepAt(n).lane === stepAt(current)?.lane;
const keys = new Map(Object.entries({
  ArrowRight: next, ArrowDown: next, j: next,
  ArrowLeft: previous, ArrowUp: previous, k: previous,
  Home: () => go(0),
  End: toEnd,
  n: () => seek(1, sameProcess),
  p: () => seek(-1, sameProcess),
  w: () => wakerOf(current) && jump(wakerOf(current)),
  c: () => trace.cycle && jump(trace.cycle),
  f: () => unfoldAll(!byId("unfold").checked),
}));

addEventListener("keydown", event => {
  if (event.target.matches?.("input:not([type=checkbox])") || event.ctrlKey || event.metaKey || event.altKey || !keys.has(event.key)) return;
  event.preventDefault();
  keys.get(event.key)();
});
byId("first").addEventListener("click", () => go(0));
byId("previous").addEventListener("click", previous);
byId("next").addEventListener("click", next);
byId("last").addEventListener("click", toEnd);
byId("unfold").addEventListener("change", event => unfoldAll(event.target.checked));
byId("panes").addEventListener("click", () => {
  showPanes(!document.body.classList.contains("panes"));
  show(current);
});
addEventListener("click", event => {
  const [link, arrow, place, row] = ['a[href^="#step-"]', "#arrows g", ".place", ".step"].map(kind => event.target.closest?.(kind));
  if (link) {
    event.preventDefault();
    jump(Number(link.hash.slice("#step-".length)));
  } else if (arrow) {
    const {from, to} = arrow.dataset;
    jump(Number(current === Number(from) ? to : from));
  } else if (place) {
    showPanes(true);
    showSource(place.dataset.file, Number(place.dataset.line));
  } else if (row) {
    go(Number(row.id.slice("step-".length)));
  }
});

// A browser may refuse a file its storage. The theme then lasts until the page is left.
function keptTheme(theme) {
  try {
    if (theme) localStorage.setItem("mc-theme", theme);
    return localStorage.getItem("mc-theme") ?? "";
  } catch {
    return theme ?? "";
  }
}

byId("theme").addEventListener("click", () => {
  const root = document.documentElement.style;
  const dark = root.colorScheme ? root.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.colorScheme = keptTheme(dark ? "light" : "dark");
});

function followAddress() {
  clearTimeout(addressTimer);
  const asked = /^#step-(\d+)$/.exec(location.hash);
  const firstShown = trace.steps.findIndex((_, i) => !isFolded(i + 1)) + 1;
  if (asked) {
    show(Math.min(Number(asked[1]), stepCount), "center");
  } else if (byId("drive")) {
    show(stepCount, "start");
    byId("drive").scrollIntoView({block: "nearest"});
  } else {
    show(firstShown);
    if (byId("story") || small.matches) byId("run").scrollTop = 0; // the story comes first
  }
}

document.documentElement.style.colorScheme = keptTheme();
document.body.classList.add("live");
chooseLayout();
unfoldAll(trace.verbose);
followAddress();
addEventListener("hashchange", followAddress);
addEventListener("resize", chooseLayout);
// Opening a fold changes the size too.
new ResizeObserver(drawArrows).observe(byId("steps"));
