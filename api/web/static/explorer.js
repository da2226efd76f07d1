// The pages work without this script. It never inserts loaded text as HTML.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function fetchPart(address, selector) {
  const response = await fetch(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const part = page.querySelector(selector);
  if (!part) throw new Error(page.querySelector(".problem, .finding")?.textContent ?? response.statusText);
  return part;
}

// ---- The address ----

/** These parameters change without a page load, so links and forms must use their current values. */
const LIVE = ["select", "zoom", "row"];
const asked = () => new URLSearchParams(location.search);

function assign(parameters, name, values) {
  parameters.delete(name);
  for (const value of values) parameters.append(name, value);
}

function remember(name, values, how = "replaceState") {
  const address = new URL(location);
  assign(address.searchParams, name, values);
  history[how](null, "", address);
  for (const link of document.querySelectorAll('a[href^="?"]')) {
    const target = new URL(link.href);
    assign(target.searchParams, name, values);
    link.setAttribute("href", (target.search || "?") + target.hash);
  }
}

function sendState(form) {
  form.addEventListener("formdata", ({ formData }) => {
    if (form.method === "get" && !form.getAttribute("action")?.startsWith("/")) {
      for (const name of LIVE) assign(formData, name, asked().getAll(name));
    }
    for (const { name } of form.querySelectorAll("[data-id]")) {
      const fields = [...form.querySelectorAll(`[name="${name}"]`)];
      assign(formData, name, fields.map((field) => field.dataset.id || field.value));
    }
    for (const name of new Set(formData.keys())) assign(formData, name, formData.getAll(name).filter(Boolean));
  });
}

function tick(box) {
  box.onchange = async () => {
    const others = asked().getAll("row").filter((row) => row !== box.value);
    remember("row", box.checked ? [...others, box.value] : others);
    const table = document.getElementById("table");
    if (!table.querySelector("form") && !table.hasAttribute("aria-busy")) return;
    // A table that is shown follows the ticks. The old one goes at once, so it cannot be downloaded.
    const address = location.href;
    table.replaceChildren();
    table.setAttribute("aria-busy", "true");
    const fresh = await fetchPart(address, "#table");
    if (address !== location.href) return;
    table.replaceWith(fresh);
    fresh.querySelectorAll("form").forEach(sendState);
  };
}

/** The ticks are already in the URL, so submitting the form would only scroll. Reload instead. */
function showTicked(button) {
  button.onclick = (event) => {
    event.preventDefault();
    history.replaceState(null, "", "#table");
    history.scrollRestoration = "manual";
    location.reload();
  };
}

function needsTick(form) {
  const boxes = [...form.querySelectorAll('[type="checkbox"]')];
  form.onchange = () => boxes[0]?.setCustomValidity(boxes.some((box) => box.checked) ? "" : "Tick at least one.");
  form.onchange();
}

/** A page from the back-forward cache still shows the user's last edits. Reset it to match its URL. */
function restore() {
  for (const form of document.forms) form.reset();
  for (const field of document.querySelectorAll("[data-first-id]")) field.dataset.id = field.dataset.firstId;
  for (const box of document.querySelectorAll('.rows [name="row"]')) box.checked = asked().getAll("row").includes(box.value);
  document.querySelector(".drop")?.removeAttribute("aria-busy");
}

// ---- Suggestions ----

function pageOf({ kind, id }) {
  const name = encodeURIComponent(id);
  return kind === "dataset" ? `/benchmarks?dataset=${name}` : `/${kind}s/${name}`;
}

function describe({ kind, first_author, year, citers, results, origin }) {
  const count = (number, noun) => number && `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  const facts = [first_author, year, count(citers, "citer"), count(results, "result"), origin && `from ${origin}`];
  return [kind === "benchmark" ? "board" : kind, ...facts].filter(Boolean).join(" · ");
}

function suggest(input, number) {
  const kinds = input.dataset.suggest.split(" ");
  const list = element("ul", { id: `suggestions-${number}`, className: "suggestions", role: "listbox", ariaLabel: "Suggestions" });
  let items = [];
  let active = -1;
  let wanted = null;
  input.role = "combobox";
  input.setAttribute("aria-controls", list.id);
  input.after(list);
  if ("id" in input.dataset) input.dataset.firstId = input.dataset.id;

  function show(found, place = -1) {
    [items, active] = [found, place];
    const options = items.map((item, number) => {
      const lines = [element("div", {}, item.name), element("div", { className: "soft" }, describe(item))];
      const state = { id: `${list.id}-${number}`, role: "option", ariaSelected: number === active };
      return element("li", { ...state, onmousedown: () => choose(item) }, ...lines);
    });
    list.replaceChildren(...options);
    list.hidden = !items.length;
    input.ariaExpanded = !list.hidden;
    input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
  }

  function choose(item) {
    show([]);
    if (kinds[0] === "open") return location.assign(pageOf(item));
    input.value = item.name;
    input.dataset.id = item.kind === kinds[0] ? item.id : `${item.kind}:${item.id}`;
  }

  input.oninput = async () => {
    const q = (wanted = input.value);
    if ("id" in input.dataset) input.dataset.id = "";
    if (q.trim().length < 2) return show([]);
    const query = new URLSearchParams({ q, prefix: true, limit: 8 });
    if (kinds.length === 1 && kinds[0] !== "open") query.set("kind", kinds[0]);
    const found = await fetch(`/api/v1/search?${query}`).then((response) => response.json(), () => ({}));
    const isCurrent = wanted === q && input.value === q && document.activeElement === input;
    if (isCurrent) show((found.items ?? []).filter((item) => kinds[0] === "open" || kinds.includes(item.kind)));
  };
  input.onkeydown = (event) => {
    if (event.key === "Escape") wanted = null; // Suggestions that are still on their way stay closed too.
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && items.length) show(items, (Math.max(active, -step) + step + items.length) % items.length);
    else if (event.key === "Enter" && active >= 0) choose(items[active]);
    else if (event.key === "Escape" && items.length) show([]);
    else return;
    event.preventDefault();
  };
  input.onblur = () => show([]);
  show([]);
}

/** Send what the fields hold now. The link's own address has only what the page came with. */
function swap(link) {
  link.onclick = () => {
    link.search = `${new URLSearchParams(new FormData(link.closest("form")))}&swap=true`;
  };
}

// ---- The map ----

const selectedDot = (map) => [...map.querySelectorAll(".selected circle")].find((dot) => dot.getBoundingClientRect().width);

function zooming(map) {
  const [zooms, canvas] = [JSON.parse(map.dataset.zooms), map.querySelector(".canvas")];
  const buttons = [...map.querySelectorAll("[data-step]")];
  let level = 0;

  /** The position in the canvas of the selected paper, or else of the middle. */
  function focus() {
    const [frame, dot] = [canvas.getBoundingClientRect(), selectedDot(map)?.getBoundingClientRect()];
    return dot ? [dot.x - frame.x, dot.y - frame.y] : [frame.width / 2, frame.height / 2];
  }

  /** Zoom around the point (x, y), which stays in place. */
  function zoom(wanted, [x, y] = focus()) {
    const next = Math.min(Math.max(wanted, 0), zooms.length - 1);
    const ratio = zooms[next] / zooms[level];
    const [left, top] = [(canvas.scrollLeft + x) * ratio - x, (canvas.scrollTop + y) * ratio - y];
    if (!level || !next) canvas.style.height = next ? `${canvas.offsetHeight}px` : "";
    level = next;
    canvas.className = `canvas zoom${level}${level ? " zoomed" : ""}`;
    canvas.style.setProperty("--shrink", 1 / zooms[level]);
    for (const svg of canvas.children) svg.style.width = `${100 * zooms[level]}%`;
    canvas.scrollTo(left, top);
    keepNamesInView();
    for (const button of buttons) button.ariaDisabled = !(level + Number(button.dataset.step) in zooms);
  }

  function keepNamesInView() {
    const svg = [...canvas.children].find((svg) => svg.clientWidth);
    const unit = svg.viewBox.baseVal.width / svg.clientWidth;
    canvas.style.setProperty("--across", `${canvas.scrollLeft * unit}px`);
    canvas.style.setProperty("--down", `${Math.max(0, canvas.scrollTop - 7) * unit}px`);
  }

  function step(by, point) {
    zoom(level + by, point);
    remember("zoom", level ? [level] : []);
  }

  for (const button of buttons) button.onclick = () => step(Number(button.dataset.step));
  let last = 0;
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // A plain wheel scrolls, as it does elsewhere.
    event.preventDefault();
    if (event.timeStamp - last < 250) return;
    last = event.timeStamp;
    const frame = canvas.getBoundingClientRect();
    step(-Math.sign(event.deltaY), [event.clientX - frame.left, event.clientY - frame.top]);
  };
  canvas.addEventListener("mousemove", (event) => event.buttons === 1 && canvas.scrollBy(-event.movementX, -event.movementY));
  canvas.onscroll = keepNamesInView;
  canvas.ondragstart = () => false;
  map.querySelector(".tools").hidden = false;
  return () => zoom(parseInt(asked().get("zoom")) || 0);
}

function selecting(map) {
  const [citations, slot] = [JSON.parse(map.dataset.citations), map.querySelector(".slot")];
  const links = [...map.querySelectorAll("[data-paper]")];
  let opener = null;

  function light(paper) {
    const near = new Set(citations.filter((pair) => pair.includes(paper)).flat());
    const isHere = links.some((link) => link.dataset.paper === paper);
    for (const svg of map.querySelectorAll(".field")) svg.classList.toggle("tracing", isHere);
    for (const link of links) {
      link.classList.toggle("lit", near.has(link.dataset.paper));
      link.classList.toggle("selected", link.dataset.paper === paper);
      link.ariaCurrent = link.dataset.paper === paper ? "true" : null;
    }
    return isHere;
  }

  async function show() {
    const paper = asked().get("select");
    if (!light(paper)) return slot.replaceChildren();
    const address = `${map.dataset.address.replace("?", "/selected?")}&select=${encodeURIComponent(paper)}`;
    const panel = await fetchPart(address, ".panel").catch(failure);
    if (paper !== asked().get("select")) return;
    slot.replaceChildren(panel);
    slot.parentElement.scrollTop = 0;
  }

  async function select(paper) {
    if (paper === asked().get("select")) return;
    remember("select", paper ? [paper] : [], "pushState");
    await show();
  }

  async function close() {
    await select(null);
    opener?.focus();
  }

  map.onclick = async (event) => {
    const link = event.target.closest("[data-paper], .close");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (link.matches(".close")) return close();
    opener = link.matches(".dot") ? null : link;
    await select(link.dataset.paper);
    slot.firstElementChild?.focus({ preventScroll: true });
    if (!opener) uncover(selectedDot(map), slot.querySelector(".panel"));
  };
  map.addEventListener("keydown", (event) => event.key === "Escape" && close());
  return show;
}

/** On a phone the panel lies over the page, so scroll until the tapped dot is above it. */
function uncover(dot, panel) {
  if (!dot || !panel || getComputedStyle(panel).position !== "fixed") return;
  scrollBy(0, Math.max(0, dot.getBoundingClientRect().bottom + 40 - panel.getBoundingClientRect().top));
}

function failure(error) {
  return element("p", { className: "problem", role: "alert" }, `That could not be loaded. ${error.message}`);
}

function explore(map) {
  if (!map.querySelector(".canvas")) return;
  const followers = [selecting(map), zooming(map)];
  const follow = () => followers.forEach((update) => update());
  map.classList.add("live");
  addEventListener("popstate", () => {
    follow();
    for (const name of LIVE) remember(name, asked().getAll(name));
  });
  follow();
  const isShared = !location.hash && performance.getEntriesByType("navigation")[0].type === "navigate";
  if (isShared) selectedDot(map)?.scrollIntoView({ block: "center", inline: "center" });
}

async function fetchMap(place) {
  place.ariaBusy = true;
  try {
    const map = await fetchPart(place.dataset.map, "#map");
    place.replaceWith(map);
    explore(map);
  } catch (error) {
    place.ariaBusy = null;
    place.append(failure(error));
  }
}

// ---- Dropping a file ----

const SOURCE_FILE = /\.(tex|bbl|bib|sty|cls|def|tikz|txt|json|XXX)$/i;

/** The source files in a dropped folder, each named by its path. Its figures are not sent. */
async function filesIn(entry) {
  if (entry.isFile) {
    if (!SOURCE_FILE.test(entry.name)) return [];
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const inner of some) if (!inner.name.startsWith(".")) found.push(...(await filesIn(inner)));
  }
  return found;
}

/** The server keeps no review, so the tab's history does. */
function showReview(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  document.querySelector("main").replaceWith(page.querySelector("main"));
  document.title = page.title;
  document.querySelectorAll(".drop").forEach(acceptDrop);
}

function acceptDrop(form) {
  const status = form.querySelector("[role=status]");
  const [bar, words] = status.children;

  function send(files) {
    const [request, body] = [new XMLHttpRequest(), new FormData()];
    for (const file of files) body.append("file", file);
    [status.hidden, form.ariaBusy, words.textContent] = [false, true, "Sending…"];
    request.upload.onprogress = ({ loaded, total }) => Object.assign(bar, { value: loaded, max: total });
    request.upload.onload = () => (bar.removeAttribute("value"), (words.textContent = "Reading and comparing…"));
    request.onerror = () => (words.textContent = "The server did not take the files. They may be too large.");
    request.onload = () => {
      if (!request.response.includes("<main")) return request.onerror();
      history.pushState({ review: request.response }, "", form.action);
      showReview(request.response);
      scrollTo(0, 0);
    };
    request.open("POST", form.action);
    request.send(body);
  }

  document.ondragover = () => (form.classList.add("over"), false);
  document.ondragleave = () => form.classList.remove("over");
  document.ondrop = async (event) => {
    event.preventDefault();
    form.classList.remove("over");
    const dropped = [...event.dataTransfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    const files = dropped.map(([entry, file]) => (entry?.isDirectory ? filesIn(entry) : (file ?? [])));
    send((await Promise.all(files)).flat());
  };
  form.elements.file.onchange = () => form.requestSubmit();
  form.onsubmit = () => (send(form.elements.file.files), false);
  onpopstate = ({ state }) => (state?.review ? showReview(state.review) : location.reload());
}

const each = (selector, enhance) => document.querySelectorAll(selector).forEach(enhance);
each("form", sendState);
each("[data-suggest]", suggest);
each('.rows [name="row"]', tick);
each(".show-ticked", showTicked);
each(".needs-tick", needsTick);
each(".swap", swap);
if (history.state?.review) showReview(history.state.review);
else each(".drop", acceptDrop);
each("#map", explore);
each("[data-map]", fetchMap);
addEventListener("pageshow", (event) => event.persisted && restore());
if (history.scrollRestoration === "manual") {
  history.scrollRestoration = "auto";
  document.getElementById("table")?.scrollIntoView({ block: "center" });
}
