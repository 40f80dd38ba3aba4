const main = document.querySelector("main");
let shown = "";

function key() {
  // Out of the address bar, which the class may see.
  if (location.hash) {
    sessionStorage.setItem(location.pathname, location.hash.slice(1));
    history.replaceState(null, "", location.pathname + location.search);
  }
  return sessionStorage.getItem(location.pathname) ?? "";
}

async function refresh() {
  let state = "down";
  try {
    const response = await fetch(`${location.pathname}/data${location.search}`, {
      headers: { authorization: `Bearer ${key()}` },
      signal: AbortSignal.timeout(5000),
    });
    if (response.status === 401) state = "locked";
    if (response.ok) {
      const html = await response.text();
      // The server has escaped every text in it. Leaving it alone when nothing changed keeps a selection.
      if (html !== shown) main.innerHTML = shown = html;
      state = "live";
    }
  } catch {
    // The notice says so, and the next round tries again.
  }
  for (const notice of document.querySelectorAll("body > .notice")) notice.hidden = notice.id !== state;
  main.classList.toggle("stale", state !== "live");
}

async function follow() {
  await refresh();
  setTimeout(follow, 2000);
}

addEventListener("hashchange", refresh);
follow();
