// The pretend phones. The server draws everything; this polls for it and sends what the visitor composes.

const POLL_MS = 700;
const AFTER_SENDING_MS = 120;

const stage = document.querySelector(".stage");
const drawnFrom = new WeakMap();
let timer;
let latestPoll = 0;

/** Keeps the children that have not changed, so that focus, scrolling and screen readers are undisturbed. */
function update(region, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const stale = new Set(region.children);
  const wanted = [...template.content.children].map((fresh) => {
    const kept = [...stale].find((child) => drawnFrom.get(child) === fresh.outerHTML);
    stale.delete(kept);
    drawnFrom.set(fresh, fresh.outerHTML);
    return kept ?? fresh;
  });
  stale.forEach((child) => child.remove());
  wanted.forEach((child, index) => {
    if (region.children[index] !== child) region.insertBefore(child, region.children[index] ?? null);
  });
}

async function poll() {
  const thisPoll = ++latestPoll;
  const state = await fetch(stage.dataset.state).then((response) => response.json()).catch(() => null);
  if (thisPoll !== latestPoll) return;
  document.getElementById("stopped").hidden = state !== null;
  document.getElementById("hint").hidden = state === null;
  if (state && state.town !== stage.dataset.town) return location.reload();
  for (const [id, html] of Object.entries(state?.regions ?? {})) update(document.getElementById(id), html);
  pollIn(POLL_MS);
}

function pollIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(poll, delay);
}

async function checked(request) {
  const response = await request;
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

class Phone {
  /** What is waiting to go with the next text: a file, or the address of a picture. */
  photo = null;
  isSending = false;

  constructor(element) {
    this.element = element;
    this.form = element.querySelector("form");
    this.field = this.form.elements.text;
    this.form.addEventListener("submit", (event) => this.onSubmit(event));
    element.addEventListener("click", (event) => this.onClick(event));
    element.addEventListener("keydown", (event) => event.key === "Escape" && this.open("suggestions"));
    element.querySelector("[type=file]").addEventListener("change", ({ target }) => {
      if (target.files.length) this.attach(target.files[0], target.files[0].name);
      target.value = "";
    });

    const thread = element.querySelector(".thread");
    const showNewest = new ResizeObserver(() => thread.scrollTo(0, thread.scrollHeight));
    showNewest.observe(thread);
    showNewest.observe(thread.firstElementChild);
  }

  onClick(event) {
    const button = event.target.closest("button");
    if (!button) return;
    const { send, photo, attach, opens } = button.dataset;
    if (send) this.send({ text: send }, photo);
    else if (attach) this.attach(attach, button.title);
    else if (opens) this.open(button.getAttribute("aria-expanded") === "true" ? "suggestions" : opens);
    else if ("detach" in button.dataset) this.attach(null, "");
    else if (button.matches(".map")) this.dropPin(button, event);
  }

  async onSubmit(event) {
    event.preventDefault();
    const text = this.field.value;
    if (!(text.trim() || this.photo) || !(await this.send({ text }, this.photo))) return;
    // Only what was sent is cleared: they may have typed on meanwhile.
    if (this.field.value.startsWith(text)) this.field.value = this.field.value.slice(text.length);
    this.attach(null, "");
  }

  dropPin(map, { clientX, clientY, detail }) {
    const box = map.getBoundingClientRect();
    const byKeyboard = detail === 0;
    const [across, down] = byKeyboard ? [0.5, 0.5] : [(clientX - box.x) / box.width, (clientY - box.y) / box.height];
    const between = (from, to, part) => (Number(from) + (to - from) * part).toFixed(5);
    const { north, south, west, east } = map.dataset;
    this.send({ lat: between(north, south, down), lon: between(west, east, across) });
    this.open("suggestions");
  }

  attach(photo, name) {
    this.photo = photo;
    const note = this.element.querySelector(".attached");
    note.hidden = !photo;
    note.querySelector("span").textContent = name;
    this.open("suggestions");
    this.field.focus();
  }

  open(name) {
    for (const tray of this.element.querySelectorAll("[data-tray]")) tray.hidden = tray.dataset.tray !== name;
    for (const opener of this.element.querySelectorAll("[data-opens]")) {
      opener.setAttribute("aria-expanded", opener.dataset.opens === name);
    }
  }

  /** Resolves to whether it went. */
  async send(fields, photo) {
    if (this.isSending) return false;
    this.isSending = true;
    const trouble = this.element.querySelector(".trouble");
    try {
      const body = new FormData();
      body.set("csrf_token", this.form.elements.csrf_token.value);
      for (const [name, value] of Object.entries(fields)) body.set(name, value);
      if (photo) body.set("photo", photo instanceof File ? photo : await (await checked(fetch(photo))).blob(), "photo");
      await checked(fetch(this.form.action, { method: "POST", body }));
      trouble.hidden = true;
      pollIn(AFTER_SENDING_MS);
    } catch {
      trouble.textContent = photo instanceof File ? "Not sent. The photo may be too large." : "Not sent. Try again.";
      trouble.hidden = false;
    }
    this.isSending = false;
    return trouble.hidden;
  }
}

document.querySelector(".plays").addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new FormData(event.target, event.submitter);
  await fetch(event.target.action, { method: "POST", body }).catch(() => null); // the poll says if the demo has stopped
  pollIn(AFTER_SENDING_MS);
});

document.querySelectorAll(".phone").forEach((element) => new Phone(element));
poll();
