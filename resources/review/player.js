"use strict";
const byId = (id) => document.getElementById(id);
const video = document.querySelector("video");
const shots = [...byId("shots").children];
const starts = shots.map((shot) => Number(shot.dataset.start));
const INSIDE = 0.005; // Seconds past a cut, so that rounding never shows the frame before it.
let current = -1;

function load() {
  const chunks = [...document.querySelectorAll("script.video")].map((element) => {
    const text = atob(element.textContent);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    element.remove();
    return bytes;
  });
  video.src = URL.createObjectURL(new Blob(chunks, { type: "video/mp4" }));
}

function showCurrent() {
  const after = starts.findIndex((start) => start > video.currentTime + INSIDE);
  const index = after < 0 ? shots.length - 1 : after - 1;
  if (index === current) return;
  shots[current]?.removeAttribute("aria-current");
  shots[index].setAttribute("aria-current", "true");
  byId("current").replaceChildren(...shots[index].querySelector(".words").cloneNode(true).children);
  current = index;
}

function follow() {
  showCurrent();
  if (!video.paused) requestAnimationFrame(follow);
}

function goTo(index) {
  if (index < 0 || index >= shots.length) return;
  video.currentTime = Number(shots[index].dataset.clear) + INSIDE; // That is where any transition into it ends.
  showCurrent();
}

shots.forEach((shot, index) =>
  shot.querySelector("button").addEventListener("click", () => {
    goTo(index);
    byId("player").scrollIntoView({ behavior: "smooth", block: "nearest" });
  }),
);
byId("previous").addEventListener("click", () => goTo(current - 1));
byId("next").addEventListener("click", () => goTo(current + 1));
document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.target === video || event.altKey || event.ctrlKey || event.metaKey) return;
  if (step) goTo(current + step);
  else if (event.key === " " && event.target === document.body) video.paused ? video.play() : video.pause();
  else return;
  event.preventDefault();
});
video.addEventListener("play", follow);
video.addEventListener("timeupdate", showCurrent);
video.addEventListener("error", () => (byId("trouble").hidden = false));
byId("trouble").hidden = true; // It stays where scripts do not run, as in the preview of an e-mail's attachment.
load();
showCurrent();
