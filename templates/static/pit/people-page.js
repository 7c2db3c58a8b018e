// Managing logins.

import { get, postOnce } from "../lib/api.js";
import { openDialog, Problem } from "../lib/dialog.js";
import { button, el, field } from "../lib/dom.js";
import { dateTime } from "../lib/time.js";
import { attempt, badge, capital, fill, grid, me } from "./parts.js";

const PATH = "/api/pit/people";
const ROLES = ["dealer", "supervisor", "surveillance", "auditor"];
const TO_CONFIRM = "Another supervisor must then confirm the login on this page.";
const CHANGES = {
  person_added: (role) => `added it with the role ${role}`,
  password_changed: () => "set its password",
  role_changed: (role) => `gave it the role ${role}`,
  person_enabled: () => "enabled it",
};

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
      el("p", { class: "muted" }, "Let them type their own password. Three or four unrelated words make a good one. ", TO_CONFIRM),
    ],
    submit: (values, id) => change("", { id, name: values.name, role: values.role, password: passwordIn(values) }),
  });

const setPassword = ({ name }) =>
  openDialog({
    title: `A new password for ${name}`,
    confirm: "Set the password",
    body: () => [
      name === me && field("Your old password", { name: "old_password", type: "password", required: true, autocomplete: "current-password" }),
      passwordFields(),
      el("p", { class: "muted" }, name === me ? "This logs you out everywhere." : `This logs them out everywhere. ${TO_CONFIRM}`),
    ],
    submit: (values, id) => change("/password", { id, name, password: passwordIn(values), old_password: values.old_password }),
  });

const changeInWords = ({ type, by, role, time_ms }) => `${by} ${CHANGES[type](role)} on ${dateTime(time_ms)}.`;

const confirmChanges = ({ name, unconfirmed }) =>
  openDialog({
    title: `Confirm the login of ${name}`,
    confirm: "Confirm",
    body: () => [
      el("ul", {}, unconfirmed.map((each) => el("li", {}, changeInWords(each)))),
      el("p", {}, `Confirm only if ${name} works here in this role, and has told you that nobody else knows the password.`),
    ],
    submit: (_, id) => change("/confirm", { id, name, change: unconfirmed.at(-1).id }),
  });

const setRole = ({ name, role }) =>
  openDialog({
    title: `The role of ${name}`,
    confirm: "Change the role",
    body: () => [roleField(role), el("p", { class: "muted" }, `This logs them out everywhere. ${TO_CONFIRM}`)],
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

function state(person) {
  const { active, locked, unconfirmed, may_confirm } = person;
  if (!active) return badge("", "Disabled");
  if (locked) return badge("warn", "Locked");
  if (unconfirmed.length === 0) return badge("good", "Active");
  const confirm = button("Confirm", () => confirmChanges(person), { class: "small", disabled: !may_confirm });
  return el("span", { class: "row" }, badge("warn", "Not confirmed", { title: unconfirmed.map(changeInWords).join(" ") }), confirm);
}

async function load() {
  const columns = [
    ["Name", ({ name }) => el("b", {}, name)],
    ["Role", ({ role }) => capital(role)],
    ["Login", state],
    ["", (person) => el("span", { class: "row end" }, actions(person))],
  ];
  fill("people", grid(columns, (await get(PATH)).people));
}

document.getElementById("add").onclick = add;
await load();
