// The reading list: a tick beside every paper. The browser keeps it, and its address holds all of it.

/** Why each paper is on the list, by its id. */
const listed = () => new Map(JSON.parse(localStorage.getItem("reading-list") ?? "[]"));

function addressOfList() {
  const query = new URLSearchParams([...listed()].flatMap(([paper, why]) => [["paper", paper], ["why", why]]));
  return query.size ? `/list?${query}` : "/list";
}

function showList() {
  const [papers, link] = [listed(), document.querySelector('header a[href^="/list"]')];
  Object.assign(link, { href: addressOfList(), textContent: papers.size ? `List (${papers.size})` : "List" });
  for (const box of document.querySelectorAll(".keep")) box.checked = papers.has(box.value);
  if (location.pathname === "/list" && !location.search && papers.size) location.replace(addressOfList());
  const [shared, others] = [document.getElementById("shared"), document.querySelectorAll("#reading-list .keep:not(:checked)")];
  if (shared) [shared.hidden, shared.lastElementChild.onclick] = [!others.length, () => others.forEach((box) => box.click())];
}

function offerTick(link) {
  const paper = link.dataset.paper ?? decodeURIComponent(link.pathname.slice("/papers/".length));
  const box = Object.assign(document.createElement("input"), { type: "checkbox", className: "keep", value: paper, title: "On my reading list" });
  box.ariaLabel = `Keep ${link.textContent}`;
  box.onchange = () => {
    const [papers, why] = [listed(), link.closest("li")?.querySelector(".why")?.textContent];
    const isOwnPage = location.pathname + location.search === addressOfList();
    const place = [document.title.replace(" · citewalk", ""), link.closest("section")?.querySelector("h2, h3")?.firstChild?.textContent];
    const found = link.closest("#reading-list") ? why ?? "" : `From “${place.filter(Boolean).join(": ").trim().slice(0, 90)}”${why ? `: ${why}` : ""}`;
    if (box.checked) papers.set(paper, found.slice(0, 200));
    else papers.delete(paper);
    localStorage.setItem("reading-list", JSON.stringify([...papers]));
    if (isOwnPage) location.replace(addressOfList());
    showList();
  };
  link.dataset.offered = "";
  link.before(box);
}

function offerTicks() {
  const links = 'main :is(a[href^="/papers/"], .reading a[data-paper]):not([data-offered], svg *, h1 *, .rows *, .route *, details.aside *)';
  const fresh = document.querySelectorAll(links);
  fresh.forEach(offerTick);
  if (fresh.length) showList();
}

offerTicks();
showList();
new MutationObserver(offerTicks).observe(document.body, { childList: true, subtree: true });
addEventListener("storage", showList);
addEventListener("pageshow", showList);
