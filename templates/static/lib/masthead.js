import { logOut } from "./api.js";

document.querySelector("#log-out").onclick = logOut;
