// Keeps a page up to date. All markup comes from the server, which has escaped it.
"use strict";

function localiseTimes(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    const date = new Date(time.dateTime);
    const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    time.title = date.toString();
    time.textContent = date.toLocaleString([], {
      year,
      month: "short",
      day: "numeric",
      hour: "numeric",
      minute: "2-digit",
    });
  }
}

// The server says how long is left, so a clock that is set wrong does no harm.
function countDown(timer) {
  const end = Date.now() + Number(timer.dataset.left);
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const tick = () => {
    const seconds = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    const days = seconds >= 86400 ? `${Math.floor(seconds / 86400)} d ` : "";
    timer.textContent = `${days}${Math.floor(seconds / 3600) % 24}:${two(seconds / 60)}:${two(seconds)}`;
    if (seconds > 0) setTimeout(tick, (end - Date.now()) % 1000 || 1000);
    else if (timer.closest("[data-reload-at-zero]")) location.reload();
  };
  tick();
}

function follow(result) {
  const events = new EventSource(result.dataset.events);
  const shown = {};
  events.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    for (const part of ["headline", "details"]) {
      // A screen reader would repeat a part that is set again.
      if (shown[part] !== news[part]) document.getElementById(part).innerHTML = news[part];
      shown[part] = news[part];
    }
    if (news.done) events.close();
  };
  // A browser gives up for good on an error page, such as a proxy's while the server restarts.
  events.onerror = () => {
    if (events.readyState === EventSource.CLOSED) setTimeout(follow, 5000, result);
  };
}

// Replaces a region's contents, and keeps the reader's place in it.
function replace(region, fresh) {
  const stops = () => [...region.querySelectorAll("a, button, [tabindex]")];
  const focused = stops().find((stop) => stop === document.activeElement);
  const scrolled = region.querySelector(".scroll")?.scrollLeft;
  region.replaceChildren(...fresh.childNodes);
  region.querySelector(".scroll")?.scrollTo(scrolled ?? 0, 0);
  const isSame = (stop) => stop.cloneNode().isEqualNode(focused.cloneNode());
  if (focused) stops().find(isSame)?.focus({ preventScroll: true });
}

async function poll(region) {
  for (let seconds = region.dataset.poll; seconds; ) {
    await new Promise((resume) => setTimeout(resume, seconds * 1000));
    if (document.hidden) continue;
    const text = await fetch(location.href)
      .then((response) => response.text())
      .catch(() => "");
    const fresh = new DOMParser().parseFromString(text, "text/html").getElementById(region.id);
    if (!fresh) continue;
    seconds = fresh.dataset.poll;
    localiseTimes(fresh);
    if (fresh.innerHTML !== region.innerHTML) replace(region, fresh);
  }
}

// A double click would cost a team a second try.
function sendOnce(form) {
  let sent = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sent < 2000) event.preventDefault();
    else sent = event.timeStamp;
  });
}

localiseTimes(document);
document.querySelectorAll("[data-left]").forEach(countDown);
document.querySelectorAll("[data-events]").forEach(follow);
document.querySelectorAll("[data-poll]").forEach(poll);
document.querySelectorAll("form[method=post]").forEach(sendOnce);
