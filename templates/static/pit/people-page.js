// Managing logins.

import { get, postOnce } from "../lib/api.js";
import { openDialog, Problem } from "../lib/dialog.js";
import { button, el, field } from "../lib/dom.js";
import { attempt, badge, capital, fill, grid, me } from "./parts.js";

const PATH = "/api/pit/people";
const ROLES = ["dealer", "supervisor", "surveillance", "auditor"];

const passwordFields = () =>
  el(
    "div",
    { class: "fields even" },
    Object.entries({ password: "Password", again: "Password again" }).map(([name, label]) => field(label, { name, type: "password", required: true, autocomplete: "new-password" })),
  );

const roleField = (role) =>
  el("label", { class: "field" }, "Role", el("select", { name: "role" }, ROLES.map((value) => el("option", { value, selected: value === role }, capital(value)))));

function passwordIn({ password, again }) {
  if (password !== again) throw new Problem("The two passwords differ.");
  return password;
}

async function change(path, fields) {
  await postOnce(PATH + path, fields);
  await load();
}

const add = () =>
  openDialog({
    title: "Add a person",
    confirm: "Add",
    body: () => [
      el(
        "div",
        { class: "fields even" },
        field("Name", { name: "name", required: true, maxlength: 40, autofocus: true }),
        roleField(),
      ),
      passwordFields(),
      el("p", { class: "muted" }, "Let them type their own password, of 8 characters or more."),
    ],
    submit: (values, id) => change("", { id, name: values.name, role: values.role, password: passwordIn(values) }),
  });

const setPassword = ({ name }) =>
  openDialog({
    title: `A new password for ${name}`,
    confirm: "Set the password",
    body: () => [passwordFields(), el("p", { class: "muted" }, "This logs them out everywhere.")],
    submit: (values) => change("/password", { name, password: passwordIn(values) }),
  });

const setRole = ({ name, role }) =>
  openDialog({
    title: `The role of ${name}`,
    confirm: "Change the role",
    body: () => [roleField(role), el("p", { class: "muted" }, "This logs them out everywhere.")],
    submit: (values, id) => change("/role", { id, name, role: values.role }),
  });

const disable = ({ name }) =>
  openDialog({
    title: `Disable ${name}`,
    confirm: "Disable",
    danger: true,
    body: () => el("p", {}, "They are logged out at once, on a tablet in mid-round too."),
    submit: () => change("/active", { name, active: false }),
  });

function actions(person) {
  const { name, active, locked } = person;
  const enable = () => attempt(name, () => change("/active", { name, active: true }));
  const small = (label, run, disabled) => button(label, run, { class: "small", disabled });
  return [
    active && locked && small("Unlock", enable, name === me),
    small("Role", () => setRole(person), name === me),
    small("New password", () => setPassword(person)),
    active ? small("Disable", () => disable(person), name === me) : small("Enable", enable),
  ];
}

async function load() {
  const columns = [
    ["Name", ({ name }) => el("b", {}, name)],
    ["Role", ({ role }) => capital(role)],
    ["Login", ({ active, locked }) => (!active ? badge("", "Disabled") : locked ? badge("warn", "Locked") : badge("good", "Active"))],
    ["", (person) => el("span", { class: "row end" }, actions(person))],
  ];
  fill("people", grid(columns, (await get(PATH)).people));
}

document.getElementById("add").onclick = add;
await load();
