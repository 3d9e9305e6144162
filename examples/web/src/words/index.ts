import { recall, remember } from "../device";
import { en } from "./en";
import { tr } from "./tr";

export const language = (recall("language") || navigator.language).startsWith("tr") ? "tr" : "en";
export const words = { en, tr }[language];

export function switchLanguage(): void {
  remember("language", words.otherLanguage.code);
  location.reload();
}
