import { createStore } from "@/lib/store";

const THEME_KEY = "hushport.theme";

export const theme = createStore("system");

export function restoreTheme(): void {
  theme.set(localStorage.getItem(THEME_KEY) ?? "system");
  document.documentElement.dataset.theme = theme.get();
}

export function chooseTheme(name: string): void {
  localStorage.setItem(THEME_KEY, name);
  restoreTheme();
}
