// The login page.

import { ApiError, post } from "./api.js";

const form = document.querySelector("#login");

async function logIn({ user, password }) {
  try {
    await post("/api/login", { user: user.trim(), password });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    form.querySelector(".problem").textContent = error.message;
    form.elements.password.select();
    return;
  }
  const next = new URL(form.dataset.next, location.origin);
  location.assign(next.origin === location.origin ? next : "/");
}

form.onsubmit = (event) => {
  event.preventDefault();
  logIn(Object.fromEntries(new FormData(form)));
};
for (const login of document.querySelectorAll(".demo-logins button")) login.onclick = () => logIn(login.dataset);
