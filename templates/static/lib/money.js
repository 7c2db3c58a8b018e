// Money is an integer of minor units. It is divided only to be shown, and text is read without floating point.

import { Problem } from "./dialog.js";

const currency = document.documentElement.dataset.currency;
const style = (digits) =>
  new Intl.NumberFormat("en-GB", {
    style: "currency",
    currency,
    currencyDisplay: "narrowSymbol",
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
const [WHOLE, EXACT] = [style(0), style(2)];

/** 750 gives £7.50, and 1000 gives £10. With `exact`, for columns, 1000 gives £10.00. */
export const money = (amount, { exact = false } = {}) =>
  (amount < 0 ? "−" : "") + (exact || amount % 100 ? EXACT : WHOLE).format(Math.abs(amount) / 100);

/** +£10, −£10 or £0. */
export const signedMoney = (amount, options) => (amount > 0 ? "+" : "") + money(amount, options);

/** "7.5" gives 750 and "1,000" gives 100000. Anything else, such as "7,50" or "1.234", gives null. */
export function parseMoney(text) {
  const match = /^(\d{1,10}|\d{1,3}(?:,\d{3}){1,3})(?:\.(\d{0,2}))?$/.exec(text.trim());
  return match && Number(match[1].replaceAll(",", "")) * 100 + Number((match[2] ?? "").padEnd(2, "0"));
}

/** As parseMoney, for a form: a sign may lead, and text that is no amount is thrown as a Problem. */
export function readAmount(label, text) {
  const [, sign, digits] = /^([+−-]?)\p{Sc}?(.*)$/su.exec(text.trim());
  const amount = parseMoney(digits);
  if (amount === null) throw new Problem(`${label}: “${text}” is not an amount. Write it like 7.50.`);
  return sign && sign !== "+" ? -amount : amount;
}
