// Everything here adds to pages that already work without it. Text is only ever set as text.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// ---- Suggestions ----

function pageOf({ kind, id }) {
  const name = encodeURIComponent(id);
  return kind === "dataset" ? `/benchmarks?dataset=${name}` : `/${kind}s/${name}`;
}

function suggest(input) {
  const mode = input.dataset.suggest;
  const list = element("ul", { id: `${input.name}-suggestions`, className: "suggestions" });
  let items = [];
  let active = -1;
  list.role = "listbox";
  input.role = "combobox";
  input.setAttribute("aria-controls", list.id);
  input.after(list);

  function show(found, place = -1) {
    [items, active] = [found, place];
    const options = items.map((item, number) => {
      const kind = element("span", { className: "tag" }, item.kind);
      const option = element("li", { id: `${list.id}-${number}` }, kind, " ", item.name);
      option.role = "option";
      option.ariaSelected = number === active;
      option.onmousedown = () => choose(item);
      return option;
    });
    list.replaceChildren(...options);
    list.hidden = !items.length;
    input.ariaExpanded = !list.hidden;
    input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
  }

  function choose(item) {
    if (mode === "open") location.assign(pageOf(item));
    else input.value = item.kind === "paper" ? item.id : `${item.kind}:${item.id}`;
    show([]);
  }

  input.oninput = async () => {
    const q = input.value;
    if (q.trim().length < 2) return show([]);
    const query = new URLSearchParams({ q, prefix: true, sort: "best", limit: 8 });
    if (mode === "paper") query.set("kind", "paper");
    const found = (await (await fetch(`/api/v1/search?${query}`)).json()).items ?? [];
    const isCurrent = input.value === q && document.activeElement === input;
    if (isCurrent) show(found.filter((item) => mode === "open" || item.kind !== "dataset"));
  };
  input.onkeydown = (event) => {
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

// ---- Pictures ----

function panAndZoom(figure, canvas, svg) {
  const { width, height } = svg.viewBox.baseVal;
  const fitting = () => (canvas.clientWidth - 20) / width;
  let scale = 1;

  function zoom(wanted) {
    const ratio = Math.min(Math.max(wanted, 0.1), 3) / scale;
    const [x, y] = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    const [left, top] = [(canvas.scrollLeft + x) * ratio - x, (canvas.scrollTop + y) * ratio - y];
    scale *= ratio;
    svg.setAttribute("width", width * scale);
    svg.setAttribute("height", height * scale);
    canvas.scrollTo(left, top);
  }

  for (const button of figure.querySelectorAll("[data-zoom]")) {
    const whole = () => Math.min(1, fitting(), (canvas.clientHeight - 20) / height);
    button.onclick = () => zoom(scale * button.dataset.zoom || whole());
  }
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // A plain wheel scrolls, as it does elsewhere.
    event.preventDefault();
    zoom(scale * (event.deltaY < 0 ? 1.1 : 0.9));
  };
  canvas.onmousemove = (event) => event.buttons === 1 && canvas.scrollBy(-event.movementX, -event.movementY);
  canvas.ondragstart = () => false;
  zoom(Math.min(1, Math.max(0.8, fitting())));
}

function centre(canvas, node) {
  const [frame, box] = [canvas.getBoundingClientRect(), node.getBoundingClientRect()];
  const x = box.left + box.width / 2 - frame.left - frame.width / 2;
  canvas.scrollBy(x, box.top + box.height / 2 - frame.top - frame.height / 2);
}

/** Light up all that leads to a node and all that it leads to, or with no node nothing. */
function trace(svg, node) {
  const arrows = [...svg.querySelectorAll(".arrow")];
  const lit = new Set();
  for (const [from, to] of node ? [["source", "target"], ["target", "source"]] : []) {
    const reached = new Set([node.dataset.key]);
    for (const key of reached) {
      lit.add(key);
      for (const arrow of arrows.filter((arrow) => arrow.dataset[from] === key)) {
        lit.add(arrow);
        reached.add(arrow.dataset[to]);
      }
    }
  }
  svg.classList.toggle("tracing", Boolean(node));
  for (const part of svg.querySelectorAll(".node, .arrow")) {
    part.classList.toggle("lit", lit.has(part.dataset.key ?? part));
  }
}

/** The server draws the larger picture, and the address remembers it. */
async function expand(figure, key) {
  const address = new URL(location);
  address.searchParams.append("expand", key);
  const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
  const larger = page.getElementById(figure.id);
  if (!larger) return location.assign(address);
  history.replaceState(null, "", address);
  figure.replaceWith(larger);
  explore(larger, key);
}

function select(figure, part) {
  const details = figure.querySelector(".details");
  const text = element("span", {}, part.querySelector("title").textContent);
  figure.querySelector(".selected")?.classList.remove("selected");
  part.classList.add("selected");
  details.replaceChildren(text);
  details.hidden = false;
  if (!part.matches(".node")) return;
  const links = [...figure.querySelectorAll(".arrow")].filter((arrow) => arrow.dataset.source === part.dataset.key);
  const guesses = links.filter((arrow) => arrow.matches(".guess")).length;
  const about = [part.querySelector(".caption").textContent, guesses && "has an inferred link"];
  text.append(element("br"), element("small", { className: "soft" }, about.filter(Boolean).join(", ")));
  details.append(element("a", { href: part.getAttribute("href") }, "Open"));
  if (part.matches(".paper, .method, .benchmark")) {
    details.append(element("button", { onclick: () => expand(figure, part.dataset.key) }, "Expand"));
  }
}

function explore(figure, expanded) {
  const [canvas, svg] = [figure.querySelector(".canvas"), figure.querySelector("svg")];
  const nodes = [...svg.querySelectorAll(".node")];
  figure.classList.add("live");
  figure.querySelector(".tools").hidden = false;
  panAndZoom(figure, canvas, svg);
  for (const node of nodes) {
    node.onmouseenter = node.onfocus = () => trace(svg, node);
    node.onmouseleave = node.onblur = () => trace(svg, null);
    node.ondblclick = () => expand(figure, node.dataset.key);
    node.onclick = (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      select(figure, node);
      if (!event.detail) figure.querySelector(".details a").focus(); // It was the Enter key.
    };
  }
  for (const arrow of svg.querySelectorAll(".arrow")) {
    arrow.tabIndex = 0;
    arrow.onclick = arrow.onfocus = () => select(figure, arrow);
  }
  const start = nodes.find((node) => (expanded ? node.dataset.key === expanded : node.matches(".focus")));
  if (start) centre(canvas, start);
  if (start && expanded) start.focus({ preventScroll: true });
}

document.querySelectorAll("[data-suggest]").forEach(suggest);
document.querySelectorAll(".explorable").forEach((figure) => explore(figure));
