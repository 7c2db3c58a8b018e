// A long export takes a while to start arriving, so the page says that it is being made.

const status = document.querySelector("#download-status");
const SHOWN_MS = 15_000;
let timer;

for (const link of document.querySelectorAll("[data-download]")) {
  link.addEventListener("click", () => {
    status.textContent = `Asked for: ${link.textContent}. It is saved as soon as it is ready.`;
    clearTimeout(timer);
    timer = setTimeout(() => (status.textContent = ""), SHOWN_MS);
  });
}
