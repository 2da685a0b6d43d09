// Live updates, filters that apply at once, and the links between a hopper and its words.
// Every page works without this. It inserts only HTML that the server has escaped.
"use strict";

const REFRESH_MS = 2000;
const TYPING_MS = 200;
const find = (selector) => document.querySelector(selector);

// --- Live updates

const regions = [...document.querySelectorAll("[data-live]")];
const sentHtml = new Map(regions.map((region) => [region, region.innerHTML]));
let version = null;
let latestRequest = 0;

function replace(region, fresh) {
  const ids = (selector) => [...region.querySelectorAll(selector)].map((element) => element.id);
  const [opened, focused, chosen] = ["details[open]", ":focus", ".hopper.chosen"].map(ids);
  const value = region.value;
  sentHtml.set(region, fresh.innerHTML);
  region.replaceChildren(...fresh.childNodes);
  if (value !== undefined) region.value = value;
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  for (const id of chosen) select(document.getElementById(id));
  for (const id of focused) document.getElementById(id)?.focus({ preventScroll: true });
}

function swap(page) {
  for (const region of regions) {
    const fresh = page.getElementById(region.id);
    const isMenuInUse = region.matches("select:focus");
    if (fresh && !isMenuInUse && fresh.innerHTML !== sentHtml.get(region)) replace(region, fresh);
  }
  for (const link of document.querySelectorAll("[data-keeps-filters]")) {
    link.href = page.getElementById(link.id).getAttribute("href");
  }
}

async function refresh() {
  const request = ++latestRequest;
  try {
    const headers = version ? { "If-None-Match": version } : {};
    const response = await fetch(location.href, { headers, cache: "no-store", signal: AbortSignal.timeout(15000) });
    const html = await response.text();
    if (request !== latestRequest) return;
    if (response.status !== 304) swap(new DOMParser().parseFromString(html, "text/html"));
    version = response.headers.get("ETag");
    document.body.classList.remove("unreachable");
  } catch {
    if (request === latestRequest) document.body.classList.add("unreachable");
  }
}

async function keepFresh() {
  const paused = find("#pause")?.getAttribute("aria-pressed") === "true";
  if (!document.hidden && !paused && getSelection().isCollapsed) await refresh();
  setTimeout(keepFresh, REFRESH_MS);
}

if (find("[data-live-page]")) setTimeout(keepFresh, REFRESH_MS);

find("#pause")?.addEventListener("click", ({ currentTarget: button }) => {
  button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
});

// --- Filters

const filters = find("#filters");
let typing;

function applyFilters(event) {
  event.preventDefault();
  clearTimeout(typing);
  typing = setTimeout(() => {
    const given = [...new FormData(filters)].filter(([, value]) => value);
    history.replaceState(null, "", `?${new URLSearchParams(given)}`);
    version = null;
    refresh();
  }, TYPING_MS);
}

filters?.addEventListener("input", applyFilters);
filters?.addEventListener("change", applyFilters);
filters?.addEventListener("submit", applyFilters);

// --- Hoppers

function select(card) {
  for (const element of document.querySelectorAll(".chosen, .choosing")) {
    element.classList.remove("chosen", "choosing");
    delete element.dataset.role;
  }
  if (!card?.matches(".hopper")) return;
  const article = card.closest(".article");
  const hopper = card.dataset.hopper;
  article.classList.add("choosing");
  card.classList.add("chosen");
  for (const piece of article.querySelectorAll(`[data-hoppers~="${CSS.escape(hopper)}"]`)) {
    piece.classList.add("chosen");
    const role = JSON.parse(piece.dataset.roles ?? "{}")[hopper];
    if (role) piece.dataset.role = role;
  }
}

const linked = (hash) => document.getElementById(decodeURIComponent(hash.slice(1)));
const isBesideText = (card) => getComputedStyle(card.parentElement).position === "sticky";

function selectFromText(trigger) {
  const card = linked(trigger.hash);
  select(card);
  if (isBesideText(card)) card.parentElement.scrollTop = card.offsetTop - 4;
  return card;
}

function selectFromCard(card) {
  if (!card?.matches(".hopper") || card.matches(".chosen")) return;
  select(card);
  const mention = card.closest(".article").querySelector(".trigger.chosen");
  if (isBesideText(card)) mention?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const trigger = event.target.closest("a.trigger, a.tag");
  if (!trigger) {
    if (!event.target.closest(".hopper")) select(null);
  } else if (isBesideText(selectFromText(trigger)) && event.detail) {
    event.preventDefault(); // The card is in sight, so a mouse click should not move the text.
  }
});
document.addEventListener("focusin", ({ target }) => {
  if (target.matches("a.trigger, a.tag")) selectFromText(target);
  else selectFromCard(target.closest(".hopper"));
});
addEventListener("load", () => {
  select(null);
  selectFromCard(linked(location.hash));
});

// --- Pasting

const paste = find("#paste");
paste?.addEventListener("submit", () => paste.classList.add("waiting"));
addEventListener("pageshow", () => paste?.classList.remove("waiting"));

// --- Keys

document.addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && modified && paste) paste.requestSubmit();
  if (event.key === "Escape") select(null);
  if (modified || event.altKey || event.target.matches("input, select, textarea")) return;
  if (event.key === "/" && filters) {
    event.preventDefault();
    filters.elements.name.focus();
  }
  const step = { j: 1, k: -1 }[event.key];
  if (step) {
    const stops = [...document.querySelectorAll("[data-stop]")];
    const current = stops.findIndex((stop) => stop.contains(document.activeElement));
    const next = stops[Math.max(0, current + step)];
    (next?.matches("[tabindex]") ? next : next?.querySelector("a"))?.focus();
  }
});
